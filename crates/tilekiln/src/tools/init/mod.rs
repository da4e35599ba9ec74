//! `tilekiln init`: settings under which a folder of art builds as it is.

mod draft;
mod folders;
mod tile;

use std::fs;

use serde::Serialize;
use tilekiln_runtime::{Grid, Size};

use super::write::create;
use crate::cache::Cache;
use crate::config::{self, SettingsText};
use crate::error::{Error, Result};
use crate::load::{self, Art};
use crate::{Project, Report, check, scan};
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

/// Writes settings that fit the project's art and, in a Cargo package, a `build.rs`. It overwrites
/// nothing.
///
/// # Errors
///
/// If the art does not tell the tile's size, or a file can't be written.
pub fn init(project: &Project, grid: GridChoice) -> Result<Initialised> {
    fs::create_dir_all(&project.assets).map_err(Error::io("create", &project.assets))?;
    let (mut created, mut advice) = (Vec::new(), Vec::new());
    let settings_file = project.config_file();
    if settings_file.exists() {
        let file = project.shown(&settings_file);
        advice.push(format!("{file} is kept as it is. For new settings, remove it and run again."));
    } else {
        let draft = project.on_threads(|| infer(project, grid))?;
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
    let report = Project { out: None, ..project.clone() }.check()?;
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
fn infer(project: &Project, choice: GridChoice) -> Result<Draft> {
    let with_art = |draft: &Draft, revise: &dyn Fn(&Art, Report) -> Result<Draft>| {
        let text = SettingsText::new(project.shown(&project.config_file()), &draft.text());
        let settings = config::parse(text, false)?;
        let inventory = scan::scan(scan::walk(&project.assets)?, project, &settings)?;
        let art = load::load(&inventory.sources, &settings, &Cache::transient())?;
        revise(&art, check::check(&art, &inventory, &settings)?.report)
    };
    let first =
        with_art(&Draft::default(), &|art, _| Ok(Draft::of(art, choose_grid(art, choice)?)))?;
    with_art(&first, &|art, report| Ok(first.excusing(&report, art)))
}

fn choose_grid(art: &Art, choice: GridChoice) -> Result<Option<Grid>> {
    Ok(match choice {
        GridChoice::Isometric(tile) => Some(Grid::isometric(tile)),
        GridChoice::Square(tile) => Some(Grid::square(tile)),
        GridChoice::Plain => None,
        GridChoice::Infer if art.assets.is_empty() => None,
        GridChoice::Infer => Some(tile::infer(&art.assets).ok_or_else(|| {
            let message = format!(
                "can't tell the tile size: fewer than {} sprites agree on an isometric base",
                tile::LEAST_AGREEING
            );
            Error::new(message).help(
                "give it, as in `--tile 64x32` or `--tile 16x16 --square`; \
                 for a plain atlas, pass `--no-grid`",
            )
        })?),
    })
}
