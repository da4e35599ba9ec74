//! Parses the sprite sheet XML of Starling and Sparrow, which Kenney's asset packs use.

use std::collections::HashMap;

use tilekiln_core::picture::Region;
use tilekiln_runtime::manifest::Data;
use tilekiln_runtime::map::Flip;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Size};

use super::{optional_pixels, pixels, region_name};
use crate::documents::{Frame, NamedRegion, SheetRegions, Sidecar};
use crate::formats::tree::{Node, Parsed, xml};

pub fn parse(text: &str) -> Parsed<Sidecar> {
    let file = xml::parse(text, |parent, child| parent.children.push(child))?;
    // The regions may be in an element of another name, or in none.
    let root = file.children[0].accept();
    let atlas = if root.name == "SubTexture" { &file } else { root };
    let size = optional_pixels(atlas, "width")?.zip(optional_pixels(atlas, "height")?);
    let mut sheet = SheetRegions {
        image: atlas.get_or_empty("imagePath"),
        line: atlas.line,
        size: size.map(|(width, height)| Size::new(width, height)),
        scale: atlas.number("scale")?,
        ..SheetRegions::default()
    };
    for element in atlas.children_named("SubTexture") {
        sheet.push(sub_texture(element)?)?;
    }
    inherit_pivots(&mut sheet.regions);
    let is_other_data = sheet.regions.is_empty() && atlas.name != "TextureAtlas";
    let sheets = if is_other_data { Vec::new() } else { vec![sheet.into()] };
    Ok(Sidecar { sheets, related: Vec::new(), ignored: file.unread(&[]) })
}

/// Parses one `<SubTexture>` element into a region. Numbers are rounded to whole pixels, and the
/// name loses any image extension.
fn sub_texture(element: &Node) -> Parsed<NamedRegion> {
    let optional = |key| optional_pixels(element, key);
    // The size is measured on the sheet, so it is already swapped for a rotated region.
    let rect: CanvasRect = pixels(element, ["x", "y", "width", "height"])?;
    let is_rotated = element.flag("rotated") == Some(true);
    // The file gives the canvas's corner relative to the trimmed pixels.
    let [x, y] = [optional("frameX")?, optional("frameY")?].map(|value| -value.unwrap_or(0));
    let (canvas, offset) = match (optional("frameWidth")?, optional("frameHeight")?) {
        (Some(width @ 1..), Some(height @ 1..)) => {
            (Size::new(width, height), CanvasPoint::new(x, y))
        }
        _ => (if is_rotated { rect.size.turned() } else { rect.size }, CanvasPoint::new(0, 0)),
    };
    let pivot = match (optional("pivotX")?, optional("pivotY")?) {
        (None, None) => None,
        (x, y) => Some(CanvasPoint::new(x.unwrap_or(0), y.unwrap_or(0))),
    };
    for key in ["flipX", "flipY"] {
        element.accept_if_one_of(key, &["false"]);
    }
    let flip = if is_rotated { Region::STORED_CLOCKWISE } else { Flip::default() };
    Ok(NamedRegion {
        name: region_name(element.get("name").ok_or_else(|| element.lacks("name"))?),
        line: element.line,
        region: Region { rect, flip, canvas, offset },
        frame: Frame { pivot, ..Frame::default() },
        data: Data::default(),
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
