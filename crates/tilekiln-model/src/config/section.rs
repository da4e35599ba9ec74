//! One `[[assets]]` section as it is written in the settings file, and its validation. A sprite's
//! "base" is the diamond of floor that it stands on, and a "tag" is a named range of frames in an
//! art file.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;
use tilekiln_core::error::Result;
use tilekiln_core::names::case_folded;
use tilekiln_runtime::{CanvasRect, Grid};

use super::animation::{Facings, FrameTimes, Play};
use super::assets::DEFAULT_ATLAS;
use super::data::DataTable;
use super::placement::{
    Anchor, BoxInCells, FootprintKey, FootprintRule, ScaleFactor, Side, Turning,
};
use super::regions::{RectKey, Rectangle, RegionsKey};
use super::slice::SliceKey;
use super::value::{
    FileName, Numbers, OneOrMany, Pixels, Spanned, TableOr, Waiver, Within, Written,
};
use super::{Cutting, Glob, Key, Pattern, SettingsText};
use crate::base::BaseMode;
use crate::terrain::SheetLayout;

/// The largest `margin`, and the largest absolute value in `levels` (the base's accepted vertical
/// offsets), in pixels.
pub const MAX_MARGIN: i32 = 4096;
pub const MAX_OUTLINE: i32 = 64;
pub const MAX_BLOCK_HEIGHT: i32 = 256;

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Section {
    /// A glob for paths under the folder of art, or a list of them.
    pub(super) r#match: Option<Spanned<OneOrMany<Glob>>>,
    /// In place of `match`: a glob for the names of sprites and tags, or a list of them.
    pub(super) sprites: Option<Spanned<OneOrMany<Glob>>>,
    /// How the art stands on the grid. Default: `full`.
    pub(super) base: Option<BaseMode>,
    /// Cells along x and y, `canvas` for as many as the canvas is wide, or `name` for those in a
    /// name such as `inn_2x3`. Default: `[1, 1]`.
    pub(super) footprint: Option<Spanned<FootprintKey>>,
    /// Pixels between the base's bottom tip and the bottom of the canvas. Default: 0.
    pub(super) margin: Option<Spanned<Within<0, MAX_MARGIN>>>,
    /// The width in pixels of an outline drawn outside the base, discounted before the base is
    /// judged. Default: 0.
    pub(super) outline: Option<Spanned<Within<0, MAX_OUTLINE>>>,
    /// Accepted vertical offsets of the base, in pixels, down positive. Default: `[0]`.
    pub(super) levels: Option<Spanned<Vec<Within<{ -MAX_MARGIN }, MAX_MARGIN>>>>,
    /// Pixels of art below the walking surface. It lifts the anchor. Default: 0, or a terrain
    /// sheet's extra cell height if it has no `block_height`.
    pub(super) thickness: Option<Spanned<Pixels>>,
    /// Height in blocks, each `block_px` pixels high. Default: `height_px`, or else how far the art
    /// rises above its base, rounded down to blocks; 0 for a terrain.
    pub(super) block_height: Option<Within<0, MAX_BLOCK_HEIGHT>>,
    /// How many pixels high it stacks, where that is no whole number of blocks.
    pub(super) height_px: Option<Spanned<Within<0, 16384>>>,
    /// The anchor, where it is not the base's centre: a point in canvas pixels, or a rule.
    pub(super) anchor: Option<Spanned<Anchor>>,
    /// Makes it a thin wall on this side of its cell.
    pub(super) side: Option<Spanned<Side>>,
    /// The ground that it takes, in cells from its footprint's north-west corner: x0, y0, x1, y1.
    /// Default: the whole footprint, or a thin strip along `side`.
    pub(super) r#box: Option<Spanned<BoxInCells>>,
    /// Anything, for the game to read. Later sections add to it.
    pub(super) data: Option<Spanned<DataTable>>,
    /// Rules waived for these files, in place of earlier sections' lists. Beside `sprites`, a list
    /// that is not empty adds to them.
    pub(super) allow: Option<Vec<Waiver>>,
    /// Leaves the files out.
    pub(super) ignore: Option<bool>,
    /// Whether themes recolour the files. Default: true.
    pub(super) themed: Option<bool>,
    /// Whether clear borders are cut off. Default: as `[atlas]` says.
    pub(super) trim: Option<bool>,
    /// Whether clear pixels keep their colour, as those of a data texture must. Default: false.
    pub(super) keep_hidden: Option<bool>,
    /// Cuts a sheet into cells: their width and height in pixels, a table, a list of tables, or
    /// `footprint` for a row of cells that are as wide as that. `false` leaves it whole.
    pub(super) slice: Option<Spanned<SliceKey>>,
    /// Cuts a sheet into named regions: those in this table, or with `true` those of the packer's
    /// file beside it, or its slices.
    pub(super) regions: Option<Spanned<RegionsKey>>,
    /// For a region in `regions`: its x, y, width and height on the sheet, in pixels.
    pub(super) rect: Option<Spanned<RectKey>>,
    /// The regions that were in the table `regions`.
    #[serde(skip)]
    pub(super) rectangles: Vec<Rectangle>,
    /// Resizes the sprites by this factor, once they are cut from their files. Default: 1.
    pub(super) scale: Option<Spanned<ScaleFactor>>,
    /// Makes an animation of a sheet's cells, of numbered files or of a terrain's variants, with
    /// frames this many milliseconds long. A list has a time for each frame.
    pub(super) frame_ms: Option<Spanned<FrameTimes>>,
    /// How animations play. Default: as their tags say, or else `loop`.
    pub(super) play: Option<Spanned<Play>>,
    /// How names end, with `{facing}`, `{frame}` and `*`.
    pub(super) pattern: Option<Spanned<Pattern>>,
    /// What `{facing}` is for each direction. Default: the direction's own name, such as `n` or
    /// `se`.
    pub(super) facings: Option<Spanned<Facings>>,
    /// Fills a missing facing from its mirror image.
    pub(super) mirror: Option<Spanned<bool>>,
    /// What a turned view does with art that lacks the facing that it needs. Default: `mirror` if its
    /// base is longer one way than the other, or else `keep`.
    pub(super) when_turned: Option<Spanned<Turning>>,
    /// The borders that do not stretch, in pixels: left, top, right, bottom.
    pub(super) nine_slice: Option<Spanned<Numbers<4, 0, 16384>>>,
    /// The page group. Default: `main`.
    pub(super) atlas: Option<Spanned<FileName>>,
    /// Makes the files terrains, drawn in this layout.
    pub(super) terrain: Option<Spanned<SheetLayout>>,
    /// Where a square `minitiles` tile is cut into quarters, in pixels from its top left. Default:
    /// its middle.
    pub(super) cut: Option<Spanned<Numbers<2, 1, 2048>>>,
    /// The terrain that is drawn beneath this one.
    pub(super) over: Option<Spanned<String>>,
}

