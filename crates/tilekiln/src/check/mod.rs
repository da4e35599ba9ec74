//! The catalog is judged. Every rule runs, so that one run reports every fault.

mod acceptance;
mod base_analysis;
mod causes;
mod consequences;
mod edges;
mod evidence;
mod filled_slots;
mod flawed_tiles;
mod guard;
mod inspection;
mod margins;
mod remedy;
mod renames;
mod rules;
mod shared_offset;
mod sheet_analysis;
mod tokens;
mod violation;
mod wide_art;

use std::collections::HashSet;
use std::ptr;

use rayon::prelude::*;

pub use acceptance::Move;
pub use base_analysis::BaseAnalysis;
pub use causes::{Cause, Setting};
pub use evidence::Evidence;
pub use flawed_tiles::{FlawedTile, ShownTile};
pub use guard::unaccepted_drawings;
pub use inspection::{Inspection, Role};
pub use remedy::Remedy;
pub use violation::{Sight, Subject};
#[cfg(feature = "tools")]
pub use {
    acceptance::Comparison,
    remedy::{Edit, Refusal},
    shared_offset::is_setting,
};

use crate::finding::{Finding, Level, Report, Rule, Summary};
use shared_offset::SharedOffsets;
use violation::Violation;

pub struct Checked<'a> {
    pub report: Report,
    /// For each finding of the report, the picture that it is about.
    pub subjects: Vec<Option<Subject<'a>>>,
    /// For each that is about a hidden cell, where that is.
    pub sights: Vec<Option<Sight<'a>>>,
    /// What `fix` would do about them.
    pub remedies: Vec<Remedy<'a>>,
    /// The art that is neither verified nor failed, each with whether the lock guards it.
    pub not_judged: Vec<(&'a Inspection<'a>, bool)>,
    pub evidence: &'a Evidence<'a>,
}

/// A violation that the settings do not waive.
type Fault<'a> = (Finding, Option<Subject<'a>>);

pub fn check<'a>(evidence: &'a Evidence) -> Checked<'a> {
    let (mut faults, sights) = faults(evidence);
    let (summary, not_judged) = summarise(evidence, &faults);
    let shared = SharedOffsets::of(&faults, evidence);
    let unaccepted = guard::list(evidence);
    let notes = [shared.notes(evidence.settings), guard::notes(evidence, &unaccepted)].concat();
    let remedies = remedy::plan_all(&faults, &shared, evidence.settings);
    remedy::advise(&mut faults, &remedies, evidence.settings);
    let (findings, subjects) = faults.into_iter().unzip();
    let composed = filled_slots::describe(evidence.terrains);
    Checked {
        report: Report { findings, notes, composed, unaccepted, summary, html: None },
        subjects,
        sights,
        remedies,
        not_judged,
        evidence,
    }
}

/// Whether the art can be laid out on pages, whatever else is wrong with it.
pub fn fits_on_pages(evidence: &Evidence) -> bool {
    rules::sprite_too_large::check(evidence).is_empty()
}

/// In order of their places, and then of the rules.
fn faults<'a>(evidence: &'a Evidence) -> (Vec<Fault<'a>>, Vec<Option<Sight<'a>>>) {
    let judge = |&(rule, check): &(Rule, rules::Check)| {
        check(evidence).into_iter().filter_map(move |violation| {
            let level = evidence.settings.level(rule, violation.allow);
            let is_waived = level == Level::Allow || violation.also_allow.contains(&rule);
            (!is_waived).then_some((rule, level, violation))
        })
    };
    let mut kept: Vec<(Rule, Level, Violation)> =
        rules::ALL.par_iter().with_max_len(1).flat_map_iter(judge).collect();
    consequences::remove(&mut kept);
    kept.sort_by(|(.., a), (.., b)| a.origin.place().cmp(&b.origin.place()));
    let sights = kept.iter().map(|(.., violation)| violation.sight).collect();
    (
        kept.into_iter()
            .map(|(rule, level, violation)| violation.into_fault(rule, level))
            .collect(),
        sights,
    )
}

fn summarise<'a>(
    evidence: &'a Evidence,
    faults: &[Fault],
) -> (Summary, Vec<(&'a Inspection<'a>, bool)>) {
    let errors = faults.iter().filter(|(finding, _)| finding.fails());
    let failed: HashSet<_> =
        errors.filter_map(|(_, subject)| subject.as_ref()?.inspection).map(ptr::from_ref).collect();

    let about_tiles =
        faults.iter().filter_map(|(_, subject)| subject.filter(|subject| subject.tile.is_some()));
    let doubted: HashSet<_> =
        about_tiles.filter_map(|subject| subject.inspection).map(ptr::from_ref).collect();
    let (mut summary, mut not_judged) = (Summary::default(), Vec::new());
    for inspection in &evidence.inspections {
        if failed.contains(&ptr::from_ref(inspection)) {
            summary.failed += 1;
        } else if inspection.has_base_in_place() && !doubted.contains(&ptr::from_ref(inspection)) {
            summary.verified += 1;
        } else {
            summary.not_judged += 1;
            let is_held = inspection.is_held_to(Rule::ArtMoved, evidence.settings);
            let is_guarded = is_held && inspection.is_accepted();
            summary.guarded += usize::from(is_guarded);
            not_judged.push((inspection, is_guarded));
        }
    }
    for problem in &evidence.problems {
        match problem.lost_picture().map(|rule| evidence.settings.level(rule, &problem.allow)) {
            Some(Level::Error) => summary.failed += 1,
            Some(_) => summary.not_judged += 1,
            None => {}
        }
    }
    (summary, not_judged)
}
