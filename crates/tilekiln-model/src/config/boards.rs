//! The `[boards]` tables: small maps that are written in the settings as rows of characters.

use std::collections::BTreeMap;

use serde::Deserialize;
use tilekiln_core::error::Result;
use tilekiln_core::finding::Rule;
use tilekiln_core::names::{case_folded, to_nfc};
use tilekiln_runtime::{CellMap, Grid, MapSize};

use super::SettingsText;
use super::value::{FileName, OneOrMany, Spanned, Waiver, Within};

/// The longest side of a board, in cells.
const MAX_SIDE: usize = 512;

#[derive(Debug)]
pub struct BoardSettings {
    pub name: String,
    pub max_occlusion: Option<i32>,
    pub allow: Vec<Rule>,
    /// The symbol of each cell. Every symbol is a key of `legend`.
    pub symbols: CellMap<char>,
    /// Each symbol's stack of sprite and terrain names, from the ground up.
    pub legend: BTreeMap<char, Spanned<Vec<String>>>,
    /// The line of the settings file that each row is on.
    pub row_lines: Vec<usize>,
    /// The line on which the board is declared.
    pub line: usize,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct BoardTable {
    /// The greatest occlusion depth that a cell may have: the number of cells straight below it on
    /// the screen that are at least one block high. Default: no limit.
    max_occlusion: Option<Within<0, 4096>>,
    /// The map, with a character for each cell.
    rows: Spanned<Vec<Spanned<String>>>,
    /// What each character stands for: a name, or a stack of them from the ground up.
    legend: BTreeMap<Spanned<String>, Spanned<OneOrMany<String>>>,
    /// Rules waived for this board.
    #[serde(default)]
    allow: Vec<Waiver>,
}

/// Validates the boards. They need an isometric grid, and names that differ by more than letter
/// case, as each becomes a file name.
pub fn resolve(
    tables: BTreeMap<Spanned<FileName>, BoardTable>,
    grid: Option<Grid>,
    text: &SettingsText,
) -> Result<Vec<BoardSettings>> {
    let mut boards: Vec<BoardSettings> = Vec::new();
    for (key, table) in tables {
        let name = &key.get_ref().0;
        if !grid.is_some_and(Grid::shows_sides) {
            let error = text.error(key.span(), "a board needs an isometric grid");
            return Err(
                error.help("add `[grid]` with `shape = \"isometric\"`, or remove the board")
            );
        }
        if let Some(twin) =
            boards.iter().find(|other| case_folded(&other.name) == case_folded(name))
        {
            let message = format!("`{name}` and `{}` are one file name on some systems", twin.name);
            return Err(text.error(key.span(), message).help("rename one of them"));
        }
        let legend = table.legend(text)?;
        boards.push(BoardSettings {
            name: name.clone(),
            max_occlusion: table.max_occlusion.map(|cap| cap.0),
            allow: table.allow.iter().map(|waiver| waiver.0).collect(),
            symbols: table.symbols(|symbol| legend.contains_key(&symbol), text)?,
            legend,
            line: text.line(key.span()),
            row_lines: table.rows.get_ref().iter().map(|row| text.line(row.span())).collect(),
        });
    }
    Ok(boards)
}

impl BoardTable {
    fn legend(&self, text: &SettingsText) -> Result<BTreeMap<char, Spanned<Vec<String>>>> {
        let mut legend = BTreeMap::new();
        for (key, stack) in &self.legend {
            let Ok(symbol) = to_nfc(key.get_ref()).parse() else {
                let error = text.error(key.span(), "a legend's key is one character");
                return Err(error.help("write the character that stands for it in `rows`"));
            };
            let names = stack.get_ref().as_slice().iter().map(|name| to_nfc(name).into_owned());
            legend.insert(symbol, Spanned::new(stack.span(), names.collect()));
        }
        Ok(legend)
    }

    /// Parses `rows`, which must form a rectangle of symbols that `known` accepts.
    fn symbols(&self, known: impl Fn(char) -> bool, text: &SettingsText) -> Result<CellMap<char>> {
        let typed = self.rows.get_ref();
        let rows: Vec<Vec<char>> =
            typed.iter().map(|row| to_nfc(row.get_ref()).chars().collect()).collect();
        let width = rows.first().map_or(0, Vec::len);
        if width == 0 || width.max(rows.len()) > MAX_SIDE {
            let message = format!("this board is {width}×{} cells", rows.len());
            let help = format!("give it from 1 to {MAX_SIDE} cells each way");
            return Err(text.error(self.rows.span(), message).help(help));
        }
        for (row, typed) in rows.iter().zip(typed) {
            if row.len() != width {
                let message = format!("this row has {} cells, and the first {width}", row.len());
                return Err(text.error(typed.span(), message).help("make all rows equally long"));
            }
            if let Some(symbol) = row.iter().find(|&&symbol| !known(symbol)) {
                let error = text.error(typed.span(), format!("`{symbol}` is not in the legend"));
                return Err(error.help(format!("add it; for an empty cell, `\"{symbol}\" = []`")));
            }
        }
        let size = MapSize::new(width as i32, rows.len() as i32);
        Ok(CellMap::from_fn(size, |cell| rows[cell.y as usize][cell.x as usize]))
    }
}
