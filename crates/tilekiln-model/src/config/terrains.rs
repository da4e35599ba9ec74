//! The `[terrains]` tables, which define terrains that are made from pieces (separate sprites). A
//! "slot" is the place in the tileset that a piece is drawn for, named by the directions in which
//! the terrain continues.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::ops::Range;
use std::{fmt, mem};

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use tilekiln_core::error::Result;
use tilekiln_core::finding::Rule;
use tilekiln_core::names::to_nfc;
use tilekiln_runtime::manifest::Data;
use tilekiln_runtime::{Direction, Grid};

use super::data::DataTable;
use super::slopes::{self, SlopeSettings, SlopeTable};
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

/// What a `[terrains]` table says about hills. The terrain may be made of pieces, or from a sheet.
#[derive(Debug)]
pub struct HillSettings {
    /// The terrain's name.
    pub terrain: Spanned<String>,
    pub slopes: Vec<SlopeSettings>,
    pub cliff: Option<Spanned<String>>,
}

/// A glob of sprites or animations, and the slot of the tileset that they are drawn for.
#[derive(Debug)]
pub struct PieceSettings {
    pub glob: Glob,
    /// The byte range of the glob in the settings file.
    pub span: Range<usize>,
    /// The mask of the directions in which the terrain continues.
    pub at: u8,
    /// How often each piece is chosen, relative to the other variants of its slot.
    pub weight: u32,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct TerrainTable {
    /// How its pieces join. Leave it out to give `slopes` or a `cliff` to a terrain from a sheet.
    joins: Option<Joins>,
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
    pieces: BTreeMap<Spanned<String>, Spanned<TextOr<PieceTable>>>,
    /// For each glob of sprites or animations, the corners that are a block higher, such as `nw ne`.
    #[serde(default)]
    slopes: BTreeMap<Spanned<String>, Spanned<TextOr<SlopeTable>>>,
    /// A block or a slab whose sides draw the terrain's cliffs. Default: its own sides.
    cliff: Option<Spanned<String>>,
}

/// A value that is written as a table, or as just the text of that table's main key.
pub struct TextOr<T>(pub T);

/// A table that can be written as text.
pub trait HasShortForm: From<String> {
    /// Both forms, as an error names them.
    const EXPECTED: &str;
}

impl From<String> for PieceTable {
    fn from(at: String) -> Self {
        Self { at, weight: None }
    }
}

impl HasShortForm for PieceTable {
    const EXPECTED: &str = "directions in quotes, as \"n e\", or a table with `at` and `weight`";
}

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

impl<'de, T: HasShortForm + Deserialize<'de>> Deserialize<'de> for TextOr<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TextOrVisitor(PhantomData)).map(Self)
    }
}

struct TextOrVisitor<T>(PhantomData<T>);

impl<'de, T: HasShortForm + Deserialize<'de>> Visitor<'de> for TextOrVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(T::EXPECTED)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        Ok(text.to_owned().into())
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(table))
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

