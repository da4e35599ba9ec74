#![doc = include_str!("unused_match.md")]

use super::{Complaint, Evidence, Violation};
use crate::model::ProblemKind;

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    evidence.judge_problems(|problem| {
        let ProblemKind::UnusedGlob { glob } = problem else { return None };
        let help = match glob.strip_prefix("assets/") {
            Some(rest) => format!("globs start under `assets/`: write `{rest}`"),
            None if !glob.contains(['.', '*']) => {
                let stem = glob.trim_end_matches('/');
                format!("write `{stem}.png` for a file, or `{stem}/**` for a folder")
            }
            None => "correct it or remove it; `*` stops at `/`, and `**` does not".into(),
        };
        Some(Complaint::new(format!("`{glob}` matches no file"), help))
    })
}
