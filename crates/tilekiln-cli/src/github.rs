//! What GitHub Actions shows: annotations on the files, and a job's summary.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::Path;
use std::{env, fs};

use tilekiln::Report;

use crate::print::printable;

/// GitHub drops a step's summary if that is over 1 MiB.
const MOST_SUMMARY_BYTES: usize = 1_000_000;

/// Lists every finding in the job's summary, if there is one: a step shows only ten annotations of a level.
pub fn summarise(report: &Report) -> io::Result<()> {
    let Some(path) = env::var_os("GITHUB_STEP_SUMMARY") else { return Ok(()) };
    let mut findings = Vec::from_iter(&report.findings);
    findings.sort_by_key(|finding| Reverse(finding.level));
    let mut text = format!("### tilekiln\n\n{}\n\n", report.totals());
    for (listed, finding) in findings.iter().enumerate() {
        // Indented lines are code, so nothing in a name is taken for Markdown.
        let block = format!("    {}\n\n", finding.to_string().replace('\n', "\n    "));
        if text.len() + block.len() > MOST_SUMMARY_BYTES {
            text += &format!("The other {} are in the log.\n", findings.len() - listed);
            break;
        }
        text += &block;
    }
    fs::File::options().create(true).append(true).open(path)?.write_all(text.as_bytes())
}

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
        None => Path::new(&env::var_os("GITHUB_WORKSPACE")?).canonicalize().ok()?,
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
