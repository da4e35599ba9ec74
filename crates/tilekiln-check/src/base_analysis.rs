//! Compares a drawing's base (the diamond it stands on) with where that base belongs.
//!
//! A drawing is the original picture of a sprite or a terrain's sheet, or a theme's replacement. A
//! base is whole if it is found in the pixels at the expected size. The `levels` setting lists the
//! vertical offsets, in pixels, at which a base is accepted.

use std::sync::Arc;

use tilekiln_core::picture::Measurements;
use tilekiln_model::base::{Anchoring, Base, BaseDetection, BaseMode, BaseSettings};
use tilekiln_model::catalog::Drawing;
use tilekiln_model::config::MAX_MARGIN;
use tilekiln_model::terrain::Sheet;
use tilekiln_runtime::{CanvasPoint, Footprint, Grid, Offset};

/// The expected and the detected base of one drawing.
pub struct BaseAnalysis<'a> {
    pub drawing: &'a Drawing,
    pub settings: &'a BaseSettings,
    /// The terrain's sheet, if this analyses its fill tile (the one with terrain on every side).
    pub sheet: Option<&'a Sheet>,
    /// The measurements of the sprite, or of the fill tile.
    pub art: Arc<Measurements>,
    /// The expected base. It covers only part of the footprint for a thin wall (the `side`
    /// setting), or for art that is measured against its `box`.
    pub base: Base,
    /// The anchor that the settings or the art file give, if either does.
    pub declared_anchor: Option<CanvasPoint>,
    /// The anchor in use (the declared one, or else the expected base's), and the art's height.
    pub anchoring: Anchoring,
    /// What was found in the pixels. `Nothing` for `base = "free"`, where no base is looked for.
    pub detection: BaseDetection,
    /// The footprint that the art seems to have, if that is larger than its settings say.
    pub likely_footprint: Option<Footprint>,
}

impl<'a> BaseAnalysis<'a> {
    /// Analyses a sprite's drawing. Returns `None` if no base is expected: with `base = "none"`, or
    /// without a grid that has bases. Art in which none is found still gets an analysis.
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

    /// Analyses the fill tile of a sheet's drawing. Returns `None` if no base is expected: with
    /// `base = "none"`, or on a grid that has no bases.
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

    /// Whether the canvas, not an anchor, determines where the base belongs. Such a canvas has to
    /// fit the grid. A declared anchor places the base only if it is a rule such as `"bottom"`,
    /// belongs to a packed region, or comes from a map.
    pub fn is_placed_by_canvas(&self) -> bool {
        self.settings.placed_by.is_none()
    }

    /// Whether the rules for a whole base apply: the settings require one, or one was found.
    pub fn is_checked_as_full(&self) -> bool {
        self.settings.mode == BaseMode::Full || self.misplacement().is_some()
    }

    /// Whether an odd number of spare columns keeps the base from being centred. A canvas that is
    /// over a pixel too narrow does not count, because the base does not fit on it at all.
    pub fn has_odd_width(&self) -> bool {
        let spare = self.base.canvas.width - self.base.size().width;
        self.is_checked_as_full() && self.is_placed_by_canvas() && spare % 2 != 0 && spare >= -1
    }

    /// Whether a whole base was found exactly where it belongs.
    pub fn is_in_place(&self) -> bool {
        self.misplacement() == Some(Offset::ZERO)
    }

    /// The base's offset from the nearest of its allowed `levels`. `None` if no whole base was
    /// found.
    pub fn misplacement(&self) -> Option<Offset> {
        let BaseDetection::Whole(found) = self.detection else { return None };
        // The sides of a full dual-grid tile never show, so it may be drawn as its top face alone.
        let display_tiles = self.sheet.filter(|sheet| sheet.layout.is_dual());
        let bare_face = display_tiles.map(|sheet| -sheet.face.sides);

        let levels = self.settings.levels.iter().copied().chain(bare_face);
        let from_levels = levels.map(|level| found.y - level);
        Some(Offset::new(found.x, from_levels.min_by_key(|down| down.abs())?))
    }

    /// The anchor that the detected base implies. `None` if no whole base was found. It is the
    /// centre of that base, raised by `thickness`, and less the offset of its nearest level.
    pub fn anchor_found(&self) -> Option<CanvasPoint> {
        Some(self.base.anchor(self.settings.thickness) + self.misplacement()?)
    }

    /// How many pixels the base is below its place, ignoring `levels`. `None` if no whole base was
    /// found.
    pub fn level_found(&self) -> Option<i32> {
        let BaseDetection::Whole(found) = self.detection else { return None };
        Some(found.y)
    }

    /// The `margin` setting (the pixels between the base's bottom tip and the canvas's bottom) that would
    /// put a whole base in its place, or `None` if none would.
    pub fn margin_found(&self) -> Option<i32> {
        let offset = self.misplacement()?;
        let takes_margin = self.is_placed_by_canvas() && self.declared_anchor.is_none();
        if offset.x != 0 || !takes_margin {
            return None;
        }
        let margin = self.settings.margin - offset.y;
        (0..=MAX_MARGIN).contains(&margin).then_some(margin)
    }

    /// Whether this `margin` puts the base's bottom tip a whole number of half-rows (half a tile's height)
    /// below the top of the canvas.
    pub fn is_on_half_rows_with(&self, margin: i32) -> bool {
        Base { margin, ..self.base }.rows_short_of_grid() == 0
    }

    /// Searches the same art's pixels again, expecting another base. The anchor is kept, and the
    /// search ignores the `base` and `side` settings.
    pub fn against(&self, base: Base) -> Self {
        Self { base, detection: BaseDetection::of(&self.art, base), art: self.art.clone(), ..*self }
    }
}
