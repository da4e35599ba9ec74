//! Tells a deliberate offset from a mistake. A base (the diamond that art stands on) that is far
//! from its place, or as far off as many others, more likely lacks a setting than has slipped.
//!
//! An artwork is a sprite or a terrain's sheet, and an inspection holds its measurements. The
//! `margin` setting is the distance from the base's bottom tip to the canvas's bottom.

use std::collections::BTreeMap;

use tilekiln_core::finding::Rule;
use tilekiln_core::names::folder_of;
use tilekiln_core::wording::{counted, position};
use tilekiln_model::config::{Key, MAX_MARGIN, MAX_OUTLINE, Settings};
use tilekiln_runtime::{Grid, Offset};

use crate::checked::FindingOnArt;
use crate::margins::Margins;
use crate::{BaseAnalysis, CheckContext, Inspection};

/// At least this many sprites with the same offset get a note, and a vertical offset that they
/// share is taken to be deliberate.
const MANY: usize = 4;

/// The misplaced bases, grouped by folder and offset.
pub struct SharedOffsets<'a> {
    /// For each folder and offset, the number of misplaced bases and the first one's inspection.
    groups: BTreeMap<(&'a str, Offset), (usize, &'a Inspection<'a>)>,
    margins: Margins<'a>,
}

/// Whether an offset that this many sprites share is taken to be deliberate. Only a purely vertical
/// one can be. The larger the offset, the fewer sprites it takes: one is enough for half a tile's
/// height.
pub fn is_setting(offset: Offset, sprites: usize, grid: Grid) -> bool {
    offset.x == 0 && (sprites >= MANY || sprites as i32 * offset.y.abs() >= grid.half_row())
}

impl<'a> SharedOffsets<'a> {
    pub(super) fn of(findings: &[FindingOnArt<'a>], context: &'a CheckContext) -> Self {
        let mut groups = BTreeMap::new();
        for (finding, subject) in findings {
            if finding.rule != Rule::BaseOffGrid || finding.theme.is_some() {
                continue;
            }
            let Some(inspection) = subject.and_then(|subject| subject.inspection) else { continue };
            // If the lock file shows that the art has moved since it was accepted, the offset is a
            // mistake.
            if let Some(group) = group_of(inspection)
                && inspection.moves().next().is_none()
            {
                groups.entry(group).or_insert((0, inspection)).0 += 1;
            }
        }
        let margins =
            if groups.is_empty() { Margins::default() } else { Margins::of(&context.inspections) };
        Self { groups, margins }
    }

    /// The settings keys that would put a base in its place. Empty unless its offset seems
    /// deliberate.
    pub fn keys_for(&self, inspection: &'a Inspection) -> Vec<Key> {
        let Some(&(sprites, _)) = group_of(inspection).and_then(|group| self.groups.get(&group))
        else {
            return Vec::new();
        };
        // A theme's replacement that stands elsewhere shows that one of the two has slipped.
        let replacements = inspection.artwork.usable_drawings().skip(1);
        let mut apart = replacements.filter_map(|drawing| inspection.offset_from_original(drawing));
        match inspection.base() {
            Some(analysis) if apart.all(|apart| apart == Offset::ZERO) => {
                keys(analysis, self.margins.for_art(inspection), sprites)
            }
            _ => Vec::new(),
        }
    }

    /// The names of other art that must get the same keys, to stay vertically aligned with this
    /// artwork. Empty unless it is the first of a folder's artworks that need a `margin`.
    pub fn followers_of(&self, inspection: &'a Inspection) -> Vec<String> {
        self.margins.followers_of(inspection)
    }

    /// The report's notes: one for each offset that many sprites in a folder share.
    pub fn notes(&self, settings: &Settings) -> Vec<String> {
        let (file, mut notes) = (&settings.text.file, Vec::new());
        for (&(folder, offset), &(count, first)) in &self.groups {
            if count < MANY {
                continue;
            }
            let Some(analysis) = first.base() else { continue };
            let keys = keys(analysis, self.margins.for_art(first), count);
            let advice = if !keys.is_empty() {
                let others = match self.followers_of(first).len() {
                    0 => String::new(),
                    count => {
                        format!(" and {} there", counted(count, "other sprite"))
                    }
                };
                format!(
                    "If they are drawn that way on purpose, set {} for them{others} in {file}.",
                    Key::list(&keys)
                )
            } else if first.artwork.original.immovable.is_some() {
                format!("Correct their pivots, or set an `anchor` for them in {file}.")
            } else {
                format!(
                    "No setting moves a base that way: `{}` moves them all.",
                    settings.commands.plain("fix")
                )
            };
            let place = position(offset);
            notes.push(format!(
                "{count} sprites in {folder} have their base {place} its place. {advice}"
            ));
        }
        notes
    }
}

/// The folder and the offset that an artwork is grouped by. `None` if it has no base of the
/// expected size.
fn group_of<'a>(inspection: &'a Inspection) -> Option<(&'a str, Offset)> {
    let analysis = inspection.base()?;
    let origin = &analysis.drawing.origin;
    // A sheet whose parts are placed by pivots has its own conventions, so it counts as a folder.
    let folder = if origin.part.is_some() && !analysis.is_placed_by_canvas() {
        &origin.file
    } else {
        folder_of(&origin.file)
    };
    Some((folder, analysis.misplacement()?))
}

/// The settings keys for a sprite whose offset is shared by `sprites` sprites in all. `margin` is
/// the margin that it should have, if that differs from its current one. A deliberate offset that
/// remains after the margin adds to `outline` if it is 1 px down on a base that its canvas places,
/// and otherwise to `levels`.
fn keys(analysis: &BaseAnalysis, margin: Option<i32>, sprites: usize) -> Vec<Key> {
    let current = analysis.settings;
    let mut keys = Vec::from_iter(margin.map(Key::Margin));
    let Some((offset, level)) = analysis.misplacement().zip(analysis.level_found()) else {
        return keys;
    };
    // A larger margin raises the base's place, which leaves the base that much further below it.
    let raised = margin.map_or(0, |margin| margin - current.margin);
    let (offset, level) = (offset + Offset::new(0, raised), level + raised);
    let is_deliberate = is_setting(offset, sprites, analysis.base.grid)
        || sprites > 1 && margin.is_none() && has_not_slipped_up(analysis, offset);
    if offset == Offset::ZERO || !is_deliberate {
        return keys;
    }
    if analysis.is_placed_by_canvas() && offset.y == 1 && current.outline < MAX_OUTLINE {
        keys.push(Key::Outline(current.outline + 1));
    } else if level.abs() <= MAX_MARGIN {
        keys.push(Key::Levels([&current.levels[..], &[level]].concat()));
    }
    keys
}

/// Whether a base is too high to have slipped there. Art that slips up a canvas that fits the grid
/// leaves as many empty rows beneath it.
fn has_not_slipped_up(analysis: &BaseAnalysis, offset: Offset) -> bool {
    let empty_rows = analysis.art.canvas.height - analysis.art.ink.bottom();
    offset.x == 0
        && -offset.y > empty_rows
        && analysis.is_placed_by_canvas()
        && analysis.is_on_half_rows_with(analysis.settings.margin)
}
