//! The Rust names that sprites, terrains and themes get in generated code.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use tilekiln_core::names::to_nfc;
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

/// `terrains/wood` becomes `terrains::WOOD`: a leading `terrains/` is not repeated.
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
    push_identifier(&mut variant, &capitalised.collect::<String>());
    // A variant named `ALL` would shadow the constant `Theme::ALL`.
    if variant == "ALL" { variant + "_" } else { variant }
}

/// Returns the path of a constant under the module `root`, with a module for each folder in `name`.
/// This runs for every sprite of every build, so it allocates little.
fn constant(root: &str, name: &str) -> String {
    let mut folders = name.split('/');
    let leaf = folders.next_back().unwrap_or_default();
    let mut path = String::with_capacity(root.len() + 2 * name.len() + 4);
    path.push_str(root);
    for folder in folders {
        path.push_str("::");
        push_identifier(&mut path, &lowercase(folder));
    }
    path.push_str("::");
    push_identifier(&mut path, &leaf.to_uppercase());
    path
}

fn lowercase(text: &str) -> Cow<'_, str> {
    let is_lowercase = text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
    if is_lowercase { text.into() } else { text.to_lowercase().into() }
}

/// Appends `text` to `path` as a legal identifier. Illegal characters become `_`, an illegal start
/// gets a `_` before it, and a keyword gets one after it.
fn push_identifier(path: &mut String, text: &str) {
    let start = path.len();
    // The compiler compares identifiers in Unicode NFC, and changing case can denormalise text.
    path.extend(to_nfc(text).chars().map(|c| if is_xid_continue(c) { c } else { '_' }));
    if !path[start..].starts_with(|c| c == '_' || is_xid_start(c)) {
        path.insert(start, '_');
    }
    if KEYWORD_SET.contains(&path[start..]) {
        path.push('_');
    }
}
