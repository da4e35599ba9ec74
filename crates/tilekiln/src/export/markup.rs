//! Putting users' text and pictures into HTML and XML.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::wording::one_line;

/// The text, safe in an element or in a quoted attribute.
pub fn escaped(text: &str) -> String {
    quick_xml::escape::escape(one_line(text)).into_owned()
}

pub fn png_url(png: &[u8]) -> String {
    format!("data:image/png;base64,{}", STANDARD.encode(png))
}
