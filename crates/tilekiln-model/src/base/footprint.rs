//! The footprint that a canvas's width and its art imply.

use std::ops::RangeInclusive;

use tilekiln_core::picture::Measurements;
use tilekiln_runtime::{CanvasPoint, Footprint, Grid, Size};

use super::{Base, BaseDetection, BaseSettings};

/// As many cells as the canvas is wide, up to `most`. A 2×4 base is as wide as a 3×3 one, so the
/// answer is square unless the pixels show a whole base of another shape.
pub fn footprint_of_canvas(
    art: &Measurements,
    settings: &BaseSettings,
    grid: Grid,
    most: i32,
) -> Footprint {
    let (width, tile) = (art.canvas.width, grid.tile.width);
    let side = ((width + tile / 2 - 1) / tile).clamp(1, most);
    let square = Footprint::new(side, side);

    let both_sides = (2 * width + tile / 2) / tile;
    if !grid.has_bases() || !(3..=most).contains(&both_sides) {
        return square;
    }
    let is_shown = |&footprint: &Footprint| {
        let base = Base::on(grid, art.canvas, &BaseSettings { footprint, ..settings.clone() });
        matches!(BaseDetection::of(art, base), BaseDetection::Whole(_))
    };
    let others = (1..both_sides).map(|x| Footprint::new(x, both_sides - x));
    [square].into_iter().chain(others).find(is_shown).unwrap_or(square)
}

/// The ground that a canvas has room for, if the canvas is a whole number of half tiles wide and
/// wider than one tile. Of the footprints that are so wide, it is the one that the art stays within.
pub fn footprint_by_outline(art: &Measurements, grid: Grid, most: i32) -> Option<Footprint> {
    /// A canvas may be this many pixels off, where the tips of its ground were cropped.
    const CROPPED: i32 = 2;
    let (canvas, Size { width, height }) = (art.canvas, grid.tile);
    let both_sides = (2 * canvas.width + width / 2) / width;
    let has_room = (both_sides * width / 2 - canvas.width).abs() <= CROPPED
        && both_sides * grid.half_row() <= canvas.height + height;
    if !(3..=most).contains(&both_sides) || !has_room || art.fills_canvas {
        return None;
    }
    let overhang = |footprint: Footprint| {
        let tip = Base::bare(grid, canvas, footprint).tip();
        let below_edge = |at: CanvasPoint| at.y - tip.y + (at.x - tip.x).abs() * height / width;
        art.underside().map(below_edge).max()
    };
    let mut footprints = Vec::from_iter((1..both_sides).map(|x| Footprint::new(x, both_sides - x)));
    footprints.sort_by_key(|footprint| footprint.x.abs_diff(footprint.y));
    let least = footprints.iter().filter_map(|&footprint| overhang(footprint)).min()?;
    // A shadow may hang a little lower, so the squarest is taken that does nearly as well.
    let allowed = least.max(0) + grid.half_row() / 2;
    footprints.into_iter().find(|&footprint| overhang(footprint) <= Some(allowed))
}

/// The columns in which art reaches down to the ground of this footprint. Eaves and leaves end
/// higher than the middle of that ground.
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
