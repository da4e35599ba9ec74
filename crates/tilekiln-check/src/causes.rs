//! Groups findings by their likely cause, and suggests the setting that clears each group.
//!
//! An artwork is a sprite or a terrain's sheet. A base is the diamond that art stands on. It is
//! whole if it is found in the pixels at the size that the settings expect.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ptr;

use tilekiln_core::finding::{Finding, Level, Rule};
use tilekiln_core::names::{folder_of, folders_above};
use tilekiln_core::tally::grouped;
use tilekiln_core::wording::{counted, position};
use tilekiln_model::base::{BaseDetection, BaseMode, infer_grid};
use tilekiln_model::config::writing::{literal, section};
use tilekiln_model::config::{Key, Target};
use tilekiln_runtime::Size;

use crate::rules::{base_missing, base_overhang};
use crate::{BaseAnalysis, Checked, Inspection, Move, Remedy};

/// The rules that a wrong `tile` size in the settings breaks.
const TILE_SIZE_RULES: [Rule; 6] = [
    Rule::BaseMissing,
    Rule::BaseSuspect,
    Rule::BaseOffGrid,
    Rule::BaseOverhang,
    Rule::CanvasOffGrid,
    Rule::OddWidth,
];

/// A group of findings that have the same likely cause.
pub struct Cause {
    /// The highest severity among the findings.
    pub level: Level,
    /// A sentence that states the cause. `None` if the findings have only their rule in common.
    pub title: Option<String>,
    /// The findings' indices in the report, the worst first.
    pub findings: Vec<usize>,
    /// The setting that would clear the findings, if there is one.
    pub setting: Option<Setting>,
    /// Whether `fix` would repair any of the findings. Always `false` for a cause with a title.
    pub is_mendable: bool,
    /// The names of the sprites to accept, if they have all moved alike, and that would clear the
    /// findings and approve nothing else.
    pub moved: Vec<String>,
}

/// TOML text to put in the settings file.
pub enum Setting {
    /// The `tile` line for `[grid]`.
    Tile(String),
    /// Sections to append that describe the art correctly.
    Sections(String),
    /// Sections to append that only turn the rule off for the art.
    Waiver(String),
}

/// The likely cause of a finding, by which findings are grouped.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Diagnosis {
    /// The art fits a tile of this width and height, not the one in the settings.
    OtherTile([i32; 2]),
    /// The settings lack some keys. The string is the cause's title.
    MissingKeys(String),
    /// The anchors of several sprites have been changed, which moves their art by this offset.
    NewAnchor([i32; 2]),
    Unknown(Rule, Level),
}

/// One finding, with the settings keys that would clear it for its artwork.
struct Case<'a> {
    /// The finding's index in the report.
    index: usize,
    inspection: Option<&'a Inspection<'a>>,
    keys: Option<Vec<Key>>,
    /// The names of other art that must get the same keys, to stay vertically aligned with this
    /// artwork.
    followers: &'a [String],
}

impl<'a> Checked<'a> {
    /// Groups all findings by cause. The causes are sorted by severity and then by size, highest
    /// first.
    pub fn causes(&'a self) -> Vec<Cause> {
        let findings = &self.report.findings;
        if findings.is_empty() {
            return Vec::new();
        }
        let remedies = HashMap::<_, _>::from_iter(
            self.remedies.iter().map(|remedy| (ptr::from_ref(remedy.inspection), remedy)),
        );
        let remedy_of = |inspection: Option<&Inspection<'a>>| {
            remedies.get(&ptr::from_ref(inspection?)).copied()
        };
        let tile = self.inferred_tile_size();
        let anchor_changes =
            grouped(findings.iter().zip(&self.drawings).filter_map(|(finding, subject)| {
                Some((anchor_change(finding, (*subject)?.inspection)?, ()))
            }));
        let mut cases = Vec::new();
        for (index, (finding, subject)) in findings.iter().zip(&self.drawings).enumerate() {
            let inspection = subject.and_then(|subject| subject.inspection);
            let remedy = remedy_of(inspection);
            let (diagnosis, keys) = if let Some(tile) = tile
                && TILE_SIZE_RULES.contains(&finding.rule)
            {
                (Diagnosis::OtherTile(tile.into()), None)
            } else if let Some(offset) = anchor_change(finding, inspection)
                && anchor_changes[&offset].len() > 1
            {
                (Diagnosis::NewAnchor(offset), None)
            } else if let Some(analysis) = inspection.and_then(Inspection::base)
                && let Some((title, keys)) = missing_keys(finding, analysis, remedy)
            {
                (Diagnosis::MissingKeys(title), Some(keys))
            } else {
                (Diagnosis::Unknown(finding.rule, finding.level), waiver(finding.rule))
            };
            let followers = match (&diagnosis, remedy.map(|remedy| &remedy.edits)) {
                (Diagnosis::MissingKeys(_), Some(Err(manual_fix))) => &manual_fix.followers[..],
                _ => &[],
            };
            cases.push((diagnosis, Case { index, inspection, keys, followers }));
        }

