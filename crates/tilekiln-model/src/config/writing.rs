//! Prints `[[assets]]` sections as TOML, escaping users' names so that they can't be read as
//! syntax.

use tilekiln_core::wording::one_line;

use super::{Key, Target};

/// Lines are broken before they are this long.
const LINE_WIDTH: usize = 100;

/// Returns the text of an `[[assets]]` section that sets `keys` for whatever the globs match.
pub fn section(target: Target, globs: &[String], keys: &[Key]) -> String {
    let target = match target {
        Target::Paths => "match",
        Target::Names => "sprites",
    };
    let globs = match globs {
        [glob] => quoted(glob),
        _ => list(globs.iter().map(|glob| quoted(glob)), target.len()),
    };
    let lines = String::from_iter(keys.iter().map(|key| format!("{key}\n")));
    format!("[[assets]]\n{target} = {globs}\n{lines}")
}

/// Prints a TOML array, on one line if it fits after a key of `key_length` bytes.
pub fn list(items: impl Iterator<Item = String>, key_length: usize) -> String {
    let lines = wrapped(items.map(|item| item + ","), LINE_WIDTH - "    ".len());
    match &lines[..] {
        [line] if key_length + " = []".len() + line.len() <= LINE_WIDTH => {
            format!("[{}]", line.trim_end_matches(','))
        }
        _ => format!("[\n    {}\n]", lines.join("\n    ")),
    }
}

/// Wraps `text` into TOML comment lines. Unprintable characters, such as line breaks, are escaped.
pub fn comment(text: &str) -> String {
    let text = one_line(text);
    let lines = wrapped(text.split(' ').map(str::to_owned), LINE_WIDTH - "# ".len());
    lines.iter().map(|line| format!("# {line}\n")).collect()
}

/// Joins words into lines of at most `width` bytes. A longer word gets a line of its own.
pub fn wrapped(words: impl Iterator<Item = String>, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < width => *line += &format!(" {word}"),
            _ => lines.push(word),
        }
    }
    lines
}

/// Escapes a path or a name to make a glob that matches it.
pub fn literal(path: &str) -> String {
    let escape = |(offset, c): (usize, char)| match c {
        '*' | '?' | '[' | '{' | '}' => format!("[{c}]"),
        // A glob can't contain these characters, so match each of their bytes with `?`.
        _ if c == '!' && offset == 0 || c == '\\' || c.is_control() => "?".repeat(c.len_utf8()),
        _ => c.into(),
    };
    path.char_indices().map(escape).collect()
}

/// Quotes `text` as a TOML string, using JSON's escapes, which TOML shares. Only TOML needs the
/// delete character escaped.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}
