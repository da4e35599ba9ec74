//! Infers the tile size from the bases (floor diamonds) that the sprites have in common.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rayon::prelude::*;
use tilekiln_core::picture::Measurements;
use tilekiln_core::tally::{commonest, grouped};
use tilekiln_runtime::{Footprint, Grid, Size};

use super::{Base, BaseDetection};

/// The fewest sprites that must show a tile size for it to be a candidate.
const MIN_AGREEING: usize = 5;
/// At least one sprite in this many must also show the size, because among thousands of sprites a
/// few look like diamonds by chance.
const SPRITES_PER_AGREEING: usize = 100;
/// How many of each folder's commonest widths are tried.
const WIDTHS_PER_FOLDER: usize = 3;
/// The most sprites of one width that are sampled to find the slope of their edges.
const SAMPLE_SIZE: usize = 48;

/// A possible tile size, with the evidence for it.
struct Candidate {
    tile: Size,
    /// The number of sprites that have a whole, centred base of this size.
    agreeing: usize,
    /// The number of pixel columns that lie on the bases' edges. It breaks ties between close
    /// sizes.
    votes: usize,
}

/// Returns the isometric grid that the sprites are drawn for, or `None` if too few of them agree.
/// Each sprite is given as its folder and its measurements. A base is first taken to be as wide as
/// its canvas, and failing that as wide as the visible pixels.
pub fn infer_grid(sprites: &[(&str, &Measurements)]) -> Option<Grid> {
    let canvas_width = |picture: &Measurements| picture.canvas.width;
    // A diamond's widest row may be 2 px short of its tile.
    let ink_width = |picture: &Measurements| picture.ink.size.width + 1;
    best_tile(sprites, canvas_width).or_else(|| best_tile(sprites, ink_width)).map(Grid::isometric)
}

/// Returns the likeliest tile size, taking `width_of` as the width of each sprite's base.
fn best_tile(
    sprites: &[(&str, &Measurements)],
    width_of: fn(&Measurements) -> i32,
) -> Option<Size> {
    let folders = grouped(sprites.iter().copied());
    let common = folders.into_values().flat_map(|members| {
        let widths = members.iter().map(|art| width_of(art));
        commonest(widths).into_iter().take(WIDTHS_PER_FOLDER)
    });
    let widths: BTreeSet<_> = common.flat_map(|width| [width & !1, (width + 1) & !1]).collect();
    let min_agreeing = MIN_AGREEING.max(sprites.len() / SPRITES_PER_AGREEING);
    let mut candidates = Vec::new();
    for width in widths.into_iter().filter(|width| (8..=2048).contains(width)) {
        let pictures = sprites.iter().map(|&(_, art)| art);
        let pictures: Vec<_> = pictures.filter(|art| (width_of(art) - width).abs() <= 1).collect();
        if let Some(candidate) = best_height(width, &pictures)
            && candidate.agreeing >= min_agreeing
        {
            candidates.push(candidate);
        }
    }
    let rank = |c: &&Candidate| (c.agreeing, c.tile.width % 4 == 0, c.votes);
    let commonest = candidates.iter().max_by_key(rank)?;

    // Upper storeys and roofs are set back from the cell's edge, and may outnumber the ground.
    let width = commonest.tile.width;
    let could_be_ground = |c: &&Candidate| {
        (width * 9 / 8..width * 3 / 2).contains(&c.tile.width)
            && 4 * c.agreeing >= commonest.agreeing
    };
    let best = candidates.iter().filter(could_be_ground).max_by_key(rank).unwrap_or(commonest).tile;

    // Buildings of 2×2 cells may outnumber the ground that they stand on.
    let divides_best = |tile: &Size| {
        let cells = best.width / tile.width;
        Size::new(tile.width * cells, tile.height * cells) == best
    };
    candidates.iter().map(|candidate| candidate.tile).find(divides_best)
}

/// Finds the tile height that best fits `pictures`, whose bases are about `width` pixels wide. It
/// tries the even heights from 2/5 to 3/4 of the width, and takes one that is close to half the
/// width as exactly half.
fn best_height(width: i32, pictures: &[&Measurements]) -> Option<Candidate> {
    let sample = pictures.iter().step_by(pictures.len().div_ceil(SAMPLE_SIZE).max(1));
    let sample = Vec::from_iter(sample.copied());
    let base = |height, canvas| {
        Base::bare(Grid::isometric(Size::new(width, height)), canvas, Footprint::ONE)
    };
    let agrees = |height, picture: &Measurements| {
        let detection = BaseDetection::of(picture, base(height, picture.canvas));
        matches!(detection, BaseDetection::Whole(offset) if offset.x == 0)
    };
    // Only the edge columns of sprites with a whole base count as votes. Otherwise a character's
    // many frames would outvote them with the slope of its feet.
    let votes = |height| -> usize {
        (sample.iter().filter(|picture| agrees(height, picture)))
            .map(|picture| BaseDetection::votes(picture, base(height, picture.canvas)))
            .sum()
    };
    let heights: Vec<_> =
        (width * 2 / 5..=width * 3 / 4).filter(|height| height % 2 == 0).collect();
    let scored = heights.into_par_iter().map(|height| (votes(height), height));
    let (votes, height) =
        scored.max_by_key(|&(votes, height)| (votes, Reverse((2 * height - width).abs())))?;

    let is_two_to_one = width % 4 == 0 && (2 * height - width).abs() <= (width / 32).max(2);
    let height = if is_two_to_one { width / 2 } else { height };
    let agreeing = pictures.par_iter().filter(|picture| agrees(height, picture));
    Some(Candidate { tile: Size::new(width, height), agreeing: agreeing.count(), votes })
}
