//! `export-refused`: some art can't be written in the form that an export needs.

use tilekiln_atlas::render::MAX_PICTURE_SIDE;
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_runtime::Size;

/// Reports a terrain's tile sheet that is too large, or returns `None` if editors can open a
/// picture of this size.
pub fn oversize_sheet(path: &str, size: Size) -> Option<Diagnostic> {
    if size.width.max(size.height) <= MAX_PICTURE_SIDE {
        return None;
    }
    let help = format!(
        "keep it within {MAX_PICTURE_SIDE} px each way with fewer variants or frames, or take its \
         export out of `exports`"
    );
    Some(Diagnostic::new(Rule::ExportRefused, format!("{path} would be {size} px"), help))
}

/// Reports a sprite whose `data` has a key that the Tiled export gives every sprite.
pub fn property_taken(sprite: &str, key: &str) -> Diagnostic {
    let message = format!(
        "`{sprite}` has `{key}` in its `data`, and the Tiled export has a property of that name"
    );
    Diagnostic::new(Rule::ExportRefused, message, "give the key another name")
}

pub fn animation_on_several_pages(animation: &str) -> Diagnostic {
    let message =
        format!("PixiJS needs the frames of `{animation}` on one page, and they take several");
    Diagnostic::new(
        Rule::ExportRefused,
        message,
        "give all its frames one `atlas`, and a `max_size` that holds them",
    )
}
