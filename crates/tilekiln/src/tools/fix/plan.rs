//! How far to move each of an asset's drawings, and the canvas that they then need.

use tilekiln_runtime::{CanvasRect, Offset, Size};

use crate::check::{Sighting, Survey};
use crate::config::Settings;
use crate::load::{Asset, Drawing};
use crate::stance::Base;
use crate::terrain::Sheet;
use crate::wording::movement;
use crate::{Finding, Level, Rule};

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

/// One edit for each of [`Asset::drawings`], or none if no finding asks for any.
pub fn edits(
    asset: &Asset,
    findings: &[Finding],
    settings: &Settings,
) -> Result<Vec<Edit>, String> {
    let breaks = |rule| findings.iter().any(|finding| finding.rule == rule);
    let is_needed = MOVES.into_iter().chain([Rule::CanvasOffGrid]).any(breaks);
    let Some(original) = survey(&asset.original, asset, settings).filter(|_| is_needed) else {
        return Ok(Vec::new());
    };
    let misplacement = original.misplacement().filter(|_| breaks(Rule::BaseOffGrid));
    let own_shift = -misplacement.unwrap_or_default();
    let is_enforced = |rule| settings.level(rule, &asset.settings().allow) != Level::Allow;
    let shift = |drawing| match (original.sighting, survey(drawing, asset, settings)) {
        (Sighting::Whole(wanted), Some(Survey { sighting: Sighting::Whole(found), .. }))
            if is_enforced(Rule::ThemeGeometry) =>
        {
            wanted + own_shift - found
        }
        _ => own_shift,
    };
    let shifts: Vec<_> = asset.drawings().map(|drawing| (drawing, shift(drawing))).collect();

    let canvas = match Sheet::of(asset.picture(), asset.settings(), settings.grid) {
        Some(sheet) => room_in_cells(&shifts, &sheet, asset.picture().canvas())?,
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

fn survey<'a>(drawing: &'a Drawing, asset: &'a Asset, settings: &Settings) -> Option<Survey<'a>> {
    Survey::new(&drawing.source.file, &drawing.picture, asset.settings(), settings.grid)
}

/// The smallest canvas that holds every old canvas, and all the art once it is moved.
fn room_for(shifts: &[(&Drawing, Offset)]) -> Result<Size, String> {
    let mut room = Size::default();
    for &(Drawing { source, picture }, shift) in shifts {
        let (old, ink) = (picture.canvas(), picture.ink().bounds());
        let needed = CanvasRect::of_size(old).union(CanvasRect::new(ink.origin + shift, ink.size));
        let lost = needed.bottom() - old.height;
        if lost > 0 {
            return Err(format!(
                "{lost} px of what {} has under its base, such as a shadow, would leave the \
                 canvas: set `margin` to leave room for it",
                source.file
            ));
        }
        let sides = (-needed.origin.x).max(needed.right() - old.width);
        room =
            Size::new(room.width.max(old.width + 2 * sides), room.height.max(needed.size.height));
    }
    Ok(room)
}

/// A sheet's cells have a fixed size, so art can only move within them.
fn room_in_cells(shifts: &[(&Drawing, Offset)], sheet: &Sheet, size: Size) -> Result<Size, String> {
    let stays = |(drawing, shift): &(&Drawing, Offset)| {
        drawing.picture.canvas() == size
            && sheet.layout.cells().rows().all(|cell| {
                let tile = drawing.picture.part(sheet.region(cell));
                let (whole, ink) = (CanvasRect::of_size(tile.canvas()), tile.ink().bounds());
                whole.union(CanvasRect::new(ink.origin + *shift, ink.size)) == whole
            })
    };
    let refusal = || "its tiles have no room to move within their cells".to_owned();
    shifts.iter().all(stays).then_some(size).ok_or_else(refusal)
}
