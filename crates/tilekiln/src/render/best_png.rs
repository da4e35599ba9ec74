//! The smallest PNG that is worth waiting for: the fewest channels, the best filter, and libdeflate.

use std::collections::HashMap;

use libdeflater::{CompressionLvl, Compressor};
use png::ColorType;
use rayon::prelude::*;
use tilekiln_runtime::space::Page;

use crate::picture::{Raster, Rgb, Rgba, is_solid};

/// Filters are tried on every so many stretches of rows, at a quick level.
const SAMPLED_ROWS: usize = 16;
const SAMPLE_STEP: usize = 6;
const TRIAL_LEVEL: i32 = 6;
const FINAL_LEVEL: i32 = 11;

/// The pixels in as few bytes as lose nothing.
struct Samples {
    colour: ColorType,
    bytes: Vec<u8>,
    palette: Vec<Rgba>,
}

/// In the order of PNG's own numbers.
#[derive(Clone, Copy)]
enum Filter {
    None,
    Sub,
    Up,
    Average,
    Paeth,
}

const FILTERS: [Filter; 5] =
    [Filter::None, Filter::Sub, Filter::Up, Filter::Average, Filter::Paeth];

pub fn encode(pixels: &Raster<Page>) -> Vec<u8> {
    let [width, height] = <[i32; 2]>::from(pixels.bounds().size).map(|side| side as usize);
    let Samples { colour, bytes, palette } = samples(pixels.bytes().as_chunks().0);
    let row = |y: usize, filters: &[Filter]| {
        filtered(&bytes, y, width * colour.samples(), colour.samples(), filters)
    };
    let trial = |filters: &&[Filter]| {
        let sampled = (0..height).filter(|y| (y / SAMPLED_ROWS).is_multiple_of(SAMPLE_STEP));
        deflate(&Vec::from_iter(sampled.flat_map(|y| row(y, filters))), TRIAL_LEVEL).len()
    };
    let filters = [&FILTERS[..1], &FILTERS[1..2], &FILTERS]
        .into_par_iter()
        .min_by_key(trial)
        .unwrap_or(&FILTERS);
    let scanlines =
        Vec::from_par_iter((0..height).into_par_iter().map(|y| row(y, filters))).concat();

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(colour);
    if colour == ColorType::Indexed {
        encoder.set_palette(Vec::from_iter(
            palette.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]),
        ));
        let alphas = Vec::from_iter(
            palette.iter().map(|colour| colour[3]).take_while(|&alpha| alpha < u8::MAX),
        );
        if !alphas.is_empty() {
            encoder.set_trns(alphas);
        }
    }
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_chunk(png::chunk::IDAT, &deflate(&scanlines, FINAL_LEVEL))?;
        writer.finish()
    });
    written.expect("a picture with pixels can be written to memory");
    file
}

fn samples(pixels: &[Rgba]) -> Samples {
    let mut places = HashMap::<Rgba, u8>::new();
    let is_few = pixels.chunk_by(Rgba::eq).all(|run| {
        places.insert(run[0], 0);
        places.len() <= 256
    });
    if is_few {
        // Only the alphas before the first opaque colour have to be written.
        let mut palette = Vec::from_iter(places.keys().copied());
        palette.sort_by_key(|&colour| (colour[3], Rgb::of(colour).luma(), colour));
        places.extend(palette.iter().copied().zip(0..=u8::MAX));
        let bytes = pixels
            .chunk_by(Rgba::eq)
            .flat_map(|run| std::iter::repeat_n(places[&run[0]], run.len()))
            .collect();
        return Samples { colour: ColorType::Indexed, bytes, palette };
    }
    let is_grey = pixels.iter().all(|&[red, green, blue, _]| red == green && green == blue);
    let (colour, channels): (_, &[usize]) = match (is_grey, pixels.iter().copied().all(is_solid)) {
        (true, _) => (ColorType::GrayscaleAlpha, &[0, 3]),
        (false, true) => (ColorType::Rgb, &[0, 1, 2]),
        (false, false) => (ColorType::Rgba, &[0, 1, 2, 3]),
    };
    Samples {
        colour,
        bytes: pixels
            .iter()
            .flat_map(|pixel| channels.iter().map(|&channel| pixel[channel]))
            .collect(),
        palette: Vec::new(),
    }
}

/// A scanline, by that of the filters which leaves the fewest distinct pairs of bytes.
fn filtered(bytes: &[u8], y: usize, stride: usize, step: usize, filters: &[Filter]) -> Vec<u8> {
    let (row, zeros) = (&bytes[y * stride..][..stride], vec![0; stride]);
    let above = y.checked_sub(1).map_or(&zeros[..], |y| &bytes[y * stride..][..stride]);
    let scanline = |&filter: &Filter| {
        let residue = |at: usize| {
            let [left, corner] =
                [row, above].map(|row| at.checked_sub(step).map_or(0, |at| row[at]));
            row[at].wrapping_sub(match filter {
                Filter::None => 0,
                Filter::Sub => left,
                Filter::Up => above[at],
                Filter::Average => left.midpoint(above[at]),
                Filter::Paeth => paeth(left, above[at], corner),
            })
        };
        Vec::from_iter([filter as u8].into_iter().chain((0..stride).map(residue)))
    };
    let pairs = |scanline: &Vec<u8>| {
        let mut seen = [0_u64; 1 << 10];
        scanline.array_windows().for_each(|&pair| {
            let pair = u16::from_le_bytes(pair);
            seen[usize::from(pair >> 6)] |= 1 << (pair & 63);
        });
        seen.iter().map(|bits| bits.count_ones()).sum::<u32>()
    };
    filters.iter().map(scanline).min_by_key(pairs).unwrap_or_default()
}

fn paeth(left: u8, above: u8, corner: u8) -> u8 {
    let guess = i16::from(left) + i16::from(above) - i16::from(corner);
    [left, above, corner]
        .into_iter()
        .min_by_key(|&near| (guess - i16::from(near)).abs())
        .unwrap_or(left)
}

fn deflate(bytes: &[u8], level: i32) -> Vec<u8> {
    let mut compressor =
        Compressor::new(CompressionLvl::new(level).expect("libdeflate has twelve levels"));
    let mut deflated = vec![0; compressor.zlib_compress_bound(bytes.len())];
    let length =
        compressor.zlib_compress(bytes, &mut deflated).expect("the buffer holds the worst case");
    deflated.truncate(length);
    deflated
}
