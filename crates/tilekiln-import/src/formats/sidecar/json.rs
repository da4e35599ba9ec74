//! Parses JSON lists of a sprite sheet's regions (the rectangles of its sprites): TexturePacker's
//! (as a hash, an array or Phaser's list of textures) and Aseprite's.

use std::collections::HashSet;

use tilekiln_core::picture::Region;
use tilekiln_runtime::manifest::{Borders, Data};
use tilekiln_runtime::map::Flip;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Size};

use super::{aseprite_tags, pixels, region_name, round_to_pixel};
use crate::documents::{
    Frame, NamedRegion, RegionAnimation, SheetRegions, Sidecar, Slice, SliceKey, borders_around,
};
use crate::formats::tree::{Harmless, Node, Parsed, json, or_help};

const HARMLESS: &Harmless = &[
    // Who wrote the file, for which texture format, and the layers that are merged in the sheet.
    ("meta", "app version format smartupdate layers prefix"),
    ("file", "__header"),
    // The same for a texture of Phaser's, and the colour of a tag or a slice.
    ("", "format color"),
    // The corners of a region that is no polygon.
    ("*", "vertices verticesUV"),
];
const RECT: [&str; 4] = ["x", "y", "w", "h"];

pub fn parse(text: &str) -> Parsed<Sidecar> {
    let file = json::parse(text)?;
    let (mut sidecar, no_meta) = (Sidecar::default(), Node::new("meta", 1));
    let meta = file.child("meta").unwrap_or(&no_meta);
    if let Some(frames) = file.child("frames") {
        let mut sheet = sheet(frames, meta)?;
        let tags = meta.child("frameTags").into_iter().flat_map(Node::items);
        sheet.tags = aseprite_tags::read(tags, &sheet.regions, &mut sidecar.ignored)?;
        number_unnamed_frames(&mut sheet.regions);
        if let Some(animations) = file.child("animations") {
            sheet.animations = read_animations(animations)?;
        }
        sidecar.sheets.push(sheet.into());
    } else {
        for texture in file.child("textures").into_iter().flat_map(Node::items) {
            let frames = texture.child("frames").ok_or_else(|| texture.lacks("frames"))?;
            sidecar.sheets.push(sheet(frames, texture)?.into());
        }
    }
    sidecar.related = names(meta, "related_multi_packs")?;
    sidecar.ignored.extend(file.unread(HARMLESS));
    Ok(sidecar)
}

/// Reads the regions in `frames`, and what `about` says of their sheet.
fn sheet(frames: &Node, about: &Node) -> Parsed<SheetRegions> {
    let mut sheet = SheetRegions {
        image: about.get_or_empty("image"),
        line: about.line,
        size: about.child("size").map(|size| pixels(size, ["w", "h"])).transpose()?,
        scale: about.number("scale")?,
        ..SheetRegions::default()
    };
    let slices = about.child("slices").into_iter().flat_map(Node::items).map(slice);
    let slices = slices.collect::<Parsed<Vec<_>>>()?;
    for (index, entry) in frames.items().enumerate() {
        let file_name = entry.get("filename").unwrap_or_default();
        let name = region_name(if entry.name.is_empty() { file_name } else { &entry.name });
        // An empty list of triangles is a child, and any other is an attribute.
        entry.child("triangles");
        if entry.get("triangles").is_some() {
            let cause =
                format!("`{name}` is packed as a polygon, so others may lie in its rectangle");
            return Err(or_help(
                entry.error(cause),
                "pack it again with MaxRects, and no polygons",
            ));
        }
        let region = region(entry)?;
        // `Frame::under` gives the pivot and borders of the only slice, or the one named `anchor`.
        let frame = frame(entry, region.canvas, Frame::under(&slices, index, region.canvas, None))?;
        let data = match entry.child("data") {
            Some(data) => Data(
                serde_json::from_str(&data.accept_all().text).map_err(|cause| data.error(cause))?,
            ),
            None => Data::default(),
        };
        sheet.push(NamedRegion { name, line: entry.line, region, frame, data })?;
    }
    Ok(sheet)
}

