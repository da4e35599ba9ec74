//! `axis-off-anchor`: a facing set's pictures do not turn about their anchor.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::wording::{movement, position};
use tilekiln_model::catalog::{FacingSet, Id, Sprite};
use tilekiln_runtime::{Direction, Offset};

use crate::subject::About;
use crate::{CheckContext, Inspection, Role};

/// Distances are in half pixels, since an axis lies midway between two edges. Edges that are
/// anti-aliased may be this far out.
const TOLERANCE: i32 = 1;
/// The share of the pairs that must agree.
const AGREEING_PERCENT: usize = 75;

/// Two opposite facings, and what each of their frames says.
struct Opposites<'a> {
    facings: [Direction; 2],
    first: &'a Inspection<'a>,
    /// How far right of the anchor the axis is: by one's left edge and the other's right, and the
    /// other way round.
    estimates: Vec<[i32; 2]>,
}

pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    context
        .catalog
        .facing_sets
        .iter()
        .filter_map(|set| judge(set, &opposites(set, context)))
        .collect()
}

fn judge<'a>(set: &FacingSet, pairs: &[Opposites<'a>]) -> Option<Diagnostic> {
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

/// Where nearly all of these pairs have the axis, if they agree.
fn agreed_axis<'a>(pairs: impl Iterator<Item = &'a Opposites<'a>>) -> Option<i32> {
    let estimates = Vec::from_iter(pairs.flat_map(|pair| pair.estimates.iter().copied()));
    let mut all = estimates.as_flattened().to_vec();
    all.sort_unstable();
    // Of two middle values, that which is the milder claim.
    let middle = [(all.len() - 1) / 2, all.len() / 2].map(|place| all[place]);
    let median = middle.into_iter().min_by_key(|axis| axis.abs())?;
    let agrees = |both: &&[i32; 2]| both.iter().all(|axis| (axis - median).abs() <= TOLERANCE);
    (100 * estimates.iter().filter(agrees).count() >= AGREEING_PERCENT * estimates.len())
        .then_some(median)
}

fn opposites<'a>(set: &FacingSet, context: &'a CheckContext) -> Vec<Opposites<'a>> {
    // One picture for every facing was not turned.
    let pixels = |frames: &Vec<Id<Sprite>>| {
        context.catalog.sprites[frames[0]].artwork.original.measurements.pixels
    };
    let pictures = Vec::from_iter(set.frames.values().map(pixels));
    if pictures.iter().all(|picture| *picture == pictures[0]) {
        return Vec::new();
    }
    let pair = |turn: usize| {
        let facings = [turn, turn + 4].map(|turn| Direction::ALL[turn]);
        let (front, back) = (set.frames.get(&facings[0])?, set.frames.get(&facings[1])?);
        let estimate = |(&front, &back)| {
            let ([left, right], [other_left, other_right]) =
                (edges(front, context)?, edges(back, context)?);
            Some([left + other_right, right + other_left])
        };
        let estimates = Vec::from_iter(front.iter().zip(back).filter_map(estimate));
        let first = context.inspection_of(front[0])?;
        (front.len() == back.len() && !estimates.is_empty()).then_some(Opposites {
            facings,
            first,
            estimates,
        })
    };
    (0..4).filter_map(pair).collect()
}

/// Its body's left and right edges, from its anchor. `None` where a whole base says more.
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
