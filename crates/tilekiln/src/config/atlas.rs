//! `[atlas]`.

use serde::Deserialize;

use super::value::Within;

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
#[serde(deny_unknown_fields)]
pub struct AtlasTable {
    max_size: Option<Within<1, 16384>>,
    padding: Option<Within<0, 256>>,
    extrude: Option<Within<0, 256>>,
    trim: Option<bool>,
    rotate: Option<bool>,
    dedupe: Option<bool>,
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
