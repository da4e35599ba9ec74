//! What a scene needs to know about each terrain to lay it on others, and to draw it on hills.

use crate::hills::CliffArt;
use crate::{BlobMask, Manifest, SpriteId, TerrainId};

/// The facts about a terrain and those that it lies over.
#[derive(Clone, Copy, Debug, Default)]
pub struct TerrainArt {
    /// How many blocks its top is above the cell's heights.
    pub blocks: u8,
    /// The same as `blocks` if all of that is lift, with no tall art. Otherwise 0.
    pub lift: u8,
    /// Whether it ends at a cliff.
    pub is_path: bool,
    /// Whether its tiles have sides that hang below the ground.
    pub is_slab: bool,
    /// Whether its tiles show the terrain that it is declared to lie over.
    pub is_opaque: bool,
    /// The terrain that it is declared to lie over.
    pub over: Option<TerrainId>,
    /// Whether it is an area of ground that can't be seen through.
    pub is_solid: bool,
    /// Whether even the tiles of its borders can't be seen through, as nothing is drawn beneath them.
    pub fills_every_tile: bool,
    /// The art of its cliffs, if it has any.
    pub sides: Option<CliffArt>,
    /// The flat tile that cliffs are made from.
    pub fill: Option<SpriteId>,
}

impl TerrainArt {
    pub fn new(id: TerrainId, manifest: &Manifest) -> Self {
        let terrain = &manifest.terrains[id];
        let layers = || manifest.layers_downward(id).map(|layer| &manifest.terrains[layer]);
        let blocks = layers().map(|layer| layer.block_height).max().unwrap_or(0);
        let blocks = u8::try_from(blocks).unwrap_or(u8::MAX);
        let has_tall_art = layers().any(|layer| layer.block_height > 0 && !layer.is_lifted);

        let sides = layers().find_map(|layer| CliffArt::of(layer.cliff.as_ref()?, manifest));
        let fill = layers().filter(|layer| !layer.is_path).find_map(|layer| {
            manifest.sprites.id(layer.blob[BlobMask::from_raw(u8::MAX).index()].first()?)
        });
        let is_solid = !terrain.is_path && !terrain.is_translucent;
        Self {
            blocks,
            lift: if has_tall_art { 0 } else { blocks },
            is_path: terrain.is_path,
            is_slab: terrain.thickness.is_some(),
            is_opaque: terrain.opaque.is_some(),
            over: manifest.layers_downward(id).nth(1),
            is_solid,
            fills_every_tile: terrain.opaque.is_some() || (terrain.over.is_none() && is_solid),
            sides,
            fill,
        }
    }

    /// Whether it is flat, and brings no ground of its own that would be drawn in place of another's.
    pub fn is_thin(self) -> bool {
        self.blocks == 0 && !self.is_slab && !self.is_opaque
    }
}
