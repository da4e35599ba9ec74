//! Changes the terrains of a scene's ground. A terrain is an autotiled kind of ground, such as grass.
//!
//! A cell has a stack of terrains: its own, and then any covers, which are flat terrains that are
//! laid on top. A path is a terrain that joins its neighbours by its sides, as a road does.

use super::Scene;
use super::chunk::locate;
use super::ground::Ground;
use crate::terrain::Covers;
use crate::{Cell, Position, TerrainId, Tiling};

impl Scene {
    /// Changes the terrain at a place, and tells whether that made a difference. It replaces all the
    /// terrains that are there, except in two cases, where it is [laid](Scene::lay) on them:
    ///
    /// - It joins by its sides as a road does, and has neither an `over` nor a thickness.
    /// - It is flat, and is painted at the top of a terrain with a `block_height`, or above it.
    ///
    /// A map made with dual-grid tiles has its terrains on the corners of its cells, and there this
    /// changes the corner nearest to the place. The map's own terrain tiles at and beside the place
    /// are replaced by autotiled ones, which are chosen by the terrains around them.
    pub fn paint(&mut self, at: impl Into<Position>, terrain: Option<TerrainId>) -> bool {
        let (at, ground) = (at.into(), &mut self.ground);
        let (cell, art) = (ground.cell_of(at), terrain.map(|terrain| ground.art(terrain)));
        let is_on_top = (1..=at.z).contains(&ground.top_of_terrain(cell))
            && self.grid.shows_sides()
            && !ground.is_on_corners;
        let is_bare_path =
            art.is_some_and(|art| art.is_path && art.is_thin() && art.over.is_none());
        let is_reachable = is_on_top || ground.top_of_terrain(cell) == 0;
        let lies_on_top = art.map_or(ground.covers(cell).next().is_some(), |art| art.blocks == 0);
        match terrain {
            Some(path) if is_bare_path && is_reachable => self.lay(at, path),
            _ if is_on_top && lies_on_top => {
                ground.repaint(cell, ground.terrain(cell), terrain.as_slice())
            }
            _ => ground.repaint(cell, terrain, &[]),
        }
    }

    /// Lays a terrain on top of whatever is at a place, and tells whether that made a difference. It
    /// brings none of the terrains that it is declared to lie `over`. A terrain with a
    /// `block_height` can't lie on another, and takes its place.
    ///
    /// ```
    /// # use tilekiln_runtime::*;
    /// # let manifest = &Manifest::from_json(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/island-1/manifest.json")))?;
    /// let [grass, wood] = ["terrains/grass", "terrains/wood"].map(|name| manifest.terrains.id(name).unwrap());
    /// let (mut scene, cell) = (Scene::new(manifest), Cell::new(3, 2));
    /// scene.paint(cell, Some(grass));
    /// scene.lay(cell, wood);
    /// assert!(scene.terrains(cell).eq([grass, wood]));
    /// assert_eq!(scene.peel(cell), Some(wood));
    /// # Ok::<(), ManifestError>(())
    /// ```
    pub fn lay(&mut self, at: impl Into<Position>, terrain: TerrainId) -> bool {
        let (cell, ground) = (self.ground.cell_of(at.into()), &mut self.ground);
        let own = ground.terrain(cell);
        if ground.art(terrain).blocks > 0 {
            return ground.repaint(cell, Some(terrain), &[]);
        }
        let mut covers = Vec::from_iter(ground.covers(cell).filter(|&cover| cover != terrain));
        if own != Some(terrain) || !covers.is_empty() {
            covers.push(terrain);
        }
        ground.repaint(cell, own, &covers)
    }

    /// Takes the top terrain off a place, and returns it. A painted terrain leaves the one that it is
    /// declared to lie `over`.
    pub fn peel(&mut self, at: impl Into<Position>) -> Option<TerrainId> {
        let cell = self.ground.cell_of(at.into());
        let (mut own, mut covers) =
            (self.ground.terrain(cell), Vec::from_iter(self.ground.covers(cell)));
        let mut top = covers.pop();
        if top.is_none() {
            (top, own) = (own, own.and_then(|own| self.ground.art(own).over));
        }
        self.ground.repaint(cell, own, &covers);
        top
    }

