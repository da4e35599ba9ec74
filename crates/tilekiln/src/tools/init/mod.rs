//! `tilekiln init`: infers settings under which a folder of art builds without changes.

mod bases;
mod draft;
mod facings;
mod footprints;
mod generalise;
mod maps;
mod margins;
mod pieces;
mod print;
mod sheets;
mod source;
mod survey;

mod waivers;

use std::fs;

use serde::Serialize;
use tilekiln_core::error::{Error, Result};
use tilekiln_core::finding::Report;
use tilekiln_model::base::infer_grid;
use tilekiln_model::config::{self, Compression, Settings, SettingsText};
use tilekiln_runtime::manifest::PageFormat;
use tilekiln_runtime::{Grid, Size};

use super::places;
use super::write::create;
use crate::pipeline::Pipeline;
use crate::project::Project;
use draft::Draft;
use maps::Maps;
use survey::{ArtProbe, Survey};

const BUILD_SCRIPT: &str = "fn main() {\n    tilekiln::build();\n}\n";

/// The grid that [`init`] is to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GridChoice {
    /// The grid of the project's maps, or else the isometric grid that fits the sprites' bases (the
    /// diamonds of ground that they stand on).
    Infer,
    /// An isometric grid with this tile size.
    Isometric(Size),
    /// A square grid with this tile size.
    Square(Size),
    /// No grid: the art is only packed into an atlas.
    Plain,
}

/// What [`init`] did.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Initialised {
    /// The files that were created, relative to the project root.
    pub created: Vec<String>,
    /// Messages for the user: what was decided or left alone, and what is left to do.
    pub advice: Vec<String>,
    /// The result of checking the art under the settings.
    #[serde(flatten)]
    pub report: Report,
}

/// Writes settings that fit the project's art and, in a Cargo package, a `build.rs`. It overwrites
/// nothing.
///
/// # Errors
///
/// Fails if the tile size can't be inferred from the art, or a file can't be written.
pub fn init(project: &Project, grid: GridChoice) -> Result<Initialised> {
    let cargo = fs::read_to_string(project.root.join("Cargo.toml")).unwrap_or_default();
    let cargo = cargo.parse::<toml::Table>().unwrap_or_default();
    let (mut created, mut advice) = (Vec::new(), Vec::new());

    let mut without_report = project.clone();
    without_report.out = None;
    let mut pipeline = Pipeline::new(without_report)?;
    let settings_file = project.config_file();
    if settings_file.exists() {
        let art = places(project).assets;
        fs::create_dir_all(&art).map_err(Error::io("create", &art))?;
        let file = project.shown(&settings_file);
        advice.push(format!("{file} is kept as it is. For new settings, remove it and run again."));
    } else {
        let source = source::find(project, cargo.contains_key("package"));
        let folder = project.root.join(&source.folder);
        fs::create_dir_all(&folder).map_err(Error::io("create", &folder))?;
        let draft = infer(
            ArtProbe { pipeline: &pipeline, project },
            Draft { source, ..Draft::default() },
            grid,
        )?;
        let text = print::settings_text(&draft);
        // Settings that a build would refuse, such as two themes with one folder, are not written.
        config::parse(SettingsText::new(project.shown(&settings_file), &text), false)?;
        create(&settings_file, text.as_bytes())?;
        created.push(project.shown(&settings_file));
        advice.push(print::summary(&draft, &text));
    }

    if cargo.contains_key("package") {
        if create(&project.root.join("build.rs"), BUILD_SCRIPT.as_bytes())? {
            created.push("build.rs".into());
        } else {
            advice.push("build.rs is kept: see that it calls `tilekiln::build()`.".into());
        }
        advice.extend(lines_to_add(&cargo, &features_for(&project.settings()?)));
    }
    let report = pipeline.check()?;
    if !project.lock_file().exists() {
        advice.push("Once the art stands where it should, run `tilekiln accept` and commit the lock: from then on, any sprite that moves fails the check.".into());
    }
    Ok(Initialised { created, advice, report })
}

