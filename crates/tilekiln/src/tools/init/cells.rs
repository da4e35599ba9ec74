//! Judges whether one file is a sheet, and what size its cells are. The evidence is a footprint in
//! its name, a canvas that is too flat for one sprite, a base in cell after cell, and repetition.

use tilekiln_core::picture::{Measurements, Picture};
use tilekiln_import::documents::MAX_FRAMES;
use tilekiln_model::base::{
    Base, BaseDetection, BaseSettings, footprint_of_canvas, has_room_for_base,
};
use tilekiln_model::config::{CellGrid, MAX_FOOTPRINT};
use tilekiln_runtime::{CanvasPoint, CanvasRect, Footprint, Grid, MapSize, Offset, Size};

use super::repetition::{MAX_CLEAN_CUT, Profile};

/// A cell of a sheet is at most this many times as high as it is wide.
const MAX_CELL_ASPECT: i32 = 4;
/// The widest cells that are searched for bases, in tiles.
const MAX_CELL_TILES: i32 = 8;
/// The shortest side of a cell that only repetition speaks for, in pixels.
const MIN_CELL_SIDE: i32 = 16;
/// A file is a grid of tiles if this many cells, and at least a quarter of the non-blank ones, have
/// a whole base (the diamond of ground under a tile).
const MIN_BASES: usize = 2;
/// Repetition alone is trusted if this many cells repeat along one axis, or twice as many in all.
const MIN_REPEATS: i32 = 4;
/// The cells that a name states may be joined by this percentage of their height, as the walls of
/// buildings that fill their cells are. A cut through the middle of one building is joined by more.
const MAX_NAMED_CUT: u32 = 70;

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    /// The file is one sprite.
    Whole,
    /// The file is a row of cells of this size, as the footprint in its name says.
    Named(Size),
    Cells(Size),
    /// The file is cut into cells of this size, but only a few repeats speak for that. So would the
    /// letters of a word.
    Likely(Size),
    /// The file may be a sheet, but the evidence does not settle it.
    Unsure,
}

/// Judges a picture. `named` is the footprint in its file's name, if names can be trusted.
pub fn judge(
    picture: &Picture,
    art: &Measurements,
    named: Option<Footprint>,
    grid: Grid,
) -> Verdict {
    let (canvas, [across, down]) = (art.canvas, Profile::of(picture));
    let of_canvas = footprint_of_canvas(art, &BaseSettings::default(), grid, MAX_FOOTPRINT);
    let is_too_flat = grid.has_bases() && !has_room_for_base(canvas, of_canvas, grid);
    if grid.has_bases() && !is_too_flat && shows_base(art, of_canvas, grid) {
        return Verdict::Whole;
    }
    if let Some(footprint) = named {
        let Some(cell) =
            CellGrid::strip(width_of(footprint, grid), canvas).and_then(|strip| strip.cell)
        else {
            return Verdict::Whole;
        };
        let leaves_nothing_over = art.ink.right() <= canvas.width / cell.width * cell.width;
        let are_apart = || {
            across.cut_through(cell.width) <= MAX_NAMED_CUT
                || count_bases(picture, cell, footprint, grid)
                    .is_some_and(|(bases, drawn)| bases == drawn)
        };
        return if leaves_nothing_over && are_apart() {
            Verdict::Named(cell)
        } else {
            Verdict::Unsure
        };
    }

    if let Some(cell) = cell_with_bases(picture, [&across, &down], grid) {
        return Verdict::Cells(cell);
    }
    let half_tile = (grid.tile.width / 2).max(1);
    let on_grid = across.period((2..).map(|halves| halves * half_tile));
    let width = on_grid.or_else(|| across.period(MIN_CELL_SIDE.max(half_tile)..));
    let height = down.period(MIN_CELL_SIDE.max(grid.tile.height)..);
    let cell = Size::new(width.unwrap_or(canvas.width), height.unwrap_or(canvas.height));
    let (columns, rows) = (canvas.width / cell.width, canvas.height / cell.height);
    let repeats_often = columns.max(rows) >= MIN_REPEATS || columns * rows >= 2 * MIN_REPEATS;
    let is_plausible = cell.width <= MAX_CELL_ASPECT * cell.height
        && cell.height <= MAX_CELL_ASPECT * cell.width
        && (columns * rows) as usize <= MAX_FRAMES;
    let is_ruled = across.is_ruled(canvas.height) || down.is_ruled(canvas.width);
    if is_plausible && (repeats_often || is_too_flat && on_grid.is_some()) {
        if columns * rows >= 2 * MIN_REPEATS { Verdict::Cells(cell) } else { Verdict::Likely(cell) }
    } else if is_too_flat || width.is_some() || is_ruled {
        Verdict::Unsure
    } else {
        Verdict::Whole
    }
}

