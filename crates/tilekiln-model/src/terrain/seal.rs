//! Seals the seams between ground tiles.
//!
//! Two soft (partly transparent) edges that meet let the background through: 50% alpha over 50% is
//! only 75%. Linear filtering makes every diagonal edge soft. So each tile is extended with solid
//! (fully opaque) pixels a little way under the neighbours that are drawn after it, to back their
//! soft edges.

use tilekiln_core::picture::{Picture, Raster, Rgb, Rgba, is_opaque, is_solid, is_visible};
use tilekiln_runtime::space::Canvas;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Offset, Size};

use super::Face;

/// The most pixels that a tile is extended by: the width of a soft edge, plus one.
pub const REACH: i32 = 4;
/// Overlapping soft edges whose alphas add up to at least this were meant to be opaque together. It
/// is below 255 to allow for imprecise brushwork.
const CLOSED_ALPHA: u32 = 192;
/// The smallest solid patch that marks a tile as solid ground. A smaller one could be chance.
const MIN_SOLID_PATCH: Size = Size::new(8, 4);

/// A tile's pixels, and their offset from the tile that is being worked on.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub art: &'a Raster<Canvas>,
    pub shift: Offset,
}

impl Placed<'_> {
    fn get(self, point: CanvasPoint) -> Rgba {
        self.art.get(point - self.shift)
    }
}

/// The tiles around a tile, split by draw order.
#[derive(Default)]
pub struct Neighbours<'a> {
    /// The neighbours that are drawn before the tile, back to front.
    pub earlier: Vec<Placed<'a>>,
    /// The neighbours that are drawn after the tile.
    pub later: Vec<Placed<'a>>,
}

/// Whether a fill tile, one with terrain all over, is solid ground, and not a grating or a glaze
/// that is meant to be seen through.
pub fn is_solid_ground(fill: &Picture, face: &Face) -> bool {
    let tile = face.grid.tile;
    let width = (tile.width / 4).max(MIN_SOLID_PATCH.width);
    let height = (tile.height / 4).max(MIN_SOLID_PATCH.height);
    let columns = face.centre.x - width / 2..face.centre.x + width / 2;
    let is_solid_row = |y| columns.clone().all(|x| is_solid(fill.get(CanvasPoint::new(x, y))));
    let rows = Vec::from_iter(fill.ink().bounds().rows().map(is_solid_row));
    rows.split(|&is_solid| !is_solid).any(|run| run.len() >= height as usize)
}

/// Draws the parts of one tile, back to front. In solid ground, pixels where the parts' soft edges
/// meet are made opaque.
pub fn lay_together(canvas: Size, parts: &[Placed], is_solid_ground: bool) -> Picture {
    let bounds_of = |part: &Placed| {
        CanvasRect::new(part.art.bounds().origin + part.shift, part.art.bounds().size)
    };
    let bounds = parts.iter().map(bounds_of).fold(CanvasRect::default(), CanvasRect::union);
    let mut whole = Raster::clear(bounds.intersection(CanvasRect::of_size(canvas)));
    for part in parts {
        whole.draw(part.art, bounds_of(part).origin);
    }
    if is_solid_ground {
        let drawn = whole.clone();
        whole.for_each_mut(|point, pixel| {
            if !is_visible(*pixel) || is_solid(*pixel) {
                return;
            }
            let alphas = parts.iter().map(|part| u32::from(part.get(point)[3]));
            let is_joint = alphas.clone().filter(|&alpha| alpha > 0).count() > 1
                && alphas.sum::<u32>() >= CLOSED_ALPHA;
            if is_joint && is_near_solid(point, -1, |point| drawn.get(point)) {
                pixel[3] = u8::MAX;
            }
        });
    }
    Picture::from_ink(canvas, whole.trimmed())
}

/// Whether there is solid art within [`REACH`] pixels below `point` (`down` is 1) or above it
/// (`down` is -1). This tells a soft edge from a shadow.
fn is_near_solid(point: CanvasPoint, down: i32, art: impl Fn(CanvasPoint) -> Rgba) -> bool {
    (1..=REACH).any(|steps| is_solid(art(point + Offset::new(0, down * steps))))
}

