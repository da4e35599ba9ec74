#![doc = include_str!("frame_times.md")]

use super::{Complaint, Evidence, Violation};
use crate::model::ProblemKind;
use crate::wording::counted;

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    evidence.judge_problems(|problem| {
        let ProblemKind::FrameTimes { animation, times, frames } = problem else { return None };
        let (times, frames) = (counted(*times, "time"), counted(*frames, "frame"));
        let message = format!("`frame_ms` lists {times}, and `{animation}` has {frames}");
        Some(Complaint::new(message, "list one for each frame, or give one number for all"))
    })
}
