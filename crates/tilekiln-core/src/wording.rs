//! Helpers that format the phrases used in many messages.

use std::borrow::Cow;

use tilekiln_runtime::Offset;

/// Describes an offset as a position, such as "2 px right of and 1 px above".
pub fn position(offset: Offset) -> String {
    distances(offset, ["left of", "right of", "above", "below"])
}

/// Describes an offset as a movement, such as "2 px left and 1 px down".
pub fn movement(offset: Offset) -> String {
    distances(offset, ["left", "right", "up", "down"])
}

/// Describes each non-zero axis of `offset`, using the given words for the four directions.
fn distances(offset: Offset, [left, right, up, down]: [&str; 4]) -> String {
    let axes = [(offset.x, left, right), (offset.y, up, down)];
    let mut phrases = Vec::new();
    for (pixels, negative, positive) in axes {
        if pixels != 0 {
            let direction = if pixels < 0 { negative } else { positive };
            phrases.push(format!("{} px {}", pixels.abs(), direction));
        }
    }
    phrases.join(" and ")
}

/// Formats a count with its noun, such as "1 error" or "2 errors".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Returns "did you mean `x`?" for the choice most like `typed`, or `None` if no choice is close.
pub fn did_you_mean<'a>(typed: &str, choices: impl Iterator<Item = &'a str>) -> Option<String> {
    let typed = typed.to_lowercase();
    let scored = choices
        .map(|choice| (similarity(&typed, choice), choice))
        .filter(|(score, _)| *score > 0.7);
    let (_, nearest) = scored.min_by(|a, b| b.0.total_cmp(&a.0))?;
    Some(format!("did you mean `{nearest}`?"))
}

/// Scores how much `typed` resembles `choice`, from 0 to 1.
fn similarity(typed: &str, choice: &str) -> f64 {
    // A name is often typed without its folder.
    if choice.rsplit('/').next() == Some(typed) { 1.0 } else { strsim::jaro_winkler(typed, choice) }
}

/// Limits the calls to [`did_you_mean`] for a rule that may have thousands of findings. Each search
/// looks at every name, so only the first findings get a suggestion.
#[derive(Default)]
pub struct Suggestions {
    searches: usize,
}

impl Suggestions {
    const MAX_SEARCHES: usize = 100;

    /// Returns a "did you mean" suggestion, or `otherwise` if no choice is close or the limit on
    /// searches is reached.
    pub fn nearest_or<'a>(
        &mut self,
        typed: &str,
        choices: impl Iterator<Item = &'a str>,
        otherwise: &str,
    ) -> String {
        self.searches += 1;
        let nearest =
            if self.searches <= Self::MAX_SEARCHES { did_you_mean(typed, choices) } else { None };
        nearest.unwrap_or_else(|| otherwise.to_owned())
    }
}

/// Makes text safe to print on one line, by escaping each [unprintable](is_unprintable) character.
pub fn one_line(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let escape =
        |c: char| if is_unprintable(c) { c.escape_default().collect() } else { c.to_string() };
    text.chars().map(escape).collect::<String>().into()
}

/// Whether a character could start a new line, control a terminal, change the text direction, or
/// make XML ill-formed.
pub fn is_unprintable(c: char) -> bool {
    let is_line_break = matches!(c, '\u{2028}' | '\u{2029}');
    let sets_direction = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_noncharacter = matches!(c, '\u{fffe}' | '\u{ffff}');
    c.is_control() || is_line_break || sets_direction || is_noncharacter
}

/// Lists the first few names in backticks, followed by a count of the rest.
pub fn first_few<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    first(8, names)
}

/// Like [`first_few`], with up to `count` names.
pub fn first<'a>(count: usize, names: impl ExactSizeIterator<Item = &'a str>) -> String {
    let more = names.len().saturating_sub(count);
    let listed = Vec::from_iter(names.take(count).map(|name| format!("`{name}`"))).join(", ");
    if more == 0 { listed } else { format!("{listed} and {more} more") }
}
