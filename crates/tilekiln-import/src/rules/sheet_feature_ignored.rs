//! `sheet-feature-ignored`: a packer's list of regions says something that tilekiln does not use.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_runtime::Size;

/// Reports an ignored `feature`, which is a noun phrase.
pub fn ignored(feature: &str) -> Diagnostic {
    Diagnostic::new(
        Rule::SheetFeatureIgnored,
        format!("it has {feature}, which tilekiln ignores"),
        "export it without that; or waive this rule for the sheet, if the game does not need it",
    )
}

pub fn other_sheet(file: &str) -> Diagnostic {
    Diagnostic::new(
        Rule::SheetFeatureIgnored,
        format!("its atlas goes on in `{file}`, whose regions are left out"),
        "put every sheet of the atlas beside it, and give each `regions = true`",
    )
}

/// Reports art that was packed at another scale. Engines disagree on what that means.
pub fn scaled(scale: f64) -> Diagnostic {
    Diagnostic::new(
        Rule::SheetFeatureIgnored,
        format!("it was packed at a `scale` of {scale}, which some engines undo and others ignore"),
        format!(
            "give the sheet `scale = {}` to undo it, or `scale = 1` to keep it",
            (1.0 / scale) as f32
        ),
    )
}

pub fn resized(stated: Size, found: Size) -> Diagnostic {
    Diagnostic::new(
        Rule::SheetFeatureIgnored,
        format!("it is for a sheet of {stated} px, and the image is {found} px"),
        "export the sheet and this file again, together",
    )
}
