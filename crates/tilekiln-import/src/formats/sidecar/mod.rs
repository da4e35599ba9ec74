//! Reads sidecars. A sidecar is the JSON or XML file beside a packed sprite sheet, which names the
//! sheet's regions.

mod json;
mod starling;

use std::collections::HashMap;

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::names::{case_folded, split_extension, to_nfc};
use tilekiln_core::picture::Region;
use tilekiln_core::store::read_file;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Size};

use super::text::{self, Lines};
use crate::documents::{MAX_FILE_PIXELS, MAX_FRAMES, NamedRegion, Sidecar, canvas_within_limits};
use crate::scan::{Format, FoundFile};

const MAX_NAME_BYTES: usize = 1024;
/// The largest magnitude of a coordinate or size, in pixels. No valid sidecar needs more.
const MAX_COORDINATE: f64 = 65_536.0;
const EXPORT_AGAIN: &str = "export the sheet and this file again, together";

fn error_on_line(line: usize, cause: impl ToString, help: &str) -> Diagnostic {
    Diagnostic::unreadable(cause, help).on_line(line)
}

/// The files that may be sidecars, keyed by case-folded path.
pub struct Sidecars<'a>(HashMap<String, &'a FoundFile>);

impl<'a> Sidecars<'a> {
    /// Indexes the JSON and XML files among `files`.
    pub fn among(files: &'a [FoundFile]) -> Self {
        let lists = files.iter().filter(|found| found.format.may_list_regions());
        Self(lists.map(|found| (case_folded(&found.relative), found)).collect())
    }

    /// Finds a sheet's sidecar. For `a.png`, it tries `a.json`, `a.xml`, `a.png.json` and
    /// `a.png.xml`, in that order.
    pub fn beside(&self, sheet: &FoundFile) -> Option<&'a FoundFile> {
        let path = case_folded(&sheet.relative);
        let names = [split_extension(&path).0, &path]
            .map(|name| [format!("{name}.json"), format!("{name}.xml")]);
        names.as_flattened().iter().find_map(|name| self.0.get(name)).copied()
    }
}

/// Reads the sidecar `found`, and validates it against `sheet`, the image beside it. The sheet is
/// always that image, whatever path the sidecar gives.
pub fn read_sidecar(
    found: &FoundFile,
    sheet: &FoundFile,
    sheet_size: Size,
) -> Result<Sidecar, Diagnostic> {
    let bytes = read_file(&found.path)?;
    let text = text::decode(&bytes)
        .map_err(|line| error_on_line(line, text::NOT_UTF_8, text::SAVE_AS_UTF_8))?;
    let sidecar = match found.format {
        Format::Xml => starling::parse(text)?,
        _ => json::parse(text, &sheet.relative)?,
    };
    sidecar.validate(sheet_size)?;
    Ok(sidecar)
}

impl Sidecar {
    fn validate(&self, sheet: Size) -> Result<(), Diagnostic> {
        if self.regions.is_empty() {
            return Err(error_on_line(1, "it lists no regions", EXPORT_AGAIN));
        }
        let mut pixels = 0;
        for region in &self.regions {
            region.validate(sheet).map_err(|cause| cause.on_line(region.line))?;
            pixels += region.region.canvas.area() as u64;
            if pixels > MAX_FILE_PIXELS {
                let cause = format!("its regions hold over {MAX_FILE_PIXELS} pixels, the limit");
                return Err(error_on_line(region.line, cause, "split the sheet"));
            }
        }
        Ok(())
    }

    /// Adds a region, or fails if the sidecar already has as many as the limit allows.
    fn push(&mut self, region: NamedRegion) -> Result<(), Diagnostic> {
        if self.regions.len() == MAX_FRAMES {
            let cause = format!("it has over {MAX_FRAMES} regions, the limit");
            return Err(error_on_line(region.line, cause, "split the sheet"));
        }
        self.regions.push(region);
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

/// Rounds to the nearest pixel, or fails if the number is too large. Halves round down, as the
/// centre of an odd-sized canvas does.
fn round_to_pixel(number: f64) -> Result<i32, String> {
    if number.abs() <= MAX_COORDINATE {
        Ok((number - 0.5).ceil() as i32)
    } else {
        Err(format!("{number} is too many pixels"))
    }
}
