#![doc = include_str!("terrain_size.md")]

use tilekiln_runtime::{Grid, Size};

use super::{Complaint, Evidence, Violation};
use crate::base::BaseSettings;
use crate::check::Subject;
use crate::model::ProblemKind;
use crate::terrain::{Sheet, SheetLayout};

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    let Some(grid) = evidence.settings.grid else { return Vec::new() };
    let mut violations = Vec::new();
    for problem in &evidence.problems {
        if let ProblemKind::SheetSize { layout, drawing, settings } = &problem.kind {
            let complaint = describe(*layout, drawing.measurements.canvas, &settings.base, grid);
            let subject = Some(Subject { drawing, inspection: None, tile: None });
            violations.push(Violation { subject, ..complaint.of(problem) });
        }
    }
    violations
}

fn describe(layout: SheetLayout, size: Size, settings: &BaseSettings, grid: Grid) -> Complaint {
    let (cells, cell) = (layout.cells(), Sheet::smallest_cell(settings, grid));
    let wanted = Size::new(cells.width * cell.width, cells.height * cell.height);
    let name = layout.name();
    if size == wanted {
        let message = format!("`{name}` tiles are turned, so they must be flat");
        let help = "remove `block_height` and `thickness`, or draw all sixteen as `dual-4x4`";
        return Complaint::new(message, help);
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
    Complaint::new(message, help)
}
