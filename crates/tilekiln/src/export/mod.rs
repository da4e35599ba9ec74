//! The eighth stage: the baked result becomes the bytes of files.

mod atlas;
mod board_picture;
mod godot;
mod manifest;
mod markup;
mod page;
mod phaser;
mod pixi;
mod png;
pub mod preview;
mod report;
mod rust;
mod stable;
mod tile_sheet;
mod tiled;
mod web_frame;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use tilekiln_runtime::Manifest;
use tilekiln_runtime::manifest::PageFile;

pub use png::encode_raster as encode_png;
pub use report::{REPORT, export as report};
pub use rust::generate as generate_rust;

use crate::bake::Baked;
use crate::check::Checked;
use crate::config::{Export, Settings};
use crate::digest::Digest;
use crate::error::Result;
use crate::pack::Layout;
use crate::theme::Theme;
use atlas::Atlas;

pub const MANIFEST: &str = "manifest.json";

/// Takes each file's bytes as they are made, so that they are never all in memory.
pub trait Store: Sync {
    fn put(&self, bytes: &[u8]) -> Result<Digest>;

    /// As `put`, but calls `make` only if what `recipe` makes is not already there.
    fn put_made(&self, recipe: Digest, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<Digest>;

    fn get(&self, content: Digest) -> Result<Vec<u8>>;
}

/// A file to publish, whose content is in the [`Store`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct File {
    /// From the output folder, with `/`.
    pub path: String,
    pub content: Digest,
}

impl File {
    pub fn put(path: impl Into<String>, bytes: &[u8], store: &impl Store) -> Result<Self> {
        Ok(Self { path: path.into(), content: store.put(bytes)? })
    }
}

pub fn export(
    baked: Baked,
    layout: &Layout,
    checked: &Checked,
    themes: &[Theme],
    settings: &Settings,
    store: &impl Store,
) -> Result<Vec<File>> {
    let pages = page::paint_all(&baked.sprites, layout, themes, settings, store)?;
    let mut manifest = manifest::describe(baked, layout, settings.grid);
    manifest.boards.extend(checked.boards.clone());
    let mut files = name_pages(&mut manifest, themes, &pages);
    for (theme, pages) in themes.iter().zip(&pages) {
        let atlas = Atlas::new(&manifest, theme.name(), pages, store);
        for export in &settings.exports {
            files.extend(match export {
                Export::Preview => board_picture::export(&atlas)?,
                Export::Tiled => tiled::export(&atlas)?,
                Export::Godot => godot::export(&atlas)?,
                Export::Pixi => pixi::export(&atlas)?,
                Export::Phaser => phaser::export(&atlas)?,
            });
        }
    }
    if settings.exports.contains(&Export::Preview) {
        files.extend(preview::export(&manifest, &checked.report, store)?);
    }
    files.push(File::put(MANIFEST, &manifest::to_json(&manifest), store)?);
    Ok(files)
}

/// Gives each theme's pages their files. A page that is the same in several themes has one file,
/// in the folder of the first.
fn name_pages(manifest: &mut Manifest, themes: &[Theme], contents: &[Vec<Digest>]) -> Vec<File> {
    let groups = manifest.pages.chunk_by(|a, b| a.atlas == b.atlas);
    let numbered = groups.flat_map(|group| group.iter().enumerate());
    let names: Vec<_> =
        numbered.map(|(number, page)| format!("{}-{number}.png", page.atlas)).collect();

    let mut paths = HashMap::new();
    let mut files = Vec::new();
    for (theme, contents) in themes.iter().zip(contents) {
        let entry = manifest.themes.entry(theme.name().to_owned()).or_default();
        for (name, &content) in names.iter().zip(contents) {
            let path = paths.entry((name, content)).or_insert_with(|| {
                let path = format!("{}/{name}", theme.name());
                files.push(File { path: path.clone(), content });
                path
            });
            let mut page = PageFile::default();
            page.file.clone_from(path);
            page.sha256 = content.to_string();
            entry.pages.push(page);
        }
    }
    files
}
