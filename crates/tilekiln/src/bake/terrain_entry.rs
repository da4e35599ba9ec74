//! What the manifest says of a terrain.

use std::iter;

use tilekiln_runtime::{BlobMask, Grid, manifest};

use super::terrain::{BakedTile, Slots};
use crate::model::{Catalog, Terrain, Variant};
use crate::names::split_variant;
use crate::terrain::{FLAT_PIXELS, Filling, TileMask};

/// A variant with a higher number than this follows the one before it, or its sheet would be huge.
const MAX_PLACED_NUMBER: u32 = 32;

pub fn describe(
    terrain: &Terrain,
    slots: &Slots,
    catalog: &Catalog,
    grid: Grid,
) -> manifest::Terrain {
    let weighted =
        |tile: &BakedTile| iter::repeat_n(tile.frames[0].name.clone(), tile.weight as usize);
    let mut names = slots.iter().map(|slot| slot.iter().flat_map(weighted).collect());
    let mut entry = manifest::Terrain::default();
    entry.blob = names.by_ref().take(BlobMask::ALL.len()).collect();
    entry.dual = names.collect();
    entry.block_height = terrain.block_height;
    entry.data = terrain.settings.data.clone();
    entry.over = terrain.over.map(|beneath| catalog.terrains[beneath].name.clone());
    entry.connects =
        terrain.connects.iter().map(|&other| catalog.terrains[other].name.clone()).collect();
    entry.thickness = thickness(terrain, slots, grid);
    if let Some(pieces) = terrain.pieces() {
        entry.opaque =
            (terrain.is_opaque && terrain.over.is_some()).then(|| pieces.set.joins.tiling());
        let composed =
            pieces.set.slots.iter().filter(|(_, filling)| matches!(filling, Filling::Composed(_)));
        entry.composed = composed.map(|(slot, _)| slot.to_string()).collect();
    } else if terrain.frame_ms.is_empty() {
        entry.variant_places = variant_places(terrain.sheets());
    }
    entry
}

/// It matters only to the order in which a flat layer is drawn. A canvas that is taller than its
/// art gives no thickness.
fn thickness(terrain: &Terrain, slots: &Slots, grid: Grid) -> Option<i32> {
    let stated = match terrain.sheets().first() {
        Some(variant) => variant.sheet.face.sides,
        None => terrain.settings.base.thickness?,
    };
    let fill = &slots[TileMask::blob(255).index()].first()?.frames[0];
    let drawn = fill.looks[0].ink.size.height - grid.tile.height;
    let is_layer = terrain.over.is_some() && terrain.block_height == 0;
    (is_layer && stated > 0 && drawn >= stated.min(FLAT_PIXELS + 1)).then_some(stated)
}

/// `grass~3` is the third, whether or not there is a `grass~2`. Empty if that leaves no gap.
fn variant_places(variants: &[Variant]) -> Vec<u32> {
    let mut places = Vec::<u32>::new();
    for variant in variants {
        let number = split_variant(&variant.artwork.name).map(|(_, number)| number);
        let wanted =
            number.filter(|&number| number <= MAX_PLACED_NUMBER).unwrap_or(0).saturating_sub(1);
        places.push(places.last().map_or(0, |last| last + 1).max(wanted));
    }
    if places.iter().copied().eq(0..places.len() as u32) { Vec::new() } else { places }
}
