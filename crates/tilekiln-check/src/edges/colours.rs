//! The colours along each edge, and the slot that they suit best.

use std::collections::BTreeMap;

use tilekiln_core::picture::{Picture, Rgba, difference, mean};
use tilekiln_model::terrain::{Edge, Face, Octant, Surface, TileMask};
use tilekiln_runtime::{CanvasPoint, CanvasRect, Tiling};

use super::{DrawnSet, FlawKind, Suspect};

/// Half an edge is compared in this many stretches, just inside the edge and just outside it.
const STRETCHES: usize = 4;
/// Each is this share of half a cell deep.
const DEPTH_DIVISOR: i64 = 4;
/// Colours that are no further apart than this may differ by their texture alone.
const GRAIN: f32 = 4.0;
/// A tile is in the wrong slot if it is this many times further from its own than from another.
const WRONG_RATIO: f32 = 3.0;
/// Less will do for two tiles of which each suits the slot of the other.
const SWAPPED_RATIO: f32 = 1.4;
/// Two such tiles must also be, on average, this many times further from the very nearest edge of
/// their own kinds than from the nearest of the other's.
const SWAPPED_NEAREST_RATIO: f32 = 1.25;
/// An edge is like no other if it is this far from its kind, and this many times further than
/// those are from one another.
const MISMATCH: f32 = 24.0;
const MISMATCH_RATIO: f32 = 4.0;

pub struct Colours<'a> {
    set: &'a DrawnSet<'a>,
    shows_cliffs: bool,
    /// By octant: how many of its colours have any pixel of the canvas behind them.
    sampled: [usize; 8],
    /// By tile, then by octant: the colour of each stretch.
    edges: Vec<[Vec<Stretch>; 8]>,
    /// The same at the outermost height that an edge has, where a sunken tile shows none of its
    /// inside.
    rims: Vec<[Vec<Stretch>; 8]>,
}

/// Its colour outside the edge, and inside.
type Stretch = [Rgba; 2];

/// For each octant of one tile, how far it is from the other tiles with each kind of edge.
pub type Distances = [BTreeMap<Edge, f32>; 8];

