//! `piece-off-base`: a terrain's tile is shifted relative to its other tiles.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::wording::{movement, position};

use crate::CheckContext;
use crate::edges::FlawKind;

pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    context.check_tiles(|flawed| {
        let FlawKind::Moved(offset) = flawed.kind else { return None };
        let (tile, terrain) = (&flawed.tile.name, &flawed.terrain.name);
        let message = format!("{tile} is {} the other tiles of `{terrain}`", position(offset));
        Some(
            Diagnostic::new(
                Rule::PieceOffBase,
                message,
                format!("move its art {}", movement(-offset)),
            )
            .off_by(offset),
        )
    })
}
