//! Adds the sections that cut sheets into cells, and asks about the files that may be sheets.

use std::collections::HashMap;

use rayon::prelude::*;
use tilekiln_core::error::Result;
use tilekiln_core::names::to_nfc;
use tilekiln_core::tally::{commonest, grouped};
use tilekiln_model::config::{CellGrid, Key, footprint_in_name};
use tilekiln_model::terrain::SheetLayout;
use tilekiln_runtime::{Footprint, Grid, MapSize, Size};

use super::cells::{Verdict, judge, width_of};
use super::draft::{Draft, DraftSection, Hint};
use super::footprints::are_named;
use super::generalise::{Choices, cost, globs_for};
use super::survey::{SpriteStats, Survey};

/// A way in which a section can cut its files.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cut {
    Whole,
    /// A row of cells that are as wide as the footprint in each file's name.
    ByName,
    /// A row of cells that are this many tiles wide.
    Row(i32),
    Cells([i32; 2]),
}

/// An image file, by its first sprite.
struct File<'a> {
    sprite: &'a SpriteStats<'a>,
    verdict: Verdict,
}

pub fn infer(survey: &Survey, draft: &mut Draft) -> Result<()> {
    let by_path = grouped(survey.sprites.iter().map(|sprite| (sprite.path, sprite)));
    let firsts = Vec::from_iter(by_path.values().map(|sprites| sprites[0]));
    draft.files = firsts.len();
    let Some(grid) = draft.grid else { return Ok(()) };
    let trusts_names = are_named(&survey.sprites, grid);
    let judged = firsts.into_par_iter().map(|sprite| {
        if !is_candidate(sprite, grid) {
            return Ok(File { sprite, verdict: Verdict::Whole });
        }
        let named = if trusts_names { footprint_in_name(sprite.name) } else { None };
        let picture = survey.run.store.pixels.get(sprite.source)?;
        Ok(File { sprite, verdict: judge(&picture, sprite.art, named, grid) })
    });
    let files = judged.collect::<Result<Vec<_>>>()?;

    let cuts = add_sections(&files, grid, draft);
    let (mut undecided, mut sheets) = (Vec::new(), Vec::new());
    let mut likely = Vec::new();
    for (file, cut) in files.iter().zip(cuts) {
        // A large, tall cell may be a whole column of smaller ones.
        let is_doubtful = match file.verdict {
            Verdict::Cells(cell) => cell.width > grid.tile.width && cell.height > 2 * cell.width,
            verdict => matches!(verdict, Verdict::Likely(_)),
        };
        if is_doubtful && cut != Cut::Whole {
            likely.push(file.sprite);
        }
        match file.cell() {
            Some(cell) if cut != Cut::Whole => sheets.push((file.sprite, cell)),
            Some(_) => undecided.push(file.sprite),
            None if file.verdict == Verdict::Unsure => undecided.push(file.sprite),
            None => {}
        }
    }
    draft.ask(
        "some files may be sheets, and are left whole. If one is a sheet, give it a `slice`.",
        &undecided,
    );
    draft.mention("some files are cut since a few cells repeat. Give any that is one picture `slice = false`.", &likely);
    if !grid.has_bases() {
        let tiles = whole_tiles(&files, grid);
        let size = <[i32; 2]>::from(grid.tile);
        draft.ask(
            &format!(
                "some files are whole tiles in size. Give those that are sheets `slice = {size:?}`."
            ),
            &tiles,
        );
        sheets.extend(tiles.into_iter().map(|sprite| (sprite, grid.tile)));
    }
    suggest_layouts(&sheets, &files, draft);
    Ok(())
}

/// Whether a sprite is a whole, unscaled file that no map or pivot places, with room for two tiles.
fn is_candidate(sprite: &SpriteStats, grid: Grid) -> bool {
    let Size { width, height } = sprite.art.canvas;
    let has_room = 2 * width >= 3 * grid.tile.width || height >= 2 * grid.tile.width;
    sprite.part.is_none() && sprite.pivot.is_none() && sprite.source.size.is_none() && has_room
}

impl File<'_> {
    /// The size of the file's cells, or `None` if it is to be left whole.
    fn cell(&self) -> Option<Size> {
        match self.verdict {
            Verdict::Named(cell) | Verdict::Cells(cell) | Verdict::Likely(cell) => Some(cell),
            Verdict::Whole | Verdict::Unsure => None,
        }
    }

    /// The most general cut that gives the file its cells.
    fn best_cut(&self, grid: Grid) -> Cut {
        match self.verdict {
            Verdict::Named(_) => Cut::ByName,
            Verdict::Cells(cell) | Verdict::Likely(cell)
                if grid.has_bases()
                    && cell.height == self.sprite.art.canvas.height
                    && cell.width % grid.tile.width == 0 =>
            {
                Cut::Row(cell.width / grid.tile.width)
            }
            Verdict::Cells(cell) | Verdict::Likely(cell) => Cut::Cells(cell.into()),
            Verdict::Whole | Verdict::Unsure => Cut::Whole,
        }
    }

    fn cost(&self, cut: Cut, grid: Grid) -> u64 {
        let strip =
            |footprint| CellGrid::strip(width_of(footprint, grid), self.sprite.art.canvas)?.cell;
        let cell = match cut {
            Cut::Whole => None,
            // The first sprite's canvas is not that of a file which has several.
            _ if self.sprite.part.is_some() || self.sprite.pivot.is_some() => {
                return cost::FORBIDDEN;
            }
            Cut::ByName => strip(footprint_in_name(self.sprite.name).unwrap_or(Footprint::ONE)),
            Cut::Row(tiles) => strip(Footprint::new(tiles, tiles)),
            Cut::Cells(cell) => Some(cell.into()),
        };
        match (cell, self.cell()) {
            (found, wanted) if found == wanted => {
                let is_named = footprint_in_name(self.sprite.name).is_some();
                let is_needless =
                    if is_named { cut != Cut::ByName } else { cut != self.best_cut(grid) };
                cost::NEEDLESS * u64::from(is_needless)
            }
            (None, _) => 4 * cost::WRONG,
            (Some(_), _) => cost::FORBIDDEN,
        }
    }
}

