//! Picking: finds the thing or the ground that is seen at a pixel.
//!
//! A thing is a sprite that is ordered by depth, and its box is the 3D room that it takes up on the
//! map. The ground is the flat tiles under all things. On the map, `x` runs east, `y` south and `z`
//! up.

use super::thing::Source;
use super::{Scene, Shown, ThingId};
use crate::depth::Volume;
use crate::hills::Sight;
use crate::{Cell, Grid, Manifest, PageId, PagePoint, Position, ScreenPoint, Shift};

/// What the scene showed at a pixel, in the last frame that it computed for drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pick {
    /// The thing that is seen, or the leader of its group. It is `None` for the ground, and for a terrain (a kind of ground,
    /// such as grass or rock) that has a height.
    pub thing: Option<ThingId>,
    /// The cell under `position`. On a hill, or a terrain that has a height, that is the cell whose top or
    /// side is seen.
    pub cell: Cell,
    /// The point that is seen, on the ground or on the thing's box.
    pub position: Position,
}

impl Scene {
    /// The frontmost thing at a pixel of the last frame, or else the ground. Both the thing's box
    /// and its sprite's rectangle, without the transparent margins, must cover the pixel. Overlays, and
    /// things that are hidden or not pickable, are ignored.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use tilekiln_runtime::*;
    /// # let manifest = &Manifest::from_json(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/island-1/manifest.json")))?;
    /// let mut scene = Scene::new(manifest);
    /// let wall = scene.add(manifest.sprites.id("blocks/wall").unwrap(), Cell::new(0, 0));
    /// scene.frame(manifest, ScreenRect::from_edges(-99, -99, 99, 99), Duration::ZERO);
    ///
    /// assert_eq!(scene.pick(manifest, ScreenPoint::new(0, -10)).thing, Some(wall));
    /// assert_eq!(scene.pick(manifest, ScreenPoint::new(16, 40)).cell, Cell::new(3, 2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn pick(&self, manifest: &Manifest, pixel: ScreenPoint) -> Pick {
        self.pick_by(manifest, pixel, |shown| self.has_box_at(shown, pixel, manifest))
    }

    /// The ground at a pixel of the last frame, whatever stands on it. That includes hills, and
    /// terrains that have a height.
    pub fn pick_ground(&self, manifest: &Manifest, pixel: ScreenPoint) -> Pick {
        self.pick_by(manifest, pixel, |shown| {
            self.is_ground(shown.thing) && self.has_box_at(shown, pixel, manifest)
        })
    }

    /// Whether both a thing's box and its sprite's rectangle cover a pixel.
    pub(super) fn has_box_at(
        &self,
        shown: &Shown,
        pixel: ScreenPoint,
        manifest: &Manifest,
    ) -> bool {
        shown.drawn.pixel_at(manifest, pixel).is_some()
            && ray_hit(self.turn.volume(shown.volume), pixel, self.grid).is_some()
    }

    /// Like [`Scene::pick`], but it sees through a sprite's transparent pixels, and also hits the
    /// parts of a sprite that stick out of its thing's box. The game supplies `is_opaque`, which
    /// tells whether a pixel of an atlas page is opaque.
    pub fn pick_opaque(
        &self,
        manifest: &Manifest,
        pixel: ScreenPoint,
        is_opaque: impl Fn(PageId, PagePoint) -> bool,
    ) -> Pick {
        self.pick_by(manifest, pixel, |shown| is_opaque_at(shown, pixel, manifest, &is_opaque))
    }

    /// Picks the frontmost thing of the last frame that `is_hit` accepts, or else the ground.
    fn pick_by(
        &self,
        manifest: &Manifest,
        pixel: ScreenPoint,
        is_hit: impl Fn(&Shown) -> bool,
    ) -> Pick {
        let (hill_cell, on_hill) = self.pick_hills(pixel);
        let to_map = self.turn.inverse();
        for shown in self.view.things.iter().rev() {
            let Some(thing) = self.things.get(shown.thing) else { continue };
            if thing.hill.is_some() {
                let is_seen = thing.position.cell() == hill_cell
                    && shown.drawn.bounds(manifest).contains(pixel);
                if is_seen { break } else { continue }
            }
            let is_ignored = thing.role.is_unpickable
                || thing.role.is_overlay
                || !thing.is_visible(self.cutaway);
            if is_ignored || !is_hit(shown) {
                continue;
            }
            // A sprite may stick out of its thing's box, and the line of sight then misses the box.
            let seen = ray_hit(self.turn.volume(shown.volume), pixel, self.grid);
            let seen = seen.map(|at| to_map.position(at)).or_else(|| self.position(thing.id));
            let position = clamp_into(shown.volume, seen.unwrap_or_default());
            let thing = (thing.source != Source::Terrain).then(|| self.leader(thing.id));
            return Pick { thing, cell: position.cell(), position };
        }
        let (cell, mut position) = (to_map.cell(hill_cell), to_map.position(on_hill));
        if on_hill.cell() == hill_cell {
            // A point on a cell's edge belongs to the cell only on two of its sides.
            let floor =
                Volume::standing(Position { z: position.z, ..cell.into() }, Position::UNIT, 0);
            position = clamp_into(floor, position);
        }
        Pick { thing: None, cell, position }
    }

    /// The cell and the point of a slope, a cliff or the floor that is seen at a pixel, in the space
    /// of the turned view.
    pub(super) fn pick_hills(&self, pixel: ScreenPoint) -> (Cell, Position) {
        let ground = self.drawn_ground();
        let on_hills = ground.has_hills().then(|| {
            let heights_of = |cell| ground.solid_ground(cell).unwrap_or_default();
            Sight::at_pixel(pixel, self.grid).first_hit(ground.ceiling(), heights_of)
        });
        on_hills
            .flatten()
            .unwrap_or_else(|| (self.grid.pick(pixel), self.grid.position_at(pixel, 0)))
    }
}

