//! What the pixels of one drawing say about its base. The rules judge this.

use std::borrow::Cow;

use tilekiln_runtime::{CanvasPoint, Grid, Offset};

use super::Sighting;
use crate::config::{AssetSettings, BaseMode};
use crate::picture::Picture;
use crate::scan::folded;
use crate::stance::{Base, Stance};
use crate::terrain::Sheet;
use crate::{Finding, Rule};

pub struct Survey<'a> {
    pub file: &'a str,
    pub settings: &'a AssetSettings,
    /// The sprite, or a terrain's fill tile.
    pub picture: Cow<'a, Picture>,
    pub base: Base,
    pub stance: Stance,
    /// Nothing is looked for in `free` art.
    pub sighting: Sighting,
    /// The level of a full display tile's top face. Its sides never show, so it may have none.
    bare_face: Option<i32>,
}

impl<'a> Survey<'a> {
    /// `None` for art that has no base, and for a terrain sheet that does not fit.
    pub fn new(
        file: &'a str,
        picture: &'a Picture,
        settings: &'a AssetSettings,
        grid: Option<Grid>,
    ) -> Option<Self> {
        let whole = Base::of(picture.canvas(), settings, grid)?;
        let (picture, stance, bare_face) = if settings.terrain.is_some() {
            let sheet = Sheet::of(picture, settings, grid)?;
            let bare_face = sheet.layout.is_dual().then_some(-sheet.face.sides);
            (Cow::Owned(sheet.fill(picture)), sheet.stance, bare_face)
        } else {
            (Cow::Borrowed(picture), Stance::of(picture, settings, grid), None)
        };
        let base = Base { canvas: picture.canvas(), ..whole };
        let sighting = match settings.base {
            BaseMode::Full | BaseMode::Auto => Sighting::of(&picture, base),
            BaseMode::Free | BaseMode::None => Sighting::Nothing,
        };
        Some(Self { file, settings, picture, base, stance, sighting, bare_face })
    }

    pub fn is_terrain(&self) -> bool {
        self.settings.terrain.is_some()
    }

    pub fn is_judged_full(&self) -> bool {
        self.settings.base == BaseMode::Full || self.misplacement().is_some()
    }

    /// How far a whole base is from the nearest level that it may be on.
    pub fn misplacement(&self) -> Option<Offset> {
        let Sighting::Whole(found) = self.sighting else { return None };
        let levels = self.settings.levels.iter().copied().chain(self.bare_face);
        let from_levels = levels.map(|level| found.y - level);
        Some(Offset::new(found.x, from_levels.min_by_key(|down| down.abs())?))
    }

    /// Where the pixels say that the anchor is.
    pub fn anchor_found(&self) -> Option<CanvasPoint> {
        Some(self.base.anchor(self.settings.thickness) + self.misplacement()?)
    }

    /// The end of a remedy, for the files that `fix` rewrites.
    pub fn or_run_fix(&self) -> &'static str {
        let is_whole_png = self.settings.slice.is_none() && folded(self.file).ends_with(".png");
        if is_whole_png { ", or run `tilekiln fix`" } else { "" }
    }

    pub fn finding(&self, rule: Rule, message: String, help: impl Into<String>) -> Finding {
        Finding::new(rule, self.file, message, help)
    }
}
