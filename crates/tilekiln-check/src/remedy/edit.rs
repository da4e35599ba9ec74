//! Plans how far `fix` moves each drawing of an artwork, and the canvas that they then need.
//!
//! An artwork is a sprite or a terrain's sheet, and its drawings are its original picture and the
//! themes' replacements for it. A base is the diamond that art stands on. Accepted art has its
//! position recorded in the lock file.

use std::ptr;

use tilekiln_core::finding::Rule;
use tilekiln_model::base::Base;
use tilekiln_model::catalog::{Drawing, Sprite};
use tilekiln_model::config::Settings;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Offset, Size};

use crate::{BaseAnalysis, Inspection, Move, Role};

/// A change to one drawing: a new canvas, and a move of its pixels.
#[derive(Clone, Copy)]
pub struct Edit {
    /// The new canvas size.
    pub canvas: Size,
    /// The offset from a pixel on the old canvas to the same pixel on the new one.
    pub travel: Offset,
    /// How far the edit moves the art relative to its anchor.
    pub shift: Offset,
}

/// Plans the edits for one artwork, from the rules that each of its drawings breaks.
pub struct FixPlanner<'a, 'b> {
    pub inspection: &'a Inspection<'a>,
    pub faults: &'b [(&'a Drawing, Rule)],
    pub settings: &'b Settings,
}

