//! The base of art on a hexagonal grid. As on an isometric one, it belongs in the middle of the canvas,
//! at the bottom, and it is found by the art's lower outline.

use tilekiln_core::picture::Measurements;
use tilekiln_core::tally::commonest;
use tilekiln_runtime::{CanvasPoint, Cell, Grid, Offset, ScreenPoint, Size, Top};

use super::{BaseMode, BaseSettings};

/// How many pixels wider or narrower than the tile a base may be.
const WIDTH_TOLERANCE: i32 = 2;
/// Art that has lost more than its tile divided by this to the canvas's edge is not known for a hexagon.
const MAX_CLIPPED_DIVISOR: i32 = 5;
/// At most one column in this many may be more than a pixel off the hexagon's outline.
const COLUMNS_PER_STRAY: usize = 10;
/// The fewest sprites that must show a hexagon for a grid to be inferred.
pub const MIN_AGREEING: usize = 3;

/// The anchor of art that declares none. It is `None` if the art has no base, or no room for one.
pub fn anchor(canvas: Size, settings: &BaseSettings, grid: Grid) -> Option<CanvasPoint> {
    let bottom =
        canvas.height - settings.margin - settings.outline - settings.thickness.unwrap_or(0);
    (grid.is_hexagonal() && settings.mode != BaseMode::None && bottom >= grid.tile.height)
        .then(|| CanvasPoint::new(canvas.width / 2, bottom - (grid.tile.height - grid.half_row())))
}

/// How far the art's base is from where `anchor` puts it, or `None` if the art has no hexagonal base.
pub fn misplacement(
    art: &Measurements,
    anchor: CanvasPoint,
    settings: &BaseSettings,
    grid: Grid,
) -> Option<Offset> {
    if !grid.is_hexagonal() || settings.mode != BaseMode::Full {
        return None;
    }
    let (centre, _) = find(art, settings.outline, grid)?;
    let Offset { x, y } = centre - anchor;
    let down = y - settings.outline - settings.thickness.unwrap_or(0);
    // Artists round a tip in different ways. Art that has no room to move is where it belongs.
    let fills_height = art.canvas == grid.tile && art.core.size.height == grid.tile.height;
    let from_level =
        settings.levels.iter().map(|level| down - level).min_by_key(|rest| rest.abs())?;
    Some(Offset::new(x, if fills_height && from_level.abs() == 1 { 0 } else { from_level }))
}

/// The centre of the hexagon whose lower outline the art has, and by how many pixels in all they differ.
fn find(art: &Measurements, outline: i32, grid: Grid) -> Option<(CanvasPoint, i32)> {
    let body = art.body.clone()?;
    let spare = body.len() as i32 - grid.tile.width;
    let lacking = 2 * outline - spare;
    let may_be_clipped = lacking > 0 && (body.start == 0 || body.end == art.canvas.width);
    let most_lacking = if may_be_clipped { grid.tile.width / MAX_CLIPPED_DIVISOR } else { 0 };
    if !(-WIDTH_TOLERANCE..=most_lacking.max(WIDTH_TOLERANCE)).contains(&lacking) {
        return None;
    }
    // A base whose width has the wrong parity is half a pixel to one side, which is taken to be toward
    // the middle of the canvas.
    let doubled = 2 * body.start + spare + 2 * (grid.tile.width / 2);
    let middle = doubled.div_euclid(2) + i32::from(doubled % 2 != 0 && doubled < art.canvas.width);
    let reach = if may_be_clipped { lacking } else { 0 };
    let fits = (middle - reach..=middle + reach).filter_map(|x| fit_at(art, x, grid));
    fits.min_by_key(|&(centre, error)| (error, (centre.x - middle).abs()))
}

