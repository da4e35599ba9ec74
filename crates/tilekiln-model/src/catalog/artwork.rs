//! A picture as it is drawn, and as themes redraw it.

use std::sync::Arc;

use tilekiln_core::art::Art;
use tilekiln_core::origin::Origin;
use tilekiln_core::picture::Measurements;
use tilekiln_runtime::{CanvasRect, Size};

use crate::config::ArtSettings;

/// What a sprite and a terrain's sheet have in common.
#[derive(Clone, Debug)]
pub struct Artwork {
    pub name: String,
    pub original: Drawing,
    pub replacements: Vec<Drawing>,
    /// Each with its channel's place in the settings.
    pub channels: Vec<(usize, Drawing)>,
    pub settings: Arc<ArtSettings>,
    /// Whether having no pixels is no fault, as for a sheet's spare cell or a pause in an animation.
    pub may_be_blank: bool,
}

#[derive(Clone, Debug)]
pub struct Drawing {
    pub origin: Origin,
    pub art: Art,
    pub measurements: Arc<Measurements>,
    /// Why `fix` can't move this art, if it can't: the rest of a sentence about the file.
    pub immovable: Option<&'static str>,
}

impl Artwork {
    pub fn origin(&self) -> &Origin {
        &self.original.origin
    }

    pub fn canvas(&self) -> Size {
        self.original.measurements.canvas
    }

    /// The original, then its replacements.
    pub fn drawings(&self) -> impl Iterator<Item = &Drawing> {
        std::iter::once(&self.original).chain(&self.replacements)
    }

    /// The original, then the replacements that can be used: those with the same canvas.
    pub fn usable_drawings(&self) -> impl Iterator<Item = &Drawing> {
        self.drawings().filter(|drawing| drawing.measurements.canvas == self.canvas())
    }

    /// What a theme starts from, before it recolours.
    pub fn drawing_in(&self, theme: &str) -> &Drawing {
        let is_for_theme = |drawing: &&Drawing| drawing.origin.theme.as_deref() == Some(theme);
        self.usable_drawings().find(is_for_theme).unwrap_or(&self.original)
    }
}

/// The part of a canvas that goes on a page, given where each theme has visible pixels.
pub fn packed_region(
    canvas: Size,
    inks: impl Iterator<Item = CanvasRect>,
    trim: bool,
) -> CanvasRect {
    let visible = inks.fold(CanvasRect::default(), CanvasRect::union);
    if trim || visible.is_empty() { visible } else { CanvasRect::of_size(canvas) }
}
