//! Infers settings for files that are not simply one sprite: packed sheets, grids of tiles, exports
//! of Aseprite files, and unsupported formats.

use std::collections::{BTreeSet, HashSet};

use rayon::prelude::*;
use tilekiln_core::error::Result;
use tilekiln_core::finding::Rule;
use tilekiln_core::names::{case_folded, split_extension, split_theme, to_nfc};
use tilekiln_core::picture::{Measurements, Picture};
use tilekiln_core::tally::grouped;
use tilekiln_import::documents::MAX_FRAMES;
use tilekiln_import::formats::sidecar::{Sidecars, read_sidecar};
use tilekiln_import::formats::{ImageFormat, aseprite};
use tilekiln_import::scan::Format;
use tilekiln_model::base::{Base, BaseDetection};
use tilekiln_model::config::writing::literal;
use tilekiln_model::config::{DEFAULT_THEME, FileName, Key};
use tilekiln_model::terrain::SheetLayout;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Footprint, Grid, MapSize, Offset, Size};

use super::draft::{Draft, DraftSection, Hint, UNSURE};
use super::survey::{SpriteStats, Survey};

/// A cell of a sheet is at most this many times as high as the grid's tile is wide.
const MAX_CELL_ASPECT: i32 = 4;
/// A file is a grid of tiles if this many cells, and at least a quarter of the non-blank ones, have
/// a whole base (the diamond of ground under a tile).
const MIN_BASES: usize = 2;

/// Adds the packed sheets, the themes and the files to ignore to the draft settings. A sheet is
/// packed if a valid sidecar, a JSON or XML list of its regions, lies beside it.
pub fn find_files(survey: &Survey, draft: &mut Draft) -> Result<()> {
    let originals = || survey.files.iter().filter(|file| split_theme(&file.relative).0.is_none());
    let glob = |path: &str| literal(&to_nfc(path));
    let stem = |path: &str| case_folded(split_extension(path).0);

    let sidecars = Sidecars::among(survey.files);
    let canvases = grouped(survey.sprites.iter().map(|sprite| (sprite.path, sprite.art.canvas)));
    let packed_regions = |file| {
        let sidecar = sidecars.beside(file)?;
        read_sidecar(sidecar, file, canvases.get(&*file.relative)?[0]).ok()
    };
    // An Aseprite file holds everything that its export does, so the export is ignored.
    let aseprite_stems = originals().filter(|file| file.format == Format::Image(&aseprite::FORMAT));
    let aseprite_stems = HashSet::<_>::from_iter(aseprite_stems.map(|file| stem(&file.relative)));
    let (exports, pngs): (Vec<_>, Vec<_>) = originals()
        .filter(|file| file.format.image().is_some_and(|format| !format.has_slices))
        .partition(|file| aseprite_stems.contains(&stem(&file.relative)));
    let packed = pngs.into_iter().filter(|file| packed_regions(file).is_some());
    let packed = Vec::from_iter(packed.map(|file| glob(&file.relative)));
    draft.add_for_files(
        "Each has a packer's list of its regions beside it.",
        &packed,
        &[Key::Regions],
    );

    let ignore = [Key::Ignore];
    let exports = Vec::from_iter(exports.iter().map(|file| glob(&file.relative)));
    draft.add_for_files("Each is an export of the Aseprite file beside it.", &exports, &ignore);
    let others = survey.files.iter().filter(|file| file.format == Format::OtherImage);
    let others = BTreeSet::from_iter(
        others.map(|file| format!("**/*.{}", case_folded(split_extension(&file.relative).1))),
    );
    draft.add_for_files(
        &format!("Only {} files are read.", ImageFormat::all_names()),
        &Vec::from_iter(others),
        &ignore,
    );

    // No theme is declared yet, so art under `themes/NAME/` is reported as an orphan, which gives
    // the theme's name.
    let orphans = survey
        .context
        .earlier_diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.rule == Rule::ThemeOrphan);
    let themes = orphans.filter_map(|orphan| orphan.origin.theme.as_deref().map(str::to_owned));
    let is_usable =
        |name: &String| name != DEFAULT_THEME && FileName::try_from(name.clone()).is_ok();
    draft.themes = themes.filter(is_usable).collect();
    Ok(())
}

