//! The `[grid]` table, which gives the shape and size of a tile.

use serde::Deserialize;
use tilekiln_runtime::{Grid, Size};

use super::value::{Numbers, Within};

/// A grid whose keys agree with one another.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "GridKeys"))]
#[serde(try_from = "GridKeys")]
pub struct GridTable(Grid);

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct GridKeys {
    /// Default: `isometric`.
    shape: Option<Shape>,
    /// A tile's width and height in pixels.
    tile: Numbers<2, 2, 2048>,
    /// The height of one block, the unit of stacking, in screen pixels. Default: the tile's height.
    block_px: Option<Within<1, 4096>>,
    /// The length of a hexagon's level or upright sides, in pixels. Default: half of its tile.
    side: Option<Within<0, 2048>>,
    /// Which way up a hexagon lies. Default: `flat`.
    top: Option<Top>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum Shape {
    Isometric,
    Square,
    Hexagonal,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum Top {
    Flat,
    Pointy,
}

impl TryFrom<GridKeys> for GridTable {
    type Error = String;

    fn try_from(keys: GridKeys) -> Result<Self, String> {
        let tile = Size::from(keys.tile.0);
        let grid = match keys.shape {
            Some(Shape::Hexagonal) => hexagons(tile, keys.side.map(|side| side.0), keys.top)?,
            _ if keys.side.is_some() || keys.top.is_some() => {
                return Err("only a hexagon has a `side` and a `top`: set `shape = \"hexagonal\"`, or remove them".into());
            }
            Some(Shape::Square) => Grid::square(tile),
            Some(Shape::Isometric) | None => Grid::isometric(tile),
        };
        Ok(Self(keys.block_px.map_or(grid, |block_px| grid.with_block_px(block_px.0))))
    }
}

fn hexagons(tile: Size, side: Option<i32>, top: Option<Top>) -> Result<Grid, String> {
    let (top, length) = match top {
        Some(Top::Pointy) => (tilekiln_runtime::Top::Pointy, tile.height),
        Some(Top::Flat) | None => (tilekiln_runtime::Top::Flat, tile.width),
    };
    // By default, each end slopes for a quarter of the tile.
    let side = side.unwrap_or(length - length / 4 * 2);
    if side > length {
        return Err(format!(
            "a `side` of {side} px does not fit in the tile: make it {length} or less"
        ));
    }
    Ok(Grid::hexagonal(tile, side, top))
}

impl GridTable {
    pub fn resolve(self) -> Grid {
        self.0
    }
}
