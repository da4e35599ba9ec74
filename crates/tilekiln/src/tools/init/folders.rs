//! What the sprites of each folder have in common: their footprint, their margin, and whether all
//! of them fill a base.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rayon::prelude::*;
use tilekiln_runtime::{Footprint, Grid};

use super::Specimen;
use crate::base::{Base, BaseDetection};
use crate::picture::Measurements;

/// The most cells along x and y together that are tried.
const MOST_CELLS: i32 = 24;

/// Where the bases of some files are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Footing {
    pub footprint: Footprint,
    /// From the canvas's bottom up to the tip. An outer outline makes it negative.
    pub margin: i32,
}

#[derive(Clone, Debug)]
pub struct Folder {
    /// From `assets/`, with its last `/`.
    pub path: String,
    pub sprites: usize,
    pub with_base: usize,
    /// That of most of its bases.
    pub footing: Option<Footing>,
    /// The files that stand on other cells than most.
    pub exceptions: Vec<(Footing, Vec<String>)>,
}

pub fn survey(specimens: &[Specimen], grid: Grid) -> Vec<Folder> {
    let survey_folder = |(path, members): (&str, Vec<&Specimen>)| {
        let footings: Vec<_> =
            members.par_iter().map(|specimen| footing(specimen.art, grid)).collect();
        let found: Vec<_> =
            members.iter().zip(footings).filter_map(|(a, f)| Some((a, f?))).collect();
        let footprints = commonest(found.iter().map(|(_, footing)| footing.footprint));
        let mut groups = footprints.into_iter().map(|footprint| {
            let group = found.iter().filter(|(_, footing)| footing.footprint == footprint);
            let margin = commonest(group.clone().map(|(_, footing)| footing.margin))[0];
            let files = group.map(|(specimen, _)| specimen.path.to_owned());
            (Footing { footprint, margin }, files.collect())
        });
        Folder {
            path: path.to_owned(),
            sprites: members.len(),
            with_base: found.len(),
            footing: groups.next().map(|(footing, _)| footing),
            exceptions: groups.collect(),
        }
    };
    by_folder(specimens).into_iter().map(survey_folder).collect()
}

fn footing(art: &Measurements, grid: Grid) -> Option<Footing> {
    let most = (2 * (art.canvas.width + 2) / grid.tile.width).clamp(2, MOST_CELLS);
    let mut footprints =
        (2..=most).flat_map(|sum| (1..sum).map(move |x| Footprint::new(x, sum - x)));
    footprints.find_map(|footprint| {
        match BaseDetection::of(art, Base::bare(grid, art.canvas, footprint)) {
            // Far off centre, it is the corner of something larger.
            BaseDetection::Whole(offset) if offset.x.abs() <= grid.tile.width / 8 => {
                Some(Footing { footprint, margin: -offset.y })
            }
            _ => None,
        }
    })
}

pub fn by_folder<'a>(specimens: &'a [Specimen]) -> BTreeMap<&'a str, Vec<&'a Specimen<'a>>> {
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for specimen in specimens {
        let path = specimen.path;
        folders
            .entry(&path[..path.rfind('/').map_or(0, |slash| slash + 1)])
            .or_default()
            .push(specimen);
    }
    folders
}

/// The distinct values, the commonest first; of equals, the least.
pub fn commonest<T: Ord + Copy>(values: impl Iterator<Item = T>) -> Vec<T> {
    let mut counts = BTreeMap::new();
    values.for_each(|value| *counts.entry(value).or_insert(0) += 1);
    let mut distinct: Vec<_> = counts.keys().copied().collect();
    distinct.sort_by_key(|value| Reverse(counts[value]));
    distinct
}
