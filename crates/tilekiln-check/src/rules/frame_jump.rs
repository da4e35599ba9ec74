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

/// With fewer distinct frames than this, one frame that differs is as likely to be a deliberate
/// bob.
const MIN_FRAMES: usize = 4;

pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    // Several animations may play the same frame, which is reported only once.
    let mut reported = HashSet::new();
    for animation in context.catalog.animations.iter() {
        let Some((frame, offset)) = jumping_frame(animation, context) else { continue };
        // A mirror image has no inspection, and is not reported.
        let Some(inspection) = context.inspection_of(frame) else { continue };
        if animation.allow.contains(&Rule::FrameJump) || !reported.insert(frame.index()) {
            continue;
        }
        // `base-off-grid` covers a frame whose base (the diamond it stands on) is off by the same
        // offset.
        let misplacement = inspection.base().and_then(|base| base.misplacement());
        if misplacement == Some(offset) {
            continue;
        }
        let message = format!(
            "the art is {} that of the other frames of `{}`",
            position(offset),
            animation.name
        );
        let help = format!("move the art {}", movement(-offset));
        let diagnostic = Diagnostic::new(Rule::FrameJump, message, help).off_by(offset);
        diagnostics.push(diagnostic.about(inspection, &inspection.artwork.original));
    }
    diagnostics
}

/// Finds the one frame that is offset in an otherwise steady animation, and its offset. Frames are
/// compared by their undersides (the lowest opaque pixel of each column) relative to their anchors,
/// and the last frame leads back to the first.
fn jumping_frame(animation: &Animation, context: &CheckContext) -> Option<(Id<Sprite>, Offset)> {
    let mut seen = HashSet::new();
    let mut frames = Vec::new();
    for &(id, _) in &animation.frames {
        if seen.insert(id.index()) {
            frames.push(id);
        }
    }
    if frames.len() < MIN_FRAMES {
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
