//! The autotiler's decisions as tables, for the preview to look up.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{Autotiler, TerrainMap};
use crate::manifest::Terrain;
use crate::mask::NEIGHBOURS;
use crate::tileset::{Sets, VariantHash};
use crate::{Cell, Corner, DualMask, Manifest, TerrainId, Tiling};

impl TerrainMap {
    /// For tilekiln's own preview, whose `types.d.ts` describes the result. It may change in any release.
    #[doc(hidden)]
    pub fn tables(&self, manifest: &Manifest) -> Value {
        let tilesets = &self.tilesets;
        let mut upward = Vec::from_iter(manifest.terrains.iter().map(|(id, ..)| id));
        upward.sort_by_key(|&id| (!tilesets.is_flat(id), tilesets.layers(id).len()));
        let those = |holds: &dyn Fn(TerrainId) -> bool| {
            Vec::from_iter(upward.iter().filter(|&&id| holds(id)).map(|&id| usize::from(id)))
        };
        let terrain = |(id, name, terrain): (TerrainId, &str, &Terrain)| {
            let is_joined = |other| {
                let all_other =
                    Autotiler { tilesets, sets: Sets::Own, seed: 0, terrain_at: |_| Some(other) };
                all_other.runs_into(id)(Cell::new(0, 0))
            };
            let set = |sets| {
                let tiling = tilesets.tiling(id, sets);
                json!({
                    "set": tiling,
                    "slots": if tiling == Tiling::Blob { &terrain.blob } else { &terrain.dual },
                    "pass": tilesets.pass(id, sets),
                    "replaces": those(&|lower| tilesets.replaces(id, lower, sets)),
                })
            };
            let layers = tilesets.layers(id).iter().map(|&layer| &manifest.terrains[layer]);
            json!({
                "name": name,
                "blocks": layers.map(|layer| layer.block_height).max(),
                "composed": terrain.composed,
                "layers": those(&|layer| tilesets.layers(id).contains(&layer)),
                "joins": those(&is_joined),
                "blob": set(Sets::AllBlob),
                "dual": set(Sets::AllDual),
                "own": set(Sets::Own),
            })
        };

        let slots = manifest.terrains.iter().flat_map(|(.., one)| one.blob.iter().chain(&one.dual));
        let counts = BTreeSet::from_iter(slots.map(Vec::len));
        let place = |cell: Cell| {
            let hash = VariantHash::at(cell, self.seed);
            let variants = counts.iter().filter_map(|&count| Some((count, hash.among(count)?)));
            json!({"cell": cell, "variants": BTreeMap::from_iter(variants)})
        };
        let corners = self.size().corners().map(|Corner { x, y }| Cell::new(x, y));
        json!({
            "size": self.size(),
            "terrains": Vec::from_iter(manifest.terrains.iter().map(terrain)),
            "upward": those(&|_| true),
            "bottom": self.bottom.map(usize::from),
            "blob": {
                "steps": NEIGHBOURS,
                "slots": manifest.lut.blob,
                "places": Vec::from_iter(self.size().diagonals().map(place)),
            },
            "dual": {
                "steps": Corner::new(0, 0).cells(),
                "slots": Vec::from_iter(DualMask::ALL.map(DualMask::index)),
                "places": Vec::from_iter(corners.map(place)),
            },
        })
    }
}
