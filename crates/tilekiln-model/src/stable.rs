//! File names and numbers that follow from a name alone. Users' maps and scenes store them, so they
//! can't move when art is added, and these formulas can't change.

use tilekiln_core::digest::Digest;

/// The most bytes that file systems take for one name.
const MAX_PART: usize = 255;
/// Leaves the output folder room within the 4,096 bytes that Linux takes for a path.
const MAX_PATH: usize = 3500;
/// How much of a name that is too long is kept.
const KEPT: usize = 200;

/// A relative path for a name. Tag names may hold anything, so each byte of a character that is not
/// plain becomes `+` and two hex digits. What is then too long is cut, and ends with a hash.
pub fn path(name: &str, extension: &str) -> String {
    let mut parts = Vec::from_iter(name.split('/').map(escaped));
    let last = parts.len() - 1;
    for (index, part) in parts.iter_mut().enumerate() {
        let room = if index == last { MAX_PART - extension.len() } else { MAX_PART };
        if part.len() > room {
            *part = shortened(part);
        }
    }
    let path = parts.join("/");
    (if path.len() > MAX_PATH { shortened(&path) } else { path }) + extension
}

fn escaped(part: &str) -> String {
    let character = |c: char| match c.is_alphanumeric() || matches!(c, '-' | '_' | '~' | ' ') {
        true => c.to_string(),
        false => c.to_string().bytes().map(|byte| format!("+{byte:02X}")).collect(),
    };
    if part.is_empty() { "+".into() } else { part.chars().map(character).collect() }
}

/// An escape has two hex digits, so no other name has `++` in it.
fn shortened(text: &str) -> String {
    let hash = Digest::of_bytes(text.as_bytes()).to_string();
    format!("{}++{}", &text[..text.floor_char_boundary(KEPT)], &hash[..16])
}

/// The way from a file's folder up to the folder that its path starts in.
pub fn way_up(path: &str) -> String {
    "../".repeat(path.matches('/').count())
}

/// The path of a terrain's exported files, without the tiling and the extension that end it.
pub fn terrain_stem(name: &str) -> String {
    const ENDING: &str = ".blob.png";
    let mut stem = path(name, ENDING);
    stem.truncate(stem.len() - ENDING.len());
    stem
}

/// A number below `limit`.
pub fn id(name: &str, limit: u32) -> u32 {
    let Digest([a, b, c, d, e, f, g, h, ..]) = Digest::of_bytes(name.as_bytes());
    (u64::from_be_bytes([a, b, c, d, e, f, g, h]) % u64::from(limit)) as u32
}
