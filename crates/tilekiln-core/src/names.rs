//! Normalising, splitting, sorting and glob-matching the names of files and sprites.

use std::borrow::Cow;
use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;

/// Normalises text to Unicode NFC. macOS stores accents separately from their letters, and other
/// systems do not.
pub fn to_nfc(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.nfc().collect::<String>().into() }
}

/// Returns the text in NFC and lower case, so that two spellings of one name compare equal.
pub fn case_folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    // Convert each character separately: `str::to_lowercase` would make a Greek sigma depend on
    // what follows it.
    to_nfc(text).chars().flat_map(char::to_lowercase).collect()
}

/// Splits a path at its extension: `a/b.png` gives `a/b` and `png`. The extension may be empty.
pub fn split_extension(path: &str) -> (&str, &str) {
    path.rsplit_once('.').filter(|(_, after)| !after.contains('/')).unwrap_or((path, ""))
}

/// Splits off the theme folder: `themes/night/a.png` gives `night` and `a.png`. The theme is `None`
/// for a path outside `themes/`.
pub fn split_theme(path: &str) -> (Option<&str>, &str) {
    match path.split_once('/') {
        Some((folder, rest)) if folder.eq_ignore_ascii_case("themes") => {
            let (theme, path_in_theme) = rest.split_once('/').unwrap_or(("", rest));
            (Some(theme), path_in_theme)
        }
        _ => (None, path),
    }
}

/// Splits off a variant number: `grass~2` gives `grass` and 2. Returns `None` if there is none.
pub fn split_variant(name: &str) -> Option<(&str, u32)> {
    let (original, digits) = name.rsplit_once('~')?;
    // `parse` would accept a leading plus sign.
    if digits.starts_with('+') {
        return None;
    }
    Some((original, digits.parse().ok()?))
}

/// Whether Windows reserves this file or folder name for a device, whatever its extension.
pub fn is_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end_matches(' ').to_ascii_lowercase();
    let port = stem.strip_prefix("com").or_else(|| stem.strip_prefix("lpt"));
    let is_port =
        port.is_some_and(|number| matches!(number.parse(), Ok('0'..='9' | '¹' | '²' | '³')));
    is_port || matches!(&*stem, "con" | "prn" | "aux" | "nul")
}

/// Returns the folders that contain a name, outermost first: `a/b/c` gives the empty string, `a/`
/// and `a/b/`.
pub fn folders_above(name: &str) -> impl Iterator<Item = &str> {
    std::iter::once("").chain(name.match_indices('/').map(|(slash, _)| &name[..=slash]))
}

/// Returns the parent folder: `a` for `a/b.png`, and `.` for `b.png`.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or(".", |(folder, _)| folder)
}

/// Returns a sort key that ignores ASCII case and puts `walk2` before `walk10`.
pub fn natural_sort_key(name: &str) -> Vec<u8> {
    let mut key = Vec::with_capacity(name.len() + 4);
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            // Prefix a number with its length, so that shorter numbers sort first.
            key.extend([b'0', run.len().min(u8::MAX.into()) as u8]);
        }
        key.extend(run.iter().map(u8::to_ascii_lowercase));
    }
    key
}

/// Whether `text` matches `glob`. Both strings must already be [`case_folded`].
pub fn glob_match(glob: &str, text: &str) -> bool {
    if text.is_ascii() || !glob.contains(['?', '[']) {
        return fast_glob::glob_match(glob, text);
    }
    // In `fast_glob`, `?` and `[…]` match one byte. So map each non-ASCII character to one byte, by
    // its rank among the glob's non-ASCII characters, which preserves equality and ranges.
    let letters = BTreeSet::from_iter(glob.chars().filter(|letter| !letter.is_ascii()));
    let to_byte = |letter: char| {
        if letter.is_ascii() {
            return letter as u8;
        }
        let rank = 2 * letters.range(..letter).count() + usize::from(letters.contains(&letter));
        u8::try_from(0x80 + rank).unwrap_or(u8::MAX)
    };
    let [glob, text] = [glob, text].map(|text| Vec::from_iter(text.chars().map(to_byte)));
    fast_glob::glob_match(glob, text)
}
