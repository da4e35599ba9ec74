//! The `[[maps]]` sections, which select the maps to check and build. A cell's occlusion
//! depth is the number of tall cells straight below it on the screen.

use std::ops::Range;

use serde::Deserialize;
use tilekiln_core::error::Result;
use tilekiln_core::finding::Rule;
use tilekiln_core::names::case_folded;
use tilekiln_runtime::{Direction, Grid};

use super::value::{OneOrMany, Spanned, Waiver, Within};
use super::{Glob, SettingsText};

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct MapSection {
    /// A glob for the paths of Tiled maps and LDtk projects under the folder of art, or a list of them.
    r#match: Spanned<OneOrMany<Glob>>,
    /// The greatest occlusion depth that a cell may have: the number of cells straight below it on
    /// the screen that are at least one block high. Default: no limit.
    max_occlusion: Option<Spanned<Within<0, 4096>>>,
    /// A glob for the names of the layers whose sprites may not share ground, or a list of them.
    no_overlap: Option<Spanned<OneOrMany<Glob>>>,
    /// Rules waived for these maps.
    allow: Option<Vec<Waiver>>,
}

/// The combined settings of the sections that match one map.
#[derive(Clone)]
pub struct MapSettings<'a> {
    pub max_occlusion: Option<i32>,
    pub no_overlap: Option<&'a Spanned<OneOrMany<Glob>>>,
    pub allow: Vec<Rule>,
}

impl MapSection {
    /// Builds a section that has only `match`. The error says what is wrong with a glob.
    pub fn new(globs: &[String]) -> Result<Self, String> {
        let globs = globs.iter().cloned().map(Glob::try_from).collect::<Result<_, _>>()?;
        let r#match = Spanned::unwritten(OneOrMany::List(globs));
        Ok(Self { r#match, max_occlusion: None, no_overlap: None, allow: None })
    }

    pub fn globs(&self) -> &[Glob] {
        self.r#match.get_ref().as_slice()
    }

    pub fn span(&self) -> Range<usize> {
        self.r#match.span()
    }

    pub fn no_overlap(&self) -> Option<&Spanned<OneOrMany<Glob>>> {
        self.no_overlap.as_ref()
    }
}

impl Glob {
    /// Whether the glob selects `path` as a map. Most JSON files are not maps, so they match only a
    /// glob that ends in `.json`.
    pub fn matches_map(&self, path: &str) -> bool {
        let is_json = |text: &str| case_folded(text).ends_with(".json");
        self.matches(path) && (!is_json(path) || is_json(&self.typed))
    }
}

impl<'a> MapSettings<'a> {
    /// Combines the sections that match `path`, or returns `None` if none does. Later sections
    /// override earlier ones, key by key.
    pub fn of(path: &str, sections: &'a [MapSection]) -> Option<Self> {
        let matches =
            |section: &&MapSection| section.globs().iter().any(|glob| glob.matches_map(path));
        let latest_first = Vec::from_iter(sections.iter().rev().filter(matches));
        if latest_first.is_empty() {
            return None;
        }
        let waivers = latest_first.iter().find_map(|section| section.allow.as_ref());
        Some(Self {
            max_occlusion: latest_first
                .iter()
                .find_map(|section| Some(section.max_occlusion.as_ref()?.get_ref().0)),
            no_overlap: latest_first.iter().find_map(|section| section.no_overlap()),
            allow: waivers.into_iter().flatten().map(|waiver| waiver.0).collect(),
        })
    }
}

/// Checks that the project has the cargo feature and the grid that its map sections need.
pub fn validate(sections: &[MapSection], grid: Option<Grid>, text: &SettingsText) -> Result<()> {
    for section in sections {
        text.require_feature("maps", cfg!(feature = "maps"), section.span())?;
        let Some(grid) = grid else {
            let help = "add `[grid]` with the maps' `shape` and `tile = [width, height]`";
            return Err(text.error(section.span(), "a map needs a grid").help(help));
        };
        // Only on an isometric grid is the viewer to the south-east.
        if let Some(cap) = &section.max_occlusion
            && grid.toward_viewer() != Direction::SouthEast
        {
            return Err(text
                .error(cap.span(), "occlusion is measured on an isometric grid")
                .help("remove the key"));
        }
    }
    Ok(())
}
