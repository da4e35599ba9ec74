//! Chooses the pieces that a cell shows, for a terrain whose pieces are drawn as they are.
//!
//! A mask has a bit for each direction in which the terrain continues, clockwise from north.

use std::collections::BTreeSet;

use tilekiln_runtime::BlobMask;

use super::Joins;

/// The pieces to draw for each of the 256 masks.
#[derive(Debug)]
pub struct PieceChoice {
    /// For each mask, the masks of its pieces, or `None` if the pieces can't draw it.
    pub by_mask: Vec<Option<Vec<u8>>>,
    /// The masks that need a piece of their own.
    pub missing: Vec<u8>,
}

impl PieceChoice {
    /// `drawn` holds the mask of each piece that the artist drew.
    pub fn new(joins: Joins, drawn: &BTreeSet<u8>) -> Self {
        let counted = match joins {
            // An overlay of roads with no diagonal pieces does not join diagonally.
            Joins::Overlay => drawn.iter().fold(0, |all, mask| all | mask),
            _ => joins.directions().iter().fold(0, |all, (_, bit)| all | bit),
        };
        let (mut by_mask, mut missing) = (Vec::<Option<Vec<u8>>>::new(), Vec::new());
        for mask in 0..=u8::MAX {
            let relevant = match joins {
                Joins::Blob => BlobMask::from_raw(mask).bits(),
                _ => mask & counted,
            };
            // Every part of a mask is a smaller number, so its pieces are chosen already.
            let pieces = if relevant != mask {
                by_mask[usize::from(relevant)].clone()
            } else if drawn.contains(&mask) {
                Some(vec![mask])
            } else if joins == Joins::Overlay {
                fewest_overlays(mask, drawn, &by_mask)
            } else {
                None
            };
            // Once the smallest overlays are drawn, the larger ones follow from them.
            let is_needed = joins != Joins::Overlay || mask.count_ones() <= 1;
            if pieces.is_none() && relevant == mask && is_needed {
                missing.push(mask);
            }
            by_mask.push(pieces);
        }
        Self { by_mask, missing }
    }
}

/// Returns the fewest `drawn` pieces that have exactly the directions of `mask` between them. `smaller`
/// has the pieces for every smaller mask.
fn fewest_overlays(mask: u8, drawn: &BTreeSet<u8>, smaller: &[Option<Vec<u8>>]) -> Option<Vec<u8>> {
    let mut choices = Vec::new();
    for &piece in drawn {
        let is_part_of_mask = piece != 0 && piece & !mask == 0;
        if is_part_of_mask && let Some(rest) = &smaller[usize::from(mask & !piece)] {
            choices.push([&[piece], &rest[..]].concat());
        }
    }
    choices.into_iter().min_by_key(Vec::len)
}
