//! Measures a terrain sheet against its layout and the grid, and cuts out the tiles drawn on it. A
//! terrain has two tilesets: blob tiles lie on cells, and dual-grid tiles on the corners where four
//! cells meet.

use std::collections::BTreeMap;

use tilekiln_core::picture::Picture;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Cell, Grid, Offset, Size, Tiling};

use super::{Face, QuarterState, SheetLayout, TileMask, Tileset, prototypes, single};
use crate::base::{Anchoring, Base, BaseSettings};

/// The geometry of a terrain sheet.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Sheet {
    pub layout: SheetLayout,
    /// The position of the top face within each cell of the sheet.
    pub face: Face,
    /// The anchor and height of the blob tiles.
    pub anchoring: Anchoring,
}

impl Sheet {
    /// Measures a sheet of `size` pixels. Returns `None` if that size does not fit the layout on
    /// this grid.
    pub fn fit(
        layout: SheetLayout,
        size: Size,
        settings: &BaseSettings,
        grid: Grid,
    ) -> Option<Self> {
        let cells = layout.cells();
        let smallest = Self::smallest_cell(settings, grid);
        // Packs such as Kenney's draw a lone diamond one pixel narrow, to give it a middle column.
        let is_narrow = layout == SheetLayout::Single && grid.has_bases();
        let width = if is_narrow { size.width + size.width % 2 } else { size.width };
        let canvas = Size::new(width / cells.width, size.height / cells.height);

        let fits = Size::new(canvas.width * cells.width, canvas.height * cells.height)
            == Size::new(width, size.height)
            && [grid.tile.width, smallest.width].contains(&canvas.width)
            && (canvas.height == smallest.height
                || canvas.height > smallest.height && Self::may_be_taller(layout, grid));
        if !fits {
            return None;
        }
        let sheet = Self::measure(layout, canvas, settings, grid);
        // This layout's five tiles are rotated to make the others, which only works for flat art.
        if layout == SheetLayout::DualPrototypes && sheet.face.sides != 0 {
            return None;
        }
        Some(sheet)
    }

    /// Returns the same sheet with its tiles' quarters meeting at `cut`, if that is given.
    pub fn cut_at(mut self, cut: Option<CanvasPoint>) -> Self {
        self.face.cut = cut.unwrap_or(self.face.cut);
        self
    }

    /// Returns the size in pixels of a sheet cell that has no overhang. On a square grid it is the
    /// tile. On an isometric one, it also has room for the outline at each side, and for the block
    /// height, thickness and margin below.
    pub fn smallest_cell(settings: &BaseSettings, grid: Grid) -> Size {
        if !grid.has_bases() {
            return grid.tile;
        }
        let block = settings.block_height.unwrap_or(0) * grid.block_px;
        let below = block + settings.thickness.unwrap_or(0) + settings.margin;
        Size::new(grid.tile.width + 2 * settings.outline, grid.tile.height + below)
    }

    /// Whether the sheet's cells may be taller than [`Sheet::smallest_cell`].
    pub fn may_be_taller(layout: SheetLayout, grid: Grid) -> bool {
        grid.shows_sides() && layout != SheetLayout::DualPrototypes
    }

    /// Locates the face and the anchor in a sheet cell of size `canvas`. If neither `thickness` nor
    /// `block_height` is set, a cell's extra height is taken as thickness.
    fn measure(layout: SheetLayout, canvas: Size, settings: &BaseSettings, grid: Grid) -> Self {
        let block_height = settings.block_height.unwrap_or(0);
        if !grid.has_bases() {
            let centre = CanvasPoint::new(canvas.width / 2, canvas.height / 2);
            let face = Face { grid, canvas, centre, sides: 0, cut: centre };
            return Self { layout, face, anchoring: Anchoring::new(centre, block_height) };
        }
        let thickness = match (settings.thickness, settings.block_height) {
            (None, None) => canvas.height - Self::smallest_cell(settings, grid).height,
            (thickness, _) => thickness.unwrap_or(0),
        };
        let anchor = Base::on(grid, canvas, settings).anchor(Some(thickness));
        let block = block_height * grid.block_px;
        let centre = anchor + Offset::new(0, -block);
        let face = Face { grid, canvas, centre, sides: block + thickness, cut: centre };
        Self { layout, face, anchoring: Anchoring::new(anchor, block_height) }
    }

    /// Returns a tile's anchor within its cell. The two tilesets' anchors differ only if the
    /// quarters are cut off-centre.
    pub fn anchor(&self, tile: TileMask) -> CanvasPoint {
        match tile.tiling() {
            Tiling::Blob => self.anchoring.anchor,
            Tiling::Dual => self.anchoring.anchor + self.face.dual_anchor_shift(),
        }
    }

    /// Returns the rectangle of the sheet that a cell covers.
    pub fn region(&self, cell: Cell) -> CanvasRect {
        let size = self.face.canvas;
        CanvasRect::new(CanvasPoint::new(cell.x * size.width, cell.y * size.height), size)
    }

    /// Returns the tile that has terrain on every side, composing it if the layout has no such
    /// cell.
    pub fn fill(&self, picture: &Picture) -> Picture {
        match self.layout.tiles().find(|(_, tile)| tile.is_fill()) {
            Some((cell, _)) => picture.part(self.region(cell)),
            None => {
                Tileset::new(self, picture, |_, art| art).tile(TileMask::blob(255)).into_owned()
            }
        }
    }

    /// Returns whole tiles of one tileset that between them show every quarter of a tile in every
    /// state: outer corner, two edges, inner corner and fill. For `Single` they are carved out of
    /// its one tile, and for `DualPrototypes` they are rotations of its five.
    pub(super) fn tiles(&self, picture: &Picture) -> BTreeMap<TileMask, Picture> {
        let drawn = self.layout.tiles().map(|(cell, tile)| (tile, picture.part(self.region(cell))));
        match self.layout {
            SheetLayout::Single => {
                let fill = self.fill(picture);
                QuarterState::ALL
                    .map(|state| (state.tile(), single::carve(&fill, &self.face, state)))
                    .into()
            }
            SheetLayout::DualPrototypes => {
                prototypes::all_turns(drawn, &self.fill(picture), &self.face)
            }
            _ => drawn.collect(),
        }
    }
}
