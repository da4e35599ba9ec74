//! File names and numbers that follow from a name alone. Users' maps and scenes store them, so they
//! can't move when art is added, and these formulas can't change.

use std::collections::BTreeMap;

use crate::digest::Digest;
use crate::error::{Error, Result};

/// A relative path for a name, without an extension. Tag names may hold anything, so each byte of
/// a character that is not plain becomes `+` and two hex digits.
pub fn path(name: &str) -> String {
    let character = |c: char| match c.is_alphanumeric() || matches!(c, '-' | '_' | '~' | ' ') {
        true => c.to_string(),
        false => c.to_string().bytes().map(|byte| format!("+{byte:02X}")).collect(),
    };
    let part = |part: &str| match part {
        "" => "+".to_owned(),
        _ => part.chars().map(character).collect(),
    };
    Vec::from_iter(name.split('/').map(part)).join("/")
}

/// The way from a file's folder up to the folder that its path starts in.
pub fn way_up(path: &str) -> String {
    "../".repeat(path.matches('/').count())
}

/// A number below `limit` for each name.
pub fn ids<'a>(
    names: impl IntoIterator<Item = &'a str>,
    limit: u32,
) -> Result<BTreeMap<&'a str, u32>> {
    let mut named = BTreeMap::new();
    for name in names {
        let Digest([a, b, c, d, e, f, g, h, ..]) = Digest::of_bytes(name.as_bytes());
        let id = (u64::from_be_bytes([a, b, c, d, e, f, g, h]) % u64::from(limit)) as u32;
        if let Some(other) = named.insert(id, name) {
            let message = format!("`{other}` and `{name}` would have the same id in an export");
            return Err(
                Error::new(message).help("rename the newer one: ids are a hash of the name")
            );
        }
    }
    Ok(named.into_iter().map(|(id, name)| (name, id)).collect())
}
