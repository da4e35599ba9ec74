//! What the report and the preview share: their frame, and the handing over of data.
//!
//! A page on the disk can't fetch files or import modules, but it can load scripts. So each page's
//! modules are bundled into one script, and its other files are scripts that hold one value.

use std::fmt::Write;

use serde::Serialize;
use tilekiln_core::wording::is_unprintable;

const STYLE: &str = include_str!("../pages/shared/style.css");

/// The parts of a page, all of which are our own markup.
pub struct Page<'a> {
    pub title: &'a str,
    pub style: &'a str,
    pub body: &'a str,
    pub script: &'a str,
}

impl Page<'_> {
    /// More elements may be added at its end.
    pub fn html(&self) -> String {
        let Self { title, style, body, script } = self;
        format!(
            include_str!("../pages/shared/page.html"),
            title = title,
            style = [STYLE, style].concat(),
            body = body,
            script = script,
        )
    }
}

/// An element that holds a value, for the script's `dataBlock`.
pub fn data_block(id: &str, value: &impl Serialize) -> String {
    format!("<script type=\"application/json\" id=\"{id}\">{}</script>\n", harmless(&json(value)))
}

/// A file that holds a value, for the script's `loadValue`. The value goes as a string of JSON: that
/// is parsed more quickly than a literal, in which a key named `__proto__` would be lost.
pub fn data_script(value: &impl Serialize) -> Vec<u8> {
    format!("document.currentScript.value = JSON.parse({});\n", json(&json(value))).into()
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a page's keys are all text")
}

/// The same JSON, with nothing that could end its element or steer a terminal.
fn harmless(json: &str) -> String {
    let mut text = String::with_capacity(json.len());
    let mut copied = 0;
    for (at, c) in json.char_indices().filter(|&(_, c)| c == '<' || is_unprintable(c)) {
        _ = write!(text, "{}\\u{:04x}", &json[copied..at], u32::from(c));
        copied = at + c.len_utf8();
    }
    text + &json[copied..]
}
