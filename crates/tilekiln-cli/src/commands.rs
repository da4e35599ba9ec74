//! The subcommands. Each calls the library, and turns the result into an `Outcome` to print.

use std::fs;
use std::mem::ManuallyDrop;
use std::path::MAIN_SEPARATOR;

use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;
use tilekiln::tools::{self, Answer, GridChoice, Guide, Pipeline, Repair, Selection};
use tilekiln::{Error, Project, Rule};

use crate::arguments::{Arguments, Draw, Ids, Init, Template};
use crate::print::{Outcome, print_stderr, printable};
use crate::progress;

pub fn build(project: &Project, timings: bool) -> Result<Outcome, Error> {
    // Skip the destructor: the process is about to exit, which frees the decoded pictures faster.
    let mut pipeline = ManuallyDrop::new(Pipeline::new(project.clone())?);
    let report = progress::build(&mut pipeline, &project.progress)?;
    if timings {
        print_stderr(&progress::timings(&project.progress));
    }
    Ok(report.into())
}

pub fn init(project: &Project, arguments: &Init) -> Result<Outcome, Error> {
    let grid = match *arguments {
        Init { tile: Some(tile), square: true, .. } => GridChoice::Square(tile),
        Init { tile: Some(tile), .. } => GridChoice::Isometric(tile),
        Init { hexagonal: true, .. } => GridChoice::Hexagonal,
        Init { no_grid: true, .. } => GridChoice::Plain,
        _ => GridChoice::Infer,
    };
    let result = tools::init(project, grid)?;
    let created = result.created.iter().map(|file| printable(&format!("created {file}")));
    let lines = created.chain(result.advice.iter().cloned()).collect();
    Ok(Outcome { json: json!(result), lines, report: Some(result.report) })
}

/// Records the positions of the selected art in the lock file, as approved. A glob that is the path
/// of a file in the project is taken relative to the current folder.
pub fn accept(
    project: &Project,
    globs: Vec<String>,
    only_new: bool,
    theme: Option<String>,
) -> Result<Outcome, Error> {
    let mut selection = Selection::default();
    selection.globs = globs
        .into_iter()
        .map(|typed| project_relative_path(project, &typed).unwrap_or(typed))
        .collect();
    selection.only_new = only_new;
    selection.theme = theme;
    let result = tools::accept(project, &selection)?;

    // List moved and redrawn sprites by name, since the user is approving those changes. The rest
    // are only counted.
    let mut lines = Vec::new();
    for (what, names) in [("move", &result.moved), ("new drawing", &result.redrawn)] {
        for name in names {
            lines.push(printable(&format!("approved the {what} of {name}")));
        }
    }
    let counts = [
        ("new", &result.new),
        ("renamed", &result.renamed),
        ("moved", &result.moved),
        ("redrawn", &result.redrawn),
        ("removed", &result.removed),
    ];
    let counts = counts.map(|(kind, names)| format!("{} {kind}", names.len())).join(", ");
    let outcome = if result.has_changed {
        format!("{}: {counts}. Commit it.", result.lock)
    } else {
        format!("{} is up to date.", result.lock)
    };
    lines.push(printable(&outcome));
    Ok(Outcome { json: json!(result), lines, report: Some(result.report) })
}

/// Converts `typed`, a path relative to the current folder, to one relative to the project root.
/// Returns `None` unless it names a file in the project.
fn project_relative_path(project: &Project, typed: &str) -> Option<String> {
    let (file, root) = (fs::canonicalize(typed).ok()?, fs::canonicalize(&project.root).ok()?);
    let relative = file.strip_prefix(root).ok()?;
    if !file.is_file() {
        return None;
    }
    relative.to_str().map(|path| path.replace(MAIN_SEPARATOR, "/"))
}

/// Records in the lock file what should happen to the map editor ids of art that was renamed,
/// deleted or shares its ids.
pub fn ids(project: &Project, arguments: Ids) -> Result<Outcome, Error> {
    let answer = match arguments {
        Ids::Move { old, new } => Answer::Move { old, new },
        Ids::Retire { name } => Answer::Retire(name),
        Ids::Renumber { name } => Answer::Renumber(name),
    };
    let report = tools::answer(project, &answer)?;
    let lines = vec!["The lock has the answer. Commit it.".into()];
    Ok(Outcome { json: json!(report), lines, report: Some(report) })
}

pub fn fix(project: &Project, dry_run: bool) -> Result<Outcome, Error> {
    let result = tools::fix(project, dry_run)?;
    let verb = if dry_run { "would mend" } else { "mended" };
    let mut lines = Vec::from_iter(result.mended.iter().map(|repair| repair_line(verb, repair)));
    lines.extend(result.refused.iter().map(|repair| repair_line("can't mend", repair)));
    let sections =
        Vec::from_iter(result.refused.iter().filter_map(|refused| refused.settings.as_deref()));
    if !sections.is_empty() {
        lines.push("\nTo leave that art as it is, paste this at the end of the settings:\n".into());
        lines.extend(sections.join("\n").lines().map(printable));
    }
    if result.report.has_errors() {
        lines.push("\nStill to mend:\n".into());
    }
    Ok(Outcome { json: json!(result), lines, report: Some(result.report) })
}

fn repair_line(verb: &str, repair: &Repair) -> String {
    printable(&format!("{verb} {}: {}", repair.file, repair.message))
}

pub fn template(project: &Project, arguments: Template) -> Result<Outcome, Error> {
    let mut guide = Guide::default();
    guide.footprint = arguments.footprint;
    guide.height = arguments.height;
    guide.terrain = arguments.terrain;
    guide.tile = arguments.tile;
    let files: Vec<_> =
        tools::template(project, &guide)?.iter().map(|f| f.display().to_string()).collect();
    let lines = files.iter().map(|file| printable(&format!("wrote {file}"))).collect();
    Ok(Outcome { json: json!({ "files": files }), lines, report: None })
}

pub fn draw(project: &Project, Draw { map, file, theme }: Draw) -> Result<Outcome, Error> {
    let map = project_relative_path(project, &map).unwrap_or(map);
    let report = tools::draw(project, &map, theme.as_deref(), &file)?;
    let lines = vec![printable(&format!("wrote {}", file.display()))];
    Ok(Outcome { json: json!(report), lines, report: Some(report) })
}

/// Explains the rule `name`, or lists all rules if there is no name.
pub fn explain(name: Option<&str>) -> Result<Outcome, Error> {
    let Some(name) = name else {
        let lines = Rule::ALL.iter().map(Rule::to_string).collect();
        return Ok(Outcome { json: json!({ "rules": Rule::ALL }), lines, report: None });
    };
    let rule: Rule = name.parse()?;
    let (level, text) = (rule.default_level(), rule.explanation().trim_end());
    let lines = vec![format!("{rule} (default: {level})\n\n{text}")];
    Ok(Outcome { json: json!({ "rule": rule, "level": level, "text": text }), lines, report: None })
}

pub fn completions(shell: Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "tilekiln", &mut script);
    let script = String::from_utf8_lossy(&script).into_owned();
    Outcome { json: json!({ "script": script }), lines: vec![script], report: None }
}
