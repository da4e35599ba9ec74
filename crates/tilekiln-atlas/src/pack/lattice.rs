//! The packer counts in steps of `align`, and knows only slots: each holds a sprite with its
//! extrusion, and the gap on its right and bottom.

use tilekiln_model::config::{AtlasSettings, round_up};
use tilekiln_runtime::{PagePoint, Size};

use super::arrange::PageRules;

#[derive(Clone, Copy)]
pub struct Lattice<'a> {
    atlas: &'a AtlasSettings,
    /// The pixels between a page's edge and a sprite.
    border: i32,
}

impl<'a> Lattice<'a> {
    /// Sprites touch a page's edge only where that saves something: sampling stops there anyway.
    pub fn new(atlas: &'a AtlasSettings, mut sizes: impl Iterator<Item = Size>) -> Self {
        let border = round_up(atlas.extrude, atlas.align);
        let is_tight = atlas.power_of_two
            || sizes.any(|size| size.width.max(size.height) + 2 * border > atlas.max_size);
        Self { atlas, border: if is_tight { 0 } else { border } }
    }

    fn steps(self, pixels: i32) -> i32 {
        round_up(pixels, self.atlas.align) / self.atlas.align
    }

    /// From one sprite to the next, in steps.
    fn gap(self) -> i32 {
        self.steps(2 * self.atlas.extrude + self.atlas.padding)
    }

    pub fn rules(self) -> PageRules {
        let AtlasSettings { max_size, power_of_two, .. } = *self.atlas;
        PageRules {
            max_size: self.steps(max_size),
            padding: self.gap() - 2 * self.steps(self.border),
            power_of_two,
        }
    }

    pub fn slot(self, sprite: Size) -> Size {
        Size::new(self.steps(sprite.width) + self.gap(), self.steps(sprite.height) + self.gap())
    }

    /// A turn puts its bottom on the left.
    pub fn stays_aligned_if_turned(self, sprite: Size) -> bool {
        sprite.height % self.atlas.align == 0
    }

    /// Where the sprite of a slot starts.
    pub fn place(self, slot: PagePoint) -> PagePoint {
        [slot.x, slot.y].map(|steps| steps * self.atlas.align + self.border).into()
    }

    pub fn page(self, steps: Size) -> Size {
        Size::new(steps.width * self.atlas.align, steps.height * self.atlas.align)
    }
}
