//! Keeps the things that draw the ground where it needs a depth: the tiles of tall terrains, what
//! lies on top of those, and the cells of hills that can hide something. Cells here are those of
//! the turned view.

use super::thing::Source;
use super::{Look, Scene, ThingId};
use crate::{Cell, Heights, Manifest, Position, ScreenRect};

/// Things that stand this many blocks above the ground are still found when it changes under them.
pub const MAX_STOREYS: i32 = 64;

/// What one such thing draws, where, and for a part of a hill the heights of its cell.
type GroundThing = (Look, Position, Option<Heights>);

impl Scene {
    /// Removes all the things that draw the ground.
    pub(super) fn clear_tall_tiles(&mut self) {
        let mut tiles = Vec::from_iter(self.tall_tiles.drain().flat_map(|(_, tiles)| tiles));
        // The order of removal decides which storage slots later things get, so it must not vary by
        // run.
        tiles.sort_unstable();
        for tile in tiles {
            self.things.remove(tile);
        }
    }

    /// Makes the things of the cells that have been edited.
    pub(super) fn update_tall_ground(&mut self, manifest: &Manifest) {
        while let Some(cell) = self.drawn_ground_mut().reshaped.pop_first() {
            self.queue_around_reshaped(cell);
        }
        let mut wanted = Vec::new();
        while let Some(cell) = self.drawn_ground_mut().tall_edits.pop_first() {
            wanted.clear();
            self.collect_ground_things(cell, manifest, &mut wanted);
            let describe = |&id: &ThingId| {
                self.things.get(id).map(|thing| (thing.look, thing.position, thing.hill))
            };
            let present = self.tall_tiles.get(&cell).into_iter().flatten().filter_map(describe);
            if present.eq(wanted.iter().copied()) {
                continue;
            }
            for old in self.tall_tiles.remove(&cell).into_iter().flatten() {
                self.things.remove(old);
            }
            for &(look, position, hill) in &wanted {
                let thing = self.things.add(look, position, Source::Terrain);
                thing.hill = hill;
                self.tall_tiles.entry(cell).or_default().push(thing.id);
            }
        }
    }

    /// Queues what may change with the shape of a cell's ground: its neighbours, the cells in front
    /// that are high enough to hide it, and the things that stand on or beside it.
    fn queue_around_reshaped(&mut self, cell: Cell) {
        let lift = i32::from(self.drawn_ground().ceiling()) * self.grid.block_px;
        // Whether a cell can hide anything also changes how the two behind it are cut off.
        let farthest = lift / self.grid.tile.height + 1;
        let in_front = (0..=farthest).flat_map(|steps| {
            [(0, 0), (1, 0), (0, 1), (1, -1), (-1, 1)].map(|(x, y)| cell.step(steps + x, steps + y))
        });
        let is_high = |&other: &Cell| self.drawn_ground().ground(other) != Heights::FLOOR;
        let queued = Vec::from_iter(in_front.filter(is_high).chain(cell.with_neighbours()));
        self.drawn_ground_mut().tall_edits.extend(queued);

        let (centre, tile) = (self.grid.cell_to_screen(cell), self.grid.tile);
        let column = ScreenRect::from_edges(
            centre.x - tile.width / 2,
            centre.y - lift - MAX_STOREYS * self.grid.block_px,
            centre.x + tile.width / 2,
            centre.y + tile.height,
        );
        let turn = self.turn;
        self.things.place_again(column, |thing| {
            let Cell { x, y } = turn.cell(thing.position.cell()).step(-cell.x, -cell.y);
            thing.source != Source::Terrain && x.abs().max(y.abs()) <= 1
        });
    }

    fn collect_ground_things(&self, cell: Cell, manifest: &Manifest, found: &mut Vec<GroundThing>) {
        let ground = self.drawn_ground();
        let heights = ground.ground(cell);
        ground.for_each_hiding_look(cell, manifest, |look| {
            found.push((look, cell.into(), Some(heights)));
        });
        // A tall tile stays upright, on the lowest corner of a slope.
        let foot = Position {
            z: i32::from(heights.lowest()) * Position::UNIT,
            ..ground.position_of(cell)
        };
        found.extend(ground.tall_tiles(cell).map(|sprite| (sprite.into(), foot, None)));
        ground.for_each_cover_look(cell, manifest, |look, top| found.push((look, top, None)));
    }
}
