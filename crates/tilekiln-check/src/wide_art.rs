//! Art that has no whole base, and stands on more ground than the one cell that it is given.

use std::collections::HashMap;

use tilekiln_core::names::folder_of;
use tilekiln_model::base::{BaseDetection, BaseMode, footprint_by_outline, standing_columns};
use tilekiln_model::config::MAX_FOOTPRINT;
use tilekiln_runtime::Footprint;

use crate::{BaseAnalysis, Inspection};

/// Gives each such sprite its [`BaseAnalysis::likely_footprint`].
///
/// A windmill has a foot as narrow as that of a character on a roomy canvas. So art with a narrow
/// foot goes with most of the art that is as wide in its folder.
pub fn find_footprints(inspections: &mut [Inspection]) {
    let mut votes = HashMap::<_, i32>::new();
    let mut candidates = Vec::new();
    for (index, inspection) in inspections.iter().enumerate() {
        let Some((footprint, is_wide)) = inspection.base().and_then(by_outline) else { continue };
        let artwork = inspection.artwork;
        let group = (folder_of(&artwork.origin().file), artwork.canvas().width);
        *votes.entry(group).or_default() += if is_wide { 1 } else { -1 };
        candidates.push((index, footprint, is_wide, group));
    }
    for (index, footprint, is_wide, group) in candidates {
        if is_wide || votes[&group] > 0 {
            inspections[index].bases[0].likely_footprint = Some(footprint);
        }
    }
}

/// The footprint that its canvas has room for, and whether its foot is wider than a tile.
fn by_outline(analysis: &BaseAnalysis) -> Option<(Footprint, bool)> {
    let BaseAnalysis { art, base, settings, .. } = analysis;
    let is_open = base.footprint == Footprint::ONE
        && settings.mode != BaseMode::Free
        && !matches!(analysis.detection, BaseDetection::Whole(_))
        && analysis.declared_anchor.is_none()
        && !analysis.is_terrain();
    if !is_open {
        return None;
    }
    let footprint = footprint_by_outline(art, base.grid, MAX_FOOTPRINT)?;
    let standing = standing_columns(art, footprint, base.grid);
    Some((footprint, standing.is_some_and(|feet| feet.end() - feet.start() > base.grid.tile.width)))
}
