//! Bakes each map: writes it as the JSON file that the runtime loads. Files are cached by the map's
//! hash, so editing one map rewrites no other.

use std::collections::HashSet;

use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::store::{Memo, OutputFile, Staging, Store};
use tilekiln_model::catalog::{Catalog, Layers, Map};
use tilekiln_model::stable;
use tilekiln_runtime::MapId;
use tilekiln_runtime::manifest::{MapFile, Table};

/// Caches the hash of a baked map's file, by the hash of the map.
const FILES: Memo<Digest> = Memo::new("map-files").counted();

/// Returns the maps that get a file, which are all but the boards (small maps written in the
/// settings, which the manifest holds). If `name-collision` is waived, only the first map with each
/// name is returned.
pub fn named_maps(catalog: &Catalog) -> Vec<(&Map, &Layers)> {
    let (mut maps, mut names) = (Vec::new(), HashSet::new());
    for map in &catalog.maps {
        if let Some(layers) = map.layers()
            && names.insert(&map.name)
        {
            maps.push((map, layers));
        }
    }
    maps
}

/// Adds each map's file to `files`, and returns the manifest's table of them.
pub fn bake(
    catalog: &Catalog,
    store: &Store,
    staging: &Staging,
    files: &mut Vec<OutputFile>,
) -> Result<Table<MapId, MapFile>> {
    let mut entries = Vec::new();
    for (map, layers) in named_maps(catalog) {
        // Only a cache miss needs the map's cells, for which `with_cells` may read its file again.
        let content = staging.get_or_make(&store.memos, &FILES, map.digest, || {
            staging
                .put(&serde_json::to_vec(&layers.with_cells()?).expect("a map's keys are all text"))
        })?;
        let mut entry = MapFile::default();
        // `stable::path` escapes characters that are unsafe in a path, and shortens a long name.
        entry.file = format!("maps/{}", stable::path(&map.name, ".json"));
        entry.sha256 = content.to_string();
        files.push(OutputFile { path: entry.file.clone(), content });
        entries.push((map.name.clone(), entry));
    }
    Ok(entries.into_iter().collect())
}
