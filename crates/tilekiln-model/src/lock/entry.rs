//! One line of the lock.

use base64::prelude::{BASE64_STANDARD_NO_PAD as BASE64, Engine};
use serde::{Deserialize, Serialize};
use tilekiln_core::digest::ShortDigest;
use tilekiln_runtime::{CanvasPoint, Offset, Size};

use crate::base::Underside;

/// No canvas or anchor is further from 0.
const REACH: u32 = 1 << 20;

/// A sprite, a theme's replacement for one, or a tile of a terrain's sheet, as it was accepted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub sprite: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub theme: Option<String>,
    /// Its column and row on its sheet.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tile: Option<[u8; 2]>,
    pub canvas: Size,
    pub anchor: CanvasPoint,
    /// The top left of its visible pixels.
    pub art: CanvasPoint,
    /// How far its base was from its place. Moving it there is no fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub off_grid: Option<Offset>,
    pub pixels: ShortDigest,
    pub shape: ShortDigest,
    pub underside: Heights,
}

/// What an entry is found by.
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

    /// From its anchor to the top left of its visible pixels.
    pub fn reach(&self) -> Offset {
        self.art - self.anchor
    }

    pub fn underside(&self) -> Underside {
        let columns = (0..).zip(&self.underside.0).filter(|(_, height)| **height != 0);
        Underside::new(columns.map(|(x, &height)| self.reach() + Offset::new(x, height.into())))
    }

    pub(super) fn is_within_limits(&self) -> bool {
        let pairs: [[i32; 2]; 4] = [
            self.canvas.into(),
            self.anchor.into(),
            self.art.into(),
            self.off_grid.unwrap_or_default().into(),
        ];
        pairs.as_flattened().iter().all(|number| number.unsigned_abs() <= REACH)
    }
}

/// For each column of the visible pixels, how far below their top its lowest opaque one ends; 0 if
/// it has none. It is written as the steps between columns, since those take a byte each.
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
