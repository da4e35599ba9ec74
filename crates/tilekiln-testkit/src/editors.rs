//! Reads the Tiled and Godot exports, to find which tile each id shows in those editors.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use image::{Rgba, RgbaImage};

use crate::{files_under, open};

/// A tileset's path within the Tiled export, and a tile's id.
pub type TiledCell = (String, u32);
/// A Godot atlas source's id, and a tile's column and row in that source.
pub type GodotCell = [u32; 3];

/// Returns the centre colour of each tile in `sprites.tsx` and in the terrains' blob tilesets.
/// `out` is the output folder.
pub fn tiled_cells(out: &Path) -> BTreeMap<TiledCell, Rgba<u8>> {
    let mut cells = BTreeMap::new();
    for (name, path) in files_under(&out.join("default/tiled")) {
        if name != "sprites.tsx" && !name.ends_with(".blob.tsx") {
            continue;
        }
        let tileset = tiled::Loader::new().load_tsx_tileset(path).unwrap();
        let sheet = tileset.image.as_ref().map(|image| open(&image.source));
        for (id, tile) in tileset.tiles() {
            let colour = match (&sheet, &tile.image) {
                (Some(sheet), _) => {
                    let middle = |index: u32, side: u32| {
                        tileset.margin + index * (side + tileset.spacing) + side / 2
                    };
                    let x = middle(id % tileset.columns, tileset.tile_width);
                    *sheet.get_pixel(x, middle(id / tileset.columns, tileset.tile_height))
                }
                (None, image) => middle_of(&open(&image.as_ref().unwrap().source)),
            };
            cells.insert((name.clone(), id), colour);
        }
    }
    cells
}

fn middle_of(image: &RgbaImage) -> Rgba<u8> {
    *image.get_pixel(image.width() / 2, image.height() / 2)
}

/// Returns the centre colour of each tile in the Godot `TileSet`. `out` is the output folder.
pub fn godot_cells(out: &Path) -> BTreeMap<GodotCell, Rgba<u8>> {
    let folder = out.join("default/godot");
    let text = fs::read_to_string(folder.join("tileset.tres")).unwrap();
    let links = text.lines().filter(|line| line.starts_with("[ext_resource"));
    let textures = BTreeMap::from_iter(
        links.map(|line| (between(line, " id=\"", '"'), between(line, " path=\"", '"'))),
    );
    let mut cells = BTreeMap::new();
    for source in text.split("[sub_resource").skip(1) {
        let id = between(source, " id=\"", '"');
        let texture = open(folder.join(&textures[&between(source, "ExtResource(\"", '"')]));
        let size = between(source, "texture_region_size = Vector2i(", ')');
        let size = Vec::from_iter(size.split(", ").map(|side| side.parse::<u32>().unwrap()));
        for coordinates in source.lines().filter_map(|line| line.strip_suffix("/0 = 0")) {
            let (x, y) = coordinates.split_once(':').unwrap();
            let [x, y] = [x, y].map(|number| number.parse::<u32>().unwrap());
            let colour = *texture.get_pixel(x * size[0] + size[0] / 2, y * size[1] + size[1] / 2);
            cells.insert([id.parse().unwrap(), x, y], colour);
        }
    }
    cells
}

/// Returns the text between the first `start` and the next `end`.
fn between(text: &str, start: &str, end: char) -> String {
    text.split_once(start).unwrap().1.split(end).next().unwrap().into()
}
