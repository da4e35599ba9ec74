//! The `[terrains]` tables, which define terrains that are made from pieces (separate sprites). A
//! "slot" is the place in the tileset that a piece is drawn for, named by the directions in which
//! the terrain continues.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use tilekiln_core::error::Result;
use tilekiln_core::finding::Rule;
use tilekiln_core::names::to_nfc;
use tilekiln_runtime::Grid;
use tilekiln_runtime::manifest::Data;

use super::data::DataTable;
use super::value::{OneOrMany, Spanned, Waiver, Within};
use super::{Glob, MAX_BLOCK_HEIGHT, SettingsText};
use crate::terrain::{Joins, TileMask};

/// One terrain's settings with defaults filled in. `TerrainTable` documents each key.
#[derive(Debug)]
pub struct TerrainSettings {
    pub name: String,
    /// The byte range of the terrain's name in the settings file.
    pub span: Range<usize>,
    pub joins: Joins,
    pub over: Option<Spanned<String>>,
    pub is_opaque: bool,
    pub connects: Vec<Spanned<String>>,
    pub fallback: Option<Spanned<String>>,
    pub block_height: Option<i32>,
    pub data: Data,
    pub allow: Vec<Rule>,
    /// The pieces, in the order in which they are written.
    pub pieces: Vec<PieceSettings>,
}

/// A glob of sprites or animations, and the slot of the tileset that they are drawn for.
#[derive(Debug)]
pub struct PieceSettings {
    pub glob: Glob,
    /// The byte range of the glob in the settings file.
    pub span: Range<usize>,
    pub slot: TileMask,
    /// How often each piece is chosen, relative to the other variants of its slot.
    pub weight: u32,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct TerrainTable {
    /// How its pieces join.
    joins: Joins,
    /// The terrain that is drawn beneath this one.
    over: Option<Spanned<String>>,
    /// Whether the pieces already show the terrain beneath.
    #[serde(default)]
    opaque: bool,
    /// Other terrains that count as this one's neighbours.
    connects: Option<Spanned<OneOrMany<String>>>,
    /// The sprite or animation for a slot that has no piece and can't be composed.
    fallback: Option<Spanned<String>>,
    /// Height in blocks, each `block_px` pixels high. Default: the median of its pieces' heights.
    block_height: Option<Within<0, MAX_BLOCK_HEIGHT>>,
    /// Anything, for the game to read.
    data: Option<DataTable>,
    /// Rules waived for this terrain.
    #[serde(default)]
    allow: Vec<Waiver>,
    /// For each glob of sprites or animations, where the terrain continues, such as `n e`.
    #[serde(default)]
    pieces: BTreeMap<Spanned<String>, Spanned<PieceKey>>,
}

/// A piece's value, written as a [`PieceTable`] or as just its `at` string.
pub struct PieceKey(PieceTable);

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct PieceTable {
    /// The directions in which the terrain continues, such as `n e`. Default: none.
    #[serde(default)]
    at: String,
    /// How often it is chosen, relative to the other variants of its slot. Default: 1.
    weight: Option<Within<1, 100>>,
}

impl<'de> Deserialize<'de> for PieceKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TextOrTable).map(Self)
    }
}

struct TextOrTable;

impl<'de> Visitor<'de> for TextOrTable {
    type Value = PieceTable;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("directions in quotes, as \"n e\", or a table with `at` and `weight`")
    }

    fn visit_str<E: de::Error>(self, at: &str) -> Result<PieceTable, E> {
        Ok(PieceTable { at: at.into(), weight: None })
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<PieceTable, A::Error> {
        PieceTable::deserialize(MapAccessDeserializer::new(table))
    }
}

impl TerrainSettings {
    /// Returns settings that come from no file, with no pieces and every key at its default.
    pub fn new(name: String, joins: Joins) -> Self {
        Self {
            name,
            span: 0..0,
            joins,
            over: None,
            is_opaque: false,
            connects: Vec::new(),
            fallback: None,
            block_height: None,
            data: Data::default(),
            allow: Vec::new(),
            pieces: Vec::new(),
        }
    }
}

pub fn resolve(
    tables: BTreeMap<Spanned<String>, TerrainTable>,
    grid: Option<Grid>,
    text: &SettingsText,
) -> Result<Vec<TerrainSettings>> {
    let mut terrains = Vec::new();
    for (key, table) in tables {
        if grid.is_none() {
            let error = text.error(key.span(), "a terrain needs a grid");
            return Err(error.help("add `[grid]` with its `tile = [width, height]`"));
        }
        if key.get_ref().split('/').any(str::is_empty) {
            let error = text.error(key.span(), "a terrain's name has an empty part");
            return Err(error.help("write it as a sprite's, such as \"terrains/road\""));
        }
        terrains.push(table.resolve(&key, text)?);
    }
    Ok(terrains)
}

impl TerrainTable {
    fn resolve(self, key: &Spanned<String>, text: &SettingsText) -> Result<TerrainSettings> {
        let mut pieces = Vec::new();
        for (glob, value) in self.pieces {
            let (span, PieceKey(table)) = (glob.span(), value.get_ref());
            let slot = parse_slot(&table.at, self.joins)
                .map_err(|(cause, help)| text.error(value.span(), cause).help(help))?;
            let glob = Glob::try_from(glob.into_inner())
                .map_err(|cause| text.error(span.clone(), cause))?;
            let weight = table.weight.map_or(1, |weight| weight.0 as u32);
            pieces.push(PieceSettings { glob, span, slot, weight });
        }
        pieces.sort_by_key(|piece| piece.span.start);
        let connects = self.connects.iter().flat_map(|names| {
            names.get_ref().as_slice().iter().map(|name| Spanned::new(names.span(), name.clone()))
        });
        let mut data = Data::default();
        if let Some(table) = &self.data {
            table.merge_into(&mut data.0);
        }
        Ok(TerrainSettings {
            name: to_nfc(key.get_ref()).into_owned(),
            span: key.span(),
            joins: self.joins,
            over: self.over,
            is_opaque: self.opaque,
            connects: connects.collect(),
            fallback: self.fallback,
            block_height: self.block_height.map(|height| height.0),
            data,
            allow: self.allow.iter().map(|waiver| waiver.0).collect(),
            pieces,
        })
    }
}

/// Parses directions such as `n e` into the slot that they name. The error holds a message and a
/// help text.
fn parse_slot(at: &str, joins: Joins) -> Result<TileMask, (String, String)> {
    let directions = joins.directions();
    let mut bits = 0;
    for word in at.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty()) {
        let found =
            directions.iter().find(|(direction, _)| word.eq_ignore_ascii_case(direction.name()));
        let Some((_, bit)) = found else {
            let names = Vec::from_iter(directions.iter().map(|(direction, _)| direction.name()));
            let help = match joins {
                Joins::None => "plain ground has one slot: write \"\"".into(),
                _ => format!("choose from {}, with spaces between them", names.join(", ")),
            };
            return Err((
                format!("`{word}` is no direction for `joins = \"{}\"`", joins.name()),
                help,
            ));
        };
        bits |= bit;
    }
    joins.slot(bits).ok_or_else(|| {
        let cause = "a corner counts only where both sides beside it do".into();
        (cause, "add those sides, as in \"n ne e\", or leave the corner out".into())
    })
}
