//! Composes a missing terrain piece (a separate tile image) from parts of the pieces that are
//! drawn.
//!
//! Each [`Octant`], one of a tile's eight triangles, is copied from a donor piece that has the
//! right edge there, so the result matches its neighbours. The donors are chosen so that the cuts
//! between them show least. For example, a dead end is made from a mitre of two straight roads, and
//! a diagonal from two corners.

use serde::{Deserialize, Serialize};
use tilekiln_core::picture::{Picture, Rgba, difference, is_visible, mean};
use tilekiln_runtime::{CanvasPoint, CanvasRect, Offset};

use super::PieceId;
use crate::terrain::{Face, Octant, TileMask};

/// A cut, the line between two octants, is compared in stretches of this many pixels, so that
/// texture averages out.
const STRETCH_PIXELS: usize = 6;
/// Two stretches that differ by more than this in any colour channel show as a visible step.
const STEP_THRESHOLD: u32 = 56;
/// A composed piece is rejected if more than this percentage of its stretches show a step.
const MAX_STEPS_PERCENT: usize = 20;
/// The extra cost per stretch of a donor that does not match the wanted tile over the octant's
/// whole quarter. It favours the corner that the artist drew for this case.
const OTHER_CORNER_COST: u64 = 8 * 8;

/// The piece that each octant of a composed piece is copied from.
#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub struct Recipe([PieceId; 8]);

impl Recipe {
    /// Draws the composed piece. `pictures` are indexed by [`PieceId`].
    pub fn draw(self, pictures: &[Picture], face: &Face) -> Picture {
        Picture::from_fn(face.canvas, |point| {
            pictures[self.0[face.octant(point).index()].0].get(point)
        })
    }
}

/// Finds recipes for missing pieces.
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

/// The total cost of the donors chosen for the first few octants, and those donors.
type Path<'a> = (u64, Vec<&'a Donor>);

impl Composer {
    /// Samples each drawn piece's colours along the cuts. `pictures` are indexed by [`PieceId`].
    pub fn new(drawn: Vec<(TileMask, PieceId)>, pictures: &[Picture], face: &Face) -> Self {
        let cuts =
            cuts(face, |point| pictures.iter().any(|picture| is_visible(picture.get(point))));
        let mut donors = Vec::with_capacity(drawn.len());
        for (slot, piece) in drawn {
            let colour = |stretch: &[CanvasPoint]| {
                mean(stretch.iter().map(|&point| pictures[piece.0].get(point)))
            };
            let colours =
                cuts.each_ref().map(|cut| cut.chunks(STRETCH_PIXELS).map(colour).collect());
            donors.push(Donor { slot, piece, cuts: colours });
        }
        Self { donors }
    }

    /// Returns the best recipe for a slot: the mask of the neighbours that the missing piece joins.
    /// Returns `None` if no piece has one of the edges that it needs, or if even the best cuts
    /// would show.
    pub fn compose(&self, slot: TileMask) -> Option<Recipe> {
        let ring = self.best_ring(slot, |_| true)?;
        let cuts =
            Octant::ALL.map(|octant| (octant, ring[octant.index()], ring[octant.next().index()]));
        are_cuts_hidden(cuts).then(|| recipe(&ring))
    }

    /// Returns a recipe for an isolated piece (one with no neighbours) whose quarters match the
    /// straight pieces. Returns `None` if the drawn isolated piece already matches them, or if they
    /// are missing.
    pub fn outer_corners(&self) -> Option<Recipe> {
        let lone = TileMask::blob(0);
        // 17 and 68 are the straight pieces, which run north to south and east to west.
        let straight = self.best_ring(lone, |donor| [17, 68].contains(&donor.slot.bits()))?;
        let drawn = self.donors.iter().find(|donor| donor.slot == lone);
        let meets = |drawn| {
            are_cuts_hidden([0, 2, 4, 6].map(|index| (Octant::ALL[index], drawn, straight[index])))
        };
        (!drawn.is_some_and(meets)).then(|| recipe(&straight))
    }

