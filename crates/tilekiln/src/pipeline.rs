//! The stages, in order.

use crate::config::Settings;
use crate::error::Result;
use crate::publish::Output;
use crate::{Project, Report, bake, check, export, load, pack, scan, theme};

/// Publishes the report alone, and only if there is an output.
pub fn check(
    project: &Project,
    settings: &Settings,
    output: Option<&mut Output>,
) -> Result<Report> {
    let inventory = scan::scan(scan::walk(&project.assets)?, project, settings)?;
    let art = load::load(&inventory.sources, settings);
    let checked = check::check(&art, &inventory, settings)?;
    if let Some(output) = output {
        output.add(&[export::report(&checked, settings.grid, output)?])?;
    }
    Ok(checked.report)
}

pub fn build(project: &Project, settings: &Settings, output: &mut Output) -> Result<Report> {
    let inventory = scan::scan(scan::walk(&project.assets)?, project, settings)?;
    let art = load::load(&inventory.sources, settings);
    let checked = check::check(&art, &inventory, settings)?;
    let report_page = export::report(&checked, settings.grid, output)?;
    if checked.report.has_errors() {
        output.add(&[report_page])?;
        return Ok(checked.report);
    }
    let themes = theme::resolve(settings);
    let baked = bake::bake(&art.assets, &themes, settings.grid);
    let layout = pack::pack(&baked.sprites, &settings.atlas);
    let mut files = export::export(baked, &layout, checked.boards, &themes, settings, output)?;
    files.push(report_page);
    output.replace_all(&files)?;
    Ok(checked.report)
}
