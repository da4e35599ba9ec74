//! The masks that identify terrain tiles, the quarters of a tile, and the states of a quarter.

use std::fmt;

use tilekiln_runtime::{BlobMask, Cell, Corner, DualMask, Grid, Tiling, Top};

use super::hexagon;

/// The grid corner on which a dual-grid tile is taken to lie when its four cells are worked out:
/// the top left corner of cell (0, 0).
pub const HUB: Corner = Corner::new(0, 0);

/// Identifies a tile of either tileset, blob or dual-grid, by which of the cells around it hold the
/// terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TileMask {
    /// A tile that lies on a cell and is chosen by the cell's eight neighbours.
    Blob(BlobMask),
    /// A dual-grid tile, which lies on a grid corner and is chosen by the four cells there.
    Dual(DualMask),
    /// What a hexagonal grid has in place of a blob tile. It has a bit for each direction of the screen,
    /// clockwise from north, in which the terrain continues.
    Hexagon(Top, u8),
    /// A piece of a hexagonal grid that lies between the centres of three cells. It has a bit for the
    /// direction of each corner that has the terrain. Two of them make a dual-grid tile.
    Triangle(u8),
}

impl TileMask {
    /// Takes a bit for each neighbour, clockwise from north. A corner's bit is dropped unless both
    /// sides next to it are set.
    pub const fn blob(bits: u8) -> Self {
        Self::Blob(BlobMask::from_raw(bits))
    }

    /// Takes a bit for each corner, clockwise from the top left. `bits` must be below 16.
    pub const fn dual(bits: u8) -> Self {
        Self::Dual(DualMask::ALL[bits as usize])
    }

    /// Yields the 47 blob tiles and then the 16 dual-grid tiles.
    pub fn all() -> impl Iterator<Item = Self> {
        BlobMask::ALL.map(Self::Blob).into_iter().chain(DualMask::ALL.map(Self::Dual))
    }

    /// Yields the tiles that a terrain has on a grid.
    pub fn on(grid: Grid) -> impl Iterator<Item = Self> {
        let hexagons = grid.top.into_iter().flat_map(hexagon::tiles);
        Self::all()
            .filter(move |tile| !grid.is_hexagonal() || tile.tiling() == Tiling::Dual)
            .chain(hexagons)
    }

    /// Returns a number that no other tile of the same grid has. For a tile of [`TileMask::all`], it is
    /// the index there.
    pub fn index(self) -> usize {
        match self {
            Self::Blob(mask) => mask.index(),
            Self::Dual(mask) => BlobMask::ALL.len() + mask.index(),
            Self::Hexagon(_, bits) | Self::Triangle(bits) => {
                BlobMask::ALL.len() + DualMask::ALL.len() + usize::from(bits)
            }
        }
    }

    pub fn bits(self) -> u8 {
        match self {
            Self::Blob(mask) => mask.bits(),
            Self::Dual(mask) => mask.bits(),
            Self::Hexagon(_, bits) | Self::Triangle(bits) => bits,
        }
    }

    pub fn tiling(self) -> Tiling {
        match self {
            Self::Blob(_) | Self::Hexagon(..) => Tiling::Blob,
            Self::Dual(_) | Self::Triangle(_) => Tiling::Dual,
        }
    }

    /// Whether this is a fill tile: one that has terrain all over.
    pub fn is_fill(self) -> bool {
        match self {
            Self::Hexagon(_, bits) => bits.count_ones() == 6,
            _ => [Self::blob(255), Self::dual(15)].contains(&self),
        }
    }

    /// Returns the emptiest tile of the same tileset that may lie `step` away. Returns `None` for a
    /// blob tile if that cell has no terrain.
    pub fn neighbour(self, step: Cell) -> Option<Self> {
        let holds = |cell| self.holds(cell);
        match self {
            Self::Blob(_) => holds(step).then(|| Self::Blob(BlobMask::around(step, holds))),
            Self::Dual(_) => Some(Self::Dual(DualMask::around(Corner::new(step.x, step.y), holds))),
            Self::Hexagon(top, _) => holds(step).then(|| hexagon::tile_around(top, step, holds)),
            Self::Triangle(_) => None,
        }
    }

    /// Whether a cell holds the terrain, when this is the tile of cell (0, 0) or of `HUB`. A blob
    /// tile's own cell always does, and a cell that the mask does not cover never does.
    pub fn holds(self, cell: Cell) -> bool {
        match self {
            Self::Blob(mask) => mask.has(cell.x, cell.y),
            Self::Dual(mask) => DualMask::around(HUB, |c| c == cell).bits() & mask.bits() != 0,
            Self::Hexagon(top, bits) => {
                cell == Cell::new(0, 0)
                    || hexagon::sides(top).any(|(bit, near)| near == cell && bits & bit != 0)
            }
            Self::Triangle(_) => false,
        }
    }

