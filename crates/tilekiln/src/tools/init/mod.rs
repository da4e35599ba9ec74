//! `tilekiln init`: infers settings under which a folder of art builds without changes.

mod bases;
mod cells;
mod draft;
mod facings;
mod files;
mod footprints;
mod generalise;
mod grid;
mod maps;
mod margins;
mod pieces;
mod print;
mod repetition;
mod sheets;
mod slopes;
mod source;
mod survey;
mod waivers;

use std::fs;
use std::path::PathBuf;

use serde::Serialize;
use tilekiln_core::error::{Error, Result};
use tilekiln_core::finding::Report;
use tilekiln_model::config::{self, Compression, Settings, SettingsText};
use tilekiln_runtime::manifest::PageFormat;
use tilekiln_runtime::{Grid, Size};

use super::places;
use super::write::create;
use crate::pipeline::Pipeline;
use crate::project::Project;
use draft::Draft;
pub use draft::{Question, UNSURE};
pub use generalise::globs_for;
use maps::Maps;
use survey::ArtProbe;

/// Settings of more lines than this are inferred again, with fewer exceptions.
const PAGE_LINES: usize = 120;
/// The values of [`Draft::thrift`] to try in turn.
const THRIFTS: [u32; 4] = [0, 2, 4, 8];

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
    /// The grid of hexagons that the sprites are drawn for.
    Hexagonal,
    /// This grid.
    Exact(Grid),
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
    /// What could not be told from the art, each with all the files that it is about.
    pub questions: Vec<Question>,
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
    let cargo = cargo_manifest(project);
    let (mut created, mut advice, mut questions) = (Vec::new(), Vec::new(), Vec::new());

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
        let start = first_draft(project);
        let folder = project.root.join(&start.source.folder);
        fs::create_dir_all(&folder).map_err(Error::io("create", &folder))?;
        let probe = ArtProbe { pipeline: &pipeline, project };
        let (draft, text) = infer_a_page(probe, &start, grid)?;
        // Settings that a build would refuse, such as two themes with one folder, are not written.
        config::parse(SettingsText::new(project.shown(&settings_file), &text), false)?;
        create(&settings_file, text.as_bytes())?;
        created.push(project.shown(&settings_file));
        advice.push(print::summary(&draft));
        questions = draft.questions;
    }

    if cargo.contains_key("package") {
        if create(&project.root.join("build.rs"), BUILD_SCRIPT.as_bytes())? {
            created.push("build.rs".into());
        } else {
            advice.push("build.rs is kept: see that it calls `tilekiln::build()`.".into());
        }
        let features =
            features_for(ArtProbe { pipeline: &pipeline, project }, &project.settings()?)?;
        advice.extend(lines_to_add(&cargo, &features));
    }
    let report = pipeline.check()?;
    if !project.lock_file().exists() {
        advice.push("Once the art stands where it should, run `tilekiln accept` and commit the lock: from then on, any sprite that moves fails the check.".into());
    }
    Ok(Initialised { created, advice, questions, report })
}

/// Returns the project's `Cargo.toml`, which is empty if there is none.
fn cargo_manifest(project: &Project) -> toml::Table {
    let text = fs::read_to_string(project.root.join("Cargo.toml")).unwrap_or_default();
    text.parse().unwrap_or_default()
}

/// Returns a draft that has only the art folder.
fn first_draft(project: &Project) -> Draft {
    let source = source::find(project, cargo_manifest(project).contains_key("package"));
    Draft { source, ..Draft::default() }
}

/// Returns the folder that [`init`] would take the art from.
pub(super) fn art_folder(project: &Project) -> PathBuf {
    project.root.join(first_draft(project).source.folder)
}

/// Returns the settings that name that folder.
pub(super) fn source_key(project: &Project) -> String {
    first_draft(project).source.key()
}

/// Returns the grid that [`GridChoice::Infer`] would choose.
pub(super) fn likely_grid(pipeline: &Pipeline, project: &Project) -> Result<Option<Grid>> {
    Ok(infer_grid(ArtProbe { pipeline, project }, &first_draft(project), GridChoice::Infer)?.grid)
}

/// Returns the settings that [`init`] would write.
pub(super) fn inferred_settings(
    pipeline: &Pipeline,
    project: &Project,
    grid: GridChoice,
) -> Result<String> {
    Ok(infer_a_page(ArtProbe { pipeline, project }, &first_draft(project), grid)?.1)
}

/// Returns the Cargo features that a build script needs for these settings and their art.
fn features_for(probe: ArtProbe, settings: &Settings) -> Result<Vec<&'static str>> {
    let Settings { atlas, maps, .. } = settings;
    let needs_images = probe.look(settings, |survey| {
        let mut drawings = survey.context.catalog.artworks().flat_map(|artwork| {
            let channels = artwork.channels.iter().map(|(_, drawing)| drawing);
            [&artwork.original].into_iter().chain(&artwork.replacements).chain(channels)
        });
        Ok(drawings.any(|drawing| drawing.art.file.feature == Some("images")))
    })?;
    let has = |format| atlas.formats.contains(&format);
    let features = [
        ("best", atlas.compression == Compression::Best),
        ("gpu", has(PageFormat::Bc7) || has(PageFormat::Astc)),
        ("images", needs_images),
        ("maps", !maps.is_empty()),
        ("scaling", atlas.has_other_sizes()),
        ("webp", has(PageFormat::Webp)),
    ];
    Ok(features
        .into_iter()
        .filter(|&(_, is_needed)| is_needed)
        .map(|(feature, _)| feature)
        .collect())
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

/// Returns the most exact draft that fits on a page, or else the shortest, with its text.
fn infer_a_page(probe: ArtProbe, start: &Draft, choice: GridChoice) -> Result<(Draft, String)> {
    let mut drafts = Vec::new();
    for thrift in THRIFTS {
        let draft = infer(probe, Draft { thrift, ..start.clone() }, choice)?;
        let text = print::settings_text(&draft);
        if text.lines().count() <= PAGE_LINES {
            return Ok((draft, text));
        }
        drafts.push((draft, text));
    }
    Ok(drafts
        .into_iter()
        .min_by_key(|(_, text)| text.lines().count())
        .expect("some thrift is tried"))
}

/// Runs the first inference steps, which choose the files and the grid.
fn infer_grid(probe: ArtProbe, draft: &Draft, choice: GridChoice) -> Result<Draft> {
    probe.revise(&probe.revise(draft, files::infer)?, |survey, draft| {
        let maps = Maps::find(survey);
        grid::choose(survey, &maps, choice, draft)?;
        maps.add_to(draft);
        Ok(())
    })
}

/// Runs the inference steps. Each inspects the art under the settings so far, and adds to them.
fn infer(probe: ArtProbe, draft: Draft, choice: GridChoice) -> Result<Draft> {
    let draft = probe.revise(&infer_grid(probe, &draft, choice)?, grid::infer_scales)?;
    let draft = probe.revise(&draft, sheets::infer)?;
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
        slopes::infer(survey, draft)
    })?;
    probe.revise(&draft, waivers::infer)
}
