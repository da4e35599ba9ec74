//! The stages, in order.

use crate::config::Settings;
use crate::error::Result;
use crate::publish::Output;
use crate::{Project, Report, bake, check, export, load, pack, scan, theme};

pub fn check(project: &Project, settings: &Settings) -> Result<Report> {
    let inventory = scan::scan(scan::walk(&project.assets)?, project, settings)?;
    let art = load::load(&inventory.sources, settings);
    Ok(check::check(&art, &inventory, settings)?.report)
}

pub fn build(project: &Project, settings: &Settings, output: &mut Output) -> Result<Report> {
    let inventory = scan::scan(scan::walk(&project.assets)?, project, settings)?;
    let art = load::load(&inventory.sources, settings);
    let checked = check::check(&art, &inventory, settings)?;
    if checked.report.has_errors() {
        return Ok(checked.report);
    }
    let themes = theme::resolve(settings);
    let baked = bake::bake(&art.assets, &themes, settings.grid);
    let layout = pack::pack(&baked.sprites, &settings.atlas);
    let files = export::export(baked, &layout, checked.boards, &themes, settings, output)?;
    output.replace_all(&files)?;
    Ok(checked.report)
}