/// Returns the width of the tile, from `narrowest` up and half as high as wide, on which the picture
/// is a row of cells that mostly show a whole base of this footprint.
pub fn tile_of_strip(picture: &Picture, footprint: Footprint, narrowest: i32) -> Option<i32> {
    let canvas = picture.canvas();
    (narrowest..=canvas.width / 2).step_by(4).find(|&width| {
        let grid = Grid::isometric(Size::new(width, width / 2));
        let cell = Size::new(width_of(footprint, grid), canvas.height);
        canvas.width % cell.width == 0
            && count_bases(picture, cell, footprint, grid)
                .is_some_and(|(bases, drawn)| bases >= MIN_BASES && 2 * bases > drawn)
    })
}

/// Returns the width of a footprint's base, in pixels.
pub fn width_of(footprint: Footprint, grid: Grid) -> i32 {
    grid.bounds([footprint.x, footprint.y].into()).size.width
}

/// Whether the art has a whole base of this footprint on the middle of its canvas.
fn shows_base(art: &Measurements, footprint: Footprint, grid: Grid) -> bool {
    matches!(
        BaseDetection::of(art, Base::bare(grid, art.canvas, footprint)),
        BaseDetection::Whole(Offset { x: 0, .. })
    )
}

/// Returns the cell size that gives the most whole bases, or `None` if no size gives enough. The
/// tallest wins a tie.
fn cell_with_bases(picture: &Picture, [across, down]: [&Profile; 2], grid: Grid) -> Option<Size> {
    if !grid.has_bases() {
        return None;
    }
    let (canvas, mut candidates) = (picture.canvas(), Vec::new());
    for tiles in (1..=MAX_CELL_TILES).filter(|tiles| canvas.width % (tiles * grid.tile.width) == 0)
    {
        let width = tiles * grid.tile.width;
        // A cut through a tall building leaves a whole base in some of the cells too. So rows must
        // be apart, and so must columns, unless every cell has a base.
        let heights =
            ((tiles * grid.tile.height - 1)..=MAX_CELL_ASPECT * width).filter(|&height| {
                canvas.height % height == 0 && down.cut_through(height) <= MAX_CLEAN_CUT
            });
        for size in heights.map(|height| Size::new(width, height)) {
            let Some((bases, drawn)) =
                count_bases(picture, size, Footprint::new(tiles, tiles), grid)
            else {
                continue;
            };
            if bases >= MIN_BASES
                && (bases == drawn
                    || 4 * bases >= drawn && across.cut_through(width) <= 2 * MAX_CLEAN_CUT)
            {
                candidates.push((bases, size));
            }
        }
    }
    candidates.into_iter().max_by_key(|&(bases, size)| (bases, size.height)).map(|(_, size)| size)
}

/// Cuts the picture into cells of this size. Returns how many have a whole base, and how many are
/// not blank. `None` if there are too many cells for one file.
fn count_bases(
    picture: &Picture,
    size: Size,
    footprint: Footprint,
    grid: Grid,
) -> Option<(usize, usize)> {
    let (canvas, Size { width, height }) = (picture.canvas(), size);
    let cells = MapSize::new(canvas.width / width, canvas.height / height);
    if (cells.width * cells.height) as usize > MAX_FRAMES {
        return None;
    }
    let rects = cells
        .rows()
        .map(|cell| CanvasRect::new(CanvasPoint::new(cell.x * width, cell.y * height), size));
    let drawn =
        rects.map(|rect| Measurements::of(&picture.part(rect))).filter(|cell| !cell.is_blank());
    let has_base = Vec::from_iter(drawn.map(|cell| shows_base(&cell, footprint, grid)));
    Some((has_base.iter().filter(|&&has_base| has_base).count(), has_base.len()))
}