/// What a section's globs are matched against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Paths,
    Names,
}

impl Section {
    /// Builds the section that [`writing::section`](super::writing::section) would print for the
    /// same arguments. The error says what is wrong with a glob or a pattern.
    pub fn new(target: Target, globs: &[String], keys: &[Key]) -> Result<Self, String> {
        let globs = globs.iter().cloned().map(Glob::try_from).collect::<Result<_, _>>()?;
        let globs = Some(Spanned::unwritten(Written::List(globs)));
        let mut section = match target {
            Target::Paths => Self { r#match: globs, ..Self::default() },
            Target::Names => Self { sprites: globs, ..Self::default() },
        };
        for key in keys {
            key.set_in(&mut section)?;
        }
        Ok(section)
    }

    pub fn target(&self) -> Target {
        if self.r#match.is_some() { Target::Paths } else { Target::Names }
    }

    /// Returns each glob with the byte range of its key's value in the settings file.
    pub fn globs(&self) -> impl Iterator<Item = (&Glob, Range<usize>)> {
        let keys = self.r#match.iter().chain(&self.sprites);
        keys.flat_map(|key| key.get_ref().as_slice().iter().map(|glob| (glob, key.span())))
    }

    pub fn pattern(&self) -> Option<&Spanned<Pattern>> {
        self.pattern.as_ref()
    }

    /// Returns the `regions` key, unless it is absent or `false`.
    pub(super) fn regions_in_use(&self) -> Option<&Spanned<RegionsKey>> {
        self.regions.as_ref().filter(|key| !matches!(key.get_ref(), TableOr::Other(false)))
    }

    /// Returns the keys set in this section that apply only to some kinds of art.
    pub fn scoped_keys(&self) -> impl Iterator<Item = ScopedKey> {
        /// Turns pairs of a key and its scope into an array of `Option<ScopedKey>`.
        macro_rules! keys {
            ($($key:ident $scope:ident,)*) => {
                [$(self.$key.as_ref().map(|value| ScopedKey {
                    name: stringify!($key).trim_start_matches("r#"),
                    scope: Scope::$scope,
                    span: value.span(),
                })),*]
            };
        }
        let mut keys = keys! {
            slice Files,
            regions Files,
            scale Files,
            terrain Files,
            cut Files,
            over Files,
            footprint Sprites,
            anchor Sprites,
            nine_slice Sprites,
            frame_ms FrameTimes,
            play Animations,
            facings Facings,
            mirror FacingSets,
            data Pictures,
            when_turned OnGrid,
            height_px OnGrid,
            side OnGrid,
            r#box OnGrid,
            margin Margins,
            outline Bases,
            levels Bases,
            thickness Bases,
        };
        // These keys apply to every file, but a `sprites` glob may match only animation tags.
        let general = [
            ("base", self.base.is_some()),
            ("block_height", self.block_height.is_some()),
            ("themed", self.themed.is_some()),
            ("trim", self.trim.is_some()),
            ("atlas", self.atlas.is_some()),
        ];
        let general =
            general.into_iter().filter(|(_, is_given)| *is_given).filter_map(|(name, _)| {
                let span = self.sprites.as_ref()?.span();
                Some(ScopedKey { name, scope: Scope::Pictures, span })
            });
        // `footprint = "canvas"` measures the canvas in cells, so it needs a grid.
        let is_canvas_footprint = matches!(
            self.footprint.as_ref().map(Spanned::get_ref),
            Some(Written::Other(FootprintRule::Canvas))
        );
        for key in keys.iter_mut().flatten() {
            if is_canvas_footprint && key.name == "footprint" {
                key.scope = Scope::OnGrid;
            }
        }
        keys.into_iter().flatten().chain(general)
    }
}

/// A key that has no effect on art outside its scope.
pub struct ScopedKey {
    pub name: &'static str,
    pub scope: Scope,
    pub span: Range<usize>,
}

/// The art that a key can apply to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// Whole files, but not the sprites that are cut from them.
    Files,
    /// Sprites and terrains, but not animation tags.
    Pictures,
    /// Sprites, but not terrains.
    Sprites,
    /// Sprites in a project with a grid.
    OnGrid,
    /// Art that stands on an isometric grid.
    Bases,
    /// Art whose base is positioned by its canvas, and not by an anchor.
    Margins,
    /// Animation tags, and the sprites of an animation.
    Animations,
    /// Everything in `Animations`, and terrains with several sheets.
    FrameTimes,
    /// Art in whose name a `pattern` finds a facing.
    Facings,
    /// Everything in `Facings`, and the facing sets (one thing facing several ways) that such art
    /// forms.
    FacingSets,
}

