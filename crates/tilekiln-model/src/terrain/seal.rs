//! Ground with no seams.
//!
//! Two soft edges that meet let the background through: half over half is three quarters. Linear
//! filtering makes every diagonal edge soft. So each tile is carried on, solid, a little way under
//! the neighbours that are drawn after it, and their soft edges fall on that.

use tilekiln_core::picture::{Picture, Raster, Rgb, Rgba, is_opaque, is_solid, is_visible};
use tilekiln_runtime::space::Canvas;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Offset, Size};

use super::Face;

/// The farthest that a tile is carried: across a soft edge, and one pixel more.
pub const REACH: i32 = 4;
/// Soft edges whose alphas add up to this were meant to close, give or take the artist's brush.
const CLOSED: u32 = 192;
/// A smaller solid patch could be chance.
const LEAST_PATCH: Size = Size::new(8, 4);

/// A tile, and where it lies from the one in hand.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub art: &'a Raster<Canvas>,
    pub shift: Offset,
}

impl Placed<'_> {
    fn get(self, at: CanvasPoint) -> Rgba {
        self.art.get(at - self.shift)
    }
}

/// The tiles around one, by when they are drawn.
#[derive(Default)]
pub struct Neighbours<'a> {
    /// Back to front.
    pub earlier: Vec<Placed<'a>>,
    pub later: Vec<Placed<'a>>,
}

/// Whether a fill tile is solid ground, and not a grating or a glaze that is meant to be seen
/// through.
pub fn is_solid_ground(fill: &Picture, face: &Face) -> bool {
    let tile = face.grid.tile;
    let width = (tile.width / 4).max(LEAST_PATCH.width);
    let height = (tile.height / 4).max(LEAST_PATCH.height);
    let columns = face.centre.x - width / 2..face.centre.x + width / 2;
    let is_solid_row = |y| columns.clone().all(|x| is_solid(fill.get(CanvasPoint::new(x, y))));
    let rows = Vec::from_iter(fill.ink().bounds().rows().map(is_solid_row));
    rows.split(|&is_solid| !is_solid).any(|run| run.len() >= height as usize)
}

/// Draws the parts of one tile, back to front. In solid ground, their soft edges close up.
pub fn lay_together(canvas: Size, parts: &[Placed], is_solid_ground: bool) -> Picture {
    let bounds_of = |part: &Placed| {
        CanvasRect::new(part.art.bounds().origin + part.shift, part.art.bounds().size)
    };
    let bounds = parts.iter().map(bounds_of).fold(CanvasRect::default(), CanvasRect::union);
    let mut whole = Raster::clear(bounds.intersection(CanvasRect::of_size(canvas)));
    parts.iter().for_each(|part| whole.draw(part.art, bounds_of(part).origin));
    if is_solid_ground {
        let drawn = whole.clone();
        whole.for_each_mut(|at, pixel| {
            let is_joint = is_visible(*pixel) && !is_solid(*pixel) && {
                let alphas = parts.iter().map(|part| u32::from(part.get(at)[3]));
                alphas.clone().filter(|&alpha| alpha > 0).count() > 1
                    && alphas.sum::<u32>() >= CLOSED
            };
            if is_joint && is_near_solid(at, -1, |at| drawn.get(at)) {
                pixel[3] = u8::MAX;
            }
        });
    }
    Picture::of_ink(canvas, whole.trimmed())
}

/// Whether a soft edge leads to solid art, upward or downward. A shadow does not.
fn is_near_solid(at: CanvasPoint, down: i32, art: impl Fn(CanvasPoint) -> Rgba) -> bool {
    (1..=REACH).any(|steps| is_solid(art(at + Offset::new(0, down * steps))))
}

