//! A tile whose outline is that of the others, but somewhere else.

use std::ops::Range;

use tilekiln_model::terrain::{Octant, Surface};
use tilekiln_runtime::{Direction, Offset, Tiling};

use super::{DrawnSet, FlawKind, Suspect};

/// A tile may be this far off without being reported: artists' stairs differ by a pixel.
const TOLERATED: i32 = 1;
/// The farthest that a tile is looked for, sideways and up or down.
const FARTHEST: Offset = Offset::new(4, 16);
/// A side with fewer columns that the others agree on says nothing.
const LEAST_COLUMNS: usize = 3;

pub struct Outlines<'a> {
    set: &'a DrawnSet<'a>,
    shows_cliffs: bool,
    /// By tile, then by column: the rows from its first opaque pixel to its last.
    columns: Vec<Vec<Option<Range<i32>>>>,
}

/// Where the other tiles have the outline of one side: an x and a y for each column.
struct Expected {
    octant: Octant,
    points: Vec<(i32, i32)>,
}

impl<'a> Outlines<'a> {
    pub fn new(set: &'a DrawnSet, surface: Surface) -> Self {
        let columns = set
            .tiles
            .iter()
            .map(|(_, art)| (0..art.canvas().width).map(|x| art.opaque_rows(x)).collect());
        Self { set, shows_cliffs: set.shows_cliffs(surface), columns: columns.collect() }
    }

    /// The tile that is most clearly moved.
    pub fn moved(&self, sound: &[usize]) -> Option<Suspect> {
        let moved = sound
            .iter()
            .filter_map(|&tile| Some((tile, self.offset(tile, &self.expected(tile, sound))?)));
        let (tile, (_, offset, side)) = moved.max_by_key(|(_, (matches, ..))| *matches)?;
        Some(Suspect { tile, kind: FlawKind::Moved(offset), side })
    }

    fn outline(&self, tile: usize, octant: Octant, x: i32) -> Option<i32> {
        let rows = self.columns[tile].get(usize::try_from(x).ok()?)?.as_ref()?;
        Some(if octant.is_in_front() { rows.end } else { rows.start })
    }

    fn expected(&self, tile: usize, sound: &[usize]) -> Vec<Expected> {
        // A display tile's outline is that of some other edge where it has no terrain, and where the
        // side of another of its cells may hang lower.
        let is_own = |&half: &Octant| match self.set.tiles[tile].0.tiling() {
            Tiling::Dual if !self.set.is_opaque => {
                self.set.must_meet(tile, half) && !(self.shows_cliffs && half.is_in_front())
            }
            _ => true,
        };
        let points = |half: Octant| {
            let alike = Vec::from_iter(self.set.alike(tile, half, sound));
            half.columns(&self.set.face).filter_map(move |x| {
                let mut all =
                    Vec::from_iter(alike.iter().map(|&other| self.outline(other, half, x)));
                all.sort_unstable();
                let most = all.chunk_by(PartialEq::eq).find(|same| 2 * same.len() > alike.len())?;
                Some((x, most[0]?))
            })
        };
        let side = |halves: &[Octant; 2]| Expected {
            octant: halves[0],
            points: halves.iter().copied().filter(is_own).flat_map(points).collect(),
        };
        let sides = Octant::ALL.as_chunks().0.iter().map(side);
        sides.filter(|side| side.points.len() >= LEAST_COLUMNS).collect()
    }

    /// It must put much of every side right, and twice as many columns as staying in place does.
    /// The number of those columns comes first.
    fn offset(&self, tile: usize, sides: &[Expected]) -> Option<(usize, Offset, Direction)> {
        // Along edges of one slope, a tile could slide without showing it.
        let has_slope =
            |slope: usize| sides.iter().any(|side| side.octant.index() / 2 % 2 == slope);
        if !has_slope(0) || !has_slope(1) {
            return None;
        }
        // Where a terrain ends in front, its foot may spread as far as the artist likes.
        let is_open_foot =
            |side: &Expected| side.octant.is_in_front() && !self.set.must_meet(tile, side.octant);
        if sides.iter().all(is_open_foot) {
            return None;
        }
        let matching = |side: &Expected, offset: Offset| {
            let is_there = |&&(x, y): &&(i32, i32)| {
                self.outline(tile, side.octant, x + offset.x) == Some(y + offset.y)
            };
            side.points.iter().filter(is_there).count()
        };
        let in_all = |offset| sides.iter().map(|side| matching(side, offset)).sum::<usize>();
        let in_place = in_all(Offset::ZERO);
        if 2 * in_place > sides.iter().map(|side| side.points.len()).sum() {
            return None;
        }
        let offsets = (-FARTHEST.x..=FARTHEST.x)
            .flat_map(|x| (-FARTHEST.y..=FARTHEST.y).map(move |y| Offset::new(x, y)));
        let best = offsets.max_by_key(|&offset| (in_all(offset), -offset.x.abs()))?;
        let is_clear = sides.iter().all(|side| {
            // An open side may curve away at both ends.
            let share = if self.set.must_meet(tile, side.octant) { 2 } else { 4 };
            share * matching(side, best) >= side.points.len()
        });
        let is_far = best.x.abs().max(best.y.abs()) > TOLERATED;
        (is_far && is_clear && in_all(best) >= 2 * in_place)
            .then(|| (in_all(best), best, sides[0].octant.side()))
    }
}
