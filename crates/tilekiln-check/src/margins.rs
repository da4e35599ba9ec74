//! Which shared offsets are a `margin`, and which are `levels`.
//!
//! A margin moves the anchor, and levels do not. If one of two tiles that lie level got a margin and
//! the other levels, they would stand apart in the game. So this is decided for all the art at once.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use tilekiln_core::names::folder_of;
use tilekiln_core::tally::grouped;
use tilekiln_runtime::Offset;

use crate::shared_offset::is_setting;
use crate::{BaseAnalysis, Inspection};

/// A folder, and the `margin` that its art has now.
type Group<'a> = (&'a str, i32);

#[derive(Default)]
pub struct Margins<'a> {
    /// The margin for the bases of a group that are this far below their place.
    of_offsets: HashMap<(Group<'a>, i32), i32>,
    /// The margin that most bases of a group need, and the first of them. The rest of the group's
    /// art follows it.
    of_groups: HashMap<Group<'a>, (i32, &'a Inspection<'a>)>,
    inspections: &'a [Inspection<'a>],
}

/// `None` for art that a margin would not move, and for art that the lock shows to have slipped.
fn group_of<'a>(inspection: &'a Inspection) -> Option<(Group<'a>, &'a BaseAnalysis<'a>)> {
    let analysis = inspection.base()?;
    let takes_margin = analysis.is_placed_by_canvas() && analysis.declared_anchor.is_none();
    let group = (folder_of(&analysis.drawing.origin.file), analysis.settings.margin);
    (takes_margin && inspection.moves().next().is_none()).then_some((group, analysis))
}

impl<'a> Margins<'a> {
    pub fn of(inspections: &'a [Inspection<'a>]) -> Self {
        let mut bases = Vec::new();
        let (mut canvases_in_place, mut offsets_off_half_rows) = (HashSet::new(), HashSet::new());
        for inspection in inspections {
            let Some((group, analysis)) = group_of(inspection) else { continue };
            let Some(Offset { x: 0, y }) = analysis.misplacement() else { continue };
            if y == 0 {
                canvases_in_place.insert(analysis.art.canvas);
            } else if !analysis.is_on_half_rows_with(group.1) {
                offsets_off_half_rows.insert(y);
            }
            bases.push((group, (y, (inspection, analysis))));
        }

        let mut margins = Self { inspections, ..Self::default() };
        for (group, bases) in grouped(bases.into_iter()) {
            let by_offset: BTreeMap<i32, Vec<_>> = grouped(bases.into_iter());
            let rank = |(offset, bases): &(&i32, &Vec<_>)| (bases.len(), Reverse(offset.abs()));
            let commonest = by_offset.iter().max_by_key(rank).map(|(&offset, _)| offset);
            for (&offset, bases) in &by_offset {
                let (first, analysis) = bases[0];
                let grid = analysis.base.grid;
                let Some(margin) = analysis.margin_found() else { continue };
                if offset == 0 || !is_setting(Offset::new(0, offset), bases.len(), grid) {
                    continue;
                }
                let is_commonest = commonest == Some(offset);
                let is_margin = if offset % grid.half_row() == 0 {
                    is_commonest
                } else if bases.iter().any(|(_, one)| canvases_in_place.contains(&one.art.canvas)) {
                    // Equal canvases have one anchor, so this art is drawn at another level.
                    false
                } else {
                    // Canvases that suit the grid as they are show where the anchor was meant.
                    let is_padded = bases.iter().all(|(_, one)| one.is_on_half_rows_with(margin));
                    offsets_off_half_rows.contains(&offset) && (is_commonest || is_padded)
                };
                if is_margin {
                    margins.of_offsets.insert((group, offset), margin);
                }
                if is_margin && is_commonest {
                    margins.of_groups.insert(group, (margin, first));
                }
            }
        }
        margins
    }

    /// The margin that some art should have, if that is another than it has.
    pub fn for_art(&self, inspection: &'a Inspection) -> Option<i32> {
        let (group, analysis) = group_of(inspection).filter(|(_, one)| !one.is_in_place())?;
        let own =
            analysis.misplacement().and_then(|offset| self.of_offsets.get(&(group, offset.y)));
        own.copied().or(self.of_groups.get(&group).map(|&(margin, _)| margin))
    }

    /// For the first base of a group that needs a margin: the rest of the art there, such as props
    /// and sunken water. It must get that margin in the same step, or it would be left behind.
    pub fn followers_of(&self, inspection: &'a Inspection) -> Vec<String> {
        let Some((group, _)) = group_of(inspection) else { return Vec::new() };
        if !self.of_groups.get(&group).is_some_and(|(_, first)| std::ptr::eq(*first, inspection)) {
            return Vec::new();
        }
        let follows = |other: &&Inspection| {
            let Some((own, analysis)) = group_of(other) else { return false };
            let offset = analysis.misplacement();
            let has_own_margin =
                offset.is_some_and(|offset| self.of_offsets.contains_key(&(own, offset.y)));
            own == group && !analysis.is_in_place() && !has_own_margin
        };
        self.inspections.iter().filter(follows).map(|one| one.public_name().into()).collect()
    }
}
