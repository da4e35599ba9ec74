//! The `[atlas]` table, which controls how sprites are packed on pages (atlas textures). A "copy"
//! of a page is that page at one of the `scales`, in one of the `formats`.

use serde::Deserialize;
use tilekiln_core::error::Result;
use tilekiln_runtime::manifest::{PageFormat, Scale};
use tilekiln_runtime::{CanvasPoint, CanvasRect, Grid, Size};

use super::SettingsText;
use super::value::{Spanned, Within};

/// The longest side that a page may be given.
pub const MAX_PAGE_SIDE: i32 = 16_384;
/// The side of a BC7 or ASTC compression block, in pixels.
const BLOCK: i32 = 4;
/// The largest denominator that a scale may have as a fraction.
const MAX_DENOMINATOR: u16 = 16;
const MAX_SCALE: f64 = 4.0;

/// The `[atlas]` settings with defaults filled in. `AtlasTable` documents each key.
#[derive(Clone, Debug)]
pub struct AtlasSettings {
    /// The longest side of a page: a multiple of `align`, and a power of two if pages must be.
    pub max_size: i32,
    pub padding: i32,
    pub extrude: i32,
    pub trim: bool,
    pub trim_threshold: u8,
    pub trim_margin: i32,
    /// The least common multiple of the `align` key and the alignment that scales, mipmaps and
    /// compression blocks need, in pixels.
    pub align: i32,
    pub rotate: bool,
    pub dedupe: bool,
    pub power_of_two: bool,
    pub bleed: bool,
    pub premultiply: bool,
    pub mipmaps: u32,
    pub scales: Vec<Scale>,
    pub formats: Vec<PageFormat>,
    pub compression: Compression,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Compression {
    #[default]
    Fast,
    Best,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum Format {
    Png,
    Webp,
    Bc7,
    Astc,
}

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct AtlasTable {
    /// The longest side of a page, in pixels. It is rounded down to suit `align` and
    /// `power_of_two`. Default: 2048.
    max_size: Option<Spanned<Within<1, MAX_PAGE_SIDE>>>,
    /// Clear pixels between neighbours, outside their extrusion. Default: 2.
    padding: Option<Within<0, 256>>,
    /// How many times a sprite's edge pixels are repeated around it. `scales` and `mipmaps` may
    /// raise it. Default: 1.
    extrude: Option<Within<0, 256>>,
    /// Whether clear borders are cut off. Default: true.
    trim: Option<bool>,
    /// Alpha below this, out of 255, counts as clear when trimming. Default: 1.
    trim_threshold: Option<Within<1, 255>>,
    /// Clear pixels kept around trimmed art. Default: 0.
    trim_margin: Option<Within<0, 256>>,
    /// Sprites start, and pages end, on multiples of this many pixels. `scales`, `mipmaps` and
    /// `formats` may raise it. Default: 1.
    align: Option<Within<1, 256>>,
    /// Whether sprites may be turned 90° clockwise. Default: false.
    rotate: Option<bool>,
    /// Whether equal sprites share their pixels. Default: true.
    dedupe: Option<bool>,
    /// Whether a page's sides are powers of two. Default: false.
    power_of_two: Option<Spanned<bool>>,
    /// Whether clear pixels take the colour of the nearest visible one. Default: true.
    bleed: Option<bool>,
    /// Whether the copies of the pages have premultiplied alpha. Default: false.
    premultiply: Option<bool>,
    /// How many mip levels there are below full size. Default: 0.
    mipmaps: Option<Spanned<Within<0, 6>>>,
    /// The scales to write copies at. Default: `[1]`.
    scales: Option<Spanned<Vec<Spanned<f64>>>>,
    /// The formats to write copies in. Default: `["png"]`.
    formats: Option<Spanned<Vec<Spanned<Format>>>>,
    /// How hard PNG pages are compressed. Default: `fast`.
    compression: Option<Spanned<Compression>>,
}

impl AtlasTable {
    /// Validates the table and fills in its defaults.
    pub fn resolve(self, grid: Option<Grid>, text: &SettingsText) -> Result<AtlasSettings> {
        let scales =
            resolve_list(&self.scales, Scale::ONE, text, |scale| resolve_scale(scale, grid, text))?;
        let formats = resolve_list(&self.formats, PageFormat::Png, text, |format| {
            resolve_format(format, text)
        })?;
        let mipmaps = self.mipmaps.as_ref().map_or(0, |levels| levels.get_ref().0 as u32);
        if let Some(key) = &self.mipmaps
            && mipmaps > 0
        {
            text.require_feature("scaling", cfg!(feature = "scaling"), key.span())?;
        }
        if let Some(key) =
            self.compression.as_ref().filter(|key| *key.get_ref() == Compression::Best)
        {
            text.require_feature("best", cfg!(feature = "best"), key.span())?;
        }

        // The fewest full-size pixels that make whole pixels at every scale and mip level.
        let texel = scale_step(&scales) << mipmaps;
        let has_blocks = formats.iter().copied().any(is_gpu_format);
        let block = if has_blocks { (texel >> mipmaps) * BLOCK } else { 1 };
        let align = [texel, block]
            .into_iter()
            .fold(self.align.map_or(1, |align| align.0), least_common_multiple);
        let power_of_two = self.power_of_two.as_ref().filter(|key| *key.get_ref());
        if let Some(key) = power_of_two
            && align.count_ones() != 1
        {
            let message = format!(
                "a power of two is no multiple of {align}, which `align` and `scales` ask for"
            );
            return Err(text.error(key.span(), message).help("remove this key, or change those"));
        }
        let max_size = self.max_size.as_ref().map_or(2048, |size| size.get_ref().0);
        if max_size < align {
            let span = self
                .max_size
                .map(|key| key.span())
                .or(self.scales.map(|key| key.span()))
                .or(self.mipmaps.map(|key| key.span()))
                .unwrap_or_default();
            let message = format!(
                "a page of {max_size} px can't be a multiple of {align}, which `align`, `scales` and `mipmaps` ask for"
            );
            return Err(text
                .error(span, message)
                .help("raise `max_size`, or ask for fewer of those"));
        }
        let extrude = self.extrude.map_or(1, |extrude| extrude.0);
        Ok(AtlasSettings {
            max_size: if power_of_two.is_some() {
                1 << max_size.ilog2()
            } else {
                max_size - max_size % align
            },
            padding: self.padding.map_or(2, |padding| padding.0),
            // Texture filtering reads one pixel beyond the edge, even in the smallest copy.
            extrude: if texel > 1 { round_up(extrude.max(1), texel) } else { extrude },
            trim: self.trim.unwrap_or(true),
            trim_threshold: self.trim_threshold.map_or(1, |alpha| alpha.0 as u8),
            trim_margin: self.trim_margin.map_or(0, |margin| margin.0),
            align,
            rotate: self.rotate.unwrap_or(false),
            dedupe: self.dedupe.unwrap_or(true),
            power_of_two: power_of_two.is_some(),
            bleed: self.bleed.unwrap_or(true),
            premultiply: self.premultiply.unwrap_or(false),
            mipmaps,
            scales,
            formats,
            compression: self.compression.map(Spanned::into_inner).unwrap_or_default(),
        })
    }
}

impl AtlasSettings {
    /// Returns the part of a canvas that goes on a page: `needed`, grown by `trim_margin` and
    /// snapped outward to `align`. It is clipped to the canvas, which is first padded so that
    /// `anchor` falls on a whole pixel at every scale. An empty `needed` stays empty.
    pub fn region_around(
        &self,
        needed: CanvasRect,
        canvas: Size,
        anchor: CanvasPoint,
    ) -> CanvasRect {
        if needed.is_empty() {
            return needed;
        }
        let snapped = |rect: CanvasRect, origin: CanvasPoint, step: i32| {
            let down = |edge: i32, origin: i32| edge - (edge - origin).rem_euclid(step);
            let up = |edge: i32, origin: i32| edge + (origin - edge).rem_euclid(step);
            CanvasRect::from_edges(
                down(rect.origin.x, origin.x),
                down(rect.origin.y, origin.y),
                up(rect.right(), origin.x),
                up(rect.bottom(), origin.y),
            )
        };
        // Snap so that the anchor falls on a whole pixel at every scale, and so that the still
        // parts of an animation fall on the same mip pixels in every frame.
        let whole = snapped(CanvasRect::of_size(canvas), anchor, scale_step(&self.scales));
        snapped(needed.grown(self.trim_margin), whole.origin, self.align).intersection(whole)
    }

    /// Returns the help text for art that is too large for a page, with a side of `side` pixels.
    pub fn help_for_oversize(side: i32) -> String {
        if side > MAX_PAGE_SIDE {
            return "make the art smaller".into();
        }
        let needed = (side as u32).next_power_of_two();
        format!("set `max_size = {needed}` under `[atlas]`, or make the art smaller")
    }

    /// Whether pages are resampled, for mipmaps or for a scale other than 1.
    pub fn has_other_sizes(&self) -> bool {
        self.mipmaps > 0 || self.scales != [Scale::ONE]
    }
}

/// Returns the shortest length in pixels that is a whole number at every scale.
fn scale_step(scales: &[Scale]) -> i32 {
    scales.iter().map(|scale| i32::from(scale.denominator)).fold(1, least_common_multiple)
}

pub fn round_up(pixels: i32, multiple: i32) -> i32 {
    pixels + (-pixels).rem_euclid(multiple)
}

fn least_common_multiple(a: i32, b: i32) -> i32 {
    (1..=b).map(|times| a * times).find(|multiple| multiple % b == 0).unwrap_or(a * b)
}

/// Converts each item of a list key with `read`, and drops duplicates. A missing key gives
/// `default`, and an empty list is an error.
fn resolve_list<W, T: PartialEq>(
    key: &Option<Spanned<Vec<Spanned<W>>>>,
    default: T,
    text: &SettingsText,
    read: impl Fn(&Spanned<W>) -> Result<T>,
) -> Result<Vec<T>> {
    let Some(key) = key else { return Ok(vec![default]) };
    let mut all = Vec::new();
    for item in key.get_ref() {
        let value = read(item)?;
        if !all.contains(&value) {
            all.push(value);
        }
    }
    if all.is_empty() {
        return Err(text
            .error(key.span(), "this list is empty")
            .help("fill it, or remove the key"));
    }
    Ok(all)
}

/// Converts a scale to a fraction, and checks that tiles meet on whole pixels at that scale.
fn resolve_scale(key: &Spanned<f64>, grid: Option<Grid>, text: &SettingsText) -> Result<Scale> {
    if !(*key.get_ref() > 0.0 && *key.get_ref() <= MAX_SCALE) {
        return Err(text
            .error(key.span(), "this scale is out of range")
            .help(format!("write one above 0, and up to {MAX_SCALE}")));
    }
    let fraction = |denominator: u16| {
        let numerator = key.get_ref() * f64::from(denominator);
        let is_whole = (numerator - numerator.round()).abs() < 0.002 && numerator > 0.5;
        is_whole.then(|| Scale { numerator: numerator.round() as u16, denominator })
    };
    let Some(scale) = (1..=MAX_DENOMINATOR).find_map(fraction) else {
        let help = format!(
            "write a fraction with a denominator up to {MAX_DENOMINATOR}, such as 0.5, 0.75 or 2"
        );
        return Err(text
            .error(key.span(), "anchors would fall between pixels at this scale")
            .help(help));
    };
    if let Some(Grid { tile, .. }) =
        grid.filter(|grid| !divides_half_tile(grid.tile, scale.denominator))
    {
        let message = format!("tiles of {tile} px would not meet on whole pixels at this scale");
        let nearest = nearest_scale(*key.get_ref(), tile);
        let help = format!("choose one at which half a tile is whole both ways, such as {nearest}");
        return Err(text.error(key.span(), message).help(help));
    }
    text.require_feature("scaling", scale == Scale::ONE || cfg!(feature = "scaling"), key.span())?;
    Ok(scale)
}

/// Whether half the tile's width and half its height are both multiples of `denominator`.
fn divides_half_tile(tile: Size, denominator: u16) -> bool {
    [tile.width, tile.height].iter().all(|side| side / 2 % i32::from(denominator) == 0)
}

/// Returns the scale nearest to `wanted` at which tiles meet on whole pixels. It is rounded to four
/// decimals, enough to tell it from the other scales.
fn nearest_scale(wanted: f64, tile: Size) -> f64 {
    let denominators =
        (1..=MAX_DENOMINATOR).filter(|&denominator| divides_half_tile(tile, denominator));
    let scales = denominators.map(f64::from).map(|steps| (wanted * steps).round().max(1.0) / steps);
    let nearest = scales.min_by(|a, b| (a - wanted).abs().total_cmp(&(b - wanted).abs()));
    (nearest.unwrap_or(1.0) * 1e4).round() / 1e4
}

/// Converts a page format, and fails if its cargo feature is off.
fn resolve_format(key: &Spanned<Format>, text: &SettingsText) -> Result<PageFormat> {
    let (format, feature, is_on) = match key.get_ref() {
        Format::Png => return Ok(PageFormat::Png),
        Format::Webp => (PageFormat::Webp, "webp", cfg!(feature = "webp")),
        Format::Bc7 => (PageFormat::Bc7, "gpu", cfg!(feature = "gpu")),
        Format::Astc => (PageFormat::Astc, "gpu", cfg!(feature = "gpu")),
    };
    text.require_feature(feature, is_on, key.span())?;
    Ok(format)
}

/// Whether the format is block-compressed for the GPU, and stored in a KTX2 file.
pub fn is_gpu_format(format: PageFormat) -> bool {
    matches!(format, PageFormat::Bc7 | PageFormat::Astc)
}
