//! `sprite-too-large`: a sprite or a tile would not fit on an atlas page.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_model::config::{AtlasSettings, Settings};
use tilekiln_runtime::{CanvasRect, Size};

use crate::{CheckContext, Inspection, Role};

pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    let most = context.settings.atlas.max_size;
    context.check_artworks(|inspection| {
        // A page's own edge needs no extrusion, so a sprite may be as large as the page.
        let size = packed_size(inspection, context.settings);
        let side = size.width.max(size.height);
        if side <= most {
            return None;
        }
        let message = format!("it is {size} px, and a page is at most {most} px");
        Some(Diagnostic::new(Rule::SpriteTooLarge, message, AtlasSettings::help_for_oversize(side)))
    })
}

/// The size that a sprite, or one tile of a sheet, takes on an atlas page. A trimmed sprite takes
/// the box around its visible pixels in all baked themes, grown by `trim_margin` and aligned. The
/// anchor is needed because the edges snap to keep it on a whole pixel at every scale.
fn packed_size(inspection: &Inspection, settings: &Settings) -> Size {
    let (artwork, atlas) = (inspection.artwork, &settings.atlas);
    let region = match inspection.role {
        Role::Sheet(_, sheet) => {
            let canvas = sheet.face.canvas;
            atlas.region_around(CanvasRect::of_size(canvas), canvas, sheet.anchoring.anchor)
        }
        Role::Sprite(sprite) => {
            let baked = settings.themes.iter().filter(|theme| theme.bake);
            let inks = baked.map(|theme| artwork.drawing_in(&theme.name).measurements.ink);
            sprite.region_on_page(inks, sprite.anchoring(settings.grid).anchor, atlas)
        }
    };
    region.size
}
