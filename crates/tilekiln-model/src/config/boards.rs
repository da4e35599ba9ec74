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
    /// The ground's height at each corner. Every cell's heights can be drawn.
    pub corner_heights: Option<CellMap<u8>>,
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
    /// the screen that are at least one block higher than its ground. Default: no limit.
    max_occlusion: Option<Within<0, 4096>>,
    /// The map, with a character for each cell.
    rows: Spanned<Vec<Spanned<String>>>,
    /// The ground's height in blocks, with a digit for each corner: one more each way than `rows`.
    corner_heights: Option<Spanned<Vec<Spanned<String>>>>,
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
        if !grid.is_some_and(|grid| grid.shows_sides() || grid.is_hexagonal()) {
            let error = text.error(
                key.span(),
                "a board needs an isometric grid with even sides, or a hexagonal one",
            );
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
        let symbols = table.symbols(|symbol| legend.contains_key(&symbol), text)?;
        if table.corner_heights.is_some() && !grid.is_some_and(Grid::shows_sides) {
            return Err(text
                .error(key.span(), "hexagons have no hills")
                .help("remove `corner_heights`"));
        }
        let corner_heights =
            table.corner_heights.as_ref().map(|rows| corner_heights(rows, symbols.size(), text));
        boards.push(BoardSettings {
            corner_heights: corner_heights.transpose()?,
            name: name.clone(),
            max_occlusion: table.max_occlusion.map(|cap| cap.0),
            allow: table.allow.iter().map(|waiver| waiver.0).collect(),
            symbols,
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

/// Parses the `corner_heights` of a board that has this many cells.
fn corner_heights(
    typed: &Spanned<Vec<Spanned<String>>>,
    cells: MapSize,
    text: &SettingsText,
) -> Result<CellMap<u8>> {
    let (size, typed_rows) = (MapSize::new(cells.width + 1, cells.height + 1), typed.get_ref());
    let misfit = |span, found: usize, what: &str, wanted: i32| {
        let message = format!(
            "this has {found} {what}, and a board of {}×{} cells needs {wanted}",
            cells.width, cells.height
        );
        text.error(span, message)
            .help("give a height for each corner: one more each way than `rows` has cells")
    };
    if typed_rows.len() != size.height as usize {
        return Err(misfit(typed.span(), typed_rows.len(), "rows", size.height));
    }
    let mut rows = Vec::new();
    for row in typed_rows {
        let digits = row.get_ref().chars().map(|digit| {
            digit.to_digit(10).map(|height| height as u8).ok_or_else(|| {
                text.error(row.span(), format!("`{digit}` is no height"))
                    .help("write a digit from 0 to 9")
            })
        });
        let digits = digits.collect::<Result<Vec<_>>>()?;
        if digits.len() != size.width as usize {
            return Err(misfit(row.span(), digits.len(), "heights", size.width));
        }
        rows.push(digits);
    }
    let heights = CellMap::from_fn(size, |corner| rows[corner.y as usize][corner.x as usize]);
    for cell in cells.rows() {
        if let Err(cause) = heights.heights_of(cell) {
            let message = format!("cell ({}, {}) can't be drawn: {cause}", cell.x, cell.y);
            let help = "let each digit differ by 1 at most from those beside, above and below it";
            return Err(text.error(typed_rows[cell.y as usize].span(), message).help(help));
        }
    }
    Ok(heights)
}
