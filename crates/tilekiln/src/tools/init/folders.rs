//! What the sprites of each folder have in common: their footprint, their margin, and whether all
//! of them fill a base.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rayon::prelude::*;
use tilekiln_runtime::{Footprint, Grid};

use crate::check::Sighting;
use crate::load::Asset;
use crate::picture::Picture;
use crate::stance::Base;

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

pub fn survey(assets: &[Asset], grid: Grid) -> Vec<Folder> {
    let survey_folder = |(path, members): (&str, Vec<&Asset>)| {
        let footings: Vec<_> = members.par_iter().map(|a| footing(a.picture(), grid)).collect();
        let found: Vec<_> =
            members.iter().zip(footings).filter_map(|(a, f)| Some((a, f?))).collect();
        let footprints = commonest(found.iter().map(|(_, footing)| footing.footprint));
        let mut groups = footprints.into_iter().map(|footprint| {
            let group = found.iter().filter(|(_, footing)| footing.footprint == footprint);
            let margin = commonest(group.clone().map(|(_, footing)| footing.margin))[0];
            let files = group.map(|(asset, _)| asset.original.source.relative.clone());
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
    by_folder(assets).into_iter().map(survey_folder).collect()
}

fn footing(picture: &Picture, grid: Grid) -> Option<Footing> {
    let most = (2 * (picture.canvas().width + 2) / grid.tile.width).clamp(2, MOST_CELLS);
    let mut footprints =
        (2..=most).flat_map(|sum| (1..sum).map(move |x| Footprint::new(x, sum - x)));
    footprints.find_map(|footprint| {
        match Sighting::of(picture, Base::bare(grid, picture.canvas(), footprint)) {
            // Far off centre, it is the corner of something larger.
            Sighting::Whole(offset) if offset.x.abs() <= grid.tile.width / 8 => {
                Some(Footing { footprint, margin: -offset.y })
            }
            _ => None,
        }
    })
}

pub fn by_folder<'a>(assets: &'a [Asset]) -> BTreeMap<&'a str, Vec<&'a Asset<'a>>> {
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for asset in assets {
        let path = &asset.original.source.relative;
        folders
            .entry(&path[..path.rfind('/').map_or(0, |slash| slash + 1)])
            .or_default()
            .push(asset);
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
