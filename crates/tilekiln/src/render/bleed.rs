//! Filtering mixes in the colours of clear pixels, and black would show as a dark fringe.

use tilekiln_runtime::space::{Canvas, Page};
use tilekiln_runtime::{PagePoint, PageRect};

use crate::picture::{Raster, Rgb, Rgba, is_visible};

const FAR: u16 = u16::MAX - 1;

/// Gives each clear pixel the colour of a near visible one: that of the nearest in its row, unless one
/// is nearer above or below. Runs of one colour compress best.
pub fn bleed(pixels: &mut Raster<Canvas>) {
    let width = pixels.bounds().size.width as usize;
    let pixels = pixels.as_mut_slice();
    if width == 0 || pixels.iter().copied().all(is_visible) {
        return;
    }
    let mut distances =
        Vec::from_iter(pixels.iter().map(|&pixel| if is_visible(pixel) { 0 } else { FAR }));
    let count = pixels.len();
    let mut take = |at: usize, from: usize| {
        if distances[from] + 1 < distances[at] {
            distances[at] = distances[from] + 1;
            pixels[at] = Rgb::of(pixels[from]).with_alpha(0);
        }
    };
    for row in (0..count).step_by(width) {
        (row + 1..row + width).for_each(|at| take(at, at - 1));
        (row..row + width - 1).rev().for_each(|at| take(at, at + 1));
    }
    (width..count).for_each(|at| take(at, at - width));
    (0..count - width).rev().for_each(|at| take(at, at + width));
}

/// With its edge pixels repeated all round.
pub fn extrude(pixels: Raster<Canvas>, width: i32) -> Raster<Canvas> {
    if width == 0 {
        return pixels;
    }
    let inner = pixels.bounds();
    let mut grown = Vec::with_capacity(inner.grown(width).size.area());
    for y in inner.grown(width).rows() {
        let row = pixels.row(y.clamp(inner.origin.y, inner.bottom() - 1));
        grown.extend(std::iter::repeat_n(row[0], width as usize));
        grown.extend_from_slice(row);
        grown.extend(std::iter::repeat_n(row[row.len() - 1], width as usize));
    }
    Raster::new(inner.grown(width), grown)
}

/// Paints clear pixels with the colours of a patch's edge, this far out from where it will be.
pub fn halo(band: &mut Raster<Page>, patch: &Raster<Canvas>, origin: PagePoint, reach: i32) {
    let inner = PageRect::new(origin, patch.bounds().size);
    let area = inner.grown(reach).intersection(band.bounds());
    let clear = |pixel: Rgba| Rgb::of(pixel).with_alpha(0);
    for y in area.rows() {
        let row =
            patch.row(patch.bounds().origin.y + (y - origin.y).clamp(0, inner.size.height - 1));
        let run = band.run_mut(area.columns(), y);
        let [start, end] = [origin.x, inner.right()]
            .map(|x| (x - area.origin.x).clamp(0, area.size.width) as usize);
        run[..start].fill(clear(row[0]));
        run[end..].fill(clear(row[row.len() - 1]));
        if !inner.rows().contains(&y) {
            let under = row.iter().skip((area.origin.x - origin.x).max(0) as usize);
            run[start..end].iter_mut().zip(under).for_each(|(pixel, &edge)| *pixel = clear(edge));
        }
    }
}
