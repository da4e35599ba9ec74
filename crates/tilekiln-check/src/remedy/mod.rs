//! Plans what `fix` would do about the findings. The plan is made along with the report, so that no
//! finding advises `fix` for a file that `fix` would refuse.
//!
//! An artwork is a sprite or a terrain's sheet, and its drawings are its original picture and the
//! themes' replacements for it.

mod anchor_keys;
mod edit;

pub use edit::Edit;

use std::collections::HashMap;
use std::ptr;

use tilekiln_core::finding::Rule;
use tilekiln_model::catalog::{Artwork, Drawing};
use tilekiln_model::config::{Key, Settings};

use crate::checked::FindingOnArt;
use crate::rules::art_moved;
use crate::shared_offset::SharedOffsets;
use crate::{Inspection, Move};
use edit::FixPlanner;

/// The rules that `fix` can satisfy by moving or padding art.
const FIXED_BY_EDITS: [Rule; 4] =
    [Rule::ArtMoved, Rule::BaseOffGrid, Rule::ThemeGeometry, Rule::CanvasOffGrid];

/// The rules whose advice may move art relative to its anchor, so that it must be accepted into the
/// lock file again.
const FIXED_BY_MOVES: [Rule; 10] = [
    Rule::AnchorOffArt,
    Rule::AnchorOffCentre,
    Rule::AxisOffAnchor,
    Rule::BaseMissing,
    Rule::BaseOverhang,
    Rule::BaseSuspect,
    Rule::FrameJump,
    Rule::OddWidth,
    Rule::PieceOffBase,
    Rule::ThemeGeometry,
];

/// The plan for one artwork. Either all of its files are fixed, or none.
pub struct Remedy<'a> {
    pub inspection: &'a Inspection<'a>,
    /// The faulty drawings, each with the rule that it breaks. Never empty.
    pub faults: Vec<(&'a Drawing, Rule)>,
    /// The edits that `fix` would make, or why it would make none.
    pub edits: Result<Vec<(&'a Drawing, Edit)>, ManualFix>,
}

impl Remedy<'_> {
    /// Whether `fix` would edit the artwork to satisfy `rule`.
    pub fn mends(&self, rule: Rule) -> bool {
        FIXED_BY_EDITS.contains(&rule) && self.edits.as_ref().is_ok_and(|edits| !edits.is_empty())
    }
}

/// Why `fix` leaves an artwork's files alone, and what the user can set instead.
#[derive(Clone)]
pub struct ManualFix {
    pub reason: String,
    /// The settings keys that clear the findings without an edit. May be empty.
    pub keys: Vec<Key>,
    /// The names of other art that must get the same keys, to stay vertically aligned with this
    /// artwork.
    pub followers: Vec<String>,
}

impl From<String> for ManualFix {
    fn from(reason: String) -> Self {
        Self { reason, keys: Vec::new(), followers: Vec::new() }
    }
}

/// Plans a remedy for each artwork that breaks a rule which `fix` handles, in the findings' order.
pub(super) fn plan_all<'a>(
    findings: &[FindingOnArt<'a>],
    shared: &SharedOffsets<'a>,
    settings: &Settings,
) -> Vec<Remedy<'a>> {
    let (mut grouped, mut indices) = (Vec::new(), HashMap::new());
    for (finding, subject) in
        findings.iter().filter(|(finding, _)| FIXED_BY_EDITS.contains(&finding.rule))
    {
        let Some((inspection, drawing)) =
            subject.and_then(|subject| Some((subject.inspection?, subject.drawing)))
        else {
            continue;
        };
        let index = *indices.entry(ptr::from_ref(inspection)).or_insert(grouped.len());
        if index == grouped.len() {
            grouped.push((inspection, Vec::new()));
        }
        grouped[index].1.push((drawing, finding.rule));
    }
    let mut remedies = Vec::new();
    for (inspection, faults) in grouped {
        let edits = plan(&FixPlanner { inspection, faults: &faults, settings }, shared);
        remedies.push(Remedy { inspection, faults, edits });
    }
    remedies
}

