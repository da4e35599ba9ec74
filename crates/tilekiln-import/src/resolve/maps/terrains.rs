//! Each colour of a Wang set becomes a terrain.
//!
//! A set has no layers, and terrains do. So the colour that borders the most others is taken for the
//! bottom, and each other lies over the one by which it is first reached from there.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use tilekiln_core::error::Result;
use tilekiln_core::finding::Rule;
use tilekiln_core::names::folded;
use tilekiln_model::catalog::{Id, Terrain};
use tilekiln_model::config::{Spanned, TerrainSettings};
use tilekiln_model::terrain::{Joins, PieceId, TileMask};
use tilekiln_runtime::Grid;

use super::SpriteIndex;
use crate::documents::{WangKind, WangSet};
use crate::import::maps::tileset::{Tileset, segment};
use crate::resolve::Resolver;
use crate::resolve::pieces::{MAX_VARIANTS, Named};

/// By a tileset's place and a tile's id: the terrain on its cell, and those on its corners.
pub type TileTerrains = HashMap<(usize, u32), (Option<String>, [Option<String>; 4])>;

/// A place among a set's colours, from 1.
type Colour = u8;
const NO_COLOUR: Colour = 0;

/// A set is judged by the artist in Tiled, and need be neither whole nor regular.
const WAIVED: [Rule; 5] = [
    Rule::PieceMissing,
    Rule::PieceBlank,
    Rule::PieceOffBase,
    Rule::PieceInWrongSlot,
    Rule::EdgeMismatch,
];
/// The weight of a tile whose probability is 1.
const USUAL_WEIGHT: f64 = 4.0;

/// A set, as far as its kind uses each tile's eight colours.
struct Palette<'a> {
    tileset: &'a Tileset<'a>,
    set: &'a WangSet,
    joins: Joins,
    /// For each bit of a slot, the place in a Wang id that sets it.
    places: &'static [(u8, usize)],
}

impl<'a> Palette<'a> {
    fn new(tileset: &'a Tileset, set: &'a WangSet) -> Self {
        let (joins, places): (_, &[_]) = match set.kind {
            WangKind::Corner => (Joins::Corners, &[(0, 7), (1, 1), (2, 3), (3, 5)]),
            WangKind::Edge => (Joins::Sides, &[(0, 0), (2, 2), (4, 4), (6, 6)]),
            WangKind::Mixed => {
                (Joins::Blob, &[(0, 0), (1, 1), (2, 2), (3, 3), (4, 4), (5, 5), (6, 6), (7, 7)])
            }
        };
        Self { tileset, set, joins, places }
    }

    fn colours(&self, wang_id: &[Colour; 8]) -> BTreeSet<Colour> {
        self.places.iter().map(|&(_, place)| wang_id[place]).collect()
    }

    /// Each colour with the one that it lies over, from the bottom up.
    fn layers(&self) -> Vec<(Colour, Colour)> {
        let mut borders = BTreeMap::<Colour, BTreeSet<Colour>>::new();
        for colours in self
            .set
            .tiles
            .iter()
            .map(|(_, wang_id)| self.colours(wang_id))
            .filter(|colours| colours.len() <= 2)
        {
            colours.iter().for_each(|&colour| borders.entry(colour).or_default().extend(&colours));
        }
        let mut layers = Vec::new();
        while let Some((&bottom, _)) = borders
            .iter()
            .rev()
            .max_by_key(|&(&colour, others)| (colour == NO_COLOUR, others.len()))
        {
            let mut next = layers.len();
            layers.push((bottom, NO_COLOUR));
            while let Some(&(lower, _)) = layers.get(next) {
                for upper in borders.remove(&lower).unwrap_or_default() {
                    if layers.iter().all(|&(placed, _)| placed != upper) {
                        layers.push((upper, lower));
                    }
                }
                next += 1;
            }
        }
        layers.retain(|&(colour, _)| colour != NO_COLOUR);
        layers
    }

    /// The tiles that have only these two colours, each with the bits where it has the upper.
    fn pieces(&self, upper: Colour, lower: Colour) -> impl Iterator<Item = (u32, u8)> {
        self.set.tiles.iter().filter_map(move |(id, wang_id)| {
            let bits = self
                .places
                .iter()
                .map(|&(bit, place)| u8::from(wang_id[place] == upper) << bit)
                .sum();
            // On a cell, a tile with none of the upper colour is not that terrain at all.
            let is_piece = bits != 0 || self.joins == Joins::Corners && lower != NO_COLOUR;
            (is_piece && self.colours(wang_id).iter().all(|colour| [upper, lower].contains(colour)))
                .then_some((*id, bits))
        })
    }
}

