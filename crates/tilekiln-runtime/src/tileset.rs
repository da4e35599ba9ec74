//! The manifest's terrains with their names resolved, so that choosing a tile compares no text.

use crate::{BlobMask, Cell, DualMask, Manifest, SpriteId, TerrainId, Tiling};

/// Which of its two sets each terrain is drawn with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sets {
    AllBlob,
    AllDual,
    /// The set that it was made for, unless [`Tilesets::choose`] has given it another.
    Own,
}

impl Sets {
    const ALL: [Self; 3] = [Self::AllBlob, Self::AllDual, Self::Own];
}

impl From<Tiling> for Sets {
    fn from(tiling: Tiling) -> Self {
        if tiling == Tiling::Blob { Self::AllBlob } else { Self::AllDual }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Tilesets {
    sets: Vec<Tileset>,
    /// By [`Sets`]: the last pass, which is that of all that stands on the ground.
    last_pass: [u32; 3],
}

#[derive(Clone, Debug)]
struct Tileset {
    /// The terrains beneath this one from the bottom up, then this one.
    layers: Vec<TerrainId>,
    connects: Vec<TerrainId>,
    opaque: Option<Tiling>,
    is_slab: bool,
    /// `false` if it is tall, or lies on a terrain that is.
    is_flat: bool,
    made_for: Tiling,
    /// The set that it has with [`Sets::Own`].
    own: Tiling,
    /// By [`Sets`], if it is flat.
    pass: [u32; 3],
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
        Self {
            connects: terrain
                .connects
                .iter()
                .filter_map(|name| manifest.terrains.id(name))
                .collect(),
            opaque: terrain.opaque,
            is_slab: terrain.thickness.is_some(),
            is_flat: layers.iter().all(|&layer| manifest.terrains[layer].block_height == 0),
            made_for: terrain.tiling,
            own: terrain.tiling,
            pass: [0; 3],
            blob: resolve(&terrain.blob),
            dual: resolve(&terrain.dual),
            layers,
        }
    }
}

impl Tilesets {
    pub fn new(manifest: &Manifest) -> Self {
        let sets = manifest.terrains.iter().map(|(id, ..)| Tileset::new(manifest, id)).collect();
        let mut tilesets = Self { sets, last_pass: [0; 3] };
        tilesets.choose(|_| None);
        tilesets
    }

    /// Gives flat terrains other sets than those that they were made for.
    pub fn choose(&mut self, chosen: impl Fn(TerrainId) -> Option<Tiling>) {
        for (set, id) in self.sets.iter_mut().zip(0..) {
            set.own = chosen(TerrainId::new(id)).filter(|_| set.is_flat).unwrap_or(set.made_for);
        }
        for place in 0..self.sets.len() {
            let pairs = self.sets[place].layers.windows(2);
            self.sets[place].pass = Sets::ALL.map(|sets| {
                pairs.clone().filter(|pair| self.needs_own_pass(pair[1], pair[0], sets)).count()
                    as u32
            });
        }
        self.last_pass = Sets::ALL.map(|sets| {
            let flat = self.sets.iter().filter(|set| set.is_flat);
            // Ground that has no layers can be drawn along with what stands on it.
            match flat.map(|set| set.pass[sets as usize]).max() {
                None | Some(0) => 0,
                Some(top) => top + 1,
            }
        });
    }

    /// Tiles overlap their neighbours, so a layer must wait until all that is beneath it is drawn. But
    /// the sides of a slab, or of a tile that replaces one, must be hidden by the ground in front.
    fn needs_own_pass(&self, upper: TerrainId, lower: TerrainId, sets: Sets) -> bool {
        let set = &self.sets[usize::from(upper)];
        if set.opaque.is_some() { !self.replaces(upper, lower, sets) } else { !set.is_slab }
    }

    /// Each terrain, with the set that it was made for.
    pub fn made_for(&self) -> impl Iterator<Item = (TerrainId, Tiling)> {
        (0..).map(TerrainId::new).zip(self.sets.iter().map(|set| set.made_for))
    }

    pub fn tiling(&self, terrain: TerrainId, sets: Sets) -> Tiling {
        match sets {
            Sets::AllBlob => Tiling::Blob,
            Sets::AllDual => Tiling::Dual,
            Sets::Own => self.get(terrain).map_or(Tiling::Blob, |set| set.own),
        }
    }

    /// Whether any terrain is drawn with this set.
    pub fn uses(&self, tiling: Tiling) -> bool {
        self.sets.iter().any(|set| set.own == tiling)
    }

    pub fn last_pass(&self, sets: Sets) -> u32 {
        self.last_pass[sets as usize]
    }

    pub fn pass(&self, terrain: TerrainId, sets: Sets) -> u32 {
        let flat = self.get(terrain).filter(|set| set.is_flat);
        flat.map_or(self.last_pass, |set| set.pass)[sets as usize]
    }

    pub fn is_flat(&self, terrain: TerrainId) -> bool {
        self.get(terrain).is_some_and(|set| set.is_flat)
    }

    /// Whether a tile of `upper` is drawn in place of one of `lower`.
    pub fn replaces(&self, upper: TerrainId, lower: TerrainId, sets: Sets) -> bool {
        let tiling = self.tiling(upper, sets);
        upper != lower
            && self
                .get(upper)
                .is_some_and(|set| set.opaque == Some(tiling) && set.layers.contains(&lower))
            && self.tiling(lower, sets) == tiling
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
