//! Tells what a change to the settings would do, before it is made.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde::Serialize;
use tilekiln_check::Checked;
use tilekiln_core::finding::{Finding, Level, Report, Rule};
use tilekiln_model::base::{Base, BaseMode};
use tilekiln_model::catalog::{Artwork, Catalog};
use tilekiln_model::config::Settings;

/// The name under which the end of all of a sprite's base checks is counted.
const BASE_CHECKS: &str = "the base checks";

#[derive(Default, Serialize)]
pub struct Trial {
    /// The lines that would go and come, each with `-` or `+` before it.
    lines: Vec<String>,
    /// How many sprites the change is for.
    reach: usize,
    /// For each check that would end, the number of sprites that would lose it.
    ended: BTreeMap<&'static str, usize>,
    /// How many findings would go.
    cleared: usize,
    /// The findings that would be new, as the first of each rule and their number.
    raised: Vec<(Finding, usize)>,
    /// The rules that the sprites which the change is for would still break.
    broken: BTreeSet<Rule>,
}

/// The project as it is before the change.
pub struct Before<'a> {
    pub text: &'a str,
    pub settings: &'a Settings,
    pub catalog: &'a Catalog,
    pub report: &'a Report,
}

impl Trial {
    /// Compares the project with `after`, its check under the settings `text`. `reached` has the names
    /// of the sprites that the change is for.
    pub fn of(before: &Before, text: &str, after: &Checked, reached: &HashSet<&str>) -> Self {
        let mut trial = Self {
            lines: changed_lines(before.text, text),
            reach: reached.len(),
            ended: ended_checks(before, after.context.catalog, after.context.settings),
            ..Self::default()
        };
        let [old, new] = [before.report, &after.report]
            .map(|report| HashSet::<_>::from_iter(report.findings.iter().map(identity)));
        trial.cleared = before
            .report
            .findings
            .iter()
            .filter(|finding| !new.contains(&identity(finding)))
            .count();

        let mut raised = BTreeMap::new();
        for (finding, drawing) in after.report.findings.iter().zip(&after.drawings) {
            if !old.contains(&identity(finding)) {
                raised.entry(finding.rule).or_insert_with(|| (finding.clone(), 0)).1 += 1;
            }
            let inspection = drawing.and_then(|drawing| drawing.inspection);
            if inspection.is_some_and(|inspection| reached.contains(&*inspection.artwork.name)) {
                trial.broken.insert(finding.rule);
            }
        }
        trial.raised = raised.into_values().collect();
        trial
    }
}

/// What makes two findings the same one. Their lines may differ, since the settings do.
fn identity(finding: &Finding) -> (Rule, &str, &str) {
    (finding.rule, &finding.file, &finding.message)
}

fn changed_lines(old: &str, new: &str) -> Vec<String> {
    let patch = diffy::DiffOptions::new().set_context_len(0).create_patch(old, new);
    let line = |line: &diffy::Line<str>| match line {
        diffy::Line::Delete(text) => Some(format!("- {}", text.trim_end())),
        diffy::Line::Insert(text) => Some(format!("+ {}", text.trim_end())),
        diffy::Line::Context(_) => None,
    };
    patch
        .hunks()
        .iter()
        .flat_map(diffy::Hunk::lines)
        .filter_map(line)
        .filter(|line| line.len() > 2)
        .collect()
}

fn ended_checks(
    before: &Before,
    catalog: &Catalog,
    settings: &Settings,
) -> BTreeMap<&'static str, usize> {
    let has_base_checks = |artwork: &Artwork, settings: &Settings| {
        let base = &artwork.settings.base;
        Base::exists(base, settings.grid) && base.mode != BaseMode::Free
    };
    let earlier = HashMap::<_, _>::from_iter(
        before.catalog.artworks().map(|artwork| (&artwork.name, artwork)),
    );
    let mut ended = BTreeMap::new();
    for new in catalog.artworks() {
        let Some(old) = earlier.get(&new.name) else { continue };
        if has_base_checks(old, before.settings) && !has_base_checks(new, settings) {
            *ended.entry(BASE_CHECKS).or_default() += 1;
        }
        for &rule in BTreeSet::from_iter(&new.settings.allow) {
            if before.settings.level(rule, &old.settings.allow) != Level::Allow {
                *ended.entry(rule.name()).or_default() += 1;
            }
        }
    }
    ended
}
