//! Guesses the footprint of art that has no whole base (the diamond it stands on), but covers more
//! than the one cell that its settings give it.
//!
//! A footprint is the size in cells of the ground that art takes, and the art's foot is the part
//! that touches the ground.

use std::collections::HashMap;

use tilekiln_core::names::folder_of;
use tilekiln_model::base::{BaseDetection, BaseMode, footprint_by_outline, standing_columns};
use tilekiln_model::config::MAX_FOOTPRINT;
use tilekiln_runtime::Footprint;

use crate::{BaseAnalysis, Inspection};

/// Sets [`BaseAnalysis::likely_footprint`] for each sprite that seems to cover several cells.
///
/// A windmill's foot is as narrow as a character's on a roomy canvas. So art with a narrow foot
/// follows the majority of the art in its folder that has the same canvas width.
pub fn find_footprints(inspections: &mut [Inspection]) {
    let mut votes = HashMap::<_, i32>::new();
    let mut candidates = Vec::new();
    for (index, inspection) in inspections.iter().enumerate() {
        let Some((footprint, is_wide)) = inspection.base().and_then(guess_footprint) else {
            continue;
        };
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

/// Guesses a footprint as wide as the canvas, in the squarest shape whose lower edges the art's
/// opaque pixels roughly stay within. Also returns whether the art's foot is wider than a tile.
/// `None` if the settings or a whole base already decide the footprint, or if the canvas suits no
/// footprint of several cells.
fn guess_footprint(analysis: &BaseAnalysis) -> Option<(Footprint, bool)> {
    let BaseAnalysis { art, base, settings, .. } = analysis;
    let is_undecided = base.footprint == Footprint::ONE
        && settings.mode != BaseMode::Free
        && !matches!(analysis.detection, BaseDetection::Whole(_))
        && analysis.declared_anchor.is_none()
        && !analysis.is_terrain();
    if !is_undecided {
        return None;
    }
    let footprint = footprint_by_outline(art, base.grid, MAX_FOOTPRINT)?;
    let standing = standing_columns(art, footprint, base.grid);
    Some((footprint, standing.is_some_and(|feet| feet.end() - feet.start() > base.grid.tile.width)))
}
