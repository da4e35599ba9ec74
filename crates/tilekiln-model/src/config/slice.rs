//! The `slice` key, which gives the grid of cells that a sheet is cut into.

use serde::Deserialize;
use tilekiln_core::names::to_nfc;
use tilekiln_runtime::{Offset, Size};

use super::value::{Numbers, Pixels, Written};

pub type CellSize = Numbers<2, 1, 16384>;

/// The `slice` key: just a cell size, or a table.
pub type SliceKey = Written<CellSize, SliceTable>;

#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct SliceTable {
    /// A cell's width and height, in pixels.
    size: CellSize,
    /// Pixels before the first column and row: one number, or one for each. Default: 0.
    margin: Option<Gap>,
    /// Pixels between cells: one number, or one across and one down. Default: 0.
    spacing: Option<Gap>,
    /// What the cells are called: `index` counts from 0 row by row, `position` is `COLUMN_ROW`, and
    /// a list has a name for each. Default: `index`.
    names: Option<Written<Vec<String>, Numbering>>,
    /// Leaves blank cells out. The others keep their names.
    #[serde(default)]
    skip_blank: bool,
}

impl SliceTable {
    /// Returns a table for cells of this size with no gaps, which leaves out the blank cells.
    pub fn skipping_blank(size: [i32; 2]) -> Self {
        Self { size: Numbers(size), margin: None, spacing: None, names: None, skip_blank: true }
    }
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

/// The `slice` key with defaults filled in.
#[derive(Clone, Debug)]
pub struct CellGrid {
    pub cell: Size,
    pub margin: Offset,
    pub spacing: Offset,
    pub names: CellNames,
    pub skip_blank: bool,
}

/// How the sprites that are cut from a sheet are named.
#[derive(Clone, Debug)]
pub enum CellNames {
    Index,
    Position,
    /// A name for each cell, row by row. An empty name leaves its cell out.
    Listed(Vec<String>),
}

impl From<&SliceKey> for CellGrid {
    fn from(key: &SliceKey) -> Self {
        let (size, table) = match key {
            Written::List(size) => (size, None),
            Written::Other(table) => (&table.size, Some(table)),
        };
        let gap = |gap: Option<&Gap>| match gap {
            Some(Written::List(each)) => each.0.into(),
            Some(Written::Other(both)) => Offset::new(both.0, both.0),
            None => Offset::ZERO,
        };
        let names = match table.and_then(|table| table.names.as_ref()) {
            Some(Written::List(names)) => {
                CellNames::Listed(names.iter().map(|name| to_nfc(name).into_owned()).collect())
            }
            Some(Written::Other(Numbering::Position)) => CellNames::Position,
            Some(Written::Other(Numbering::Index)) | None => CellNames::Index,
        };
        Self {
            cell: size.0.into(),
            margin: gap(table.and_then(|table| table.margin.as_ref())),
            spacing: gap(table.and_then(|table| table.spacing.as_ref())),
            names,
            skip_blank: table.is_some_and(|table| table.skip_blank),
        }
    }
}
