//! `unsupported-map`: a map is valid, and its editor would open it, but tilekiln can't use it.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;

pub fn orientation(name: &str) -> Diagnostic {
    let message = format!(
        "it is {name}, and only orthogonal, isometric, staggered and hexagonal maps are supported"
    );
    Diagnostic::new(
        Rule::UnsupportedMap,
        message,
        "narrow the `match` of `[[maps]]` to leave it out",
    )
}

pub fn embedded_image() -> Diagnostic {
    Diagnostic::new(
        Rule::UnsupportedMap,
        "its image is embedded in it",
        "save the image as a PNG, and name that",
    )
}
