//! Each command, as a call to the library and the words for its result.

use std::fs;
use std::mem::ManuallyDrop;

use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;
use tilekiln::tools::{self, Answer, GridChoice, Guide, Pipeline, Repair, Selection};
use tilekiln::{Error, Project, Rule};

use crate::arguments::{Arguments, Ids, Init, Template};
use crate::print::{Outcome, aside, printable};
use crate::progress;

pub fn build(project: &Project, timings: bool) -> Result<Outcome, Error> {
    // The process is about to end, which frees the decoded pictures more quickly than dropping them does.
    let mut pipeline = ManuallyDrop::new(Pipeline::new(project.clone())?);
    let report = progress::build(&mut pipeline, &project.progress)?;
    if timings {
        aside(&progress::timings(&project.progress));
    }
    Ok(report.into())
}

pub fn init(project: &Project, arguments: &Init) -> Result<Outcome, Error> {
    let grid = match *arguments {
        Init { tile: Some(tile), square: true, .. } => GridChoice::Square(tile),
        Init { tile: Some(tile), .. } => GridChoice::Isometric(tile),
        Init { no_grid: true, .. } => GridChoice::Plain,
        _ => GridChoice::Infer,
    };
    let done = tools::init(project, grid)?;
    let created = done.created.iter().map(|file| printable(&format!("created {file}")));
    let lines = created.chain(done.advice.iter().cloned()).collect();
    Ok(Outcome { json: json!(done), lines, report: Some(done.report) })
}

pub fn accept(
    project: &Project,
    globs: Vec<String>,
    only_new: bool,
    theme: Option<String>,
) -> Result<Outcome, Error> {
    let mut selection = Selection::default();
    selection.globs =
        globs.into_iter().map(|typed| file_in(project, &typed).unwrap_or(typed)).collect();
    selection.only_new = only_new;
    selection.theme = theme;
    let done = tools::accept(project, &selection)?;

    // What is approved is worth reading, and what is only recorded is not.
    let approved = [("move", &done.moved), ("new drawing", &done.redrawn)];
    let approved = approved.iter().flat_map(|(what, names)| {
        names.iter().map(move |name| printable(&format!("approved the {what} of {name}")))
    });
    let counts = [
        ("new", &done.new),
        ("renamed", &done.renamed),
        ("moved", &done.moved),
        ("redrawn", &done.redrawn),
        ("removed", &done.removed),
    ];
    let counts = counts.map(|(kind, names)| format!("{} {kind}", names.len())).join(", ");
    let lines =
        approved.chain([printable(&format!("{}: {counts}. Commit it.", done.lock))]).collect();
    Ok(Outcome { json: json!(done), lines, report: Some(done.report) })
}

/// The path from the project's folder, if what was typed leads to a file from the current one.
fn file_in(project: &Project, typed: &str) -> Option<String> {
    let (file, root) = (fs::canonicalize(typed).ok()?, fs::canonicalize(&project.root).ok()?);
    file.strip_prefix(root).ok().filter(|_| file.is_file())?.to_str().map(String::from)
}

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
    let done = tools::fix(project, dry_run)?;
    let say =
        |verb, repair: &Repair| printable(&format!("{verb} {}: {}", repair.file, repair.message));
    let mended = done.mended.iter().map(|r| say(if dry_run { "would mend" } else { "mended" }, r));
    let mut lines: Vec<_> =
        mended.chain(done.refused.iter().map(|r| say("can't mend", r))).collect();
    let sections =
        Vec::from_iter(done.refused.iter().filter_map(|refused| refused.settings.as_deref()));
    if !sections.is_empty() {
        lines.push("\nTo leave that art as it is, paste this at the end of the settings:\n".into());
        lines.extend(sections.join("\n").lines().map(printable));
    }
    if done.report.has_errors() {
        lines.push("\nStill to mend:\n".into());
    }
    Ok(Outcome { json: json!(done), lines, report: Some(done.report) })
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