/// Returns the terrains that are made of pieces, and what the tables say about hills.
pub fn resolve(
    tables: BTreeMap<Spanned<String>, TerrainTable>,
    grid: Option<Grid>,
    text: &SettingsText,
) -> Result<(Vec<TerrainSettings>, Vec<HillSettings>)> {
    let (mut terrains, mut hills) = (Vec::new(), Vec::new());
    for (key, mut table) in tables {
        let Some(grid) = grid else {
            let error = text.error(key.span(), "a terrain needs a grid");
            return Err(error.help("add `[grid]` with its `tile = [width, height]`"));
        };
        if table.joins == Some(Joins::Corners) {
            if !grid.can_cut_tiles() {
                let error =
                    text.error(key.span(), "tiles with an odd side can't join by their corners");
                return Err(error.help("use `sides`, `blob`, `overlay` or `none`"));
            }
            if grid.is_hexagonal() && (table.opaque || table.fallback.is_some()) {
                let error =
                    text.error(key.span(), "triangles can't be `opaque` or have a `fallback`");
                return Err(error.help("draw all 14, and leave them clear where the terrain ends"));
            }
        }
        if key.get_ref().split('/').any(str::is_empty) {
            let error = text.error(key.span(), "a terrain's name has an empty part");
            return Err(error.help("write it as a sprite's, such as \"terrains/road\""));
        }
        let has_hills = !table.slopes.is_empty() || table.cliff.is_some();
        if has_hills {
            if table.joins == Some(Joins::Overlay) {
                let error = text.error(key.span(), "an overlay has no slopes or cliffs of its own");
                return Err(error.help(
                    "remove `slopes` and `cliff`: its pieces are bent to follow the ground",
                ));
            }
            if !grid.shows_sides() {
                let error = text
                    .error(key.span(), "slopes and cliffs need an isometric grid with even sides");
                return Err(error.help("remove `slopes` and `cliff`"));
            }
            hills.push(HillSettings {
                terrain: Spanned::new(key.span(), to_nfc(key.get_ref()).into_owned()),
                slopes: slopes::resolve(mem::take(&mut table.slopes), table.joins, text)?,
                cliff: table.cliff.take(),
            });
        }
        match table.joins {
            Some(joins) => terrains.push(table.resolve(&key, joins, grid, text)?),
            None if has_hills && table.has_no_other_key() => {}
            None => {
                let error = text.error(key.span(), "missing field `joins`");
                return Err(error.help("say how its pieces join: \"sides\", \"corners\", \"blob\", \"overlay\" or \"none\". A terrain from a sheet takes only `slopes` and `cliff` here"));
            }
        }
    }
    Ok((terrains, hills))
}

impl TerrainTable {
    fn has_no_other_key(&self) -> bool {
        let is_set = [
            self.over.is_some(),
            self.connects.is_some(),
            self.fallback.is_some(),
            self.block_height.is_some(),
            self.data.is_some(),
            self.opaque,
        ];
        !is_set.contains(&true) && self.allow.is_empty() && self.pieces.is_empty()
    }

    fn resolve(
        self,
        key: &Spanned<String>,
        joins: Joins,
        grid: Grid,
        text: &SettingsText,
    ) -> Result<TerrainSettings> {
        let mut pieces = Vec::new();
        for (glob, value) in self.pieces {
            let (span, TextOr(table)) = (glob.span(), value.get_ref());
            let at = parse_mask(&table.at, joins, grid)
                .map_err(|(cause, help)| text.error(value.span(), cause).help(help))?;
            let glob = Glob::try_from(glob.into_inner())
                .map_err(|cause| text.error(span.clone(), cause))?;
            let weight = table.weight.map_or(1, |weight| weight.0 as u32);
            pieces.push(PieceSettings { glob, span, at, weight });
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
            joins,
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

/// Splits a list of directions at its spaces and commas.
pub(super) fn words(directions: &str) -> impl Iterator<Item = &str> {
    directions.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty())
}

/// Parses directions such as `n e` into the slot that they name. The error holds a message and a
/// help text.
pub(super) fn parse_slot(at: &str, joins: Joins) -> Result<TileMask, (String, String)> {
    joins.slot(parse_directions(at, joins, &joins.directions())?).ok_or_else(|| {
        let cause = "a corner counts only where both sides beside it do".into();
        (cause, "add those sides, as in \"n ne e\", or leave the corner out".into())
    })
}

/// Parses the directions of a piece, and checks that they name a slot on this grid.
fn parse_mask(at: &str, joins: Joins, grid: Grid) -> Result<u8, (String, String)> {
    if joins != Joins::Overlay && !grid.is_hexagonal() {
        parse_slot(at, joins)?;
    }
    let bits = parse_directions(at, joins, &joins.directions_on(grid))?;
    if joins == Joins::Overlay || joins.slot_on(bits, grid).is_some() {
        return Ok(bits);
    }
    let whole = joins.slots_on(grid).into_iter().filter(|slot| slot.bits().count_ones() == 3);
    let triangles = Vec::from_iter(whole.map(|slot| format!("\"{}\"", joins.words(slot))));
    Err((
        "these are not corners of one triangle".into(),
        format!("name some of {}", triangles.join(", or of ")),
    ))
}

/// Parses directions into a mask. `directions` lists those that may be used, each with its bit.
fn parse_directions(
    at: &str,
    joins: Joins,
    directions: &[(Direction, u8)],
) -> Result<u8, (String, String)> {
    let mut bits = 0;
    for word in words(at) {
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
    Ok(bits)
}
