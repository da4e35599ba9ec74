//! Fills in colours around a sprite's visible pixels. Texture filtering mixes in the colours of
//! transparent pixels, and black would show as a dark fringe.

use tilekiln_core::picture::{Raster, Rgba, is_visible};
use tilekiln_runtime::space::{Canvas, Page};
use tilekiln_runtime::{PagePoint, PageRect};

/// The distance given to pixels in a row with nothing visible. Adding 1 to it does not overflow.
const FAR: u16 = u16::MAX - 1;

/// Gives each transparent pixel the colour of a nearby visible one: the nearest in its row, unless
/// one above or below is nearer. Rows are preferred because runs of one colour compress best.
pub fn bleed(pixels: &mut Raster<Canvas>) {
    let width = pixels.bounds().size.width as usize;
    let pixels = pixels.as_mut_slice();
    if width == 0 || pixels.iter().copied().all(is_visible) {
        return;
    }
    let mut distances = vec![0; pixels.len()];
    let mut rows = Vec::from_iter(pixels.chunks_mut(width).zip(distances.chunks_mut(width)));
    for (pixels, distances) in &mut rows {
        bleed_row(pixels, distances);
    }

    let downward = (1..rows.len()).map(|y| [y, y - 1]);
    let upward = (1..rows.len()).rev().map(|y| [y - 1, y]);
    for pair in downward.chain(upward) {
        let [(pixels, distances), (beside, beside_distances)] =
            rows.get_disjoint_mut(pair).expect("the rows differ");
        let candidates = beside.iter().zip(&**beside_distances);
        // This loop has no branches, so that the compiler can vectorise it.
        for ((pixel, distance), (&candidate, beside_distance)) in
            pixels.iter_mut().zip(&mut **distances).zip(candidates)
        {
            let [current, candidate] = [*pixel, cleared(candidate)].map(u32::from_le_bytes);
            *pixel =
                if beside_distance + 1 < *distance { candidate } else { current }.to_le_bytes();
            *distance = (beside_distance + 1).min(*distance);
        }
    }
}

/// Colours each transparent run of a row from the visible pixels at its ends, and records in
/// `distances` how far each pixel is from the pixel that coloured it.
fn bleed_row(row: &mut [Rgba], distances: &mut [u16]) {
    let mut end = 0;
    while let Some(start) = (end..row.len()).find(|&x| !is_visible(row[x])) {
        end = (start..row.len()).find(|&x| is_visible(row[x])).unwrap_or(row.len());
        let middle = match (start > 0, end < row.len()) {
            (true, true) => (start + end).div_ceil(2),
            (true, false) => end,
            (false, true) => start,
            (false, false) => return distances.fill(FAR),
        };
        if start < middle {
            let colour = cleared(row[start - 1]);
            row[start..middle].fill(colour);
            for (distance, steps) in distances[start..middle].iter_mut().zip(1..) {
                *distance = steps;
            }
        }
        if middle < end {
            let colour = cleared(row[end]);
            row[middle..end].fill(colour);
            for (distance, steps) in distances[middle..end].iter_mut().rev().zip(1..) {
                *distance = steps;
            }
        }
    }
}

/// Returns the pixel with its alpha set to 0.
fn cleared(pixel: Rgba) -> Rgba {
    (u32::from_le_bytes(pixel) & 0x00ff_ffff).to_le_bytes()
}

/// Returns the raster with its edge pixels repeated outward by `width` on every side.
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

/// Surrounds a patch (one sprite's or tile's pixels) with transparent pixels in the colours of its
/// edge, up to `reach` pixels out. `band` is some rows of the page, and `origin` is where the
/// patch's top left will be pasted.
pub fn halo(band: &mut Raster<Page>, patch: &Raster<Canvas>, origin: PagePoint, reach: i32) {
    let inner = PageRect::new(origin, patch.bounds().size);
    let area = inner.grown(reach).intersection(band.bounds());

    for y in area.rows() {
        let row =
            patch.row(patch.bounds().origin.y + (y - origin.y).clamp(0, inner.size.height - 1));
        let run = band.run_mut(area.columns(), y);
        let [start, end] = [origin.x, inner.right()]
            .map(|x| (x - area.origin.x).clamp(0, area.size.width) as usize);
        run[..start].fill(cleared(row[0]));
        run[end..].fill(cleared(row[row.len() - 1]));
        if !inner.rows().contains(&y) {
            let under = row.iter().skip((area.origin.x - origin.x).max(0) as usize);
            for (pixel, &edge) in run[start..end].iter_mut().zip(under) {
                *pixel = cleared(edge);
            }
        }
    }
}
