//! Exports a multiatlas and its animations for Phaser 3 and 4.

use serde_json::json;
use tilekiln_core::error::Result;
use tilekiln_core::store::OutputFile;
use tilekiln_runtime::manifest::{Animation, Borders, PageId, Scale, Sprite};

use crate::exporter::Exporter;
use crate::{Atlas, web_frame};

/// The key that the animations expect the atlas to be loaded with.
const TEXTURE: &str = "art";

pub const EXPORTER: Exporter = Exporter {
    name: "phaser",
    reader: "Phaser",
    draws_rotated_sprites: false,
    needs_each_animation_on_one_page: false,
    diagnose: None,
    write,
};

fn write(atlas: &Atlas) -> Result<Vec<OutputFile>> {
    let full_size = atlas.web_pages().into_iter().find(|(scale, _)| *scale == Scale::ONE);
    let files = full_size.map_or(&[][..], |(_, files)| files);
    let mut textures = Vec::new();
    for (index, page) in atlas.manifest.pages.iter().enumerate() {
        let mut frames = Vec::new();
        for (id, name, sprite) in atlas.manifest.sprites.iter() {
            if sprite.page == PageId::new(index) {
                frames.push(frame(name, sprite, atlas.context.item(id).is_unanchored));
            }
        }
        let mut texture = json!({
            "image": files[index].file,
            "format": "RGBA8888",
            "size": web_frame::size(page.size, Scale::ONE),
            "scale": 1,
            "frames": frames,
        });
        if let Some(normals) = atlas.manifest.channels.get("normal") {
            texture["normalMap"] = normals.pages[index].file.clone().into();
        }
        textures.push(texture);
    }
    let json = json!({"textures": textures, "meta": {"app": "tilekiln"}});
    let mut files = vec![atlas.text("phaser/atlas.json", &json.to_string())?];
    if !atlas.manifest.animations.is_empty() {
        let animations = Vec::from_iter(
            atlas.manifest.animations.iter().map(|(_, name, played)| animation(name, played)),
        );
        files
            .push(atlas.text("phaser/animations.json", &json!({"anims": animations}).to_string())?);
    }
    Ok(files)
}

fn animation(name: &str, Animation { frames, ms, loops, .. }: &Animation) -> serde_json::Value {
    let frames = frames
        .iter()
        .zip(ms)
        .map(|(frame, ms)| json!({"key": TEXTURE, "frame": frame, "duration": ms}));
    json!({"key": name, "frames": Vec::from_iter(frames), "repeat": -i32::from(*loops)})
}

/// Returns a sprite's entry. `is_unanchored` means that nothing gives the sprite an anchor, so that
/// it defaults to the middle of the canvas.
fn frame(name: &str, sprite: &Sprite, is_unanchored: bool) -> serde_json::Value {
    let mut frame = web_frame::frame(sprite, Scale::ONE);
    // A frame's anchor overrides the origin that the game has set, so a default anchor is left out.
    if is_unanchored && let Some(fields) = frame.as_object_mut() {
        fields.remove("anchor");
    }
    frame["filename"] = name.into();
    if let Some(Borders { left, top, right, bottom }) = sprite.nine_slice {
        let (w, h) = (sprite.size.width - left - right, sprite.size.height - top - bottom);
        frame["scale9Borders"] = json!({"x": left, "y": top, "w": w, "h": h});
    }
    frame
}
