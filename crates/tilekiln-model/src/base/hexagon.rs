//! The base of art on a hexagonal grid. As on an isometric one, it belongs in the middle of the canvas,
//! at the bottom, and it is found by the art's lower outline.

use tilekiln_core::picture::Measurements;
use tilekiln_core::tally::commonest;
use tilekiln_runtime::{CanvasPoint, Cell, Grid, Offset, ScreenPoint, Size, Top};

use super::{BaseMode, BaseSettings};

/// How many pixels wider or narrower than the tile a base may be.
const WIDTH_TOLERANCE: i32 = 2;
/// At most one column in this many may be more than a pixel off the hexagon's outline.
const COLUMNS_PER_STRAY: usize = 10;
/// The fewest sprites that must show a hexagon for a grid to be inferred.
const MIN_AGREEING: usize = 3;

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
    if (spare - 2 * outline).abs() > WIDTH_TOLERANCE {
        return None;
    }
    // A base whose width has the wrong parity is half a pixel to one side, which is taken to be toward
    // the middle of the canvas.
    let doubled = 2 * body.start + spare + 2 * (grid.tile.width / 2);
    let x = doubled.div_euclid(2) + i32::from(doubled % 2 != 0 && doubled < art.canvas.width);
    let below_centre = |across| {
        let is_inside = |&down: &i32| grid.pick(ScreenPoint::new(across, down)) == Cell::new(0, 0);
        Some((0..=grid.half_row()).rfind(is_inside)? + 1)
    };
    let columns = Vec::from_iter(
        art.underside().filter_map(|point| Some((point, below_centre(point.x - x)?))),
    );
    // A level side says exactly where the base is.
    let is_level = |&&(_, depth): &&(CanvasPoint, i32)| {
        grid.top != Some(Top::Flat) || depth == grid.half_row()
    };
    let y = *commonest(columns.iter().filter(is_level).map(|(point, depth)| point.y - depth))
        .first()?;
    // A pixel whose middle is on an edge goes to one cell on the left and to the other on the right.
    // Artists draw both sides alike, so either will do.
    let error = |&(point, depth): &(CanvasPoint, i32)| {
        let mirrored = below_centre(x - point.x - 1 + grid.tile.width % 2).unwrap_or(depth);
        (point.y - depth - y).abs().min((point.y - mirrored - y).abs())
    };
    let errors = Vec::from_iter(columns.iter().map(error));
    // A steep side is further off in a column than it is across itself.
    let slope = if grid.top == Some(Top::Flat) {
        grid.tile.height / (grid.tile.width - grid.side).max(1)
    } else {
        0
    };
    let strays = errors.iter().filter(|&&error| error > 1 + slope).count();
    let is_whole = strays * COLUMNS_PER_STRAY <= errors.len() && errors.len() * 2 > body.len();
    is_whole.then(|| (CanvasPoint::new(x, y), errors.iter().sum()))
}

/// The grid of hexagons with one of these tops that the most sprites are drawn for, if enough are. The
/// tile is taken to be as large as the flattest of them.
pub fn infer_grid(sprites: &[&Measurements], tops: &[Top]) -> Option<Grid> {
    let mut sizes = commonest(sprites.iter().map(|art| <[i32; 2]>::from(art.core.size)));
    sizes.truncate(4);
    let mut candidates = Vec::new();
    for tile in sizes.into_iter().map(Size::from).filter(|tile| tile.width.min(tile.height) >= 8) {
        let alike = Vec::from_iter(sprites.iter().filter(|art| art.core.size == tile).take(16));
        for &top in tops {
            let length = if top == Top::Flat { tile.width } else { tile.height };
            // A shorter side would make a diamond of it, and a longer one a rectangle.
            for side in (length / 4..=length * 3 / 4).filter(|side| (length - side) % 2 == 0) {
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
    Some(grid)
}

/// Whether the art has a base of this hexagonal grid, wherever on its canvas.
pub fn has_base(art: &Measurements, grid: Grid) -> bool {
    find(art, 0, grid).is_some()
}