impl<'a> Colours<'a> {
    pub fn new(set: &'a DrawnSet, surface: Surface) -> Self {
        let shows_cliffs = set.shows_cliffs(surface);
        let mut stretches = samples(&set.face.raised(surface.terrain));
        if shows_cliffs {
            stretches.as_flattened_mut().iter_mut().for_each(|[outside, _]| outside.clear());
        }
        let beneath = if set.is_opaque { surface.beneath } else { surface.terrain };
        let [low, high] = [beneath.min(surface.terrain), beneath.max(surface.terrain)]
            .map(|rise| samples(&set.face.raised(rise)));
        let rims =
            Octant::ALL.map(|at| if at.is_in_front() { &low } else { &high }[at.index()].clone());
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

    /// How far each of these tiles is from the others.
    pub fn among(&self, sound: &[usize]) -> Vec<(usize, Distances)> {
        sound.iter().map(|&tile| (tile, self.distances(tile, sound))).collect()
    }

    /// Of the pairs in which each tile clearly suits the slot of the other, the one whose exchange
    /// would mend most.
    pub fn swapped(&self, tiles: &[(usize, Distances)], sound: &[usize]) -> Option<[Suspect; 2]> {
        let pairs = tiles
            .iter()
            .enumerate()
            .flat_map(|(at, one)| tiles[..at].iter().map(move |other| (one, other)));
        greatest(pairs.filter_map(|(one, other)| {
            let (ratio, suspect) = self.suspect(one, self.slot(other.0))?;
            let (other_ratio, other_suspect) = self.suspect(other, self.slot(one.0))?;
            if ratio.min(other_ratio) < SWAPPED_RATIO {
                return None;
            }
            let by_nearest = self.ratio_by_nearest(one.0, self.slot(other.0), sound)
                + self.ratio_by_nearest(other.0, self.slot(one.0), sound);
            (by_nearest >= 2.0 * SWAPPED_NEAREST_RATIO).then(|| {
                (
                    self.gain(one, self.slot(other.0)) + self.gain(other, self.slot(one.0)),
                    [suspect, other_suspect],
                )
            })
        }))
    }

    /// The tile that most clearly suits another slot than its own.
    pub fn misplaced(&self, tiles: &[(usize, Distances)], sound: &[usize]) -> Option<Suspect> {
        // Of two tiles that differ, either may be the wrong one.
        let is_outvoted = |Suspect { tile, side, .. }| {
            let mut halves = Octant::ALL.into_iter().filter(|half| half.side() == side);
            halves.any(|half| self.set.alike(tile, half, sound).count() > 1)
        };
        let worst = |one: &(usize, Distances)| {
            let is_clear = |slot: TileMask| {
                let (ratio, suspect) = self.suspect(one, slot)?;
                let is_clear = ratio >= WRONG_RATIO
                    && is_outvoted(suspect)
                    && self.ratio_by_nearest(one.0, slot, sound) > 1.0;
                is_clear.then_some((ratio, (ratio, suspect)))
            };
            let (ratio, suspect) = greatest(self.set.slots.iter().copied().filter_map(is_clear))?;
            let best = self.best_slot(&one.1);
            let kind = match best == self.slot(one.0) {
                true => suspect.kind,
                false => FlawKind::WrongSlot(best.index()),
            };
            Some((ratio, Suspect { kind, ..suspect }))
        };
        greatest(tiles.iter().filter_map(worst))
    }

    /// How many times better a slot suits a tile than its own. `None` if too few edges can tell.
    fn suspect(
        &self,
        (tile, distances): &(usize, Distances),
        slot: TileMask,
    ) -> Option<(f32, Suspect)> {
        let own = self.slot(*tile);
        let telling =
            Octant::ALL.into_iter().filter(|at| at.edge(own) != at.edge(slot)).filter_map(|at| {
                let distances = &distances[at.index()];
                Some((at.side(), *distances.get(&at.edge(own))?, *distances.get(&at.edge(slot))?))
            });
        let from_own: f32 = telling.clone().map(|(_, own, _)| own).sum();
        let from_other: f32 = telling.clone().map(|(.., other)| other + GRAIN).sum();
        let side = greatest(telling.clone().map(|(side, own, other)| (own - other, side)))?;
        let suspect = Suspect { tile: *tile, kind: FlawKind::WrongSlot(slot.index()), side };
        (telling.count() >= 2).then_some((from_own / from_other, suspect))
    }

    /// How much nearer a tile's edges are to those of a slot than to those of its own.
    fn gain(&self, (tile, distances): &(usize, Distances), slot: TileMask) -> f32 {
        let nearer = |at: Octant| {
            let from = |kind| distances[at.index()].get(&at.edge(kind));
            Some(from(self.slot(*tile))? - from(slot)?)
        };
        Octant::ALL.into_iter().filter_map(nearer).sum()
    }

    /// As [`Colours::suspect`], but by the one nearest edge of each kind. One kind may be drawn in
    /// several ways, as the open side of a straight road and of a round end are, and a tile that is
    /// like any of them is sound. The tiles of both slots are left out, since they may all be wrong.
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
        for octant in Octant::ALL.into_iter().filter(|at| at.edge(own) != at.edge(slot)) {
            if let Some((own, other)) = nearest(octant, own).zip(nearest(octant, slot)) {
                from_own += own;
                from_other += other + GRAIN;
            }
        }
        // With no witness, nothing speaks for the tile.
        if from_other == 0.0 { f32::INFINITY } else { from_own / from_other }
    }

    fn slot(&self, tile: usize) -> TileMask {
        self.set.tiles[tile].0
    }

    /// The root of the mean square, so that one odd stretch counts.
    fn distance(&self, one: usize, other: usize, octant: Octant) -> f32 {
        let [one, other] = [one, other].map(|tile| &self.edges[tile][octant.index()]);
        let squares = one
            .as_flattened()
            .iter()
            .zip(other.as_flattened())
            .map(|(&one, &other)| difference(one, other).pow(2));
        (squares.sum::<u32>() as f32 / self.sampled[octant.index()].max(1) as f32).sqrt()
    }

