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

/// [`did_you_mean`] for a rule that may have thousands of findings. Each search looks at every
/// name, so only the first few findings get one.
#[derive(Default)]
pub struct Suggestions {
    searches: usize,
}

impl Suggestions {
    const MOST: usize = 100;

    pub fn nearest_or<'a>(
        &mut self,
        typed: &str,
        choices: impl Iterator<Item = &'a str>,
        otherwise: &str,
    ) -> String {
        self.searches += 1;
        let nearest = if self.searches <= Self::MOST { did_you_mean(typed, choices) } else { None };
        nearest.unwrap_or_else(|| otherwise.to_owned())
    }
}

/// Escapes each character that could start a line, steer a terminal, turn the text around, or
/// make XML ill-formed.
pub fn one_line(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let escape =
        |c: char| if is_unprintable(c) { c.escape_default().collect() } else { c.to_string() };
    text.chars().map(escape).collect::<String>().into()
}

pub fn is_unprintable(c: char) -> bool {
    let is_line_break = matches!(c, '\u{2028}' | '\u{2029}');
    let sets_direction = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_no_character = matches!(c, '\u{fffe}' | '\u{ffff}');
    c.is_control() || is_line_break || sets_direction || is_no_character
}

/// The first few names in backticks, and how many more there are.
pub fn first_few<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    const MOST: usize = 8;
    let more = names.len().saturating_sub(MOST);
    let listed = Vec::from_iter(names.take(MOST).map(|name| format!("`{name}`"))).join(", ");
    if more == 0 { listed } else { format!("{listed} and {more} more") }
}
