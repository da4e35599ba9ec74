//! A sheet measured against its layout and the grid, and the tiles that are drawn on it.

use std::collections::BTreeMap;

use tilekiln_runtime::{CanvasPoint, CanvasRect, Cell, Grid, Offset, Shape, Size};

use super::{Face, Layout, State, Tile, Tileset, prototypes, single};
use crate::config::AssetSettings;
use crate::picture::Picture;
use crate::stance::{Base, Stance};

#[derive(Clone, Copy, Debug)]
pub struct Sheet {
    pub layout: Layout,
    pub face: Face,
    /// That of its blob tiles.
    pub stance: Stance,
}

impl Sheet {
    /// `None` for art that is no terrain, or does not fit.
    pub fn of(picture: &Picture, settings: &AssetSettings, grid: Option<Grid>) -> Option<Self> {
        Self::fit(settings.terrain?, picture.canvas(), settings, grid?)
    }

    pub fn fit(layout: Layout, size: Size, settings: &AssetSettings, grid: Grid) -> Option<Self> {
        let cells = layout.cells();
        let least = Self::smallest_cell(settings, grid);
        // Packs such as Kenney's draw a lone diamond one pixel narrow, to give it a middle column.
        let is_narrow = layout == Layout::Single && grid.shape != Shape::Square;
        let width = if is_narrow { size.width + size.width % 2 } else { size.width };
        let canvas = Size::new(width / cells.width, size.height / cells.height);

        let fits = Size::new(canvas.width * cells.width, canvas.height * cells.height)
            == Size::new(width, size.height)
            && [grid.tile.width, least.width].contains(&canvas.width)
            && (canvas.height == least.height
                || canvas.height > least.height && Self::may_be_taller(layout, grid));
        let sheet = fits.then(|| Self::measure(layout, canvas, settings, grid))?;
        (layout != Layout::DualPrototypes || sheet.face.sides == 0).then_some(sheet)
    }

    /// The size of a cell that has no overhang.
    pub fn smallest_cell(settings: &AssetSettings, grid: Grid) -> Size {
        if grid.shape == Shape::Square {
            return grid.tile;
        }
        let block = settings.block_height.unwrap_or(0) * grid.block_px;
        let below = block + settings.thickness.unwrap_or(0) + settings.margin;
        Size::new(grid.tile.width + 2 * settings.outline, grid.tile.height + below)
    }

    pub fn may_be_taller(layout: Layout, grid: Grid) -> bool {
        grid.shape != Shape::Square && layout != Layout::DualPrototypes
    }

    fn measure(layout: Layout, canvas: Size, settings: &AssetSettings, grid: Grid) -> Self {
        let block_height = settings.block_height.unwrap_or(0);
        if grid.shape == Shape::Square {
            let centre = CanvasPoint::new(canvas.width / 2, canvas.height / 2);
            let face = Face { grid, canvas, centre, sides: 0, cut: settings.cut.unwrap_or(centre) };
            return Self { layout, face, stance: Stance { anchor: centre, block_height } };
        }
        let thickness = match (settings.thickness, settings.block_height) {
            (None, None) => canvas.height - Self::smallest_cell(settings, grid).height,
            (thickness, _) => thickness.unwrap_or(0),
        };
        let anchor = Base::on(grid, canvas, settings).anchor(Some(thickness));
        let block = block_height * grid.block_px;
        let centre = anchor + Offset::new(0, -block);
        let face = Face { grid, canvas, centre, sides: block + thickness, cut: centre };
        Self { layout, face, stance: Stance { anchor, block_height } }
    }

    pub fn anchor(&self, tile: Tile) -> CanvasPoint {
        match tile {
            Tile::Blob(_) => self.stance.anchor,
            Tile::Dual(_) => self.stance.anchor + self.face.dual_anchor_shift(),
        }
    }

    /// Where a cell is on the sheet.
    pub fn region(&self, cell: Cell) -> CanvasRect {
        let size = self.face.canvas;
        CanvasRect::new(CanvasPoint::new(cell.x * size.width, cell.y * size.height), size)
    }

    /// The tile that has terrain on every side.
    pub fn fill(&self, picture: &Picture) -> Picture {
        match self.layout.tiles().find(|(_, tile)| [Tile::blob(255), Tile::dual(15)].contains(tile))
        {
            Some((cell, _)) => picture.part(self.region(cell)),
            None => Tileset::new(self, picture, |_, art| art).tile(Tile::blob(255)).into_owned(),
        }
    }

    /// Enough whole tiles, of one set, to cut every piece from.
    pub(super) fn tiles(&self, picture: &Picture) -> BTreeMap<Tile, Picture> {
        let drawn = self.layout.tiles().map(|(cell, tile)| (tile, picture.part(self.region(cell))));
        match self.layout {
            Layout::Single => {
                let fill = self.fill(picture);
                State::ALL
                    .map(|state| (state.tile(), single::carve(&fill, &self.face, state)))
                    .into()
            }
            Layout::DualPrototypes => prototypes::all_turns(drawn, &self.fill(picture), &self.face),
            _ => drawn.collect(),
        }
    }
}
