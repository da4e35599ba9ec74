//! Draws the guide (an image for artists to draw over) for a terrain sheet, and a labelled key that
//! says what goes in each cell.

use std::collections::BTreeMap;

use tilekiln_core::picture::{CLEAR, Picture, Raster, Rgba};
use tilekiln_model::base::BaseSettings;
use tilekiln_model::terrain::hexagon::Triangle;
use tilekiln_model::terrain::{Joins, QuarterState, Sheet, SheetLayout, TileMask, Tiles, Tileset};
use tilekiln_runtime::space::Canvas;
use tilekiln_runtime::{
    CanvasPoint, CanvasRect, Cell, Footprint, Grid, MapSize, Offset, ScreenRect, Size, Tiling,
};

use super::{block, font};

const PAPER: Rgba = [27, 26, 36, 255];
const CELL: Rgba = [59, 58, 76, 255];
const INK: Rgba = [236, 235, 242, 255];
/// The minimum width of a cell in the key, in pixels. The longest label fits in it.
pub const KEY_CELL: i32 = 128;
/// Zooming adds at most this many pixels to the height of a tile in the key.
const MAX_ZOOM_GROWTH: i32 = 512;
const GAP: i32 = 12;

/// The layout of a guide: its size in cells, and the tile that belongs in each cell.
pub struct Chart {
    pub cells: MapSize,
    pub tiles: Vec<(Cell, TileMask)>,
}

impl From<SheetLayout> for Chart {
    fn from(layout: SheetLayout) -> Self {
        Self { cells: layout.cells(), tiles: layout.tiles().collect() }
    }
}

/// Draws the guide. Each cell holds its tile of a plain terrain, so the guide is a valid sheet.
/// `height` is in blocks of the grid's `block_px` pixels.
pub fn guide(chart: &Chart, grid: Grid, height: i32) -> Raster<Canvas> {
    let fill = block::solid(grid, Footprint::ONE, height);
    let fill = Picture::from_ink(fill.bounds().size, fill.trimmed());
    let settings = BaseSettings { block_height: Some(height), ..BaseSettings::default() };
    let single =
        Sheet::fit(SheetLayout::Single, fill.canvas(), &settings, grid).expect("it is one tile");
    if grid.is_hexagonal() {
        return hexagonal_guide(chart, &single, &fill);
    }
    // Composes every tile of the terrain from the one block.
    let tileset = Tileset::new(&single, &fill, |_, art| art);

    let end = single.region(Cell::new(chart.cells.width, chart.cells.height)).origin;
    let mut sheet = Raster::clear(CanvasRect::from_edges(0, 0, end.x, end.y));
    for &(cell, tile) in &chart.tiles {
        // The checks measure the base (the diamond of ground) of the dual-grid tile that has
        // terrain on all four corners, so draw that tile as a whole block.
        let art = tileset.tile(if tile == TileMask::dual(15) { TileMask::blob(255) } else { tile });
        let art = art.ink().reframed(CanvasRect::of_size(fill.canvas()));
        sheet.paste(&art, single.region(cell).origin);
    }
    sheet
}

/// Draws the guide for hexagons, which are carved from `fill`, or for the triangles between them.
fn hexagonal_guide(chart: &Chart, single: &Sheet, fill: &Picture) -> Raster<Canvas> {
    let (grid, tiles) = (single.face.grid, Tiles::of_sheet(single, fill, false, |_, art| art));
    let triangles = BTreeMap::from_iter(Triangle::slots(grid));
    let draw = |tile| match (tile, triangles.get(&tile)) {
        (_, Some(&triangle)) => {
            let ScreenRect { origin, size } = triangle.bounds();
            Picture::from_fn(size, |point| {
                let pixel = origin + Offset::new(point.x, point.y);
                let corner = triangle.slot(|cell| cell == grid.pick(pixel));
                if triangle.contains(pixel) && corner.bits() & tile.bits() != 0 {
                    block::TOPS[0]
                } else {
                    CLEAR
                }
            })
        }
        (TileMask::Hexagon(..), _) => tiles.visible(tile, 0),
        _ => fill.clone(),
    };
    let size = draw(chart.tiles[0].1).canvas();
    let origin = |cell: Cell| CanvasPoint::new(cell.x * size.width, cell.y * size.height);
    let end = origin(Cell::new(chart.cells.width, chart.cells.height));
    let mut sheet = Raster::clear(CanvasRect::from_edges(0, 0, end.x, end.y));
    for &(cell, tile) in &chart.tiles {
        sheet.paste(&draw(tile).ink().reframed(CanvasRect::of_size(size)), origin(cell));
    }
    sheet
}

/// Draws the key: the guide zoomed and spaced out, with a label under each cell.
pub fn key(chart: &Chart, guide: &Raster<Canvas>) -> Raster<Canvas> {
    let (cells, size) = (chart.cells, guide.bounds().size);
    let tile = Size::new(size.width / cells.width, size.height / cells.height);
    let zoom = ((KEY_CELL + tile.width - 1) / tile.width).min(1 + MAX_ZOOM_GROWTH / tile.height);
    let zoomed = Size::new(tile.width * zoom, tile.height * zoom);
    let pitch = Size::new(zoomed.width.max(KEY_CELL) + GAP, zoomed.height + 2 * font::LINE + GAP);
    let origin =
        |cell: Cell| CanvasPoint::new(GAP + cell.x * pitch.width, GAP + cell.y * pitch.height);

    let end = origin(Cell::new(cells.width, cells.height));
    let mut key = Raster::from_fn(CanvasRect::from_edges(0, 0, end.x, end.y), |_| PAPER);
    for cell in cells.rows() {
        let art = Raster::<Canvas>::from_fn(CanvasRect::of_size(zoomed), |point| {
            guide.get(
                [cell.x * tile.width + point.x / zoom, cell.y * tile.height + point.y / zoom]
                    .into(),
            )
        });
        key.paste(&Raster::from_fn(art.bounds(), |_| CELL), origin(cell));
        key.draw(&art, origin(cell));
        for (text, line) in label(chart, cell).iter().zip(0..) {
            let below = Offset::new(0, zoomed.height + 4 + line * font::LINE);
            key.draw(&font::write(text, INK), origin(cell) + below);
        }
    }
    key
}

/// Returns the two lines of a cell's label: the tile's name, and where its terrain continues.
fn label(chart: &Chart, cell: Cell) -> [String; 2] {
    let Some(&(_, tile)) = chart.tiles.iter().find(|(place, _)| *place == cell) else {
        return ["not read".into(), String::new()];
    };
    let held =
        if matches!(tile, TileMask::Dual(_)) { Joins::Corners } else { Joins::Sides }.words(tile);
    // A tile whose four quarters all look alike, such as four outer corners, is named for that
    // look.
    let state = QuarterState::ALL.into_iter().find(|state| state.tile() == tile);
    let detail = match (tile.tiling(), held.is_empty()) {
        (Tiling::Blob, true) => "joins nothing".into(),
        (Tiling::Blob, false) => format!("joins {held}"),
        (Tiling::Dual, true) => "background".into(),
        (Tiling::Dual, false) => format!("on {held}"),
    };
    [state.map_or(tile.to_string(), |state| state.name().into()), detail]
}
