//! What the `[[assets]]` sections that match a file add up to.

use std::sync::Arc;

use tilekiln_runtime::manifest::Borders;
use tilekiln_runtime::{CanvasPoint, Size};

use super::value::Spanned;
use super::{Section, Settings};
use crate::base::BaseSettings;
use crate::error::Result;
use crate::finding::Rule;
use crate::terrain::SheetLayout;

pub(super) const DEFAULT_ATLAS: &str = "main";

/// Everything that the settings say about one file.
#[derive(Clone, Debug)]
pub struct AssetSettings {
    pub art: Arc<ArtSettings>,
    pub slice: Option<Size>,
    pub anchor: Option<CanvasPoint>,
    pub nine_slice: Option<Borders>,
    pub frame_ms: Option<u32>,
    pub terrain: Option<SheetLayout>,
    pub cut: Option<CanvasPoint>,
    pub over: Option<Spanned<String>>,
}

/// How a picture is judged, themed and packed, whatever it was cut from.
#[derive(Clone, Debug)]
pub struct ArtSettings {
    pub base: BaseSettings,
    pub allow: Vec<Rule>,
    pub themed: bool,
    pub trim: bool,
    pub atlas: String,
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
        let terrain = last_value!(sections.terrain).copied();
        self.refuse_contradictions(sections, terrain)?;

        let mut base = base_settings(sections);
        if terrain.is_some() {
            base.footprint = BaseSettings::default().footprint;
        }
        let art = ArtSettings {
            base,
            allow: last!(sections.allow).into_iter().flatten().map(|waiver| waiver.0).collect(),
            themed: last!(sections.themed).copied().unwrap_or(true),
            trim: last!(sections.trim).copied().unwrap_or(self.atlas.trim),
            atlas: last_value!(sections.atlas).map_or(DEFAULT_ATLAS, |name| &name.0).to_owned(),
        };
        Ok(AssetSettings {
            art: art.into(),
            slice: last_value!(sections.slice).map(|cell| cell.0.into()),
            anchor: last_value!(sections.anchor).map(|point| point.0.into()),
            nine_slice: last_value!(sections.nine_slice).map(|borders| borders.0.into()),
            frame_ms: last_value!(sections.frame_ms).map(|ms| ms.0 as u32),
            terrain,
            cut: last_value!(sections.cut).map(|cut| cut.0.into()),
            over: last!(sections.over).cloned(),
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

fn base_settings(sections: &[&Section]) -> BaseSettings {
    let default = BaseSettings::default();
    let levels = last_value!(sections.levels).map(|levels| levels.iter().map(|level| level.0));
    BaseSettings {
        mode: last!(sections.base).copied().unwrap_or(default.mode),
        footprint: last_value!(sections.footprint)
            .map_or(default.footprint, |cells| cells.0.into()),
        margin: last_value!(sections.margin).map_or(default.margin, |margin| margin.0),
        outline: last_value!(sections.outline).map_or(default.outline, |outline| outline.0),
        levels: levels.map_or(default.levels, Iterator::collect),
        thickness: last_value!(sections.thickness).map(|thickness| thickness.0),
        block_height: last!(sections.block_height).map(|height| height.0),
    }
}
