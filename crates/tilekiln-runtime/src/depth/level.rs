//! Draw orders that need no sorting, for tiles that stay within their cells.

use std::ops::Range;

use crate::{Cell, MapSize, Position};

/// A game level that is a stack of floors, or storeys. Each is one block tall, and a block is the
/// grid's unit of height.
///
/// ```
/// use tilekiln_runtime::depth::{Level, Slot, Sweep};
/// use tilekiln_runtime::{Cell, MapSize};
///
/// let level = Level { size: MapSize::new(4, 3), floors: 2 };
/// let order = Vec::from_iter(level.order(Sweep::Diagonals));
/// assert_eq!(order[0], Slot { cell: Cell::new(0, 0), floor: 0 });
/// assert_eq!(order[23], Slot { cell: Cell::new(3, 2), floor: 1 });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Level {
    /// The size of each floor, in cells.
    pub size: MapSize,
    /// How many floors there are.
    pub floors: i32,
}

/// The place of one tile of a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    /// The cell that the tile stands on.
    pub cell: Cell,
    /// The floor that the tile is on, counted from 0 at the bottom.
    pub floor: i32,
}

impl From<Slot> for Position {
    fn from(slot: Slot) -> Self {
        Self::on(slot.cell, slot.floor)
    }
}

/// An order in which to visit the cells of a floor. All of them give the same picture.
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

/// What to draw next in a level with a moving platform: one sprite, such as a lift, that may lie
/// between cells and between floors.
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
        (0..self.floors)
            .flat_map(move |floor| self.cells(sweep).map(move |cell| Slot { cell, floor }))
    }

    /// The cells of one floor, in the order of a sweep.
    fn cells(self, sweep: Sweep) -> impl Iterator<Item = Cell> {
        // The three orders have different types, so they are chained, and two of them are empty.
        let transposed = MapSize::new(self.size.height, self.size.width);
        let diagonals = (sweep == Sweep::Diagonals).then(|| self.size.diagonals());
        let rows = (sweep == Sweep::Rows).then(|| self.size.rows());
        let columns = (sweep == Sweep::Columns).then(|| transposed.rows());
        (diagonals.into_iter().flatten())
            .chain(rows.into_iter().flatten())
            .chain(columns.into_iter().flatten().map(|cell| Cell::new(cell.y, cell.x)))
    }

    /// Every slot and a platform, back to front. This method is known as the block sort, after the
    /// group of slots that it draws together.
    ///
    /// The platform is at most as large as a tile, and is drawn as one would be at `platform`,
    /// which may be between slots or outside the level. The slots that it reaches into, up to
    /// 2×2×2, form that group. They must be empty, or hold only a tile with no height.
    pub fn order_with_platform(self, platform: Position) -> impl Iterator<Item = Turn> {
        let (size, floors) = (self.size, self.floors);
        let blocks = bands(floors, platform.z).flat_map(move |z| {
            bands(size.height, platform.y)
                .flat_map(move |y| bands(size.width, platform.x).map(move |x| [x, y, z]))
        });
        blocks.flat_map(move |[x, y, z]| {
            z.span().flat_map(move |floor| {
                // The platform is drawn straight after the lowest floor of the slots that it
                // reaches into.
                let is_platforms_turn =
                    x.has_platform && y.has_platform && z.has_platform && floor == z.first;
                let tiles = self.slots_in(x, y, floor).map(Turn::Tile);
                tiles.chain(is_platforms_turn.then_some(Turn::Platform))
            })
        })
    }

    /// The slots of one floor that lie in these columns and rows, and inside the level.
    fn slots_in(self, columns: Band, rows: Band, floor: i32) -> impl Iterator<Item = Slot> {
        rows.span()
            .flat_map(move |y| columns.span().map(move |x| Slot { cell: Cell::new(x, y), floor }))
            .filter(move |slot| self.size.contains(slot.cell) && (0..self.floors).contains(&floor))
    }
}

/// A run of rows, columns or floors that are drawn together. It is a single one, or the two that
/// the platform straddles.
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

/// Divides one axis of a level, which is `count` slots long, into bands. `platform` is the
/// platform's coordinate on that axis, in 256ths of a slot.
fn bands(count: i32, platform: i32) -> impl Iterator<Item = Band> {
    let below = platform.div_euclid(Position::UNIT);
    let above = below + i32::from(platform % Position::UNIT != 0);
    // A platform far outside the level is drawn at the same point in the order as one just outside
    // it.
    let [first, last] = [below, above].map(|index| index.min(count).max(-1));
    let single = |index| Band { first: index, last: index, has_platform: false };
    let straddled = Band { first, last, has_platform: true };
    (0..first).map(single).chain([straddled]).chain((last + 1..count).map(single))
}
