//! `colour-space`: an image declares a gamma that is not sRGB's.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;

pub fn other_gamma(gamma: f32) -> Diagnostic {
    let look = if gamma > 1.0 / 2.2 { "darker" } else { "lighter" };
    let message = format!(
        "its gAMA chunk gives a gamma of {gamma:.2}, where sRGB has 0.45, so it will look \
         {look} in the game than in an editor"
    );
    Diagnostic::new(
        Rule::ColourSpace,
        message,
        "export it as sRGB; if it holds data and not colours, allow this rule for it",
    )
}
