//! Godot 4 resources: a `TileSet`, an `AtlasTexture` for each sprite, and `SpriteFrames`.

mod data;

use std::collections::{BTreeMap, BTreeSet};

use tilekiln_runtime::manifest::Sprite;
use tilekiln_runtime::{Cell, Grid, Manifest, Shape, Size, Tiling};

use super::exporter::{Exporter, Refusal};
use super::tile_sheet::{SheetTile, TileSheet, plain_sprites};
use super::{Atlas, stable};
use crate::error::Result;
use crate::store::OutputFile;
use data::{Layers, literal, quoted};

/// Godot's names for the neighbours, clockwise from north. It ignores the wrong shape's silently.
#[rustfmt::skip]
const SQUARE_BITS: [&str; 8] = [
    "top_side", "top_right_corner", "right_side", "bottom_right_corner",
    "bottom_side", "bottom_left_corner", "left_side", "top_left_corner",
];
#[rustfmt::skip]
const ISOMETRIC_BITS: [&str; 8] = [
    "top_right_side", "right_corner", "bottom_right_side", "bottom_corner",
    "bottom_left_side", "left_corner", "top_left_side", "top_corner",
];
/// A painted cell keeps 15 bits of its source's id, and each terrain takes two ids.
const TERRAIN_IDS: u32 = 1 << 14;
/// A frame's duration is counted in these.
const BEAT_MS: f64 = 100.0;
const TILES: &str = "godot/tiles";

pub const EXPORTER: Exporter = Exporter {
    reader: "Godot's AtlasTexture",
    draws_rotated_sprites: false,
    needs_each_animation_on_one_page: false,
    refusals: Some(refusals),
    write,
};

fn refusals(manifest: &Manifest) -> Vec<Refusal<'_>> {
    let sheets = TileSheet::all(manifest);
    let terrains = BTreeSet::from_iter(sheets.iter().map(|sheet| sheet.terrain));
    let mut refusals = stable::id_collisions(terrains.into_iter(), TERRAIN_IDS, "Godot");
    refusals.extend(sheets.iter().filter_map(|sheet| sheet.refusal(TILES)));
    for (_, name, _) in plain_sprites(manifest) {
        refusals.extend(stable::reserved(name, format!("godot/{}", sprite_path(name))));
    }
    refusals
}

fn write(atlas: &Atlas) -> Result<Vec<OutputFile>> {
    let manifest = atlas.manifest;
    let mut files = Vec::new();
    if let Some(grid) = manifest.grid {
        let sheets = TileSheet::all(manifest);
        for sheet in &sheets {
            files.push(sheet.picture(atlas, TILES)?);
        }
        files.push(atlas.text("godot/tileset.tres", &tile_set(grid, &sheets))?);
    }
    for (_, name, sprite) in plain_sprites(manifest) {
        let path = format!("godot/{}", sprite_path(name));
        let page = format!("../{}{}", stable::way_up(&path), atlas.page_file(sprite.page));
        files.push(atlas.text(&path, &atlas_texture(sprite, &page))?);
    }
    if !manifest.animations.is_empty() {
        files.push(atlas.text("godot/animations.tres", &sprite_frames(manifest))?);
    }
    Ok(files)
}

fn sprite_path(name: &str) -> String {
    format!("sprites/{}", stable::path(name, ".tres"))
}

fn resource(kind: &str, links: &str, body: &str) -> String {
    format!("[gd_resource type=\"{kind}\" format=3]\n\n{links}\n[resource]\n{body}")
}

fn texture_link(id: usize, path: &str) -> String {
    format!("[ext_resource type=\"Texture2D\" path={} id=\"{id}\"]\n", quoted(path))
}

fn atlas_texture(sprite: &Sprite, page: &str) -> String {
    let Sprite { rect, size, offset, anchor, .. } = *sprite;
    let [x, y, width, height] = rect.into();
    let mut metadata = format!("metadata/anchor = Vector2({}, {})\n", anchor.x, anchor.y);
    if !sprite.data.is_empty() {
        metadata += &format!("metadata/data = {}\n", literal(&sprite.data.0.clone().into()));
    }
    // An empty region would mean the whole page.
    if rect.is_empty() {
        return resource("AtlasTexture", "", &metadata);
    }
    let mut body = format!(
        "atlas = ExtResource(\"0\")\nregion = Rect2({x}, {y}, {width}, {height})\n\
         margin = Rect2({}, {}, {}, {})\n{metadata}",
        offset.x,
        offset.y,
        size.width - width,
        size.height - height,
    );
    if let Some(borders) = sprite.nine_slice {
        let [left, top, right, bottom] = borders.into();
        body += &format!("metadata/nine_slice = Vector4i({left}, {top}, {right}, {bottom})\n");
    }
    resource("AtlasTexture", &texture_link(0, page), &body)
}

