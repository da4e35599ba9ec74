//! Combines the `[[assets]]` sections that match a file or a name into one set of settings.

use std::sync::Arc;

use tilekiln_core::error::Result;
use tilekiln_core::finding::Rule;
use tilekiln_runtime::manifest::{Borders, Data, WhenTurned};
use tilekiln_runtime::{CanvasPoint, Footprint};

use super::regions::RegionsKey;
use super::value::{Spanned, Written};
use super::{
    Anchor, AnimationSettings, CellGrid, FootprintRule, Rectangle, ScaleFactor, Section, Settings,
    Target, footprint_in_name,
};
use crate::base::{BaseMode, BaseSettings};
use crate::terrain::SheetLayout;

pub(super) const DEFAULT_ATLAS: &str = "main";

/// The combined settings for one file, or for one of its sprites or animation tags.
#[derive(Clone, Debug)]
pub struct AssetSettings {
    /// The indices in [`Settings::sections`] of the sections that were combined.
    pub sections: Vec<usize>,
    pub art: Arc<ArtSettings>,
    pub cutting: Cutting,
    pub anchor: Option<Anchor>,
    /// Whether transparent pixels keep their colour.
    pub keeps_hidden: bool,
    /// Whether any section sets `base`.
    pub has_base_key: bool,
    /// Whether any section sets `margin` or `footprint`, which position the base (the diamond of
    /// floor that a sprite stands on) on the canvas.
    pub has_margin_or_footprint_key: bool,
    /// The rule that finds each sprite's footprint, if one is set. The footprint in `art` is then a
    /// placeholder.
    pub footprint_rule: Option<FootprintRule>,
    pub scale: Option<ScaleFactor>,
    pub nine_slice: Option<Borders>,
    pub animation: AnimationSettings,
    /// The layout of the sheet, if the file is a terrain.
    pub terrain: Option<SheetLayout>,
    /// Where a square `minitiles` tile is cut into quarters.
    pub cut: Option<CanvasPoint>,
    /// The name of the terrain that is drawn beneath this one.
    pub over: Option<Spanned<String>>,
    /// Whether the terrain is animated: `frame_ms` is set in a section with `terrain`, or in a
    /// later one.
    pub is_moving_terrain: bool,
}

impl AssetSettings {
    /// Returns the footprint of the art with this name, unless it depends on the art's canvas.
    pub fn footprint_of(&self, name: &str) -> Footprint {
        match self.footprint_rule {
            Some(FootprintRule::Name) => footprint_in_name(name).unwrap_or(Footprint::ONE),
            _ => self.art.base.footprint,
        }
    }
}

/// How a file is cut into sprites.
#[derive(Clone, Debug)]
pub enum Cutting {
    /// Each frame of the file is a sprite.
    Frames,
    /// Each cell of these grids is a sprite.
    Cells(Vec<CellGrid>),
    /// The file is a row of sprites, each as wide as its footprint.
    ByFootprint,
    /// Each region in the packer's list, or each slice of the file, is a sprite.
    Regions,
    /// Each of these rectangles is a sprite.
    Rectangles(Vec<Rectangle>),
}

/// How a picture is checked, themed and packed, whatever it was cut from.
#[derive(Clone, Debug)]
pub struct ArtSettings {
    pub base: BaseSettings,
    /// The rules that are waived for this picture.
    pub allow: Vec<Rule>,
    pub themed: bool,
    pub trim: bool,
    pub when_turned: Option<WhenTurned>,
    /// The name of the group of atlas pages that the picture is packed on.
    pub atlas: String,
    /// The user's own data, which is passed on to the game.
    pub data: Data,
}

/// Returns a key's value from the last section that sets it.
macro_rules! last {
    ($sections:ident.$key:ident) => {
        $sections.iter().rev().find_map(|section| section.$key.as_ref())
    };
}

/// Like `last!`, but also unwraps the value from its `Spanned`.
macro_rules! last_value {
    ($sections:ident.$key:ident) => {
        last!($sections.$key).map(Spanned::get_ref)
    };
}

impl Settings {
    fn sections_at(&self, indices: &[usize]) -> Vec<&Section> {
        indices.iter().map(|&index| &self.sections[index]).collect()
    }

    /// Whether the sections at these indices leave a file out. Their other keys then need not be
    /// valid for it.
    pub fn ignores(&self, indices: &[usize]) -> bool {
        indices.iter().rev().find_map(|&index| self.sections[index].ignore).unwrap_or(false)
    }

