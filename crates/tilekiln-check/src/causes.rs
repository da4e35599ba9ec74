//! Findings that have one cause, and the setting that clears them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ptr;

use tilekiln_core::finding::{Finding, Level, Rule};
use tilekiln_core::names::{folder_of, folders_above};
use tilekiln_core::tally::grouped;
use tilekiln_core::wording::position;
use tilekiln_model::base::{BaseDetection, BaseMode, infer_grid};
use tilekiln_model::config::writing::{literal, section};
use tilekiln_model::config::{Key, Target};
use tilekiln_runtime::Size;

use crate::rules::{base_missing, base_overhang};
use crate::{BaseAnalysis, Checked, Inspection, Remedy};

/// What a wrong `tile` breaks.
const RULES_OF_THE_TILE: [Rule; 6] = [
    Rule::BaseMissing,
    Rule::BaseSuspect,
    Rule::BaseOffGrid,
    Rule::BaseOverhang,
    Rule::CanvasOffGrid,
    Rule::OddWidth,
];

pub struct Cause {
    /// The worst among its findings.
    pub level: Level,
    /// `None` if they have only their rule in common.
    pub title: Option<String>,
    /// Their places in the report, the worst first.
    pub findings: Vec<usize>,
    pub setting: Option<Setting>,
    /// Whether `fix` would mend any of them.
    pub is_mendable: bool,
}

pub enum Setting {
    /// The line for `[grid]`.
    Tile(String),
    /// Sections for the end of the settings, which say what is true of the art.
    Sections(String),
    /// Sections that only turn the rule off for it.
    Waiver(String),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Diagnosis {
    OtherTile([i32; 2]),
    /// Keys are missing, which this title explains.
    Unsaid(String),
    Unknown(Rule, Level),
}

/// A finding by its place in the report, with the keys that clear it for its artwork.
struct Case<'a> {
    place: usize,
    inspection: Option<&'a Inspection<'a>>,
    keys: Option<Vec<Key>>,
    /// The names of other art that must get the same keys, to stay level with it.
    followers: &'a [String],
}

impl<'a> Checked<'a> {
    /// Every finding under one cause: the worst first, and then the commonest.
    pub fn causes(&'a self) -> Vec<Cause> {
        let findings = &self.report.findings;
        if findings.is_empty() {
            return Vec::new();
        }
        let remedies = HashMap::<_, _>::from_iter(
            self.remedies.iter().map(|one| (ptr::from_ref(one.inspection), one)),
        );
        let remedy_of = |inspection: Option<&Inspection<'a>>| {
            remedies.get(&ptr::from_ref(inspection?)).copied()
        };
        let tile = self.tile_found();
        let cases =
            findings.iter().zip(&self.drawings).enumerate().map(|(place, (finding, subject))| {
                let inspection = subject.and_then(|subject| subject.inspection);
                let explained = || unsaid(finding, inspection?.base()?, remedy_of(inspection));
                let (diagnosis, keys) = match tile
                    .filter(|_| RULES_OF_THE_TILE.contains(&finding.rule))
                {
                    Some(tile) => (Diagnosis::OtherTile(tile.into()), None),
                    None => match explained() {
                        Some((title, keys)) => (Diagnosis::Unsaid(title), Some(keys)),
                        None => {
                            (Diagnosis::Unknown(finding.rule, finding.level), waiver(finding.rule))
                        }
                    },
                };
                let followers = match (&diagnosis, remedy_of(inspection).map(|one| &one.edits)) {
                    (Diagnosis::Unsaid(_), Some(Err(refusal))) => &refusal.followers[..],
                    _ => &[],
                };
                (diagnosis, Case { place, inspection, keys, followers })
            });

        let totals =
            count_by_folder(self.context.inspections.iter().map(Inspection::public_name).collect());
        let cause = |(diagnosis, mut cases): (Diagnosis, Vec<Case<'a>>)| {
            cases.sort_by_key(|case| Reverse(findings[case.place].level));
            let (title, setting) = match diagnosis {
                Diagnosis::OtherTile(tile @ [width, height]) => (
                    Some(format!(
                        "No base fits the grid, and many fit a tile of {width}×{height} px"
                    )),
                    Some(Setting::Tile(format!("tile = {tile:?}\n"))),
                ),
                Diagnosis::Unsaid(title) => {
                    (Some(title), sections(&cases, &totals).map(Setting::Sections))
                }
                Diagnosis::Unknown(..) => (None, sections(&cases, &totals).map(Setting::Waiver)),
            };
            let is_mendable = |case: &Case<'a>| {
                remedy_of(case.inspection)
                    .is_some_and(|remedy| remedy.mends(findings[case.place].rule))
            };
            Cause {
                level: findings[cases[0].place].level,
                is_mendable: title.is_none() && cases.iter().any(is_mendable),
                findings: cases.iter().map(|case| case.place).collect(),
                title,
                setting,
            }
        };
        let mut causes = Vec::from_iter(grouped(cases).into_iter().map(cause));
        causes.sort_by_key(|cause| Reverse((cause.level, cause.findings.len())));
        causes
    }

    /// The tile that the art has, if no base fits that of the settings.
    fn tile_found(&self) -> Option<Size> {
        let lacks_bases = self.report.findings.iter().any(|one| one.rule == Rule::BaseMissing);
        let grid = self
            .context
            .settings
            .grid
            .filter(|_| lacks_bases && self.report.summary.verified == 0)?;
        let bases = self.context.inspections.iter().filter_map(Inspection::base);
        let art =
            Vec::from_iter(bases.map(|base| (folder_of(&base.drawing.origin.file), &*base.art)));
        Some(infer_grid(&art)?.tile).filter(|&tile| tile != grid.tile)
    }
}

