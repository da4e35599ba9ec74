//! Compares the colours along the edges of a terrain's tiles, to find tiles that are in the wrong
//! slot or match no other. An octant is half of one side, and `sound` lists the tiles with no known
//! flaw.
//!
//! A slot is the arrangement of neighbours that a tile is drawn for. An edge's kind says whether
//! the terrain crosses it, and whether it continues past its end. A suspect is a flaw, with the
//! side on which it shows most.

use std::collections::BTreeMap;

use tilekiln_core::picture::{Picture, Rgba, difference, mean};
use tilekiln_model::terrain::{Edge, Face, Octant, Surface, TileMask};
use tilekiln_runtime::{CanvasPoint, CanvasRect, Tiling};

use super::{DrawnSet, FlawKind, Suspect};

/// Half an edge is compared in this many stretches, just inside the edge and just outside it.
const STRETCHES: usize = 4;
/// A stretch's depth is half a cell divided by this.
const DEPTH_DIVISOR: i64 = 4;
/// Colours that are no further apart than this may differ by their texture alone.
const TEXTURE_NOISE: f32 = 4.0;
/// A tile is misplaced if it is this many times further from its own slot than from another.
const WRONG_RATIO: f32 = 3.0;
/// The lower ratio that is enough when each of two tiles suits the other's slot.
const SWAPPED_RATIO: f32 = 1.4;
/// Two swapped tiles must also be, on average, this many times further from the nearest edge of
/// their own kind than from the nearest edge of the other's kind.
const SWAPPED_NEAREST_RATIO: f32 = 1.25;
/// An edge is a mismatch if its colour distance from its kind exceeds this, plus [`MISMATCH_RATIO`]
/// times the median of that distance over all tiles.
const MISMATCH: f32 = 24.0;
const MISMATCH_RATIO: f32 = 4.0;

/// The colours sampled along the edges of every tile in a tileset.
pub struct Colours<'a> {
    set: &'a DrawnSet<'a>,
    /// Whether these are tall dual-grid tiles, whose empty corners show the vertical sides of the
    /// others. The pixels outside their edges are then ignored.
    shows_cliffs: bool,
    /// For each octant, the number of samples that cover at least one pixel of the canvas.
    sampled: [usize; 8],
    /// The colours of each stretch, indexed by tile and then by octant.
    edges: Vec<[Vec<Stretch>; 8]>,
    /// Like `edges`, but sampled at the edge's outermost height, where a sunken tile shows none of
    /// its inside.
    rims: Vec<[Vec<Stretch>; 8]>,
}

/// The mean colours of one stretch of an edge: outside the edge, then inside.
type Stretch = [Rgba; 2];

/// For each octant of one tile, its colour distance from the other tiles, by their kind of edge.
pub type Distances = [BTreeMap<Edge, f32>; 8];

impl<'a> Colours<'a> {
    /// Samples every tile. `surface` gives the heights of the terrain's top and of the ground that
    /// is painted beneath it, in pixels above the set's face.
    pub fn new(set: &'a DrawnSet, surface: Surface) -> Self {
        let shows_cliffs = set.shows_cliffs(surface);
        let mut stretches = samples(&set.face.raised(surface.terrain));
        if shows_cliffs {
            for [outside, _] in stretches.as_flattened_mut() {
                outside.clear();
            }
        }
        let beneath = if set.is_opaque { surface.beneath } else { surface.terrain };
        let [low, high] = [beneath.min(surface.terrain), beneath.max(surface.terrain)]
            .map(|rise| samples(&set.face.raised(rise)));
        // The front octants are on the diamond's two lower edges.
        let rims = Octant::ALL
            .map(|octant| if octant.is_in_front() { &low } else { &high }[octant.index()].clone());
        let sampled = stretches
            .each_ref()
            .map(|all| all.as_flattened().iter().filter(|pixels| !pixels.is_empty()).count());
        Self {
            set,
            shows_cliffs,
            sampled,
            edges: colours(set, &stretches),
            rims: colours(set, &rims),
        }
    }

    /// Returns each sound tile with its distances from the other sound tiles.
    pub fn among(&self, sound: &[usize]) -> Vec<(usize, Distances)> {
        sound.iter().map(|&tile| (tile, self.distances(tile, sound))).collect()
    }

