//! Writes the autotiler's decisions as tables, so that tilekiln's preview, a web page, can look
//! them up and needs no autotiler of its own.
//!
//! The tables say which tile each terrain (kind of ground) draws for each arrangement of
//! neighbours. A terrain has two tilesets: blob tiles lie on cells, and dual-grid tiles on the
//! corners where four cells meet. A tile's variants are its alternative sprites.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{Autotiler, TerrainMap, Tilesets, TilingMode, VariantHash};
use crate::hills::Cutout;
use crate::{
    BlobMask, Cell, Corner, Direction, Drawn, DualMask, Grid, Heights, Manifest, TerrainId, Tiling,
};

impl TerrainMap {
    /// The tables for tilekiln's own preview, which are described in `pages/preview/types.d.ts` of
    /// the crate tilekiln-web. They may change in any release.
    #[doc(hidden)]
    pub fn tables(&self, manifest: &Manifest) -> Value {
        let tables = TerrainTables::new(manifest, &self.tilesets);
        let terrains = manifest.terrains.iter().map(|(id, ..)| tables.terrain(id));

        let slots = manifest.terrains.iter().flat_map(|(.., one)| {
            let pieces = one.pieces.iter().flat_map(|pieces| &pieces.variants);
            one.blob.iter().chain(&one.dual).chain(pieces)
        });
        let steps = Direction::ALL.map(|direction| manifest.grid?.step_toward(direction));
        let variant_counts = BTreeSet::from_iter(slots.map(Vec::len));
        let cells = self.tilesets.cells_from_back(self.size());
        let corners = self.size().corners().map(|Corner { x, y }| Cell::new(x, y));
        json!({
            "size": self.size(),
            "terrains": Vec::from_iter(terrains),
            "upward": tables.ids_where(|_| true),
            "bottom": self.bottom.map(usize::from),
            "made_slopes": manifest.grid.filter(|grid| grid.shows_sides()).map(made_slopes),
            "blob": {
                "steps": steps,
                "slots": manifest.lut.blob,
                "places": Vec::from_iter(cells.map(|cell| self.variants_at(cell, &variant_counts))),
            },
            "dual": {
                "steps": Corner::new(0, 0).cells(),
                "slots": Vec::from_iter(DualMask::ALL.map(DualMask::index)),
                "places": Vec::from_iter(corners.map(|cell| self.variants_at(cell, &variant_counts))),
            },
        })
    }

    /// The index of the variant that a cell shows, for each number of variants that a tile may
    /// have. A count of 0 is left out.
    fn variants_at(&self, cell: Cell, counts: &BTreeSet<usize>) -> Value {
        let hash = VariantHash::at(cell, self.seed);
        let variants = counts.iter().filter_map(|&count| Some((count, hash.index_among(count)?)));
        json!({"cell": cell, "variants": BTreeMap::from_iter(variants)})
    }
}

/// The name of a slope in the tables: the height of each corner, clockwise from the north-west.
fn slope_key(slope: Heights) -> String {
    slope.corners().iter().map(u8::to_string).collect()
}

/// The parts from which each slope is made.
fn made_slopes(grid: Grid) -> BTreeMap<String, Vec<Value>> {
    let part = |drawn: Drawn| json!({"offset": drawn.anchor, "style": drawn.style, "outline": drawn.outline});
    Heights::slopes()
        .map(|slope| (slope_key(slope), Cutout::of_any_tile(slope, grid).map(part).collect()))
        .collect()
}

/// Writes the part of the tables that describes the terrains.
struct TerrainTables<'a> {
    manifest: &'a Manifest,
    tilesets: &'a Tilesets,
    /// Every terrain in draw order: those with no height, each after the terrains that it lies
    /// over, and then those that have a height or lie over one that has.
    upward: Vec<TerrainId>,
}

impl<'a> TerrainTables<'a> {
    fn new(manifest: &'a Manifest, tilesets: &'a Tilesets) -> Self {
        let mut upward = Vec::from_iter(manifest.terrains.iter().map(|(id, ..)| id));
        upward.sort_by_key(|&id| (!tilesets.is_flat(id), tilesets.layers(id).len()));
        Self { manifest, tilesets, upward }
    }

    /// The ids of the terrains that pass a test, in draw order.
    fn ids_where(&self, test: impl Fn(TerrainId) -> bool) -> Vec<usize> {
        self.upward.iter().copied().filter(|&id| test(id)).map(usize::from).collect()
    }

    fn terrain(&self, id: TerrainId) -> Value {
        let (terrains, layers) = (&self.manifest.terrains, self.tilesets.layers(id));
        json!({
            "name": terrains.name(id),
            "blocks": layers.iter().map(|&layer| terrains[layer].block_height).max(),
            "is_lifted": terrains[id].is_lifted,
            "is_path": terrains[id].is_path,
            "composed": terrains[id].composed,
            "pieces": terrains[id].pieces,
            "slopes": Vec::from_iter(terrains[id].slopes.iter().map(|slope| {
                let slots = Vec::from_iter(slope.masks.iter().map(|&mask| BlobMask::from_raw(mask).index()));
                json!({"raised": slope_key(slope.raised), "slots": slots, "sprites": slope.sprites})
            })),
            "layers": self.ids_where(|layer| layers.contains(&layer)),
            "joins": self.ids_where(|other| self.joins(id, other)),
            "blob": self.tileset(id, TilingMode::AllBlob),
            "dual": self.tileset(id, TilingMode::AllDual),
            "own": self.tileset(id, TilingMode::PerTerrain),
        })
    }

    /// The tileset, blob or dual-grid, that a terrain is drawn with in one mode. A mode draws all
    /// terrains with blob tiles, all with dual-grid tiles, or each with the tileset that the artist
    /// made it for.
    fn tileset(&self, id: TerrainId, mode: TilingMode) -> Value {
        let (terrain, tiling) = (&self.manifest.terrains[id], self.tilesets.tiling(id, mode));
        json!({
            "set": tiling,
            "slots": if tiling == Tiling::Blob { &terrain.blob } else { &terrain.dual },
            "pass": self.tilesets.pass(id, mode),
            "replaces": self.ids_where(|lower| self.tilesets.replaces(id, lower, mode)),
        })
    }

    /// Whether a terrain continues into a cell of `other`, with no border between them. The
    /// autotiler itself is asked, on a map that has `other` everywhere.
    fn joins(&self, terrain: TerrainId, other: TerrainId) -> bool {
        let autotiler = Autotiler {
            covers: None,
            tilesets: self.tilesets,
            mode: TilingMode::PerTerrain,
            seed: 0,
            terrain_at: |_| Some(other),
        };
        autotiler.continues_into(terrain)(Cell::new(0, 0))
    }
}
