//! Chooses among the variants of a tile, which are alternative sprites for it, by its cell on the
//! map.

use crate::{Cell, SpriteId};

/// A number that is fixed for a cell and a seed, and looks random.
#[derive(Clone, Copy)]
pub(crate) struct VariantHash(u64);

impl VariantHash {
    pub fn at(Cell { x, y }: Cell, seed: u64) -> Self {
        let cell_bits = u64::from(x as u32) << 32 | u64::from(y as u32);
        Self(split_mix(split_mix(seed) ^ cell_bits))
    }

    /// The index of the chosen variant among `count` of them, or `None` if there are none.
    pub fn index_among(self, count: usize) -> Option<usize> {
        self.0.checked_rem(count as u64).map(|index| index as usize)
    }

    pub fn choose(self, variants: &[SpriteId]) -> Option<SpriteId> {
        Some(variants[self.index_among(variants.len())?])
    }
}

/// One step of the SplitMix64 generator. It must never change, or saved maps would show other
/// variants than they did.
fn split_mix(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
