//! `faint-pixels`: pixels too faint to see keep a sprite from being trimmed.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::picture::FAINT_ALPHA;

use crate::{CheckContext, Role};

/// Fewer wasted pixels than this are not worth a word.
const LEAST_WASTE: usize = 4096;
const LEAST_FACTOR: usize = 4;

pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    context.judge_artworks(|inspection| {
        let Role::Sprite(sprite) = inspection.role else { return None };
        let art = &sprite.artwork.original.measurements;
        let (taken, seen) = (art.ink.size, art.core.size);
        let is_wasteful = seen.area() > 0
            && taken.area() >= (LEAST_FACTOR * seen.area()).max(seen.area() + LEAST_WASTE);
        (is_wasteful && sprite.is_trimmed() && context.settings.atlas.trim_threshold == 1).then(
            || {
                Diagnostic::new(
                    Rule::FaintPixels,
                    format!(
                        "pixels too faint to see make it take {taken} px, where {seen} would do"
                    ),
                    format!(
                        "erase them, or set `trim_threshold = {}` under `[atlas]`",
                        FAINT_ALPHA + 1
                    ),
                )
            },
        )
    })
}
