//! Every sorter against rays cast through the screen.

mod level;
pub mod oracle;
mod sorter;

use fastrand::Rng;
use tilekiln_runtime::{Grid, Size};

const TILE: Size = Size::new(32, 16);

fn any_grid(rng: &mut Rng) -> Grid {
    let grid = if rng.u8(..5) == 0 { Grid::square(TILE) } else { Grid::isometric(TILE) };
    grid.with_block_px(8 * rng.i32(1..=3))
}