    /// Finds two tiles that each clearly suit the other's slot. Of several such pairs, returns the
    /// one whose exchange gains most.
    pub fn swapped(&self, tiles: &[(usize, Distances)], sound: &[usize]) -> Option<[Suspect; 2]> {
        let mut swaps = Vec::new();
        for (index, first) in tiles.iter().enumerate() {
            for second in &tiles[..index] {
                swaps.extend(self.score_swap(first, second, sound));
            }
        }
        greatest(swaps.into_iter())
    }

    /// Returns the gain from exchanging two tiles, and a suspect for each. `None` unless each
    /// clearly suits the other's slot.
    fn score_swap(
        &self,
        first: &(usize, Distances),
        second: &(usize, Distances),
        sound: &[usize],
    ) -> Option<(f32, [Suspect; 2])> {
        let (first_slot, second_slot) = (self.slot(first.0), self.slot(second.0));
        let (first_ratio, first_suspect) = self.suspect(first, second_slot)?;
        let (second_ratio, second_suspect) = self.suspect(second, first_slot)?;
        if first_ratio.min(second_ratio) < SWAPPED_RATIO {
            return None;
        }
        let by_nearest = self.ratio_by_nearest(first.0, second_slot, sound)
            + self.ratio_by_nearest(second.0, first_slot, sound);
        if by_nearest >= 2.0 * SWAPPED_NEAREST_RATIO {
            let gain = self.gain(first, second_slot) + self.gain(second, first_slot);
            Some((gain, [first_suspect, second_suspect]))
        } else {
            None
        }
    }

    /// Returns the tile that most clearly suits another slot better than its own, if any does.
    pub fn misplaced(&self, tiles: &[(usize, Distances)], sound: &[usize]) -> Option<Suspect> {
        greatest(tiles.iter().filter_map(|tile| self.score_misplaced(tile, sound)))
    }

    /// Returns how many times better another slot suits a tile than its own, and the suspect to
    /// report. `None` unless some slot is clearly better. The suspect names the slot that fits best
    /// over all octants, which may not be the one that gave the ratio.
    fn score_misplaced(
        &self,
        tile: &(usize, Distances),
        sound: &[usize],
    ) -> Option<(f32, Suspect)> {
        let mut better_slots = Vec::new();
        for &slot in &self.set.slots {
            if let Some((ratio, suspect)) = self.suspect(tile, slot)
                && ratio >= WRONG_RATIO
                && self.is_outvoted(suspect, sound)
                && self.ratio_by_nearest(tile.0, slot, sound) > 1.0
            {
                better_slots.push((ratio, suspect));
            }
        }
        let (ratio, mut suspect) = better_slots.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
        let best = self.best_slot(&tile.1);
        if best != self.slot(tile.0) {
            suspect.kind = FlawKind::WrongSlot(best.index());
        }
        Some((ratio, suspect))
    }

    /// Whether at least two other tiles have the suspect's kind of edge. With only one to compare
    /// with, either tile may be the wrong one.
    fn is_outvoted(&self, Suspect { tile, side, .. }: Suspect, sound: &[usize]) -> bool {
        let mut halves = Octant::ALL.into_iter().filter(|half| half.side() == side);
        halves.any(|half| self.set.alike(tile, half, sound).count() > 1)
    }

    /// Returns how many times better `slot` suits a tile than its own slot, and the suspect to
    /// report. `None` if fewer than two octants tell the slots apart.
    fn suspect(
        &self,
        (tile, distances): &(usize, Distances),
        slot: TileMask,
    ) -> Option<(f32, Suspect)> {
        let own = self.slot(*tile);
        let differing = Octant::ALL
            .into_iter()
            .filter(|octant| octant.edge(own) != octant.edge(slot))
            .filter_map(|octant| {
                let distances = &distances[octant.index()];
                Some((
                    octant.side(),
                    *distances.get(&octant.edge(own))?,
                    *distances.get(&octant.edge(slot))?,
                ))
            });
        let from_own: f32 = differing.clone().map(|(_, own, _)| own).sum();
        let from_other: f32 = differing.clone().map(|(.., other)| other + TEXTURE_NOISE).sum();
        let side = greatest(differing.clone().map(|(side, own, other)| (own - other, side)))?;
        let suspect = Suspect { tile: *tile, kind: FlawKind::WrongSlot(slot.index()), side };
        (differing.count() >= 2).then_some((from_own / from_other, suspect))
    }

