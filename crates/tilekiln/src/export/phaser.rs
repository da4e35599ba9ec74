//! A multiatlas for Phaser 3 and 4.

use serde_json::json;
use tilekiln_runtime::manifest::{Borders, Page, PageId, Sprite};

use super::exporter::Exporter;
use super::{Atlas, web_frame};
use crate::error::Result;
use crate::store::OutputFile;

pub const EXPORTER: Exporter = Exporter {
    reader: "Phaser",
    draws_rotated_sprites: false,
    needs_each_animation_on_one_page: false,
    refusals: None,
    write,
};

fn write(atlas: &Atlas) -> Result<Vec<OutputFile>> {
    let texture = |(index, page): (usize, &Page)| {
        let id = PageId::new(index);
        let sprites = atlas.manifest.sprites.iter().filter(|(.., sprite)| sprite.page == id);
        json!({
            "image": atlas.page_file(id),
            "format": "RGBA8888",
            "size": web_frame::size(page.size),
            "scale": 1,
            "frames": Vec::from_iter(sprites.map(|(_, name, sprite)| frame(name, sprite))),
        })
    };
    let textures = Vec::from_iter(atlas.manifest.pages.iter().enumerate().map(texture));
    let json = json!({"textures": textures, "meta": {"app": "tilekiln"}});
    Ok(vec![atlas.text("phaser/atlas.json", &json.to_string())?])
}

fn frame(name: &str, sprite: &Sprite) -> serde_json::Value {
    let mut frame = web_frame::frame(sprite);
    frame["filename"] = name.into();
    if let Some(Borders { left, top, right, bottom }) = sprite.nine_slice {
        let (w, h) = (sprite.size.width - left - right, sprite.size.height - top - bottom);
        frame["scale9Borders"] = json!({"x": left, "y": top, "w": w, "h": h});
    }
    frame
}
