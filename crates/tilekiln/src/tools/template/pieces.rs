//! Lays out the guide for a terrain made of separate pieces, and writes the settings that slice it.
//!
//! A guide is an image for artists to draw over. A piece is a sprite for one way that a tile joins
//! its neighbours, such as a road's bend.

use tilekiln_model::terrain::{Joins, TileMask};
use tilekiln_runtime::{Grid, MapSize, Size};

use super::sheet::Chart;

/// The ways for pieces to join that have a guide.
pub const KINDS: [Joins; 4] = [Joins::Sides, Joins::Corners, Joins::Blob, Joins::None];

pub fn chart(joins: Joins, grid: Grid) -> Chart {
    // A slot is one combination of joins. The one with no terrain on any corner gets no piece.
    let mut slots = joins.slots_on(grid);
    slots.retain(|&slot| slot != TileMask::dual(0));
    let columns = match slots.len() {
        1 => 1,
        ..=16 => 4,
        _ => 8,
    };
    let cells = MapSize::new(columns as i32, slots.len().div_ceil(columns) as i32);
    Chart { cells, tiles: cells.rows().zip(slots).collect() }
}

/// Returns the settings that slice the guide `NAME.png` into pieces and make a terrain of them.
/// `cell` is a piece's size in pixels, and `height` is in blocks of the grid's `block_px` pixels.
pub fn settings(name: &str, joins: Joins, chart: &Chart, cell: Size, height: i32) -> String {
    let slots = Vec::from_iter(chart.tiles.iter().map(|&(_, slot)| joins.words(slot)));
    let piece =
        |words: &String| if words.is_empty() { "lone".into() } else { words.replace(' ', "-") };
    let names = String::from_iter(slots.iter().map(|words| format!("    \"{}\",\n", piece(words))));
    let pieces = String::from_iter(
        slots.iter().map(|words| format!("\"{name}/{}\" = \"{words}\"\n", piece(words))),
    );
    let (Size { width, height: cell_height }, joins) = (cell, joins.name());
    format!(
        "# Put {name}.png among your art, and these lines in the settings.\n\
         [[assets]]\nmatch = \"{name}.png\"\nbase = \"free\"\n\
         slice.size = [{width}, {cell_height}]\nslice.names = [\n{names}]\n\n\
         [terrains.\"terrains/{joins}\"]\njoins = \"{joins}\"\nblock_height = {height}\n\n\
         [terrains.\"terrains/{joins}\".pieces]\n{pieces}"
    )
}
