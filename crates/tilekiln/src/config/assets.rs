//! `[[assets]]`: sections that match files, and what they add up to for one file.

use std::ops::Range;

use serde::Deserialize;
use tilekiln_runtime::manifest::Borders;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Footprint, Grid, Shape, Size};

use super::value::{FileName, Numbers, OneOrMany, Pixels, Spanned, Waiver, Within};
use super::{Settings, SettingsText};
use crate::Rule;
use crate::error::Result;
use crate::scan::folded;
use crate::terrain::Layout;

const DEFAULT_ATLAS: &str = "main";

/// Everything that the settings say about one file.
#[derive(Clone, Debug)]
pub struct AssetSettings {
    pub base: BaseMode,
    pub footprint: Footprint,
    pub margin: i32,
    pub outline: i32,
    /// Never empty.
    pub levels: Vec<i32>,
    pub thickness: Option<i32>,
    pub block_height: Option<i32>,
    pub anchor: Option<CanvasPoint>,
    pub allow: Vec<Rule>,
    pub themed: bool,
    pub trim: bool,
    pub atlas: String,
    pub terrain: Option<Layout>,
    pub cut: Option<CanvasPoint>,
    pub over: Option<Spanned<String>>,
    pub ignore: bool,
    pub slice: Option<Size>,
    pub frame_ms: Option<u32>,
    pub nine_slice: Option<Borders>,
}

