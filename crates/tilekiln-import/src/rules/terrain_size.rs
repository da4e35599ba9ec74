//! `terrain-size`: a terrain's sheet does not have the size that its layout (the arrangement of its
//! tiles) needs.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_model::base::BaseSettings;
use tilekiln_model::terrain::{Sheet, SheetLayout};
use tilekiln_runtime::{Grid, Size};

/// Reports that a sheet of `size` pixels does not fit `layout`, and suggests layouts that it fits.
/// The size that it asks for has cells of one tile, plus the block height, thickness, margin and
/// outline in `settings` on an isometric grid.
pub fn misfit(layout: SheetLayout, size: Size, settings: &BaseSettings, grid: Grid) -> Diagnostic {
    let (cells, cell) = (layout.cells(), Sheet::smallest_cell(settings, grid));
    let wanted = Size::new(cells.width * cell.width, cells.height * cell.height);
    let name = layout.name();
    // A sheet of the right size fails only in the layout whose five tiles are rotated to make the
    // rest, when the art has sides.
    if size == wanted {
        let message = format!("`{name}` tiles are turned, so they must be flat");
        let help = "remove `block_height` and `thickness`, or draw all sixteen as `dual-4x4`";
        return Diagnostic::new(Rule::TerrainSize, message, help);
    }

    let message = format!(
        "the sheet is {size} px, but `{name}` is {}×{} cells of {cell} px, which is {wanted} px",
        cells.width, cells.height
    );
    let mut help = format!("make it {wanted} px");
    if Sheet::may_be_taller(layout, grid) {
        help += &format!(" (or higher, in steps of {} px, for sides and overhang)", cells.height);
    }
    let fits = |layout: &&SheetLayout| Sheet::fit(**layout, size, settings, grid).is_some();
    let others: Vec<_> = SheetLayout::ALL.iter().filter(fits).map(|layout| layout.name()).collect();
    if !others.is_empty() {
        help += &format!(", or set `terrain` to a layout that fits it: {}", others.join(", "));
    }
    Diagnostic::new(Rule::TerrainSize, message, help)
}
