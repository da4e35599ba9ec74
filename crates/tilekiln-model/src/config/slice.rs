//! The `slice` key, which gives the grids of cells that a sheet is cut into.

use std::collections::BTreeSet;

use serde::Deserialize;
use tilekiln_core::names::to_nfc;
use tilekiln_runtime::{CanvasPoint, MapSize, Offset, Size};

use super::Cutting;
use super::value::{Numbers, Pixels, TableOr, Within, Written};

const MAX_SIDE: i32 = 16_384;
/// How many pixels wider or narrower than its footprint a cell of a strip may be. Artists crop the
/// tips of a base, or add an outline to it.
const WIDTH_TOLERANCE: i32 = 2;

/// The `slice` key as it is written: a cell size, a table, a list of tables, or a word.
pub type WrittenSlice =
    Written<Vec<TableOr<SliceTable, Within<1, MAX_SIDE>>>, TableOr<SliceTable, SliceWord>>;

/// The `slice` key, once its tables are known to be whole.
#[derive(Debug, Deserialize)]
#[serde(try_from = "WrittenSlice")]
pub struct SliceKey(pub Cutting);

#[derive(Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub enum SliceWord {
    Footprint,
    False,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct SliceTable {
    /// A cell's width and height, in pixels. Default: the sheet's, shared among `count` cells.
    size: Option<Numbers<2, 1, MAX_SIDE>>,
    /// How many columns and rows there are. What lies outside them is left out. Default: as many as
    /// fit.
    count: Option<Numbers<2, 1, MAX_SIDE>>,
    /// Where on the sheet the grid starts, in pixels. Default: its top left.
    origin: Option<Numbers<2, 0, MAX_SIDE>>,
    /// Pixels before the first column and row: one number, or one for each. Default: 0.
    margin: Option<Gap>,
    /// Pixels between cells: one number, or one across and one down. Default: 0.
    spacing: Option<Gap>,
    /// The grid's name, which comes between the sheet's and each cell's. Default: none.
    name: String,
    /// What the cells are called: `index` counts from 0 row by row, `position` is `COLUMN_ROW`, and
    /// a list has a name for each. Default: `index`.
    names: Option<Written<Vec<String>, Numbering>>,
    /// In place of `names`: a name for each row, whose cells are then `ROW_COLUMN`.
    rows: Option<Vec<String>>,
    /// Leaves blank cells out. The others keep their names.
    skip_blank: bool,
}

/// A distance in pixels: a pair for x and y, or one number for both.
type Gap = Written<Numbers<2, 0, 4096>, Pixels>;

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Numbering {
    Index,
    Position,
}

/// One grid of the `slice` key, with defaults filled in. It has a `cell`, a `count`, or both.
#[derive(Clone, Debug, Default)]
pub struct CellGrid {
    /// The grid's name, which may be empty.
    pub name: String,
    pub cell: Option<Size>,
    pub count: Option<MapSize>,
    pub origin: CanvasPoint,
    pub margin: Offset,
    pub spacing: Offset,
    pub names: CellNames,
    pub skip_blank: bool,
}

/// How the sprites that are cut from a sheet are named.
#[derive(Clone, Debug, Default)]
pub enum CellNames {
    #[default]
    Index,
    Position,
    /// A name for each cell, row by row. An empty name leaves its cell out.
    Listed(Vec<String>),
    /// A name for each row. An empty name leaves its row out.
    Rows(Vec<String>),
}

impl CellGrid {
    /// Returns the grid of a strip whose cells are `width` pixels wide, or nearly so. `None` if the
    /// canvas has room for only one, and so is left whole.
    pub fn strip(width: i32, canvas: Size) -> Option<Self> {
        let count = (canvas.width + width / 2) / width;
        if count <= 1 {
            return None;
        }
        let shared_width = canvas.width / count;
        let width =
            if (shared_width - width).abs() <= WIDTH_TOLERANCE { shared_width } else { width };
        Some(Self { cell: Some(Size::new(width, canvas.height)), ..Self::default() })
    }
}

impl TryFrom<toml::Value> for SliceWord {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        match value {
            toml::Value::String(word) if word == "footprint" => Ok(Self::Footprint),
            toml::Value::Boolean(false) => Ok(Self::False),
            _ => Err(r#"`slice` is a cell's size such as [16, 16], a table, "footprint" or false"#),
        }
    }
}

impl TryFrom<WrittenSlice> for SliceKey {
    type Error = String;

    fn try_from(written: WrittenSlice) -> Result<Self, String> {
        let (mut tables, mut numbers) = (Vec::new(), Vec::new());
        match written {
            Written::Other(TableOr::Other(SliceWord::Footprint)) => {
                return Ok(Self(Cutting::ByFootprint));
            }
            Written::Other(TableOr::Other(SliceWord::False)) => return Ok(Self(Cutting::Frames)),
            Written::Other(TableOr::Table(table)) => tables.push(table),
            Written::List(items) => {
                for item in items {
                    match item {
                        TableOr::Table(table) => tables.push(table),
                        TableOr::Other(number) => numbers.push(number),
                    }
                }
            }
        }
        if tables.is_empty() {
            tables.push(SliceTable { size: Some(numbers.try_into()?), ..SliceTable::default() });
        } else if !numbers.is_empty() {
            return Err("a list of grids has a table for each, and no numbers".into());
        }
        let grids = tables.into_iter().map(CellGrid::try_from).collect::<Result<Vec<_>, _>>()?;
        if BTreeSet::from_iter(grids.iter().map(|grid| &grid.name)).len() < grids.len() {
            return Err("each grid of a sheet needs a `name` of its own".into());
        }
        Ok(Self(Cutting::Cells(grids)))
    }
}

impl TryFrom<SliceTable> for CellGrid {
    type Error = String;

    fn try_from(table: SliceTable) -> Result<Self, String> {
        if table.size.is_none() && table.count.is_none() {
            return Err("a grid needs a `size`, a `count`, or both".into());
        }
        let gap = |gap: Option<Gap>| match gap {
            Some(Written::List(each)) => each.0.into(),
            Some(Written::Other(both)) => Offset::new(both.0, both.0),
            None => Offset::ZERO,
        };
        let normalised =
            |names: Vec<String>| names.iter().map(|name| to_nfc(name).into_owned()).collect();
        let names = match (table.names, table.rows) {
            (Some(_), Some(_)) => return Err("a grid has `names` or `rows`, not both".into()),
            (None, Some(rows)) => CellNames::Rows(normalised(rows)),
            (Some(Written::List(names)), None) => CellNames::Listed(normalised(names)),
            (Some(Written::Other(Numbering::Position)), None) => CellNames::Position,
            (Some(Written::Other(Numbering::Index)) | None, None) => CellNames::Index,
        };
        Ok(Self {
            name: to_nfc(&table.name).into_owned(),
            cell: table.size.map(|size| size.0.into()),
            count: table.count.map(|count| count.0.into()),
            origin: table.origin.map_or([0, 0], |origin| origin.0).into(),
            margin: gap(table.margin),
            spacing: gap(table.spacing),
            names,
            skip_blank: table.skip_blank,
        })
    }
}
