//! The Rust names that sprites, terrains and themes get in generated code.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use unicode_ident::{is_xid_continue, is_xid_start};

use crate::names::composed;

/// Keywords and reserved words of every edition.
const KEYWORDS: &str = "_ Self abstract as async await become box break const continue crate do \
    dyn else enum extern false final fn for gen if impl in let loop macro match mod move mut \
    override priv pub ref return self static struct super trait true try type typeof unsafe \
    unsized use virtual where while yield";

static KEYWORD_SET: LazyLock<BTreeSet<&str>> = LazyLock::new(|| KEYWORDS.split(' ').collect());

/// `blocks/old wall` becomes `sprites::blocks::OLD_WALL`.
pub fn sprite(name: &str) -> String {
    constant("sprites", name)
}

/// `terrains/wood` becomes `terrains::WOOD`: the folder is not said twice.
pub fn terrain(name: &str) -> String {
    constant("terrains", name.strip_prefix("terrains/").unwrap_or(name))
}

/// `hero/walk` becomes `animations::hero::WALK`.
pub fn animation(name: &str) -> String {
    constant("animations", name)
}

/// `hero/walk` becomes `facings::hero::WALK`.
pub fn facing_set(name: &str) -> String {
    constant("facings", name)
}

/// `maps/island` becomes `maps::ISLAND`.
pub fn map(name: &str) -> String {
    constant("maps", name.strip_prefix("maps/").unwrap_or(name))
}

/// `cozy-clean` becomes `CozyClean`.
pub fn theme(name: &str) -> String {
    let capitalised = name.split(['-', '_', ' ']).flat_map(|word| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters)
    });
    let variant = legal(&capitalised.collect::<String>());
    // A variant would hide the constant `Theme::ALL`.
    if variant == "ALL" { variant + "_" } else { variant }
}

fn constant(root: &str, name: &str) -> String {
    let mut segments = name.split('/');
    let leaf = segments.next_back().unwrap_or_default();
    let mut path = root.to_owned();
    for segment in segments.map(str::to_lowercase).chain([leaf.to_uppercase()]) {
        path.push_str("::");
        path.push_str(&legal(&segment));
    }
    path
}

fn legal(text: &str) -> String {
    // The compiler compares identifiers in NFC, and a change of case can leave that form.
    let mut word: String =
        composed(text).chars().map(|c| if is_xid_continue(c) { c } else { '_' }).collect();
    if !word.starts_with(|c| c == '_' || is_xid_start(c)) {
        word.insert(0, '_');
    }
    if KEYWORD_SET.contains(&*word) {
        word.push('_');
    }
    word
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_become_legal_paths() {
        assert_eq!(sprite("Type/2nd floor/old-wall"), "sprites::type_::_2nd_floor::OLD_WALL");
        assert_eq!(sprite("地形/стена"), "sprites::地形::СТЕНА");
        assert_eq!(sprite("self/-"), "sprites::self_::__");
        assert_eq!(terrain("terrains/wood"), "terrains::WOOD");
        assert_eq!(terrain("ground/wood"), "terrains::ground::WOOD");
        assert_eq!(["cozy-clean", "self", "8bit"].map(theme), ["CozyClean", "Self_", "_8bit"]);
        assert_eq!(["ALL", "all"].map(theme), ["ALL_", "All"]);
    }
}