    /// How much closer a tile's edges are to the edges of `slot` than to its own slot's edges.
    fn gain(&self, (tile, distances): &(usize, Distances), slot: TileMask) -> f32 {
        let nearer = |octant: Octant| {
            let from = |kind| distances[octant.index()].get(&octant.edge(kind));
            Some(from(self.slot(*tile))? - from(slot)?)
        };
        Octant::ALL.into_iter().filter_map(nearer).sum()
    }

    /// Like the ratio of [`Colours::suspect`], but using only the nearest edge of each kind. A kind
    /// may be drawn in several ways, such as the open side of a straight road and of a round end,
    /// and a tile that is like any of them is sound. The tiles of both slots are left out, since
    /// they may all be wrong.
    fn ratio_by_nearest(&self, tile: usize, slot: TileMask, sound: &[usize]) -> f32 {
        let own = self.slot(tile);
        let nearest = |octant: Octant, kind: TileMask| {
            let is_witness = |other: &usize| {
                let of_other = self.slot(*other);
                ![own, slot].contains(&of_other) && octant.edge(of_other) == octant.edge(kind)
            };
            let witnesses = sound.iter().copied().filter(is_witness);
            witnesses.map(|other| self.distance(tile, other, octant)).reduce(f32::min)
        };
        let (mut from_own, mut from_other) = (0.0, 0.0);
        for octant in Octant::ALL.into_iter().filter(|octant| octant.edge(own) != octant.edge(slot))
        {
            if let Some((own, other)) = nearest(octant, own).zip(nearest(octant, slot)) {
                from_own += own;
                from_other += other + TEXTURE_NOISE;
            }
        }
        // With no tile to compare with, nothing supports the tile's own slot.
        if from_other == 0.0 { f32::INFINITY } else { from_own / from_other }
    }

    fn slot(&self, tile: usize) -> TileMask {
        self.set.tiles[tile].0
    }

    /// The colour distance between two tiles in one octant, from 0 to 255. It is the root mean
    /// square of each sample's largest channel difference, so that a single odd stretch counts.
    fn distance(&self, first: usize, other: usize, octant: Octant) -> f32 {
        let [first, other] = [first, other].map(|tile| &self.edges[tile][octant.index()]);
        let squares = first
            .as_flattened()
            .iter()
            .zip(other.as_flattened())
            .map(|(&first, &other)| difference(first, other).pow(2));
        (squares.sum::<u32>() as f32 / self.sampled[octant.index()].max(1) as f32).sqrt()
    }

    /// Measures a tile's distance from each kind of edge: the median for its own kind, and the
    /// lower quartile for the others. Either way, one wrong tile among them changes nothing. With
    /// cliffs, its own kind uses the minimum where the terrain does not cross the edge.
    fn distances(&self, tile: usize, sound: &[usize]) -> Distances {
        Octant::ALL.map(|octant| {
            let mut kinds = BTreeMap::<Edge, Vec<f32>>::new();
            for &other in sound.iter().filter(|&&other| other != tile) {
                kinds
                    .entry(octant.edge(self.slot(other)))
                    .or_default()
                    .push(self.distance(tile, other, octant));
            }
            let own_edge = octant.edge(self.slot(tile));
            let part = |edge: Edge| {
                if edge != own_edge {
                    4
                } else if self.shows_cliffs && !edge.is_crossed {
                    usize::MAX // Selects the minimum.
                } else {
                    2
                }
            };
            kinds.into_iter().map(|(edge, all)| (edge, quantile(all, part(edge)))).collect()
        })
    }

    /// The slot whose edges have the least total distance from a tile's.
    fn best_slot(&self, distances: &Distances) -> TileMask {
        let closeness = |&slot: &TileMask| {
            let far = f32::from(u8::MAX);
            let each = Octant::ALL.map(|octant| {
                distances[octant.index()].get(&octant.edge(slot)).copied().unwrap_or(far)
            });
            (-each.iter().sum::<f32>(), slot)
        };
        greatest(self.set.slots.iter().map(closeness)).expect("a set has slots")
    }

