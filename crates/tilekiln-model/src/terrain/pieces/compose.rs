//! Composing a missing piece.
//!
//! Each of its [`Octant`]s is taken from a piece that has the right edge there, so the result meets
//! its neighbours. Of all the ways to choose those, it takes the one whose cuts show least. That
//! finds a mitre of two straight roads for a dead end, and two corner pieces for a diagonal.

use serde::{Deserialize, Serialize};
use tilekiln_core::picture::{Picture, Rgba, difference, is_visible, mean};
use tilekiln_runtime::{CanvasPoint, CanvasRect, Offset};

use super::PieceId;
use crate::terrain::{Face, Octant, TileMask};

/// A cut is compared in stretches of this many pixels, so that texture averages out.
const STRETCH: usize = 6;
/// Stretches that differ by more than this in some channel show as a step.
const STEP: u32 = 56;
/// A composed piece is refused if more than this share of its stretches do.
const MOST_STEPS_PERCENT: usize = 20;
/// What it costs, for each stretch, to pass over the corner that the artist drew for this case.
const OTHER_CORNER: u64 = 8 * 8;

/// The piece that each octant comes from.
#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub struct Recipe([PieceId; 8]);

impl Recipe {
    pub fn draw(self, pictures: &[Picture], face: &Face) -> Picture {
        Picture::from_fn(face.canvas, |at| pictures[self.0[face.octant(at).index()].0].get(at))
    }
}

pub struct Composer {
    donors: Vec<Donor>,
}

/// A piece that octants can be taken from.
struct Donor {
    slot: TileMask,
    piece: PieceId,
    /// For each octant, the colour of each stretch of the cut between it and the next.
    cuts: [Vec<Rgba>; 8],
}

/// The donors of the first few octants, and what those choices cost.
type Path<'a> = (u64, Vec<&'a Donor>);

impl Composer {
    pub fn new(drawn: Vec<(TileMask, PieceId)>, pictures: &[Picture], face: &Face) -> Self {
        let cuts = cuts(face, |at| pictures.iter().any(|picture| is_visible(picture.get(at))));
        let donor = |(slot, piece): (TileMask, PieceId)| {
            let colour =
                |stretch: &[CanvasPoint]| mean(stretch.iter().map(|&at| pictures[piece.0].get(at)));
            Donor {
                slot,
                piece,
                cuts: cuts.each_ref().map(|cut| cut.chunks(STRETCH).map(colour).collect()),
            }
        };
        Self { donors: drawn.into_iter().map(donor).collect() }
    }

    /// `None` if some edge is in no piece, or the best cuts would show.
    pub fn compose(&self, slot: TileMask) -> Option<Recipe> {
        let ring = self.best_ring(slot, |_| true)?;
        are_cuts_hidden(Octant::ALL.map(|at| (at, ring[at.index()], ring[at.next().index()])))
            .then(|| recipe(&ring))
    }

    /// A lone piece whose quarters meet the straight pieces, where the drawn one's do not.
    pub fn outer_corners(&self) -> Option<Recipe> {
        let lone = TileMask::blob(0);
        let straight = self.best_ring(lone, |donor| [17, 68].contains(&donor.slot.bits()))?;
        let drawn = self.donors.iter().find(|donor| donor.slot == lone);
        let meets =
            |drawn| are_cuts_hidden([0, 2, 4, 6].map(|at| (Octant::ALL[at], drawn, straight[at])));
        (!drawn.is_some_and(meets)).then(|| recipe(&straight))
    }

    /// The cheapest donors for all eight octants, by dynamic programming from each first one.
    fn best_ring(&self, slot: TileMask, may_give: impl Fn(&Donor) -> bool) -> Option<Vec<&Donor>> {
        let choices = Octant::ALL.map(|octant| {
            let suits =
                |donor: &&Donor| may_give(donor) && octant.edge(donor.slot) == octant.edge(slot);
            Vec::from_iter(self.donors.iter().filter(suits))
        });
        let ring_from = |&first| {
            let mut paths: Vec<Path> = vec![(0, vec![first])];
            for octant in Octant::ALL {
                let next = if octant.next().index() == 0 {
                    &[first]
                } else {
                    &choices[octant.next().index()][..]
                };
                paths =
                    next.iter().filter_map(|&donor| extend(&paths, octant, donor, slot)).collect();
            }
            paths.pop()
        };
        Some(choices[0].iter().filter_map(ring_from).min_by_key(|(cost, _)| *cost)?.1)
    }
}

/// The cheapest of the paths that end in `octant`, once it has gone on to `donor`.
fn extend<'a>(
    paths: &[Path<'a>],
    octant: Octant,
    donor: &'a Donor,
    slot: TileMask,
) -> Option<Path<'a>> {
    let twin = octant.next().twin();
    let is_other_corner = twin.edge(donor.slot) != twin.edge(slot);
    let each = if is_other_corner { OTHER_CORNER } else { 0 };
    let costs = paths.iter().map(|(cost, donors)| {
        let steps = steps(octant, donors[octant.index()], donor);
        (cost + steps.map(|step| u64::from(step).pow(2) + each).sum::<u64>(), donors)
    });
    let (cost, donors) = costs.min_by_key(|(cost, _)| *cost)?;
    Some((cost, [donors, &[donor][..]].concat()))
}

/// How much two pieces differ along the cut that follows an octant.
fn steps<'a>(octant: Octant, one: &'a Donor, other: &'a Donor) -> impl Iterator<Item = u32> + 'a {
    let stretches = one.cuts[octant.index()].iter().zip(&other.cuts[octant.index()]);
    stretches.map(|(&one, &other)| difference(one, other))
}

fn are_cuts_hidden<const N: usize>(cuts: [(Octant, &Donor, &Donor); N]) -> bool {
    let all =
        Vec::from_iter(cuts.into_iter().flat_map(|(octant, one, other)| steps(octant, one, other)));
    100 * all.iter().filter(|&&step| step > STEP).count() <= MOST_STEPS_PERCENT * all.len()
}

fn recipe(ring: &[&Donor]) -> Recipe {
    Recipe(std::array::from_fn(|octant| ring[octant].piece))
}

/// For each octant, the pixels on both sides of the cut that follows it, from the centre out.
fn cuts(face: &Face, is_drawn: impl Fn(CanvasPoint) -> bool) -> [Vec<CanvasPoint>; 8] {
    let mut cuts: [Vec<CanvasPoint>; 8] = Default::default();
    for at in CanvasRect::of_size(face.canvas).pixels() {
        for beside in [at + Offset::new(1, 0), at + Offset::new(0, 1)] {
            let (one, other) = (face.octant(at), face.octant(beside));
            let first = [(one, other), (other, one)]
                .into_iter()
                .find(|(first, then)| first.next() == *then);
            if let Some((first, _)) = first.filter(|_| is_drawn(at)) {
                cuts[first.index()].extend([at, beside]);
            }
        }
    }
    for cut in &mut cuts {
        cut.sort_by_key(|&at| (at - face.centre).x.abs() + (at - face.centre).y.abs());
    }
    cuts
}
