//! `frame-jump`: one frame of an animation stands apart from all the others.

use std::collections::HashSet;

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::wording::{movement, position};
use tilekiln_model::base::{Motion, Underside};
use tilekiln_model::catalog::{Animation, Id, Sprite};
use tilekiln_runtime::Offset;

use crate::CheckContext;
use crate::subject::About;

/// With fewer, one frame that differs is as likely to be a bob.
const LEAST_FRAMES: usize = 4;

pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    // Several animations may play one frame.
    let mut reported = HashSet::new();
    let diagnostic = |animation: &Animation| {
        let (frame, offset) = jumping_frame(animation, context)?;
        let inspection = context.inspection_of(frame).filter(|_| reported.insert(frame.index()))?;
        if inspection.base().and_then(|base| base.misplacement()) == Some(offset) {
            return None;
        }
        let message = format!(
            "the art is {} that of the other frames of `{}`",
            position(offset),
            animation.name
        );
        let diagnostic = Diagnostic::new(
            Rule::FrameJump,
            message,
            format!("move the art {}", movement(-offset)),
        );
        let diagnostic = diagnostic.off_by(offset).about(inspection, &inspection.artwork.original);
        (!animation.allow.contains(&Rule::FrameJump)).then_some(diagnostic)
    };
    context.catalog.animations.iter().filter_map(diagnostic).collect()
}

fn jumping_frame(animation: &Animation, context: &CheckContext) -> Option<(Id<Sprite>, Offset)> {
    let mut seen = HashSet::new();
    let frames = Vec::from_iter(
        animation.frames.iter().map(|&(id, _)| id).filter(|id| seen.insert(id.index())),
    );
    if frames.len() < LEAST_FRAMES {
        return None;
    }
    let underside = |frame: usize| {
        let sprite = &context.catalog.sprites[frames[frame % frames.len()]];
        Underside::of(
            &sprite.artwork.original.measurements,
            sprite.anchoring(context.settings.grid).anchor,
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
