#![doc = include_str!("unused_key.md")]

use super::{Complaint, Evidence, Violation};
use crate::config::Scope;
use crate::model::ProblemKind;

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    evidence.judge_problems(|problem| {
        let ProblemKind::UnusedKey { key, scope } = problem else { return None };
        let reason = match scope {
            Scope::Sprites => "it is for sprites, and this section matches only terrains",
            Scope::Bases => {
                "it is for art on an isometric grid, and this section matches none with a base"
            }
        };
        let help = "remove the key, or correct the section's `match`";
        Some(Complaint::new(format!("`{key}` does nothing: {reason}"), help))
    })
}
