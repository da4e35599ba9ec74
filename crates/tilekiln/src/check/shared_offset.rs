//! A base that is far from its place, or as far as many others, is likelier to lack a setting than
//! to have slipped.

use std::collections::BTreeMap;

use tilekiln_runtime::{Grid, Offset};

use super::{BaseAnalysis, Fault, Inspection};

use crate::config::{MAX_MARGIN, MAX_OUTLINE, Settings};
use crate::finding::Rule;
use crate::names::folder_of;
use crate::wording::position;

const MANY: usize = 4;

/// By folder and offset, how many bases are off, and the first of them.
pub struct SharedOffsets<'a>(BTreeMap<(&'a str, Offset), (usize, &'a Inspection<'a>)>);

/// Whether so many sprites that are this far off are taken to be drawn that way on purpose. The
/// further off they are, the fewer it takes: one is enough for a half-row.
pub fn is_setting(offset: Offset, sprites: usize, grid: Grid) -> bool {
    offset.x == 0 && (sprites >= MANY || sprites as i32 * offset.y.abs() >= grid.half_row())
}

impl<'a> SharedOffsets<'a> {
    pub(super) fn of(faults: &[Fault<'a>]) -> Self {
        let mut groups = BTreeMap::new();
        let is_counted =
            |(finding, _): &&Fault| finding.rule == Rule::BaseOffGrid && finding.theme.is_none();
        for inspection in
            faults.iter().filter(is_counted).filter_map(|(_, subject)| subject.as_ref()?.inspection)
        {
            // The lock knows better what is a slip.
            if let Some(group) =
                group_of(inspection).filter(|_| inspection.moves().next().is_none())
            {
                groups.entry(group).or_insert((0, inspection)).0 += 1;
            }
        }
        Self(groups)
    }

    /// The key that would put a base in its place, if it is taken to be off on purpose.
    pub fn setting_for(&self, inspection: &'a Inspection, settings: &Settings) -> Option<String> {
        let group @ (_, offset) = group_of(inspection)?;
        let (sprites, _) = self.0.get(&group)?;
        // A replacement that stands elsewhere shows that one of the two has slipped.
        let mut apart = inspection
            .artwork
            .usable_drawings()
            .skip(1)
            .filter_map(|replacement| inspection.offset_from_original(replacement));
        if apart.any(|apart| apart != Offset::ZERO) {
            return None;
        }
        key_for(inspection, settings)
            .filter(|_| settings.grid.is_some_and(|grid| is_setting(offset, *sprites, grid)))
    }

    pub fn notes(&self, settings: &Settings) -> Vec<String> {
        let note =
            |(&(folder, offset), &(count, first)): (&(&str, Offset), &(usize, &Inspection))| {
                let file = &settings.text.file;
                let advice = match key_for(first, settings) {
                    Some(key) => format!(
                        "If they are drawn that way on purpose, set `{key}` for them in {file}."
                    ),
                    None if first.artwork.original.immovable.is_some() => {
                        format!("Correct their pivots, or set an `anchor` for them in {file}.")
                    }
                    None => {
                        "No setting moves a base that way: `tilekiln fix` moves them all.".into()
                    }
                };
                format!(
                    "{count} sprites in {folder} have their base {} its place. {advice}",
                    position(offset)
                )
            };
        self.0.iter().filter(|(_, (count, _))| *count >= MANY).map(note).collect()
    }
}

fn group_of<'a>(inspection: &'a Inspection) -> Option<(&'a str, Offset)> {
    let analysis = inspection.base()?;
    let origin = &analysis.drawing.origin;
    // A sheet of pivots has conventions of its own, as a folder has.
    let folder = match origin.part.is_some() && !analysis.is_placed_by_canvas() {
        true => &origin.file,
        false => folder_of(&origin.file),
    };
    Some((folder, analysis.misplacement()?))
}

fn key_for(inspection: &Inspection, settings: &Settings) -> Option<String> {
    let analysis @ BaseAnalysis { settings: own, .. } = inspection.base()?;
    let offset = analysis.misplacement().filter(|offset| offset.x == 0)?;
    let level = analysis.level_found()?;

    // A margin moves the anchor, and may take the base off its canvas's half-rows.
    let keeps_canvas_sound = |&margin: &i32| {
        analysis.is_on_half_rows_with(margin)
            || !analysis.is_on_half_rows_with(analysis.base.margin)
            || !inspection.is_held_to(Rule::CanvasOffGrid, settings)
    };
    if let Some(margin) = analysis.margin_found().filter(keeps_canvas_sound) {
        Some(format!("margin = {margin}"))
    } else if analysis.is_placed_by_canvas() && offset.y == 1 && own.outline < MAX_OUTLINE {
        Some(format!("outline = {}", own.outline + 1))
    } else {
        (level.abs() <= MAX_MARGIN)
            .then(|| format!("levels = {:?}", [&own.levels[..], &[level]].concat()))
    }
}
