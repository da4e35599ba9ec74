//! Moves a PNG's pixels without changing their stored format. Only the header and the image data
//! are rewritten; other chunks are copied byte for byte, except Apple's `iDOT`, which is dropped.

use std::error::Error;
use std::io::Cursor;

use png::{Decoder, Encoder, Info};
use tilekiln_check::Edit;
use tilekiln_core::picture::{Picture, is_visible};
use tilekiln_import::formats::png::chunks::{Chunk, SIGNATURE, split};
use tilekiln_runtime::{CanvasPoint, CanvasRect};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Returns the PNG file `bytes` with `edit` (a new image size, and a move of the pixels) applied.
/// `picture` is the same file, decoded.
pub fn moved(bytes: &[u8], picture: &Picture, edit: Edit) -> Result<Vec<u8>> {
    let mut reader = Decoder::new(Cursor::new(bytes)).read_info()?;
    let mut stored = vec![0; reader.output_buffer_size().ok_or("it is too large")?];
    reader.next_frame(&mut stored)?;
    let samples = moved_samples(&stored, reader.info().bits_per_pixel(), picture, edit)?;
    Ok(spliced(bytes, &encoded(&samples, reader.info(), edit)?))
}

/// Copies the raw pixel data onto the edit's new canvas. `depth` is in bits per pixel.
/// `edit.travel` is the offset from a pixel's old position to its new one. Fails if padding is
/// needed and the picture has no transparent pixel.
fn moved_samples(stored: &[u8], depth: usize, picture: &Picture, edit: Edit) -> Result<Vec<u8>> {
    let old = CanvasRect::of_size(picture.canvas());
    // Pad with copies of a transparent pixel, which works in every colour format.
    let blank = old.pixels().find(|&point| !is_visible(picture.get(point)));
    let first_bit = |point: CanvasPoint, width: i32| {
        point.y as usize * (width as usize * depth).next_multiple_of(8) + point.x as usize * depth
    };
    let mut samples = vec![0; first_bit([0, edit.canvas.height].into(), edit.canvas.width) / 8];
    for point in CanvasRect::of_size(edit.canvas).pixels() {
        let source = Some(point - edit.travel).filter(|&source| old.contains(source)).or(blank);
        let from =
            first_bit(source.ok_or("it has no transparent pixel to pad it with")?, old.size.width);
        for (from, to) in (from..from + depth).zip(first_bit(point, edit.canvas.width)..) {
            samples[to / 8] |= (stored[from / 8] << (from % 8) & 0x80) >> (to % 8);
        }
    }
    Ok(samples)
}

/// Encodes raw pixel data as a PNG with the colour type, bit depth and palette of `original`.
fn encoded(samples: &[u8], original: &Info, edit: Edit) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, edit.canvas.width as u32, edit.canvas.height as u32);
    encoder.set_color(original.color_type);
    encoder.set_depth(original.bit_depth);
    if let Some(palette) = original.palette.as_deref() {
        encoder.set_palette(palette);
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(samples)?;
    writer.finish()?;
    Ok(bytes)
}

/// Returns the old file with the header and the image data of the new one.
fn spliced(old: &[u8], new: &[u8]) -> Vec<u8> {
    let ((old_chunks, trailer), (mut new_chunks, _)) = (split(old), split(new));
    let mut file = SIGNATURE.to_vec();
    for Chunk { kind, bytes } in old_chunks {
        match kind {
            b"IHDR" | b"IDAT" => {
                for new in new_chunks.extract_if(.., |new| new.kind == kind) {
                    file.extend(new.bytes);
                }
            }
            // Apple's index into the old image data would mislead its decoder.
            b"iDOT" => {}
            _ => file.extend(bytes),
        }
    }
    file.extend(trailer);
    file
}
