//! The `[grid]` table, which gives the shape and size of a tile.

use serde::Deserialize;
use tilekiln_runtime::{Grid, Size};

use super::value::{Numbers, Within};

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct GridTable {
    /// Default: `isometric`.
    shape: Option<Shape>,
    /// A tile's width and height in pixels, both even.
    #[cfg_attr(feature = "schema", schemars(with = "Sides"))]
    tile: TileSize,
    /// The height of one block, the unit of stacking, in screen pixels. Default: the tile's height.
    block_px: Option<Within<1, 4096>>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum Shape {
    Isometric,
    Square,
}

type Sides = Numbers<2, 2, 2048>;

/// A tile size whose width and height are both even.
#[derive(Deserialize)]
#[serde(try_from = "Sides")]
struct TileSize(Size);

impl TryFrom<Sides> for TileSize {
    type Error = String;

    fn try_from(Numbers(sides): Sides) -> Result<Self, String> {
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
            Some(Shape::Square) => Grid::square(self.tile.0),
            Some(Shape::Isometric) | None => Grid::isometric(self.tile.0),
        };
        self.block_px.map_or(grid, |block_px| grid.with_block_px(block_px.0))
    }
}