/// Whether a thing's sprite has an opaque pixel at a pixel of the screen.
pub(super) fn is_opaque_at(
    Shown { drawn, .. }: &Shown,
    pixel: ScreenPoint,
    manifest: &Manifest,
    is_opaque: impl Fn(PageId, PagePoint) -> bool,
) -> bool {
    let page = manifest.sprites[drawn.sprite].page;
    drawn.pixel_at(manifest, pixel).is_some_and(|at| is_opaque(page, at))
}

/// The point of a box that is nearest to `at`. It stays just inside the box's east and south faces,
/// because a point on those faces would belong to the next cell.
fn clamp_into(volume: Volume, at: Position) -> Position {
    let (min, max) = (volume.min(), volume.max() + Shift::new(-1, -1, 0));
    Position::new(at.x.min(max.x).max(min.x), at.y.min(max.y).max(min.y), at.z.clamp(min.z, max.z))
}

/// The point where the line of sight through a pixel first meets a box, or `None` if it misses.
fn ray_hit(volume: Volume, pixel: ScreenPoint, grid: Grid) -> Option<Position> {
    if grid.is_hexagonal() {
        let shift = grid.shift_to_upright(volume);
        let at = ray_hit(volume.moved(shift), pixel, grid.upright())?;
        return Some(at + Shift::new(-shift.x, -shift.y, 0));
    }
    let (min, max) = (volume.min(), volume.max());
    // The line starts at the height of the box's top. If it is in front of the box there, it is
    // followed away from the viewer, and so downward, until it has passed the box's front faces.
    let start = grid.position_at(pixel, max.z);
    // One step toward the viewer, in cells east and south, is (1, 1) on an isometric grid, and
    // (0, 1) on a square one.
    let (east, south) = grid.toward_viewer().step();
    let back = (east * (start.x - max.x)).max(south * (start.y - max.y)).max(0);
    let down = i64::from(back) * i64::from(grid.tile.height) / i64::from(grid.block_px);
    let at = Position::new(
        start.x - east * back,
        start.y - south * back,
        max.z.saturating_sub(down as i32),
    );
    let is_on_box = (min.x..=max.x).contains(&at.x) && at.y >= min.y && at.z >= min.z;
    is_on_box.then_some(at)
}
