//! The manifest's terrains with their names resolved, so that choosing a tile compares no text.

use crate::manifest::Terrain;
use crate::{BlobMask, Cell, DualMask, Manifest, SpriteId, TerrainId, Tiling};

#[derive(Clone, Debug)]
pub(crate) struct Tilesets {
    sets: Vec<Tileset>,
    /// By [`Tiling`]: the last pass, which is that of all that stands on the ground.
    last_pass: [u32; 2],
}

#[derive(Clone, Debug)]
struct Tileset {
    /// The terrains beneath this one from the bottom up, then this one.
    layers: Vec<TerrainId>,
    connects: Vec<TerrainId>,
    opaque: Option<Tiling>,
    /// By [`Tiling`]. `None` if it is tall, or lies on a terrain that is.
    ground_pass: Option<[u32; 2]>,
    blob: Vec<Vec<SpriteId>>,
    dual: Vec<Vec<SpriteId>>,
}

impl Tileset {
    fn new(manifest: &Manifest, id: TerrainId) -> Self {
        let resolve = |slots: &[Vec<String>]| -> Vec<Vec<SpriteId>> {
            let id = |name: &String| manifest.sprites.id(name);
            slots.iter().map(|variants| variants.iter().filter_map(id).collect()).collect()
        };
        let terrain = &manifest.terrains[id];
        let mut layers = Vec::from_iter(manifest.layers_downward(id));
        layers.reverse();
        let stack = || layers.iter().map(|&layer| &manifest.terrains[layer]);
        let pass =
            |tiling| stack().skip(1).filter(|layer| needs_own_pass(layer, tiling)).count() as u32;
        let is_flat = stack().all(|layer| layer.block_height == 0);
        Self {
            connects: terrain
                .connects
                .iter()
                .filter_map(|name| manifest.terrains.id(name))
                .collect(),
            opaque: terrain.opaque,
            ground_pass: is_flat.then(|| [Tiling::Blob, Tiling::Dual].map(pass)),
            blob: resolve(&terrain.blob),
            dual: resolve(&terrain.dual),
            layers,
        }
    }
}

/// Tiles overlap their neighbours, so a layer must wait until all that is beneath it is drawn. But
/// the sides of a slab, or of a tile that replaces one, must be hidden by the ground in front.
fn needs_own_pass(layer: &Terrain, tiling: Tiling) -> bool {
    layer.opaque.map_or(layer.thickness.is_none(), |opaque| opaque != tiling)
}

impl Tilesets {
    pub fn new(manifest: &Manifest) -> Self {
        let sets =
            Vec::from_iter(manifest.terrains.iter().map(|(id, ..)| Tileset::new(manifest, id)));
        let last_pass = [0, 1].map(|tiling| {
            let top = sets.iter().filter_map(|set| Some(set.ground_pass?[tiling])).max();
            // Ground that has no layers can be drawn along with what stands on it.
            top.filter(|&top| top > 0).map_or(0, |top| top + 1)
        });
        Self { sets, last_pass }
    }

    pub fn last_pass(&self, tiling: Tiling) -> u32 {
        self.last_pass[tiling as usize]
    }

    pub fn pass(&self, terrain: TerrainId, tiling: Tiling) -> u32 {
        self.get(terrain).and_then(|set| set.ground_pass).unwrap_or(self.last_pass)[tiling as usize]
    }

    pub fn is_flat(&self, terrain: TerrainId) -> bool {
        self.get(terrain).is_some_and(|set| set.ground_pass.is_some())
    }

    /// Whether a tile of `upper` is drawn in place of one of `lower`.
    pub fn replaces(&self, upper: TerrainId, lower: TerrainId, tiling: Tiling) -> bool {
        let is_opaque = |set: &&Tileset| set.opaque == Some(tiling) && upper != lower;
        self.get(upper).filter(is_opaque).is_some_and(|set| set.layers.contains(&lower))
    }

    /// The other terrains that count as its neighbours.
    pub fn connects(&self, terrain: TerrainId) -> &[TerrainId] {
        self.get(terrain).map_or(&[], |set| &set.connects)
    }

    fn get(&self, terrain: TerrainId) -> Option<&Tileset> {
        self.sets.get(usize::from(terrain))
    }

    /// What a cell of this terrain draws, from the bottom up.
    pub fn layers(&self, terrain: TerrainId) -> &[TerrainId] {
        self.get(terrain).map_or(&[], |tileset| &tileset.layers)
    }

    pub fn blob(&self, layer: TerrainId, mask: BlobMask, hash: VariantHash) -> Option<SpriteId> {
        hash.choose(self.get(layer)?.blob.get(mask.index())?)
    }

    pub fn dual(&self, layer: TerrainId, mask: DualMask, hash: VariantHash) -> Option<SpriteId> {
        hash.choose(self.get(layer)?.dual.get(mask.index())?)
    }

    /// The terrain that all others lie over, if there is one.
    pub fn common_bottom(&self) -> Option<TerrainId> {
        let mut bottoms = self.sets.iter().map(|tileset| tileset.layers[0]);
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

    /// The place of the chosen one among so many.
    pub fn among(self, count: usize) -> Option<usize> {
        self.0.checked_rem(count as u64).map(|index| index as usize)
    }

    fn choose(self, variants: &[SpriteId]) -> Option<SpriteId> {
        Some(variants[self.among(variants.len())?])
    }
}

/// The SplitMix64 step. Saved maps rely on it never changing.
fn mix(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
