//! Parses the sprite sheet XML of Starling and Sparrow, which Kenney's asset packs use.

use std::collections::HashMap;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::picture::Region;
use tilekiln_runtime::{CanvasPoint, Size};

use super::{Lines, error_on_line, region_name, round_to_pixel};
use crate::documents::{Frame, NamedRegion, Sidecar};

const MALFORMED: &str = "correct it, or export it again in the Starling format";

pub fn parse(text: &str) -> Result<Sidecar, Diagnostic> {
    let lines = Lines::of(text.as_bytes());
    let malformed = |offset: u64, cause: String| {
        let cause = format!("its XML is not that of a sheet ({cause})");
        error_on_line(lines.at(offset as usize), cause, MALFORMED)
    };

    let mut reader = Reader::from_str(text);
    let mut sidecar = Sidecar::default();
    let mut depth = 0_usize;
    loop {
        let start = reader.buffer_position();
        let event = reader.read_event();
        let element =
            match event.map_err(|cause| malformed(reader.error_position(), cause.to_string()))? {
                Event::Start(element) => {
                    depth += 1;
                    element
                }
                Event::Empty(element) => element,
                Event::End(_) => {
                    depth = depth.saturating_sub(1);
                    continue;
                }
                Event::Eof if depth > 0 => return Err(malformed(start, "it is cut short".into())),
                Event::Eof => break,
                _ => continue,
            };
        if element.name().as_ref() == b"SubTexture" {
            let region = sub_texture(&element, lines.at(start as usize));
            sidecar.push(region.map_err(|cause| malformed(start, cause))?)?;
        }
    }
    inherit_pivots(&mut sidecar.regions);
    Ok(sidecar)
}

/// Parses one `<SubTexture>` element into a region. Numbers are rounded to whole pixels, and the
/// name loses any image extension.
fn sub_texture(element: &BytesStart, line: usize) -> Result<NamedRegion, String> {
    let mut attributes = HashMap::new();
    for attribute in element.attributes() {
        let attribute = attribute.map_err(|cause| cause.to_string())?;
        attributes.insert(
            attribute.key.0,
            attribute.unescape_value().map_err(|cause| cause.to_string())?,
        );
    }
    let text = |key: &str| attributes.get(key.as_bytes());
    let optional = |key: &str| {
        let number =
            |text: &str| text.trim().parse().map_err(|_| format!("`{key}` is not a number"));
        text(key).map(|text| round_to_pixel(number(text)?)).transpose()
    };
    let required = |key: &str| optional(key)?.ok_or_else(|| format!("a SubTexture has no `{key}`"));

    // The size is measured on the sheet, so it is already swapped for a rotated region.
    let size = Size::new(required("width")?, required("height")?);
    let rotated = text("rotated").is_some_and(|flag| matches!(&**flag, "true" | "True" | "1"));
    let rect = [required("x")?, required("y")?, size.width, size.height].into();
    let (canvas, offset) = match (optional("frameWidth")?, optional("frameHeight")?) {
        (Some(width @ 1..), Some(height @ 1..)) => {
            // The file gives the canvas's corner relative to the trimmed pixels, so negate it.
            let [x, y] =
                [optional("frameX")?, optional("frameY")?].map(|value| -value.unwrap_or(0));
            (Size::new(width, height), CanvasPoint::new(x, y))
        }
        _ => (if rotated { size.turned() } else { size }, CanvasPoint::new(0, 0)),
    };
    let pivot = match (optional("pivotX")?, optional("pivotY")?) {
        (None, None) => None,
        (x, y) => Some(CanvasPoint::new(x.unwrap_or(0), y.unwrap_or(0))),
    };
    Ok(NamedRegion {
        name: region_name(text("name").ok_or("a SubTexture has no `name`")?),
        line,
        region: Region { rect, rotated, canvas, offset },
        frame: Frame { pivot, ..Frame::default() },
    })
}

/// Gives a frame with no pivot the pivot of the previous frame in its series. Adobe Animate writes
/// a pivot only for the first of `walk0000`, `walk0001` and so on.
fn inherit_pivots(regions: &mut [NamedRegion]) {
    const DIGITS: usize = 4;
    let mut pivots = HashMap::new();
    for NamedRegion { name, frame, .. } in regions {
        let (series, number) =
            name.split_at(name.floor_char_boundary(name.len().saturating_sub(DIGITS)));
        if number.len() == DIGITS && number.bytes().all(|digit| digit.is_ascii_digit()) {
            let inherited = pivots.entry(series).or_insert(None);
            *inherited = frame.pivot.or(*inherited);
            frame.pivot = *inherited;
        }
    }
}
