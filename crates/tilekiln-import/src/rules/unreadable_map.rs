//! `unreadable-map`: a map, a tileset or a template is damaged, over a limit, or can't be opened.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_runtime::Size;

use crate::documents::MAX_FRAMES;

/// For the readers of map formats, which know best what is wrong with a line and how to mend it.
pub fn on_line(line: usize, cause: impl ToString, help: &str) -> Diagnostic {
    Diagnostic::new(Rule::UnreadableMap, cause.to_string(), help).on_line(line)
}

/// `cause` says why the file's bytes could not be had.
pub fn because(cause: Diagnostic) -> Diagnostic {
    Diagnostic { rule: Rule::UnreadableMap, ..cause }
}

/// For a tileset whose image holds no whole tile, or more than the limit.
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
