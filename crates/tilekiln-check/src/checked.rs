//! Turns diagnostics into the report, giving each its level (severity) from the settings and its
//! advice.
//!
//! An artwork is a sprite or a terrain's sheet, and its drawings are its original picture and the
//! themes' replacements for it. An artwork is verified if its base (the diamond it stands on) is in
//! its place, and it has no failing finding and no flawed tile.

use std::collections::HashSet;

use tilekiln_core::diagnostic::{Diagnostic, Subject};
use tilekiln_core::finding::{Finding, Level, Report, Rule, Summary};

use crate::shared_offset::SharedOffsets;
use crate::{
    CheckContext, InspectedDrawing, Inspection, Remedy, consequences, filled_slots, guard, remedy,
};

/// The report, with the data needed to illustrate and fix its findings.
pub struct Checked<'a> {
    pub report: Report,
    /// For each finding of the report, the drawing that it is about.
    pub drawings: Vec<Option<InspectedDrawing<'a>>>,
    /// For each finding of the report, the subject of its diagnostic.
    pub subjects: Vec<Option<Box<Subject>>>,
    /// What `fix` would do about the findings.
    pub remedies: Vec<Remedy<'a>>,
    /// The artworks that are neither verified nor failed. The flag is `true` if the lock file
    /// records where the artwork stands, so that a move would be reported.
    pub not_judged: Vec<(&'a Inspection<'a>, bool)>,
    pub context: &'a CheckContext<'a>,
}

/// A finding, with the drawing that it is about.
pub type FindingOnArt<'a> = (Finding, Option<InspectedDrawing<'a>>);

impl<'a> Checked<'a> {
    /// Builds the report from the diagnostics of all the stages that have run.
    pub fn new(context: &'a CheckContext, diagnostics: Vec<Diagnostic>) -> Self {
        let settings = context.settings;
        let (mut findings, mut subjects) = (Vec::new(), Vec::new());
        for (mut diagnostic, level) in to_report(diagnostics, context) {
            let subject = diagnostic.subject.take();
            let drawing =
                subject.as_ref().and_then(|subject| InspectedDrawing::of(subject, context));
            findings.push((diagnostic.into_finding(level), drawing));
            subjects.push(subject);
        }

        let (summary, not_judged) = summarise(context, &findings);
        // Offsets that seem deliberate get a setting as their advice, in place of `fix`.
        let shared = SharedOffsets::of(&findings, context);
        let unaccepted = guard::list(context);
        let notes = [shared.notes(settings), guard::notes(context, &unaccepted)].concat();
        let remedies = remedy::plan_all(&findings, &shared, settings);
        // Extend each finding's help with the commands and settings that would clear it.
        remedy::advise(&mut findings, &remedies, settings);

        let (findings, drawings) = findings.into_iter().unzip();
        let mut report = Report::default();
        report.findings = findings;
        report.notes = notes;
        report.composed = filled_slots::describe(&context.catalog.terrains);
        report.unaccepted = unaccepted;
        report.summary = summary;
        Self { report, drawings, subjects, remedies, not_judged, context }
    }
}

/// Drops the diagnostics that are waived or only follow from another, and gives the rest their
/// levels (a warning becomes an error if warnings are denied). The result is sorted by source
/// location, then by the rule's rank.
fn to_report(diagnostics: Vec<Diagnostic>, context: &CheckContext) -> Vec<(Diagnostic, Level)> {
    let mut kept = Vec::new();
    for diagnostic in diagnostics {
        let level = context.settings.level(diagnostic.rule, &diagnostic.allow);
        if level != Level::Allow {
            kept.push((diagnostic, level));
        }
    }
    consequences::remove(&mut kept, context);
    kept.sort_by(|(a, _), (b, _)| {
        (a.origin.place(), a.rule.rank()).cmp(&(b.origin.place(), b.rule.rank()))
    });
    kept
}

/// Counts each artwork as verified, not judged or failed. Also returns [`Checked::not_judged`]. A
/// picture that could not be imported counts as failed, or as not judged if its finding is no
/// error.
fn summarise<'a>(
    context: &'a CheckContext,
    findings: &[FindingOnArt],
) -> (Summary, Vec<(&'a Inspection<'a>, bool)>) {
    let (mut failed, mut has_flawed_tile) = (HashSet::new(), HashSet::new());
    for (finding, drawing) in findings {
        let Some(InspectedDrawing { inspection: Some(inspection), tile, .. }) = drawing else {
            continue;
        };
        if finding.fails() {
            failed.insert(inspection.id);
        }
        if tile.is_some() {
            has_flawed_tile.insert(inspection.id);
        }
    }

    let (mut summary, mut not_judged) = (Summary::default(), Vec::new());
    for inspection in &context.inspections {
        if failed.contains(&inspection.id) {
            summary.failed += 1;
        } else if inspection.is_blank_cell() {
            // There is nothing in it to verify or to guard.
        } else if inspection.has_base_in_place() && !has_flawed_tile.contains(&inspection.id) {
            summary.verified += 1;
        } else {
            let is_guarded = inspection.is_subject_to(Rule::ArtMoved, context.settings)
                && inspection.is_accepted();
            summary.not_judged += 1;
            summary.guarded += usize::from(is_guarded);
            not_judged.push((inspection, is_guarded));
        }
    }
    // A picture that was left out of the catalog of imported art has no inspection (measurements),
    // but it counts too.
    for lost in
        context.earlier_diagnostics.iter().filter(|diagnostic| diagnostic.is_for_lost_picture())
    {
        match context.settings.level(lost.rule, &lost.allow) {
            Level::Error => summary.failed += 1,
            _ => summary.not_judged += 1,
        }
    }
    (summary, not_judged)
}