    /// The top terrain at a place. A map made with dual-grid tiles has its terrains on the corners of
    /// its cells, and there it is that of the nearest corner. Below the top of a terrain with a
    /// `block_height`, it is that terrain, whatever lies on it.
    pub fn terrain(&self, at: impl Into<Position>) -> Option<TerrainId> {
        let at = at.into();
        let cell = self.ground.cell_of(at);
        match self.ground.covers(cell).last() {
            Some(cover) if at.z >= self.ground.top_of_terrain(cell) => Some(cover),
            _ => self.ground.terrain(cell),
        }
    }

    /// The terrain that is painted at a place, and then those that are [laid](Scene::lay) on it.
    pub fn terrains(&self, at: impl Into<Position>) -> impl Iterator<Item = TerrainId> {
        let cell = self.ground.cell_of(at.into());
        self.ground.terrain(cell).into_iter().chain(self.ground.covers(cell))
    }
}

impl Covers for Ground {
    fn has_cover(&self, cell: Cell, terrain: TerrainId) -> bool {
        self.covers(cell).any(|cover| cover == terrain)
    }
}

impl Ground {
    /// A cell's covers, from the bottom up.
    pub fn covers(&self, cell: Cell) -> impl Iterator<Item = TerrainId> {
        let (chunk, index) = locate(cell);
        self.chunks.get(&chunk).into_iter().flat_map(move |cells| cells.covers_of(index))
    }

    /// Sets a cell's terrain and its covers, and tells whether that made a difference. The cell and
    /// the neighbours whose tiles depend on it are autotiled from then on. A terrain that the
    /// manifest lacks changes nothing.
    pub fn repaint(
        &mut self,
        cell: Cell,
        terrain: Option<TerrainId>,
        covers: &[TerrainId],
    ) -> bool {
        let old = self.terrain(cell);
        let is_known = |&terrain: &TerrainId| !self.tilesets.layers(terrain).is_empty();
        let is_unchanged = old == terrain && self.covers(cell).eq(covers.iter().copied());
        if is_unchanged || !terrain.iter().chain(covers).all(is_known) {
            return false;
        }
        self.store_terrains(cell, terrain, covers);
        if self.has_hills() || self.has_covers {
            self.reshaped.insert(cell);
        }

        // On a map of dual-grid tiles, the tile on cell (x, y) shows the terrains from (x, y) to
        // (x + 1, y + 1). The tiles to the east and the south of the edited cell do not show its
        // terrain, and stay.
        let last_step = if self.is_on_corners && self.tiling == Tiling::Dual { 0 } else { 1 };
        for near in cell.with_neighbours() {
            let (cells, index) = self.edit(near);
            if near.x - cell.x <= last_step && near.y - cell.y <= last_step {
                cells.is_autotiled[index] = true;
            }
            if [old, self.terrain(near)].into_iter().flatten().any(|terrain| self.is_tall(terrain))
            {
                self.tall_edits.insert(near);
            }
        }
        true
    }

    /// Sets a cell's terrain and its covers, and leaves its tiles as they are.
    pub fn store_terrains(&mut self, cell: Cell, terrain: Option<TerrainId>, covers: &[TerrainId]) {
        let (cells, index) = self.edit(cell);
        cells.terrains[index] = terrain.into();
        cells.set_covers(index, covers);
        self.has_covers |= !covers.is_empty();
        self.highest_lift = self.highest_lift.max(terrain.map_or(0, |new| self.art(new).lift));
    }

    /// Adds the terrain of a map's next layer to a cell. It becomes the cell's own terrain if it
    /// draws what is there as a layer of its own, or hides it. Otherwise it becomes a cover.
    pub fn stack_terrain(&mut self, cell: Cell, terrain: TerrainId) {
        let (art, mut covers) = (self.art(terrain), Vec::from_iter(self.covers(cell)));
        let own = self.terrain(cell).filter(|&own| art.is_thin() && self.art(own).blocks == 0);
        let draws_it = |own: TerrainId| {
            // A road that is declared to lie over grass must not bring the grass onto sand.
            let is_its_ground = !art.is_path || own == terrain || art.over == Some(own);
            self.tilesets.layers(terrain).contains(&own) && is_its_ground
        };
        if own.is_none_or(|own| covers.is_empty() && draws_it(own)) {
            self.store_terrains(cell, Some(terrain), &[]);
        } else if !covers.contains(&terrain) {
            covers.push(terrain);
            self.store_terrains(cell, own, &covers);
        }
    }
}
