//! Finds a terrain's tile whose outline matches the other tiles', but is shifted.
//!
//! An octant is half of one side of a tile, and `sound` lists the tiles with no known flaw. A side
//! is open if the terrain ends there.

use std::ops::Range;

use tilekiln_model::terrain::{Octant, Surface};
use tilekiln_runtime::{Direction, Offset, Tiling};

use super::{DrawnSet, FlawKind, Suspect};

/// A shift of up to this many pixels on each axis is not reported, because artists' pixel stairs
/// differ by one.
const TOLERANCE: i32 = 1;
/// The largest shift that is tried in each direction, in pixels.
const MAX_SHIFT: Offset = Offset::new(4, 16);
/// A side is ignored unless the other tiles agree on at least this many of its columns.
const MIN_COLUMNS: usize = 3;

pub struct Outlines<'a> {
    set: &'a DrawnSet<'a>,
    /// Whether these are tall dual-grid tiles, whose empty corners show the vertical sides of the
    /// others.
    shows_cliffs: bool,
    /// The rows from the first opaque pixel to the last, indexed by tile and then by column.
    columns: Vec<Vec<Option<Range<i32>>>>,
}

/// Where the other tiles have the outline of one side: an x and a y for each column.
struct ExpectedSide {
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

    /// Returns the tile that is most clearly shifted, if any is.
    pub fn moved(&self, sound: &[usize]) -> Option<Suspect> {
        let mut shifted = Vec::new();
        for &tile in sound {
            if let Some((matches, offset, side)) = self.offset(tile, &self.expected(tile, sound)) {
                shifted.push((matches, Suspect { tile, kind: FlawKind::Moved(offset), side }));
            }
        }
        let (_, suspect) = shifted.into_iter().max_by_key(|&(matches, _)| matches)?;
        Some(suspect)
    }

    /// The y of a tile's outline in column `x`: the bottom for a front octant (on one of the
    /// diamond's two lower edges), and otherwise the top. `None` if no pixel there is opaque.
    fn outline(&self, tile: usize, octant: Octant, x: i32) -> Option<i32> {
        let rows = self.columns[tile].get(usize::try_from(x).ok()?)?.as_ref()?;
        Some(if octant.is_in_front() { rows.end } else { rows.start })
    }

    /// For each side of `tile` that can be compared, the outline shared by most of the other sound
    /// tiles that have the same kind of edge there.
    fn expected(&self, tile: usize, sound: &[usize]) -> Vec<ExpectedSide> {
        // A dual-grid tile's outline belongs to some other edge where the tile has no terrain, and
        // where the side of another of its cells may hang lower.
        let is_comparable = |&half: &Octant| match self.set.tiles[tile].0.tiling() {
            Tiling::Dual if !self.set.is_opaque => {
                self.set.must_meet(tile, half) && !(self.shows_cliffs && half.is_in_front())
            }
            _ => true,
        };
        let points = |half: Octant| {
            let alike = Vec::from_iter(self.set.alike(tile, half, sound));
            half.columns(&self.set.face).filter_map(move |x| {
                let mut rows =
                    Vec::from_iter(alike.iter().map(|&other| self.outline(other, half, x)));
                rows.sort_unstable();
                let majority =
                    rows.chunk_by(PartialEq::eq).find(|same| 2 * same.len() > alike.len())?;
                Some((x, majority[0]?))
            })
        };
        let side = |halves: &[Octant; 2]| ExpectedSide {
            octant: halves[0],
            points: halves.iter().copied().filter(is_comparable).flat_map(points).collect(),
        };
        let sides = Octant::ALL.as_chunks().0.iter().map(side);
        sides.filter(|side| side.points.len() >= MIN_COLUMNS).collect()
    }

    /// Finds the shift that best aligns a tile with the expected sides. It must match much of every
    /// side, and twice as many columns as no shift does. Returns the number of matching columns,
    /// the shift, and a side to show it on. `None` if over half the columns match without a shift,
    /// or if the shift is within `TOLERANCE`.
    fn offset(&self, tile: usize, sides: &[ExpectedSide]) -> Option<(usize, Offset, Direction)> {
        // Along edges of one slope, a tile could slide without showing it.
        let has_slope =
            |slope: usize| sides.iter().any(|side| side.octant.index() / 2 % 2 == slope);
        if !has_slope(0) || !has_slope(1) {
            return None;
        }
        // Where a terrain ends in front, its foot may spread as far as the artist likes.
        let is_open_foot = |side: &ExpectedSide| {
            side.octant.is_in_front() && !self.set.must_meet(tile, side.octant)
        };
        if sides.iter().all(is_open_foot) {
            return None;
        }
        let matching = |side: &ExpectedSide, offset: Offset| {
            let is_there = |&&(x, y): &&(i32, i32)| {
                self.outline(tile, side.octant, x + offset.x) == Some(y + offset.y)
            };
            side.points.iter().filter(is_there).count()
        };
        let total_matching =
            |offset| sides.iter().map(|side| matching(side, offset)).sum::<usize>();
        let in_place = total_matching(Offset::ZERO);
        if 2 * in_place > sides.iter().map(|side| side.points.len()).sum() {
            return None;
        }
        let offsets = (-MAX_SHIFT.x..=MAX_SHIFT.x)
            .flat_map(|x| (-MAX_SHIFT.y..=MAX_SHIFT.y).map(move |y| Offset::new(x, y)));
        let best = offsets.max_by_key(|&offset| (total_matching(offset), -offset.x.abs()))?;
        let is_clear = sides.iter().all(|side| {
            // An open side may curve away at both ends.
            let divisor = if self.set.must_meet(tile, side.octant) { 2 } else { 4 };
            divisor * matching(side, best) >= side.points.len()
        });
        let is_far = best.x.abs().max(best.y.abs()) > TOLERANCE;
        (is_far && is_clear && total_matching(best) >= 2 * in_place)
            .then(|| (total_matching(best), best, sides[0].octant.side()))
    }
}
