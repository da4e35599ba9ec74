//! A terrain's `slopes` table, which names the sprites that are drawn for its slopes.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;
use tilekiln_core::error::Result;
use tilekiln_runtime::{BlobMask, Heights};

use super::terrains::{HasShortForm, TextOr, parse_slot, words};
use super::value::{Spanned, Within};
use super::{Glob, SettingsText};
use crate::terrain::{Joins, TileMask};

/// A glob of sprites or animations, and the slope that they are drawn for.
#[derive(Debug)]
pub struct SlopeSettings {
    pub glob: Glob,
    /// The byte range of the glob in the settings file.
    pub span: Range<usize>,
    pub raised: Heights,
    /// The blob tiles whose place the slope takes. Never empty.
    pub masks: Vec<BlobMask>,
    /// How often each sprite is chosen, relative to the slope's other variants.
    pub weight: u32,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct SlopeTable {
    /// The corners that are a block higher, such as `nw ne`. Name one twice for two blocks.
    raised: String,
    /// The directions in which the terrain continues, such as `n s`. Default: all of them.
    at: Option<String>,
    /// How often it is chosen, relative to the slope's other variants. Default: 1.
    weight: Option<Within<1, 100>>,
}

impl From<String> for SlopeTable {
    fn from(raised: String) -> Self {
        Self { raised, at: None, weight: None }
    }
}

impl HasShortForm for SlopeTable {
    const EXPECTED: &str = "corners in quotes, as \"nw ne\", or a table with `raised` and `at`";
}

/// An error's message and its help.
type Refusal = (String, String);

/// Returns the slopes in the order in which they are written. `joins` is `None` for a terrain from a
/// sheet.
pub fn resolve(
    table: BTreeMap<Spanned<String>, Spanned<TextOr<SlopeTable>>>,
    joins: Option<Joins>,
    text: &SettingsText,
) -> Result<Vec<SlopeSettings>> {
    let mut slopes = Vec::new();
    for (glob, value) in table {
        let (span, TextOr(slope)) = (glob.span(), value.get_ref());
        let locate = |(cause, help): Refusal| text.error(value.span(), cause).help(help);
        slopes.push(SlopeSettings {
            raised: parse_raised(&slope.raised).map_err(locate)?,
            masks: parse_masks(slope.at.as_deref(), joins.unwrap_or(Joins::Blob))
                .map_err(locate)?,
            glob: Glob::try_from(glob.into_inner())
                .map_err(|cause| text.error(span.clone(), cause))?,
            span,
            weight: slope.weight.as_ref().map_or(1, |weight| weight.0 as u32),
        });
    }
    slopes.sort_by_key(|slope| slope.span.start);
    Ok(slopes)
}

fn parse_raised(raised: &str) -> Result<Heights, Refusal> {
    let mut corners = [0_u8; 4];
    for word in words(raised) {
        let is_named =
            |corner: &tilekiln_runtime::Direction| word.eq_ignore_ascii_case(corner.name());
        let Some(corner) = Heights::CORNERS.iter().position(is_named) else {
            let help = "choose from nw (the top tip), ne, se and sw, with spaces between them";
            return Err((format!("`{word}` is no corner"), help.into()));
        };
        corners[corner] = corners[corner].saturating_add(1).min(Heights::MAX);
    }
    match Heights::new(corners) {
        Err(cause) => Err((cause.to_string(), "beside a corner that is two blocks high, raise both its neighbours, as in \"nw nw ne sw\"".into())),
        Ok(heights) if heights.is_level() => Err(("this is level, and no slope".into(), "list flat tiles in `pieces`, and name a block as the terrain's `cliff`".into())),
        Ok(heights) if heights.lowest() > 0 => Err(("a slope's lowest corner is not raised".into(), format!("write \"{}\"", heights.slope()))),
        Ok(heights) => Ok(heights),
    }
}

fn parse_masks(at: Option<&str>, joins: Joins) -> Result<Vec<BlobMask>, Refusal> {
    // A slope lies on a cell, whichever way the terrain's pieces join.
    let on_cells = if joins == Joins::Corners { Joins::Blob } else { joins };
    let slot = match at {
        Some(at) => parse_slot(at, on_cells)?,
        None if joins == Joins::Sides => {
            let help = "write it as `{ raised = \"nw ne\", at = \"n s\" }`";
            return Err(("a ramp must say which sides it joins".into(), help.into()));
        }
        None => on_cells.fullest(),
    };
    let shows_slot = |&mask: &BlobMask| on_cells.slot_of(TileMask::Blob(mask)) == Some(slot);
    Ok(BlobMask::ALL.into_iter().filter(shows_slot).collect())
}
