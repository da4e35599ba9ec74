//! File names and ids that are computed from a name alone. Users' maps and scenes store them, so
//! they must stay the same when art is added, and these formulas must never change.

use tilekiln_core::digest::Digest;

/// The longest file or folder name that file systems allow, in bytes.
const MAX_PART: usize = 255;
/// The longest relative path, in bytes. It leaves room for the output folder within Linux's limit
/// of 4,096.
const MAX_PATH: usize = 3500;
/// How many bytes of an overlong name are kept in front of its hash.
const KEPT_BYTES: usize = 200;

/// Returns a relative file path for a name. Animation tags may contain any character, so each byte
/// of an unsafe one becomes `+` and two hex digits. A name or path that is then too long is
/// truncated, and ends with a hash. `extension` includes its dot.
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

/// Escapes the unsafe characters of one path component. An empty component becomes `+`.
fn escaped(part: &str) -> String {
    if part.is_empty() {
        return "+".into();
    }
    let mut escaped = String::new();
    for c in part.chars() {
        if c.is_alphanumeric() || matches!(c, '-' | '_' | '~' | ' ') {
            escaped.push(c);
        } else {
            escaped.extend(c.to_string().bytes().map(|byte| format!("+{byte:02X}")));
        }
    }
    escaped
}

/// Truncates `text`, and appends `++` and a hash of the whole. The result can't equal an escaped
/// name, in which `+` is never followed by another `+`.
fn shortened(text: &str) -> String {
    let hash = Digest::of_bytes(text.as_bytes()).to_string();
    format!("{}++{}", &text[..text.floor_char_boundary(KEPT_BYTES)], &hash[..16])
}

/// Returns the `../` steps from the folder of the file at `path` to the folder that `path` is
/// relative to.
pub fn path_to_root(path: &str) -> String {
    "../".repeat(path.matches('/').count())
}

/// Returns the path of a terrain's exported files, without an ending such as `.blob.png`.
pub fn terrain_stem(name: &str) -> String {
    const ENDING: &str = ".blob.png";
    let mut stem = path(name, ENDING);
    stem.truncate(stem.len() - ENDING.len());
    stem
}

/// Hashes `name` to a number below `limit`.
pub fn id(name: &str, limit: u32) -> u32 {
    let Digest([a, b, c, d, e, f, g, h, ..]) = Digest::of_bytes(name.as_bytes());
    (u64::from_be_bytes([a, b, c, d, e, f, g, h]) % u64::from(limit)) as u32
}

/// The names of the properties that the Tiled export gives every sprite.
pub const TILED_PROPERTIES: [&str; 3] = ["anchor_x", "anchor_y", "sprite"];
