//! How far to move each of an artwork's drawings, and the canvas that they then need.

use tilekiln_runtime::{CanvasRect, Offset, Size};

use super::Refusal;
use crate::base::{Base, BaseDetection};
use crate::check::Inspection;
use crate::finding::{Finding, Level, Rule};
use crate::model::Drawing;
use crate::pipeline::Run;
use crate::store::Pixels;
use crate::terrain::Sheet;
use crate::wording::movement;

/// The rules that moving art mends.
pub const MOVES: [Rule; 2] = [Rule::BaseOffGrid, Rule::ThemeGeometry];

/// The canvas grows at its top and equally on both sides, which moves no base. Then the art moves.
#[derive(Clone, Copy)]
pub struct Edit {
    pub canvas: Size,
    pub shift: Offset,
}

impl Edit {
    pub fn changes(self, old: Size) -> bool {
        self.canvas != old || self.shift != Offset::ZERO
    }

    /// From a pixel of the old canvas to the same pixel of the new one.
    pub fn travel(self, old: Size) -> Offset {
        self.shift
            + Offset::new((self.canvas.width - old.width) / 2, self.canvas.height - old.height)
    }

    pub fn describe(self, old: Size) -> String {
        let moved = (self.shift != Offset::ZERO).then(|| format!("art {}", movement(self.shift)));
        let padded = (self.canvas != old).then(|| format!("canvas from {old} to {}", self.canvas));
        moved.into_iter().chain(padded).collect::<Vec<_>>().join("; ")
    }
}

/// One edit for each of the artwork's drawings, or none if no finding asks for any.
pub fn edits(
    inspection: &Inspection,
    findings: &[Finding],
    run: Run,
) -> Result<Vec<Edit>, Refusal> {
    let artwork = inspection.artwork;
    let breaks = |rule| findings.iter().any(|finding| finding.rule == rule);
    let is_needed = MOVES.into_iter().chain([Rule::CanvasOffGrid]).any(breaks);
    let Some(original) = inspection.base().filter(|_| is_needed) else {
        return Ok(Vec::new());
    };
    let misplacement = original.misplacement().filter(|_| breaks(Rule::BaseOffGrid));
    let own_shift = -misplacement.unwrap_or_default();
    let is_enforced = |rule| run.settings.level(rule, &artwork.settings.allow) != Level::Allow;
    let shift = |drawing| match (
        original.detection,
        inspection.base_of(drawing).map(|base| base.detection),
    ) {
        (BaseDetection::Whole(wanted), Some(BaseDetection::Whole(found)))
            if is_enforced(Rule::ThemeGeometry) =>
        {
            wanted + own_shift - found
        }
        _ => own_shift,
    };
    let shifts: Vec<_> = artwork.drawings().map(|drawing| (drawing, shift(drawing))).collect();

    let canvas = match original.sheet {
        Some(sheet) => room_in_cells(&shifts, sheet, artwork.canvas(), &run.store.pixels)?,
        None => {
            let mut canvas = room_for(&shifts)?;
            if original.is_judged_full() && is_enforced(Rule::CanvasOffGrid) {
                canvas.height += Base { canvas, ..original.base }.rows_short_of_grid();
            }
            canvas
        }
    };
    Ok(shifts.into_iter().map(|(_, shift)| Edit { canvas, shift }).collect())
}

/// The smallest canvas that holds every old canvas, and all the art once it is moved.
fn room_for(shifts: &[(&Drawing, Offset)]) -> Result<Size, Refusal> {
    let mut room = Size::default();
    for &(Drawing { origin, measurements, .. }, shift) in shifts {
        let (old, ink) = (measurements.canvas, measurements.ink);
        let needed = CanvasRect::of_size(old).union(CanvasRect::new(ink.origin + shift, ink.size));
        let lost = needed.bottom() - old.height;
        if lost > 0 {
            return Err(format!(
                "{lost} px of what {} has under its base, such as a shadow, would leave the \
                 canvas: set `margin` to leave room for it",
                origin.file
            ));
        }
        let sides = (-needed.origin.x).max(needed.right() - old.width);
        room =
            Size::new(room.width.max(old.width + 2 * sides), room.height.max(needed.size.height));
    }
    Ok(room)
}

/// A sheet's cells have a fixed size, so art can only move within them.
fn room_in_cells(
    shifts: &[(&Drawing, Offset)],
    sheet: &Sheet,
    size: Size,
    pixels: &Pixels,
) -> Result<Size, Refusal> {
    let stays = |(drawing, shift): &(&Drawing, Offset)| {
        let Ok(picture) = pixels.get(&drawing.art) else { return false };
        picture.canvas() == size
            && sheet.layout.cells().rows().all(|cell| {
                let tile = picture.part(sheet.region(cell));
                let (whole, ink) = (CanvasRect::of_size(tile.canvas()), tile.ink().bounds());
                whole.union(CanvasRect::new(ink.origin + *shift, ink.size)) == whole
            })
    };
    let refusal = || "its tiles have no room to move within their cells".to_owned();
    shifts.iter().all(stays).then_some(size).ok_or_else(refusal)
}
