//! `map-feature-ignored`: a map or a tileset uses something that tilekiln does not draw.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;

/// Reports an ignored `feature`, which is a noun phrase such as "a picture that repeats".
pub fn ignored(feature: &str) -> Diagnostic {
    let help = "take it out in Tiled, or do the same in the game and waive this rule";
    Diagnostic::new(
        Rule::MapFeatureIgnored,
        format!("it has {feature}, which tilekiln ignores"),
        help,
    )
}
