//! Links a diagnostic to the drawing that it is about, and looks that drawing up again.
//!
//! An artwork is a sprite or a terrain's sheet, and its drawings are its original picture and the
//! themes' replacements for it. An inspection holds the measurements of one artwork.

use std::ptr;

use tilekiln_core::diagnostic::{Diagnostic, Subject};
use tilekiln_model::catalog::Drawing;

use crate::{BaseAnalysis, CheckContext, FlawedTile, Inspection};

/// A drawing that has a finding, with its inspection.
#[derive(Clone, Copy)]
pub struct InspectedDrawing<'a> {
    pub drawing: &'a Drawing,
    /// The inspection of the drawing's artwork. `None` for a terrain's piece (a sprite used as a
    /// tile) that is a flipped or resized copy, because copies are not inspected.
    pub inspection: Option<&'a Inspection<'a>>,
    /// The tile in the drawing, if the finding is about one.
    pub tile: Option<&'a FlawedTile<'a>>,
}

impl<'a> InspectedDrawing<'a> {
    /// Looks up a diagnostic's subject. Returns `None` if it is not a drawing in the catalog of
    /// imported art.
    pub(crate) fn of(subject: &Subject, context: &'a CheckContext) -> Option<Self> {
        match *subject {
            Subject::Drawing { inspection, drawing } => {
                let inspection = &context.inspections[inspection.0];
                let drawing = inspection.artwork.drawings().nth(drawing)?;
                Some(Self { drawing, inspection: Some(inspection), tile: None })
            }
            Subject::Tile(id) => {
                let (tile, inspection) = &context.flawed_tiles[id.0];
                let inspection = inspection.map(|id| &context.inspections[id.0]);
                Some(Self { drawing: tile.drawing, inspection, tile: Some(tile) })
            }
            Subject::Picture(_) | Subject::HiddenCell(_) => None,
        }
    }

    /// The analysis of the drawing's base (the diamond it stands on), if it is expected to have
    /// one.
    pub fn base(self) -> Option<&'a BaseAnalysis<'a>> {
        self.inspection?.base_of(self.drawing)
    }
}

/// Adds [`About::about`] to [`Diagnostic`].
pub trait About {
    /// Points the diagnostic at `drawing`, which must be the inspected artwork's original or a
    /// theme's replacement for it. The diagnostic also takes the artwork's waivers.
    fn about(self, inspection: &Inspection, drawing: &Drawing) -> Diagnostic;
}

impl About for Diagnostic {
    fn about(mut self, inspection: &Inspection, drawing: &Drawing) -> Diagnostic {
        if let (Some(size), Some(_)) = (drawing.art.size, self.offset) {
            self.message += &format!(", once it is scaled to {size} px");
        }
        let artwork = inspection.artwork;
        let index = artwork
            .drawings()
            .position(|candidate| ptr::eq(candidate, drawing))
            .expect("the drawing is one of the artwork's");
        let subject = Subject::Drawing { inspection: inspection.id, drawing: index };
        self.at(drawing.origin.clone(), &artwork.settings.allow).showing(subject)
    }
}
