//! Exports a PixiJS 8 sprite sheet for each atlas page. Loading the first sheet of a page group
//! (the pages with one `atlas` name) loads the rest of the group.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::{Map, Value, json};
use tilekiln_atlas::render::scale_suffix;
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::error::Result;
use tilekiln_core::store::OutputFile;
use tilekiln_runtime::Manifest;
use tilekiln_runtime::manifest::{Animation, Borders, PageFile, PageId, Scale, Sprite};

use crate::exporter::Exporter;
use crate::rules::export_refused;
use crate::{Atlas, ExportContext, web_frame};

pub const EXPORTER: Exporter = Exporter {
    name: "pixi",
    reader: "PixiJS",
    draws_rotated_sprites: true,
    needs_each_animation_on_one_page: true,
    diagnose: Some(diagnose),
    write,
};

fn diagnose(context: &ExportContext) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for (_, name, animation) in context.manifest.animations.iter() {
        if pages_of(&context.manifest, animation).len() > 1 {
            diagnostics
                .push(context.locate(name, export_refused::animation_on_several_pages(name)));
        }
    }
    diagnostics
}

/// Writes the sheets at each scale that has pages in a format for browsers.
fn write(atlas: &Atlas) -> Result<Vec<OutputFile>> {
    let sets =
        atlas.web_pages().into_iter().map(|(scale, files)| write_at_scale(atlas, scale, files));
    Ok(sets.collect::<Result<Vec<_>>>()?.concat())
}

/// Writes the JSON sheet of every page at one scale to the staging folder. `files` are the page
/// images at that scale.
fn write_at_scale(atlas: &Atlas, scale: Scale, files: &[PageFile]) -> Result<Vec<OutputFile>> {
    let manifest = atlas.manifest;
    let pages =
        || manifest.pages.iter().enumerate().map(|(index, page)| (PageId::new(index), page));
    let file_name = |page: PageId| {
        format!(
            "{}{}.json",
            Path::new(atlas.page_file(page)).file_stem().unwrap_or_default().display(),
            scale_suffix(scale)
        )
    };
    let mut animations = BTreeMap::<PageId, Vec<_>>::new();
    for (_, name, animation) in manifest.animations.iter() {
        let page = pages_of(manifest, animation).pop_first().unwrap_or_default();
        animations.entry(page).or_default().push((name, animation));
    }

    let mut output = Vec::new();
    for (id, page) in pages() {
        let animations = animations.get(&id).map_or(&[][..], Vec::as_slice);
        let by_animation = |value: fn(&Animation) -> Value| {
            Map::from_iter(animations.iter().map(|&(name, played)| (name.into(), value(played))))
        };
        let is_played = |name: &str| {
            animations
                .iter()
                .any(|(_, animation)| animation.frames.iter().any(|frame| frame == name))
        };
        let frames = (manifest.sprites.iter())
            .filter(|&(_, name, sprite)| {
                sprite.page == id || sprite.rect.is_empty() && is_played(name)
            })
            .map(|(_, name, sprite)| (name.into(), frame(sprite, scale)));
        // Only a group's first sheet lists the others. Sheets that listed one another would each
        // wait for the rest to load.
        let mut group = pages().filter(|(_, sibling)| sibling.atlas == page.atlas);
        let is_first = group.next().is_some_and(|(first, _)| first == id);
        let siblings: Vec<_> =
            if is_first { group.map(|(other, _)| file_name(other)).collect() } else { Vec::new() };
        // PixiJS keeps one texture for each URL, and destroys it with any sheet that uses it, so
        // themes can't share a page's file.
        let file = &files[usize::from(id)];
        let copy = atlas.copy_if_shared(file, "pixi");
        let image = copy.as_ref().map_or(&file.file, |copy| &copy.path);
        let json = json!({
            "frames": Map::from_iter(frames),
            "animations": by_animation(|animation| json!(animation.frames)),
            "meta": {
                "app": "tilekiln",
                "image": format!("../../{image}"),
                "format": "RGBA8888",
                "size": web_frame::size(page.size, scale),
                "scale": scale.factor(),
                "related_multi_packs": siblings,
                "timing": by_animation(|animation| json!({"ms": animation.ms, "loop": animation.loops})),
            },
        });
        output.extend(copy);
        output.push(atlas.text(&format!("pixi/{}", file_name(id)), &json.to_string())?);
    }
    Ok(output)
}

fn frame(sprite: &Sprite, scale: Scale) -> Value {
    let mut frame = web_frame::frame(sprite, scale);
    if let Some(Borders { left, top, right, bottom }) = sprite.nine_slice {
        frame["borders"] = json!({"left": left, "top": top, "right": right, "bottom": bottom});
    }
    frame
}

/// Returns the pages that hold an animation's frames. Blank frames don't count, since they can be
/// listed on any page.
fn pages_of(manifest: &Manifest, animation: &Animation) -> BTreeSet<PageId> {
    let frames = animation.frames.iter().filter_map(|frame| manifest.sprites.get(frame));
    frames.filter(|frame| !frame.rect.is_empty()).map(|frame| frame.page).collect()
}