/// Adds the sections that cut the files, and returns how each file is then cut.
fn add_sections(files: &[File], grid: Grid, draft: &mut Draft) -> Vec<Cut> {
    let mut values = vec![Cut::Whole];
    values.extend(commonest(
        files.iter().map(|file| file.best_cut(grid)).filter(|&cut| cut != Cut::Whole),
    ));
    let paths = Vec::from_iter(files.iter().map(|file| to_nfc(file.sprite.path)));
    let paths = Vec::from_iter(paths.iter().map(|path| &**path));
    let cost = |file: usize, cut: &Cut| files[file].cost(*cut, grid);
    // `slice = false` would not take back a `footprint`, which moves the tiles of a map.
    let found = Choices { values: &values, can_restore: draft.maps.is_empty(), cost: &cost }
        .generalise(&paths, draft.thrift);

    let mut sections = Vec::new();
    for rule in &found.rules {
        let (reason, keys) = match *rule.value {
            Cut::Whole => ("These are not cut.", vec![Key::Unsliced]),
            Cut::ByName => (
                "Names such as `1x1` give the footprints, and a wider file is a row of such sprites.",
                vec![Key::FootprintOfName, Key::SliceByFootprint],
            ),
            Cut::Row(tiles) => (
                "Each is a row of sprites of this footprint.",
                vec![Key::Footprint([tiles; 2]), Key::SliceByFootprint],
            ),
            Cut::Cells(cell) => ("These repeat in cells of this size.", vec![Key::Slice(cell)]),
        };
        sections.push(DraftSection::for_files(reason, &rule.globs, &keys));
    }
    // They go first, so that a `slice = false` takes back no `regions`.
    draft.sections.splice(0..0, sections);
    found.values.into_iter().copied().collect()
}

/// Returns the uncut files that are several whole tiles in size. A file that is one of a numbered
/// series of one size is left out, since it is likelier to be a frame.
fn whole_tiles<'a>(files: &[File<'a>], grid: Grid) -> Vec<&'a SpriteStats<'a>> {
    const MIN_SERIES: usize = 3;
    let series_of = |sprite: &'a SpriteStats| {
        (sprite.name.trim_end_matches(|c: char| c.is_ascii_digit()), sprite.art.canvas)
    };
    let mut lengths = HashMap::<_, usize>::new();
    files.iter().for_each(|file| *lengths.entry(series_of(file.sprite)).or_default() += 1);
    let is_whole_tiles = |sprite: &&'a SpriteStats| {
        let Size { width, height } = sprite.art.canvas;
        is_candidate(sprite, grid)
            && width % grid.tile.width == 0
            && height % grid.tile.height == 0
            && width > grid.tile.width
            && lengths[&series_of(sprite)] < MIN_SERIES
    };
    files
        .iter()
        .filter(|file| file.verdict == Verdict::Whole)
        .map(|file| file.sprite)
        .filter(is_whole_tiles)
        .collect()
}

/// Adds a commented-out suggestion for the sheets that have as many rows and columns as one of the
/// standard layouts of a terrain's tiles. Each sheet comes with the size of its cells.
fn suggest_layouts(sheets: &[(&SpriteStats, Size)], files: &[File], draft: &mut Draft) {
    let layout_of = |&(sheet, cell): &(_, Size)| {
        let sheet: &SpriteStats = sheet;
        let cells = MapSize::new(
            sheet.art.canvas.width / cell.width,
            sheet.art.canvas.height / cell.height,
        );
        // Any strip may have as many cells as a layout with one row.
        let is_strip = cells.height == 1 && footprint_in_name(sheet.name).is_some();
        let layout =
            SheetLayout::ALL.into_iter().find(|layout| layout.cells() == cells && !is_strip)?;
        Some(((layout.name(), layout), sheet))
    };
    let paths = Vec::from_iter(files.iter().map(|file| file.sprite.path));
    for ((_, layout), sheets) in grouped(sheets.iter().filter_map(layout_of)) {
        let text = "these have the cells of a terrain's layout. If they are one, add:";
        let reason = draft.guess(text, sheets.iter().copied());
        let globs = globs_for(&Vec::from_iter(sheets.iter().map(|sheet| sheet.path)), &paths);
        draft.hints.push(Hint::Section(DraftSection::for_files(
            &reason,
            &globs,
            &[Key::Unsliced, Key::Terrain(layout)],
        )));
    }
}
