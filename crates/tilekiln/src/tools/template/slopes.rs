//! Draws the guide for a terrain's slopes, and writes the settings that slice it.
//!
//! A guide is an image for artists to draw over. This one has a flat tile, the twelve slopes that a
//! raised corner makes, and a block for the cliffs.

use tilekiln_core::picture::{CLEAR, Raster, Rgba};
use tilekiln_runtime::space::Canvas;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Footprint, Grid, Heights, Size};

use super::block::{self, SIDES, TOPS};

/// The guide's name, and its word for `--terrain`.
pub const NAME: &str = "slopes";
/// How many cells the guide has.
pub const CELLS: usize = 14;
const COLUMNS: i32 = 7;

/// The name and the heights of each cell of the guide.
fn cells() -> Vec<(String, Heights)> {
    // Saddles and steep slopes are rare, and are left to be made.
    let is_common = |slope: &Heights| {
        slope.highest() == 1 && !matches!(slope.corners(), [1, 0, 1, 0] | [0, 1, 0, 1])
    };
    let slopes = Heights::slopes()
        .filter(is_common)
        .map(|slope| (slope.to_string().replace(' ', "-"), slope));
    let block = Heights::new([1; 4]).expect("a block is level");
    [("flat".into(), Heights::FLOOR)]
        .into_iter()
        .chain(slopes)
        .chain([("cliff".into(), block)])
        .collect()
}

/// Returns the size of one cell of the guide, which is a whole number of half-rows high.
pub fn cell_size(grid: Grid) -> Size {
    let Size { width, height } = block::canvas(grid, Footprint::ONE, 1);
    Size::new(width, height + (-height).rem_euclid(grid.half_row()))
}

pub fn guide(grid: Grid) -> Raster<Canvas> {
    let (cells, size) = (cells(), cell_size(grid));
    let whole = Size::new(COLUMNS * size.width, CELLS as i32 / COLUMNS * size.height);
    Raster::from_fn(CanvasRect::of_size(whole), |CanvasPoint { x, y, .. }| {
        let (_, heights) = cells[(y / size.height * COLUMNS + x / size.width) as usize];
        let across = f64::from(x % size.width - size.width / 2) + 0.5;
        let down = f64::from(y % size.height - size.height + grid.half_row()) + 0.5;
        colour_at([across, down], heights, grid)
    })
}

/// Returns the colour of a point, which is given in pixels from the centre of the cell's floor.
fn colour_at([x, y]: [f64; 2], heights: Heights, grid: Grid) -> Rgba {
    let across = x / f64::from(grid.tile.width);
    let reach = 0.5 - across.abs();
    // The `y` of the surface, this many tile heights in front of the cell's centre.
    let surface = |down: f64| {
        down * f64::from(grid.tile.height)
            - heights.at(down + across, down - across) * f64::from(grid.block_px)
    };
    let (back, middle, front) = (surface(-reach), surface(0.0), surface(reach));
    if y >= reach * f64::from(grid.tile.height) || y < back.min(middle).min(front) {
        CLEAR
    } else if y >= front {
        SIDES[usize::from(x > 0.0)][0]
    } else {
        TOPS[0]
    }
}

/// Returns the settings that slice the guide and make a terrain of it.
pub fn settings(grid: Grid) -> String {
    let (cells, Size { width, height }) = (cells(), cell_size(grid));
    let names = String::from_iter(cells.iter().map(|(name, _)| format!("    \"{name}\",\n")));
    let slopes = cells.iter().filter(|(_, heights)| !heights.is_level());
    let slopes =
        String::from_iter(slopes.map(|(name, slope)| format!("\"{NAME}/{name}\" = \"{slope}\"\n")));
    format!(
        "# Put {NAME}.png among your art, and these lines in the settings.\n\
         [[assets]]\nmatch = \"{NAME}.png\"\n\
         slice.size = [{width}, {height}]\nslice.names = [\n{names}]\n\n\
         [terrains.\"terrains/hills\"]\njoins = \"none\"\npieces = {{ \"{NAME}/flat\" = \"\" }}\ncliff = \"{NAME}/cliff\"\n\n\
         [terrains.\"terrains/hills\".slopes]\n{slopes}"
    )
}
