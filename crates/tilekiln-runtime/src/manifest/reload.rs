//! Switching to the manifest (the description of a build's output) of a newer build while a game
//! runs.

use super::{Animation, FacingSet, Manifest, ManifestError, MapFile, Sprite, Terrain};

impl Manifest {
    /// Reads a newer build's manifest, and gives each name the id that it has in this one. So the
    /// id constants that the build generated for the game's code, and every id that the game holds,
    /// index the result as they did before.
    ///
    /// An entry that the newer build lacks keeps its name and id. A sprite or a terrain then draws
    /// nothing, and an animation, a facing set (art drawn in several directions) or a map stays as
    /// it was. New entries have no constants, and are found by name. The atlas pages must be loaded
    /// again too, since sprites may lie elsewhere on them.
    ///
    /// # Errors
    ///
    /// In the same cases as [`Manifest::from_json`], and if the newer build has no pages at all.
    pub fn reload(&self, json: &str) -> Result<Self, ManifestError> {
        let newer = Self::from_json(json)?;
        let reloaded = Self {
            // The second argument makes the stand-in for an entry that the newer build lacks.
            sprites: newer.sprites.with_ids_of(&self.sprites, blank_sprite),
            terrains: newer.terrains.with_ids_of(&self.terrains, blank_terrain),
            animations: newer.animations.with_ids_of(&self.animations, Animation::clone),
            facings: newer.facings.with_ids_of(&self.facings, FacingSet::clone),
            maps: newer.maps.with_ids_of(&self.maps, MapFile::clone),
            ..newer
        };
        reloaded.validate().map_err(ManifestError::Damaged)?;
        Ok(reloaded)
    }
}

/// A stand-in for a sprite that is gone. It draws nothing, but keeps the sprite's 3D bounding box
/// and the game's own `data` about it.
fn blank_sprite(old: &Sprite) -> Sprite {
    Sprite {
        size: old.size,
        footprint: old.footprint,
        block_height: old.block_height,
        height_px: old.height_px,
        side: old.side,
        ground: old.ground,
        box_height: old.box_height,
        data: old.data.clone(),
        ..Sprite::default()
    }
}

/// A stand-in for a terrain that is gone. Both its tilesets, blob and dual-grid, are empty.
fn blank_terrain(old: &Terrain) -> Terrain {
    Terrain {
        blob: vec![Vec::new(); old.blob.len()],
        dual: vec![Vec::new(); old.dual.len()],
        pieces: None,
        slopes: Vec::new(),
        cliff: None,
        ..old.clone()
    }
}
