//! Converts between pixels and the packer's units. The packer counts in steps of `align` pixels,
//! and packs slots: a slot holds a sprite with its extrusion (repeated edge pixels), and the gap to
//! its right and below.

use tilekiln_model::config::{AtlasSettings, round_up};
use tilekiln_runtime::{PagePoint, Size};

use super::arrange::PageRules;

/// The grid of `align`-pixel steps that sprites are placed on.
#[derive(Clone, Copy)]
pub struct Lattice<'a> {
    atlas: &'a AtlasSettings,
    /// The distance between a page's edge and a sprite, in pixels.
    border: i32,
}

impl<'a> Lattice<'a> {
    /// Leaves a border for extrusion, unless pages are powers of two or one of the sprite `sizes`
    /// would not fit. Dropping the border is safe, since texture sampling stops at a page's edge.
    pub fn new(atlas: &'a AtlasSettings, mut sizes: impl Iterator<Item = Size>) -> Self {
        let border = round_up(atlas.extrude, atlas.align);
        let is_tight = atlas.power_of_two
            || sizes.any(|size| size.width.max(size.height) + 2 * border > atlas.max_size);
        Self { atlas, border: if is_tight { 0 } else { border } }
    }

    /// Converts pixels to steps, rounding up.
    fn steps(self, pixels: i32) -> i32 {
        round_up(pixels, self.atlas.align) / self.atlas.align
    }

    /// Returns the gap between two sprites, in steps.
    fn gap(self) -> i32 {
        self.steps(2 * self.atlas.extrude + self.atlas.padding)
    }

    /// Returns the limits on a page, in steps. Their `padding` is how far slots may overhang the
    /// page: the last slot's gap, less the border on both sides. It may be negative.
    pub fn rules(self) -> PageRules {
        let AtlasSettings { max_size, power_of_two, .. } = *self.atlas;
        PageRules {
            max_size: self.steps(max_size),
            padding: self.gap() - 2 * self.steps(self.border),
            power_of_two,
        }
    }

    /// Returns the size in steps of the slot for a sprite of this size in pixels.
    pub fn slot(self, sprite: Size) -> Size {
        Size::new(self.steps(sprite.width) + self.gap(), self.steps(sprite.height) + self.gap())
    }

    /// Returns whether a sprite is still aligned after rotation, which puts its bottom edge on the
    /// left.
    pub fn stays_aligned_if_turned(self, sprite: Size) -> bool {
        sprite.height % self.atlas.align == 0
    }

    /// Returns the top left, in pixels, of the sprite in the slot at this position.
    pub fn place(self, slot: PagePoint) -> PagePoint {
        [slot.x, slot.y].map(|steps| steps * self.atlas.align + self.border).into()
    }

    /// Converts a page's size from steps to pixels.
    pub fn page(self, steps: Size) -> Size {
        Size::new(steps.width * self.atlas.align, steps.height * self.atlas.align)
    }
}