impl Resolver<'_> {
    pub(super) fn add_wang_terrains(
        &mut self,
        tilesets: &[Tileset],
        sprites: &SpriteIndex,
        grid: Grid,
    ) -> Result<TileTerrains> {
        // Many maps may have a copy of one tileset.
        let (mut known, mut terrains) = (HashMap::new(), TileTerrains::new());
        for (place, tileset) in tilesets.iter().enumerate() {
            for set in &tileset.document.wang_sets {
                let (palette, key) =
                    (Palette::new(tileset, set), (&tileset.name, &set.name, &set.colours));
                if let Entry::Vacant(new) = known.entry(key) {
                    new.insert(self.add_wang_set(&palette, sprites, grid)?);
                }
                let name =
                    |&(_, id): &(Colour, Id<Terrain>)| self.catalog.terrains[id].name.clone();
                for (id, wang_id) in &set.tiles {
                    let (on_cell, on_corners) = terrains.entry((place, *id)).or_default();
                    if set.kind == WangKind::Corner {
                        for (corner, &(_, place)) in on_corners.iter_mut().zip(palette.places) {
                            *corner = corner.take().or_else(|| {
                                known[&key]
                                    .iter()
                                    .find(|(colour, _)| *colour == wang_id[place])
                                    .map(name)
                            });
                        }
                    } else {
                        let colours = palette.colours(wang_id);
                        *on_cell = on_cell.take().or_else(|| {
                            known[&key]
                                .iter()
                                .rfind(|(colour, _)| colours.contains(colour))
                                .map(name)
                        });
                    }
                }
            }
        }
        Ok(terrains)
    }

    /// Its terrains, from the bottom up.
    fn add_wang_set(
        &mut self,
        palette: &Palette,
        sprites: &SpriteIndex,
        grid: Grid,
    ) -> Result<Vec<(Colour, Id<Terrain>)>> {
        let mut added = Vec::new();
        for (upper, lower) in palette.layers() {
            let over = added.iter().find(|&&(colour, _)| colour == lower).map(|&(_, id)| id);
            let settings = self.wang_settings(palette, upper, over);
            let (mut named, mut drawn) = (Vec::new(), Vec::<(TileMask, _, _)>::new());
            for (id, bits) in palette.pieces(upper, lower) {
                let (Some(slot), Some(piece)) =
                    (palette.joins.slot(bits), self.wang_piece(palette.tileset, id, sprites))
                else {
                    continue;
                };
                let probability = palette
                    .tileset
                    .document
                    .tiles
                    .get(&id)
                    .and_then(|tile| tile.probability)
                    .unwrap_or(1.0);
                if probability > 0.0
                    && drawn.iter().filter(|(other, ..)| *other == slot).count() < MAX_VARIANTS
                {
                    drawn.push((
                        slot,
                        PieceId(named.len()),
                        (probability * USUAL_WEIGHT).round().clamp(1.0, 100.0) as u32,
                    ));
                    named.push(piece);
                }
            }
            let Some(&(_, fullest, _)) =
                drawn.iter().max_by_key(|(slot, _, weight)| (slot.bits().count_ones(), *weight))
            else {
                continue;
            };
            if let Some(terrain) = self.assemble(&settings, &named, drawn, Some(fullest), grid)? {
                let origin = palette.tileset.site.at(palette.tileset.document.line);
                added
                    .push((upper, self.catalog.terrains.push(Terrain { origin, over, ..terrain })));
            }
        }
        Ok(added)
    }

    fn wang_settings(
        &self,
        Palette { tileset, set, joins, .. }: &Palette,
        colour: Colour,
        over: Option<Id<Terrain>>,
    ) -> TerrainSettings {
        let (terrains, span) = (&self.catalog.terrains, self.settings.maps[0].span());
        let word = segment(&set.colours[usize::from(colour) - 1]);
        let (prefix, set_name) = (&tileset.name, segment(&set.name));
        let is_free =
            |name: &String| terrains.iter().all(|other| folded(&other.name) != folded(name));
        // A number alone would be the name of a tile.
        let mut plain = [format!("{prefix}/{word}"), format!("{prefix}/{set_name}/{word}")]
            .into_iter()
            .skip(word.parse::<u32>().is_ok().into());
        let name =
            plain.find(is_free).unwrap_or_else(|| format!("{prefix}/{set_name}/{word}-{colour}"));
        TerrainSettings {
            over: over.map(|id| Spanned::new(span.clone(), terrains[id].name.clone())),
            span,
            is_opaque: over.is_some(),
            allow: WAIVED.iter().chain(&tileset.site.allow).copied().collect(),
            ..TerrainSettings::new(name, *joins)
        }
    }

    /// A tile that moves stands still here: the frames of a whole set seldom fit one clock.
    fn wang_piece(&self, tileset: &Tileset, id: u32, sprites: &SpriteIndex) -> Option<Named> {
        let tile = tileset.tiles.get(&id)?;
        let sprite = sprites.get(tile.file, tile.rect)?;
        Some(Named {
            name: self.catalog.sprites[sprite].name().into(),
            frames: vec![sprite],
            times: Vec::new(),
        })
    }
}
