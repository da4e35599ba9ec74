//! What is seen at a pixel.

use super::things::Source;
use super::{Scene, Shown, ThingId};
use crate::depth::Volume;
use crate::{Cell, Grid, Manifest, PageId, PagePoint, Position, ScreenPoint, Shift};

/// What the last frame showed at a pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pick {
    /// None for the ground, and for a tall terrain.
    pub thing: Option<ThingId>,
    /// The cell that it stands on. On a plateau, that is the one whose top or side is seen.
    pub cell: Cell,
    /// The point of the ground, or of the thing's box.
    pub position: Position,
}

impl Scene {
    /// The frontmost thing whose box is at a pixel of the last frame, or else the ground.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use tilekiln_runtime::*;
    /// # let manifest = &Manifest::from_json(include_str!("../../../../tests/stored/island-1/manifest.json"))?;
    /// let mut scene = Scene::new(manifest);
    /// let wall = scene.add(manifest.sprites.id("blocks/wall").unwrap(), Cell::new(0, 0));
    /// scene.frame(manifest, ScreenRect::from_edges(-99, -99, 99, 99), Duration::ZERO);
    ///
    /// assert_eq!(scene.pick(manifest, ScreenPoint::new(0, -10)).thing, Some(wall));
    /// assert_eq!(scene.pick(manifest, ScreenPoint::new(16, 40)).cell, Cell::new(3, 2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn pick(&self, manifest: &Manifest, pixel: ScreenPoint) -> Pick {
        self.pick_by(pixel, |shown| {
            shown.drawn.pixel_at(manifest, pixel).is_some()
                && entry(shown.volume, pixel, self.grid).is_some()
        })
    }

    /// As [`Scene::pick`], to the pixel, for a game that can tell whether a page's pixel is opaque.
    pub fn pick_opaque(
        &self,
        manifest: &Manifest,
        pixel: ScreenPoint,
        is_opaque: impl Fn(PageId, PagePoint) -> bool,
    ) -> Pick {
        self.pick_by(pixel, |Shown { drawn, .. }| {
            drawn
                .pixel_at(manifest, pixel)
                .is_some_and(|at| is_opaque(manifest.sprites[drawn.sprite].page, at))
        })
    }

    fn pick_by(&self, pixel: ScreenPoint, is_hit: impl Fn(&Shown) -> bool) -> Pick {
        let mut hits = self.view.things.iter().rev().filter(|shown| is_hit(shown));
        let Some((shown, thing)) =
            hits.find_map(|shown| Some((shown, self.things.get(shown.thing)?)))
        else {
            return Pick {
                thing: None,
                cell: self.grid.pick(pixel),
                position: self.grid.position_at(pixel, 0),
            };
        };
        let (min, max) = (shown.volume.min(), shown.volume.max() + Shift::new(-1, -1, 0));
        let at = entry(shown.volume, pixel, self.grid).unwrap_or(thing.position);
        let position = Position::new(
            at.x.min(max.x).max(min.x),
            at.y.min(max.y).max(min.y),
            at.z.clamp(min.z, max.z),
        );
        Pick {
            thing: Some(thing.id).filter(|_| thing.source != Source::Terrain),
            cell: position.cell(),
            position,
        }
    }
}

/// Where the line of sight through a pixel first meets a box.
fn entry(volume: Volume, pixel: ScreenPoint, grid: Grid) -> Option<Position> {
    let (min, max) = (volume.min(), volume.max());
    let top = grid.position_at(pixel, max.z);
    // From the height of the box's top, the line goes back as it goes down.
    let (along_x, _) = grid.toward_viewer().step();
    let back = (top.y - max.y).max(along_x * (top.x - max.x)).max(0);
    let down = i64::from(back) * i64::from(grid.tile.height) / i64::from(grid.block_px);
    let at = Position::new(top.x - along_x * back, top.y - back, max.z.saturating_sub(down as i32));
    ((min.x..=max.x).contains(&at.x) && at.y >= min.y && at.z >= min.z).then_some(at)
}
