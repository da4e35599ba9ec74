#![doc = include_str!("piece_missing.md")]

use super::{Complaint, Evidence, Violation};
use crate::check::flawed_tiles::slot_name;
use crate::model::ProblemKind;
use crate::terrain::TileMask;

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    let mut violations = evidence.judge_problems(|problem| {
        let ProblemKind::NoPieces { terrain } = problem else { return None };
        let help = "list its `pieces`; only plain ground under opaque `corners` can be composed from those";
        Some(Complaint::new(format!("`{terrain}` has no pieces"), help))
    });
    for terrain in evidence.terrains {
        let Some(set) = terrain.pieces().map(|pieces| &pieces.set) else { continue };
        let shown =
            set.missing().filter(|&slot| slot != TileMask::dual(0) || terrain.over.is_none());
        let slots = Vec::from_iter(shown.map(|slot| slot_name(set.joins, slot)));
        if !slots.is_empty() {
            let message = format!(
                "`{}` has no piece, and none can be composed, for {}",
                terrain.name,
                slots.join(", ")
            );
            let complaint =
                Complaint::new(message, "add pieces for those, or name a `fallback` to draw there");
            violations.push(complaint.at(terrain.origin.clone(), &terrain.settings.allow));
        }
    }
    violations
}