impl Default for AssetSettings {
    fn default() -> Self {
        Self::combine(&[], true)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum BaseMode {
    /// The art fills its base.
    #[default]
    Full,
    /// `Full` where a whole base is found, else `Free`.
    Auto,
    /// It stands on the grid, but its pixels can't prove where.
    Free,
    /// It is not on the grid.
    None,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Section {
    /// A glob for paths under `assets/`, or a list of them.
    r#match: Spanned<OneOrMany<Glob>>,
    /// How the art stands on the grid. Default: `full`.
    base: Option<BaseMode>,
    /// Cells along x and y. Default: `[1, 1]`.
    footprint: Option<Numbers<2, 1, 64>>,
    /// Pixels between the base's bottom tip and the bottom of the canvas.
    margin: Option<Pixels>,
    /// Pixels drawn outside the base, discounted before it is judged.
    outline: Option<Within<0, 64>>,
    /// Accepted vertical offsets of the base, down positive. Default: `[0]`.
    levels: Option<Spanned<Vec<Within<-4096, 4096>>>>,
    /// Pixels of art below the walking surface. It lifts the anchor.
    thickness: Option<Pixels>,
    /// Height in blocks.
    block_height: Option<Within<0, 256>>,
    /// The anchor in canvas pixels, where it is not the base's centre.
    anchor: Option<Numbers<2, -16384, 16384>>,
    /// Rules waived for these files.
    allow: Option<Vec<Waiver>>,
    /// Leaves the files out.
    ignore: Option<bool>,
    /// Whether themes recolour the files. Default: true.
    themed: Option<bool>,
    /// Whether clear borders are cut off. Default: as `[atlas]` says.
    trim: Option<bool>,
    /// Cuts a sheet into cells of this width and height.
    slice: Option<Spanned<Numbers<2, 1, 16384>>>,
    /// Makes an animation of a sheet's cells or of numbered files, with frames this long.
    frame_ms: Option<Within<1, 3_600_000>>,
    /// The borders that do not stretch: left, top, right, bottom.
    nine_slice: Option<Numbers<4, 0, 16384>>,
    /// The page group. Default: `main`.
    atlas: Option<Spanned<FileName>>,
    /// Makes the files terrains, drawn in this layout.
    terrain: Option<Spanned<Layout>>,
    /// Where a square `minitiles` tile is cut into quarters. Default: its middle.
    cut: Option<Spanned<Numbers<2, 1, 2048>>>,
    /// The terrain that is drawn beneath this one.
    over: Option<Spanned<String>>,
}

impl Section {
    pub fn globs(&self) -> &[Glob] {
        self.r#match.get_ref().as_slice()
    }

    pub fn span(&self) -> Range<usize> {
        self.r#match.span()
    }
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Glob {
    pub typed: String,
    folded: String,
}

impl Glob {
    /// `path` must be [`folded`].
    pub fn matches(&self, path: &str) -> bool {
        fast_glob::glob_match(&self.folded, path)
    }
}

impl TryFrom<String> for Glob {
    type Error = String;

    fn try_from(typed: String) -> std::result::Result<Self, String> {
        if typed.contains(|c: char| c == '\\' || c.is_control()) {
            return Err("a glob separates folders with `/`, not `\\`".into());
        }
        let pattern = folded(typed.trim_start_matches("./"));
        if pattern.starts_with('!') {
            return Err("a glob can't start with `!`: put exceptions in a later section".into());
        }
        fast_glob::validate(&typed).map_err(|cause| format!("this glob has an {cause}"))?;
        Ok(Self { folded: pattern, typed })
    }
}

/// The value of a key in the last section that has it.
macro_rules! last {
    ($sections:ident.$key:ident) => {
        $sections.iter().rev().find_map(|section| section.$key.as_ref())
    };
}

impl Settings {
    fn sections_at(&self, places: &[usize]) -> Vec<&Section> {
        places.iter().map(|&place| &self.sections[place]).collect()
    }

    /// Whether these sections leave a file out. Their other keys need not suit it.
    pub fn ignores(&self, places: &[usize]) -> bool {
        AssetSettings::combine(&self.sections_at(places), self.atlas.trim).ignore
    }

    /// What these sections say, with later ones overriding earlier ones key by key.
    pub fn combine(&self, places: &[usize]) -> Result<AssetSettings> {
        let sections = &self.sections_at(places);
        let combined = AssetSettings::combine(sections, self.atlas.trim);
        let terrain = combined.terrain;
        if combined.ignore {
            return Ok(combined);
        }
        if let Some(slice) = last!(sections.slice).filter(|_| terrain.is_some()) {
            let error =
                self.text.error(slice.span(), "a terrain is cut by its layout, not by `slice`");
            return Err(error.help("narrow this section's `match`, or remove the key"));
        }
        if let Some(cut) = last!(sections.cut).filter(|_| terrain != Some(Layout::Minitiles)) {
            let error = self.text.error(cut.span(), "`cut` is only for `minitiles` terrains");
            return Err(error.help("narrow this section's `match`, or remove the key"));
        }
        if let Some(over) = last!(sections.over).filter(|_| terrain.is_none()) {
            let error = self.text.error(over.span(), "`over` is only for terrains");
            return Err(error.help("add a `terrain` key, or narrow this section's `match`"));
        }
        Ok(combined)
    }
}

impl AssetSettings {
    fn combine(sections: &[&Section], trim: bool) -> Self {
        let terrain = last!(sections.terrain).map(|layout| *layout.get_ref());
        let levels = last!(sections.levels).map(|list| list.get_ref().iter().map(|level| level.0));
        Self {
            base: last!(sections.base).copied().unwrap_or_default(),
            footprint: last!(sections.footprint)
                .filter(|_| terrain.is_none())
                .map_or(Footprint::ONE, |footprint| footprint.0.into()),
            margin: last!(sections.margin).map_or(0, |margin| margin.0),
            outline: last!(sections.outline).map_or(0, |outline| outline.0),
            levels: levels.map_or(vec![0], Iterator::collect),
            thickness: last!(sections.thickness).map(|thickness| thickness.0),
            block_height: last!(sections.block_height).map(|height| height.0),
            anchor: last!(sections.anchor).filter(|_| terrain.is_none()).map(|at| at.0.into()),
            allow: last!(sections.allow).into_iter().flatten().map(|waiver| waiver.0).collect(),
            themed: last!(sections.themed).copied().unwrap_or(true),
            trim: last!(sections.trim).copied().unwrap_or(trim),
            ignore: last!(sections.ignore).copied().unwrap_or(false),
            slice: last!(sections.slice).map(|cell| cell.get_ref().0.into()),
            frame_ms: last!(sections.frame_ms).filter(|_| terrain.is_none()).map(|ms| ms.0 as u32),
            nine_slice: last!(sections.nine_slice)
                .filter(|_| terrain.is_none())
                .map(|at| at.0.into()),
            atlas: last!(sections.atlas).map_or(DEFAULT_ATLAS, |name| &name.get_ref().0).to_owned(),
            terrain,
            cut: last!(sections.cut).map(|cut| cut.get_ref().0.into()),
            over: last!(sections.over).cloned(),
        }
    }
}

pub fn validate(sections: &[Section], grid: Option<Grid>, text: &SettingsText) -> Result<()> {
    let mut atlases = vec![DEFAULT_ATLAS];
    for section in sections {
        if let (Some(terrain), None) = (&section.terrain, grid) {
            let error = text.error(terrain.span(), "a terrain needs a grid");
            return Err(error.help("add `[grid]` with its `tile = [width, height]`"));
        }
        if let Some(levels) = section.levels.as_ref().filter(|list| list.get_ref().is_empty()) {
            let error = text.error(levels.span(), "no level is accepted");
            return Err(error.help("list at least one, such as `[0]`"));
        }
        if let (Some(cut), Some(grid)) = (&section.cut, grid)
            && !(grid.shape == Shape::Square
                && CanvasRect::of_size(grid.tile).contains(cut.get_ref().0.into()))
        {
            let error = text.error(cut.span(), "a cut must lie inside a tile of a square grid");
            return Err(error.help("move it, or remove the key to cut in the middle"));
        }
        if let Some(atlas) = &section.atlas {
            let name = &*atlas.get_ref().0;
            if let Some(twin) = atlases.iter().find(|&&a| a != name && folded(a) == folded(name)) {
                let message = format!("`{name}` and `{twin}` are one file name on some systems");
                return Err(text.error(atlas.span(), message).help("spell them alike"));
            }
            atlases.push(name);
        }
    }
    Ok(())
}