    /// Returns the tile with the side that is least like the others of its kind, among those over
    /// the limit. Only edges that the terrain crosses are compared.
    pub fn mismatch(&self, sound: &[usize]) -> Option<Suspect> {
        // The variants of plain ground are meant to differ.
        if self.set.slots.len() == 1 {
            return None;
        }
        let mut flaws = Vec::new();
        for halves in Octant::ALL.as_chunks::<2>().0 {
            let gaps = Vec::from_iter(
                sound.iter().filter_map(|&tile| Some((self.gap(tile, halves, sound)?, tile))),
            );
            let limit =
                MISMATCH + MISMATCH_RATIO * quantile(gaps.iter().map(|(gap, _)| *gap).collect(), 2);
            for (gap, tile) in gaps {
                if gap > limit {
                    let side = halves[0].side();
                    flaws.push((gap, Suspect { tile, kind: FlawKind::Mismatch, side }));
                }
            }
        }
        greatest(flaws.into_iter())
    }

    /// The median colour distance along one side of a tile from the nearest edge of the same kind.
    /// `None` if there is no edge to compare with.
    fn gap(&self, tile: usize, halves: &[Octant; 2], sound: &[usize]) -> Option<f32> {
        let mut gaps = Vec::new();
        // Where a terrain ends, its border may come as near to the edge as the artist likes.
        for &half in halves.iter().filter(|half| half.edge(self.slot(tile)).is_crossed) {
            let mut alike = Vec::from_iter(self.set.alike(tile, half, sound));
            // Near a corner, an edge also depends on the side around that corner, where its twin
            // octant lies.
            let has_same_corner = |&other: &usize| {
                half.twin().edge(self.slot(other)) == half.twin().edge(self.slot(tile))
            };
            let stretches = if alike.iter().copied().filter(has_same_corner).count() > 1 {
                alike.retain(has_same_corner);
                STRETCHES
            } else if alike.is_empty() {
                0
            } else if self.slot(tile).tiling() == Tiling::Dual {
                STRETCHES
            } else {
                STRETCHES / 2
            };
            for (index, own) in self.rims[tile][half.index()].iter().enumerate().take(stretches) {
                let from = |&other: &usize| {
                    difference(own[1], self.rims[other][half.index()][index][1]) as f32
                };
                gaps.extend(alike.iter().map(from).reduce(f32::min));
            }
        }
        gaps.sort_unstable_by(f32::total_cmp);
        gaps.iter().copied().nth_back(gaps.len() / 2)
    }
}

/// For each octant and each of its stretches, the pixels outside the edge and those inside.
type Samples = [[[Vec<CanvasPoint>; 2]; STRETCHES]; 8];

/// The mean colour of every sample, indexed by tile and then by octant.
fn colours(set: &DrawnSet, samples: &Samples) -> Vec<[Vec<Stretch>; 8]> {
    let of_tile = |(_, art): &(TileMask, &Picture)| {
        let colour = |pixels: &Vec<CanvasPoint>| mean(pixels.iter().map(|&pixel| art.get(pixel)));
        samples
            .each_ref()
            .map(|stretches| stretches.iter().map(|sides| sides.each_ref().map(colour)).collect())
    };
    set.tiles.iter().map(of_tile).collect()
}

/// Sorts the pixels near the edges of a tile's top face into stretches.
fn samples(top: &Face) -> Samples {
    let mut stretches = Samples::default();
    // `half` is half a cell, in the units of `map_point`: along the map's axes, from the face's
    // centre.
    let (half, band) = (top.half(), top.half() / DEPTH_DIVISOR);
    for pixel in CanvasRect::of_size(top.canvas).pixels() {
        let point = top.map_point(pixel);
        let (east, south) = (point.east.abs(), point.south.abs());
        let (outward, along) = (east.max(south), east.min(south));
        if (half - band..half + band).contains(&outward) && along < half {
            let stretch = along as usize * STRETCHES / half as usize;
            stretches[Octant::at(point).index()][stretch][usize::from(outward < half)].push(pixel);
        }
    }
    stretches
}

/// The value at `1 / part` of the sorted list, so 2 gives the median. Returns 0 for an empty list.
/// Between two values, it takes the lower.
fn quantile(mut values: Vec<f32>, part: usize) -> f32 {
    values.sort_unstable_by(f32::total_cmp);
    values.get(values.len().saturating_sub(1) / part).copied().unwrap_or(0.0)
}

/// The item with the highest score.
fn greatest<T>(scored: impl Iterator<Item = (f32, T)>) -> Option<T> {
    scored.max_by(|(first, _), (other, _)| first.total_cmp(other)).map(|(_, item)| item)
}