fn region(entry: &Node) -> Parsed<Region> {
    // The file gives the unrotated size, even for a region that is rotated on the sheet.
    let CanvasRect { origin, size } =
        pixels(entry.child("frame").ok_or_else(|| entry.lacks("frame"))?, RECT)?;
    let is_rotated = entry.flag("rotated") == Some(true);
    let mut rect = CanvasRect::new(origin, if is_rotated { size.turned() } else { size });
    let mut kept = match entry.child("spriteSourceSize") {
        Some(kept) => pixels(kept, RECT)?,
        None => CanvasRect::of_size(size),
    };

    // Aseprite's inner padding is part of the frame, and not of the sprite.
    let padding = (size.width - kept.size.width) / 2;
    if padding > 0 && kept.grown(padding).size == size {
        rect = rect.grown(-padding);
    }
    let canvas = match entry.child("sourceSize") {
        Some(canvas) => pixels(canvas, ["w", "h"])?,
        None => Size::new(kept.right(), kept.bottom()),
    };
    let (is_untrimmed, is_of_aseprite) =
        (entry.flag("trimmed") == Some(false), entry.get("duration").is_some());
    if is_untrimmed && kept.size == canvas {
        // Such a frame may still say where it was cropped from, which engines ignore.
        kept.origin = CanvasPoint::new(0, 0);
    } else if is_of_aseprite && canvas.width > 0 && canvas.height > 0 {
        // With Split Grid, the canvas is one cell, and the place is still on the whole picture.
        kept.origin = CanvasPoint::new(kept.origin.x % canvas.width, kept.origin.y % canvas.height);
    }
    let flip = if is_rotated { Region::STORED_CLOCKWISE } else { Flip::default() };
    Ok(Region { rect, flip, canvas, offset: kept.origin })
}

/// Returns the entry's duration, pivot and nine-slice borders. A pivot or borders that the entry
/// lacks come from `from_slices`.
fn frame(entry: &Node, canvas: Size, from_slices: Frame) -> Parsed<Frame> {
    let mut frame = Frame { ms: entry.parsed("duration")?.map(|ms: u32| ms.max(1)), ..from_slices };
    // `anchor` is PixiJS's name for the pivot. Both are fractions of the untrimmed canvas.
    for pivot in ["anchor", "pivot"].into_iter().filter_map(|key| entry.child(key)) {
        let along = |key, side: i32| {
            round_to_pixel(pivot.required::<f64>(key)? * f64::from(side))
                .ok_or_else(|| pivot.invalid_attribute(key))
        };
        frame.pivot = Some(CanvasPoint::new(along("x", canvas.width)?, along("y", canvas.height)?));
    }
    let is_enabled = entry.flag("scale9Enabled") != Some(false);
    if let Some(centre) = entry.child("scale9Borders") {
        let borders = borders_around(pixels(centre, RECT)?, CanvasRect::of_size(canvas));
        frame.nine_slice = is_enabled.then_some(borders);
    }
    if let Some(widths) = entry.child("borders") {
        frame.nine_slice = Some(pixels::<4, Borders>(widths, ["left", "top", "right", "bottom"])?);
    }
    Ok(frame)
}

fn slice(node: &Node) -> Parsed<Slice> {
    // The artist's note on the slice.
    node.get("data");
    let mut keys = Vec::new();
    for key in node.child("keys").into_iter().flat_map(Node::items) {
        let bounds = pixels(key.child("bounds").ok_or_else(|| key.lacks("bounds"))?, RECT)?;
        let pivot = key.child("pivot").map(|pivot| pixels(pivot, ["x", "y"])).transpose()?;
        let centre = key.child("center").map(|centre| pixels(centre, RECT)).transpose()?;
        keys.push(SliceKey::new(key.required("frame")?, bounds, pivot, centre));
    }
    Ok(Slice { name: node.required("name")?, keys })
}

/// Reads PixiJS's `animations`, which has the names of the frames under the name of each.
fn read_animations(table: &Node) -> Parsed<Vec<RegionAnimation>> {
    let mut animations = Vec::new();
    for attribute in &table.attributes {
        let frames = names(table, &attribute.key)?.iter().map(|name| region_name(name)).collect();
        animations.push(RegionAnimation {
            name: region_name(&attribute.key),
            line: table.line,
            frames,
        });
    }
    Ok(animations)
}

/// Parses a list of strings, which is empty if the key is absent.
fn names(node: &Node, key: &str) -> Parsed<Vec<String>> {
    // An empty list is a child, and any other list of strings is an attribute.
    node.child(key);
    serde_json::from_str(node.get(key).unwrap_or("[]")).map_err(|_| node.invalid_attribute(key))
}

/// Names the regions by index if Aseprite left any name empty or repeated, as its file name
/// template can. A file is recognised as Aseprite's by every frame having a duration.
fn number_unnamed_frames(regions: &mut [NamedRegion]) {
    let mut names = HashSet::from([""]);
    let are_named = regions.iter().all(|region| names.insert(&region.name));
    if !are_named && regions.iter().all(|region| region.frame.ms.is_some()) {
        for (index, region) in regions.iter_mut().enumerate() {
            region.name = index.to_string();
        }
    }
}
