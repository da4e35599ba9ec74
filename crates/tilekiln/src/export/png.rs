//! PNG encoding, in bands that are painted and compressed in parallel.

use std::ops::Range;

use rayon::prelude::*;
use tilekiln_runtime::Rect;
use zlib_rs::adler32::{adler32, adler32_combine};
use zlib_rs::{Deflate, DeflateFlush};

use crate::picture::Raster;

/// Fixed, so that the bytes do not depend on the number of threads.
const BAND_PIXELS: i32 = 1 << 17;
const LEVEL: i32 = 6;
const WINDOW_BITS: u8 = 15;
const ZLIB_HEADER: [u8; 2] = [0x78, 0x9c];
/// Unfiltered rows keep repeated sprites as repeated bytes, and so compress best.
const NO_FILTER: u8 = 0;

struct Band {
    deflated: Vec<u8>,
    checksum: u32,
    length: usize,
}

pub fn encode_raster<S: Copy + Sync>(pixels: &Raster<S>) -> Vec<u8> {
    encode(pixels.bounds(), |band| band.paste(pixels, pixels.bounds().origin))
}

/// Encodes the pixels in `bounds`. `paint` is given clear bands of it to fill.
pub fn encode<S: Copy + Sync>(bounds: Rect<S>, paint: impl Fn(&mut Raster<S>) + Sync) -> Vec<u8> {
    let rows = (BAND_PIXELS / bounds.size.width).max(1);
    // Deflate may repeat what lies just above a band, so those rows are painted again.
    let rows_above = (1 << WINDOW_BITS) / (4 * bounds.size.width) + 1;
    let tops: Vec<_> = bounds.rows().step_by(rows as usize).collect();
    let paint_band = |&top: &i32| {
        let bottom = bounds.bottom().min(top + rows);
        let above = bounds.origin.y.max(top - rows_above);
        let mut band =
            Raster::clear(Rect::from_edges(bounds.origin.x, above, bounds.right(), bottom));
        paint(&mut band);
        compress(
            &scanlines(&band, above..top),
            &scanlines(&band, top..bottom),
            bottom == bounds.bottom(),
        )
    };
    let bands: Vec<_> = tops.par_iter().with_max_len(1).map(paint_band).collect();

    let checksum = bands.iter().fold(1, |sum, b| adler32_combine(sum, b.checksum, b.length as u64));
    let deflated = bands.iter().map(|band| &band.deflated[..]);
    let checksum = checksum.to_be_bytes();
    let chunks = [&ZLIB_HEADER[..]].into_iter().chain(deflated).chain([&checksum[..]]);
    write(bounds, chunks).expect("a picture with pixels can be written to memory")
}

fn scanlines<S: Copy>(band: &Raster<S>, rows: Range<i32>) -> Vec<u8> {
    let parts = rows.flat_map(|y| [&[NO_FILTER], band.row(y).as_flattened()]);
    Vec::from_iter(parts).concat()
}

/// A flush ends a band on a byte boundary, so the bands join into one deflate stream.
fn compress(before: &[u8], rows: &[u8], is_last: bool) -> Band {
    let mut deflated = vec![0; zlib_rs::compress_bound(rows.len()) + 16];
    let mut deflate = Deflate::new(LEVEL, false, WINDOW_BITS);
    deflate.set_dictionary(before).expect("a new raw stream takes any dictionary");
    let flush = if is_last { DeflateFlush::Finish } else { DeflateFlush::SyncFlush };
    deflate.compress(rows, &mut deflated, flush).expect("the buffer holds the worst case");
    let deflated = deflated[..deflate.total_out() as usize].to_vec();
    Band { deflated, checksum: adler32(1, rows), length: rows.len() }
}

fn write<'a, S: Copy>(
    bounds: Rect<S>,
    chunks: impl Iterator<Item = &'a [u8]>,
) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder =
        png::Encoder::new(&mut bytes, bounds.size.width as u32, bounds.size.height as u32);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    for chunk in chunks {
        writer.write_chunk(png::chunk::IDAT, chunk)?;
    }
    writer.finish()?;
    Ok(bytes)
}
