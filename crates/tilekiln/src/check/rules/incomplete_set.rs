#![doc = include_str!("incomplete_set.md")]

use std::fmt::Display;

use super::{Complaint, Evidence, Violation};
use crate::model::{Gap, ProblemKind};
use crate::wording::counted;

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    evidence.judge_problems(|problem| {
        let ProblemKind::IncompleteSet { set, gap } = problem else { return None };
        let add_frames = "add what is missing, or correct its name";
        Some(match gap {
            Gap::Facings(missing) => Complaint::new(
                format!("`{set}` lacks {}", listed("facing", missing)),
                "draw what is missing, set `mirror = true`, or list only what is drawn in `facings`",
            ),
            Gap::Frames { facing, numbers, count } => {
let more = match count - numbers.len() as u64 { 0 => String::new(), more => format!(" and {more} more") };
                let facing = facing.map_or(String::new(), |facing| format!(" facing {facing}"));
                Complaint::new(format!("`{set}`{facing} lacks {}{more}", listed("frame", numbers)), add_frames)
            }
            Gap::Length { facing, frames, longest } => {
                let frames = counted(*frames, "frame");
                Complaint::new(format!("`{set}` facing {facing} has {frames}, and another facing {longest}"), add_frames)
            }
        })
    })
}

/// "frame 3", "frames 3, 4".
fn listed(noun: &str, items: &[impl Display]) -> String {
    let plural = if items.len() == 1 { "" } else { "s" };
    format!("{noun}{plural} {}", Vec::from_iter(items.iter().map(ToString::to_string)).join(", "))
}