    /// Combines the sections at these indices. Later ones override earlier ones, key by key, except
    /// that `data` tables are merged and `allow` lists may add up. The keys about a whole file
    /// (`terrain`, `slice`, `regions`, `scale`, `cut`, `over` and `keep_hidden`) are read only from `match`
    /// sections. Fails if those conflict.
    pub fn combine(&self, indices: &[usize]) -> Result<AssetSettings> {
        let sections = &self.sections_at(indices);
        let path_sections =
            sections.iter().copied().filter(|section| section.target() == Target::Paths);
        let path_sections = &Vec::from_iter(path_sections);
        let terrain = last_value!(path_sections.terrain).copied();
        self.reject_conflicting_keys(path_sections, terrain)?;

        let mut base = base_settings(sections);
        if terrain.is_some() {
            base.footprint = BaseSettings::default().footprint;
        } else {
            base.height_px = last_value!(sections.height_px).map(|height| height.0);
            base.side = last_value!(sections.side).map(|side| side.0);
            base.ground = last_value!(sections.r#box).map(|cells| cells.0);
            // Art with a `box` is often small and round, and then has no visible base to check.
            if base.ground.is_some() && last!(sections.base).is_none() {
                base.mode = BaseMode::Auto;
            }
        }
        let mut data = Data::default();
        for table in sections.iter().filter_map(|section| section.data.as_ref()) {
            table.get_ref().merge_into(&mut data.0);
        }
        let art = ArtSettings {
            base,
            allow: waivers(sections),
            themed: last!(sections.themed).copied().unwrap_or(true),
            trim: last!(sections.trim).copied().unwrap_or(self.atlas.trim),
            when_turned: last_value!(sections.when_turned).map(|&turning| turning.into()),
            atlas: last_value!(sections.atlas).map_or(DEFAULT_ATLAS, |name| &name.0).to_owned(),
            data,
        };
        Ok(AssetSettings {
            sections: indices.to_vec(),
            art: art.into(),
            cutting: cutting(path_sections),
            anchor: last_value!(sections.anchor).copied(),
            keeps_hidden: last!(path_sections.keep_hidden) == Some(&true),
            has_base_key: last!(sections.base).is_some(),
            has_margin_or_footprint_key: last!(sections.margin).is_some()
                || last!(sections.footprint).is_some(),
            footprint_rule: match last_value!(sections.footprint) {
                Some(&Written::Other(rule)) => Some(rule),
                _ => None,
            },
            scale: last_value!(path_sections.scale).copied(),
            nine_slice: last_value!(sections.nine_slice).map(|borders| borders.0.into()),
            animation: AnimationSettings {
                frame_ms: last!(sections.frame_ms).cloned(),
                play: last_value!(sections.play).copied(),
                pattern: last!(sections.pattern).cloned(),
                facings: last_value!(sections.facings).cloned().unwrap_or_default(),
                mirror: last_value!(sections.mirror) == Some(&true),
            },
            terrain,
            cut: last_value!(path_sections.cut).map(|cut| cut.0.into()),
            over: last!(path_sections.over).cloned(),
            is_moving_terrain: (sections.iter().skip_while(|section| section.terrain.is_none()))
                .any(|section| section.frame_ms.is_some()),
        })
    }

    /// Fails if `slice` or `regions` is set for a terrain, `cut` for anything but `minitiles`, or
    /// `over` for anything but a terrain.
    fn reject_conflicting_keys(
        &self,
        sections: &[&Section],
        terrain: Option<SheetLayout>,
    ) -> Result<()> {
        let narrow = "narrow this section's `match`, or remove the key";
        if let Some(slice) = last!(sections.slice)
            && !matches!(slice.get_ref().0, Cutting::Frames)
            && terrain.is_some()
        {
            let message = "a terrain is cut by its layout, not by `slice`";
            return Err(self.text.error(slice.span(), message).help(narrow));
        }
        if let Some(regions) = last_regions(sections)
            && terrain.is_some()
        {
            let message = "a terrain is cut by its layout, not by `regions`";
            return Err(self.text.error(regions.span(), message).help(narrow));
        }
        if let Some(cut) = last!(sections.cut)
            && terrain != Some(SheetLayout::Minitiles)
        {
            let message = "`cut` is only for `minitiles` terrains";
            return Err(self.text.error(cut.span(), message).help(narrow));
        }
        if let Some(over) = last!(sections.over)
            && terrain.is_none()
        {
            let error = self.text.error(over.span(), "`over` is only for terrains");
            return Err(error.help("add a `terrain` key, or narrow this section's `match`"));
        }
        Ok(())
    }
}

/// Returns the rules that the sections waive. An `allow` list normally replaces the one before. In
/// a `sprites` section, a non-empty list adds to it, because users paste such sections from the
/// report one after another.
fn waivers(sections: &[&Section]) -> Vec<Rule> {
    let mut rules = Vec::new();
    for section in sections {
        let Some(list) = &section.allow else { continue };
        if section.target() == Target::Paths || list.is_empty() {
            rules.clear();
        }
        rules.extend(list.iter().map(|waiver| waiver.0));
    }
    rules
}

/// Returns the last `regions` key, unless that is `false`.
fn last_regions<'a>(sections: &[&'a Section]) -> Option<&'a Spanned<RegionsKey>> {
    sections.iter().rfind(|section| section.regions.is_some())?.regions_in_use()
}

/// Returns how a file is cut. If both `slice` and `regions` are set, the later one wins.
fn cutting(sections: &[&Section]) -> Cutting {
    let has_regions = last_regions(sections).is_some();
    for section in sections.iter().rev() {
        if let Some(slice) = &section.slice {
            return slice.get_ref().0.clone();
        }
        if has_regions && section.regions.is_some() {
            return match &section.rectangles[..] {
                [] => Cutting::Regions,
                rectangles => Cutting::Rectangles(rectangles.into()),
            };
        }
    }
    Cutting::Frames
}

fn base_settings(sections: &[&Section]) -> BaseSettings {
    let default = BaseSettings::default();
    let levels = last_value!(sections.levels).map(|levels| levels.iter().map(|level| level.0));
    BaseSettings {
        mode: last!(sections.base).copied().unwrap_or(default.mode),
        footprint: match last_value!(sections.footprint) {
            Some(Written::List(cells)) => cells.0.into(),
            _ => default.footprint,
        },
        margin: last_value!(sections.margin).map_or(default.margin, |margin| margin.0),
        outline: last_value!(sections.outline).map_or(default.outline, |outline| outline.0),
        levels: levels.map_or(default.levels, Iterator::collect),
        thickness: last_value!(sections.thickness).map(|thickness| thickness.0),
        block_height: last!(sections.block_height).map(|height| height.0),
        ..default
    }
}
