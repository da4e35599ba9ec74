//! What the `[[assets]]` sections that match a file add up to.

use std::sync::Arc;

use tilekiln_core::error::Result;
use tilekiln_core::finding::Rule;
use tilekiln_runtime::CanvasPoint;
use tilekiln_runtime::manifest::{Borders, Data};

use super::value::{Spanned, Written};
use super::{Anchor, AnimationSettings, CellGrid, Section, Settings, Target};
use crate::base::{BaseMode, BaseSettings};
use crate::terrain::SheetLayout;

pub(super) const DEFAULT_ATLAS: &str = "main";

/// Everything that the settings say about one file, or about a sprite or a tag of it.
#[derive(Clone, Debug)]
pub struct AssetSettings {
    /// The places in the settings of the sections that say it.
    pub sections: Vec<usize>,
    pub art: Arc<ArtSettings>,
    pub cutting: Cutting,
    pub anchor: Option<Anchor>,
    pub keeps_hidden: bool,
    /// Whether a section gives `base`.
    pub states_base: bool,
    /// Whether one gives a key that says where the base is on the canvas.
    pub places_base: bool,
    /// Whether the footprint in `art` is yet to be measured, by each sprite's canvas.
    pub has_footprint_of_canvas: bool,
    pub nine_slice: Option<Borders>,
    pub animation: AnimationSettings,
    pub terrain: Option<SheetLayout>,
    pub cut: Option<CanvasPoint>,
    pub over: Option<Spanned<String>>,
    /// Whether its `frame_ms` is for its terrain: given with `terrain`, or after it.
    pub is_moving_terrain: bool,
}

/// How a file becomes sprites.
#[derive(Clone, Debug)]
pub enum Cutting {
    /// One for each frame.
    Frames,
    Cells(CellGrid),
    Regions,
}

/// How a picture is judged, themed and packed, whatever it was cut from.
#[derive(Clone, Debug)]
pub struct ArtSettings {
    pub base: BaseSettings,
    pub allow: Vec<Rule>,
    pub themed: bool,
    pub trim: bool,
    pub atlas: String,
    pub data: Data,
}

/// A key in the last section that has it.
macro_rules! last {
    ($sections:ident.$key:ident) => {
        $sections.iter().rev().find_map(|section| section.$key.as_ref())
    };
}

/// As `last!`, for a key that keeps its place in the file: the value alone.
macro_rules! last_value {
    ($sections:ident.$key:ident) => {
        last!($sections.$key).map(Spanned::get_ref)
    };
}

impl Settings {
    fn sections_at(&self, places: &[usize]) -> Vec<&Section> {
        places.iter().map(|&place| &self.sections[place]).collect()
    }

    /// Whether these sections leave a file out. Their other keys then need not suit it.
    pub fn ignores(&self, places: &[usize]) -> bool {
        places.iter().rev().find_map(|&place| self.sections[place].ignore).unwrap_or(false)
    }

    /// What these sections say, with later ones overriding earlier ones key by key.
    pub fn combine(&self, places: &[usize]) -> Result<AssetSettings> {
        let sections = &self.sections_at(places);
        let of_file = sections.iter().copied().filter(|section| section.target() == Target::Paths);
        let of_file = &Vec::from_iter(of_file);
        let terrain = last_value!(of_file.terrain).copied();
        self.refuse_contradictions(of_file, terrain)?;

        let mut base = base_settings(sections);
        if terrain.is_some() {
            base.footprint = BaseSettings::default().footprint;
        } else {
            base.height_px = last_value!(sections.height_px).map(|height| height.0);
            base.side = last_value!(sections.side).map(|side| side.0);
            base.ground = last_value!(sections.r#box).map(|cells| cells.0);
            // What is smaller than a cell is often round, and then shows no base.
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
            atlas: last_value!(sections.atlas).map_or(DEFAULT_ATLAS, |name| &name.0).to_owned(),
            data,
        };
        Ok(AssetSettings {
            sections: places.to_vec(),
            art: art.into(),
            cutting: cutting(of_file),
            anchor: last_value!(sections.anchor).copied(),
            keeps_hidden: last!(of_file.keep_hidden) == Some(&true),
            states_base: last!(sections.base).is_some(),
            places_base: last!(sections.margin).is_some() || last!(sections.footprint).is_some(),
            has_footprint_of_canvas: matches!(
                last_value!(sections.footprint),
                Some(Written::Other(_))
            ),
            nine_slice: last_value!(sections.nine_slice).map(|borders| borders.0.into()),
            animation: AnimationSettings {
                frame_ms: last!(sections.frame_ms).cloned(),
                play: last_value!(sections.play).copied(),
                pattern: last!(sections.pattern).cloned(),
                facings: last_value!(sections.facings).cloned().unwrap_or_default(),
                mirror: last_value!(sections.mirror) == Some(&true),
            },
            terrain,
            cut: last_value!(of_file.cut).map(|cut| cut.0.into()),
            over: last!(of_file.over).cloned(),
            is_moving_terrain: (sections.iter().skip_while(|section| section.terrain.is_none()))
                .any(|section| section.frame_ms.is_some()),
        })
    }

    fn refuse_contradictions(
        &self,
        sections: &[&Section],
        terrain: Option<SheetLayout>,
    ) -> Result<()> {
        let narrow = "narrow this section's `match`, or remove the key";
        if let Some(slice) = last!(sections.slice)
            && terrain.is_some()
        {
            let message = "a terrain is cut by its layout, not by `slice`";
            return Err(self.text.error(slice.span(), message).help(narrow));
        }
        if let Some(regions) = last!(sections.regions).filter(|regions| *regions.get_ref())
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

/// A list replaces the one before, as for any key. But the report's sections, which go by names,
/// are pasted one after another, so a list of theirs adds to it unless it is empty.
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

/// Of `slice` and `regions`, the later one holds.
fn cutting(sections: &[&Section]) -> Cutting {
    let has_regions = last_value!(sections.regions) == Some(&true);
    let of_section = |section: &&Section| match (&section.slice, &section.regions) {
        (Some(slice), _) => Some(Cutting::Cells(slice.get_ref().into())),
        (None, Some(_)) if has_regions => Some(Cutting::Regions),
        _ => None,
    };
    sections.iter().rev().find_map(of_section).unwrap_or(Cutting::Frames)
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
