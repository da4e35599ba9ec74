//! Generates, transforms and compares images for tests.

use std::io::Cursor;
use std::path::Path;

use fastrand::Rng;
use image::{ImageFormat, Rgba, RgbaImage, imageops};

pub const CLEAR: Rgba<u8> = Rgba([0; 4]);
pub const RED: Rgba<u8> = Rgba([255, 0, 0, 255]);
pub const GREEN: Rgba<u8> = Rgba([0, 255, 0, 255]);
pub const BLUE: Rgba<u8> = Rgba([0, 0, 255, 255]);

pub fn open(path: impl AsRef<Path>) -> RgbaImage {
    let path = path.as_ref();
    image::open(path).unwrap_or_else(|error| panic!("{}: {error}", path.display())).into_rgba8()
}

/// Encodes an image as a PNG.
pub fn png(image: &RgbaImage) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

pub fn solid(width: u32, height: u32, colour: Rgba<u8>) -> RgbaImage {
    RgbaImage::from_pixel(width, height, colour)
}

/// Returns an image of random colours. About a quarter of its pixels are transparent, and the rest
/// are opaque.
pub fn speckled(rng: &mut Rng, width: u32, height: u32) -> RgbaImage {
    RgbaImage::from_fn(width, height, |_, _| match rng.u8(..4) {
        0 => CLEAR,
        _ => Rgba([rng.u8(..), rng.u8(..), rng.u8(..), 255]),
    })
}

/// Returns an image of random size, up to `longest` px a side, with random colours and alphas. It
/// is shifted by up to 3 px to leave a transparent border, so a small one may be blank.
pub fn scribble(rng: &mut Rng, longest: u32) -> RgbaImage {
    let (width, height) = (rng.u32(1..=longest), rng.u32(1..=longest));
    let ink = RgbaImage::from_fn(width, height, |_, _| Rgba(rng.u32(..).to_le_bytes()));
    shifted(&ink, rng.i32(-3..=3), rng.i32(-3..=3))
}

/// Draws an isometric box, `rise` px tall, that exactly covers one cell of a 32×16 grid.
pub fn block(rise: u32) -> RgbaImage {
    prism([32, 16], [1, 1], rise)
}

/// Draws an isometric box, `rise` px tall, that exactly covers `footprint` cells of size `tile`, on
/// the smallest canvas that fits. Its top is green and its sides are red.
pub fn prism(tile: [u32; 2], footprint: [u32; 2], rise: u32) -> RgbaImage {
    let ([half_x, half_y], [east, south]) = (tile.map(|side| side / 2), footprint);
    let is_on_face = |x: u32, y: f64| {
        let across = (f64::from(x) + 0.5) / f64::from(half_x) - f64::from(south);
        let down = (y + 0.5) / f64::from(half_y);
        (0.0..f64::from(2 * east)).contains(&(down + across))
            && (0.0..f64::from(2 * south)).contains(&(down - across))
    };
    RgbaImage::from_fn((east + south) * half_x, (east + south) * half_y + rise, |x, y| {
        match (0..=rise).find(|&drop| is_on_face(x, f64::from(y) - f64::from(drop))) {
            Some(0) => GREEN,
            Some(_) => RED,
            None => CLEAR,
        }
    })
}

/// Moves an image within its canvas. Pixels that leave the canvas are lost.
pub fn shifted(image: &RgbaImage, right: i32, down: i32) -> RgbaImage {
    let mut moved = RgbaImage::new(image.width(), image.height());
    imageops::replace(&mut moved, image, right.into(), down.into());
    moved
}

/// Adds a transparent border of the given widths, in pixels.
pub fn padded(image: &RgbaImage, [left, top, right, bottom]: [u32; 4]) -> RgbaImage {
    let mut grown = RgbaImage::new(image.width() + left + right, image.height() + top + bottom);
    imageops::replace(&mut grown, image, left.into(), top.into());
    grown
}

pub fn cropped(image: &RgbaImage, [x, y, width, height]: [u32; 4]) -> RgbaImage {
    imageops::crop_imm(image, x, y, width, height).to_image()
}

/// Lays out images of equal size as a sprite sheet with `columns` columns.
pub fn sheet(cells: &[RgbaImage], columns: u32) -> RgbaImage {
    let (width, height) = cells[0].dimensions();
    let mut sheet =
        RgbaImage::new(width * columns, height * (cells.len() as u32).div_ceil(columns));
    for (cell, index) in cells.iter().zip(0..) {
        let (x, y) = (index % columns * width, index / columns * height);
        imageops::replace(&mut sheet, cell, x.into(), y.into());
    }
    sheet
}

/// Asserts that two images are equal, ignoring the colour of fully transparent pixels. `what` names
/// the image in the failure message.
#[track_caller]
pub fn assert_same(found: &RgbaImage, wanted: &RgbaImage, what: &str) {
    assert_eq!(found.dimensions(), wanted.dimensions(), "the size of {what}");
    for ((x, y, found), wanted) in found.enumerate_pixels().zip(wanted.pixels()) {
        let is_same = found == wanted || found[3] == 0 && wanted[3] == 0;
        assert!(is_same, "{what} has {found:?} at ({x}, {y}), not {wanted:?}");
    }
}
