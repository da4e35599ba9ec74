//! What `fix` would do about the findings. It is worked out with them, so that none advises `fix`
//! for a file that it would refuse.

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

/// The rules that moving or padding art mends.
const MENDED_BY_EDITS: [Rule; 4] =
    [Rule::ArtMoved, Rule::BaseOffGrid, Rule::ThemeGeometry, Rule::CanvasOffGrid];

/// The rules whose remedies may move art against its anchor.
const MENDED_BY_MOVES: [Rule; 10] = [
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

/// All of an artwork's files are mended, or none.
pub struct Remedy<'a> {
    pub inspection: &'a Inspection<'a>,
    /// Each with the rule that it breaks. Never empty.
    pub faults: Vec<(&'a Drawing, Rule)>,
    pub edits: Result<Vec<(&'a Drawing, Edit)>, ManualFix>,
}

impl Remedy<'_> {
    pub fn mends(&self, rule: Rule) -> bool {
        MENDED_BY_EDITS.contains(&rule) && self.edits.as_ref().is_ok_and(|edits| !edits.is_empty())
    }
}

/// Why an artwork's files are left as they are.
#[derive(Clone)]
pub struct ManualFix {
    pub reason: String,
    /// The keys that clear its findings in place of an edit, if there are any.
    pub keys: Vec<Key>,
    /// The names of other art that must get those keys too, to stay level with it.
    pub followers: Vec<String>,
}

impl From<String> for ManualFix {
    fn from(reason: String) -> Self {
        Self { reason, keys: Vec::new(), followers: Vec::new() }
    }
}

pub(super) fn plan_all<'a>(
    faults: &[FindingOnArt<'a>],
    shared: &SharedOffsets<'a>,
    settings: &Settings,
) -> Vec<Remedy<'a>> {
    let (mut grouped, mut places) = (Vec::new(), HashMap::new());
    for (finding, subject) in
        faults.iter().filter(|(finding, _)| MENDED_BY_EDITS.contains(&finding.rule))
    {
        let Some((inspection, drawing)) =
            subject.and_then(|one| Some((one.inspection?, one.drawing)))
        else {
            continue;
        };
        let place = *places.entry(ptr::from_ref(inspection)).or_insert(grouped.len());
        if place == grouped.len() {
            grouped.push((inspection, Vec::new()));
        }
        grouped[place].1.push((drawing, finding.rule));
    }
    let plan = |(inspection, faults): (&'a Inspection, Vec<_>)| {
        let edits = plan(&FixPlanner { inspection, faults: &faults, settings }, shared);
        Remedy { inspection, faults, edits }
    };
    grouped.into_iter().map(plan).collect()
}

fn plan<'a>(
    planner: &FixPlanner<'a, '_>,
    shared: &SharedOffsets<'a>,
) -> Result<Vec<(&'a Drawing, Edit)>, ManualFix> {
    let moves = planner.moves();
    if moves.iter().any(|moved| moved.is_of_anchor()) {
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
    let keys = shared.keys_for(planner.inspection);
    if !keys.is_empty() && moves.is_empty() {
        let reason = format!(
            "an offset so large, or shared by so many, is likelier to be meant than a slip: set {}",
            Key::list(&keys)
        );
        return Err(ManualFix { reason, keys, followers: shared.followers_of(planner.inspection) });
    }
    let immovable = |(drawing, _): &(&Drawing, Rule)| {
        Some(format!("{} {}", drawing.origin.file, drawing.immovable?))
    };
    let edits = match planner.faults.iter().find_map(immovable) {
        Some(reason) => {
            Err(format!("{reason}, which is never rewritten: move the art in its editor"))
        }
        None => planner.edits(),
    };
    let Artwork { original, channels, .. } = planner.inspection.artwork;
    let edits = edits.and_then(|edits| match channels.first() {
        Some((_, channel)) if edits.iter().any(|(drawing, _)| ptr::eq(*drawing, original)) => Err(
            format!("its channel {} has to match it: move them in an editor", channel.origin.file),
        ),
        _ => Ok(edits),
    });
    edits.map_err(|reason| ManualFix {
        keys: anchor_keys::following_the_art(planner),
        ..reason.into()
    })
}

/// Ends each finding's help with the commands and the settings that are open to it.
pub(super) fn advise(faults: &mut [FindingOnArt], remedies: &[Remedy], settings: &Settings) {
    let edits = HashMap::<_, _>::from_iter(
        remedies.iter().map(|one| (ptr::from_ref(one.inspection), &one.edits)),
    );
    for (finding, subject) in faults {
        let Some((inspection, drawing)) =
            subject.and_then(|one| Some((one.inspection?, one.drawing)))
        else {
            continue;
        };
        // Moving it back would not bring back what is lost.
        let is_clipped =
            |moved: Move| moved.has_clipped() && ptr::eq(moved.picture.drawing, drawing);
        if finding.rule == Rule::BaseOffGrid && inspection.moves().any(is_clipped) {
            finding.help = art_moved::RESTORE.into();
        }
        match edits
            .get(&ptr::from_ref(inspection))
            .filter(|_| MENDED_BY_EDITS.contains(&finding.rule))
        {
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
        } else if MENDED_BY_MOVES.contains(&finding.rule) && inspection.is_accepted() {
            let command = settings.commands.accept(&inspection.artwork.name, None);
            finding.help +=
                &format!("; then run `{command}` if that has moved the art or its anchor");
        }
    }
}
