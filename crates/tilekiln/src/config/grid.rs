//! `[grid]`.

use serde::Deserialize;
use tilekiln_runtime::{Grid, Shape, Size};

use super::value::{Numbers, Within};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GridTable {
    #[serde(default)]
    shape: Shape,
    tile: Tile,
    block_px: Option<Within<1, 4096>>,
}

#[derive(Deserialize)]
#[serde(try_from = "Numbers<2, 2, 2048>")]
struct Tile(Size);

impl TryFrom<Numbers<2, 2, 2048>> for Tile {
    type Error = String;

    fn try_from(Numbers(sides): Numbers<2, 2, 2048>) -> Result<Self, String> {
        let even = sides.map(|side| side + side % 2);
        if even == sides {
            Ok(Self(sides.into()))
        } else {
            Err(format!("both sides of a tile must be even: for this art, write {even:?}"))
        }
    }
}

impl GridTable {
    pub fn resolve(self) -> Grid {
        let grid = match self.shape {
            Shape::Square => Grid::square(self.tile.0),
            _ => Grid::isometric(self.tile.0),
        };
        self.block_px.map_or(grid, |block_px| grid.with_block_px(block_px.0))
    }
}
