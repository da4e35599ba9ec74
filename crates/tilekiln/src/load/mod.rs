//! The third stage: files become pictures, and each original is paired with its replacements.

mod png;

use std::collections::HashMap;
use std::fs;
use std::sync::Arc;

use rayon::prelude::*;
use tilekiln_runtime::{CanvasRect, Size};

use crate::config::{AssetSettings, DEFAULT_THEME, Settings};
use crate::picture::Picture;
use crate::scan::{Source, split_variant};

pub use png::decode as decode_png;

#[derive(Debug, Default)]
pub struct Art<'a> {
    /// In order of their paths.
    pub assets: Vec<Asset<'a>>,
    pub unreadable: Vec<(&'a Source, Unreadable)>,
    /// Replacements that have no declared theme, or no original.
    pub orphans: Vec<&'a Source>,
}

/// A sprite or a terrain sheet, as drawn and as themes redraw it.
#[derive(Clone, Debug)]
pub struct Asset<'a> {
    pub name: String,
    pub original: Drawing<'a>,
    pub replacements: Vec<Drawing<'a>>,
}

#[derive(Clone, Debug)]
pub struct Drawing<'a> {
    pub source: &'a Source,
    pub picture: Arc<Picture>,
}

/// Why a file gave no picture.
#[derive(Clone, Debug)]
pub struct Unreadable {
    pub cause: String,
    pub remedy: &'static str,
}

pub fn load<'a>(sources: &'a [Source], settings: &Settings) -> Art<'a> {
    let pictures: Vec<_> = sources.par_iter().map(read).collect();

    let mut art = Art::default();
    let mut replacements = Vec::new();
    // `None` stands for an original that is unreadable, whose replacements are not orphans.
    let mut originals = HashMap::with_capacity(sources.len());
    for (source, picture) in sources.iter().zip(pictures) {
        let index = picture.is_ok().then_some(art.assets.len());
        if source.theme.is_none() {
            originals.entry(&source.name).or_insert(index);
        }
        match picture.map(|picture| Drawing { source, picture }) {
            Err(unreadable) => art.unreadable.push((source, unreadable)),
            Ok(replacement) if source.theme.is_some() => replacements.push(replacement),
            Ok(original) => {
                art.assets.push(Asset {
                    name: source.name.clone(),
                    original,
                    replacements: vec![],
                });
            }
        }
    }
    for replacement in replacements {
        let source = replacement.source;
        let is_declared = |name| settings.themes.iter().any(|theme| theme.name == name);
        let theme = source.theme.as_deref().filter(|&t| t != DEFAULT_THEME && is_declared(t));
        match theme.and(originals.get(&source.name)) {
            Some(&Some(index)) => art.assets[index].replacements.push(replacement),
            Some(None) => {}
            None => art.orphans.push(source),
        }
    }
    art
}

fn read(source: &Source) -> Result<Arc<Picture>, Unreadable> {
    let bytes = fs::read(&source.path).map_err(|cause| Unreadable {
        cause: cause.to_string(),
        remedy: "check that the file is there, and that you may read it",
    })?;
    png::decode(&bytes).map(Arc::new)
}

impl<'a> Asset<'a> {
    /// The original, then its replacements.
    pub fn drawings(&self) -> impl Iterator<Item = &Drawing<'a>> {
        std::iter::once(&self.original).chain(&self.replacements)
    }

    pub fn settings(&self) -> &AssetSettings {
        &self.original.source.settings
    }

    pub fn file(&self) -> &str {
        &self.original.source.file
    }

    pub fn picture(&self) -> &Picture {
        &self.original.picture
    }

    /// The name that it goes by in the game: variants of a terrain share theirs.
    pub fn public_name(&self) -> &str {
        match split_variant(&self.name) {
            Some((terrain, _)) if self.settings().terrain.is_some() => terrain,
            _ => &self.name,
        }
    }

    /// What a theme starts from, before it recolours. A replacement on another canvas can't be used.
    pub fn picture_in(&self, theme: &str) -> &Picture {
        let own = self.replacements.iter().find(|replacement| {
            replacement.source.theme.as_deref() == Some(theme)
                && replacement.picture.canvas() == self.picture().canvas()
        });
        &own.unwrap_or(&self.original).picture
    }

    /// The part of a canvas that goes on a page, given where each theme has visible pixels.
    pub fn kept_region(&self, canvas: Size, inks: impl Iterator<Item = CanvasRect>) -> CanvasRect {
        let visible = inks.fold(CanvasRect::default(), CanvasRect::union);
        if self.settings().trim || visible.is_empty() {
            visible
        } else {
            CanvasRect::of_size(canvas)
        }
    }
}
