//! The lock file's line for one accepted picture: its position, hashes and lower outline. A picture
//! is "accepted" when `tilekiln accept` records it.

use base64::prelude::{BASE64_STANDARD_NO_PAD as BASE64, Engine};
use serde::{Deserialize, Serialize};
use tilekiln_core::digest::ShortDigest;
use tilekiln_core::tally::commonest;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Offset, Size};

use crate::base::Underside;

/// The largest absolute value of a size or coordinate in an entry, in pixels.
const MAX_COORDINATE: u32 = 1 << 20;

/// A picture as it was when the user accepted it. The picture is a sprite, a theme's replacement
/// for a sprite, or a tile of a terrain's sheet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// The name of the sprite or the sheet.
    pub sprite: String,
    /// The theme that the picture is a replacement in, or `None` for the original.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub theme: Option<String>,
    /// The tile's column and row on its sheet, or `None` for a sprite.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tile: Option<[u8; 2]>,
    pub canvas: Size,
    pub anchor: CanvasPoint,
    /// The top left of the bounding box of the visible pixels.
    pub art: CanvasPoint,
    /// How far the base (the diamond of floor that the art stands on) was from its correct place on
    /// the grid. Moving the art back by this offset is not reported as a change.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub off_grid: Option<Offset>,
    /// A hash of the visible pixels, wherever they are on the canvas.
    pub pixels: ShortDigest,
    /// A hash of which pixels are visible, whatever their colours.
    pub shape: ShortDigest,
    /// The lower outline of the opaque pixels.
    pub underside: Heights,
}

/// The fields that identify an [`Entry`], by which the lock is sorted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key<'a> {
    pub sprite: &'a str,
    pub theme: Option<&'a str>,
    pub tile: Option<[u8; 2]>,
}

impl Entry {
    pub fn key(&self) -> Key<'_> {
        Key { sprite: &self.sprite, theme: self.theme.as_deref(), tile: self.tile }
    }

    /// Returns the offset from the anchor to the top left of the visible pixels.
    pub fn reach(&self) -> Offset {
        self.art - self.anchor
    }

    /// Returns the lower outline of the opaque pixels, relative to the anchor.
    pub fn underside(&self) -> Underside {
        let columns = (0..).zip(&self.underside.0).filter(|(_, height)| **height != 0);
        Underside::new(columns.map(|(x, &height)| self.reach() + Offset::new(x, height.into())))
    }

    /// Returns the bounding box of the visible pixels, down to the lowest opaque one.
    pub fn bounds(&self) -> CanvasRect {
        let heights = &self.underside.0;
        let height = heights.iter().copied().max().unwrap_or(0);
        CanvasRect::new(self.art, Size::new(heights.len() as i32, height.into()))
    }

    /// Returns the y on the canvas at which at least half of the art's columns end, if there is one.
    pub fn level_underside(&self) -> Option<i32> {
        let heights = &self.underside.0;
        let level = *commonest(heights.iter().copied()).first()?;
        let count = heights.iter().filter(|height| **height == level).count();
        (level != 0 && 2 * count >= heights.len()).then(|| self.art.y + i32::from(level))
    }

    /// Whether all the art's columns end at the same height.
    pub fn has_straight_underside(&self) -> bool {
        self.underside.0.windows(2).all(|pair| pair[0] == pair[1])
    }

    /// Whether every size and coordinate is within [`MAX_COORDINATE`] of 0.
    pub(super) fn is_within_limits(&self) -> bool {
        let pairs: [[i32; 2]; 4] = [
            self.canvas.into(),
            self.anchor.into(),
            self.art.into(),
            self.off_grid.unwrap_or_default().into(),
        ];
        pairs.as_flattened().iter().all(|number| number.unsigned_abs() <= MAX_COORDINATE)
    }
}

/// For each column of the visible pixels' bounding box, the distance from the top of the box to the
/// bottom of the lowest opaque pixel, or 0 if the column has none. It is serialized as the
/// differences between neighbouring columns, which usually take one byte each.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Heights(pub Vec<i16>);

impl From<Heights> for String {
    fn from(Heights(heights): Heights) -> Self {
        let before = [&0].into_iter().chain(&heights);
        let steps = Vec::from_iter(
            heights.iter().zip(before).map(|(height, &before)| height.wrapping_sub(before)),
        );
        BASE64.encode(postcard::to_allocvec(&steps).expect("numbers can always be written"))
    }
}

impl TryFrom<String> for Heights {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let steps = BASE64.decode(text).ok().and_then(|bytes| postcard::from_bytes(&bytes).ok());
        let mut heights: Vec<i16> = steps.ok_or("its underside is cut short or altered")?;
        for column in 1..heights.len() {
            heights[column] = heights[column].wrapping_add(heights[column - 1]);
        }
        Ok(Self(heights))
    }
}