/// The tile with its seams sealed. It goes `depth` pixels under solid art, and nothing is added
/// outside `room`. `always_behind` gives the colour that a pixel has on every map, where the tiles
/// behind leave no doubt of it.
pub fn seal(
    tile: &Picture,
    room: CanvasRect,
    around: &Neighbours,
    depth: i32,
    always_behind: impl Fn(CanvasPoint) -> Option<Rgba>,
) -> Picture {
    let mut sealed = tile.ink().reframed(room);
    let mut frontier =
        Vec::from_iter(rim(&sealed).into_iter().map(|from| Growth { from, is_drawn: true, depth }));
    for _ in 0..REACH {
        for Growth { from, is_drawn, depth } in std::mem::take(&mut frontier) {
            for at in CanvasRect::new(from, Size::new(1, 1)).grown(1).intersection(room).pixels() {
                let own = sealed.get(at);
                if is_solid(own) {
                    continue;
                }
                let solid = Rgb::of(if is_opaque(own) { own } else { sealed.get(from) })
                    .with_alpha(u8::MAX);
                if around.later.iter().any(|later| is_solid(later.get(at))) {
                    sealed.set(at, solid);
                    frontier.extend((depth > 1).then_some(Growth {
                        from: at,
                        is_drawn: false,
                        depth: depth - 1,
                    }));
                } else if is_drawn && around.is_soft_joint(at, own) {
                    sealed.set(at, solid);
                    frontier.push(Growth { from: at, is_drawn: is_visible(own), depth });
                } else if at.y == room.origin.y && from.y == at.y {
                    // The tile above may have no room under its tip, so this one's tip widens to meet it.
                    let behind =
                        always_behind(at).filter(|&colour| around.solid_behind(at) == Some(colour));
                    sealed.set(at, behind.unwrap_or(own));
                }
            }
        }
    }
    Picture::of_ink(tile.canvas(), sealed.trimmed())
}

/// A solid pixel from which a tile may be carried on.
struct Growth {
    from: CanvasPoint,
    /// Whether the tile has art of its own there. Past that, it only goes under solid art.
    is_drawn: bool,
    depth: i32,
}

/// A slab's side would show as a dark line through the soft edge of the tile in front. So its top
/// is carried on over the side, for as far as that edge is soft. It goes along the map's axes, as
/// the kerb of a road does.
pub fn carry_top_down(tile: &Picture, in_front: &[Placed], face: &Face) -> Picture {
    let (drawn, mut art) = (tile.ink(), tile.ink().clone());
    let (bounds, Size { width, height }) = (drawn.bounds(), face.grid.tile);
    let cover = |at| in_front.iter().map(|tile| tile.get(at)[3]).max().unwrap_or(0);
    for x in bounds.columns() {
        let at = |y| CanvasPoint::new(x, y);
        let Some(soft) = bounds.rows().find(|&y| cover(at(y)) > 0) else { continue };
        let Some(solid) = (soft..soft + REACH).find(|&y| cover(at(y)) == u8::MAX) else { continue };
        let inward = if x < face.centre.x { 1 } else { -1 };
        for y in (soft..=solid).filter(|&y| is_visible(drawn.get(at(y)))) {
            let back = |rows: i32| {
                at(y - rows) + Offset::new(inward * ((rows * width + height / 2) / height), 0)
            };
            let is_top = |&point: &CanvasPoint| cover(point) == 0 && is_solid(drawn.get(point));
            // At a tip, the way back along the axis is all soft edge.
            let at_tip = at(soft - 1) + Offset::new(inward * REACH, 0);
            if let Some(top) = (1..=REACH).map(back).chain([at_tip]).find(is_top) {
                art.set(at(y), Rgb::of(drawn.get(top)).with_alpha(drawn.get(at(y))[3]));
            }
        }
    }
    Picture::of_ink(tile.canvas(), art)
}

/// The solid pixels that have another kind beside or under them.
fn rim(art: &Raster<Canvas>) -> Vec<CanvasPoint> {
    let (bounds, mut rim) = (art.bounds(), Vec::new());
    for y in bounds.rows() {
        let (row, below) = (art.row(y), art.row((y + 1).min(bounds.bottom() - 1)));
        for (column, x) in bounds.columns().enumerate().filter(|&(column, _)| is_solid(row[column]))
        {
            let beside = [column.saturating_sub(1), (column + 1).min(row.len() - 1)];
            if !(is_solid(row[beside[0]]) && is_solid(row[beside[1]]) && is_solid(below[column])) {
                rim.push(CanvasPoint::new(x, y));
            }
        }
    }
    rim
}

impl Neighbours<'_> {
    /// The solid pixel that the tiles behind show here, if they do.
    pub fn solid_behind(&self, at: CanvasPoint) -> Option<Rgba> {
        let mut pixels = self.earlier.iter().rev().map(|tile| tile.get(at));
        pixels.find(|&pixel| is_visible(pixel)).filter(|&pixel| is_solid(pixel))
    }

    /// Whether soft edges close here, on the way to a later tile.
    fn is_soft_joint(&self, at: CanvasPoint, own: Rgba) -> bool {
        let others = self.earlier.iter().chain(&self.later).map(|tile| u32::from(tile.get(at)[3]));
        u32::from(own[3]) + others.sum::<u32>() >= CLOSED
            && self.solid_behind(at).is_none()
            && self.later.iter().any(|later| is_near_solid(at, 1, |at| later.get(at)))
    }
}