/// Returns the edits for one artwork, or why it has to be fixed by hand.
fn plan<'a>(
    planner: &FixPlanner<'a, '_>,
    shared: &SharedOffsets<'a>,
) -> Result<Vec<(&'a Drawing, Edit)>, ManualFix> {
    let moves = planner.moves();
    if moves.iter().any(|moved| moved.is_anchor_change()) {
        return Err("its anchor has changed, and not its art: undo that, or accept it"
            .to_owned()
            .into());
    }
    if moves.iter().any(|moved| moved.has_clipped()) {
        return Err("the canvas's edge has cut part of it off: restore the file".to_owned().into());
    }
    if moves.iter().any(|moved| moved.tile.is_some()) {
        return Err("only some tiles of its sheet have moved: move them back in an editor"
            .to_owned()
            .into());
    }
    // Empty unless the base's offset seems deliberate.
    let keys = shared.keys_for(planner.inspection);
    if !keys.is_empty() && moves.is_empty() {
        let reason = format!(
            "an offset so large, or shared by so many, is likelier to be meant than a slip: set {}",
            Key::list(&keys)
        );
        return Err(ManualFix { reason, keys, followers: shared.followers_of(planner.inspection) });
    }
    // `immovable` says why a drawing's file can't be edited, if it can't.
    let immovable = |(drawing, _): &(&Drawing, Rule)| {
        Some(format!("{} {}", drawing.origin.file, drawing.immovable?))
    };
    let edits = match planner.faults.iter().find_map(immovable) {
        Some(reason) => {
            Err(format!("{reason}, which is never rewritten: move the art in its editor"))
        }
        None => planner.edits(),
    };
    // A channel is a companion picture, such as a normal map, which must stay aligned with the
    // original.
    let Artwork { original, channels, .. } = planner.inspection.artwork;
    let edits = edits.and_then(|edits| match channels.first() {
        Some((_, channel)) if edits.iter().any(|(drawing, _)| ptr::eq(*drawing, original)) => Err(
            format!("its channel {} has to match it: move them in an editor", channel.origin.file),
        ),
        _ => Ok(edits),
    });
    edits.map_err(|reason| ManualFix {
        keys: anchor_keys::move_anchor_to_art(planner),
        ..reason.into()
    })
}

/// Appends to each finding's help the commands and settings that would clear it.
pub(super) fn advise(findings: &mut [FindingOnArt], remedies: &[Remedy], settings: &Settings) {
    let edits = HashMap::<_, _>::from_iter(
        remedies.iter().map(|remedy| (ptr::from_ref(remedy.inspection), &remedy.edits)),
    );
    for (finding, subject) in findings {
        let Some((inspection, drawing)) =
            subject.and_then(|subject| Some((subject.inspection?, subject.drawing)))
        else {
            continue;
        };
        // Moving clipped art back would not restore the pixels that were cut off.
        let is_clipped =
            |moved: Move| moved.has_clipped() && ptr::eq(moved.picture.drawing, drawing);
        if finding.rule == Rule::BaseOffGrid && inspection.moves().any(is_clipped) {
            finding.help = art_moved::RESTORE.into();
        }
        let planned = if FIXED_BY_EDITS.contains(&finding.rule) {
            edits.get(&ptr::from_ref(inspection))
        } else {
            None
        };
        match planned {
            Some(Ok(edits)) if edits.iter().any(|(edited, _)| ptr::eq(*edited, drawing)) => {
                finding.help += &format!(", or run `{}`", settings.commands.plain("fix"));
            }
            Some(Err(ManualFix { keys, .. })) if !keys.is_empty() && finding.offset.is_some() => {
                finding.help += &format!(", or set {} for it", Key::list(keys));
            }
            _ => {}
        }

        if finding.rule == Rule::ArtMoved {
            finding.help += &format!(
                "; if the move is meant, run `{}`",
                inspection.accept_command(drawing, settings)
            );
        } else if FIXED_BY_MOVES.contains(&finding.rule) && inspection.is_accepted() {
            let command = settings.commands.accept(&inspection.artwork.name, None);
            finding.help +=
                &format!("; then run `{command}` if that has moved the art or its anchor");
        }
    }
}
