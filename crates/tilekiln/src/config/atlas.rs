//! `[atlas]`.

use serde::Deserialize;

use super::value::Within;

/// The longest side that a page may be given.
pub const MAX_PAGE_SIDE: i32 = 16_384;

#[derive(Clone, Copy, Debug, Hash)]
pub struct AtlasSettings {
    /// The longest side of a page; a power of two if pages must be.
    pub max_size: i32,
    pub padding: i32,
    pub extrude: i32,
    pub trim: bool,
    pub rotate: bool,
    pub dedupe: bool,
    pub power_of_two: bool,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct AtlasTable {
    /// The longest side of a page. Default: 2048.
    max_size: Option<Within<1, MAX_PAGE_SIDE>>,
    /// Empty pixels between neighbours, outside their extrusion. Default: 2.
    padding: Option<Within<0, 256>>,
    /// How many times a sprite's edge pixels are repeated around it. Default: 1.
    extrude: Option<Within<0, 256>>,
    /// Whether clear borders are cut off. Default: true.
    trim: Option<bool>,
    /// Whether sprites may be turned 90° clockwise. Default: false.
    rotate: Option<bool>,
    /// Whether equal sprites share their pixels. Default: true.
    dedupe: Option<bool>,
    /// Whether a page's sides are powers of two. Default: false.
    power_of_two: Option<bool>,
}

impl AtlasTable {
    pub fn resolve(self) -> AtlasSettings {
        let max_size = self.max_size.map_or(2048, |size| size.0);
        let power_of_two = self.power_of_two.unwrap_or(false);
        AtlasSettings {
            max_size: if power_of_two { 1 << max_size.ilog2() } else { max_size },
            padding: self.padding.map_or(2, |padding| padding.0),
            extrude: self.extrude.map_or(1, |extrude| extrude.0),
            trim: self.trim.unwrap_or(true),
            rotate: self.rotate.unwrap_or(false),
            dedupe: self.dedupe.unwrap_or(true),
            power_of_two,
        }
    }
}
