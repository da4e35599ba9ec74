//! Normalising file system paths, and formatting them for messages.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

/// Formats a path for a message: with `/` separators, and without the `\\?\` prefix that Windows
/// adds to a canonical path.
pub fn displayed(path: &Path) -> String {
    let text = path.to_string_lossy();
    let plain = match text.strip_prefix(r"\\?\UNC\") {
        Some(share) => format!(r"\\{share}"),
        None => text.strip_prefix(r"\\?\").unwrap_or(&text).to_owned(),
    };
    plain.replace(MAIN_SEPARATOR, "/")
}

/// Returns `path` relative to the folder `from`, with `/` separators. Symlinks are not resolved.
pub fn relative(path: &Path, from: &Path) -> String {
    let (path, from) = (normalised(path), normalised(from));
    let shared = path.iter().zip(&from).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        // No relative path leads from one Windows drive to another.
        return displayed(&path);
    }
    let up = from.iter().skip(shared).map(|_| "..".into());
    let down = path.iter().skip(shared).map(|part| part.to_string_lossy());
    let joined = up.chain(down).collect::<Vec<_>>().join("/");
    if joined.is_empty() { ".".into() } else { joined }
}

/// Returns the absolute path, with `.` and `..` removed. Symlinks are not resolved.
pub fn normalised(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.into());
    let mut normal = PathBuf::new();
    for part in absolute.components() {
        match part {
            Component::ParentDir => _ = normal.pop(),
            _ => normal.push(part),
        }
    }
    normal
}

/// Returns the absolute path, with symlinks resolved in the part of it that exists.
pub fn resolved(path: &Path) -> PathBuf {
    let path = normalised(path);
    for ancestor in path.ancestors() {
        if let Ok(mut canonical) = ancestor.canonicalize()
            && let Ok(rest) = path.strip_prefix(ancestor)
        {
            canonical.extend(rest);
            return canonical;
        }
    }
    path
}
