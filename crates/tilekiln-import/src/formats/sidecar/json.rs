//! Parses JSON lists of a sprite sheet's regions (the rectangles of its sprites): TexturePacker's
//! (as a hash, an array or Phaser's list of textures) and Aseprite's.

use std::collections::HashSet;
use std::fmt;

use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::names::case_folded;
use tilekiln_core::picture::Region;
use tilekiln_runtime::manifest::Borders;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Offset, Size};

use super::{EXPORT_AGAIN, Lines, error_on_line, region_name, round_to_pixel};
use crate::documents::tags::{self, MAX_TAGS, TagSpan};
use crate::documents::{Frame, NamedRegion, Sidecar, Slice, SliceKey, Tag, borders_around};

const MALFORMED: &str = "correct it, or export it again as JSON (Hash) or JSON (Array)";

#[derive(Deserialize)]
struct File<'a> {
    #[serde(borrow)]
    frames: Option<Entries<'a>>,
    #[serde(borrow, default)]
    textures: Vec<Texture<'a>>,
    #[serde(borrow, default)]
    meta: Meta<'a>,
}

#[derive(Deserialize)]
struct Texture<'a> {
    #[serde(default)]
    image: String,
    #[serde(borrow)]
    frames: Entries<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Meta<'a> {
    #[serde(borrow)]
    frame_tags: Vec<&'a RawValue>,
    slices: Vec<SliceEntry>,
}

/// One entry of `frames`, which describes one region.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    filename: Option<String>,
    frame: Rect,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Rect>,
    source_size: Option<Extent>,
    pivot: Option<Fractions>,
    /// PixiJS's name for the pivot.
    anchor: Option<Fractions>,
    borders: Option<BorderWidths>,
    scale9_borders: Option<Rect>,
    triangles: Option<Vec<Value>>,
    duration: Option<u32>,
}

#[derive(Deserialize)]
struct TagEntry {
    name: String,
    from: u32,
    to: u32,
    #[serde(default)]
    direction: String,
    /// The repeat count, as a number or a string. Aseprite writes it in quotes.
    #[serde(default)]
    repeat: Value,
}

#[derive(Deserialize)]
struct SliceEntry {
    name: String,
    keys: Vec<KeyEntry>,
}

#[derive(Deserialize)]
struct KeyEntry {
    frame: usize,
    bounds: Rect,
    pivot: Option<Place>,
    center: Option<Rect>,
}

/// A JSON number, rounded to whole pixels.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
struct Pixels(i32);

#[derive(Clone, Copy, Deserialize)]
struct Place {
    x: Pixels,
    y: Pixels,
}

#[derive(Clone, Copy, Deserialize)]
struct Extent {
    w: Pixels,
    h: Pixels,
}

#[derive(Clone, Copy, Deserialize)]
struct Rect {
    x: Pixels,
    y: Pixels,
    w: Pixels,
    h: Pixels,
}

#[derive(Clone, Copy, Deserialize)]
struct BorderWidths {
    left: Pixels,
    top: Pixels,
    right: Pixels,
    bottom: Pixels,
}

/// A point as fractions of the untrimmed canvas's width and height, from its top left.
#[derive(Clone, Copy, Deserialize)]
struct Fractions {
    x: f64,
    y: f64,
}

impl TryFrom<f64> for Pixels {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        round_to_pixel(number).map(Self)
    }
}

impl From<Rect> for CanvasRect {
    fn from(Rect { x, y, w, h }: Rect) -> Self {
        [x.0, y.0, w.0, h.0].into()
    }
}

/// Parses the JSON. `sheet_path` selects the texture if the file lists several.
pub fn parse(text: &str, sheet_path: &str) -> Result<Sidecar, Diagnostic> {
    let source = JsonText { text, lines: Lines::of(text.as_bytes()) };
    let File { frames, textures, meta } = source.read(text)?;
    let Some(Entries(entries)) = frames.or_else(|| texture_of(sheet_path, textures)) else {
        return Err(error_on_line(1, "it has no `frames` for this sheet", MALFORMED));
    };
    let slices = Vec::from_iter(meta.slices.into_iter().map(Slice::from));

    let mut sidecar = Sidecar::default();
    for (index, (key, raw)) in entries.into_iter().enumerate() {
        let (entry, line): (Entry, _) = (source.read(raw.get())?, source.line(raw.get()));
        // `region_name` strips an image extension, and turns `\` into `/`.
        let name = region_name(&key.or(entry.filename.clone()).unwrap_or_default());
        if entry.triangles.as_ref().is_some_and(|triangles| !triangles.is_empty()) {
            let cause =
                format!("`{name}` is packed as a polygon, so others may lie in its rectangle");
            return Err(error_on_line(line, cause, "pack it again with MaxRects, and no polygons"));
        }
        let region = entry.region();
        // `Frame::under` gives the pivot and borders of the only slice, or the one named `anchor`.
        let frame = entry.frame(region.canvas, Frame::under(&slices, index, region.canvas, None));
        let frame = frame.map_err(|cause| error_on_line(line, cause, EXPORT_AGAIN))?;
        // Fails if there are too many regions.
        sidecar.push(NamedRegion { name, line, region, frame })?;
    }
    number_unnamed_frames(&mut sidecar.regions);
    sidecar.tags = source.tags(&meta.frame_tags, sidecar.regions.len())?;
    Ok(sidecar)
}

/// Returns the frames of the only texture, or of the texture that has the sheet's file name.
fn texture_of<'a>(sheet_path: &str, textures: Vec<Texture<'a>>) -> Option<Entries<'a>> {
    let file_name = |path: &str| case_folded(path.rsplit(['/', '\\']).next().unwrap_or(path));
    let is_only_texture = textures.len() == 1;
    let is_ours =
        |texture: &Texture| is_only_texture || file_name(&texture.image) == file_name(sheet_path);
    textures.into_iter().find(is_ours).map(|texture| texture.frames)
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

