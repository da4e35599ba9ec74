//! Finds the hills of a Tiled map, which has no heights of its own. An artist makes one from slope
//! tiles, and from flat tiles on layers that are moved up by whole blocks.
//!
//! A raised tile may as well be a bridge or an upper floor. It is ground only if nothing can be seen
//! under it: either its own sides reach down to the ground beneath, or the ground in front is as
//! high as it is.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use super::{Content, Map, MapSprite};
use crate::{Cell, Footprint, Grid, Heights, Manifest, Position, ScreenPoint};

/// A tile that could be the top of a hill's cell.
struct Candidate {
    heights: Heights,
    /// Whether its sides are a block high, so that it stands on the ground one level down.
    is_block_thick: bool,
}

impl MapSprite<'_> {
    /// The heights of the sprite's surface, if it is a flat tile or a slope, on a cell of a layer
    /// that is only moved up, by whole blocks.
    pub(crate) fn surface(&self, manifest: &Manifest) -> Option<Heights> {
        let (sprite, z) = (&manifest.sprites[self.drawn.sprite], self.position.z);
        let level = (z + Position::HALF).div_euclid(Position::UNIT);
        // Art is often a pixel higher or lower than a block, and its layer is moved to match.
        let slack = manifest.grid?.pixels_to_z(1).min(Position::UNIT / 8) + 1;
        let is_on_cell = matches!(self.layer.content, Content::Tiles(_))
            && self.layer.offset.x == 0
            && (z - level * Position::UNIT).abs() <= slack;
        let is_flat = sprite.block_height == 0
            && (sprite.box_height, sprite.ground, sprite.footprint) == (None, None, Footprint::ONE);
        let shape = match sprite.slope {
            // Mirrored from left to right, the two side corners change places.
            Some(slope) if self.tile.flip.horizontal => {
                let [nw, ne, se, sw] = slope.corners();
                Heights::new([nw, sw, se, ne]).ok()?
            }
            Some(slope) => slope,
            None if is_flat => Heights::FLOOR,
            None => return None,
        };
        if !is_on_cell {
            return None;
        }
        let level = u8::try_from(level).ok()?;
        Heights::new(shape.raised(level).corners()).ok()
    }
}

impl Map {
    /// Whether the map has a slope tile or a raised layer. If not, it has no [hills](Map::hills).
    pub fn may_have_hills(&self, manifest: &Manifest) -> bool {
        self.grid.is_none()
            && manifest.grid.is_some_and(Grid::shows_sides)
            && (self.has_slopes(manifest) || self.layers.iter().any(|layer| layer.offset.y < 0))
    }

    fn has_slopes(&self, manifest: &Manifest) -> bool {
        self.tiles.iter().any(|tile| {
            manifest.sprites.get(&tile.sprite).is_some_and(|sprite| sprite.slope.is_some())
        })
    }

    /// The heights of each cell whose ground is above the floor. Hidden layers are left out. In a
    /// map with no slope tile, only the tiles of terrains can be raised ground.
    pub fn hills(&self, manifest: &Manifest) -> HashMap<Cell, Heights> {
        let mut hills = HashMap::new();
        let Some(grid) = manifest.grid else { return hills };
        if !self.may_have_hills(manifest) {
            return hills;
        }
        for ((_, x, y), mut stack) in self.candidates(manifest, grid).into_iter().rev() {
            let cell = Cell::new(x, y);
            let ground_of = |cell| hills.get(&cell).copied().unwrap_or(Heights::FLOOR).corners();
            let ([south_nw, south_ne, ..], [east_nw, .., east_sw]) =
                (ground_of(cell.step(0, 1)), ground_of(cell.step(1, 0)));
            let closed_up_to = south_nw.min(south_ne).min(east_nw).min(east_sw);

            stack.sort_by_key(|tile| (tile.heights.lowest(), tile.heights.highest()));
            let mut ground: Option<Heights> = None;
            for Candidate { heights, is_block_thick } in stack {
                let level = heights.lowest();
                let is_stacked =
                    is_block_thick && ground.is_some_and(|below| below.lowest() + 1 >= level);
                if level <= closed_up_to.max(ground.map_or(0, Heights::lowest)) || is_stacked {
                    ground = Some(heights);
                }
            }
            if let Some(heights) = ground.filter(|&heights| heights != Heights::FLOOR) {
                hills.insert(cell, heights);
            }
        }
        hills
    }

    /// The candidates on each cell, keyed by its `x + y`, `x` and `y`, so from back to front.
    fn candidates(
        &self,
        manifest: &Manifest,
        grid: Grid,
    ) -> BTreeMap<(i32, i32, i32), Vec<Candidate>> {
        let has_slopes = self.has_slopes(manifest);
        let mut stacks = BTreeMap::<_, Vec<_>>::new();
        for placed in self.sprites(manifest, Duration::ZERO) {
            let is_terrain =
                placed.tile.terrain.is_some() || placed.tile.corners.iter().any(Option::is_some);
            let Some(heights) = placed.surface(manifest) else { continue };
            if has_slopes || is_terrain || heights == Heights::FLOOR {
                let art = manifest.sprites[placed.drawn.sprite].quad(ScreenPoint::new(0, 0));
                let sides = art.destination.bottom() - grid.half_row();
                let Cell { x, y } = placed.cell;
                let candidate = Candidate { heights, is_block_thick: sides + 1 >= grid.block_px };
                stacks.entry((x + y, x, y)).or_default().push(candidate);
            }
        }
        stacks
    }
}
