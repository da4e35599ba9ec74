//! `map-feature-ignored`: a map or a tileset uses something that tilekiln does not draw.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;

/// Reports an ignored `feature`, which is a noun phrase such as "`mode = add` in this `layer`".
pub fn ignored(feature: &str) -> Diagnostic {
    let help = "take it out in Tiled, or do the same in the game and waive this rule";
    Diagnostic::new(
        Rule::MapFeatureIgnored,
        format!("it has {feature}, which tilekiln ignores"),
        help,
    )
}

/// Reports a map that a world places, and that is not baked.
pub fn map_of_world(path: &str) -> Diagnostic {
    let help = "widen the `match` of `[[maps]]` to take it in, and mend any error in it";
    Diagnostic::new(Rule::MapFeatureIgnored, format!("its map `{path}` is left out"), help)
}

/// Reports a property of an embedded copy of an exported tileset that the settings contradict. The
/// message is a noun phrase, which the caller prefixes with the cell and the layer.
pub fn overridden_property(key: &str) -> Diagnostic {
    let message = format!(
        "a tile whose `{key}` is ignored, since its `data` in the settings has another value"
    );
    Diagnostic::new(
        Rule::MapFeatureIgnored,
        message,
        "give both the same value, or embed the tileset again",
    )
}