impl Entry {
    fn region(&self) -> Region {
        // The file gives the unrotated size, even for a region that is rotated on the sheet.
        let CanvasRect { origin, size } = self.frame.into();
        let mut rect = CanvasRect::new(origin, if self.rotated { size.turned() } else { size });
        let kept = self.sprite_source_size.map_or(CanvasRect::of_size(size), CanvasRect::from);

        // Aseprite's inner padding is part of the frame, and not of the sprite.
        let padding = (size.width - kept.size.width) / 2;
        if padding > 0 && kept.grown(padding).size == size {
            rect = rect.grown(-padding);
        }
        let canvas = match self.source_size {
            Some(Extent { w, h }) => Size::new(w.0, h.0),
            None => Size::new(kept.right(), kept.bottom()),
        };
        Region { rect, rotated: self.rotated, canvas, offset: kept.origin }
    }

    /// Returns the entry's duration, pivot and nine-slice borders. A pivot or borders that the
    /// entry lacks come from `from_slices`.
    fn frame(&self, canvas: Size, from_slices: Frame) -> Result<Frame, String> {
        let on_canvas = |Fractions { x, y }| {
            let x = round_to_pixel(x * f64::from(canvas.width))?;
            Ok::<_, String>(CanvasPoint::new(x, round_to_pixel(y * f64::from(canvas.height))?))
        };
        let widths = self.borders.map(|BorderWidths { left, top, right, bottom }| {
            Borders::from([left.0, top.0, right.0, bottom.0])
        });
        let around_centre =
            |centre: Rect| borders_around(centre.into(), CanvasRect::of_size(canvas));
        Ok(Frame {
            ms: self.duration.map(|ms| ms.max(1)),
            pivot: self.pivot.or(self.anchor).map(on_canvas).transpose()?.or(from_slices.pivot),
            nine_slice: widths
                .or(self.scale9_borders.map(around_centre))
                .or(from_slices.nine_slice),
        })
    }
}

impl From<SliceEntry> for Slice {
    fn from(SliceEntry { name, keys }: SliceEntry) -> Self {
        let key = |KeyEntry { frame, bounds, pivot, center }| {
            let pivot = pivot.map(|Place { x, y }| Offset::new(x.0, y.0));
            SliceKey::new(frame, bounds.into(), pivot, center.map(Into::into))
        };
        Self { name, keys: keys.into_iter().map(key).collect() }
    }
}

/// The whole JSON text, for finding the line number of any substring of it.
struct JsonText<'a> {
    text: &'a str,
    lines: Lines,
}

impl<'a> JsonText<'a> {
    /// Returns the line on which `part`, a substring of the text, starts.
    fn line(&self, part: &str) -> usize {
        self.lines.at(part.as_ptr().addr() - self.text.as_ptr().addr())
    }

    /// Deserializes a substring of the text. An error has its line number in the whole file.
    fn read<T: Deserialize<'a>>(&self, part: &'a str) -> Result<T, Diagnostic> {
        serde_json::from_str(part).map_err(|cause| {
            let text = cause.to_string();
            let said = text.rsplit_once(" at line ").map_or(&*text, |(said, _)| said);
            let line = self.line(part) + cause.line().saturating_sub(1);
            error_on_line(line, format!("its JSON is not that of a sheet ({said})"), MALFORMED)
        })
    }

    /// Parses Aseprite's `frameTags`, and expands each tag into the frames that it plays.
    fn tags(&self, entries: &[&'a RawValue], frame_count: usize) -> Result<Vec<Tag>, Diagnostic> {
        let mut spans = Vec::new();
        for raw in entries.iter().map(|raw| raw.get()) {
            let TagEntry { name, from, to, direction, repeat } = self.read(raw)?;
            if spans.len() == MAX_TAGS {
                let cause = format!("it has over {MAX_TAGS} tags, the limit");
                return Err(error_on_line(self.line(raw), cause, "split the sheet"));
            }
            if from > to || to as usize >= frame_count {
                let cause = format!(
                    "the tag `{name}` plays frames {from} to {to}, and there are {frame_count}"
                );
                let remedy = "export it again with all its frames: turn off Ignore Empty";
                return Err(error_on_line(self.line(raw), cause, remedy));
            }
            let repeat = repeat.as_u64().or_else(|| repeat.as_str()?.parse().ok());
            spans.push(TagSpan {
                name,
                frames: from as usize..to as usize + 1,
                is_reversed: direction.ends_with("reverse"),
                bounces: direction.starts_with("pingpong"),
                repeat: repeat.unwrap_or(0).try_into().unwrap_or(usize::MAX),
            });
        }

        // Expanding can fail only if there are tags, so `entries[0]` exists.
        tags::play(&spans).map_err(|cause| cause.on_line(self.line(entries[0].get())))
    }
}

/// The entries of `frames` in file order, each with its key if `frames` is an object. A map type
/// would lose entries that share a key.
struct Entries<'a>(Vec<(Option<String>, &'a RawValue)>);

impl<'de: 'a, 'a> Deserialize<'de> for Entries<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Entries(Vec::new()))
    }
}

impl<'de: 'a, 'a> Visitor<'de> for Entries<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("frames, in an object or a list")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut hash: A) -> Result<Self, A::Error> {
        while let Some((key, raw)) = hash.next_entry()? {
            self.0.push((Some(key), raw));
        }
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut array: A) -> Result<Self, A::Error> {
        while let Some(raw) = array.next_element()? {
            self.0.push((None, raw));
        }
        Ok(self)
    }
}
