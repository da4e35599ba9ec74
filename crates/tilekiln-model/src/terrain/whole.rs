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
        let alone = |mask: u8| drawn.contains(&mask).then(|| vec![mask]);
        let (mut by_mask, mut missing) = (Vec::<Option<Vec<u8>>>::new(), Vec::new());
        for mask in 0..=u8::MAX {
            // Every part of a mask is a smaller number, so its pieces are chosen already.
            let of_part = |part: u8| by_mask[usize::from(part)].clone();
            let relevant = match joins {
                Joins::Blob => BlobMask::from_raw(mask).bits(),
                _ => mask & counted,
            };
            let parts = || drawn.iter().filter(move |&&piece| piece != 0 && piece & !mask == 0);
            let pieces = match alone(mask) {
                _ if relevant != mask => of_part(relevant),
                None if joins == Joins::Overlay => parts()
                    .filter_map(|&piece| Some([vec![piece], of_part(mask & !piece)?].concat()))
                    .min_by_key(Vec::len),
                pieces => pieces,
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
