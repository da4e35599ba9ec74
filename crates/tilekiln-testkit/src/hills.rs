//! Generates slopes for tests, from their geometry.

use image::{Rgba, RgbaImage};

use crate::{GREEN, RED};

/// The twelve slopes that most games have.
pub const SLOPES: [&str; 12] = [
    "nw ne", "nw sw", "ne se", "se sw", "nw", "ne", "sw", "se", "nw ne sw", "nw ne se", "nw se sw",
    "ne se sw",
];

/// Returns the height of each corner, clockwise from the north-west, for a list such as `nw ne`.
pub fn corners_of(raised: &str) -> [u8; 4] {
    ["nw", "ne", "se", "sw"]
        .map(|corner| raised.split(' ').filter(|&word| word == corner).count() as u8)
}

/// Returns the height of a cell's surface at a point, whose coordinates run from 0 to 1. The cell
/// is two triangles, which share the diagonal whose ends differ more.
pub fn surface(corners: [u8; 4], east: f64, south: f64) -> f64 {
    let [nw, ne, se, sw] = corners.map(f64::from);
    if (ne - sw).abs() > (nw - se).abs() {
        let (corner, share) =
            if east + south < 1.0 { (nw, 1.0 - east - south) } else { (se, east + south - 1.0) };
        corner * share + ne * east.min(1.0 - south) + sw * south.min(1.0 - east)
    } else {
        let corner = if east > south { ne } else { sw };
        corner * (east - south).abs() + nw * (1.0 - east.max(south)) + se * east.min(south)
    }
}

/// Draws a slope on a slab that is `thickness` px thick, with room above it for two blocks of `rise`
/// px. Its top is green and its sides are red. If it is not `solid`, it has no sides.
pub fn slope(tile: [u32; 2], raised: &str, rise: u32, thickness: u32, solid: bool) -> RgbaImage {
    let (corners, [width, height]) = (corners_of(raised), tile.map(f64::from));
    let headroom = (2 * rise).next_multiple_of(tile[1] / 2);
    let mut art = RgbaImage::new(tile[0], headroom + tile[1] + thickness);
    for x in 0..tile[0] {
        let across = (f64::from(x) + 0.5) / width - 0.5;
        let reach = 0.5 - across.abs();
        let row = |down: f64, lift: f64| {
            f64::from(headroom) + (0.5 + down) * height - lift * f64::from(rise)
        };
        let on_top =
            |down: f64| row(down, surface(corners, 0.5 + down + across, 0.5 + down - across));
        let mut fill = |from: f64, to: f64, colour: Rgba<u8>| {
            (from.round() as u32..to.round() as u32).for_each(|y| art.put_pixel(x, y, colour));
        };
        fill(on_top(-reach).min(on_top(0.0)), on_top(reach), GREEN);
        if solid {
            fill(on_top(reach), row(reach, 0.0) + f64::from(thickness), RED);
        }
    }
    art
}
