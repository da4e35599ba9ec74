//! `tilekiln init`: settings under which a folder of art builds as it is.

mod draft;
mod folders;
mod tile;

use std::fs;

use serde::Serialize;
use tilekiln_runtime::{Grid, Size};

use super::places;
use super::write::create;
use crate::check::{Evidence, check};
use crate::config::{self, SettingsText};
use crate::error::{Error, Result};
use crate::finding::Report;
use crate::picture::Measurements;
use crate::pipeline::Pipeline;
use crate::project::Project;
use crate::resolve::Resolved;
use draft::Draft;

const BUILD_SCRIPT: &str = "fn main() {\n    tilekiln::build();\n}\n";

/// The grid that [`init`] is to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GridChoice {
    /// The isometric one that the art's bases agree on.
    Infer,
    /// An isometric one with this tile.
    Isometric(Size),
    /// A square one with this tile.
    Square(Size),
    /// None: a plain atlas.
    Plain,
}

/// What [`init`] did.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Initialised {
    /// The files that it created, from the project's folder.
    pub created: Vec<String>,
    /// What it decided or left alone, and what is left to do.
    pub advice: Vec<String>,
    /// How the art fares under the settings.
    #[serde(flatten)]
    pub report: Report,
}

/// A sprite, as far as settings are inferred from it.
struct Specimen<'a> {
    /// As findings name it.
    file: &'a str,
    /// From the folder of art.
    path: &'a str,
    art: &'a Measurements,
}

/// Writes settings that fit the project's art and, in a Cargo package, a `build.rs`. It overwrites
/// nothing.
///
/// # Errors
///
/// If the art does not tell the tile's size, or a file can't be written.
pub fn init(project: &Project, grid: GridChoice) -> Result<Initialised> {
    let art = places(project).assets;
    fs::create_dir_all(&art).map_err(Error::io("create", &art))?;
    let (mut created, mut advice) = (Vec::new(), Vec::new());
    let mut without_report = project.clone();
    without_report.out = None;
    let mut pipeline = Pipeline::new(without_report)?;
    let settings_file = project.config_file();
    if settings_file.exists() {
        let file = project.shown(&settings_file);
        advice.push(format!("{file} is kept as it is. For new settings, remove it and run again."));
    } else {
        let draft = infer(&pipeline, project, grid)?.for_art_in(project.shown(&project.assets));
        create(&settings_file, draft.text().as_bytes())?;
        created.push(project.shown(&settings_file));
        advice.push(draft.summary());
    }

    let cargo = fs::read_to_string(project.root.join("Cargo.toml")).unwrap_or_default();
    let cargo = cargo.parse::<toml::Table>().unwrap_or_default();
    if cargo.contains_key("package") {
        match create(&project.root.join("build.rs"), BUILD_SCRIPT.as_bytes())? {
            true => created.push("build.rs".into()),
            false => advice.push("build.rs is kept: see that it calls `tilekiln::build()`.".into()),
        }
        advice.extend(lines_to_add(&cargo));
    }
    let report = pipeline.check()?;
    Ok(Initialised { created, advice, report })
}

fn lines_to_add(cargo: &toml::Table) -> impl Iterator<Item = String> {
    let dependencies = concat!(
        "Add these lines to Cargo.toml, with the URL that you installed tilekiln from:\n\n",
        include_str!("dependencies.toml")
    );
    let profile = concat!(
        "To bake much art quickly, add these lines to Cargo.toml:\n\n",
        include_str!("profile.toml")
    );
    let is_added = cargo.get("build-dependencies").is_some_and(|all| all.get("tilekiln").is_some());
    (!is_added).then_some(dependencies).into_iter().chain([profile]).map(String::from)
}

/// Drafts settings from the pixels, judges the art under them, and excuses what is left.
fn infer(pipeline: &Pipeline, project: &Project, choice: GridChoice) -> Result<Draft> {
    let revise =
        |draft: &Draft, step: &(dyn Sync + Fn(&Evidence, &[Specimen]) -> Result<Draft>)| {
            let text = SettingsText::new(project.shown(&project.config_file()), &draft.text());
            pipeline.run(&config::parse(text, false)?, |run| {
                let Resolved { catalog, problems } = run.resolve(&run.scan()?)?;
                let folder = run.art_folder();
                let specimens = catalog.artworks().map(|artwork| Specimen {
                    file: &artwork.origin().file,
                    path: folder.path_of(artwork.origin()),
                    art: &artwork.original.measurements,
                });
                let evidence = Evidence::gather(&catalog, problems, run.settings, run.store)?;
                step(&evidence, &Vec::from_iter(specimens))
            })
        };
    let first = revise(&Draft::default(), &|evidence, art| {
        Ok(Draft::of(art, &evidence.problems, choose_grid(art, choice)?))
    })?;
    revise(&first, &|evidence, art| Ok(first.excusing(&check(evidence).report, art)))
}

fn choose_grid(art: &[Specimen], choice: GridChoice) -> Result<Option<Grid>> {
    Ok(match choice {
        GridChoice::Isometric(tile) => Some(Grid::isometric(tile)),
        GridChoice::Square(tile) => Some(Grid::square(tile)),
        GridChoice::Plain => None,
        GridChoice::Infer if art.is_empty() => None,
        GridChoice::Infer => Some(tile::infer(art).ok_or_else(|| {
            let message = format!(
                "can't tell the tile size: fewer than {} sprites agree on an isometric base",
                tile::LEAST_AGREEING
            );
            Error::usage(message).help(
                "give it, as in `--tile 64x32` or `--tile 16x16 --square`; \
                 for a plain atlas, pass `--no-grid`",
            )
        })?),
    })
}
