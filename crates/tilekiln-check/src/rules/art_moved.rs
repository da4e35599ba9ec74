//! `art-moved`: a picture no longer stands where it did when it was accepted.
//!
//! Accepting a picture records in the lock file where it stands relative to its anchor.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::wording::{movement, position};

use crate::subject::About;
use crate::{CheckContext, Move};

/// The help for art that a move has pushed partly off its canvas.
pub const RESTORE: &str = "restore the file, since the canvas's edge has cut part of it off";

pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for inspection in &context.inspections {
        for moved in inspection.moves() {
            diagnostics.push(describe(moved).about(inspection, moved.picture.drawing));
        }
    }
    diagnostics
}

/// Words one move. Its `tile` is `None` for a sprite, and for a sheet whose tiles all moved alike.
fn describe(moved: Move) -> Diagnostic {
    let Move { picture, accepted, offset, tile } = moved;
    let art = match tile {
        Some([column, row]) => format!("the tile in column {}, row {}", column + 1, row + 1),
        None => "the art".into(),
    };
    let mut message = format!("{art} is {} where it was accepted", position(offset));
    if accepted.sprite != picture.key.sprite {
        message += &format!(" as `{}`", accepted.sprite);
    }
    let [before, now] = [accepted.anchor, picture.anchor].map(<[i32; 2]>::from);
    let help = if moved.is_anchor_change() {
        message += &format!(", since its anchor has gone from {before:?} to {now:?}");
        "undo the change to its settings or its pivot".into()
    } else if moved.has_clipped() {
        RESTORE.into()
    } else if accepted.canvas != picture.art.canvas {
        message +=
            &format!(", on a canvas that was {} px and is {}", accepted.canvas, picture.art.canvas);
        format!("move {art} {} against its anchor", movement(-offset))
    } else {
        format!("move {art} {}", movement(-offset))
    };
    Diagnostic::new(Rule::ArtMoved, message, help).off_by(offset)
}
