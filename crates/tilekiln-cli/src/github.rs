//! GitHub's workflow commands, which it shows as annotations on the files.

use std::path::Path;

use crate::print::printable;

/// One command, on one line. `file` is from `project`.
pub fn annotation(
    level: &str,
    title: &str,
    place: Option<(&str, Option<usize>)>,
    message: &str,
    project: &Path,
) -> String {
    let mut properties = Vec::new();
    if let Some((file, line)) = place {
        let file = from_repository(project, file).unwrap_or_else(|| file.into());
        properties.push(format!("file={}", property(&file)));
        properties.extend(line.map(|line| format!("line={line}")));
    }
    properties.push(format!("title={}", property(title)));
    format!("::{level} {}::{}", properties.join(","), data(message))
}

fn from_repository(project: &Path, file: &str) -> Option<String> {
    let project = project.canonicalize().ok()?;
    let repository = match project.ancestors().find(|folder| folder.join(".git").exists()) {
        Some(folder) => folder.to_owned(),
        // A checkout that was downloaded as an archive has no `.git`.
        None => Path::new(&std::env::var_os("GITHUB_WORKSPACE")?).canonicalize().ok()?,
    };
    let file = project.join(file).canonicalize().ok()?;
    let parts = file.strip_prefix(repository).ok()?.iter().map(|part| part.to_string_lossy());
    Some(parts.collect::<Vec<_>>().join("/"))
}

fn data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
