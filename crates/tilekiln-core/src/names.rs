//! The names of files and sprites, and their parts.

use std::borrow::Cow;
use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;

/// The text in NFC. macOS stores accents apart from their letters, and other systems do not.
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.nfc().collect::<String>().into() }
}

/// The form in which two spellings of one name are equal.
pub fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    // Letter by letter, because a Greek sigma must not depend on what follows it.
    composed(text).chars().flat_map(char::to_lowercase).collect()
}

/// `a/b.png` is `a/b` and `png`.
pub fn split_extension(path: &str) -> (&str, &str) {
    path.rsplit_once('.').filter(|(_, after)| !after.contains('/')).unwrap_or((path, ""))
}

/// `themes/night/a.png` is `night` and `a.png`.
pub fn split_theme(path: &str) -> (Option<&str>, &str) {
    match path.split_once('/') {
        Some((folder, rest)) if folder.eq_ignore_ascii_case("themes") => {
            let (theme, own_path) = rest.split_once('/').unwrap_or(("", rest));
            (Some(theme), own_path)
        }
        _ => (None, path),
    }
}

/// `grass~2` is `grass` and 2.
pub fn split_variant(name: &str) -> Option<(&str, u32)> {
    let (original, digits) = name.rsplit_once('~')?;
    let number = digits.parse().ok().filter(|_| !digits.starts_with('+'))?;
    Some((original, number))
}

/// Whether Windows takes a file or folder of this name for a device, whatever its extension.
pub fn is_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end_matches(' ').to_ascii_lowercase();
    let port = stem.strip_prefix("com").or_else(|| stem.strip_prefix("lpt"));
    let is_port =
        port.is_some_and(|number| matches!(number.parse(), Ok('0'..='9' | '¹' | '²' | '³')));
    is_port || matches!(&*stem, "con" | "prn" | "aux" | "nul")
}

/// The folders that a name lies in, outermost first: `a/b/c` gives ``, `a/` and `a/b/`.
pub fn folders_above(name: &str) -> impl Iterator<Item = &str> {
    std::iter::once("").chain(name.match_indices('/').map(|(slash, _)| &name[..=slash]))
}

/// `a/b.png` is in `a`, and `b.png` in `.`.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or(".", |(folder, _)| folder)
}

/// A key that sorts `walk2` before `walk10`.
pub fn in_natural_order(name: &str) -> Vec<u8> {
    let mut key = Vec::with_capacity(name.len() + 4);
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            key.extend([b'0', run.len().min(u8::MAX.into()) as u8]);
        }
        key.extend(run.iter().map(u8::to_ascii_lowercase));
    }
    key
}

/// Both must be [`folded`].
pub fn glob_match(glob: &str, text: &str) -> bool {
    if text.is_ascii() || !glob.contains(['?', '[']) {
        return fast_glob::glob_match(glob, text);
    }
    // The library's `?` and `[…]` take one byte. So each letter outside ASCII becomes one byte, by
    // its place among those of the glob, which keeps both equality and ranges.
    let letters = BTreeSet::from_iter(glob.chars().filter(|letter| !letter.is_ascii()));
    let byte = |letter: char| {
        if letter.is_ascii() {
            return letter as u8;
        }
        let place = 2 * letters.range(..letter).count() + usize::from(letters.contains(&letter));
        u8::try_from(0x80 + place).unwrap_or(u8::MAX)
    };
    let [glob, text] = [glob, text].map(|text| Vec::from_iter(text.chars().map(byte)));
    fast_glob::glob_match(glob, text)
}
