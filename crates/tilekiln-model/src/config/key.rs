//! A key of an `[[assets]]` section with its value, as help messages and `tilekiln init` suggest
//! it.

use std::collections::BTreeMap;
use std::fmt;

use tilekiln_core::finding::Rule;
use tilekiln_runtime::Direction;

use super::placement::{AnchorRule, FootprintRule};
use super::slice::SliceKey;
use super::value::{Numbers, Spanned, TableOr, Waiver, Within, Written};
use super::writing::quoted;
use super::{CellGrid, Cutting, Facings, Section};
use crate::base::BaseMode;
use crate::terrain::SheetLayout;

/// A key and its value. `Display` prints its line of TOML, such as `margin = 3`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Allow(Vec<Rule>),
    AnchorAt([i32; 2]),
    /// An anchor in the middle of the canvas's bottom edge.
    AnchorOnBottom,
    /// An anchor in the middle of the canvas, this many pixels above its bottom.
    AnchorAboveBottom(i32),
    Base(BaseMode),
    Facings(BTreeMap<Direction, String>),
    Footprint([i32; 2]),
    FootprintOfCanvas,
    FootprintOfName,
    Ignore,
    Levels(Vec<i32>),
    Margin(i32),
    Outline(i32),
    Pattern(String),
    Regions,
    /// Scales art that is drawn for a tile of one width to a tile of another.
    Scale {
        from: i32,
        to: i32,
    },
    /// Cuts a sheet into cells of this size, and leaves out the blank ones.
    Slice([i32; 2]),
    SliceByFootprint,
    /// Leaves a file whole, whatever an earlier section says.
    Unsliced,
    Terrain(SheetLayout),
}

impl Key {
    /// Lists the keys for use in a sentence, such as "`margin = 3` and `outline = 1`".
    pub fn list(keys: &[Self]) -> String {
        Vec::from_iter(keys.iter().map(|key| format!("`{key}`"))).join(" and ")
    }

    /// Sets this key in `section`. The error says what is wrong with a pattern.
    pub(super) fn set_in(&self, section: &mut Section) -> Result<(), String> {
        fn some<T>(value: T) -> Option<Spanned<T>> {
            Some(Spanned::unwritten(value))
        }
        let above_bottom = |pixels| some(Written::Other(AnchorRule::AboveBottom(pixels)));
        match self.clone() {
            Self::Allow(rules) => section.allow = Some(rules.into_iter().map(Waiver).collect()),
            Self::AnchorAt(point) => section.anchor = some(Written::List(Numbers(point))),
            Self::AnchorOnBottom => section.anchor = above_bottom(0),
            Self::AnchorAboveBottom(pixels) => section.anchor = above_bottom(pixels),
            Self::Base(mode) => section.base = Some(mode),
            Self::Facings(words) => section.facings = some(Facings(words)),
            Self::Footprint(cells) => section.footprint = some(Written::List(Numbers(cells))),
            Self::FootprintOfCanvas => {
                section.footprint = some(Written::Other(FootprintRule::Canvas));
            }
            Self::FootprintOfName => section.footprint = some(Written::Other(FootprintRule::Name)),
            Self::Ignore => section.ignore = Some(true),
            Self::Levels(levels) => section.levels = some(levels.into_iter().map(Within).collect()),
            Self::Margin(pixels) => section.margin = some(Within(pixels)),
            Self::Outline(pixels) => section.outline = some(Within(pixels)),
            Self::Pattern(pattern) => section.pattern = some(pattern.try_into()?),
            Self::Regions => section.regions = some(TableOr::Other(true)),
            Self::Slice(size) => {
                let grid =
                    CellGrid { cell: Some(size.into()), skip_blank: true, ..CellGrid::default() };
                section.slice = some(SliceKey(Cutting::Cells(vec![grid])));
            }
            Self::Scale { from, to } => section.scale = some(factor(from, to).try_into()?),
            Self::SliceByFootprint => section.slice = some(SliceKey(Cutting::ByFootprint)),
            Self::Unsliced => section.slice = some(SliceKey(Cutting::Frames)),
            Self::Terrain(layout) => section.terrain = some(layout),
        }
        Ok(())
    }
}

/// Returns the ratio of two widths, to five decimal places.
fn factor(from: i32, to: i32) -> f64 {
    (f64::from(to) / f64::from(from) * 1e5).round() / 1e5
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Allow(rules) => {
                write!(f, "allow = {:?}", Vec::from_iter(rules.iter().map(|rule| rule.name())))
            }
            Self::AnchorAt(point) => write!(f, "anchor = {point:?}"),
            Self::AnchorOnBottom => write!(f, "anchor = \"bottom\""),
            Self::AnchorAboveBottom(pixels) => write!(f, "anchor = {{ bottom = {pixels} }}"),
            Self::Base(BaseMode::Full) => write!(f, "base = \"full\""),
            Self::Base(BaseMode::Auto) => write!(f, "base = \"auto\""),
            Self::Base(BaseMode::Free) => write!(f, "base = \"free\""),
            Self::Base(BaseMode::None) => write!(f, "base = \"none\""),
            Self::Facings(words) => {
                let pairs =
                    words.iter().map(|(facing, word)| format!("{facing} = {}", quoted(word)));
                write!(f, "facings = {{ {} }}", Vec::from_iter(pairs).join(", "))
            }
            Self::Footprint(cells) => write!(f, "footprint = {cells:?}"),
            Self::FootprintOfCanvas => write!(f, "footprint = \"canvas\""),
            Self::FootprintOfName => write!(f, "footprint = \"name\""),
            Self::Ignore => write!(f, "ignore = true"),
            Self::Levels(levels) => write!(f, "levels = {levels:?}"),
            Self::Margin(pixels) => write!(f, "margin = {pixels}"),
            Self::Outline(pixels) => write!(f, "outline = {pixels}"),
            Self::Pattern(pattern) => write!(f, "pattern = {}", quoted(pattern)),
            Self::Regions => write!(f, "regions = true"),
            Self::Slice(size) => write!(f, "slice = {{ size = {size:?}, skip_blank = true }}"),
            Self::Scale { from, to } => write!(f, "scale = {}", factor(*from, *to)),
            Self::SliceByFootprint => write!(f, "slice = \"footprint\""),
            Self::Unsliced => write!(f, "slice = false"),
            Self::Terrain(layout) => write!(f, "terrain = \"{}\"", layout.name()),
        }
    }
}
