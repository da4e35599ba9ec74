//! Exports Godot 4 resources: a `TileSet`, an `AtlasTexture` for each sprite, and `SpriteFrames`.

mod data;
mod tile_set;

use std::collections::{BTreeMap, BTreeSet};

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::error::Result;
use tilekiln_core::store::OutputFile;
use tilekiln_model::config::Export;
use tilekiln_model::stable;
use tilekiln_runtime::manifest::Sprite;
use tilekiln_runtime::{CanvasRect, Manifest};

use crate::exporter::Exporter;
use crate::rules::reserved_name;
use crate::tile_sheet::{BakedSheet, plain_sprites};
use crate::{Atlas, ExportContext};
use data::{literal, quoted};

/// The unit of frame durations in `SpriteFrames`, in milliseconds.
const DURATION_UNIT_MS: f64 = 100.0;

pub const EXPORTER: Exporter = Exporter {
    name: Export::GODOT,
    reader: "Godot's AtlasTexture",
    draws_rotated_sprites: false,
    needs_each_animation_on_one_page: false,
    diagnose: Some(diagnose),
    write,
};

/// Finds terrain sheets that are too large, and exported paths that Windows rejects.
fn diagnose(context: &ExportContext) -> Vec<Diagnostic> {
    let sheets = BakedSheet::all(context);
    let mut diagnostics = Vec::from_iter(
        sheets.iter().filter_map(|sheet| sheet.diagnose(context, tile_set::TILES, 0)),
    );
    for (_, name, _) in plain_sprites(&context.manifest) {
        let reserved = reserved_name::of_path(&format!("godot/{}", sprite_path(name)));
        diagnostics.extend(reserved.map(|diagnostic| context.locate(name, diagnostic)));
    }
    diagnostics
}

fn write(atlas: &Atlas) -> Result<Vec<OutputFile>> {
    let manifest = atlas.manifest;
    let mut files = Vec::new();
    if let Some(grid) = manifest.grid {
        files.extend(tile_set::write(atlas, grid)?);
    }
    for (_, name, sprite) in plain_sprites(manifest) {
        let path = format!("godot/{}", sprite_path(name));
        // `path_to_root` climbs to the theme's folder, and one more `../` to the output folder.
        let page = format!("../{}{}", stable::path_to_root(&path), atlas.page_file(sprite.page));
        files.push(atlas.text(&path, &atlas_texture(sprite, &page))?);
    }
    if !manifest.animations.is_empty() {
        files.push(atlas.text("godot/animations.tres", &sprite_frames(manifest))?);
    }
    Ok(files)
}

/// Returns the path of a sprite's resource, relative to the export's folder. Unsafe characters in
/// the name are escaped, and a long name is shortened.
fn sprite_path(name: &str) -> String {
    format!("sprites/{}", stable::path(name, ".tres"))
}

/// Returns the text of a `.tres` file. `links` declares the resources that `body` refers to.
fn resource(kind: &str, links: &str, body: &str) -> String {
    format!("[gd_resource type=\"{kind}\" format=3]\n\n{links}\n[resource]\n{body}")
}

fn texture_link(id: usize, path: &str) -> String {
    format!("[ext_resource type=\"Texture2D\" path={} id=\"{id}\"]\n", quoted(path))
}

/// Returns the sprite's canvas, padded so that the anchor is at its centre, because a `Sprite2D`
/// centres its texture on its position. A nine-slice is not padded, since its borders are measured
/// from its edges.
fn centred_canvas(&Sprite { size, anchor, nine_slice, .. }: &Sprite) -> CanvasRect {
    if nine_slice.is_some() {
        return CanvasRect::of_size(size);
    }
    let (across, down) =
        (anchor.x.max(size.width - anchor.x), anchor.y.max(size.height - anchor.y));
    CanvasRect::from_edges(anchor.x - across, anchor.y - down, anchor.x + across, anchor.y + down)
}

fn atlas_texture(sprite: &Sprite, page: &str) -> String {
    let CanvasRect { origin, size } = centred_canvas(sprite);
    let (rect, offset, anchor) = (sprite.rect, sprite.offset - origin, sprite.anchor - origin);
    let [x, y, width, height] = rect.into();
    let mut metadata = format!("metadata/anchor = Vector2({}, {})\n", anchor.x, anchor.y);
    if !sprite.data.is_empty() {
        metadata += &format!("metadata/data = {}\n", literal(&sprite.data.0.clone().into()));
    }
    // Godot takes an empty region to mean the whole page, so a blank sprite gets no texture.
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
            let (beats, id) = (f64::from(ms) / DURATION_UNIT_MS, ids[frame]);
            format!("{{\"duration\": {beats:?}, \"texture\": ExtResource(\"{id}\")}}")
        });
        format!(
            "{{\n\"frames\": [{}],\n\"loop\": {},\n\"name\": &{},\n\"speed\": {:?}\n}}",
            Vec::from_iter(frames).join(", "),
            animation.loops,
            quoted(name),
            1000.0 / DURATION_UNIT_MS,
        )
    });
    let body = format!("animations = [{}]\n", Vec::from_iter(animations).join(", "));
    resource("SpriteFrames", &links, &body)
}
