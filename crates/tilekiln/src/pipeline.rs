//! The stages, in order.

use crate::cache::Cache;
use crate::config::{Export, Settings};
use crate::digest::Digest;
use crate::error::Result;

use crate::publish::Output;
use crate::scan::Found;
use crate::{Project, Report, bake, check, export, load, pack, scan, theme};

/// Publishes the report alone, and only if there is an output.
pub fn check(
    project: &Project,
    settings: &Settings,
    output: Option<&mut Output>,
) -> Result<Report> {
    let inventory = scan::scan(scan::walk(&project.assets)?, project, settings)?;
    let art = load::load(&inventory.sources, settings, &Cache::transient())?;
    let checked = check::check(&art, &inventory, settings)?;
    if let Some(output) = output {
        output.add(&[export::report(&checked, settings.grid, output)?])?;
    }
    Ok(checked.report)
}

pub fn build(project: &Project, settings: &Settings, output: &mut Output) -> Result<Report> {
    project.progress.begin("scan", 0);
    let found = scan::walk(&project.assets)?;
    let inputs = digest_of_inputs(&found, project, settings);
    if let Some(report) = inputs.and_then(|inputs| already_published(inputs, output)) {
        return Ok(report);
    }
    let report = run_stages(found, project, settings, output)?;
    if let (Some(inputs), false) = (inputs, report.has_errors()) {
        let json = serde_json::to_string(&report).expect("a report's keys are all text");
        output.cache.builds.insert(inputs, (json, output.files()));
    }
    output.cache.save();
    Ok(report)
}

fn run_stages(
    found: Vec<Found>,
    project: &Project,
    settings: &Settings,
    output: &mut Output,
) -> Result<Report> {
    let (cache, progress) = (&output.cache, &project.progress);
    let inventory = scan::scan(found, project, settings)?;

    progress.begin("load", inventory.sources.len());
    let art = load::load(&inventory.sources, settings, cache)?;

    progress.begin("check", 0);
    let checked = check::check(&art, &inventory, settings)?;
    let report_page = export::report(&checked, settings.grid, output)?;
    if checked.report.has_errors() {
        let mut files = vec![report_page];
        if settings.exports.contains(&Export::Preview) {
            files.extend(export::preview::failure(Ok(&checked.report), output)?);
        }
        output.add(&files)?;
        return Ok(checked.report);
    }

    progress.begin("bake", 0);
    let themes = theme::resolve(settings);
    let baked = bake::bake(&art, &themes, settings, &cache.tiles);

    progress.begin("pack", 0);
    let layout = pack::pack(&baked, settings, &cache.layouts);

    progress.begin("export", themes.len() * layout.pages.len());
    let mut files = export::export(baked, &layout, &checked, &themes, settings, output)?;
    files.push(report_page);

    progress.begin("publish", 0);
    output.replace_all(&files)?;
    Ok(checked.report)
}

/// `None` while any file is too fresh for its stamp to be trusted.
fn digest_of_inputs(found: &[Found], project: &Project, settings: &Settings) -> Option<Digest> {
    let options = (project.shown(&project.assets), project.deny_warnings);
    let is_settled = found.iter().all(|file| file.stamp.is_some());
    is_settled.then(|| Digest::of((found, &settings.text, options)))
}

fn already_published(inputs: Digest, output: &Output) -> Option<Report> {
    let (report, files) = output.cache.builds.get(inputs)?;
    (files == output.files()).then(|| serde_json::from_str(&report).ok())?
}
