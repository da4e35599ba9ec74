//! Infers a sprite's footprint, its size in cells, from the width of its canvas and from its art.
//! The base is the diamond of floor that the sprite stands on, and the tips are its corners.

use std::ops::RangeInclusive;

use tilekiln_core::picture::Measurements;
use tilekiln_runtime::{CanvasPoint, Footprint, Grid, Size};

use super::{Base, BaseDetection, BaseSettings};

/// Returns a footprint that is as many cells wide as the canvas, up to `max_cells` a side. A 2×4
/// base is as wide as a 3×3 one, so the result is square unless the pixels show a whole base of
/// another shape.
pub fn footprint_of_canvas(
    art: &Measurements,
    settings: &BaseSettings,
    grid: Grid,
    max_cells: i32,
) -> Footprint {
    let (width, tile) = (art.canvas.width, grid.tile.width);
    let side = ((width + tile / 2 - 1) / tile).clamp(1, max_cells);
    let square = Footprint::new(side, side);

    let sum_of_sides = (2 * width + tile / 2) / tile;
    if !grid.has_bases() || !(3..=max_cells).contains(&sum_of_sides) {
        return square;
    }
    let is_shown = |&footprint: &Footprint| {
        let base = Base::on(grid, art.canvas, &BaseSettings { footprint, ..settings.clone() });
        matches!(BaseDetection::of(art, base), BaseDetection::Whole(_))
    };
    let others = (1..sum_of_sides).map(|x| Footprint::new(x, sum_of_sides - x));
    [square].into_iter().chain(others).find(is_shown).unwrap_or(square)
}

/// Whether a canvas is high enough for a base of this footprint. The base's top may be cropped by
/// one tile's height, since art seldom reaches the far corner of its ground.
pub fn has_room_for_base(canvas: Size, footprint: Footprint, grid: Grid) -> bool {
    (footprint.x + footprint.y) * grid.half_row() <= canvas.height + grid.tile.height
}

/// Returns the squarest footprint that is as wide as the canvas and whose lower edges the art stays
/// within, or overhangs about as little as any other's. Returns `None` if the art fills the canvas
/// or has no opaque pixel, or unless the canvas is tall enough and is a whole number of half tiles
/// wide, from 3 to `max_cells`.
pub fn footprint_by_outline(art: &Measurements, grid: Grid, max_cells: i32) -> Option<Footprint> {
    /// How many pixels the canvas's width may be off, as it is when the base's tips are cropped.
    const WIDTH_TOLERANCE: i32 = 2;
    let (canvas, Size { width, height }) = (art.canvas, grid.tile);
    let sum_of_sides = (2 * canvas.width + width / 2) / width;
    let has_room = (sum_of_sides * width / 2 - canvas.width).abs() <= WIDTH_TOLERANCE
        && has_room_for_base(canvas, Footprint::new(sum_of_sides - 1, 1), grid);
    if !(3..=max_cells).contains(&sum_of_sides) || !has_room || art.fills_canvas {
        return None;
    }
    // How far the art hangs below a footprint's lower edges, in pixels.
    let overhang = |footprint: Footprint| {
        // The bottom tip of a base that is centred and rests on the canvas's bottom edge.
        let tip = Base::bare(grid, canvas, footprint).tip();
        let below_edge =
            |point: CanvasPoint| point.y - tip.y + (point.x - tip.x).abs() * height / width;
        art.underside().map(below_edge).max()
    };
    let mut footprints =
        Vec::from_iter((1..sum_of_sides).map(|x| Footprint::new(x, sum_of_sides - x)));
    footprints.sort_by_key(|footprint| footprint.x.abs_diff(footprint.y));
    let min_overhang = footprints.iter().filter_map(|&footprint| overhang(footprint)).min()?;
    // A shadow may hang a little lower, so take the squarest footprint that fits nearly as well.
    let allowed = min_overhang.max(0) + grid.half_row() / 2;
    footprints.into_iter().find(|&footprint| overhang(footprint) <= Some(allowed))
}

/// Returns the range of columns in which the art reaches down to the footprint's ground, or `None`
/// if it never does. The base is taken to be centred on the canvas's bottom edge. A column counts
/// if its opaque pixels end less than a quarter of a tile's height above the base's centre, or
/// lower, which leaves out eaves and leaves.
pub fn standing_columns(
    art: &Measurements,
    footprint: Footprint,
    grid: Grid,
) -> Option<RangeInclusive<i32>> {
    let middle = Base::bare(grid, art.canvas, footprint).centre().y - grid.half_row() / 2;
    let mut standing = art.underside().filter(|point| point.y > middle).map(|point| point.x);
    let first = standing.next()?;
    Some(first..=standing.last().unwrap_or(first))
}
