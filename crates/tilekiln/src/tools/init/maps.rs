//! Finds the project's maps, and the grid that they use.

use std::ops::RangeInclusive;
use std::sync::atomic::AtomicUsize;

use tilekiln_core::names::{case_folded, split_extension, to_nfc};
use tilekiln_core::tally::commonest;
use tilekiln_import::formats::read_maps;
use tilekiln_import::scan::{Format, FoundFile};
use tilekiln_model::config::writing::literal;
use tilekiln_runtime::Grid;

use super::draft::Draft;
use super::generalise::globs_for;
use super::survey::Survey;

/// The tile widths and heights that the settings accept, in pixels.
const SIDES: RangeInclusive<i32> = 2..=2048;

/// The map files, each with its grid. The grid is `None` if the map can't be read, or if the
/// settings would not accept its tile size.
pub struct Maps<'a>(Vec<(&'a FoundFile, Option<Grid>)>);

impl<'a> Maps<'a> {
    /// Finds the maps among the project's files, including those saved as JSON. A JSON file
    /// counts only if it reads as a map with layers.
    pub fn find(survey: &Survey<'a>) -> Self {
        // `read_maps` counts cells here, to limit how many stay in memory.
        let kept_cells = AtomicUsize::new(0);
        let mut maps = Vec::new();
        for file in survey.files {
            if !matches!(file.format, Format::Map | Format::Json) {
                continue;
            }
            let read = read_maps(file, survey.run.store, &kept_cells)
                .ok()
                .and_then(|maps| Some(maps.into_iter().next()?.0))
                .filter(|map| !map.layers.is_empty());
            if file.format == Format::Map || read.is_some() {
                let usable = read.filter(|map| {
                    SIDES.contains(&map.grid.tile.width) && SIDES.contains(&map.grid.tile.height)
                });
                maps.push((file, usable.map(|map| map.grid)));
            }
        }
        Self(maps)
    }

    /// Returns the commonest grid among the maps, or `None` if no map has a usable one.
    pub fn grid(&self) -> Option<Grid> {
        let key = |grid: &Grid| (grid.shape.name(), <[i32; 2]>::from(grid.tile), grid.side);
        let grids = || self.0.iter().filter_map(|(_, grid)| *grid);
        let commonest = *commonest(grids().map(|grid| key(&grid))).first()?;
        grids().find(|grid| key(grid) == commonest)
    }

    /// Adds globs for the maps that can be read, and records the others as left out.
    pub fn add_to(&self, draft: &mut Draft) {
        let (included, others): (Vec<&_>, Vec<&_>) =
            self.0.iter().partition(|(_, grid)| grid.is_some() && draft.grid.is_some());
        let mut selectable = Vec::new();
        for (file, _) in included {
            if file.format == Format::Json {
                draft.maps.insert(literal(&to_nfc(&file.relative)));
            } else if others.is_empty() {
                draft
                    .maps
                    .insert(format!("**/*.{}", case_folded(split_extension(&file.relative).1)));
            } else {
                selectable.push(&*file.relative);
            }
        }
        draft.maps.extend(globs_for(
            &selectable,
            &Vec::from_iter(self.0.iter().map(|(file, _)| &*file.relative)),
        ));
        draft.maps_left_out = others.iter().map(|(file, _)| file.relative.clone()).collect();
    }
}
