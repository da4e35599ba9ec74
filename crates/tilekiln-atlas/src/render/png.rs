//! Encodes a PNG in bands of rows. Each band is compressed separately, so that bands can be encoded
//! in parallel, and unchanged ones can be reused.

use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tilekiln_core::picture::Raster;
use tilekiln_runtime::space::Page;
use tilekiln_runtime::{PagePoint, PageRect, Size};
use zlib_rs::adler32::{adler32, adler32_combine};
use zlib_rs::{Deflate, DeflateFlush};

/// The size of a band in pixels. It is fixed, so that the file does not depend on the number of
/// threads.
const BAND_PIXELS: i32 = 1 << 17;
/// Level 6 would make pages up to 4% smaller, and a cold build a tenth slower.
const LEVEL: i32 = 5;
const WINDOW_BITS: u8 = 15;
const ZLIB_HEADER: [u8; 2] = [0x78, 0x9c];
/// Unfiltered rows keep repeated sprites as repeated bytes, and so compress best.
const NO_FILTER: u8 = 0;
/// The length of the PNG signature, the IHDR chunk, and the chunk that holds the zlib header.
const BYTES_BEFORE_BANDS: usize = 8 + 25 + 14;
/// The bytes before a chunk's data (length and type) and after it (checksum).
const CHUNK_FRAME: [usize; 2] = [8, 4];

/// The division of a picture into bands.
#[derive(Clone, Copy)]
pub struct Bands {
    size: Size,
    /// The number of rows in a band.
    rows: i32,
    /// The number of rows above a band that are painted with it, because deflate may refer back to
    /// them.
    rows_above: i32,
}

/// One band, compressed.
pub struct Band {
    pub deflated: Vec<u8>,
    pub sum: Checksum,
}

/// The Adler-32 checksum of a band's scanlines, and their length in bytes.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Checksum {
    adler: u32,
    length: usize,
}

impl Bands {
    pub fn of(size: Size) -> Self {
        let rows = (BAND_PIXELS / size.width).max(1);
        Self { size, rows, rows_above: (1 << WINDOW_BITS) / (4 * size.width) + 1 }
    }

    pub fn count(self) -> usize {
        (self.size.height as usize).div_ceil(self.rows as usize)
    }

    /// Returns the bands whose [`Bands::area`] includes any of these rows.
    pub fn touching(self, rows: Range<i32>) -> Range<usize> {
        let band_at = |y: i32| (y.max(0) / self.rows) as usize;
        band_at(rows.start)..self.count().min(band_at(rows.end - 1 + self.rows_above) + 1)
    }

    /// Returns the rectangle that has to be painted to encode a band, including the rows above it.
    pub fn area(self, band: usize) -> PageRect {
        let top = band as i32 * self.rows;
        PageRect::from_edges(
            0,
            (top - self.rows_above).max(0),
            self.size.width,
            self.size.height.min(top + self.rows),
        )
    }

    /// Paints and compresses one band. `paint` is given a transparent raster of the band's area to
    /// fill.
    pub fn encode(self, band: usize, paint: impl FnOnce(&mut Raster<Page>)) -> Band {
        let area = self.area(band);
        let (above, top, bottom) = (area.origin.y, band as i32 * self.rows, area.bottom());
        let mut pixels = Raster::clear(area);
        paint(&mut pixels);
        let [before, rows] = [above..top, top..bottom].map(|rows| scanlines(&pixels, rows));
        compress(&before, &rows, bottom == self.size.height)
    }

    /// Joins the bands into a PNG file. Returns the file and the byte range of each band in it.
    pub fn join(self, bands: Vec<Band>) -> (Vec<u8>, Vec<Range<usize>>) {
        let mut end = BYTES_BEFORE_BANDS;
        let mut byte_ranges = Vec::with_capacity(bands.len());
        for band in &bands {
            let start = end + CHUNK_FRAME[0];
            end = start + band.deflated.len() + CHUNK_FRAME[1];
            byte_ranges.push(start..start + band.deflated.len());
        }

        let sums = bands.iter().map(|band| band.sum);
        let adler = sums.fold(1, |all, sum| adler32_combine(all, sum.adler, sum.length as u64));
        let deflated = bands.into_iter().map(|band| band.deflated);
        let chunks =
            [ZLIB_HEADER.into()].into_iter().chain(deflated).chain([adler.to_be_bytes().into()]);
        let mut file = Vec::with_capacity(end + BYTES_BEFORE_BANDS);
        write(&mut file, self.size, chunks)
            .expect("a picture with pixels can be written to memory");
        (file, byte_ranges)
    }
}

/// Encodes a picture that is already whole in memory as a PNG file.
pub fn encode_png<S: Copy + Sync>(pixels: &Raster<S>) -> Vec<u8> {
    let bands = Bands::of(pixels.bounds().size);
    let encode = |band| bands.encode(band, |band| band.paste(pixels, PagePoint::new(0, 0)));
    bands.join((0..bands.count()).into_par_iter().map(encode).collect()).0
}

fn scanlines(band: &Raster<Page>, rows: Range<i32>) -> Vec<u8> {
    let parts = rows.flat_map(|y| [&[NO_FILTER], band.row(y).as_flattened()]);
    Vec::from_iter(parts).concat()
}

/// Deflates a band's scanlines, with the scanlines `before` it as the dictionary. A flush ends the
/// band on a byte boundary, so that the bands join into one deflate stream.
fn compress(before: &[u8], rows: &[u8], is_last: bool) -> Band {
    let mut deflated = vec![0; zlib_rs::compress_bound(rows.len()) + 16];
    let mut deflate = Deflate::new(LEVEL, false, WINDOW_BITS);
    deflate.set_dictionary(before).expect("a new raw stream takes any dictionary");
    let flush = if is_last { DeflateFlush::Finish } else { DeflateFlush::SyncFlush };
    deflate.compress(rows, &mut deflated, flush).expect("the buffer holds the worst case");
    let deflated = deflated[..deflate.total_out() as usize].to_vec();
    Band { deflated, sum: Checksum { adler: adler32(1, rows), length: rows.len() } }
}

fn write(
    file: &mut Vec<u8>,
    size: Size,
    chunks: impl Iterator<Item = Vec<u8>>,
) -> Result<(), png::EncodingError> {
    let mut encoder = png::Encoder::new(file, size.width as u32, size.height as u32);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    for chunk in chunks {
        writer.write_chunk(png::chunk::IDAT, &chunk)?;
    }
    writer.finish()
}