/// Returns the tile with its seams sealed. The tile is extended `depth` pixels under its
/// neighbours' solid art, but never outside `max_bounds`. `always_behind` returns the colour that
/// the tiles behind show at a pixel, if it is the same on every map. It also fills the joints where
/// soft edges meet, and grows by at most `REACH` pixels in all.
pub fn seal(
    tile: &Picture,
    max_bounds: CanvasRect,
    neighbours: &Neighbours,
    depth: i32,
    always_behind: impl Fn(CanvasPoint) -> Option<Rgba>,
) -> Picture {
    let mut sealed = tile.ink().reframed(max_bounds);
    let mut frontier =
        Vec::from_iter(rim(&sealed).into_iter().map(|from| Growth { from, is_drawn: true, depth }));
    for _ in 0..REACH {
        for Growth { from, is_drawn, depth } in std::mem::take(&mut frontier) {
            for point in
                CanvasRect::new(from, Size::new(1, 1)).grown(1).intersection(max_bounds).pixels()
            {
                let own_pixel = sealed.get(point);
                if is_solid(own_pixel) {
                    continue;
                }
                let solid =
                    Rgb::of(if is_opaque(own_pixel) { own_pixel } else { sealed.get(from) })
                        .with_alpha(u8::MAX);
                if neighbours.later.iter().any(|later| is_solid(later.get(point))) {
                    sealed.set(point, solid);
                    if depth > 1 {
                        frontier.push(Growth { from: point, is_drawn: false, depth: depth - 1 });
                    }
                } else if is_drawn && neighbours.is_soft_joint(point, own_pixel) {
                    sealed.set(point, solid);
                    frontier.push(Growth { from: point, is_drawn: is_visible(own_pixel), depth });
                } else if point.y == max_bounds.origin.y && from.y == point.y {
                    // The tile above may have no room to grow under its tip, so this tile's tip
                    // widens to meet it.
                    let behind = always_behind(point)
                        .filter(|&colour| neighbours.solid_behind(point) == Some(colour));
                    sealed.set(point, behind.unwrap_or(own_pixel));
                }
            }
        }
    }
    Picture::from_ink(tile.canvas(), sealed.trimmed())
}

/// A solid pixel from which a tile may be extended.
struct Growth {
    from: CanvasPoint,
    /// Whether the tile has art of its own at `from`. Beyond its own art, a tile is only extended
    /// under solid art.
    is_drawn: bool,
    /// How many more pixels the tile may be extended under solid art.
    depth: i32,
}

/// Extends a slab's top down over its side, as far as the edge of the tile in front is soft. The
/// side would otherwise show through that edge as a dark line. Colours are copied along the map's
/// axes, which is how the kerb of a road runs.
pub fn carry_top_down(tile: &Picture, in_front: &[Placed], face: &Face) -> Picture {
    let (drawn, mut art) = (tile.ink(), tile.ink().clone());
    let (bounds, Size { width, height }) = (drawn.bounds(), face.grid.tile);
    let alpha_in_front = |point| in_front.iter().map(|tile| tile.get(point)[3]).max().unwrap_or(0);
    for x in bounds.columns() {
        let at_row = |y| CanvasPoint::new(x, y);
        let Some(soft) = bounds.rows().find(|&y| alpha_in_front(at_row(y)) > 0) else { continue };
        let Some(solid) = (soft..soft + REACH).find(|&y| alpha_in_front(at_row(y)) == u8::MAX)
        else {
            continue;
        };
        let inward = if x < face.centre.x { 1 } else { -1 };
        for y in (soft..=solid).filter(|&y| is_visible(drawn.get(at_row(y)))) {
            let back = |rows: i32| {
                at_row(y - rows) + Offset::new(inward * ((rows * width + height / 2) / height), 0)
            };
            let is_top =
                |&point: &CanvasPoint| alpha_in_front(point) == 0 && is_solid(drawn.get(point));
            // At a tip, every pixel back along the axis is on the soft edge, so also look sideways.
            let at_tip = at_row(soft - 1) + Offset::new(inward * REACH, 0);
            if let Some(top) = (1..=REACH).map(back).chain([at_tip]).find(is_top) {
                art.set(at_row(y), Rgb::of(drawn.get(top)).with_alpha(drawn.get(at_row(y))[3]));
            }
        }
    }
    Picture::from_ink(tile.canvas(), art)
}

/// Returns the solid pixels that have a non-solid pixel beside or below them.
fn rim(art: &Raster<Canvas>) -> Vec<CanvasPoint> {
    let (bounds, mut rim) = (art.bounds(), Vec::new());
    for y in bounds.rows() {
        let (row, below) = (art.row(y), art.row((y + 1).min(bounds.bottom() - 1)));
        for (column, x) in bounds.columns().enumerate() {
            if !is_solid(row[column]) {
                continue;
            }
            let beside = [column.saturating_sub(1), (column + 1).min(row.len() - 1)];
            if !(is_solid(row[beside[0]]) && is_solid(row[beside[1]]) && is_solid(below[column])) {
                rim.push(CanvasPoint::new(x, y));
            }
        }
    }
    rim
}

impl Neighbours<'_> {
    /// Returns the topmost visible pixel of the earlier tiles at `point`, if that pixel is solid.
    pub fn solid_behind(&self, point: CanvasPoint) -> Option<Rgba> {
        let mut pixels = self.earlier.iter().rev().map(|tile| tile.get(point));
        pixels.find(|&pixel| is_visible(pixel)).filter(|&pixel| is_solid(pixel))
    }

    /// Whether soft edges meet at `point` and should be opaque together, with nothing solid behind
    /// them and a later tile's solid art just below. `own_pixel` is the pixel of the tile being
    /// sealed.
    fn is_soft_joint(&self, point: CanvasPoint, own_pixel: Rgba) -> bool {
        let others =
            self.earlier.iter().chain(&self.later).map(|tile| u32::from(tile.get(point)[3]));
        u32::from(own_pixel[3]) + others.sum::<u32>() >= CLOSED_ALPHA
            && self.solid_behind(point).is_none()
            && self.later.iter().any(|later| is_near_solid(point, 1, |point| later.get(point)))
    }
}
