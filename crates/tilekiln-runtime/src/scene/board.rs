//! Loads a board (a small map that is written in the settings) into a scene.

use super::chunk::{CHUNK_SIDE, LayerKey, first_cell};
use super::thing::Source;
use super::{Scene, boxes};
use crate::manifest::Board;
use crate::{Cell, Drawn, Manifest, Position, ScreenRect};

impl Scene {
    /// Loads a board of this manifest, in place of all terrain and any earlier map. The things that
    /// the game has added stay.
    ///
    /// The terrain or the flat sprite at the bottom of a cell's stack is the ground, and follows the
    /// board's `corner_heights`. So does a flat terrain on top of that. The rest are things.
    pub fn load_board(&mut self, manifest: &Manifest, board: &Board) {
        self.clear_map(manifest, None);
        for cell in board.size.rows() {
            if let Some(Ok(heights)) = board.corner_heights.as_ref().map(|all| all.heights_of(cell))
            {
                self.ground.store_heights(cell, heights);
            }
        }
        let mut in_ground = Vec::new();
        for cell in board.size.rows() {
            let stack = &board.cells[cell];
            in_ground.push(
                stack.iter().take_while(|name| self.add_to_ground(cell, name, manifest)).count(),
            );
        }
        // The rest are stacked as on a flat board, from the height of the cell's centre.
        for (index, placed) in manifest.stacked_sprites(board) {
            let cell = placed.cell;
            if index >= in_ground[(cell.y * board.size.width + cell.x) as usize] {
                let mut position = placed.position();
                position.z += self.ground.heights(cell).z_under(position);
                self.things.add_on(&self.ground, placed.sprite.into(), position, Source::MapTile);
            }
        }
        self.reload(manifest);
    }

    /// Adds the next name of a cell's stack to the ground, and tells whether it could.
    fn add_to_ground(&mut self, cell: Cell, name: &str, manifest: &Manifest) -> bool {
        let (beneath, ground) = (self.ground.terrain(cell), &mut self.ground);
        if let Some(terrain) = manifest.terrains.id(name) {
            let takes_its_place = beneath.is_none_or(|beneath| {
                ground.art(beneath).blocks == 0
                    && ground.tilesets.layers(terrain).contains(&beneath)
            });
            if ground.covers(cell).next().is_some() {
                return false;
            } else if takes_its_place {
                return ground.repaint(cell, Some(terrain), &[]);
            }
            return ground.art(terrain).blocks == 0 && ground.repaint(cell, beneath, &[terrain]);
        }
        let Some(sprite) = manifest.sprites.id(name) else { return false };
        let top =
            boxes::fit_to_art(&manifest.sprites[sprite], Position::default(), self.grid).max();
        if beneath.is_some() || top.z > 0 {
            return false;
        }
        let number = ground.plain_tile(sprite.into(), manifest);
        let (cells, index) = ground.edit(cell);
        let layer = cells.layers.values().filter(|tiles| tiles[index] != 0).count() as u32;
        cells.set_tile(index, LayerKey::new(layer, layer), number);
        true
    }

    /// Every sprite of the scene from back to front, with its cell and the first frame of any
    /// animation.
    pub(crate) fn all_sprites(&mut self, manifest: &Manifest) -> Vec<(Cell, Drawn)> {
        let far = 1 << 28;
        let frame =
            self.frame(manifest, ScreenRect::from_edges(-far, -far, far, far), Default::default());
        let mut ground = Vec::new();
        for (chunk, sprites) in frame.changed_chunks() {
            for sprite in sprites {
                let index = i32::from(sprite.index);
                let cell = first_cell(chunk).step(index % CHUNK_SIDE, index / CHUNK_SIDE);
                ground.push((sprite.stratum, cell, sprite.drawn));
            }
        }
        ground.sort_by_key(|&(stratum, ..)| stratum);
        let things = frame.things().iter().map(|shown| (shown.volume.min().cell(), shown.drawn));
        ground.into_iter().map(|(_, cell, drawn)| (cell, drawn)).chain(things).collect()
    }
}
