//! Prints, as JSON, what the runtime draws for a map, so that the preview page's script can be
//! compared with it.
//!
//! The arguments are a manifest's path, and the map's rows of terrain names as JSON.

use std::error::Error;
use std::{env, fs};

use tilekiln_runtime::{CellMap, Manifest, Position, TerrainMap, Tile, Tiling};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, manifest, rows] = &Vec::from_iter(env::args())[..] else {
        return Err("give a manifest and a map".into());
    };
    let manifest = Manifest::from_json(&fs::read_to_string(manifest)?)?;
    let grid = manifest.grid.ok_or("the manifest has no grid")?;
    let names: CellMap<String> = serde_json::from_str(rows)?;
    let map =
        TerrainMap::from_fn(&manifest, names.size(), |cell| manifest.terrains.id(&names[cell]));

    let describe_tile = |(position, tile): (Position, Tile)| {
        let quad = grid.quad(&manifest.sprites[tile.sprite], position);
        (
            manifest.sprites.name(tile.sprite),
            grid.to_screen(position),
            quad.source,
            quad.destination,
        )
    };
    let sets = [Tiling::Blob, Tiling::Dual]
        .map(|tiling| Vec::from_iter(map.tiles(tiling).map(describe_tile)));
    println!("{}", serde_json::to_string(&sets)?);
    Ok(())
}
