//! `tilekiln draw`: saves one picture of a map or a board, of any size.

use std::fs;
use std::path::Path;

use tilekiln_core::error::{Error, Result};
use tilekiln_core::finding::Report;
use tilekiln_core::paths::{displayed, resolved};
use tilekiln_core::wording::{did_you_mean, first_few};
use tilekiln_import::IdUse;
use tilekiln_model::catalog::{Catalog, Map};
use tilekiln_model::config::{DEFAULT_THEME, Settings};

use crate::pipeline::Pipeline;
use crate::project::Project;

/// Saves a PNG of a map or a board as `file`, and returns the findings about the art. `map` is its
/// name, or the path of its file. With no `theme`, the art is shown as it is drawn. Art with errors is
/// drawn all the same.
///
/// # Errors
///
/// Fails if there is no such map or theme, a sprite fits on no page, or `file` is not named as a PNG
/// or would be taken for art.
pub fn draw(project: &Project, map: &str, theme: Option<&str>, file: &Path) -> Result<Report> {
    let settings = project.settings()?;
    project.require_settings()?;
    refuse_wrong_file(project, &settings, file)?;
    let theme = baked_theme(&settings, theme)?;
    let (report, png) = Pipeline::new(project.clone())?.run(&settings, |run| {
        let resolved = run.import_and_resolve(&run.scan()?, project.lock()?, IdUse::Read)?;
        run.draw(&resolved, find_map(&resolved.catalog, map)?, theme)
    })?;
    let png = png.ok_or_else(|| {
        Error::usage("nothing can be drawn while a sprite is too large for a page")
            .help(format!("mend what `{}` reports first", settings.commands.plain("check")))
    })?;
    fs::create_dir_all(resolved(file).parent().unwrap_or(file))
        .and_then(|()| fs::write(file, png))
        .map_err(Error::io("write", file))?;
    Ok(report)
}

/// Fails if writing `file` could destroy a map or some art, or would add a sprite to the project.
fn refuse_wrong_file(project: &Project, settings: &Settings, file: &Path) -> Result<()> {
    if !file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        return Err(Error::usage(format!("{} is not the name of a PNG", displayed(file)))
            .help("give one map, and then a file that ends in .png"));
    }
    let is_in = |folder: &Path| resolved(file).starts_with(resolved(folder));
    if is_in(&project.art_folder(settings)) && !is_in(&project.out_folder(settings)) {
        return Err(Error::usage(format!("{} is inside the art", displayed(file)))
            .help("save it in the output folder or elsewhere, or it would be packed as a sprite"));
    }
    Ok(())
}

/// Returns the theme that was asked for, or else the default one or the first that is baked.
fn baked_theme<'a>(settings: &'a Settings, wanted: Option<&str>) -> Result<&'a str> {
    let baked = settings.themes.iter().filter(|theme| theme.bake);
    let names = Vec::from_iter(baked.map(|theme| theme.name.as_str()));
    match (names.iter().find(|name| **name == wanted.unwrap_or(DEFAULT_THEME)), wanted) {
        (Some(name), _) => Ok(name),
        (None, None) => Ok(names[0]),
        (None, Some(wanted)) => Err(unknown("baked theme", wanted, &names)),
    }
}

fn find_map<'a>(catalog: &'a Catalog, wanted: &str) -> Result<&'a Map> {
    if let Some(map) = catalog.maps.iter().find(|map| map.name == wanted) {
        return Ok(map);
    }
    let in_file = Vec::from_iter(catalog.maps.iter().filter(|map| &*map.origin.file == wanted));
    match in_file[..] {
        [map] => Ok(map),
        [] => Err(unknown(
            "map or board",
            wanted,
            &Vec::from_iter(catalog.maps.iter().map(|map| &*map.name)),
        )),
        _ => {
            let names = first_few(in_file.iter().map(|map| &*map.name));
            Err(Error::usage(format!("{wanted} has several maps"))
                .help(format!("choose from {names}")))
        }
    }
}

fn unknown(kind: &str, wanted: &str, names: &[&str]) -> Error {
    let choices = || match names {
        [] => "name your maps in a `[[maps]]` section of the settings".to_owned(),
        _ => format!("choose from {}", first_few(names.iter().copied())),
    };
    Error::usage(format!("no {kind} is named `{wanted}`"))
        .help(did_you_mean(wanted, names.iter().copied()).unwrap_or_else(choices))
}
