//! The manifest's terrains with their names resolved, so that choosing a tile compares no text.

use crate::{BlobMask, Cell, DualMask, Manifest, SpriteId, TerrainId};

#[derive(Clone, Debug)]
pub(crate) struct Tilesets(Vec<Tileset>);

#[derive(Clone, Debug)]
struct Tileset {
    /// The terrains beneath this one from the bottom up, then this one.
    layers: Vec<TerrainId>,
    blob: Vec<Vec<SpriteId>>,
    dual: Vec<Vec<SpriteId>>,
}

impl Tilesets {
    pub fn new(manifest: &Manifest) -> Self {
        let resolve = |slots: &[Vec<String>]| -> Vec<Vec<SpriteId>> {
            let id = |name: &String| manifest.sprites.id(name);
            slots.iter().map(|variants| variants.iter().filter_map(id).collect()).collect()
        };
        let tilesets = manifest.terrains.iter().map(|(id, _, terrain)| {
            let mut layers: Vec<_> = manifest.layers_downward(id).collect();
            layers.reverse();
            Tileset { layers, blob: resolve(&terrain.blob), dual: resolve(&terrain.dual) }
        });
        Self(tilesets.collect())
    }

    /// What a cell of this terrain draws, from the bottom up.
    pub fn layers(&self, terrain: TerrainId) -> &[TerrainId] {
        self.0.get(usize::from(terrain)).map_or(&[], |tileset| &tileset.layers)
    }

    pub fn blob(&self, layer: TerrainId, mask: BlobMask, hash: VariantHash) -> Option<SpriteId> {
        hash.choose(self.0.get(usize::from(layer))?.blob.get(mask.index())?)
    }

    pub fn dual(&self, layer: TerrainId, mask: DualMask, hash: VariantHash) -> Option<SpriteId> {
        hash.choose(self.0.get(usize::from(layer))?.dual.get(mask.index())?)
    }

    /// The terrain that all others lie over, if there is one.
    pub fn common_bottom(&self) -> Option<TerrainId> {
        let mut bottoms = self.0.iter().map(|tileset| tileset.layers[0]);
        bottoms.next().filter(|&first| bottoms.all(|bottom| bottom == first))
    }
}

/// A number that is fixed for a place and a seed, and looks random. It chooses among variants.
#[derive(Clone, Copy)]
pub(crate) struct VariantHash(u64);

impl VariantHash {
    pub fn at(Cell { x, y }: Cell, seed: u64) -> Self {
        let place = u64::from(x as u32) << 32 | u64::from(y as u32);
        Self(mix(mix(seed) ^ place))
    }

    fn choose(self, variants: &[SpriteId]) -> Option<SpriteId> {
        self.0.checked_rem(variants.len() as u64).map(|index| variants[index as usize])
    }
}

/// The SplitMix64 step. Saved maps rely on it never changing.
fn mix(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
