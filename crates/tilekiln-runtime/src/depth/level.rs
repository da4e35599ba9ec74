//! Draw orders that need no sorting, for tiles that stay within their cells.

use std::ops::Range;

use crate::{Cell, MapSize, Position};

/// A stack of floors, each a block tall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Level {
    /// The extent of each floor.
    pub size: MapSize,
    /// How many floors there are.
    pub floors: i32,
}

/// The place of one tile of a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    /// Its cell.
    pub cell: Cell,
    /// Its floor, from 0 up.
    pub floor: i32,
}

impl From<Slot> for Position {
    fn from(slot: Slot) -> Self {
        Self::on(slot.cell, slot.floor)
    }
}

/// A way through the cells of a floor. All give the same picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sweep {
    /// By `x + y`, then by `x`.
    #[default]
    Diagonals,
    /// By `y`, then by `x`.
    Rows,
    /// By `x`, then by `y`.
    Columns,
}

/// What to draw next in a level with a platform.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Turn {
    /// The tile in this slot, if there is one.
    Tile(Slot),
    /// The platform.
    Platform,
}

impl Level {
    /// Every slot, back to front and floor by floor.
    pub fn order(self, sweep: Sweep) -> impl Iterator<Item = Slot> {
        let turned = MapSize::new(self.size.height, self.size.width);
        (0..self.floors).flat_map(move |floor| {
            let diagonals = (sweep == Sweep::Diagonals).then(|| self.size.diagonals());
            let rows = (sweep == Sweep::Rows).then(|| self.size.rows());
            let columns = (sweep == Sweep::Columns).then(|| turned.rows());
            (diagonals.into_iter().flatten())
                .chain(rows.into_iter().flatten())
                .chain(columns.into_iter().flatten().map(|cell| Cell::new(cell.y, cell.x)))
                .map(move |cell| Slot { cell, floor })
        })
    }

    /// Every slot and a platform, back to front: the block sort.
    ///
    /// The platform is at most as large as a tile, and is drawn as one would be at `platform`,
    /// which may be anywhere. The slots that it reaches into, up to 2×2×2, are taken as one block.
    /// Those must be empty, or hold only a flat floor.
    pub fn order_with_platform(self, platform: Position) -> impl Iterator<Item = Turn> {
        let (size, floors) = (self.size, self.floors);
        let blocks = bands(floors, platform.z).flat_map(move |z| {
            bands(size.height, platform.y)
                .flat_map(move |y| bands(size.width, platform.x).map(move |x| [x, y, z]))
        });
        blocks.flat_map(move |[x, y, z]| {
            z.span().flat_map(move |floor| {
                let slots = (y.span())
                    .flat_map(move |row| x.span().map(move |column| Cell::new(column, row)))
                    .filter(move |&cell| size.contains(cell) && (0..floors).contains(&floor))
                    .map(move |cell| Turn::Tile(Slot { cell, floor }));
                let is_under =
                    x.has_platform && y.has_platform && z.has_platform && floor == z.first;
                slots.chain(is_under.then_some(Turn::Platform))
            })
        })
    }
}

/// The rows, columns or floors that are drawn together: one, or the two that a platform straddles.
#[derive(Clone, Copy)]
struct Band {
    first: i32,
    last: i32,
    has_platform: bool,
}

impl Band {
    fn span(self) -> Range<i32> {
        self.first..self.last + 1
    }
}

fn bands(count: i32, platform: i32) -> impl Iterator<Item = Band> {
    let below = platform.div_euclid(Position::UNIT);
    let above = below + i32::from(platform % Position::UNIT != 0);
    // Far outside the level, a platform has the same turn as just outside it.
    let [first, last] = [below, above].map(|index| index.min(count).max(-1));
    let single = |index| Band { first: index, last: index, has_platform: false };
    let straddled = Band { first, last, has_platform: true };
    (0..first).map(single).chain([straddled]).chain((last + 1..count).map(single))
}