    /// Returns what goes in the quarter `place` of this tile, as its state and the quarter of a
    /// cell that it shows. Returns `None` if there is no terrain there.
    pub fn piece_at(self, place: Quarter) -> Option<(QuarterState, Quarter)> {
        // A dual-grid tile's top left is the bottom right of its top left cell, and so on.
        let (cell, quarter) = match self.tiling() {
            Tiling::Blob => (Cell::new(0, 0), place),
            Tiling::Dual => (place.cell_at_hub(), place.opposite()),
        };
        self.holds(cell).then(|| (QuarterState::of(cell, quarter, |c| self.holds(c)), quarter))
    }
}

impl fmt::Display for TileMask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Blob(mask) => write!(f, "blob-{}", mask.bits()),
            Self::Dual(mask) => write!(f, "dual-{}", mask.bits()),
            Self::Hexagon(_, bits) => write!(f, "hexagon-{bits}"),
            Self::Triangle(bits) => write!(f, "triangle-{bits}"),
        }
    }
}

/// A quarter of a cell, in map space. On an isometric grid, the four appear at the top, right,
/// bottom and left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quarter {
    TopLeft,
    TopRight,
    BottomRight,
    BottomLeft,
}

impl Quarter {
    /// The quarters in clockwise order, which matches [`Corner::cells`].
    pub const ALL: [Self; 4] = [Self::TopLeft, Self::TopRight, Self::BottomRight, Self::BottomLeft];
    pub const BACK_TO_FRONT: [Self; 4] =
        [Self::TopLeft, Self::BottomLeft, Self::TopRight, Self::BottomRight];

    pub fn on_side(is_east: bool, is_south: bool) -> Self {
        match (is_east, is_south) {
            (false, false) => Self::TopLeft,
            (true, false) => Self::TopRight,
            (true, true) => Self::BottomRight,
            (false, true) => Self::BottomLeft,
        }
    }

    /// Returns the step, east and south, to the diagonal neighbour that this quarter touches.
    pub fn outward(self) -> (i32, i32) {
        [(-1, -1), (1, -1), (1, 1), (-1, 1)][self as usize]
    }

    /// Returns where an artist sees this quarter on the tile, such as "top left".
    pub fn name(self, grid: Grid) -> &'static str {
        const NAMES: [[&str; 3]; 3] = [
            ["top left", "top", "top right"],
            ["left", "middle", "right"],
            ["bottom left", "bottom", "bottom right"],
        ];
        let corner = grid.outline().nth(self as usize).expect("each quarter has a corner");
        NAMES[(corner.y.signum() + 1) as usize][(corner.x.signum() + 1) as usize]
    }

    pub fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    /// Returns the cell under this quarter of the dual-grid tile at `HUB`.
    pub fn cell_at_hub(self) -> Cell {
        HUB.cells()[self as usize]
    }
}

/// What a quarter looks like, which depends on the three neighbouring cells that it touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum QuarterState {
    /// An outer corner: neither side neighbour has the terrain.
    Outer,
    /// The terrain continues north or south, but not east or west.
    VerticalEdge,
    /// The terrain continues east or west, but not north or south.
    HorizontalEdge,
    /// An inner corner: both side neighbours have the terrain, but the diagonal one does not.
    Inner,
    /// All three neighbours have the terrain.
    Fill,
}

impl QuarterState {
    pub const ALL: [Self; 5] =
        [Self::Outer, Self::VerticalEdge, Self::HorizontalEdge, Self::Inner, Self::Fill];

    /// Returns the state of a quarter of `cell`. `holds` says whether a cell has the terrain.
    pub fn of(cell: Cell, quarter: Quarter, holds: impl Fn(Cell) -> bool) -> Self {
        let (east, south) = quarter.outward();
        match (holds(cell.step(0, south)), holds(cell.step(east, 0))) {
            (false, false) => Self::Outer,
            (true, false) => Self::VerticalEdge,
            (false, true) => Self::HorizontalEdge,
            (true, true) if holds(cell.step(east, south)) => Self::Fill,
            (true, true) => Self::Inner,
        }
    }

    /// Returns the blob tile that has all four quarters in this state.
    pub fn tile(self) -> TileMask {
        TileMask::blob([0, 17, 68, 85, 255][self as usize])
    }

    pub fn name(self) -> &'static str {
        ["outer", "v-edge", "h-edge", "inner", "fill"][self as usize]
    }
}