    /// A tile must be like half of its own kind, and is like another if it is like a quarter of
    /// that. Either way, one wrong tile among them changes nothing.
    fn distances(&self, tile: usize, sound: &[usize]) -> Distances {
        Octant::ALL.map(|octant| {
            let mut kinds = BTreeMap::<Edge, Vec<f32>>::new();
            for &other in sound.iter().filter(|&&other| other != tile) {
                kinds
                    .entry(octant.edge(self.slot(other)))
                    .or_default()
                    .push(self.distance(tile, other, octant));
            }
            let part = |edge: Edge| match edge == octant.edge(self.slot(tile)) {
                true if self.shows_cliffs && !edge.is_crossed => usize::MAX,
                true => 2,
                false => 4,
            };
            kinds.into_iter().map(|(edge, all)| (edge, quantile(all, part(edge)))).collect()
        })
    }

    fn best_slot(&self, distances: &Distances) -> TileMask {
        let closeness = |&slot: &TileMask| {
            let far = f32::from(u8::MAX);
            let each = Octant::ALL
                .map(|at| distances[at.index()].get(&at.edge(slot)).copied().unwrap_or(far));
            (-each.iter().sum::<f32>(), slot)
        };
        greatest(self.set.slots.iter().map(closeness)).expect("a set has slots")
    }

    /// The tile with the edge that is least like any other.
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
            let beyond = gaps.into_iter().filter(|(gap, _)| *gap > limit);
            flaws.extend(beyond.map(|(gap, tile)| {
                (gap, Suspect { tile, kind: FlawKind::Mismatch, side: halves[0].side() })
            }));
        }
        greatest(flaws.into_iter())
    }

    /// How far most of one side is from the nearest of its kind, if there are any.
    fn gap(&self, tile: usize, halves: &[Octant; 2], sound: &[usize]) -> Option<f32> {
        let mut gaps = Vec::new();
        // Where a terrain ends, its border may come as near to the edge as the artist likes.
        for &half in halves.iter().filter(|half| half.edge(self.slot(tile)).is_crossed) {
            let mut alike = Vec::from_iter(self.set.alike(tile, half, sound));
            // Near a corner, an edge also depends on the side around that corner.
            let has_same_corner = |&other: &usize| {
                half.twin().edge(self.slot(other)) == half.twin().edge(self.slot(tile))
            };
            let stretches = match alike.iter().copied().filter(has_same_corner).count() > 1 {
                true => {
                    alike.retain(has_same_corner);
                    STRETCHES
                }
                false if alike.is_empty() => 0,
                false if self.slot(tile).tiling() == Tiling::Dual => STRETCHES,
                false => STRETCHES / 2,
            };
            for (at, own) in self.rims[tile][half.index()].iter().enumerate().take(stretches) {
                let from = |&other: &usize| {
                    difference(own[1], self.rims[other][half.index()][at][1]) as f32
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

fn colours(set: &DrawnSet, samples: &Samples) -> Vec<[Vec<Stretch>; 8]> {
    let of_tile = |(_, art): &(TileMask, &Picture)| {
        let colour = |pixels: &Vec<CanvasPoint>| mean(pixels.iter().map(|&at| art.get(at)));
        samples
            .each_ref()
            .map(|stretches| stretches.iter().map(|sides| sides.each_ref().map(colour)).collect())
    };
    set.tiles.iter().map(of_tile).collect()
}

fn samples(top: &Face) -> Samples {
    let mut stretches = Samples::default();
    let (half, band) = (top.half(), top.half() / DEPTH_DIVISOR);
    for at in CanvasRect::of_size(top.canvas).pixels() {
        let point = top.map_point(at);
        let (east, south) = (point.east.abs(), point.south.abs());
        let (outward, along) = (east.max(south), east.min(south));
        if (half - band..half + band).contains(&outward) && along < half {
            let stretch = along as usize * STRETCHES / half as usize;
            stretches[Octant::at(point).index()][stretch][usize::from(outward < half)].push(at);
        }
    }
    stretches
}

/// The value one `part`th of the way up, or 0 if there is none.
fn quantile(mut values: Vec<f32>, part: usize) -> f32 {
    values.sort_unstable_by(f32::total_cmp);
    values.get(values.len().saturating_sub(1) / part).copied().unwrap_or(0.0)
}

fn greatest<T>(scored: impl Iterator<Item = (f32, T)>) -> Option<T> {
    scored.max_by(|(one, _), (other, _)| one.total_cmp(other)).map(|(_, item)| item)
}
