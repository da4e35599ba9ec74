//! The project's Tiled maps, and the grid that they are on.

use std::ops::RangeInclusive;
use std::sync::atomic::AtomicUsize;

use tilekiln_core::names::{composed, folded, split_extension};
use tilekiln_core::tally::commonest;
use tilekiln_import::formats::read_map;
use tilekiln_import::scan::{Format, FoundFile};
use tilekiln_model::config::writing::literal;
use tilekiln_runtime::Grid;

use super::draft::Draft;
use super::survey::Survey;

/// The sides that the settings take for a tile.
const SIDES: RangeInclusive<i32> = 2..=2048;

pub struct Maps<'a>(Vec<(&'a FoundFile, Option<Grid>)>);

impl<'a> Maps<'a> {
    /// Each has its grid, if it can be read and the settings could have that.
    pub fn find(survey: &Survey<'a>) -> Self {
        let kept_cells = AtomicUsize::new(0);
        let with_grid = |file: &'a FoundFile| {
            let read = read_map(file, survey.run.store, &kept_cells)
                .ok()
                .map(|(map, _)| map)
                .filter(|map| !map.layers.is_empty());
            let is_map = file.format == Format::Map || read.is_some();
            let usable = read.filter(|map| {
                [map.tile.width, map.tile.height].iter().all(|side| SIDES.contains(side))
            });
            is_map.then(|| (file, usable.map(|map| map.grid())))
        };
        Self(
            survey
                .files
                .iter()
                .filter(|file| matches!(file.format, Format::Map | Format::Json))
                .filter_map(with_grid)
                .collect(),
        )
    }

    /// That of most of them.
    pub fn grid(&self) -> Option<Grid> {
        let key = |grid: &Grid| (grid.shape.name(), <[i32; 2]>::from(grid.tile));
        let grids = || self.0.iter().filter_map(|(_, grid)| *grid);
        let commonest = *commonest(grids().map(|grid| key(&grid))).first()?;
        grids().find(|grid| key(grid) == commonest)
    }

    pub fn add_to(&self, draft: &mut Draft) {
        let (named, others): (Vec<&_>, Vec<&_>) =
            self.0.iter().partition(|(_, grid)| grid.is_some() && *grid == draft.grid);
        let glob =
            |(file, _): &&(&FoundFile, _)| match others.is_empty() && file.format == Format::Map {
                true => format!("**/*.{}", folded(split_extension(&file.relative).1)),
                false => literal(&composed(&file.relative)),
            };
        draft.maps = named.iter().map(glob).collect();
        draft.maps_left_out = others.iter().map(|(file, _)| file.relative.clone()).collect();
    }
}
