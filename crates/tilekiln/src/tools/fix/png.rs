//! Moving a PNG's pixels as they are stored, so that its palette, depth and metadata are kept.

use std::error::Error;
use std::io::Cursor;

use png::{BitDepth, ColorType, Decoder, Encoder};
use tilekiln_runtime::{CanvasPoint, CanvasRect};

use super::plan::Edit;
use crate::picture::{Picture, is_visible};

/// The error completes a sentence that starts with the file's name.
pub fn moved(bytes: &[u8], picture: &Picture, edit: Edit) -> Result<Vec<u8>, String> {
    rewrite(bytes, picture, edit).map_err(|cause| format!("can't be rewritten: {cause}"))
}

fn rewrite(bytes: &[u8], picture: &Picture, edit: Edit) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut reader = Decoder::new(Cursor::new(bytes)).read_info()?;
    if reader.info().is_animated() {
        return Err("it is an animated PNG, and its other frames would be lost".into());
    }
    let (old, mut info) = (CanvasRect::of_size(picture.canvas()), reader.info().clone());
    if info.size() != (old.size.width as u32, old.size.height as u32) {
        return Err("it has changed since it was checked".into());
    }
    let mut stored = vec![0; reader.output_buffer_size().ok_or("it is too large")?];
    reader.next_frame(&mut stored)?;
    // Text may follow the pixels.
    if reader.finish().is_ok() {
        info = reader.info().clone();
    }

    // Whatever the format, a copy of an invisible pixel is invisible.
    let blank = old.pixels().find(|&at| !is_visible(picture.get(at)));
    let blank = blank.ok_or("it has no transparent pixel to pad it with")?;
    let depth = info.bits_per_pixel();
    let first_bit = |at: CanvasPoint, width: i32| {
        at.y as usize * (width as usize * depth).next_multiple_of(8) + at.x as usize * depth
    };
    let mut samples = vec![0; first_bit([0, edit.canvas.height].into(), edit.canvas.width) / 8];
    for at in CanvasRect::of_size(edit.canvas).pixels() {
        let source = Some(at - edit.travel(old.size)).filter(|&source| old.contains(source));
        let from = first_bit(source.unwrap_or(blank), old.size.width);
        for (from, to) in (from..from + depth).zip(first_bit(at, edit.canvas.width)..) {
            samples[to / 8] |= (stored[from / 8] << (from % 8) & 0x80) >> (to % 8);
        }
    }

    (info.width, info.height) = (edit.canvas.width as u32, edit.canvas.height as u32);
    info.interlaced = false;
    // The decoder shortens a colour key to a byte a sample, and the file needs two.
    if info.color_type != ColorType::Indexed && info.bit_depth != BitDepth::Sixteen {
        info.trns = info.trns.map(|key| key.iter().flat_map(|&sample| [0, sample]).collect());
    }
    let mut bytes = Vec::new();
    let mut writer = Encoder::with_info(&mut bytes, info)?.write_header()?;
    writer.write_image_data(&samples)?;
    writer.finish()?;
    Ok(bytes)
}
