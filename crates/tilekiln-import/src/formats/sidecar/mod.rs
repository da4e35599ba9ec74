//! Reads sidecars. A sidecar is the file that a packer writes beside its sprite sheets, which names
//! their regions.

mod aseprite_tags;
mod index;
mod json;
mod libgdx;
mod starling;

pub use index::{ListedSheet, Sidecars, beside};

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::names::{case_folded, split_extension, to_nfc};
use tilekiln_core::picture::Region;
use tilekiln_core::store::read_file;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Size};

use super::text;
use super::tree::{Node, Parsed, or_help};
use crate::documents::{
    MAX_FILE_PIXELS, MAX_FRAMES, NamedRegion, SheetRegions, Sidecar, canvas_within_limits,
};
use crate::scan::FoundFile;

/// The extensions of sidecars, in the order in which they are looked for.
pub const EXTENSIONS: [&str; 3] = ["json", "xml", "atlas"];
const MAX_FILE_BYTES: u64 = 1 << 26;
const MAX_NAME_BYTES: usize = 1024;
/// The largest magnitude of a coordinate or size, in pixels. No valid sidecar needs more.
const MAX_COORDINATE: f64 = 65_536.0;
const EXPORT_AGAIN: &str = "export the sheet and this file again, together";

fn read(found: &FoundFile) -> Parsed<Sidecar> {
    if found.path.metadata().is_ok_and(|file| file.len() > MAX_FILE_BYTES) {
        let cause = format!("it is over the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(Diagnostic::unreadable(cause, "pack the art into several atlases"));
    }
    let bytes = read_file(&found.path)?;
    let text = text::decode(&bytes)?;
    let (parsed, format) = match &*case_folded(split_extension(&found.relative).1) {
        "xml" => (starling::parse(text), "the Starling format"),
        "atlas" => (libgdx::parse(text), "libGDX's format"),
        _ => (json::parse(text), "the format JSON (Hash) or JSON (Array)"),
    };
    parsed.map_err(|error| or_help(error, &format!("correct it, or export it again in {format}")))
}

impl SheetRegions {
    /// Checks the regions against the limits, and against the size that the sheet's image has.
    pub fn validate(&self, sheet: Size) -> Parsed<()> {
        if self.regions.is_empty() {
            return Err(
                Diagnostic::unreadable("it lists no regions", EXPORT_AGAIN).on_line(self.line)
            );
        }
        let mut pixels = 0;
        for region in &self.regions {
            region.validate(sheet).map_err(|cause| cause.on_line(region.line))?;
            pixels += region.region.canvas.area() as u64;
            if pixels > MAX_FILE_PIXELS {
                let cause = format!("its regions hold over {MAX_FILE_PIXELS} pixels, the limit");
                return Err(Diagnostic::unreadable(cause, "split the sheet").on_line(region.line));
            }
        }
        Ok(())
    }

    /// Adds a region, or fails if the sheet already has as many as the limit allows. A region with
    /// no pixels is how Adobe Animate writes an empty frame, and becomes a blank sprite.
    fn push(&mut self, mut named: NamedRegion) -> Parsed<()> {
        if self.regions.len() == MAX_FRAMES {
            let cause = format!("it has over {MAX_FRAMES} regions, the limit");
            return Err(Diagnostic::unreadable(cause, "split the sheet").on_line(named.line));
        }
        let Region { rect, canvas, .. } = named.region;
        if rect.size == Size::new(0, 0) {
            let canvas = Size::new(canvas.width.max(1), canvas.height.max(1));
            named.region = Region { canvas, ..CanvasRect::default().into() };
        }
        self.regions.push(named);
        Ok(())
    }
}

impl NamedRegion {
    /// Checks the length of the name, that the region lies on the sheet, and that its trimmed
    /// pixels (`kept`) lie on its untrimmed canvas, which must be neither empty nor over the limits
    /// for an image.
    fn validate(&self, sheet: Size) -> Result<(), Diagnostic> {
        let Self { name, region: region @ Region { rect, canvas, .. }, .. } = self;
        if name.is_empty() || name.len() > MAX_NAME_BYTES {
            let cause = format!("a region's name must have from 1 to {MAX_NAME_BYTES} bytes");
            return Err(Diagnostic::unreadable(cause, "rename it"));
        }
        let contains = |size: Size, inner: CanvasRect| {
            let outer = CanvasRect::of_size(size);
            inner.size.width.min(inner.size.height) >= 0 && outer.union(inner) == outer
        };
        let cause = if canvas.area() == 0 {
            format!("the region `{name}` is {canvas} px")
        } else if !contains(sheet, *rect) {
            let (CanvasPoint { x, y, .. }, size) = (rect.origin, rect.size);
            format!(
                "the region `{name}`, {size} px at [{x}, {y}], is not within the {sheet} px sheet"
            )
        } else if !contains(*canvas, region.kept()) {
            format!("the region `{name}` does not fit its untrimmed size of {canvas} px")
        } else {
            return canvas_within_limits(canvas.width as u64, canvas.height as u64, 1).map(drop);
        };
        Err(Diagnostic::unreadable(cause, EXPORT_AGAIN))
    }
}

/// Normalises a region's name. Packers name a region after its source file, so this strips an image
/// extension and turns `\` into `/`.
fn region_name(written: &str) -> String {
    const EXTENSIONS: [&str; 12] =
        ["png", "ase", "aseprite", "bmp", "gif", "jpeg", "jpg", "psd", "svg", "tga", "tif", "webp"];
    let is_image =
        |extension: &str| EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension));
    let stem = match written.rsplit_once('.') {
        Some((stem, extension)) if is_image(extension) => stem,
        _ => written,
    };
    to_nfc(stem).replace('\\', "/")
}

/// Rounds to the nearest pixel, or returns `None` if the number is too large. Halves round down, as
/// the centre of an odd-sized canvas does.
fn round_to_pixel(number: f64) -> Option<i32> {
    (number.abs() <= MAX_COORDINATE).then(|| (number - 0.5).ceil() as i32)
}

/// Parses an attribute as a number of pixels. `None` if it is absent.
fn optional_pixels(node: &Node, key: &str) -> Parsed<Option<i32>> {
    let Some(number) = node.parsed(key)? else { return Ok(None) };
    round_to_pixel(number).map(Some).ok_or_else(|| node.invalid_attribute(key))
}

/// Parses attributes that must be present as numbers of pixels, such as the parts of a rectangle.
fn pixels<const N: usize, T: From<[i32; N]>>(node: &Node, keys: [&str; N]) -> Parsed<T> {
    let mut numbers = [0; N];
    for (number, key) in numbers.iter_mut().zip(keys) {
        *number = optional_pixels(node, key)?.ok_or_else(|| node.lacks(key))?;
    }
    Ok(numbers.into())
}
