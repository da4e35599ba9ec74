//! Phrases that messages share.

use std::borrow::Cow;

use tilekiln_runtime::Offset;

/// Where something is: "2 px right of and 1 px above".
pub fn position(offset: Offset) -> String {
    distances(offset, ["left of", "right of", "above", "below"])
}

/// Which way to move something: "2 px left and 1 px down".
pub fn movement(offset: Offset) -> String {
    distances(offset, ["left", "right", "up", "down"])
}

fn distances(offset: Offset, [left, right, up, down]: [&str; 4]) -> String {
    let axes = [(offset.x, left, right), (offset.y, up, down)];
    let phrases = axes.into_iter().filter(|axis| axis.0 != 0).map(|(pixels, less, more)| {
        format!("{} px {}", pixels.abs(), if pixels < 0 { less } else { more })
    });
    phrases.collect::<Vec<_>>().join(" and ")
}

/// "1 error", "2 errors".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "did you mean `x`?", if any of the choices is near what was typed.
pub fn did_you_mean<'a>(typed: &str, choices: impl Iterator<Item = &'a str>) -> Option<String> {
    let typed = typed.to_lowercase();
    // A name is often typed without its folder.
    let likeness = |choice: &str| match choice.rsplit('/').next() == Some(&typed) {
        true => 1.0,
        false => strsim::jaro_winkler(&typed, choice),
    };
    let scored = choices.map(|choice| (likeness(choice), choice)).filter(|(score, _)| *score > 0.7);
    let (_, nearest) = scored.min_by(|a, b| b.0.total_cmp(&a.0))?;
    Some(format!("did you mean `{nearest}`?"))
}

/// Escapes control characters, so that a user's text can't start a line or steer a terminal.
pub fn one_line(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    let escape =
        |c: char| if c.is_control() { c.escape_default().collect() } else { c.to_string() };
    text.chars().map(escape).collect::<String>().into()
}