        let totals =
            count_by_folder(self.context.inspections.iter().map(Inspection::public_name).collect());
        let mut causes = Vec::new();
        for (diagnosis, mut cases) in grouped(cases.into_iter()) {
            cases.sort_by_key(|case| Reverse(findings[case.index].level));
            let mut moved = Vec::new();
            let (title, setting) = match diagnosis {
                Diagnosis::NewAnchor(offset) => {
                    moved.extend(
                        cases.iter().filter_map(|case| Some(case.inspection?.artwork.name.clone())),
                    );
                    moved.dedup();
                    let (count, place) = (counted(moved.len(), "sprite"), position(offset.into()));
                    (Some(format!("A new anchor puts {count} {place} the accepted place")), None)
                }
                Diagnosis::OtherTile(tile @ [width, height]) => (
                    Some(format!(
                        "The bases fit a tile of {width}×{height} px, and not the grid's"
                    )),
                    Some(Setting::Tile(format!("tile = {tile:?}\n"))),
                ),
                Diagnosis::MissingKeys(title) => {
                    (Some(title), sections(&cases, &totals).map(Setting::Sections))
                }
                Diagnosis::Unknown(..) => (None, sections(&cases, &totals).map(Setting::Waiver)),
            };
            let is_mendable = |case: &Case<'a>| {
                remedy_of(case.inspection)
                    .is_some_and(|remedy| remedy.mends(findings[case.index].rule))
            };
            causes.push(Cause {
                level: findings[cases[0].index].level,
                is_mendable: title.is_none() && cases.iter().any(is_mendable),
                findings: cases.iter().map(|case| case.index).collect(),
                title,
                setting,
                moved,
            });
        }
        causes.sort_by_key(|cause| Reverse((cause.level, cause.findings.len())));
        causes
    }

    /// The tile size that the art's bases suggest, if it differs from the configured one. `None`
    /// unless more art breaks the rules about bases than is verified, and enough of the art agrees. A
    /// tile that is near the right one may verify a few sprites by chance.
    fn inferred_tile_size(&self) -> Option<Size> {
        let is_about_base = |finding: &&Finding| TILE_SIZE_RULES.contains(&finding.rule);
        if self.report.findings.iter().filter(is_about_base).count()
            <= 4 * self.report.summary.verified
        {
            return None;
        }
        let grid = self.context.settings.grid?;
        let bases = self.context.inspections.iter().filter_map(Inspection::base);
        let art =
            Vec::from_iter(bases.map(|base| (folder_of(&base.drawing.origin.file), &*base.art)));
        let tile = infer_grid(&art)?.tile;
        // Beside art that is verified, bases of several whole cells are those of large buildings.
        let is_building = self.report.summary.verified > 0 && tile.width % grid.tile.width == 0;
        (tile != grid.tile && !is_building).then_some(tile)
    }
}

