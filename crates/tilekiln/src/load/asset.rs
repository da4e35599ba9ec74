//! One sprite or terrain sheet.

use std::sync::Arc;

use tilekiln_runtime::{CanvasRect, Size};

use crate::config::AssetSettings;
use crate::picture::Picture;
use crate::scan::{Source, split_variant};

/// A sprite or a terrain sheet, as drawn and as themes redraw it.
#[derive(Clone, Debug)]
pub struct Asset<'a> {
    pub name: String,
    /// Which cell or frame of its file it is, if the file has those.
    pub part: Option<usize>,
    /// The file's, with what the file itself says about this frame.
    pub(super) settings: Arc<AssetSettings>,
    pub original: Drawing<'a>,
    pub replacements: Vec<Drawing<'a>>,
}

#[derive(Clone, Debug)]
pub struct Drawing<'a> {
    pub source: &'a Source,
    pub picture: Arc<Picture>,
}

impl<'a> Asset<'a> {
    /// The original, then its replacements.
    pub fn drawings(&self) -> impl Iterator<Item = &Drawing<'a>> {
        std::iter::once(&self.original).chain(&self.replacements)
    }

    pub fn settings(&self) -> &AssetSettings {
        &self.settings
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
        if self.settings.trim && self.settings.nine_slice.is_none() || visible.is_empty() {
            visible
        } else {
            CanvasRect::of_size(canvas)
        }
    }
}
