//! From a sprite and a position to the rectangles that an engine draws.
//!
//! A sprite's anchor is the point of its image that is put on its position. Its footprint is the
//! rectangle of cells that it stands on. A page is one texture of the atlas.

use crate::manifest::{PageId, Sprite};
use crate::{
    Grid, Offset, PagePoint, PageRect, Point, Position, Rect, ScreenPoint, ScreenRect, Size,
};

/// One textured rectangle to draw.
///
/// ```
/// # use tilekiln_runtime::*;
/// # let manifest = &Manifest::from_json(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/island-1/manifest.json")))?;
/// let (grid, wall) = (manifest.grid.unwrap(), manifest.sprites.get("blocks/wall").unwrap());
/// let quad = grid.quad(wall, Cell::new(3, 2));
/// assert_eq!((quad.page, quad.source), (wall.page, wall.rect));
/// assert!(quad.destination.contains(grid.cell_to_screen(Cell::new(3, 2))));
/// # Ok::<(), ManifestError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Quad {
    /// The atlas page to bind.
    pub page: PageId,
    /// The pixels to take from the page.
    pub source: PageRect,
    /// Whether those pixels lie on the page turned 90° clockwise, and must be turned back.
    pub rotated: bool,
    /// Where those pixels go on the screen, once any turn is undone.
    pub destination: ScreenRect,
}

impl Quad {
    /// The corners for a mesh, clockwise from the top left: where each is on the screen, and where
    /// on the page. Rotation is accounted for.
    pub fn vertices(self) -> [(ScreenPoint, PagePoint); 4] {
        let (screen, page) = (corners(self.destination), corners(self.source));
        std::array::from_fn(|at| (screen[at], page[(at + usize::from(self.rotated)) % 4]))
    }

    /// The point of the rectangle that is nearest to a point of the screen, and where it is on the
    /// page.
    pub(crate) fn vertex_at(self, point: ScreenPoint) -> (ScreenPoint, PagePoint) {
        let ScreenRect { origin, size } = self.destination;
        let Offset { x, y } = point - origin;
        let within = Offset::new(x.min(size.width).max(0), y.min(size.height).max(0));
        let on_page =
            if self.rotated { Offset::new(size.height - within.y, within.x) } else { within };
        (origin + within, self.source.origin + on_page)
    }
}

fn corners<S: Copy>(rect: Rect<S>) -> [Point<S>; 4] {
    let (left, top, right, bottom) = (rect.origin.x, rect.origin.y, rect.right(), rect.bottom());
    [[left, top], [right, top], [right, bottom], [left, bottom]].map(Point::from)
}

impl Sprite {
    /// What to draw to put the sprite's anchor on this point.
    pub fn quad(&self, anchor: ScreenPoint) -> Quad {
        Quad {
            page: self.page,
            source: self.rect,
            rotated: self.rotated,
            destination: ScreenRect::new(anchor + (self.offset - self.anchor), self.trimmed_size()),
        }
    }

    /// The size of the trimmed pixels, which are the sprite without its transparent margins, before
    /// any turn on the page.
    pub fn trimmed_size(&self) -> Size {
        if self.rotated { self.rect.size.turned() } else { self.rect.size }
    }

    /// The anchor for an engine whose y points up, in fractions of the trimmed pixels: `[0, 0]` is
    /// their bottom left and `[1, 1]` their top right. It may lie outside them.
    pub fn anchor_y_up(&self) -> [f32; 2] {
        let (size, anchor) = (self.trimmed_size(), self.anchor - self.offset);
        let fraction = |part: i32, whole: i32| part as f32 / whole.max(1) as f32;
        [fraction(anchor.x, size.width), fraction(size.height - anchor.y, size.height)]
    }
}

impl Grid {
    /// What to draw for a sprite on a [`Cell`](crate::Cell), a [`Corner`](crate::Corner) where four
    /// cells meet, or any [`Position`] (a 3D point of the map). A sprite that stands on several
    /// cells has the one with the least x and y there, and its anchor on the centre of its whole
    /// footprint.
    pub fn quad(self, sprite: &Sprite, at: impl Into<Position>) -> Quad {
        sprite.quad(self.to_screen(at.into()) + self.footprint_centre(sprite.footprint))
    }
}
