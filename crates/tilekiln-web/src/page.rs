//! The HTML skeleton that the report and the preview share, and the ways to pass data to them.
//!
//! A page opened from disk can't fetch files or import modules, but it can load scripts. So each
//! page's modules are bundled into one script, and each data file is a script that holds one value.

use std::fmt::Write;

use serde::Serialize;
use tilekiln_core::wording::is_unprintable;

const STYLE: &str = include_str!("../pages/shared/style.css");

/// The parts of a page. They are inserted unescaped, so they must all be our own markup.
pub struct Page<'a> {
    pub title: &'a str,
    pub style: &'a str,
    pub body: &'a str,
    pub script: &'a str,
}

impl Page<'_> {
    /// Returns the page's HTML. The caller may append more elements to it.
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

/// Returns a `<script>` element that holds a value as JSON, for `readJsonBlock` in
/// `pages/report/data.js`.
pub fn data_block(id: &str, value: &impl Serialize) -> String {
    format!(
        "<script type=\"application/json\" id=\"{id}\">{}</script>\n",
        escape_for_html(&json(value))
    )
}

/// Returns a script file that holds a value, for `loadDataScript` in `pages/shared/runs.js`. The
/// value is written as a JSON string: that parses faster than an object literal, and a literal
/// would lose a key named `__proto__`.
pub fn data_script(value: &impl Serialize) -> Vec<u8> {
    format!("document.currentScript.value = JSON.parse({});\n", json(&json(value))).into()
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a page's keys are all text")
}

/// Escapes the characters in JSON that could close its `<script>` element or control a terminal.
fn escape_for_html(json: &str) -> String {
    let mut text = String::with_capacity(json.len());
    let mut copied = 0;
    for (index, c) in json.char_indices().filter(|&(_, c)| c == '<' || is_unprintable(c)) {
        _ = write!(text, "{}\\u{:04x}", &json[copied..index], u32::from(c));
        copied = index + c.len_utf8();
    }
    text + &json[copied..]
}
