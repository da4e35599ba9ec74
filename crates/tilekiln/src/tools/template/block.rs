//! Draws the block guide: a box that exactly fills its base, the ground that its cells cover.
//!
//! A guide is an image for artists to draw over. A block is the unit of height, `grid.block_px`
//! pixels.

use tilekiln_core::picture::{CLEAR, Raster, Rgba};
use tilekiln_model::base::Base;
use tilekiln_runtime::space::Canvas;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Footprint, Grid, MapSize, Offset, Size};

/// The two colours of the top face, which alternate from cell to cell.
pub const TOPS: [Rgba; 2] = [[176, 212, 240, 255], [156, 196, 230, 255]];
/// The colours of the left side, then the right. Each has two, which alternate from block to block.
pub const SIDES: [[Rgba; 2]; 2] =
    [[[112, 156, 204, 255], [100, 144, 194, 255]], [[76, 112, 168, 255], [66, 100, 156, 255]]];
const ANCHOR: Rgba = [255, 64, 128, 255];

/// Returns the size of the smallest canvas that holds the box. `height` is in blocks.
pub fn canvas(grid: Grid, footprint: Footprint, height: i32) -> Size {
    let floor = grid.bounds(MapSize::new(footprint.x, footprint.y)).size;
    Size::new(floor.width, floor.height + height * grid.block_px)
}

/// Draws the box on its smallest canvas.
pub fn solid(grid: Grid, footprint: Footprint, height: i32) -> Raster<Canvas> {
    let cells = MapSize::new(footprint.x, footprint.y);
    let (origin, size) = (grid.bounds(cells).origin, canvas(grid, footprint, height));
    let cell_at = |x, y| Some(grid.pick(origin + Offset::new(x, y))).filter(|&c| cells.contains(c));
    let lowest = |x| (0..size.height).rfind(|&y| cell_at(x, y).is_some());
    let top_ends: Vec<_> = (0..size.width).map(lowest).collect();
    let tip = Base::bare(grid, size, footprint).tip();
    Raster::from_fn(CanvasRect::of_size(size), |CanvasPoint { x, y, .. }| {
        let below_top = top_ends[x as usize].map_or(-1, |end| y - end - 1);
        match cell_at(x, y) {
            Some(cell) => TOPS[(cell.x + cell.y) as usize % 2],
            None if (0..height * grid.block_px).contains(&below_top) => {
                SIDES[usize::from(x >= tip.x)][(below_top / grid.block_px) as usize % 2]
            }
            None => CLEAR,
        }
    })
}

/// Draws the box with its anchor marked, on a canvas padded at the top until the y of the base's
/// bottom tip is a multiple of half a tile's height. A grid whose sprites have no bases, such as a
/// square one, gets the plain box.
pub fn guide(grid: Grid, footprint: Footprint, height: i32) -> Raster<Canvas> {
    let solid = solid(grid, footprint, height);
    if !grid.has_bases() {
        return solid;
    }
    let mut base = Base::bare(grid, solid.bounds().size, footprint);
    let padding = base.rows_short_of_grid();
    base.canvas.height += padding;
    let mut guide = Raster::clear(CanvasRect::of_size(base.canvas));
    guide.paste(&solid, CanvasPoint::new(0, padding));
    let mark = CanvasRect::new(base.centre(), Size::default()).grown(1);
    guide.paste(&Raster::from_fn(mark, |_| ANCHOR), mark.origin);
    guide
}
