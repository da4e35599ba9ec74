//! Filtering mixes in the colours of clear pixels, and black would show as a dark fringe.

use tilekiln_core::picture::{Raster, Rgba, is_visible};
use tilekiln_runtime::space::{Canvas, Page};
use tilekiln_runtime::{PagePoint, PageRect};

const FAR: u16 = u16::MAX - 1;

/// Gives each clear pixel the colour of a near visible one: that of the nearest in its row, unless one
/// is nearer above or below. Runs of one colour compress best.
pub fn bleed(pixels: &mut Raster<Canvas>) {
    let width = pixels.bounds().size.width as usize;
    let pixels = pixels.as_mut_slice();
    if width == 0 || pixels.iter().copied().all(is_visible) {
        return;
    }
    let mut distances = vec![0; pixels.len()];
    let mut rows = Vec::from_iter(pixels.chunks_mut(width).zip(distances.chunks_mut(width)));
    rows.iter_mut().for_each(|(pixels, distances)| bleed_along(pixels, distances));

    let downward = (1..rows.len()).map(|y| [y, y - 1]);
    let upward = (1..rows.len()).rev().map(|y| [y - 1, y]);
    for pair in downward.chain(upward) {
        let [(pixels, distances), (beside, beside_distances)] =
            rows.get_disjoint_mut(pair).expect("the rows differ");
        let offers = beside.iter().zip(&**beside_distances);
        // With no branch, this takes many pixels at a time.
        for ((pixel, distance), (&offer, further)) in
            pixels.iter_mut().zip(&mut **distances).zip(offers)
        {
            let [own, offer] = [*pixel, cleared(offer)].map(u32::from_le_bytes);
            *pixel = if further + 1 < *distance { offer } else { own }.to_le_bytes();
            *distance = (further + 1).min(*distance);
        }
    }
}

/// Shares each clear run of a row between the visible pixels at its ends, and notes how far each pixel is from one.
fn bleed_along(row: &mut [Rgba], distances: &mut [u16]) {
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
            distances[start..middle].iter_mut().zip(1..).for_each(|(slot, steps)| *slot = steps);
        }
        if middle < end {
            let colour = cleared(row[end]);
            row[middle..end].fill(colour);
            distances[middle..end]
                .iter_mut()
                .rev()
                .zip(1..)
                .for_each(|(slot, steps)| *slot = steps);
        }
    }
}

fn cleared(pixel: Rgba) -> Rgba {
    (u32::from_le_bytes(pixel) & 0x00ff_ffff).to_le_bytes()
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
            run[start..end].iter_mut().zip(under).for_each(|(pixel, &edge)| *pixel = cleared(edge));
        }
    }
}