/// Checks each section for missing, empty or conflicting keys, and that no two atlas names would be
/// the same file name.
pub fn validate(
    sections: &[Spanned<Section>],
    grid: Option<Grid>,
    text: &SettingsText,
) -> Result<()> {
    let mut atlases = BTreeMap::from([(case_folded(DEFAULT_ATLAS), DEFAULT_ATLAS)]);
    for table in sections {
        let section = table.get_ref();
        match (&section.r#match, &section.sprites) {
            (None, None) if section.rect.is_none() => {
                let error = text.error(table.span(), "missing key `match`");
                return Err(error.help("give it a glob of paths, or `sprites` a glob of names"));
            }
            (Some(_), Some(names)) => {
                let error =
                    text.error(names.span(), "a section has `match` or `sprites`, not both");
                return Err(error.help("start another `[[assets]]` for one of them"));
            }
            _ => {}
        }
        if let Some(slice) = &section.slice
            && matches!(slice.get_ref().0, Cutting::ByFootprint)
            && grid.is_none()
        {
            let error = text.error(slice.span(), "a footprint's width needs a grid");
            return Err(error.help("add `[grid]` with its `tile = [width, height]`"));
        }
        if let (Some(_), Some(regions)) = (&section.slice, section.regions_in_use()) {
            let error = text.error(regions.span(), "a sheet is cut by `slice` or by `regions`");
            return Err(error.help("remove one of them"));
        }
        if let Some(times) =
            section.frame_ms.as_ref().filter(|ms| ms.get_ref().as_slice().is_empty())
        {
            return Err(text
                .error(times.span(), "no time is given")
                .help("write one, such as 100"));
        }
        if let (Some(terrain), None) = (&section.terrain, grid) {
            let error = text.error(terrain.span(), "a terrain needs a grid");
            return Err(error.help("add `[grid]` with its `tile = [width, height]`"));
        }
        if let (Some(terrain), Some(grid)) = (&section.terrain, grid)
            && !terrain.get_ref().fits(grid)
        {
            let message = "this layout can't be cut into hexagons, or tiles with an odd side";
            let help = "cut the sheet with `slice`, and list its `pieces` under `[terrains]`. Hexagons can be `single` too";
            return Err(text.error(terrain.span(), message).help(help));
        }
        if let Some(levels) = section.levels.as_ref().filter(|list| list.get_ref().is_empty()) {
            let error = text.error(levels.span(), "no level is accepted");
            return Err(error.help("list at least one, such as `[0]`"));
        }
        if let (Some(cut), Some(grid)) = (&section.cut, grid)
            // Only a square grid's cells fill their tiles.
            && !(grid.fills_tile()
                && CanvasRect::of_size(grid.tile).contains(cut.get_ref().0.into()))
        {
            let error = text.error(cut.span(), "a cut must lie inside a tile of a square grid");
            return Err(error.help("move it, or remove the key to cut in the middle"));
        }
        if let Some(atlas) = &section.atlas {
            let name = &*atlas.get_ref().0;
            let twin = *atlases.entry(case_folded(name)).or_insert(name);
            if twin != name {
                let message = format!("`{name}` and `{twin}` are one file name on some systems");
                return Err(text.error(atlas.span(), message).help("spell them alike"));
            }
        }
    }
    Ok(())
}