/// Returns how far a change of its anchor has moved the art of an `art-moved` finding. `None` if the
/// artwork has moved for any other reason too.
fn anchor_change(finding: &Finding, inspection: Option<&Inspection>) -> Option<[i32; 2]> {
    let is_only_cause =
        finding.rule == Rule::ArtMoved && inspection?.moves().all(Move::is_anchor_change);
    is_only_cause.then_some(finding.offset?.into())
}

/// Guesses which settings an artwork lacks. Returns the cause's title and the keys to add.
fn missing_keys(
    finding: &Finding,
    analysis: &BaseAnalysis,
    remedy: Option<&Remedy>,
) -> Option<(String, Vec<Key>)> {
    // A remedy (the plan for `fix`) that makes no edits may offer settings keys instead.
    let meant_offset = || {
        let keys = &remedy?.edits.as_ref().err()?.keys;
        if keys.is_empty() {
            return None;
        }
        let offset = analysis.misplacement()?;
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
            // The base is whole with another footprint, which need not cure the canvas.
            if base_missing::footprint_found(analysis).is_some() {
                return None;
            }
            without_base(analysis)
        }
        Rule::BaseMissing | Rule::BaseSuspect => without_base(analysis),
        Rule::BaseOverhang => {
            let levels = base_overhang::levels_for(analysis, finding.offset?.y);
            Some(("The art hangs below its base, and may be sunken".into(), vec![levels]))
        }
        _ => None,
    }
}

/// Guesses why art has no whole base. Returns the cause's title and the keys to add.
fn without_base(analysis: &BaseAnalysis) -> Option<(String, Vec<Key>)> {
    if let Some(cells @ [x, y]) = base_missing::footprint_found(analysis) {
        Some((format!("The base is that of {x}×{y} cells"), vec![Key::Footprint(cells)]))
    } else if analysis.is_terrain() || analysis.art.is_blank() || base_missing::is_sheet(analysis) {
        None
    } else if analysis.likely_footprint.is_some() {
        Some((
            "The art stands on several cells, and does not fill them".into(),
            base_missing::prop_keys(analysis),
        ))
    } else if analysis.art.fills_canvas {
        Some((
            "The art fills its canvas, as an icon or a backdrop does".into(),
            vec![Key::Base(BaseMode::None)],
        ))
    } else {
        Some((
            "The art has no whole base, as a prop or a character has none".into(),
            base_missing::prop_keys(analysis),
        ))
    }
}

/// The keys that waive `rule`. `None` if it can't be waived, or if `accept` clears it.
fn waiver(rule: Rule) -> Option<Vec<Key>> {
    let is_offered = rule.can_be_waived() && !rule.is_cleared_by_accepting();
    is_offered.then(|| vec![Key::Allow(vec![rule])])
}

/// Writes the TOML sections that give each case its keys, with a glob where a whole folder needs
/// the same keys. `totals` counts all the names in each folder. `None` unless every case has keys.
fn sections(cases: &[Case], totals: &BTreeMap<&str, usize>) -> Option<String> {
    let mut named = Vec::new();
    for case in cases {
        let (keys, name) = (case.keys.as_ref()?, case.inspection?.public_name());
        named.push((keys, name));
        for follower in case.followers {
            named.push((keys, follower.as_str()));
        }
    }
    let sections = grouped(named.into_iter()).into_iter().map(|(keys, names)| {
        let counts = count_by_folder(names.iter().copied().collect());
        let is_covered = |folder: &&str| counts[folder] > 1 && counts[folder] == totals[folder];
        // Use the outermost folder that is covered. `literal` escapes glob characters.
        let glob = |name: &&str| match folders_above(name).find(is_covered) {
            Some(folder) => literal(folder) + "**",
            None => literal(name),
        };
        section(Target::Names, &Vec::from_iter(BTreeSet::from_iter(names.iter().map(glob))), keys)
    });
    Some(Vec::from_iter(sections).join("\n"))
}

/// Counts the names under each folder, including its subfolders.
fn count_by_folder(names: BTreeSet<&str>) -> BTreeMap<&str, usize> {
    let mut counts = BTreeMap::new();
    for folder in names.into_iter().flat_map(folders_above) {
        *counts.entry(folder).or_default() += 1;
    }
    counts
}
