//! `colour-space`: an image has a colour profile that can't be applied.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;

pub fn unusable_profile(cause: &str) -> Diagnostic {
    Diagnostic::new(
        Rule::ColourSpace,
        format!("its colour profile can't be applied ({cause}), so its values are taken as sRGB"),
        "export it as sRGB; if it holds data and not colours, allow this rule for it",
    )
}
