//! `unreadable-map`: a map, a tileset or a template is damaged, over a limit, or can't be opened.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_runtime::Size;

use crate::documents::MAX_FRAMES;

/// Reports a parse error on a line. The format's reader supplies the cause and the help.
pub fn on_line(line: usize, cause: impl ToString, help: &str) -> Diagnostic {
    Diagnostic::new(Rule::UnreadableMap, cause.to_string(), help).on_line(line)
}

/// Gives this rule to an error from code that reads files of any kind.
pub fn because(cause: Diagnostic) -> Diagnostic {
    let rule = if cause.rule == Rule::UnreadableImage { Rule::UnreadableMap } else { cause.rule };
    Diagnostic { rule, ..cause }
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

/// Reports an image layer that would be drawn too many times to cover its map.
pub fn too_many_copies(layer: &str, limit: usize) -> Diagnostic {
    let message = format!("the image of layer `{layer}` repeats over {limit} times, the limit");
    Diagnostic::new(Rule::UnreadableMap, message, "repeat the pattern within a larger image")
}
