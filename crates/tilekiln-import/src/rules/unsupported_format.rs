//! `unsupported-format`: an image is in a format that tilekiln can't read.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;

use crate::formats::ImageFormat;

pub fn left_out() -> Diagnostic {
    let message = format!("it is left out: only {} files are read", ImageFormat::all_names());
    Diagnostic::new(
        Rule::UnsupportedFormat,
        message,
        "export it as a PNG, or set `ignore = true` for it",
    )
}
