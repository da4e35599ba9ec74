//! Writing `[[assets]]` sections. Users' names stay text in them.

use tilekiln_core::wording::one_line;

use super::{Key, Target};

/// Lines are broken before they are this long.
const LINE_WIDTH: usize = 100;

/// The text of an `[[assets]]` section that gives these keys to what the globs match.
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

fn list(items: impl Iterator<Item = String>, key_length: usize) -> String {
    let lines = wrapped(items.map(|item| item + ","), LINE_WIDTH - "    ".len());
    match &lines[..] {
        [line] if key_length + " = []".len() + line.len() <= LINE_WIDTH => {
            format!("[{}]", line.trim_end_matches(','))
        }
        _ => format!("[\n    {}\n]", lines.join("\n    ")),
    }
}

/// The text as comment lines.
pub fn comment(text: &str) -> String {
    let text = one_line(text);
    let lines = wrapped(text.split(' ').map(str::to_owned), LINE_WIDTH - "# ".len());
    lines.iter().map(|line| format!("# {line}\n")).collect()
}

/// The words on lines shorter than `width`.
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

/// A glob that matches this path or name.
pub fn literal(path: &str) -> String {
    let escape = |(place, c): (usize, char)| match c {
        '*' | '?' | '[' | '{' | '}' => format!("[{c}]"),
        // These can't be written in a glob.
        _ if c == '!' && place == 0 || c == '\\' || c.is_control() => "?".repeat(c.len_utf8()),
        _ => c.into(),
    };
    path.char_indices().map(escape).collect()
}

/// JSON's strings are TOML's too.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