    /// Returns the cheapest donors for all eight octants, among those that `may_give` accepts. It
    /// runs a dynamic program round the tile from each possible first donor.
    fn best_ring(&self, slot: TileMask, may_give: impl Fn(&Donor) -> bool) -> Option<Vec<&Donor>> {
        let choices = Octant::ALL.map(|octant| {
            let suits =
                |donor: &&Donor| may_give(donor) && octant.edge(donor.slot) == octant.edge(slot);
            Vec::from_iter(self.donors.iter().filter(suits))
        });
        let rings = choices[0].iter().filter_map(|&first| ring_from(first, &choices, slot));
        let (_, donors) = rings.min_by_key(|(cost, _)| *cost)?;
        Some(donors)
    }
}

/// Returns the cheapest path round the tile that starts and ends with the donor `first`. `choices`
/// holds the suitable donors for each octant. Returns `None` if some octant has none.
fn ring_from<'a>(
    first: &'a Donor,
    choices: &[Vec<&'a Donor>; 8],
    slot: TileMask,
) -> Option<Path<'a>> {
    let mut paths: Vec<Path> = vec![(0, vec![first])];
    for octant in Octant::ALL {
        let next_index = octant.next().index();
        let next = if next_index == 0 { &[first] } else { &choices[next_index][..] };
        paths = next.iter().filter_map(|&donor| extend(&paths, octant, donor, slot)).collect();
    }
    paths.pop()
}

/// Adds `donor`, for the next octant, to whichever of `paths` gives the lowest cost. The paths all
/// end at `octant`. Returns `None` if there are none.
fn extend<'a>(
    paths: &[Path<'a>],
    octant: Octant,
    donor: &'a Donor,
    slot: TileMask,
) -> Option<Path<'a>> {
    // The twin is the other octant in the quarter that `donor` is being added to.
    let twin = octant.next().twin();
    let is_other_corner = twin.edge(donor.slot) != twin.edge(slot);
    let penalty = if is_other_corner { OTHER_CORNER_COST } else { 0 };
    let costs = paths.iter().map(|(cost, donors)| {
        let steps = steps(octant, donors[octant.index()], donor);
        (cost + steps.map(|step| u64::from(step).pow(2) + penalty).sum::<u64>(), donors)
    });
    let (cost, donors) = costs.min_by_key(|(cost, _)| *cost)?;
    Some((cost, [donors, &[donor][..]].concat()))
}

/// Yields the colour difference between two pieces for each stretch of the cut after `octant`.
fn steps<'a>(
    octant: Octant,
    first: &'a Donor,
    second: &'a Donor,
) -> impl Iterator<Item = u32> + 'a {
    let stretches = first.cuts[octant.index()].iter().zip(&second.cuts[octant.index()]);
    stretches.map(|(&first, &second)| difference(first, second))
}

/// Whether few enough stretches show a step. Each cut is given as the octant before it and the two
/// donors that meet there.
fn are_cuts_hidden<const N: usize>(cuts: [(Octant, &Donor, &Donor); N]) -> bool {
    let all = Vec::from_iter(
        cuts.into_iter().flat_map(|(octant, first, second)| steps(octant, first, second)),
    );
    100 * all.iter().filter(|&&step| step > STEP_THRESHOLD).count() <= MAX_STEPS_PERCENT * all.len()
}

fn recipe(ring: &[&Donor]) -> Recipe {
    Recipe(std::array::from_fn(|octant| ring[octant].piece))
}

/// Returns, for each octant, the pixels on both sides of the cut after it, from the centre out.
fn cuts(face: &Face, is_drawn: impl Fn(CanvasPoint) -> bool) -> [Vec<CanvasPoint>; 8] {
    let mut cuts: [Vec<CanvasPoint>; 8] = Default::default();
    for point in CanvasRect::of_size(face.canvas).pixels() {
        for beside in [point + Offset::new(1, 0), point + Offset::new(0, 1)] {
            let (here, there) = (face.octant(point), face.octant(beside));
            let before_cut = if here.next() == there {
                here
            } else if there.next() == here {
                there
            } else {
                continue;
            };
            if is_drawn(point) {
                cuts[before_cut.index()].extend([point, beside]);
            }
        }
    }
    for cut in &mut cuts {
        cut.sort_by_key(|&point| (point - face.centre).x.abs() + (point - face.centre).y.abs());
    }
    cuts
}
