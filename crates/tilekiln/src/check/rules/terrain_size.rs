#![doc = include_str!("terrain_size.md")]

use tilekiln_runtime::{Grid, Size};

use crate::load::Asset;
use crate::terrain::{Layout, Sheet};
use crate::{Finding, Rule};

pub fn check(asset: &Asset, grid: Option<Grid>) -> Option<Finding> {
    let (settings, size) = (asset.settings(), asset.picture().canvas());
    let (layout, grid) = (settings.terrain?, grid?);
    let fits = |layout: &Layout| Sheet::fit(*layout, size, settings, grid).is_some();
    if fits(&layout) {
        return None;
    }
    let (cells, cell) = (layout.cells(), Sheet::smallest_cell(settings, grid));
    let wanted = Size::new(cells.width * cell.width, cells.height * cell.height);
    let name = layout.name();
    if size == wanted {
        let message = format!("`{name}` tiles are turned, so they must be flat");
        let help = "remove `block_height` and `thickness`, or draw all sixteen as `dual-4x4`";
        return Some(Finding::new(Rule::TerrainSize, asset.file(), message, help));
    }

    let message = format!(
        "the sheet is {size} px, but `{name}` is {}×{} cells of {cell} px, which is {wanted} px",
        cells.width, cells.height
    );
    let mut help = format!("make it {wanted} px");
    if Sheet::may_be_taller(layout, grid) {
        help += &format!(" (or higher, in steps of {} px, for sides and overhang)", cells.height);
    }
    let others: Vec<_> = Layout::ALL.iter().filter(|l| fits(l)).map(|l| l.name()).collect();
    if !others.is_empty() {
        help += &format!(", or set `terrain` to a layout that fits it: {}", others.join(", "));
    }
    Some(Finding::new(Rule::TerrainSize, asset.file(), message, help))
}
