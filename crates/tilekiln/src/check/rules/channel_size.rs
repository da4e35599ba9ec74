#![doc = include_str!("channel_size.md")]

use super::{Complaint, Evidence, Violation};
use crate::model::ProblemKind;
use crate::wording::counted;

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    evidence.judge_problems(|problem| {
        let &ProblemKind::ChannelSize { found, wanted } = problem else { return None };
        let [found, wanted] = [found, wanted].map(|(canvas, frames)| match frames {
            1 => format!("{canvas} px"),
            _ => format!("{} of {canvas} px", counted(frames, "frame")),
        });
        Some(Complaint::new(
            format!("this channel is {found}, and its sprite's file is {wanted}"),
            "export both from one canvas",
        ))
    })
}
