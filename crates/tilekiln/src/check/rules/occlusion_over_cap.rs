#![doc = include_str!("occlusion_over_cap.md")]

use super::{Complaint, Evidence, Violation};
use crate::check::Sight;
use crate::finding::Rule;
use crate::model::{Board, Origin};

const MOST_NAMED: usize = 8;

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    evidence
        .boards
        .iter()
        .flat_map(cells_over_cap)
        .chain(evidence.stated(Rule::OcclusionOverCap))
        .collect()
}

fn cells_over_cap(board: &Board) -> impl Iterator<Item = Violation<'_>> {
    let (occlusion, cap) = (&board.occlusion, board.max_occlusion.unwrap_or(i32::MAX));
    occlusion.over(cap).map(move |cell| {
        let depth = occlusion.depths()[cell];
        let message = format!(
            "cell ({}, {}) of board `{}` has an occlusion depth of {depth}, and the cap is {cap}",
            cell.x, cell.y, board.name
        );
        let tall = occlusion.occluders(cell).take(MOST_NAMED);
        let tall: Vec<_> = tall.map(|cell| format!("({}, {})", cell.x, cell.y)).collect();
        let help = format!(
            "move or lower {} of the tall cells in front of it, such as {}; or raise `max_occlusion`",
            depth - cap,
            tall.join(", ")
        );
        let row = Origin { line: Some(board.row_lines[cell.y as usize]), ..board.origin.clone() };
        Violation { cell: Some(cell), sight: Some(Sight::Board(board)), ..Complaint::new(message, help).at(row, &board.allow) }
    })
}
