//! Decides whether an offset that many bases share calls for the `margin` or the `levels` setting.
//!
//! A base is the diamond that art stands on. `margin` is the distance from its bottom tip to the canvas's
//! bottom, and `levels` lists the vertical offsets at which it is accepted. A margin moves the
//! anchor, and levels do not. If one of two tiles at the same height got a margin and the other
//! levels, they would stand apart in the game. So this is decided for all the art at once.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use tilekiln_core::names::folder_of;
use tilekiln_core::tally::grouped;
use tilekiln_runtime::Offset;

use crate::shared_offset::is_setting;
use crate::{BaseAnalysis, Inspection};

/// A folder, and the `margin` that its art has now.
type Group<'a> = (&'a str, i32);

/// The margins to suggest for a project's art.
#[derive(Default)]
pub struct Margins<'a> {
    /// The margin to suggest, by group and by how many pixels the base is below its place.
    margin_by_offset: HashMap<(Group<'a>, i32), i32>,
    /// The margin that most bases of a group need, and the first such base. The rest of the group's
    /// art gets the same margin.
    margin_by_group: HashMap<Group<'a>, (i32, &'a Inspection<'a>)>,
    inspections: &'a [Inspection<'a>],
}

/// Returns the group and base of a sprite or a terrain's sheet. `None` for art that a margin would
/// not move, and for art that the lock file shows to have moved since it was accepted.
fn group_of<'a>(inspection: &'a Inspection) -> Option<(Group<'a>, &'a BaseAnalysis<'a>)> {
    let analysis = inspection.base()?;
    let takes_margin = analysis.is_placed_by_canvas() && analysis.declared_anchor.is_none();
    let group = (folder_of(&analysis.drawing.origin.file), analysis.settings.margin);
    (takes_margin && inspection.moves().next().is_none()).then_some((group, analysis))
}

impl<'a> Margins<'a> {
    /// Chooses the margins from the bases that are centred, but too high or too low. A half-row is
    /// half a tile's height.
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
                // `is_setting` holds if the offset is large or common enough to be deliberate.
                if offset == 0 || !is_setting(Offset::new(0, offset), bases.len(), grid) {
                    continue;
                }
                let is_commonest = commonest == Some(offset);
                let is_margin = if offset % grid.half_row() == 0 {
                    is_commonest
                } else if bases.iter().any(|(_, base)| canvases_in_place.contains(&base.art.canvas))
                {
                    // Equal canvases have one anchor, so this art is drawn at another height.
                    false
                } else {
                    // Canvases that suit the grid as they are show where the anchor was meant.
                    let is_padded = bases.iter().all(|(_, base)| base.is_on_half_rows_with(margin));
                    offsets_off_half_rows.contains(&offset) && (is_commonest || is_padded)
                };
                if is_margin {
                    margins.margin_by_offset.insert((group, offset), margin);
                }
                if is_margin && is_commonest {
                    margins.margin_by_group.insert(group, (margin, first));
                }
            }
        }
        margins
    }

    /// The margin that a sprite or a sheet should have: the one for its base's offset, or else its
    /// group's. `None` if there is neither, or if its base is in its place.
    pub fn for_art(&self, inspection: &'a Inspection) -> Option<i32> {
        let (group, analysis) = group_of(inspection).filter(|(_, base)| !base.is_in_place())?;
        let for_offset = analysis
            .misplacement()
            .and_then(|offset| self.margin_by_offset.get(&(group, offset.y)));
        for_offset.copied().or(self.margin_by_group.get(&group).map(|&(margin, _)| margin))
    }

    /// The names of the rest of a group's art, such as props and sunken water, which must get the
    /// group's margin in the same step to stay vertically aligned. Empty unless `inspection` is the
    /// first base of a group that needs a margin.
    pub fn followers_of(&self, inspection: &'a Inspection) -> Vec<String> {
        let Some((group, _)) = group_of(inspection) else { return Vec::new() };
        if !self
            .margin_by_group
            .get(&group)
            .is_some_and(|(_, first)| std::ptr::eq(*first, inspection))
        {
            return Vec::new();
        }
        let mut followers = Vec::new();
        for other in self.inspections {
            let Some((other_group, analysis)) = group_of(other) else { continue };
            let has_own_margin = analysis
                .misplacement()
                .is_some_and(|offset| self.margin_by_offset.contains_key(&(other_group, offset.y)));
            if other_group == group && !analysis.is_in_place() && !has_own_margin {
                followers.push(other.public_name().into());
            }
        }
        followers
    }
}
