//! The report's text, as the data that the page's script renders: findings grouped by their cause,
//! and the counts for the overview.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use tilekiln_check::{Cause, Checked, Inspection, Setting, unaccepted_drawings};
use tilekiln_core::finding::{Finding, Level, Rule};
use tilekiln_core::names::folder_of;
use tilekiln_core::tally::grouped;
use tilekiln_core::wording::one_line;
use tilekiln_model::catalog::Drawing;
use tilekiln_model::commands::Commands;
use tilekiln_model::config::{DEFAULT_THEME, Settings};
use tilekiln_runtime::Cell;

use crate::page::json;

/// Once the listed findings take about this many bytes, the rest are counted but not listed.
const MAX_LISTED_BYTES: usize = 7 << 20;
/// The estimated size of a finding's JSON in bytes, apart from its text.
const JSON_OVERHEAD_BYTES: usize = 148;
/// The most folders that the overview shows. The ones with the mildest and fewest findings are left
/// out.
const MAX_FOLDERS: usize = 2000;

#[derive(Default, Serialize)]
pub struct Listing<'a> {
    notes: Vec<String>,
    rules: Vec<Count<'a>>,
    folders: Vec<Count<'a>>,
    explanations: BTreeMap<Rule, &'static str>,
    entries: Vec<Entry<'a>>,
    /// The report indices of the listed findings: every cause's first finding, then every cause's
    /// second, and so on.
    #[serde(skip)]
    pub places: Vec<usize>,
}

/// A row of the overview: a rule or a folder, with its worst severity and its number of findings.
#[derive(Serialize)]
struct Count<'a> {
    name: Cow<'a, str>,
    level: Level,
    count: usize,
}

/// A group of findings that have the same cause.
#[derive(Serialize)]
struct Entry<'a> {
    level: Level,
    title: Option<&'a str>,
    /// The number of findings in the group, including any that are not listed.
    count: usize,
    remedies: Vec<Remedy<'a>>,
    findings: Vec<ListedFinding<'a>>,
}

/// A way to clear findings. The report shows its text to copy, and the editor has a button for it.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Remedy<'a> {
    /// A key for `[grid]`.
    Tile { text: &'a str },
    /// Sections that describe the art.
    Sections { text: &'a str },
    /// Sections that turn a rule off for the art.
    Waiver { text: &'a str },
    /// The command that mends the art.
    Fix { text: String },
    /// The command that records the art in the lock file as approved.
    Accept { text: String, sprites: Vec<&'a str>, theme: Option<&'a str> },
}

impl<'a> Remedy<'a> {
    /// Accepts one drawing of an artwork.
    fn accept(inspection: &'a Inspection, drawing: &'a Drawing, settings: &Settings) -> Self {
        Self::Accept {
            text: inspection.accept_command(drawing, settings),
            sprites: vec![&inspection.artwork.name],
            theme: Some(drawing.origin.theme.as_deref().unwrap_or(DEFAULT_THEME)),
        }
    }
}

/// A finding as the report shows it.
#[derive(Serialize)]
struct ListedFinding<'a> {
    /// The finding's index in the report, which is also part of its figure's element id.
    place: usize,
    rule: Rule,
    level: Level,
    file: Cow<'a, str>,
    line: Option<usize>,
    cell: Option<Cell>,
    sprite: Option<Cow<'a, str>>,
    message: Cow<'a, str>,
    help: Cow<'a, str>,
    /// How to accept the art, if that clears the finding.
    accept: Option<Remedy<'a>>,
    /// Whether `fix` would mend the file.
    is_mendable: bool,
}

impl<'a> Listing<'a> {
    /// Builds the listing, with an entry for every cause, even one whose findings are all past the
    /// byte budget.
    pub fn of(checked: &'a Checked, causes: &'a [Cause]) -> Self {
        let (report, commands) = (&checked.report, &checked.context.settings.commands);
        let mut entries = Vec::from_iter(causes.iter().map(|cause| Entry::of(cause, commands)));
        // Take findings from the causes in rotation, so that one cause can't use up the budget.
        let mut in_turn = Vec::new();
        for (entry, cause) in causes.iter().enumerate() {
            for (turn, &place) in cause.findings.iter().enumerate() {
                in_turn.push((turn, entry, place));
            }
        }
        in_turn.sort_unstable();

        let (mut places, mut bytes) = (Vec::new(), 0);
        for (_, entry, place) in in_turn {
            let listed = ListedFinding::of(checked, place);
            bytes += listed.bytes();
            if bytes > MAX_LISTED_BYTES {
                break;
            }
            entries[entry].findings.push(listed);
            places.push(place);
        }

        let mut folders = counts(&report.findings, |finding| folder_of(&finding.file));
        folders.truncate(MAX_FOLDERS);
        // The advice is to run `tilekiln accept` on sprites that could move unnoticed. `composed`
        // holds notes on terrain tiles that were composed from other tiles or use a fallback.
        let advice = report.guard_advice();
        let notes = report.notes.iter().chain(&report.composed).chain(&advice);
        Self {
            notes: notes.map(|note| one_line(note).into()).collect(),
            rules: counts(&report.findings, |finding| finding.rule.name()),
            folders,
            explanations: report
                .findings
                .iter()
                .map(|finding| (finding.rule, finding.rule.explanation()))
                .collect(),
            entries,
            places,
        }
    }
}

/// Counts the findings by `name_of`. The rows are sorted by worst severity, and then by count.
fn counts<'a>(findings: &'a [Finding], name_of: fn(&Finding) -> &str) -> Vec<Count<'a>> {
    let groups = grouped(findings.iter().map(|finding| (name_of(finding), finding.level)));
    let mut counts = Vec::from_iter(groups.into_iter().map(|(name, levels)| Count {
        name: one_line(name),
        count: levels.len(),
        level: levels.into_iter().fold(Level::Note, Level::max),
    }));
    counts.sort_by_key(|row| Reverse((row.level, row.count)));
    counts
}

