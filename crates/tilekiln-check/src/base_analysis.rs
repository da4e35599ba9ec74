//! What the pixels of one drawing say about its base. The rules judge this.

use std::sync::Arc;

use tilekiln_core::picture::Measurements;
use tilekiln_model::base::{Anchoring, Base, BaseDetection, BaseMode, BaseSettings};
use tilekiln_model::catalog::Drawing;
use tilekiln_model::config::MAX_MARGIN;
use tilekiln_model::terrain::Sheet;
use tilekiln_runtime::{CanvasPoint, Footprint, Grid, Offset};

pub struct BaseAnalysis<'a> {
    pub drawing: &'a Drawing,
    pub settings: &'a BaseSettings,
    /// The sheet, if it is a terrain's fill tile that is judged.
    pub sheet: Option<&'a Sheet>,
    /// Those of the sprite, or of the fill tile.
    pub art: Arc<Measurements>,
    pub base: Base,
    pub declared_anchor: Option<CanvasPoint>,
    pub anchoring: Anchoring,
    pub detection: BaseDetection,
    /// The ground that it seems to stand on, if that is more than it is given.
    pub likely_footprint: Option<Footprint>,
}

impl<'a> BaseAnalysis<'a> {
    /// `None` for art that has no base.
    pub fn of_sprite(
        drawing: &'a Drawing,
        declared_anchor: Option<CanvasPoint>,
        settings: &'a BaseSettings,
        grid: Option<Grid>,
    ) -> Option<Self> {
        let art = drawing.measurements.clone();
        let (base, detection) =
            BaseDetection::as_declared(&art, Base::of(art.canvas, settings, grid)?, settings);
        let anchoring = Anchoring::of(&art, declared_anchor, settings, grid);

        Some(Self {
            drawing,
            settings,
            sheet: None,
            art,
            base,
            declared_anchor,
            anchoring,
            detection,
            likely_footprint: None,
        })
    }

    /// `None` for a terrain that has no base.
    pub fn of_sheet(
        drawing: &'a Drawing,
        sheet: &'a Sheet,
        fill: Arc<Measurements>,
        settings: &'a BaseSettings,
    ) -> Option<Self> {
        let base = Base::of(fill.canvas, settings, Some(sheet.face.grid))?;
        let (base, detection) = BaseDetection::as_declared(&fill, base, settings);
        Some(Self {
            drawing,
            settings,
            sheet: Some(sheet),
            detection,
            art: fill,
            base,
            declared_anchor: None,
            anchoring: sheet.anchoring,
            likely_footprint: None,
        })
    }

    pub fn is_terrain(&self) -> bool {
        self.sheet.is_some()
    }

    /// Whether its canvas says where its base belongs, and so has to suit the grid.
    pub fn is_placed_by_canvas(&self) -> bool {
        self.settings.placed_by.is_none()
    }

    pub fn is_judged_full(&self) -> bool {
        self.settings.mode == BaseMode::Full || self.misplacement().is_some()
    }

    /// Whether its base can't be centred. A canvas that is far too narrow has no such base at all.
    pub fn has_odd_width(&self) -> bool {
        let spare = self.base.canvas.width - self.base.size().width;
        self.is_judged_full() && self.is_placed_by_canvas() && spare % 2 != 0 && spare >= -1
    }

    pub fn is_in_place(&self) -> bool {
        self.misplacement() == Some(Offset::ZERO)
    }

    /// How far a whole base is from the nearest level that it may be on.
    pub fn misplacement(&self) -> Option<Offset> {
        let BaseDetection::Whole(found) = self.detection else { return None };
        // The sides of a full display tile never show, so it may be drawn as its top face alone.
        let display_tiles = self.sheet.filter(|sheet| sheet.layout.is_dual());
        let bare_face = display_tiles.map(|sheet| -sheet.face.sides);

        let levels = self.settings.levels.iter().copied().chain(bare_face);
        let from_levels = levels.map(|level| found.y - level);
        Some(Offset::new(found.x, from_levels.min_by_key(|down| down.abs())?))
    }

    /// Where the pixels say that the anchor is.
    pub fn anchor_found(&self) -> Option<CanvasPoint> {
        Some(self.base.anchor(self.settings.thickness) + self.misplacement()?)
    }

    /// How far below its place with no `levels` a whole base is.
    pub fn level_found(&self) -> Option<i32> {
        let BaseDetection::Whole(found) = self.detection else { return None };
        Some(found.y)
    }

    /// The `margin` that would put a whole base in its place.
    pub fn margin_found(&self) -> Option<i32> {
        let offset = self.misplacement().filter(|offset| offset.x == 0)?;
        let takes_margin = self.is_placed_by_canvas() && self.declared_anchor.is_none();
        Some(self.settings.margin - offset.y)
            .filter(|margin| takes_margin && (0..=MAX_MARGIN).contains(margin))
    }

    pub fn is_on_half_rows_with(&self, margin: i32) -> bool {
        Base { margin, ..self.base }.rows_short_of_grid() == 0
    }

    /// The same art, as it would be judged against another base.
    pub fn against(&self, base: Base) -> Self {
        Self { base, detection: BaseDetection::of(&self.art, base), art: self.art.clone(), ..*self }
    }
}
