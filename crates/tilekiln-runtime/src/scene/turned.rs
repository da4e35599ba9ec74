//! The turned view of a scene.
//!
//! A scene stores its ground and its things as they lie on the map, whatever the view. While the view
//! is turned, it also keeps a turned copy of the ground, which follows each edit, and it draws that
//! copy as it would any other ground. Things are turned when an update places them. *View space* is
//! the coordinates of that copy.

use std::collections::BTreeSet;

use super::Scene;
use super::chunk::{CHUNK_SIDE, cells_of, locate};
use super::ground::{Ground, GroundTile};
use super::turned_art::TurnedArt;
use crate::{Cell, Corner, Manifest, Position, ScreenPoint, Turn};

/// What a scene needs to draw itself turned.
#[derive(Clone, Debug)]
pub struct Turned {
    /// The ground in view space. All its cells are autotiled, because the map's own terrain tiles
    /// show their borders on the wrong sides.
    pub ground: Ground,
    pub art: TurnedArt,
}

impl Scene {
    /// Turns the view about the centre of cell (0, 0). Cells and positions keep their numbers, in all
    /// that the scene is told and all that it answers. Only their places on the screen change.
    ///
    /// A sprite of a facing set is drawn in the facing that the turn gives it. Any other is
    /// [mirrored or kept](crate::manifest::WhenTurned). The time that a turn takes grows with the
    /// size of the scene.
    ///
    /// ```
    /// # use tilekiln_runtime::*;
    /// # let manifest = &Manifest::from_json(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/island-1/manifest.json")))?;
    /// let (mut scene, cell) = (Scene::new(manifest), Cell::new(3, 0));
    /// assert_eq!(scene.to_screen(cell), ScreenPoint::new(48, 24));
    /// scene.set_view(manifest, Turn::Half);
    /// assert_eq!(scene.to_screen(cell), ScreenPoint::new(-48, -24));
    /// assert_eq!(scene.pick(manifest, ScreenPoint::new(-48, -24)).cell, cell);
    /// # Ok::<(), ManifestError>(())
    /// ```
    ///
    /// Returns `false`, and changes nothing, on a hexagonal grid, whose view can't be turned.
    pub fn set_view(&mut self, manifest: &Manifest, turn: Turn) -> bool {
        if self.grid.is_hexagonal() && turn != Turn::None {
            return false;
        }
        if self.turn != turn {
            self.turn = turn;
            self.things.forget_places();
            self.reload(manifest);
            self.update(manifest);
        }
        true
    }

    /// How the view is [turned](Scene::set_view).
    pub fn view(&self) -> Turn {
        self.turn
    }

    /// The pixel at which the view shows a place.
    pub fn to_screen(&self, at: impl Into<Position>) -> ScreenPoint {
        self.grid.to_screen(self.turn.position(at.into()))
    }

    /// The ground that is drawn, which is in view space.
    pub(super) fn drawn_ground(&self) -> &Ground {
        self.turned.as_ref().map_or(&self.ground, |turned| &turned.ground)
    }

    pub(super) fn drawn_ground_mut(&mut self) -> &mut Ground {
        self.turned.as_mut().map_or(&mut self.ground, |turned| &mut turned.ground)
    }

    /// Brings the turned copy of the ground up to date, or makes it if it is missing.
    pub(super) fn update_turned(&mut self, manifest: &Manifest) {
        if self.turn == Turn::None {
            return;
        }
        let edited = self.ground.edited_cells.replace(BTreeSet::new()).unwrap_or_default();
        match &mut self.turned {
            Some(turned) => turned.follow(&self.ground, edited, manifest),
            None => self.turned = Some(Turned::new(&self.ground, self.turn, manifest)),
        }
        // The copy has queues of its own.
        self.ground.reshaped.clear();
        self.ground.tall_edits.clear();
    }

    /// Drops the turned copy of the ground, so that the next update makes a new one.
    pub(super) fn forget_turned(&mut self) {
        (self.turned, self.ground.edited_cells) = (None, None);
        self.view.is_outdated = true;
    }
}

impl Turned {
    fn new(original: &Ground, turn: Turn, manifest: &Manifest) -> Self {
        let mut ground = Ground::new(manifest, original.grid);
        (ground.tiling, ground.is_on_corners) = (original.tiling, original.is_on_corners);
        ground.terrain_layers.clone_from(&original.terrain_layers);
        let mut turned = Self { ground, art: TurnedArt::new(turn, manifest, original.grid) };
        turned.copy_new_tiles(original, manifest);
        for (&chunk, cells) in &original.chunks {
            for (cell, index) in cells_of(chunk) {
                let has_content = cells.terrains[index].get().is_some()
                    || cells.heights_of(index).highest() > 0
                    || cells.covers_of(index).next().is_some()
                    || cells.layers.values().any(|numbers| numbers[index] != 0);
                if has_content {
                    turned.copy_cell(original, cell);
                }
            }
        }
        turned.ground.reload(manifest, original.grid);
        turned
    }

    /// Copies the cells that have been edited, and has all that depends on them drawn again.
    fn follow(&mut self, original: &Ground, edited: BTreeSet<Cell>, manifest: &Manifest) {
        self.copy_new_tiles(original, manifest);
        for cell in edited {
            self.copy_cell(original, cell);
            let cell = self.art.turn.cell(cell);
            if self.ground.has_hills() {
                self.ground.reshaped.insert(cell);
            }
            for near in cell.with_neighbours() {
                self.touch(near);
                self.ground.tall_edits.insert(near);
            }
        }
    }

    fn copy_new_tiles(&mut self, original: &Ground, manifest: &Manifest) {
        for &tile in &original.tiles[self.ground.tiles.len()..] {
            let look = self.art.look(tile.look, manifest);
            self.ground.add_tile(GroundTile { look, ..tile }, manifest);
        }
    }

    fn copy_cell(&mut self, original: &Ground, cell: Cell) {
        let ((chunk, index), turn) = (locate(cell), self.art.turn);
        let Some(cells) = original.chunks.get(&chunk) else { return };
        let target = turn.cell(cell);
        let place = if original.is_on_corners {
            let Corner { x, y } = turn.corner(Corner::new(cell.x, cell.y));
            Cell::new(x, y)
        } else {
            target
        };
        // A dual-grid tile may be stored with a neighbour, whose chunk must then exist.
        let is_inner = |along: i32| (2..CHUNK_SIDE - 2).contains(&along.rem_euclid(CHUNK_SIDE));
        if is_inner(target.x) && is_inner(target.y) {
            self.touch(target);
        } else {
            place.with_neighbours().for_each(|near| self.touch(near));
        }

        let covers = Vec::from_iter(cells.covers_of(index));
        self.ground.store_terrains(place, cells.terrains[index].get(), &covers);
        if cells.heights.is_some() {
            self.ground.store_heights(target, turn.heights(cells.heights_of(index)));
        }
        if !cells.layers.is_empty() {
            let (copy, target_index) = self.ground.edit(target);
            for (&key, numbers) in &cells.layers {
                copy.set_tile(target_index, key, numbers[index]);
            }
        }
    }

    /// Marks a cell's chunk as changed, and makes it if it is missing.
    fn touch(&mut self, cell: Cell) {
        self.ground.edit(cell).0.is_autotiled.fill(true);
    }
}
