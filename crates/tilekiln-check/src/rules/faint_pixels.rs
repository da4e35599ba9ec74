//! `faint-pixels`: pixels too faint to see keep a sprite from being trimmed.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::picture::FAINT_ALPHA;

use crate::{CheckContext, Role};

/// The fewest wasted pixels that are worth reporting.
const MIN_WASTE: usize = 4096;
/// The bounding box must have at least this many times the area of the clearly visible part.
const MIN_AREA_RATIO: usize = 4;

pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    context.check_artworks(|inspection| {
        let Role::Sprite(sprite) = inspection.role else { return None };
        let art = &sprite.artwork.original.measurements;
        // `ink` bounds every pixel with any alpha, and `core` the pixels above `FAINT_ALPHA`.
        let (taken, seen) = (art.ink.size, art.core.size);
        let is_wasteful = seen.area() > 0
            && taken.area() >= (MIN_AREA_RATIO * seen.area()).max(seen.area() + MIN_WASTE);
        // A `trim_threshold` of 1 keeps every pixel with any alpha.
        if !is_wasteful || !sprite.is_trimmed() || context.settings.atlas.trim_threshold != 1 {
            return None;
        }
        let message =
            format!("pixels too faint to see make it take {taken} px, where {seen} would do");
        let help =
            format!("erase them, or set `trim_threshold = {}` under `[atlas]`", FAINT_ALPHA + 1);
        Some(Diagnostic::new(Rule::FaintPixels, message, help))
    })
}
