//! An `Artwork` holds all the pictures of a sprite or a terrain sheet. Each is a `Drawing`: the
//! original, a theme's replacement, or a channel such as a normal map.

use std::sync::Arc;

use tilekiln_core::art::Art;
use tilekiln_core::origin::Origin;
use tilekiln_core::picture::Measurements;
use tilekiln_runtime::{CanvasRect, Size};

use crate::config::ArtSettings;

/// The pictures and settings of a sprite or a terrain sheet.
#[derive(Clone, Debug)]
pub struct Artwork {
    pub name: String,
    pub original: Drawing,
    /// The pictures that themes use in place of the original.
    pub replacements: Vec<Drawing>,
    /// The picture for each channel, with the channel's index in the settings.
    pub channels: Vec<(usize, Drawing)>,
    pub settings: Arc<ArtSettings>,
    /// Whether the picture may have no visible pixels, like a sheet's spare cell or a pause in an
    /// animation.
    pub may_be_blank: bool,
}

/// One picture, with its origin and measurements.
#[derive(Clone, Debug)]
pub struct Drawing {
    pub origin: Origin,
    pub art: Art,
    pub measurements: Arc<Measurements>,
    /// Why `tilekiln fix` can't move this art, worded to follow the file's name in a message. It is
    /// `None` if the art can be moved.
    pub immovable: Option<&'static str>,
}

impl Artwork {
    pub fn origin(&self) -> &Origin {
        &self.original.origin
    }

    pub fn canvas(&self) -> Size {
        self.original.measurements.canvas
    }

    /// Returns the original, followed by its replacements.
    pub fn drawings(&self) -> impl Iterator<Item = &Drawing> {
        std::iter::once(&self.original).chain(&self.replacements)
    }

    /// Returns the original, followed by the replacements whose canvas has the same size.
    pub fn usable_drawings(&self) -> impl Iterator<Item = &Drawing> {
        self.drawings().filter(|drawing| drawing.measurements.canvas == self.canvas())
    }

    /// Returns the picture that a theme recolours: its replacement if that has the original's size,
    /// or else the original.
    pub fn drawing_in(&self, theme: &str) -> &Drawing {
        let is_for_theme = |drawing: &&Drawing| drawing.origin.theme.as_deref() == Some(theme);
        self.usable_drawings().find(is_for_theme).unwrap_or(&self.original)
    }
}

/// Returns the part of a canvas that must go on an atlas page, which is empty for blank art. `inks`
/// gives the bounding box of the visible pixels in each theme. It is the box around them all with
/// `trim`, and otherwise the whole canvas.
pub fn packed_region(
    canvas: Size,
    inks: impl Iterator<Item = CanvasRect>,
    trim: bool,
) -> CanvasRect {
    let visible = inks.fold(CanvasRect::default(), CanvasRect::union);
    if trim || visible.is_empty() { visible } else { CanvasRect::of_size(canvas) }
}
