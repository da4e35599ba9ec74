//! `axis-off-anchor`: the pictures of a facing set (one sprite seen from several directions) do not
//! turn about their anchor.
//!
//! A facing is one of those directions, and the axis is the vertical line that the sprite turns
//! about.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::wording::{movement, position};
use tilekiln_model::catalog::{FacingSet, Id, Sprite};
use tilekiln_runtime::{Direction, Offset};

use crate::subject::About;
use crate::{CheckContext, Inspection, Role};

/// How far anti-aliased edges may put an axis off. Distances here are in half pixels, since an axis
/// lies midway between two edges.
const TOLERANCE: i32 = 1;
/// The percentage of the frames whose estimates must agree on an axis.
const AGREEING_PERCENT: usize = 75;

/// Two opposite facings, and the axis that each pair of their frames implies.
struct Opposites<'a> {
    facings: [Direction; 2],
    /// The measurements of the first facing's first frame, where a diagnostic points.
    first: &'a Inspection<'a>,
    /// For each frame, two estimates of how far right of the anchor the axis is: from one facing's
    /// left edge and the other's right edge, and the other way round.
    estimates: Vec<[i32; 2]>,
}

pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    context
        .catalog
        .facing_sets
        .iter()
        .filter_map(|set| check_set(set, &opposites(set, context)))
        .collect()
}

/// Reports a facing set whose common axis is off the anchor, or else one pair that is off while the
/// others are centred.
fn check_set<'a>(set: &FacingSet, pairs: &[Opposites<'a>]) -> Option<Diagnostic> {
    if pairs.len() < 2 {
        return None;
    }
    let about = |diagnostic: Diagnostic, pair: &Opposites<'a>| {
        diagnostic.about(pair.first, &pair.first.artwork.original)
    };
    let is_off = |axis: &i32| axis.abs() > TOLERANCE;

    if let Some(axis) = agreed_axis(pairs.iter()).filter(is_off)
        && pairs.iter().all(|pair| agreed_axis([pair].into_iter()).is_none_or(|own| own * axis > 0))
    {
        let offset = Offset::new(axis / 2, 0);
        let message = format!(
            "the facings of `{}` turn about an axis {} their anchor",
            set.name,
            position(offset)
        );
        let help = format!(
            "move all their art {}, or their anchors {}",
            movement(-offset),
            movement(offset)
        );
        return Some(about(
            Diagnostic::new(Rule::AxisOffAnchor, message, help).off_by(offset),
            &pairs[0],
        ));
    }

    pairs.iter().find_map(|pair| {
        let axis = agreed_axis([pair].into_iter()).filter(is_off)?;
        let others = agreed_axis(pairs.iter().filter(|other| other.facings != pair.facings))?;
        if others != 0 {
            return None;
        }
        // One facing that is off moves the axis half as far.
        let (offset, [one, other]) = (Offset::new(axis, 0), pair.facings);
        let message = format!(
            "the facing `{one}` or `{other}` of `{}` is {} its place, by the axis that the others turn about",
            set.name,
            position(offset)
        );
        let help = format!("move the one that jumps as it turns {}", movement(-offset));
        Some(about(Diagnostic::new(Rule::AxisOffAnchor, message, help).off_by(offset), pair))
    })
}

/// The median axis of these pairs, in half pixels right of the anchor. `None` unless, in
/// `AGREEING_PERCENT` of the frames, both estimates are within `TOLERANCE` of it.
fn agreed_axis<'a>(pairs: impl Iterator<Item = &'a Opposites<'a>>) -> Option<i32> {
    let estimates = Vec::from_iter(pairs.flat_map(|pair| pair.estimates.iter().copied()));
    let mut all = estimates.as_flattened().to_vec();
    all.sort_unstable();
    // Of two middle values, take the one nearer to the anchor.
    let middle = [(all.len() - 1) / 2, all.len() / 2].map(|index| all[index]);
    let median = middle.into_iter().min_by_key(|axis| axis.abs())?;
    let agrees = |both: &&[i32; 2]| both.iter().all(|axis| (axis - median).abs() <= TOLERANCE);
    (100 * estimates.iter().filter(agrees).count() >= AGREEING_PERCENT * estimates.len())
        .then_some(median)
}

/// Measures each pair of opposite facings in a set.
fn opposites<'a>(set: &FacingSet, context: &'a CheckContext) -> Vec<Opposites<'a>> {
    // A set that uses the same picture for every facing does not turn.
    let pixels = |frames: &Vec<Id<Sprite>>| {
        context.catalog.sprites[frames[0]].artwork.original.measurements.pixels
    };
    let pictures = Vec::from_iter(set.frames.values().map(pixels));
    if pictures.iter().all(|picture| *picture == pictures[0]) {
        return Vec::new();
    }
    (0..4).filter_map(|turn| measure_pair(set, turn, context)).collect()
}

/// Measures the facing `Direction::ALL[turn]` and its opposite. `None` if either is missing, if
/// their frame counts differ, or if no frame can be measured. Also `None` if the first facing is a
/// mirror image.
fn measure_pair<'a>(
    set: &FacingSet,
    turn: usize,
    context: &'a CheckContext,
) -> Option<Opposites<'a>> {
    let facings = [Direction::ALL[turn], Direction::ALL[turn + 4]];
    let (front, back) = (set.frames.get(&facings[0])?, set.frames.get(&facings[1])?);
    let mut estimates = Vec::new();
    for (&front_frame, &back_frame) in front.iter().zip(back) {
        if let Some([left, right]) = edges(front_frame, context)
            && let Some([other_left, other_right]) = edges(back_frame, context)
        {
            estimates.push([left + other_right, right + other_left]);
        }
    }
    let first = context.inspection_of(front[0])?;
    if front.len() != back.len() || estimates.is_empty() {
        return None;
    }
    Some(Opposites { facings, first, estimates })
}

/// The x of the left and right edges of a sprite's body (its pixels that are too opaque to be a
/// shadow), relative to its anchor. `None` for a sprite with a whole base (a full-size diamond that
/// it stands on), which shows its place more reliably. Also `None` for a mirror image, and for a
/// sprite with no body.
fn edges(id: Id<Sprite>, context: &CheckContext) -> Option<[i32; 2]> {
    let inspection = context.inspection_of(id)?;
    let Role::Sprite(sprite) = inspection.role else { return None };
    if inspection.base().is_some_and(|base| base.misplacement().is_some()) {
        return None;
    }
    let body = sprite.artwork.original.measurements.body.as_ref()?;
    let anchor = sprite.anchoring(context.settings.grid).anchor;
    Some([body.start - anchor.x, body.end - anchor.x])
}
