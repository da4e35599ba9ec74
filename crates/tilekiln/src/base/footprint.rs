//! The footprint that a canvas's width implies.

use tilekiln_runtime::{Footprint, Grid, Shape};

use super::{Base, BaseDetection, BaseSettings};
use crate::picture::Measurements;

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
    if grid.shape != Shape::Isometric || !(3..=most).contains(&both_sides) {
        return square;
    }
    let is_shown = |&footprint: &Footprint| {
        let base = Base::on(grid, art.canvas, &BaseSettings { footprint, ..settings.clone() });
        matches!(BaseDetection::of(art, base), BaseDetection::Whole(_))
    };
    let others = (1..both_sides).map(|x| Footprint::new(x, both_sides - x));
    [square].into_iter().chain(others).find(is_shown).unwrap_or(square)
}
