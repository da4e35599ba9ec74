//! Output for GitHub Actions: annotations on files, and the job summary.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::Path;
use std::{env, fs};

use tilekiln::Report;

use crate::print::printable;

/// The size limit of the summary. GitHub drops a step's summary if it is over 1 MiB.
const MAX_SUMMARY_BYTES: usize = 1_000_000;

/// Appends the findings to the job summary, if `GITHUB_STEP_SUMMARY` is set. Annotations are not
/// enough, because a step shows only ten of each severity.
pub fn summarise(report: &Report) -> io::Result<()> {
    let Some(path) = env::var_os("GITHUB_STEP_SUMMARY") else { return Ok(()) };
    let mut findings = Vec::from_iter(&report.findings);
    findings.sort_by_key(|finding| Reverse(finding.level));
    let mut text = format!("### tilekiln\n\n{}\n\n", report.totals());
    for (listed, finding) in findings.iter().enumerate() {
        // Indent the finding as a code block, so that nothing in a name is read as Markdown.
        let block = format!("    {}\n\n", finding.to_string().replace('\n', "\n    "));
        if text.len() + block.len() > MAX_SUMMARY_BYTES {
            text += &format!("The other {} are in the log.\n", findings.len() - listed);
            break;
        }
        text += &block;
    }
    fs::File::options().create(true).append(true).open(path)?.write_all(text.as_bytes())
}

/// Formats an annotation as a one-line workflow command. `place` is a file, relative to the folder
/// `project`, and an optional line.
pub fn annotation(
    level: &str,
    title: &str,
    place: Option<(&str, Option<usize>)>,
    message: &str,
    project: &Path,
) -> String {
    let mut properties = Vec::new();
    if let Some((file, line)) = place {
        let file = repository_relative_path(project, file).unwrap_or_else(|| file.into());
        properties.push(format!("file={}", escape_property(&file)));
        properties.extend(line.map(|line| format!("line={line}")));
    }
    properties.push(format!("title={}", escape_property(title)));
    format!("::{level} {}::{}", properties.join(","), escape_data(message))
}

/// Converts `file` from relative to `project` to relative to the repository root, as GitHub
/// expects. Returns `None` if the file or the repository can't be found.
fn repository_relative_path(project: &Path, file: &str) -> Option<String> {
    let project = project.canonicalize().ok()?;
    let repository = match project.ancestors().find(|folder| folder.join(".git").exists()) {
        Some(folder) => folder.to_owned(),
        // A checkout that was downloaded as an archive has no `.git`.
        None => Path::new(&env::var_os("GITHUB_WORKSPACE")?).canonicalize().ok()?,
    };
    let file = project.join(file).canonicalize().ok()?;
    let parts = file.strip_prefix(repository).ok()?.iter().map(|part| part.to_string_lossy());
    Some(parts.collect::<Vec<_>>().join("/"))
}

/// Escapes the message of a workflow command.
fn escape_data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

/// Escapes the value of a property of a workflow command.
fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}
