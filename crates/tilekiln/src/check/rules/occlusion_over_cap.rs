#![doc = include_str!("occlusion_over_cap.md")]

use tilekiln_runtime::Occlusion;

use crate::config::{BoardSettings, SettingsText};
use crate::{Finding, Rule};

const MOST_NAMED: usize = 8;

pub fn check(
    board: &BoardSettings,
    occlusion: &Occlusion,
    text: &SettingsText,
) -> impl Iterator<Item = Finding> {
    let cap = board.max_occlusion.unwrap_or(i32::MAX);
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
        Finding {
            line: Some(board.row_lines[cell.y as usize]),
            cell: Some(cell),
            ..Finding::new(Rule::OcclusionOverCap, &text.file, message, help)
        }
    })
}
