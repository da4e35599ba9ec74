//! The Rust names that sprites, terrains and themes get in generated code.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use tilekiln_core::names::composed;
use unicode_ident::{is_xid_continue, is_xid_start};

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
    let mut variant = String::new();
    push_legal(&mut variant, &capitalised.collect::<String>());
    // A variant would hide the constant `Theme::ALL`.
    if variant == "ALL" { variant + "_" } else { variant }
}

/// Every sprite of every build comes here, so it allocates little.
fn constant(root: &str, name: &str) -> String {
    let mut folders = name.split('/');
    let leaf = folders.next_back().unwrap_or_default();
    let mut path = String::with_capacity(root.len() + 2 * name.len() + 4);
    path.push_str(root);
    for folder in folders {
        path.push_str("::");
        push_legal(&mut path, &lowercase(folder));
    }
    path.push_str("::");
    push_legal(&mut path, &leaf.to_uppercase());
    path
}

fn lowercase(text: &str) -> Cow<'_, str> {
    let is_already = text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
    if is_already { text.into() } else { text.to_lowercase().into() }
}

fn push_legal(path: &mut String, text: &str) {
    let start = path.len();
    // The compiler compares identifiers in NFC, and a change of case can leave that form.
    path.extend(composed(text).chars().map(|c| if is_xid_continue(c) { c } else { '_' }));
    if !path[start..].starts_with(|c| c == '_' || is_xid_start(c)) {
        path.insert(start, '_');
    }
    if KEYWORD_SET.contains(&path[start..]) {
        path.push('_');
    }
}