/// Like [`find`], for a hexagon whose centre is in column `x`.
fn fit_at(art: &Measurements, x: i32, grid: Grid) -> Option<(CanvasPoint, i32)> {
    let below_centre = |across| {
        let is_inside = |&down: &i32| grid.pick(ScreenPoint::new(across, down)) == Cell::new(0, 0);
        Some((0..=grid.half_row()).rfind(is_inside)? + 1)
    };
    let columns = Vec::from_iter(
        art.underside().filter_map(|point| Some((point, below_centre(point.x - x)?))),
    );
    let short = grid.tile.height - art.core.size.height;
    let is_sunk = art.core.bottom() == art.canvas.height
        && (1..=grid.tile.height / MAX_CLIPPED_DIVISOR).contains(&short);
    let y = if is_sunk && grid.top == Some(Top::Flat) {
        // The canvas's edge has cut a new level side, so only the top one tells.
        art.core.origin.y + grid.half_row()
    } else {
        // A level side says exactly where the base is.
        let telling = columns
            .iter()
            .filter(|(_, depth)| grid.top != Some(Top::Flat) || *depth == grid.half_row());
        *commonest(telling.map(|(point, depth)| point.y - depth)).first()?
    };
    // A pixel whose middle is on an edge goes to one cell on the left and to the other on the right.
    // Artists draw both sides alike, so either will do.
    let error = |&(point, depth): &(CanvasPoint, i32)| {
        let mirrored = below_centre(x - point.x - 1 + grid.tile.width % 2).unwrap_or(depth);
        let [own, other] =
            [depth, mirrored].map(|depth| (point.y - (y + depth).min(art.canvas.height)).abs());
        own.min(other)
    };
    let errors = Vec::from_iter(columns.iter().map(error));
    // A steep side is further off in a column than it is across itself.
    let slope = if grid.top == Some(Top::Flat) {
        grid.tile.height / (grid.tile.width - grid.side).max(1)
    } else {
        0
    };
    let strays = errors.iter().filter(|error| **error > 1 + slope).count();
    let is_whole =
        strays * COLUMNS_PER_STRAY <= errors.len() && errors.len() as i32 * 2 > grid.tile.width;
    is_whole.then(|| (CanvasPoint::new(x, y), errors.iter().sum()))
}

/// The grid of hexagons with one of these tops that the most sprites are drawn for, if enough are. The
/// tile is taken to be as large as the flattest of them.
pub fn infer_grid(sprites: &[&Measurements], tops: &[Top]) -> Option<Grid> {
    let mut sizes = commonest(sprites.iter().map(|art| <[i32; 2]>::from(art.core.size)));
    sizes.truncate(4);
    let mut candidates = Vec::new();
    for tile in
        sizes.iter().copied().map(Size::from).filter(|tile| tile.width.min(tile.height) >= 8)
    {
        let alike = Vec::from_iter(sprites.iter().filter(|art| art.core.size == tile).take(16));
        for &top in tops {
            let length = if top == Top::Flat { tile.width } else { tile.height };
            // A shorter side would make a diamond of it. A longer one would make a rectangle, or with a
            // pointy top it may be the side of a block, whose tile the outline does not tell.
            let longest = if top == Top::Flat { length * 3 / 4 } else { length / 2 + 2 };
            for side in (length / 4..=longest).filter(|side| (length - side) % 2 == 0) {
                let grid = Grid::hexagonal(tile, side, top);
                let errors =
                    Vec::from_iter(alike.iter().filter_map(|art| Some(find(art, 0, grid)?.1)));
                if errors.len() >= MIN_AGREEING.min(sprites.len()).max(1) {
                    candidates.push((errors.iter().sum::<i32>() * 16 / errors.len() as i32, grid));
                }
            }
        }
    }
    let (_, grid) =
        candidates.into_iter().min_by_key(|&(error, grid)| (grid.tile.height, error))?;
    // A few small hexagons among other art, such as icons, are no evidence.
    let of_commonest_size = sprites.iter().filter(|art| art.core.size == sizes[0].into()).count();
    (sprites.iter().filter(|art| has_base(art, grid)).count() >= of_commonest_size).then_some(grid)
}

/// Whether the art has a base of this hexagonal grid, wherever on its canvas.
pub fn has_base(art: &Measurements, grid: Grid) -> bool {
    find(art, 0, grid).is_some()
}
