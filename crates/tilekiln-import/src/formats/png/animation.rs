//! Reads the frames of an animated PNG, each of which is drawn over what the one before has left.
//!
//! The `image` crate's own decoder refuses 16-bit files, and brings back a frame that was cleared
//! when the next one restores the canvas. Optimisers write that sequence.

use std::ops::Range;

use image::{DynamicImage, GrayAlphaImage, RgbaImage, imageops};
use png::{BlendOp, DisposeOp, FrameControl};
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::picture::over;

use super::Reader;
use crate::formats::raster::{Timing, damaged};

pub fn timing(mut reader: Reader) -> Result<Timing, Diagnostic> {
    let Some(animation) = reader.info().animation_control else { return Ok(Timing::default()) };
    let mut frame_ms = Vec::new();
    for index in 0..animation.num_frames as usize {
        let FrameControl { delay_num, delay_den, .. } = control_of(&mut reader, index)?;
        // A denominator of 0 stands for 100.
        let per_second = if delay_den == 0 { 100 } else { u32::from(delay_den) };
        frame_ms.push((1000 * u32::from(delay_num) + per_second / 2) / per_second);
    }
    Ok(Timing { frame_ms, plays: animation.num_plays as usize })
}

/// Returns the whole canvas as it is at each of the `wanted` frames.
pub fn frames(mut reader: Reader, wanted: Range<usize>) -> Result<Vec<RgbaImage>, Diagnostic> {
    let (width, height) = reader.info().size();
    let (mut canvas, mut frames) = (RgbaImage::new(width, height), Vec::new());
    for index in 0..wanted.end {
        let control = control_of(&mut reader, index)?;
        let FrameControl { x_offset: left, y_offset: top, width, height, .. } = control;
        let beneath = imageops::crop_imm(&canvas, left, top, width, height).to_image();
        let mut patch = read_patch(&mut reader)?;
        if control.blend_op == BlendOp::Over {
            for (pixel, below) in patch.pixels_mut().zip(beneath.pixels()) {
                pixel.0 = over(pixel.0, below.0);
            }
        }
        imageops::replace(&mut canvas, &patch, left.into(), top.into());
        if wanted.contains(&index) {
            frames.push(canvas.clone());
        }
        let left_behind = match control.dispose_op {
            DisposeOp::None => continue,
            DisposeOp::Background => RgbaImage::new(width, height),
            DisposeOp::Previous => beneath,
        };
        imageops::replace(&mut canvas, &left_behind, left.into(), top.into());
    }
    Ok(frames)
}

/// Moves the reader from the frame before to frame `index`, and returns its place and timing. A
/// default image that has none is a still for programs that can't animate, and is skipped.
fn control_of(reader: &mut Reader, index: usize) -> Result<FrameControl, Diagnostic> {
    match reader.info().frame_control {
        Some(control) if index == 0 => Ok(control),
        _ => reader.next_frame_info().copied().map_err(damaged),
    }
}

/// Decodes the rectangle that the reader's frame changes.
fn read_patch(reader: &mut Reader) -> Result<RgbaImage, Diagnostic> {
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let png::OutputInfo { width, height, color_type, .. } =
        reader.next_frame(&mut samples).map_err(damaged)?;
    // The reader gives every kind of pixel 8 bits and an alpha.
    samples.truncate(width as usize * height as usize * color_type.samples());
    let patch = match color_type {
        png::ColorType::GrayscaleAlpha => GrayAlphaImage::from_raw(width, height, samples)
            .map(|grey| DynamicImage::from(grey).into_rgba8()),
        _ => RgbaImage::from_raw(width, height, samples),
    };
    patch.ok_or_else(|| damaged("a frame is cut short"))
}
