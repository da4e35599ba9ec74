//! Keeps the hard edges of sprites exact in BC7.
//!
//! BC7 stores a page as blocks of 4×4 pixels, each in one of eight modes. Most modes blend alpha
//! together with colour, which turns a solid pixel beside a clear one slightly translucent, and
//! shows as a seam between tiles. Such a block is encoded again in mode 5, where alpha is apart.

use tilekiln_core::picture::Raster;
use tilekiln_runtime::space::Page;

const BLOCK_SIDE: usize = 4;
const BLOCK_BYTES: usize = 16;
/// How far each of a 2-bit index's values lies from the first end to the second, out of 64.
const WEIGHTS: [u32; 4] = [0, 21, 43, 64];

type Pixel = [u8; 4];

/// Mends the `blocks` that `level` has been encoded to.
pub fn mend(blocks: &mut [u8], level: &Raster<Page>) {
    let [width, height] = <[i32; 2]>::from(level.bounds().size).map(|side| side as usize);
    let (pixels, columns) = (level.bytes().as_chunks::<4>().0, width.div_ceil(BLOCK_SIDE));
    for (number, block) in blocks.as_chunks_mut::<BLOCK_BYTES>().0.iter_mut().enumerate() {
        let source: [Pixel; 16] = std::array::from_fn(|index| {
            let x = number % columns * BLOCK_SIDE + index % BLOCK_SIDE;
            let y = number / columns * BLOCK_SIDE + index / BLOCK_SIDE;
            pixels[y.min(height - 1) * width + x.min(width - 1)]
        });
        let count = |alpha: u8| source.iter().filter(|pixel| pixel[3] == alpha).count();
        let (solid, clear) = (count(u8::MAX), count(0));
        let is_hard_edge = solid > 0 && clear > 0 && solid + clear == source.len();
        // The first byte names mode 4 or mode 5, with no colour swapped into alpha's place.
        let has_alpha_apart = matches!(block[0], 0x10 | 0x90 | 0x20);
        if is_hard_edge && !has_alpha_apart {
            *block = in_mode_5(&source).to_le_bytes();
        }
    }
}

/// Encodes solid and clear pixels. Their colours lie between the two solid ones that differ most.
fn in_mode_5(pixels: &[Pixel; 16]) -> u128 {
    let colour = |pixel: &Pixel| [pixel[0], pixel[1], pixel[2]].map(u32::from);
    let distance =
        |a: [u32; 3], b: [u32; 3]| -> u32 { (0..3).map(|at| a[at].abs_diff(b[at]).pow(2)).sum() };
    let solid = || pixels.iter().filter(|pixel| pixel[3] != 0).map(colour);
    let pairs = solid().flat_map(|a| solid().map(move |b| [a, b]));
    let mut ends = pairs.max_by_key(|&[a, b]| distance(a, b)).expect("a pixel is solid");
    // The first pixel's indices have one bit each, so it must be nearer to the first ends.
    ends.sort_by_key(|&end| distance(end, colour(&pixels[0])));
    let ends = ends.map(|end| end.map(|value| value >> 1));
    let shades = WEIGHTS.map(|weight| {
        [0, 1, 2].map(|at| {
            let [first, second] = ends.map(|end| end[at] << 1 | end[at] >> 6);
            ((64 - weight) * first + weight * second + 32) / 64
        })
    });

    let (mut block, mut length) = (0, 0);
    let mut write = |value: u32, bits: u32| {
        block |= u128::from(value) << length;
        length += bits;
    };
    write(0x20, 8);
    for (first, second) in ends[0].into_iter().zip(ends[1]) {
        write(first, 7);
        write(second, 7);
    }
    write(pixels[0][3].into(), 8);
    write((u8::MAX - pixels[0][3]).into(), 8);
    let index_bits = |position: usize| if position == 0 { 1 } else { 2 };
    for (position, pixel) in pixels.iter().enumerate() {
        let indices = 0..1 << index_bits(position);
        let nearest = indices.min_by_key(|&index| distance(shades[index as usize], colour(pixel)));
        write(nearest.unwrap_or(0), index_bits(position));
    }
    for (position, pixel) in pixels.iter().enumerate() {
        write(if pixel[3] == pixels[0][3] { 0 } else { 3 }, index_bits(position));
    }
    block
}
