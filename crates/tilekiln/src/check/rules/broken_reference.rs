#![doc = include_str!("broken_reference.md")]

use super::{Complaint, Evidence, Violation};
use crate::model::ProblemKind;
use crate::names::split_extension;
use crate::wording::Suggestions;

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    let mut suggestions = Suggestions::default();
    evidence.judge_problems(|problem| {
        if let ProblemKind::MissingPiece { name } = problem {
            let message = format!("there is no sprite or animation `{name}`");
if let (stem, "png" | "ase" | "aseprite") = split_extension(name) {
    return Some(Complaint::new(message, format!("names have no extension: write `{stem}`")));
}
let sprites = evidence.inspections.iter().filter(|art| !art.is_sheet()).map(|art| art.public_name());
            let names = sprites.chain(evidence.animations.iter().map(|animation| &*animation.name));
            let help = suggestions.nearest_or(name, names, "give its path, without the extension; `*` stops at `/`");
            return Some(Complaint::new(message, help));
        }
        let ProblemKind::MissingName { name, must_be_terrain } = problem else { return None };
        let sprites = evidence.inspections.iter().filter(|art| !art.is_sheet() && !must_be_terrain);
 let terrains = evidence.terrains.iter().map(|terrain| &*terrain.name);
        let help = suggestions.nearest_or(
            name,
            sprites.map(|art| art.public_name()).chain(terrains),
            "give its name in `[terrains]`, or its path without the extension; if it was deleted, restore it or remove the name",
        );
        let kind = if *must_be_terrain { "terrain" } else { "sprite or terrain" };
        Some(Complaint::new(format!("there is no {kind} `{name}`"), help))
    })
}
