//! The `pattern` key, which finds a facing (a direction) and a frame number in a name such as
//! `walk_n_3`.

use std::ops::Range;

use serde::Deserialize;
use tilekiln_core::names::to_nfc;
use tilekiln_runtime::Direction;

use super::Facings;

/// The limit on wildcards, each of which multiplies the work of matching by the length of the name.
const MAX_WILDCARDS: usize = 2;
const SEPARATORS: [char; 5] = ['_', '-', '/', '.', ' '];

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern {
    /// The pattern as the user wrote it.
    pub typed: String,
    tokens: Vec<Token>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Token {
    Text(String),
    Wildcard { crosses_folders: bool },
    Facing,
    Frame,
}

/// The result of matching a name: the animation or group of facings that it belongs to, and its
/// facing and frame number.
#[derive(Debug, PartialEq, Eq)]
pub struct Member {
    /// The name without its facing and its frame.
    pub set: String,
    pub facing: Option<Direction>,
    pub frame: Option<u64>,
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        let text = to_nfc(&typed).into_owned();
        // A pattern is matched against the end of a name, so it always starts with a wildcard.
        let mut rest = text.trim_start_matches('*');
        let mut tokens = Vec::new();
        while !rest.is_empty() {
            let (token, after) = Token::split_first(rest)?;
            tokens.push(token);
            rest = after;
        }

        let count =
            |wanted: fn(&Token) -> bool| tokens.iter().filter(|token| wanted(token)).count();
        let fields =
            [count(|token| *token == Token::Facing), count(|token| *token == Token::Frame)];
        if !matches!(fields, [1, 0] | [0 | 1, 1]) {
            return Err("a pattern has `{facing}`, `{frame}` or both, each once".into());
        }
        if count(|token| matches!(token, Token::Wildcard { .. })) > MAX_WILDCARDS {
            return Err(format!(
                "a pattern may have {MAX_WILDCARDS} `*` after its start, and no more"
            ));
        }
        Ok(Self { typed, tokens })
    }
}

impl Token {
    /// Splits the first token off `text`, and returns it with the rest.
    fn split_first(text: &str) -> Result<(Self, &str), String> {
        if let Some(rest) = text.strip_prefix("{facing}") {
            Ok((Self::Facing, rest))
        } else if let Some(rest) = text.strip_prefix("{frame}") {
            Ok((Self::Frame, rest))
        } else if text.starts_with('*') {
            let crosses_folders = text.starts_with("**");
            Ok((Self::Wildcard { crosses_folders }, text.trim_start_matches('*')))
        } else if text.starts_with('{') {
            Err("only `{facing}` and `{frame}` go in braces".into())
        } else {
            let (plain, rest) = text.split_at(text.find(['*', '{']).unwrap_or(text.len()));
            Ok((Self::Text(plain.to_owned()), rest))
        }
    }
}

impl Pattern {
    pub fn has_frame(&self) -> bool {
        self.tokens.contains(&Token::Frame)
    }

    /// Matches the pattern against the end of `name`, ignoring ASCII letter case. Returns `None` if
    /// it does not match, or if the frame number is too large. The set's name also loses the
    /// separator before each field, and is `frames` if nothing is left.
    pub fn find(&self, name: &str, facings: &Facings) -> Option<Member> {
        let fields =
            NameMatcher { name, facings }.match_backward(&self.tokens, name.len(), false)?;
        let mut cuts = [fields.facing.clone().map(|(_, place)| place), fields.frame.clone()];
        cuts.sort_by_key(|cut| cut.as_ref().map(|cut| cut.start));

        let (mut set, mut kept_from) = (String::new(), 0);
        for cut in cuts.into_iter().flatten() {
            let kept = &name[kept_from..cut.start];
            set += kept.strip_suffix(SEPARATORS).unwrap_or(kept);
            kept_from = cut.end;
        }
        set += &name[kept_from..];
        let set =
            if name.starts_with(SEPARATORS) { &set } else { set.trim_start_matches(SEPARATORS) };
        Some(Member {
            set: if set.is_empty() { "frames" } else { set }.to_owned(),
            facing: fields.facing.map(|(direction, _)| direction),
            frame: fields.frame.map(|digits| name[digits].parse()).transpose().ok()?,
        })
    }
}

/// The byte ranges of the facing and the frame number in a name.
#[derive(Default)]
struct Fields {
    facing: Option<(Direction, Range<usize>)>,
    frame: Option<Range<usize>>,
}

/// A backtracking matcher for one name.
#[derive(Clone, Copy)]
struct NameMatcher<'a> {
    name: &'a str,
    facings: &'a Facings,
}

impl NameMatcher<'_> {
    /// Matches `tokens` from last to first, so that they end at byte `end` of the name.
    /// `precedes_wildcard` is true if a wildcard's match starts at `end`.
    fn match_backward(
        self,
        tokens: &[Token],
        end: usize,
        precedes_wildcard: bool,
    ) -> Option<Fields> {
        let Some((last, before)) = tokens.split_last() else { return Some(Fields::default()) };
        let follows_wildcard = matches!(before.last(), None | Some(Token::Wildcard { .. }));
        // A wildcard must not split a word or a number with `{facing}` or `{frame}`.
        let field_from = |start: usize| {
            let splits_word = follows_wildcard && self.is_within_word(start)
                || precedes_wildcard && self.is_within_word(end);
            if splits_word { None } else { self.match_backward(before, start, false) }
        };
        match last {
            Token::Text(text) => self.match_backward(before, self.start_of(text, end)?, false),
            Token::Wildcard { crosses_folders } => {
                let chars = self.name[..end].char_indices().rev();
                let chars = chars.take_while(|&(_, c)| *crosses_folders || c != '/');
                let mut starts = [end].into_iter().chain(chars.map(|(start, _)| start));
                starts.find_map(|start| self.match_backward(before, start, true))
            }
            Token::Frame => {
                let first = self.name[..end].trim_end_matches(|c: char| c.is_ascii_digit()).len();
                (first..end).find_map(|start| {
                    Some(Fields { frame: Some(start..end), ..field_from(start)? })
                })
            }
            Token::Facing => {
                let words = self.facings.0.iter();
                let mut found =
                    Vec::from_iter(words.filter_map(|(&direction, word)| {
                        Some((self.start_of(word, end)?, direction))
                    }));
                // Try the longest word first, which is the one that starts earliest.
                found.sort();
                found.into_iter().find_map(|(start, direction)| {
                    Some(Fields { facing: Some((direction, start..end)), ..field_from(start)? })
                })
            }
        }
    }

    /// Returns where `text` starts if the name has it just before `end`, ignoring ASCII case.
    fn start_of(self, text: &str, end: usize) -> Option<usize> {
        let start = end.checked_sub(text.len())?;
        self.name.get(start..end)?.eq_ignore_ascii_case(text).then_some(start)
    }

    /// Whether a byte offset is inside a word or a number. A capital starts a new word, as in
    /// `walkNorth`, and so does a change between letters and digits.
    fn is_within_word(self, offset: usize) -> bool {
        match (self.name[..offset].chars().next_back(), self.name[offset..].chars().next()) {
            (Some(before), Some(after)) => {
                before.is_ascii_digit() && after.is_ascii_digit()
                    || before.is_alphabetic() && after.is_lowercase()
                    || before.is_uppercase() && after.is_uppercase()
            }
            _ => false,
        }
    }
}
