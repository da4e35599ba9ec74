#![doc = include_str!("broken_reference.md")]

use super::{Complaint, Evidence, Violation};
use crate::model::ProblemKind;
use crate::wording::Suggestions;

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    let mut suggestions = Suggestions::default();
    evidence.judge_problems(|problem| {
        let ProblemKind::MissingName { name, must_be_terrain } = problem else { return None };
        let suitable = evidence.inspections.iter().filter(|art| art.is_sheet() || !must_be_terrain);
        let help = suggestions.nearest_or(
            name,
            suitable.map(|art| art.public_name()),
            "give its path, without the extension; if it was deleted, restore it or remove the name",
        );
        let kind = if *must_be_terrain { "terrain" } else { "sprite or terrain" };
        Some(Complaint::new(format!("there is no {kind} `{name}`"), help))
    })
}
