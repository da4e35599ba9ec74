#![doc = include_str!("base_off_grid.md")]

use tilekiln_runtime::Offset;

use super::{Complaint, Evidence, Violation};
use crate::wording::{movement, position};

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    evidence.judge_bases(|analysis| {
        let offset = analysis.misplacement()?;
        if offset == Offset::ZERO {
            return None;
        }
        let (base, art) = match analysis.is_terrain() {
            true => ("the fill tile's base", "the art of each tile"),
            false => ("the base", "the art"),
        };
        let message = format!("{base} is {} its place", position(offset));
        let otherwise = match analysis.anchor_found().filter(|_| !analysis.is_placed_by_canvas()) {
            Some(at) => format!(", or put its pivot or `anchor` at [{}, {}]", at.x, at.y),
            None => analysis.or_run_fix().into(),
        };
        let help = format!("move {art} {}{otherwise}", movement(-offset));
        Some(Complaint::new(message, help).off_by(offset))
    })
}
