//! The report's text, as its script is given it.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use tilekiln_check::{Cause, Checked, Setting, unaccepted_drawings};
use tilekiln_core::finding::{Finding, Level, Rule};
use tilekiln_core::names::folder_of;
use tilekiln_core::tally::grouped;
use tilekiln_core::wording::one_line;
use tilekiln_model::commands::Commands;
use tilekiln_runtime::Cell;

/// Findings are only counted once those before them take about this many bytes.
const MOST_BYTES: usize = 7 << 20;
/// What a finding takes beside its text.
const BYTES_OF_KEYS: usize = 128;
/// The overview leaves out the folders after these, which have fewer findings.
const MOST_FOLDERS: usize = 2000;

#[derive(Serialize)]
pub struct Listing<'a> {
    notes: Vec<String>,
    rules: Vec<Count<'a>>,
    folders: Vec<Count<'a>>,
    explanations: BTreeMap<Rule, &'static str>,
    entries: Vec<Entry<'a>>,
    /// The places in the report of the findings that are listed: each cause's first, then each one's second.
    #[serde(skip)]
    pub places: Vec<usize>,
}

/// A row of the overview.
#[derive(Serialize)]
struct Count<'a> {
    name: Cow<'a, str>,
    level: Level,
    count: usize,
}

#[derive(Serialize)]
struct Entry<'a> {
    level: Level,
    title: Option<&'a str>,
    count: usize,
    /// How to clear them all, and the text to copy for that.
    remedies: Vec<(&'static str, Cow<'a, str>)>,
    findings: Vec<Listed<'a>>,
}

#[derive(Serialize)]
struct Listed<'a> {
    /// It names its figure.
    place: usize,
    rule: Rule,
    level: Level,
    file: Cow<'a, str>,
    line: Option<usize>,
    cell: Option<Cell>,
    sprite: Option<Cow<'a, str>>,
    message: Cow<'a, str>,
    help: Cow<'a, str>,
    command: Option<String>,
}

impl<'a> Listing<'a> {
    pub fn of(checked: &'a Checked, causes: &'a [Cause]) -> Self {
        let (report, commands) = (&checked.report, &checked.context.settings.commands);
        let mut entries = Vec::from_iter(causes.iter().map(|cause| Entry::of(cause, commands)));
        let mut in_turn = Vec::new();
        for (entry, cause) in causes.iter().enumerate() {
            in_turn.extend(
                cause.findings.iter().enumerate().map(|(turn, &place)| (turn, entry, place)),
            );
        }
        in_turn.sort_unstable();

        let (mut places, mut bytes) = (Vec::new(), 0);
        for (_, entry, place) in in_turn {
            let listed = Listed::of(checked, place);
            bytes += listed.bytes();
            if bytes > MOST_BYTES {
                break;
            }
            entries[entry].findings.push(listed);
            places.push(place);
        }

        let mut folders = counts(&report.findings, |finding| folder_of(&finding.file));
        folders.truncate(MOST_FOLDERS);
        let advice = report.guard_advice();
        let notes = report.notes.iter().chain(&report.composed).chain(&advice);
        Self {
            notes: notes.map(|note| one_line(note).into()).collect(),
            rules: counts(&report.findings, |finding| finding.rule.name()),
            folders,
            explanations: report
                .findings
                .iter()
                .map(|one| (one.rule, one.rule.explanation()))
                .collect(),
            entries,
            places,
        }
    }
}

/// The worst first, and then the commonest.
fn counts<'a>(findings: &'a [Finding], name_of: fn(&Finding) -> &str) -> Vec<Count<'a>> {
    let groups = grouped(findings.iter().map(|finding| (name_of(finding), finding.level)));
    let mut counts = Vec::from_iter(groups.into_iter().map(|(name, levels)| Count {
        name: one_line(name),
        count: levels.len(),
        level: levels.into_iter().fold(Level::Note, Level::max),
    }));
    counts.sort_by_key(|one| Reverse((one.level, one.count)));
    counts
}

impl<'a> Entry<'a> {
    fn of(cause: &'a Cause, commands: &Commands) -> Self {
        let command = cause
            .is_mendable
            .then(|| ("To have the art moved or padded, run", commands.plain("fix").into()));
        let setting = cause.setting.as_ref().map(|setting| match setting {
            Setting::Tile(line) => ("Put this under [grid], in place of its tile", line.into()),
            Setting::Sections(text) => {
                ("If that is so, paste this at the end of the settings", text.into())
            }
            Setting::Waiver(text) => {
                ("To leave this art unchecked, paste this at the end of the settings", text.into())
            }
        });
        Self {
            level: cause.level,
            title: cause.title.as_deref(),
            count: cause.findings.len(),
            remedies: command.into_iter().chain(setting).collect(),
            findings: Vec::new(),
        }
    }
}

impl<'a> Listed<'a> {
    fn of(checked: &'a Checked, place: usize) -> Self {
        let Finding { rule, level, file, line, cell, message, help, .. } =
            &checked.report.findings[place];
        let art = checked.drawings[place].and_then(|one| Some((one.inspection?, one.drawing)));
        let command = match art {
            Some((inspection, drawing)) if rule.is_cleared_by_accepting() => {
                Some(inspection.accept_command(drawing, checked.context.settings))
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
            command,
        }
    }

    fn bytes(&self) -> usize {
        let texts = [&*self.file, &self.message, &self.help]
            .into_iter()
            .chain(self.sprite.as_deref())
            .chain(self.command.as_deref());
        BYTES_OF_KEYS + texts.map(str::len).sum::<usize>()
    }
}

/// The art that has no finding, but is not verified either.
#[derive(Serialize)]
pub struct Sprites<'a> {
    unguarded: Vec<Cow<'a, str>>,
    guarded: Vec<Cow<'a, str>>,
    /// Each one's name, whether it is new, and the command that accepts it.
    unaccepted: Vec<(Cow<'a, str>, bool, String)>,
}

pub fn sprites<'a>(checked: &'a Checked) -> Sprites<'a> {
    let names = |are_guarded: bool| {
        let those = checked.not_judged.iter().filter(|(_, is_guarded)| *is_guarded == are_guarded);
        those.map(|(inspection, _)| one_line(&inspection.artwork.name)).collect()
    };
    let unaccepted = unaccepted_drawings(checked.context).into_iter();
    Sprites {
        unguarded: names(false),
        guarded: names(true),
        unaccepted: unaccepted
            .map(|(inspection, drawing, is_new)| {
                let command = inspection.accept_command(drawing, checked.context.settings);
                (one_line(&inspection.artwork.name), is_new, command)
            })
            .collect(),
    }
}
