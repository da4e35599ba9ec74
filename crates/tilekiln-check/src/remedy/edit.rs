//! How far to move each of an artwork's drawings, and the canvas that they then need.

use std::ptr;

use tilekiln_core::finding::Rule;
use tilekiln_model::base::Base;
use tilekiln_model::catalog::{Drawing, Sprite};
use tilekiln_model::config::Settings;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Offset, Size};

use crate::{BaseAnalysis, Inspection, Move, Role};

#[derive(Clone, Copy)]
pub struct Edit {
    pub canvas: Size,
    /// From a pixel of the old canvas to the same pixel of the new one.
    pub travel: Offset,
    /// How far that takes the art against its anchor.
    pub shift: Offset,
}

/// An artwork, and the rules that each of its drawings breaks.
pub struct FixPlanner<'a, 'b> {
    pub inspection: &'a Inspection<'a>,
    pub faults: &'b [(&'a Drawing, Rule)],
    pub settings: &'b Settings,
}

impl<'a> FixPlanner<'a, '_> {
    /// Only drawings that have a finding get an edit. The error is why there can be none.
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

    /// Those that are not waived.
    pub fn moves(&self) -> Vec<Move<'a>> {
        self.inspection
            .moves()
            .filter(|moved| self.breaks(moved.picture.drawing, Rule::ArtMoved))
            .collect()
    }

    /// How far a drawing has to go against its anchor.
    pub fn shift(&self, drawing: &Drawing) -> Offset {
        let original = &self.inspection.artwork.original;
        if let Some(moved) = self.move_to_undo(drawing) {
            return -moved.offset;
        }
        if ptr::eq(drawing, original) {
            let misplacement = self.inspection.base().and_then(|base| base.misplacement());
            return -misplacement
                .filter(|_| self.breaks(drawing, Rule::BaseOffGrid))
                .unwrap_or_default();
        }
        if self.stays_put(drawing) {
            return Offset::ZERO;
        }
        let offset =
            self.inspection.offset_from_original(drawing).filter(|_| self.has_fault(drawing));
        offset.map_or(Offset::ZERO, |offset| self.shift(original) - offset)
    }

    /// Whether it is a replacement that is right, since the original is to be moved back.
    fn stays_put(&self, drawing: &Drawing) -> bool {
        self.move_to_undo(&self.inspection.artwork.original).is_some()
            && self.inspection.is_as_accepted(drawing)
    }

    /// Art that was accepted off the grid goes onto that, and not back.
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

    fn faulty(&self) -> impl Iterator<Item = &'a Drawing> {
        self.inspection.artwork.drawings().filter(|drawing| self.has_fault(drawing))
    }

    /// A sheet's cells have a fixed size, so art can only move within them.
    fn edits_within_cells(&self) -> Result<Vec<(&'a Drawing, Edit)>, String> {
        let edit = |drawing: &'a Drawing| {
            let shift = self.shift(drawing);
            let (_, tiles) =
                self.inspection.tiles.iter().find(|(sheet, _)| ptr::eq(*sheet, drawing))?;
            let has_room = tiles.iter().all(|tile| holds(tile.canvas, tile.ink, shift));
            has_room.then_some((
                drawing,
                Edit { canvas: drawing.measurements.canvas, travel: shift, shift },
            ))
        };
        self.faulty()
            .map(edit)
            .collect::<Option<_>>()
            .ok_or("its tiles have no room to move within their cells".into())
    }

    fn edits_on_any_canvas(&self, sprite: &Sprite) -> Result<Vec<(&'a Drawing, Edit)>, String> {
        let edits_on =
            |canvas| Vec::from_iter(self.faulty().map(|one| (one, self.edit(sprite, one, canvas))));
        let loses_nothing = |edits: &Vec<(&Drawing, Edit)>| {
            edits
                .iter()
                .all(|(drawing, edit)| holds(edit.canvas, drawing.measurements.ink, edit.travel))
        };
        let canvases = self.canvases(sprite).into_iter().map(|canvas| self.on_half_rows(canvas));
        let Some(edits) = canvases.map(edits_on).find(loses_nothing) else {
            return Err("part of it, such as a shadow, would leave the canvas: set `margin` to leave room under it".into());
        };

        let canvas = edits[0].1.canvas;
        let mut sound = sprite.artwork.usable_drawings().filter(|drawing| !self.has_fault(drawing));
        if let Some(other) = sound.next().filter(|_| canvas != sprite.artwork.canvas()) {
            return Err(format!(
                "it needs a canvas of {canvas} px, and {}, which has no fault, would need that too",
                other.origin.file
            ));
        }
        let is_odd = self
            .inspection
            .base()
            .is_some_and(|base| base.has_odd_width() && canvas.width == base.art.canvas.width);
        let spreads =
            self.faulty().any(|drawing| drawing.measurements.canvas.width != canvas.width);
        if is_odd && spreads && self.inspection.is_held_to(Rule::OddWidth, self.settings) {
            return Err("the original's canvas has an odd width: mend that first".into());
        }
        if self.leaves_anchor_behind(sprite, canvas) {
            return Err("its declared `anchor` would be left behind: remove that key first".into());
        }
        Ok(edits)
    }

    /// The canvases to try, from the least change to the most.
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

    fn on_half_rows(&self, canvas: Size) -> Size {
        let is_held = self.inspection.is_held_to(Rule::CanvasOffGrid, self.settings);
        let held = self
            .inspection
            .base()
            .filter(|base| is_held && base.is_judged_full() && base.is_placed_by_canvas());
        let rows = held.map_or(0, |held| Base { canvas, ..held.base }.rows_short_of_grid());
        Size::new(canvas.width, canvas.height + rows)
    }

    fn edit(&self, sprite: &Sprite, drawing: &Drawing, canvas: Size) -> Edit {
        let moved = self.move_to_undo(drawing);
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
            // Where an anchor places bases, all were measured from the original's.
            None if whole_base.is_some() && !is_by_base && !self.stays_put(drawing) => {
                origin(canvas) - origin(sprite.artwork.canvas())
            }
            None => origin(canvas) - origin(drawing.measurements.canvas),
        };
        let shift = self.shift(drawing);
        Edit { canvas, travel: origin_moves + shift, shift }
    }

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

/// Whether all the ink is on the canvas once it has moved.
fn holds(canvas: Size, ink: CanvasRect, travel: Offset) -> bool {
    let whole = CanvasRect::of_size(canvas);
    whole.union(CanvasRect::new(ink.origin + travel, ink.size)) == whole
}
