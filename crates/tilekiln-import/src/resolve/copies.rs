//! Adds flipped and resized copies of sprites to the catalog. A copy's themes and channels follow
//! it, and the rules check only the sprite that it is made from.

use std::slice;
use std::sync::Arc;

use tilekiln_core::art::Art;
use tilekiln_core::error::Result;
use tilekiln_model::base::BaseSettings;
use tilekiln_model::catalog::{Id, Sprite};
use tilekiln_runtime::manifest::Borders;
use tilekiln_runtime::map::Flip;
use tilekiln_runtime::{CanvasPoint, Grid, Offset, Size};

use super::Resolver;
use super::cut::measure;

impl Resolver<'_> {
    /// Adds a flipped copy of a sprite, with its anchor flipped too. A flip from left to right also
    /// mirrors the sprite's base and its nine-slice borders.
    pub(super) fn add_flipped_copy(
        &mut self,
        source: Id<Sprite>,
        name: String,
        flip: Flip,
    ) -> Result<Id<Sprite>> {
        let (grid, original) = (self.settings.grid, &self.catalog.sprites[source]);
        let anchor =
            flipped_point(original.anchoring(grid).anchor, original.artwork.canvas(), flip);
        let mut copy = self.copy_of(source, name, anchor, &|art| art.flip = flip)?;
        if flip.horizontal {
            mirror_base(&mut Arc::make_mut(&mut copy.artwork.settings).base, mirror_grid(grid));
            copy.nine_slice = copy.nine_slice.map(|borders| Borders {
                left: borders.right,
                right: borders.left,
                ..borders
            });
        }
        Ok(self.catalog.sprites.push(copy))
    }

    /// Adds a copy of a sprite that is stretched to `size`, and has this anchor.
    pub(super) fn add_resized_copy(
        &mut self,
        source: Id<Sprite>,
        name: String,
        size: Size,
        anchor: CanvasPoint,
    ) -> Result<Id<Sprite>> {
        let copy = self.copy_of(source, name, anchor, &|art| art.size = Some(size))?;
        Ok(self.catalog.sprites.push(Sprite { nine_slice: None, ..copy }))
    }

    /// Returns a copy of a sprite in which `change` has been made to every picture.
    fn copy_of(
        &self,
        source: Id<Sprite>,
        name: String,
        anchor: CanvasPoint,
        change: &dyn Fn(&mut Art),
    ) -> Result<Sprite> {
        let Sprite { mut artwork, nine_slice, .. } = self.catalog.sprites[source].clone();
        artwork.name = name;
        let channels = artwork.channels.iter_mut().map(|(_, drawing)| drawing);
        for drawing in
            [&mut artwork.original].into_iter().chain(&mut artwork.replacements).chain(channels)
        {
            change(&mut drawing.art);
            drawing.measurements = measure(slice::from_ref(&drawing.art), self.store)?.remove(0);
        }
        if artwork.settings.base.placed_by.is_some() {
            Arc::make_mut(&mut artwork.settings).base.placed_by = Some(anchor);
        }
        Ok(Sprite {
            artwork,
            cell: None,
            declared_anchor: Some(anchor),
            anchor_setting: None,
            nine_slice,
            slope: None,
            is_copy: true,
        })
    }
}

/// Returns where a point of a canvas is once the canvas is flipped.
fn flipped_point(point: CanvasPoint, canvas: Size, flip: Flip) -> CanvasPoint {
    let far_corner = flip.of(Offset::new(canvas.width, canvas.height));
    CanvasPoint::new(-far_corner.x.min(0), -far_corner.y.min(0))
        + flip.of(Offset::new(point.x, point.y))
}

/// Returns the grid that art is mirrored on. A project with no grid uses a square one, whose tile
/// size does not matter.
pub fn mirror_grid(grid: Option<Grid>) -> Grid {
    grid.unwrap_or(Grid::square(Size::new(2, 2)))
}

/// Mirrors the settings of a sprite's base, the part that stands on the grid.
fn mirror_base(base: &mut BaseSettings, grid: Grid) {
    base.ground = base.ground.map(|ground| grid.mirror_ground(ground, base.footprint));
    base.footprint = grid.mirror_footprint(base.footprint);
    base.side = base.side.map(|side| grid.mirror_direction(side));
}
