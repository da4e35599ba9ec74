//! The catalog is judged. Every rule runs, so that one run reports every fault.

mod base_analysis;
mod edges;
mod evidence;
mod filled_slots;
mod flawed_tiles;
mod rules;
mod shared_offset;
mod sheet_analysis;
mod tokens;
mod violation;

use std::collections::HashSet;
use std::ptr;

use rayon::prelude::*;

pub use base_analysis::BaseAnalysis;
pub use evidence::{Evidence, Inspection, Role};
pub use flawed_tiles::{FlawedTile, ShownTile};
pub use violation::Subject;

use crate::finding::{Finding, Level, Report, Rule, Summary};
use violation::Violation;

pub struct Checked<'a> {
    pub report: Report,
    /// For each finding of the report, the picture that it is about.
    pub subjects: Vec<Option<Subject<'a>>>,
}

/// A violation that the settings do not waive.
type Fault<'a> = (Finding, Option<Subject<'a>>);

pub fn check<'a>(evidence: &'a Evidence) -> Checked<'a> {
    let faults = faults(evidence);
    let summary = summarise(evidence, &faults);
    let notes = shared_offset::notes(&faults, evidence.settings);
    let (findings, subjects) = faults.into_iter().unzip();
    let composed = filled_slots::describe(evidence.terrains);
    Checked { report: Report { findings, notes, composed, summary, html: None }, subjects }
}

/// Whether the art can be laid out on pages, whatever else is wrong with it.
pub fn fits_on_pages(evidence: &Evidence) -> bool {
    rules::sprite_too_large::check(evidence).is_empty()
}

/// In order of their places, and then of the rules.
fn faults<'a>(evidence: &'a Evidence) -> Vec<Fault<'a>> {
    let judge = |&(rule, check): &(Rule, rules::Check)| {
        check(evidence).into_iter().filter_map(move |violation| {
            let level = match violation.is_opt_in {
                true => evidence.settings.full_level(rule, violation.allow),
                false => evidence.settings.level(rule, violation.allow),
            };
            let is_waived = level == Level::Allow || violation.also_allow.contains(&rule);
            (!is_waived).then_some((rule, level, violation))
        })
    };
    let mut kept: Vec<(Rule, Level, Violation)> =
        rules::ALL.par_iter().with_max_len(1).flat_map_iter(judge).collect();
    kept.sort_by(|(.., a), (.., b)| a.origin.place().cmp(&b.origin.place()));
    kept.into_iter().map(|(rule, level, violation)| violation.into_fault(rule, level)).collect()
}

fn summarise(evidence: &Evidence, faults: &[Fault]) -> Summary {
    let errors = faults.iter().filter(|(finding, _)| finding.fails());
    let failed: HashSet<_> =
        errors.filter_map(|(_, subject)| subject.as_ref()?.inspection).map(ptr::from_ref).collect();

    let about_tiles =
        faults.iter().filter_map(|(_, subject)| subject.filter(|subject| subject.tile.is_some()));
    let doubted: HashSet<_> =
        about_tiles.filter_map(|subject| subject.inspection).map(ptr::from_ref).collect();
    let mut summary = Summary::default();
    for inspection in &evidence.inspections {
        if failed.contains(&ptr::from_ref(inspection)) {
            summary.failed += 1;
        } else if inspection.base().is_some_and(BaseAnalysis::is_in_place)
            && !doubted.contains(&ptr::from_ref(inspection))
        {
            summary.verified += 1;
        } else {
            summary.not_judged += 1;
        }
    }
    for problem in &evidence.problems {
        match problem.lost_picture().map(|rule| evidence.settings.level(rule, &problem.allow)) {
            Some(Level::Error) => summary.failed += 1,
            Some(_) => summary.not_judged += 1,
            None => {}
        }
    }
    summary
}
