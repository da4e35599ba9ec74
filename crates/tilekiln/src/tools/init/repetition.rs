//! Measures how a picture repeats along one axis, which is what tells a sheet from a single sprite.

use tilekiln_core::picture::{Picture, is_opaque};
use tilekiln_runtime::CanvasPoint;

/// Cells are apart if, on average, no more than this percentage of their extent is cut through.
pub const MAX_CLEAN_CUT: u32 = 20;
/// Cells are alike if their likeness is at least this percentage.
const MIN_LIKENESS: u32 = 35;
/// The fewest lines that rule a picture into cells.
const MIN_RULES: usize = 2;

/// A picture seen along one axis. A "line" is a column for the axis across, and a row for the axis
/// down.
pub struct Profile {
    /// The number of opaque pixels in each line.
    ink: Vec<u32>,
    /// The number of those whose neighbour in the line before is opaque too.
    joined: Vec<u32>,
}

impl Profile {
    /// Returns the profiles across and down.
    pub fn of(picture: &Picture) -> [Self; 2] {
        let empty =
            |lines: i32| Self { ink: vec![0; lines as usize], joined: vec![0; lines as usize] };
        let (mut across, mut down) =
            (empty(picture.canvas().width), empty(picture.canvas().height));
        let is_drawn = |x, y| is_opaque(picture.get(CanvasPoint::new(x, y)));
        for CanvasPoint { x, y, .. } in
            picture.ink().bounds().pixels().filter(|point| is_drawn(point.x, point.y))
        {
            across.ink[x as usize] += 1;
            down.ink[y as usize] += 1;
            across.joined[x as usize] += u32::from(is_drawn(x - 1, y));
            down.joined[y as usize] += u32::from(is_drawn(x, y - 1));
        }
        [across, down]
    }

    /// Returns how much art the cuts between cells of this length go through, as a percentage of the
    /// cells' fullest lines. It is 0 if there is only one cell.
    pub fn cut_through(&self, cell: i32) -> u32 {
        let fullest = |lines: &[u32]| u64::from(lines.iter().copied().max().unwrap_or(0));
        let cuts = self.joined.iter().step_by(cell as usize).skip(1);
        let cells = self.ink.chunks(cell as usize);
        let (mut cut, mut extent) = (0, 0);
        for (&joined, (before, after)) in cuts.zip(cells.clone().zip(cells.skip(1))) {
            cut += u64::from(joined);
            extent += fullest(before).max(fullest(after));
        }
        (100 * cut / extent.max(1)) as u32
    }

    /// Whether the picture is ruled into cells, as by several thin lines that are opaque for all of
    /// their `length`.
    pub fn is_ruled(&self, length: i32) -> bool {
        let is_full = Vec::from_iter(self.ink.iter().map(|&ink| ink == length as u32));
        is_full.windows(3).filter(|lines| *lines == [false, true, false]).count() >= MIN_RULES
    }

    /// Returns how much each cell of this length is like the next, as a percentage.
    pub fn likeness(&self, cell: i32) -> u32 {
        let (mut shared, mut either) = (0, 0);
        for (&a, &b) in
            self.drawn_cells(cell).iter().zip(self.drawn_cells(cell).iter().skip(cell as usize))
        {
            shared += u64::from(a.min(b));
            either += u64::from(a.max(b));
        }
        (100 * shared / either.max(1)) as u32
    }

    /// Returns the ink of each line, up to the end of the last cell that has any.
    fn drawn_cells(&self, cell: i32) -> &[u32] {
        let drawn = self.ink.iter().rposition(|&ink| ink > 0).map_or(0, |last| last + 1);
        &self.ink[..drawn.next_multiple_of(cell as usize).min(self.ink.len())]
    }

    /// Returns the shortest of these lengths at which the picture is several cells that are apart
    /// and alike. A multiple of the true length fits too, so a longer one must fit clearly better.
    pub fn period(&self, lengths: impl Iterator<Item = i32>) -> Option<i32> {
        let length = self.ink.len() as i32;
        let fitting = lengths
            .take_while(|cell| 2 * cell <= length)
            .filter(|cell| length % cell == 0 && self.cut_through(*cell) <= MAX_CLEAN_CUT);
        let fitting = Vec::from_iter(fitting.map(|cell| (cell, self.likeness(cell))));
        let best = fitting.iter().map(|&(_, likeness)| likeness).max()?;
        let is_good =
            |&&(_, likeness): &&(i32, u32)| likeness >= MIN_LIKENESS && 4 * likeness >= 3 * best;
        fitting.iter().find(is_good).map(|&(cell, _)| cell)
    }
}
