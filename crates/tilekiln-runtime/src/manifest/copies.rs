//! Copies of the atlas pages in other scales and file formats.
//!
//! Each theme (a look, such as night) and each channel (extra data, such as normals) has its own
//! copies, besides its original `pages`, which are PNGs at scale 1. A copy's layout is where the
//! sprites lie on its pages.

use serde::{Deserialize, Serialize};

use super::{PageFile, ThemePages};

/// A copy of all the pages of a theme or a channel. Every copy has the same layout, so texture
/// coordinates from 0 to 1 are the same on every copy.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PageCopy {
    /// How the copy's files are encoded.
    pub format: PageFormat,
    /// What every page, rectangle and anchor is multiplied by. The results are whole pixels,
    /// except for the borders of a nine-slice.
    pub scale: Scale,
    /// Whether the stored colours are multiplied by their alpha.
    pub premultiplied: bool,
    /// A file for each [`PageId`](super::PageId). A KTX2 file also holds its mip levels.
    pub pages: Vec<PageFile>,
    /// For PNG and WebP: each smaller mip level, with a file for each page.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mipmaps: Vec<Vec<PageFile>>,
}

/// How a page is encoded.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PageFormat {
    /// PNG.
    #[default]
    Png,
    /// Lossless WebP.
    Webp,
    /// BC7 in KTX2, for desktops.
    Bc7,
    /// ASTC 4×4 in KTX2, for phones.
    Astc,
    /// A format that a later tilekiln wrote, and that this version does not know.
    #[serde(other)]
    Unknown,
}

/// How the values of a page's pixels are to be read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ColourSpace {
    /// Colours in sRGB.
    #[default]
    Srgb,
    /// Numbers, such as normals, which must be loaded as they are.
    Linear,
}

/// The scale of a copy of the pages, as a fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[allow(missing_docs)]
pub struct Scale {
    pub numerator: u16,
    pub denominator: u16,
}

impl Default for Scale {
    fn default() -> Self {
        Self::ONE
    }
}

impl Scale {
    /// The scale at which the art was drawn.
    pub const ONE: Self = Self { numerator: 1, denominator: 1 };

    /// The scale as a single number.
    pub fn factor(self) -> f32 {
        f32::from(self.numerator) / f32::from(self.denominator)
    }

    /// A length at this scale, rounded down.
    pub fn of(self, pixels: i32) -> i32 {
        (i64::from(pixels) * i64::from(self.numerator)).div_euclid(self.denominator.max(1).into())
            as i32
    }
}

impl ThemePages {
    /// The copy at this scale that has straight alpha. `formats` lists the acceptable formats, the
    /// best first. If there is no such copy, use the original PNGs in `pages`.
    ///
    /// ```
    /// # use tilekiln_runtime::*;
    /// # let manifest = &Manifest::from_json(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/island-1/manifest.json")))?;
    /// use tilekiln_runtime::manifest::PageFormat;
    ///
    /// let night = &manifest.themes["night"];
    /// let half = night.copy(0.5, &[PageFormat::Webp, PageFormat::Png]);
    /// let files = half.map_or(&night.pages, |copy| &copy.pages);
    /// assert_eq!(files.len(), manifest.pages.len());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn copy(&self, scale: f32, formats: &[PageFormat]) -> Option<&PageCopy> {
        for &format in formats {
            for copy in &self.copies {
                let has_scale = (copy.scale.factor() - scale).abs() < 0.001;
                if copy.format == format && has_scale && !copy.premultiplied {
                    return Some(copy);
                }
            }
        }
        None
    }
}