/// Finds the files that are rows and columns of tiles, and adds or suggests sections to slice them.
/// A square grid has no bases to confirm a cut, so it gets only suggestions.
pub fn find_grids(survey: &Survey, draft: &mut Draft) -> Result<()> {
    let Some(grid) = draft.grid else { return Ok(()) };
    let is_candidate = |sprite: &&SpriteStats| {
        let Size { width, height } = sprite.art.canvas;
        sprite.part.is_none()
            && width % grid.tile.width == 0
            && width >= 2 * grid.tile.width
            && height >= grid.tile.height
    };
    let cell = |sprite: &SpriteStats| {
        if !grid.has_bases() {
            return Ok((sprite.art.canvas.height % grid.tile.height == 0).then_some(grid.tile));
        }
        survey.run.store.pixels.get(sprite.source).map(|picture| cell_with_bases(&picture, grid))
    };
    let candidates = survey.sprites.par_iter().filter(is_candidate);
    let cells =
        candidates.map(|sprite| Ok(cell(sprite)?.map(|cell| (<[i32; 2]>::from(cell), sprite))));
    let cells = cells.collect::<Result<Vec<_>>>()?;

    for (cell, sheets) in grouped(cells.into_iter().flatten()) {
        let globs = Vec::from_iter(sheets.iter().map(|sheet| literal(&to_nfc(sheet.path))));
        let keys = [Key::Slice(cell)];
        if !grid.has_bases() {
            let reason =
                format!("{UNSURE} these are whole tiles in size. To cut those that are sheets:");
            draft.hints.push(Hint::Section(DraftSection::for_files(&reason, &globs, &keys)));
        } else {
            draft.add_for_files(
                "Cut into cells of this size, these show a base in cell after cell.",
                &globs,
                &keys,
            );
        }
        suggest_layouts(&sheets, cell.into(), draft);
    }
    Ok(())
}

/// Returns the cell size that gives the most whole bases, or `None` if no size gives enough. Cells
/// are one tile wide, and the tallest wins a tie.
fn cell_with_bases(picture: &Picture, grid: Grid) -> Option<Size> {
    let (canvas, width) = (picture.canvas(), grid.tile.width);
    let heights =
        (grid.tile.height..=MAX_CELL_ASPECT * width).filter(|height| canvas.height % height == 0);
    let counts = heights.filter_map(|height| {
        let size = Size::new(width, height);
        Some((count_bases(picture, size, grid)?, size))
    });
    counts.max_by_key(|&(bases, size)| (bases, size.height)).map(|(_, size)| size)
}

/// Cuts the picture into cells of this size, and counts those with a whole base. Returns `None` if
/// the result does not look like a grid of tiles.
fn count_bases(picture: &Picture, size: Size, grid: Grid) -> Option<usize> {
    let (canvas, Size { width, height }) = (picture.canvas(), size);
    let cells = MapSize::new(canvas.width / width, canvas.height / height);
    let rects = cells
        .rows()
        .map(|cell| CanvasRect::new(CanvasPoint::new(cell.x * width, cell.y * height), size));
    let drawn = rects.take(MAX_FRAMES + 1).map(|rect| Measurements::of(&picture.part(rect)));
    let drawn = Vec::from_iter(drawn.filter(|cell| !cell.is_blank()));
    let has_base = |cell: &&Measurements| {
        let base = Base::bare(grid, size, Footprint::ONE);
        matches!(BaseDetection::of(cell, base), BaseDetection::Whole(Offset { x: 0, .. }))
    };
    let bases = drawn.iter().filter(has_base).count();
    // A cut through a tall tile leaves its base whole, and its top in a cell of its own.
    let is_grid = bases >= MIN_BASES && 4 * bases >= drawn.len() && drawn.len() <= MAX_FRAMES;
    is_grid.then_some(bases)
}

/// Adds a commented-out suggestion for the sheets that have as many rows and columns as one of the
/// standard layouts of a terrain's tiles.
fn suggest_layouts(sheets: &[&SpriteStats], cell: Size, draft: &mut Draft) {
    let layout = |sheet: &&SpriteStats| {
        let cells = MapSize::new(
            sheet.art.canvas.width / cell.width,
            sheet.art.canvas.height / cell.height,
        );
        let layout = SheetLayout::ALL.into_iter().find(|layout| layout.cells() == cells)?;
        Some(((layout.name(), layout), literal(&to_nfc(sheet.path))))
    };
    for ((_, layout), globs) in grouped(sheets.iter().filter_map(layout)) {
        let reason = format!(
            "{UNSURE} these have the cells of a terrain's layout. If they are one, leave them uncut, and add:"
        );
        draft.hints.push(Hint::Section(DraftSection::for_files(
            &reason,
            &globs,
            &[Key::Terrain(layout)],
        )));
    }
}
