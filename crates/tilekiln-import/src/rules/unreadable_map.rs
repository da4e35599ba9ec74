//! `unreadable-map`: a map, a tileset or a template is damaged, over a limit, or can't be opened.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_runtime::Size;

use crate::documents::MAX_FRAMES;

/// Reports a parse error on a line. The format's reader supplies the cause and the help.
pub fn on_line(line: usize, cause: impl ToString, help: &str) -> Diagnostic {
    Diagnostic::new(Rule::UnreadableMap, cause.to_string(), help).on_line(line)
}

/// Turns the error from reading a file's bytes into a diagnostic of this rule.
pub fn because(cause: Diagnostic) -> Diagnostic {
    Diagnostic { rule: Rule::UnreadableMap, ..cause }
}

/// Reports a tileset whose image holds no whole tile, or more tiles than the limit.
pub fn tile_count(image: &str, count: usize, tile: Size) -> Diagnostic {
    let message = format!(
        "`{image}` holds {count} tiles of {tile} px, and the limit is from 1 to {MAX_FRAMES}"
    );
    Diagnostic::new(
        Rule::UnreadableMap,
        message,
        "correct the tileset's tile size, or split its image",
    )
}