/// Returns the Cargo features that a build script needs for these settings.
fn features_for(Settings { atlas, maps, .. }: &Settings) -> Vec<&'static str> {
    let has = |format| atlas.formats.contains(&format);
    let features = [
        ("best", atlas.compression == Compression::Best),
        ("gpu", has(PageFormat::Bc7) || has(PageFormat::Astc)),
        ("maps", !maps.is_empty()),
        ("scaling", atlas.has_other_sizes()),
        ("webp", has(PageFormat::Webp)),
    ];
    features.into_iter().filter(|&(_, is_needed)| is_needed).map(|(feature, _)| feature).collect()
}

/// Returns advice on what to add to `Cargo.toml`: dependencies, features and a build profile. The
/// profile is advised even if the file has one.
fn lines_to_add(cargo: &toml::Table, features: &[&str]) -> impl Iterator<Item = String> {
    let dependencies = concat!(
        "Add these lines to Cargo.toml, with the URL that you installed tilekiln from:\n\n",
        include_str!("dependencies.toml")
    );
    let profile = concat!(
        "To bake much art quickly, add these lines to Cargo.toml:\n\n",
        include_str!("profile.toml")
    );
    let key = format!("features = {features:?}");
    let dependencies =
        match (cargo.get("build-dependencies").and_then(|all| all.get("tilekiln")), features) {
            (None, []) => Some(dependencies.into()),
            (None, _) => {
                Some(dependencies.replace("tilekiln = { ", &format!("tilekiln = {{ {key}, ")))
            }
            (Some(_), []) => None,
            (Some(_), _) => Some(format!("See that tilekiln has `{key}` in Cargo.toml.")),
        };
    dependencies.into_iter().chain([profile.into()])
}

/// Runs the inference steps. Each inspects the art under the settings so far, and adds to them.
fn infer(probe: ArtProbe, draft: Draft, choice: GridChoice) -> Result<Draft> {
    let draft = probe.revise(&draft, sheets::find_files)?;
    let draft = probe.revise(&draft, |survey, draft| {
        let maps = Maps::find(survey);
        draft.grid = choose_grid(survey, &maps, choice)?;
        maps.add_to(draft);
        Ok(())
    })?;
    let draft = probe.revise(&draft, sheets::find_grids)?;
    let draft = probe.revise(&draft, |survey, draft| {
        if let Some(grid) = draft.grid.filter(|grid| grid.has_bases()) {
            let footprints = footprints::infer(&survey.sprites, grid, draft);
            let placements = margins::infer(&survey.sprites, footprints, grid, draft);
            bases::infer(&survey.sprites, placements, grid, draft);
        }
        Ok(())
    })?;
    let draft = pieces::infer(probe, &draft)?;
    let draft = probe.revise(&draft, |survey, draft| {
        facings::infer(survey, draft);
        Ok(())
    })?;
    probe.revise(&draft, waivers::infer)
}

/// Returns the grid to write, or `None` for a plain atlas, which is also what is inferred if there
/// are no sprites. Fails if neither the maps nor the sprites' bases show a grid.
fn choose_grid(survey: &Survey, maps: &Maps, choice: GridChoice) -> Result<Option<Grid>> {
    let undecided = || {
        let message = "can't tell the tile size: too few sprites agree on an isometric base";
        Error::usage(message).help(
            "give it, as in `--tile 64x32` or `--tile 16x16 --square`; \
             for a plain atlas, pass `--no-grid`",
        )
    };
    Ok(match choice {
        GridChoice::Isometric(tile) => Some(Grid::isometric(tile)),
        GridChoice::Square(tile) => Some(Grid::square(tile)),
        GridChoice::Plain => None,
        GridChoice::Infer if survey.sprites.is_empty() => None,
        GridChoice::Infer => {
            let art =
                Vec::from_iter(survey.sprites.iter().map(|sprite| (sprite.folder(), sprite.art)));
            Some(maps.grid().or_else(|| infer_grid(&art)).ok_or_else(undecided)?)
        }
    })
}
