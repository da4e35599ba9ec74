//! Prints, as JSON, what the runtime finds on each cell of an exported map. The checks that run
//! Tiled compare against this.
//!
//! The arguments are an output folder and a map's name.

use std::error::Error;
use std::path::Path;
use std::time::Duration;
use std::{env, fs};

use serde_json::json;
use tilekiln_runtime::{Manifest, Map, Tiling};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, out, name] = &Vec::from_iter(env::args())[..] else {
        return Err("give an output folder and a map".into());
    };
    let read = |file: &str| fs::read_to_string(Path::new(out).join(file));
    let manifest = Manifest::from_json(&read("manifest.json")?)?;
    let map = Map::from_json(
        &read(&manifest.maps.get(name).ok_or("there is no such map")?.file)?,
        &manifest,
    )?;
    let [blob, dual] = [Tiling::Blob, Tiling::Dual].map(|tiling| {
        let terrains = map.terrains(&manifest, tiling, |_| true);
        Vec::from_iter(
            terrains
                .size()
                .rows()
                .filter_map(|cell| Some((cell, manifest.terrains.name(terrains.get(cell)?)))),
        )
    });
    let sprites =
        map.sprites(&manifest, Duration::ZERO).filter(|placed| !placed.tile.sprite.contains('#'));
    let sprites = Vec::from_iter(sprites.map(|placed| (placed.position, &placed.tile.sprite)));
    println!("{}", json!({"blob": blob, "dual": dual, "sprites": sprites}));
    Ok(())
}