/// What the settings may have left unsaid about an artwork, and the keys that say it.
fn unsaid(
    finding: &Finding,
    analysis: &BaseAnalysis,
    remedy: Option<&Remedy>,
) -> Option<(String, Vec<Key>)> {
    let meant_offset = || {
        let keys = &remedy?.edits.as_ref().err()?.keys;
        let offset = analysis.misplacement().filter(|_| !keys.is_empty())?;
        Some((
            format!("The base is {} its place, and may be drawn so", position(offset)),
            keys.clone(),
        ))
    };
    let is_whole = matches!(analysis.detection, BaseDetection::Whole(_));
    match finding.rule {
        Rule::BaseOffGrid => meant_offset(),
        Rule::CanvasOffGrid if is_whole => {
            let margin =
                analysis.margin_found().filter(|&margin| analysis.is_on_half_rows_with(margin))?;
            meant_offset().filter(|(_, keys)| *keys == [Key::Margin(margin)])
        }
        Rule::CanvasOffGrid | Rule::OddWidth if !is_whole => {
            without_base(analysis).filter(|_| base_missing::footprint_found(analysis).is_none())
        }
        Rule::BaseMissing | Rule::BaseSuspect => without_base(analysis),
        Rule::BaseOverhang => {
            let levels = base_overhang::levels_for(analysis, finding.offset?.y);
            Some(("The art hangs below its base, and may be sunken".into(), vec![levels]))
        }
        _ => None,
    }
}

fn without_base(analysis: &BaseAnalysis) -> Option<(String, Vec<Key>)> {
    if let Some(cells @ [x, y]) = base_missing::footprint_found(analysis) {
        Some((format!("The base is that of {x}×{y} cells"), vec![Key::Footprint(cells)]))
    } else if analysis.is_terrain() || analysis.art.is_blank() || base_missing::is_sheet(analysis) {
        None
    } else if analysis.likely_footprint.is_some() {
        Some((
            "The art stands on several cells, and does not fill them".into(),
            base_missing::keys_of_a_prop(analysis),
        ))
    } else if analysis.art.fills_canvas {
        Some((
            "The art fills its canvas, as an icon or a backdrop does".into(),
            vec![Key::Base(BaseMode::None)],
        ))
    } else {
        Some((
            "The art has no whole base, as a prop or a character has none".into(),
            base_missing::keys_of_a_prop(analysis),
        ))
    }
}

fn waiver(rule: Rule) -> Option<Vec<Key>> {
    let is_offered = rule.can_be_waived() && !rule.is_cleared_by_accepting();
    is_offered.then(|| vec![Key::Allow(vec![rule])])
}

/// `None` unless every case has keys. `totals` counts all the names in each folder.
fn sections(cases: &[Case], totals: &BTreeMap<&str, usize>) -> Option<String> {
    let mut named = Vec::new();
    for case in cases {
        let (keys, name) = (case.keys.as_ref()?, case.inspection?.public_name());
        named.extend(
            [name]
                .into_iter()
                .chain(case.followers.iter().map(String::as_str))
                .map(|name| (keys, name)),
        );
    }
    let sections = grouped(named.into_iter()).into_iter().map(|(keys, names)| {
        let counts = count_by_folder(names.iter().copied().collect());
        let is_covered = |folder: &&str| counts[folder] > 1 && counts[folder] == totals[folder];
        let glob = |name: &&str| match folders_above(name).find(is_covered) {
            Some(folder) => literal(folder) + "**",
            None => literal(name),
        };
        section(Target::Names, &Vec::from_iter(BTreeSet::from_iter(names.iter().map(glob))), keys)
    });
    Some(Vec::from_iter(sections).join("\n"))
}

fn count_by_folder(names: BTreeSet<&str>) -> BTreeMap<&str, usize> {
    let mut counts = BTreeMap::new();
    for folder in names.into_iter().flat_map(folders_above) {
        *counts.entry(folder).or_default() += 1;
    }
    counts
}