impl<'a> FixPlanner<'a, '_> {
    /// Returns the edits for the drawings that have a finding, or the reason why they can't be
    /// edited. Edits that would change nothing are left out.
    pub fn edits(&self) -> Result<Vec<(&'a Drawing, Edit)>, String> {
        let edits = match self.inspection.role {
            Role::Sheet(..) => self.edits_within_cells()?,
            Role::Sprite(sprite) => self.edits_on_any_canvas(sprite)?,
        };
        let changes = |(drawing, edit): &(&Drawing, Edit)| {
            edit.canvas != drawing.measurements.canvas || edit.travel != Offset::ZERO
        };
        Ok(edits.into_iter().filter(changes).collect())
    }

    /// The artwork's moves since it was accepted, in the drawings that have an `art-moved` finding.
    pub fn moves(&self) -> Vec<Move<'a>> {
        self.inspection
            .moves()
            .filter(|moved| self.breaks(moved.picture.drawing, Rule::ArtMoved))
            .collect()
    }

    /// How far a drawing has to move relative to its anchor: back to where it was accepted, or else
    /// onto the grid for the original, and onto the original's new place for a replacement.
    pub fn shift(&self, drawing: &Drawing) -> Offset {
        let original = &self.inspection.artwork.original;
        if let Some(moved) = self.move_to_undo(drawing) {
            return -moved.offset;
        }
        let hexagon = self.inspection.hexagons.iter().find(|(other, _)| ptr::eq(*other, drawing));
        if let Some(&(_, offset)) = hexagon
            && self.breaks(drawing, Rule::BaseOffGrid)
        {
            return -offset;
        }
        if ptr::eq(drawing, original) {
            if !self.breaks(drawing, Rule::BaseOffGrid) {
                return Offset::ZERO;
            }
            let misplacement = self.inspection.base().and_then(|base| base.misplacement());
            return -misplacement.unwrap_or_default();
        }
        if self.stays_put(drawing) || !self.has_fault(drawing) {
            return Offset::ZERO;
        }
        let offset = self.inspection.offset_from_original(drawing);
        offset.map_or(Offset::ZERO, |offset| self.shift(original) - offset)
    }

    /// Whether a theme's replacement should stay where it is, because only the original has moved
    /// and will be moved back.
    fn stays_put(&self, drawing: &Drawing) -> bool {
        self.move_to_undo(&self.inspection.artwork.original).is_some()
            && self.inspection.is_as_accepted(drawing)
    }

    /// The move of `drawing` that `fix` should undo, if any. Art that was accepted off the grid and
    /// breaks `base-off-grid` is moved onto the grid instead.
    fn move_to_undo(&self, drawing: &Drawing) -> Option<Move<'a>> {
        let moved =
            self.moves().into_iter().find(|moved| ptr::eq(moved.picture.drawing, drawing))?;
        (moved.accepted.off_grid.is_none() || !self.breaks(drawing, Rule::BaseOffGrid))
            .then_some(moved)
    }

    fn breaks(&self, drawing: &Drawing, rule: Rule) -> bool {
        self.faults.iter().any(|&(faulty, broken)| ptr::eq(faulty, drawing) && broken == rule)
    }

    fn has_fault(&self, drawing: &Drawing) -> bool {
        self.faults.iter().any(|&(faulty, _)| ptr::eq(faulty, drawing))
    }

    /// The drawings that have a finding.
    fn faulty(&self) -> impl Iterator<Item = &'a Drawing> {
        self.inspection.artwork.drawings().filter(|drawing| self.has_fault(drawing))
    }

    /// Plans the edits for a terrain's sheet. Its cells have a fixed size, so art can only move
    /// within them.
    fn edits_within_cells(&self) -> Result<Vec<(&'a Drawing, Edit)>, String> {
        let mut edits = Vec::new();
        for drawing in self.faulty() {
            let shift = self.shift(drawing);
            let sheet = self.inspection.tiles.iter().find(|(sheet, _)| ptr::eq(*sheet, drawing));
            let has_room = sheet.is_some_and(|(_, tiles)| {
                tiles.iter().all(|tile| fits_on_canvas(tile.canvas, tile.ink, shift))
            });
            if !has_room {
                return Err("its tiles have no room to move within their cells".into());
            }
            let canvas = drawing.measurements.canvas;
            edits.push((drawing, Edit { canvas, travel: shift, shift }));
        }
        Ok(edits)
    }

    /// Plans the edits for a sprite, on the first canvas that cuts off none of its pixels. Fails if
    /// there is none, or if the edit would conflict with a faultless drawing, an odd width or a
    /// declared anchor.
    fn edits_on_any_canvas(&self, sprite: &Sprite) -> Result<Vec<(&'a Drawing, Edit)>, String> {
        let edits_on = |canvas| {
            Vec::from_iter(
                self.faulty().map(|drawing| (drawing, self.edit(sprite, drawing, canvas))),
            )
        };
        let loses_nothing = |edits: &Vec<(&Drawing, Edit)>| {
            edits.iter().all(|(drawing, edit)| {
                fits_on_canvas(edit.canvas, drawing.measurements.ink, edit.travel)
            })
        };
        let canvases = self.canvases(sprite).into_iter().map(|canvas| self.padded_to_grid(canvas));
        let Some(edits) = canvases.map(edits_on).find(loses_nothing) else {
            return Err("part of it, such as a shadow, would leave the canvas: set `margin` to leave room under it".into());
        };

        let canvas = edits[0].1.canvas;
        let mut faultless =
            sprite.artwork.usable_drawings().filter(|drawing| !self.has_fault(drawing));
        if let Some(other) = faultless.next()
            && canvas != sprite.artwork.canvas()
        {
            return Err(format!(
                "it needs a canvas of {canvas} px, and {}, which has no fault, would need that too",
                other.origin.file
            ));
        }
        let is_odd = self
            .inspection
            .base()
            .is_some_and(|base| base.has_odd_width() && canvas.width == base.art.canvas.width);
        let changes_width =
            self.faulty().any(|drawing| drawing.measurements.canvas.width != canvas.width);
        if is_odd && changes_width && self.inspection.is_subject_to(Rule::OddWidth, self.settings) {
            return Err("the original's canvas has an odd width: mend that first".into());
        }
        if self.leaves_anchor_behind(sprite, canvas) {
            return Err("its declared `anchor` would be left behind: remove that key first".into());
        }
        Ok(edits)
    }

    /// The canvases to try, in order: the accepted one if the original's move is being undone, the
    /// current one, and three that are grown to hold the moved art.
    fn canvases(&self, sprite: &Sprite) -> Vec<Size> {
        let now = sprite.artwork.canvas();
        let (mut sides, mut above, mut below) = (0, 0, 0);
        for drawing in self.faulty() {
            let ink = drawing.measurements.ink;
            let moved =
                CanvasRect::new(ink.origin + self.edit(sprite, drawing, now).travel, ink.size);
            let needed = CanvasRect::of_size(now).union(moved);
            sides = sides.max(-needed.origin.x).max(needed.right() - now.width);
            above = above.max(-needed.origin.y);
            below = below.max(needed.bottom() - now.height);
        }
        let accepted =
            self.move_to_undo(&sprite.artwork.original).map(|moved| moved.accepted.canvas);
        // An anchor keeps its distance from the canvas's bottom, from its top or from its middle.
        let grown = [above, below, 2 * above.max(below)]
            .map(|rows| Size::new(now.width + 2 * sides, now.height + rows));
        accepted.into_iter().chain([now]).chain(grown).collect()
    }

    /// Adds the rows that a canvas needs to pass `canvas-off-grid`, if that rule applies.
    fn padded_to_grid(&self, canvas: Size) -> Size {
        let mut rows = 0;
        if self.inspection.is_subject_to(Rule::CanvasOffGrid, self.settings)
            && let Some(analysis) = self.inspection.base()
            && analysis.is_checked_as_full()
            && analysis.is_placed_by_canvas()
        {
            rows = Base { canvas, ..analysis.base }.rows_short_of_grid();
        }
        Size::new(canvas.width, canvas.height + rows)
    }

    /// The edit that puts a drawing in its place on `canvas`.
    fn edit(&self, sprite: &Sprite, drawing: &Drawing, canvas: Size) -> Edit {
        let moved = self.move_to_undo(drawing);
        // `misplacement` is `Some` if a base of the expected size was found, even in its place.
        let whole_base =
            self.inspection.base().filter(|base| moved.is_none() && base.misplacement().is_some());
        let is_by_base = whole_base.is_some_and(BaseAnalysis::is_placed_by_canvas);
        // The point that the art is measured from, give or take a constant.
        let origin = |canvas: Size| match sprite.anchor_on(canvas) {
            Some(anchor) if !is_by_base => anchor,
            _ if self.inspection.base().is_some() => {
                CanvasPoint::new(canvas.width / 2, canvas.height)
            }
            _ => CanvasPoint::new(canvas.width / 2, canvas.height / 2),
        };
        let origin_moves = match moved.filter(|moved| moved.accepted.canvas == canvas) {
            Some(moved) => moved.accepted.anchor - moved.picture.anchor,
            // When an anchor places the bases, they were all measured from the original's anchor.
            None if whole_base.is_some() && !is_by_base && !self.stays_put(drawing) => {
                origin(canvas) - origin(sprite.artwork.canvas())
            }
            None => origin(canvas) - origin(drawing.measurements.canvas),
        };
        let shift = self.shift(drawing);
        Edit { canvas, travel: origin_moves + shift, shift }
    }

    /// Whether the edit would move the base away from a declared anchor that is now centred on it.
    fn leaves_anchor_behind(&self, sprite: &Sprite, canvas: Size) -> bool {
        let original = &sprite.artwork.original;
        let Some(base) = self.inspection.base().filter(|base| base.is_placed_by_canvas()) else {
            return false;
        };
        let (Some(declared), Some(found)) = (sprite.declared_anchor, base.anchor_found()) else {
            return false;
        };
        self.has_fault(original)
            && declared == found
            && self.edit(sprite, original, canvas).travel != Offset::ZERO
    }
}

/// Whether the bounding box `ink` is still inside the canvas after moving by `travel`.
fn fits_on_canvas(canvas: Size, ink: CanvasRect, travel: Offset) -> bool {
    let whole = CanvasRect::of_size(canvas);
    whole.union(CanvasRect::new(ink.origin + travel, ink.size)) == whole
}
