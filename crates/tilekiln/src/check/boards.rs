//! A board's legend is looked up in the art, which gives its heights and occlusion.

use std::collections::BTreeMap;

use tilekiln_runtime::manifest::{Board, Violation};
use tilekiln_runtime::{CellMap, Footprint, Grid, Occlusion};

use super::{Fault, is_kept, rules};
use crate::config::{BoardSettings, Settings, Spanned};
use crate::error::Result;
use crate::load::{Art, Asset};
use crate::stance::Stance;

use crate::wording::did_you_mean;

type Boards = BTreeMap<String, Board>;

pub(super) fn measure<'a>(art: &Art, settings: &Settings) -> Result<(Boards, Vec<Fault<'a>>)> {
    let (mut boards, mut faults) = (Boards::new(), Vec::new());
    let Some(grid) = settings.grid else { return Ok((boards, faults)) };
    for board in &settings.boards {
        let mut heights = BTreeMap::new();
        for (symbol, stack) in &board.legend {
            heights.insert(symbol, stack_height(stack, art, settings)?);
        }
        let size = board.symbols.size();
        let occlusion = Occlusion::new(CellMap::from_fn(size, |c| heights[&board.symbols[c]]));
        let findings = rules::occlusion_over_cap::check(board, &occlusion, &settings.text);
        faults.extend(findings.filter_map(|f| Fault::new(f, None, &board.allow, settings)));
        boards.insert(board.name.clone(), describe(board, &occlusion, grid));
    }
    Ok((boards, faults))
}

fn stack_height(stack: &Spanned<Vec<String>>, art: &Art, settings: &Settings) -> Result<i32> {
    let error = |message: String| settings.text.error(stack.span(), message);
    let height = |name: &String| {
        match art
            .assets
            .iter()
            .find(|asset| asset.public_name() == name && is_kept(asset, settings))
        {
            Some(asset) if asset.settings().footprint == Footprint::ONE => {
                Ok(match asset.settings().terrain {
                    Some(_) => asset.settings().block_height.unwrap_or(0),
                    None => {
                        Stance::of(asset.picture(), asset.settings(), settings.grid).block_height
                    }
                })
            }
            Some(_) => Err(error(format!("`{name}` stands on more than one cell"))
                .help("a board holds 1×1 sprites: place this one from the game")),
            // That file has a finding of its own.
            None if art.has_lost(name) => Ok(0),
            None => {
                let help = did_you_mean(name, art.assets.iter().map(Asset::public_name));
                Err(error(format!("there is no sprite or terrain `{name}`"))
                    .help(help.unwrap_or("give its path, without the extension".into())))
            }
        }
    };
    stack.get_ref().iter().map(height).sum()
}

fn describe(settings: &BoardSettings, occlusion: &Occlusion, grid: Grid) -> Board {
    let size = settings.symbols.size();
    let over = occlusion.over(settings.max_occlusion.unwrap_or(i32::MAX));
    let mut board = Board::default();
    board.size = size;
    board.bounds = grid.bounds(size);
    board.max_occlusion = settings.max_occlusion;
    board.cells =
        CellMap::from_fn(size, |c| settings.legend[&settings.symbols[c]].get_ref().clone());
    board.order = size.diagonals().collect();
    board.heights = occlusion.heights().clone();
    board.depth = occlusion.depths().clone();
    board.violations = Vec::from_iter(over.map(|cell| {
        let mut violation = Violation::default();
        (violation.cell, violation.depth) = (cell, occlusion.depths()[cell]);
        violation
    }));
    board
}
