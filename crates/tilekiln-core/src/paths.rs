//! Paths on the disk, compared and shown.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

/// The path as messages show it: with `/`, and without the `\\?\` that Windows puts before a
/// resolved one.
pub fn displayed(path: &Path) -> String {
    let text = path.to_string_lossy();
    let plain = match text.strip_prefix(r"\\?\UNC\") {
        Some(share) => format!(r"\\{share}"),
        None => text.strip_prefix(r"\\?\").unwrap_or(&text).to_owned(),
    };
    plain.replace(MAIN_SEPARATOR, "/")
}

/// The way from the folder `from` to `path`, with `/`. Links are not resolved.
pub fn relative(path: &Path, from: &Path) -> String {
    let (path, from) = (normalised(path), normalised(from));
    let shared = path.iter().zip(&from).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        // There is no way from one Windows drive to another.
        return displayed(&path);
    }
    let up = from.iter().skip(shared).map(|_| "..".into());
    let down = path.iter().skip(shared).map(|part| part.to_string_lossy());
    let way = up.chain(down).collect::<Vec<_>>().join("/");
    if way.is_empty() { ".".into() } else { way }
}

/// The absolute path, without `.` and `..`.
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

/// The path with links resolved, as far as it exists.
pub fn resolved(path: &Path) -> PathBuf {
    let path = normalised(path);
    let resolve = |part: &Path| {
        let mut whole = part.canonicalize().ok()?;
        whole.extend(path.strip_prefix(part).ok()?);
        Some(whole)
    };
    path.ancestors().find_map(resolve).unwrap_or_else(|| path.clone())
}
