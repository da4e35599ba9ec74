//! A base that is far from its place, or as far as many others, is likelier to lack a setting than
//! to have slipped.

use std::collections::BTreeMap;

use tilekiln_core::finding::Rule;
use tilekiln_core::names::folder_of;
use tilekiln_core::wording::{counted, position};
use tilekiln_model::config::{Key, MAX_MARGIN, MAX_OUTLINE, Settings};
use tilekiln_runtime::{Grid, Offset};

use crate::checked::FindingOnArt;
use crate::margins::Margins;
use crate::{BaseAnalysis, CheckContext, Inspection};

const MANY: usize = 4;

pub struct SharedOffsets<'a> {
    /// By folder and offset, how many bases are off, and the first of them.
    groups: BTreeMap<(&'a str, Offset), (usize, &'a Inspection<'a>)>,
    margins: Margins<'a>,
}

/// Whether so many sprites that are this far off are taken to be drawn that way on purpose. The
/// further off they are, the fewer it takes: one is enough for a half-row.
pub fn is_setting(offset: Offset, sprites: usize, grid: Grid) -> bool {
    offset.x == 0 && (sprites >= MANY || sprites as i32 * offset.y.abs() >= grid.half_row())
}

impl<'a> SharedOffsets<'a> {
    pub(super) fn of(faults: &[FindingOnArt<'a>], context: &'a CheckContext) -> Self {
        let mut groups = BTreeMap::new();
        let is_counted = |(finding, _): &&FindingOnArt| {
            finding.rule == Rule::BaseOffGrid && finding.theme.is_none()
        };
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
        let margins =
            if groups.is_empty() { Margins::default() } else { Margins::of(&context.inspections) };
        Self { groups, margins }
    }

    /// The keys that would put a base in its place. None unless it is taken to be off on purpose.
    pub fn keys_for(&self, inspection: &'a Inspection) -> Vec<Key> {
        let Some(&(sprites, _)) = group_of(inspection).and_then(|group| self.groups.get(&group))
        else {
            return Vec::new();
        };
        // A replacement that stands elsewhere shows that one of the two has slipped.
        let replacements = inspection.artwork.usable_drawings().skip(1);
        let mut apart = replacements.filter_map(|one| inspection.offset_from_original(one));
        match inspection.base() {
            Some(analysis) if apart.all(|apart| apart == Offset::ZERO) => {
                keys(analysis, self.margins.for_art(inspection), sprites)
            }
            _ => Vec::new(),
        }
    }

    /// The names of other art that must get the same keys, to stay level with this.
    pub fn followers_of(&self, inspection: &'a Inspection) -> Vec<String> {
        self.margins.followers_of(inspection)
    }

    pub fn notes(&self, settings: &Settings) -> Vec<String> {
        let (file, mut notes) = (&settings.text.file, Vec::new());
        for (&(folder, offset), &(count, first)) in &self.groups {
            let Some(analysis) = first.base().filter(|_| count >= MANY) else { continue };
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

/// The keys for one of so many `sprites` that are equally far off. `margin` is the one that it
/// should have, if that is another than it has.
fn keys(analysis: &BaseAnalysis, margin: Option<i32>, sprites: usize) -> Vec<Key> {
    let own = analysis.settings;
    let mut keys = Vec::from_iter(margin.map(Key::Margin));
    let Some((offset, level)) = analysis.misplacement().zip(analysis.level_found()) else {
        return keys;
    };
    // A larger margin raises the base's place, which leaves the base that much further below it.
    let raised = margin.map_or(0, |margin| margin - own.margin);
    let (offset, level) = (offset + Offset::new(0, raised), level + raised);
    let is_meant = is_setting(offset, sprites, analysis.base.grid)
        || sprites > 1 && margin.is_none() && has_not_slipped_up(analysis, offset);
    if offset == Offset::ZERO || !is_meant {
        return keys;
    }
    if analysis.is_placed_by_canvas() && offset.y == 1 && own.outline < MAX_OUTLINE {
        keys.push(Key::Outline(own.outline + 1));
    } else if level.abs() <= MAX_MARGIN {
        keys.push(Key::Levels([&own.levels[..], &[level]].concat()));
    }
    keys
}

/// Art that has slipped up a canvas which suits the grid leaves as many empty rows beneath it.
fn has_not_slipped_up(analysis: &BaseAnalysis, offset: Offset) -> bool {
    let empty_rows = analysis.art.canvas.height - analysis.art.ink.bottom();
    offset.x == 0
        && -offset.y > empty_rows
        && analysis.is_placed_by_canvas()
        && analysis.is_on_half_rows_with(analysis.settings.margin)
}