impl<'a> Entry<'a> {
    fn of(cause: &'a Cause, commands: &Commands) -> Self {
        let fix = cause.is_mendable.then(|| Remedy::Fix { text: commands.plain("fix") });
        let setting = cause.setting.as_ref().map(|setting| match setting {
            Setting::Tile(text) => Remedy::Tile { text },
            Setting::Sections(text) => Remedy::Sections { text },
            Setting::Waiver(text) => Remedy::Waiver { text },
        });
        let sprites = Vec::from_iter(cause.moved.iter().map(String::as_str));
        let accept = (!sprites.is_empty()).then(|| Remedy::Accept {
            text: commands.with_names("accept", &sprites),
            sprites,
            theme: None,
        });
        Self {
            level: cause.level,
            title: cause.title.as_deref(),
            count: cause.findings.len(),
            remedies: fix.into_iter().chain(setting).chain(accept).collect(),
            findings: Vec::new(),
        }
    }
}

impl<'a> ListedFinding<'a> {
    fn of(checked: &'a Checked, place: usize) -> Self {
        let Finding { rule, level, file, line, cell, message, help, .. } =
            &checked.report.findings[place];
        let art = checked.drawings[place]
            .and_then(|inspected| Some((inspected.inspection?, inspected.drawing)));
        let accept = match art {
            Some((inspection, drawing)) if rule.is_cleared_by_accepting() => {
                Some(Remedy::accept(inspection, drawing, checked.context.settings))
            }
            _ => None,
        };
        Self {
            place,
            rule: *rule,
            level: *level,
            file: one_line(file),
            line: *line,
            cell: *cell,
            sprite: art.map(|(inspection, _)| one_line(&inspection.artwork.name)),
            message: one_line(message),
            help: one_line(help),
            accept,
            is_mendable: help
                .contains(&format!("`{}`", checked.context.settings.commands.plain("fix"))),
        }
    }

    /// Estimates the size of this finding's JSON.
    fn bytes(&self) -> usize {
        let texts =
            [&*self.file, &self.message, &self.help].into_iter().chain(self.sprite.as_deref());
        let accept = self.accept.as_ref().map_or(0, |remedy| json(remedy).len());
        JSON_OVERHEAD_BYTES + accept + texts.map(str::len).sum::<usize>()
    }
}

/// The sprites that have no error, but whose alignment is not verified either.
#[derive(Serialize)]
pub struct Sprites<'a> {
    /// The names of the sprites that the lock file does not guard against moving.
    unguarded: Vec<Cow<'a, str>>,
    /// The names of the sprites that the lock file guards.
    guarded: Vec<Cow<'a, str>>,
    /// For each picture (an original or a theme's replacement) that is not yet accepted: its
    /// sprite's name, whether it is new, and how to accept it.
    unaccepted: Vec<(Cow<'a, str>, bool, Remedy<'a>)>,
}

pub fn sprites<'a>(checked: &'a Checked) -> Sprites<'a> {
    let names = |are_guarded: bool| {
        let matching =
            checked.not_judged.iter().filter(|(_, is_guarded)| *is_guarded == are_guarded);
        matching.map(|(inspection, _)| one_line(&inspection.artwork.name)).collect()
    };
    let unaccepted = unaccepted_drawings(checked.context).into_iter();
    Sprites {
        unguarded: names(false),
        guarded: names(true),
        unaccepted: unaccepted
            .map(|(inspection, drawing, is_new)| {
                let accept = Remedy::accept(inspection, drawing, checked.context.settings);
                (one_line(&inspection.artwork.name), is_new, accept)
            })
            .collect(),
    }
}