fn sprite_frames(manifest: &Manifest) -> String {
    let names = BTreeSet::from_iter(manifest.animations.iter().flat_map(|(.., a)| &a.frames));
    let ids = BTreeMap::from_iter(names.into_iter().zip(0..));
    let links =
        String::from_iter(ids.iter().map(|(name, &id)| texture_link(id, &sprite_path(name))));
    let animations = manifest.animations.iter().map(|(_, name, animation)| {
        let frames = animation.frames.iter().zip(&animation.ms).map(|(frame, &ms)| {
            let (beats, id) = (f64::from(ms) / BEAT_MS, ids[frame]);
            format!("{{\"duration\": {beats:?}, \"texture\": ExtResource(\"{id}\")}}")
        });
        format!(
            "{{\n\"frames\": [{}],\n\"loop\": {},\n\"name\": &{},\n\"speed\": {:?}\n}}",
            Vec::from_iter(frames).join(", "),
            animation.loops,
            quoted(name),
            1000.0 / BEAT_MS,
        )
    });
    let body = format!("animations = [{}]\n", Vec::from_iter(animations).join(", "));
    resource("SpriteFrames", &links, &body)
}

/// Each sheet is a terrain set of its own, so that painting one never borrows another's tiles.
fn tile_set(grid: Grid, sheets: &[TileSheet]) -> String {
    let (bit_names, mut body) = match grid.shape {
        Shape::Isometric => (ISOMETRIC_BITS, "tile_shape = 1\ntile_layout = 5\n".to_owned()),
        _ => (SQUARE_BITS, String::new()),
    };
    body += &format!("tile_size = Vector2i({}, {})\n", grid.tile.width, grid.tile.height);
    let layers = Layers::of(sheets.iter().map(|sheet| sheet.data));
    body += &layers.declarations();
    let (mut links, mut sources) = (String::new(), String::new());
    for (index, sheet) in sheets.iter().enumerate() {
        let (name, Size { width, height }) = (quoted(&sheet.name), sheet.cell);
        links += &texture_link(index, &format!("tiles/{}.png", sheet.stem));
        sources += &format!(
            "\n[sub_resource type=\"TileSetAtlasSource\" id=\"{index}\"]\nresource_name = {name}\n\
             texture = ExtResource(\"{index}\")\ntexture_region_size = Vector2i({width}, {height})\n"
        );
        sources.extend(
            sheet.tiles.iter().map(|tile| tile_data(sheet, index, tile, bit_names, &layers)),
        );
        body += &format!(
            "terrain_set_{index}/mode = {mode}\nterrain_set_{index}/terrain_0/name = {name}\n\
             terrain_set_{index}/terrain_0/color = Color(0.3, 0.7, 0.4, 1)\n\
             sources/{source} = SubResource(\"{index}\")\n",
            mode = u32::from(sheet.set == Tiling::Dual),
            source =
                2 * stable::id(sheet.terrain, TERRAIN_IDS) + u32::from(sheet.set == Tiling::Dual),
        );
    }
    resource("TileSet", &(links + &sources), &body)
}

fn tile_data(
    sheet: &TileSheet,
    terrain_set: usize,
    tile: &SheetTile,
    bit_names: [&str; 8],
    layers: &Layers,
) -> String {
    // Godot centres the art on the cell, less this. It y-sorts by the cell's centre: the anchor.
    let origin = [sheet.anchor.x - sheet.cell.width / 2, sheet.anchor.y - sheet.cell.height / 2];
    let mut properties = Vec::new();
    if !tile.frames.is_empty() {
        properties.push("animation_columns = 1".to_owned());
        properties
            .push(format!("animation_separation = Vector2i(0, {})", sheet.rows_per_frame - 1));
    }
    for (frame, &(_, ms)) in tile.frames.iter().enumerate() {
        properties.push(format!("animation_frame_{frame}/duration = {:?}", f64::from(ms) / 1000.0));
    }
    properties.push("0 = 0".into());
    properties.push(format!("0/texture_origin = Vector2i({}, {})", origin[0], origin[1]));
    if tile.weight > 0 {
        properties.extend([format!("0/terrain_set = {terrain_set}"), "0/terrain = 0".into()]);
        let joined = bit_names.iter().zip(tile.joins).filter(|&(_, joins)| joins == Some(true));
        properties.extend(joined.map(|(bit, _)| format!("0/terrains_peering_bit/{bit} = 0")));
    }
    if tile.weight > 1 {
        properties.push(format!("0/probability = {}.0", tile.weight));
    }
    properties.extend(layers.values(sheet.data));
    let Cell { x, y } = tile.place;
    properties.iter().map(|property| format!("{x}:{y}/{property}\n")).collect()
}
