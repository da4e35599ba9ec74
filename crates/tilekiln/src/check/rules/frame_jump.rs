#![doc = include_str!("frame_jump.md")]

use std::collections::HashSet;

use tilekiln_runtime::Offset;

use super::{Complaint, Evidence, Violation};
use crate::base::{Motion, Underside};
use crate::finding::Rule;
use crate::model::{Animation, Id, Sprite};
use crate::wording::{movement, position};

/// With fewer, one frame that differs is as likely to be a bob.
const LEAST_FRAMES: usize = 4;

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    // Several animations may play one frame.
    let mut reported = HashSet::new();
    let violation = |animation: &Animation| {
        let (frame, offset) = jumping_frame(animation, evidence)?;
        let inspection =
            evidence.inspection_of(frame).filter(|_| reported.insert(frame.index()))?;
        if inspection.base().and_then(|base| base.misplacement()) == Some(offset) {
            return None;
        }
        let message = format!(
            "the art is {} that of the other frames of `{}`",
            position(offset),
            animation.name
        );
        let complaint = Complaint::new(message, format!("move the art {}", movement(-offset)));
        let violation = complaint.off_by(offset).about(inspection, &inspection.artwork.original);
        (!animation.allow.contains(&Rule::FrameJump)).then_some(violation)
    };
    evidence.animations.iter().filter_map(violation).collect()
}

fn jumping_frame(animation: &Animation, evidence: &Evidence) -> Option<(Id<Sprite>, Offset)> {
    let mut seen = HashSet::new();
    let frames = Vec::from_iter(
        animation.frames.iter().map(|&(id, _)| id).filter(|id| seen.insert(id.index())),
    );
    if frames.len() < LEAST_FRAMES {
        return None;
    }
    let underside = |frame: usize| {
        let sprite = &evidence.sprites[frames[frame % frames.len()]];
        Underside::of(
            &sprite.artwork.original.measurements,
            sprite.anchoring(evidence.settings.grid).anchor,
        )
    };
    let motion = |from: usize, to: usize| underside(from).motion_to(&underside(to));

    // A jump is one step away and one step back, and there must be no other.
    let steps = (0..frames.len()).map(|frame| (frame, motion(frame, frame + 1)));
    let unsteady = Vec::from_iter(steps.filter(|(_, motion)| *motion != Motion::InPlace).take(3));
    let (before, away, back) = match unsteady[..] {
        [(first, away), (second, back)] if second == first + 1 => (first, away, back),
        [(0, back), (last, away)] if last == frames.len() - 1 => (last, away, back),
        _ => return None,
    };
    let Motion::Moved(offset) = away else { return None };
    (back == Motion::Moved(-offset)).then(|| (frames[(before + 1) % frames.len()], offset))
}
