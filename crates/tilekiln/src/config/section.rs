//! One `[[assets]]` section, as it is written.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;
use tilekiln_runtime::{CanvasRect, Grid, Shape};

use super::assets::DEFAULT_ATLAS;
use super::value::{FileName, Numbers, OneOrMany, Pixels, Spanned, Waiver, Within};
use super::{Glob, SettingsText};
use crate::base::BaseMode;
use crate::error::Result;
use crate::names::folded;
use crate::terrain::SheetLayout;

pub const MAX_FOOTPRINT: i32 = 64;
/// Also the furthest that a level may be from 0.
pub const MAX_MARGIN: i32 = 4096;
pub const MAX_OUTLINE: i32 = 64;
pub const MAX_BLOCK_HEIGHT: i32 = 256;

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Section {
    /// A glob for paths under `assets/`, or a list of them.
    r#match: Spanned<OneOrMany<Glob>>,
    /// How the art stands on the grid. Default: `full`.
    pub(super) base: Option<BaseMode>,
    /// Cells along x and y. Default: `[1, 1]`.
    pub(super) footprint: Option<Spanned<Numbers<2, 1, MAX_FOOTPRINT>>>,
    /// Pixels between the base's bottom tip and the bottom of the canvas.
    pub(super) margin: Option<Spanned<Within<0, MAX_MARGIN>>>,
    /// Pixels drawn outside the base, discounted before it is judged.
    pub(super) outline: Option<Spanned<Within<0, MAX_OUTLINE>>>,
    /// Accepted vertical offsets of the base, down positive. Default: `[0]`.
    pub(super) levels: Option<Spanned<Vec<Within<{ -MAX_MARGIN }, MAX_MARGIN>>>>,
    /// Pixels of art below the walking surface. It lifts the anchor.
    pub(super) thickness: Option<Spanned<Pixels>>,
    /// Height in blocks.
    pub(super) block_height: Option<Within<0, MAX_BLOCK_HEIGHT>>,
    /// The anchor in canvas pixels, where it is not the base's centre.
    pub(super) anchor: Option<Spanned<Numbers<2, -16384, 16384>>>,
    /// Rules waived for these files.
    pub(super) allow: Option<Vec<Waiver>>,
    /// Leaves the files out.
    pub(super) ignore: Option<bool>,
    /// Whether themes recolour the files. Default: true.
    pub(super) themed: Option<bool>,
    /// Whether clear borders are cut off. Default: as `[atlas]` says.
    pub(super) trim: Option<bool>,
    /// Cuts a sheet into cells of this width and height.
    pub(super) slice: Option<Spanned<Numbers<2, 1, 16384>>>,
    /// Makes an animation of a sheet's cells or of numbered files, with frames this long.
    pub(super) frame_ms: Option<Spanned<Within<1, 3_600_000>>>,
    /// The borders that do not stretch: left, top, right, bottom.
    pub(super) nine_slice: Option<Spanned<Numbers<4, 0, 16384>>>,
    /// The page group. Default: `main`.
    pub(super) atlas: Option<Spanned<FileName>>,
    /// Makes the files terrains, drawn in this layout.
    pub(super) terrain: Option<Spanned<SheetLayout>>,
    /// Where a square `minitiles` tile is cut into quarters. Default: its middle.
    pub(super) cut: Option<Spanned<Numbers<2, 1, 2048>>>,
    /// The terrain that is drawn beneath this one.
    pub(super) over: Option<Spanned<String>>,
}

impl Section {
    pub fn globs(&self) -> &[Glob] {
        self.r#match.get_ref().as_slice()
    }

    pub fn span(&self) -> Range<usize> {
        self.r#match.span()
    }

    /// Each of its keys that only some art can use.
    pub fn scoped_keys(&self) -> impl Iterator<Item = ScopedKey> {
        fn key<T>(
            name: &'static str,
            scope: Scope,
            value: &Option<Spanned<T>>,
        ) -> Option<ScopedKey> {
            Some(ScopedKey { name, scope, span: value.as_ref()?.span() })
        }
        let keys = [
            key("footprint", Scope::Sprites, &self.footprint),
            key("anchor", Scope::Sprites, &self.anchor),
            key("frame_ms", Scope::Sprites, &self.frame_ms),
            key("nine_slice", Scope::Sprites, &self.nine_slice),
            key("margin", Scope::Bases, &self.margin),
            key("outline", Scope::Bases, &self.outline),
            key("levels", Scope::Bases, &self.levels),
            key("thickness", Scope::Bases, &self.thickness),
        ];
        keys.into_iter().flatten()
    }
}

/// A key that means nothing for some art.
pub struct ScopedKey {
    pub name: &'static str,
    pub scope: Scope,
    pub span: Range<usize>,
}

/// The art that a key can apply to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// Sprites, and not terrains.
    Sprites,
    /// Art that stands on an isometric grid.
    Bases,
}

pub fn validate(sections: &[Section], grid: Option<Grid>, text: &SettingsText) -> Result<()> {
    let mut atlases = BTreeMap::from([(folded(DEFAULT_ATLAS), DEFAULT_ATLAS)]);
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
            let twin = *atlases.entry(folded(name)).or_insert(name);
            if twin != name {
                let message = format!("`{name}` and `{twin}` are one file name on some systems");
                return Err(text.error(atlas.span(), message).help("spell them alike"));
            }
        }
    }
    Ok(())
}
