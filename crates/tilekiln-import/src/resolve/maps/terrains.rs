//! Turns each colour of a Wang set (a terrain set in Tiled) into a terrain.
//!
//! Terrains are layered, but a Wang set is not. So the colour that borders the most others becomes
//! the bottom layer, and each other colour lies over the one through which a breadth-first search
//! from the bottom reaches it.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use tilekiln_core::error::Result;
use tilekiln_core::finding::Rule;
use tilekiln_core::names::case_folded;
use tilekiln_model::catalog::{Id, Sprite, Terrain};
use tilekiln_model::config::{Spanned, TerrainSettings};
use tilekiln_model::terrain::{Joins, PieceId, TileMask};
use tilekiln_runtime::map::Flip;
use tilekiln_runtime::{Direction, Grid};

use super::SpriteIndex;
use super::fitted::{Fitted, Showing};
use super::shapes::flipped_direction;
use crate::documents::{WangKind, WangSet};
use crate::import::maps::MapFiles;
use crate::import::maps::properties::PropertyScope;
use crate::import::maps::tileset::{Tileset, segment};
use crate::resolve::Resolver;
use crate::resolve::pieces::{MAX_VARIANTS, NamedArt};

/// For each tileset index and tile id, the name of the terrain on the tile's cell and the names of
/// those on its four corners.
pub type TileTerrains = HashMap<(usize, u32), (Option<String>, [Option<String>; 4])>;

/// An index into a Wang set's colours, counted from 1.
type Colour = u8;
const NO_COLOUR: Colour = 0;

/// The rules that are waived for these terrains. The artist judges a Wang set in Tiled, and it need
/// not be complete or regular.
const WAIVED: [Rule; 5] = [
    Rule::PieceMissing,
    Rule::PieceBlank,
    Rule::PieceOffBase,
    Rule::PieceInWrongSlot,
    Rule::EdgeMismatch,
];
/// The weight of a tile whose probability is 1.
const DEFAULT_WEIGHT: f64 = 4.0;

/// A Wang set, with the entries of each tile's Wang id (its eight edge and corner colours) that
/// matter for the set's kind.
struct WangLayout<'a> {
    tileset: &'a Tileset<'a>,
    /// The index of the tileset among all that the maps use.
    tileset_index: usize,
    set: &'a WangSet,
    joins: Joins,
    /// Each bit of a tile's neighbour mask, with the index in a Wang id that sets it.
    bit_sources: &'static [(u8, usize)],
}

/// Where the pieces of Wang sets come from.
struct WangArt<'a> {
    sprites: &'a SpriteIndex,
    fitted: &'a Fitted,
    /// The flipped copies made so far, by the index of their sprite.
    flipped: HashMap<(usize, Flip), Id<Sprite>>,
}

/// A tile, as it fills one slot of a terrain.
struct WangPiece {
    slot: TileMask,
    sprite: Id<Sprite>,
    weight: u32,
}

impl<'a> WangLayout<'a> {
    fn new(tileset: &'a Tileset, tileset_index: usize, set: &'a WangSet) -> Self {
        let (joins, bit_sources): (_, &[_]) = match set.kind {
            WangKind::Corner => (Joins::Corners, &[(0, 7), (1, 1), (2, 3), (3, 5)]),
            WangKind::Edge => (Joins::Sides, &[(0, 0), (2, 2), (4, 4), (6, 6)]),
            WangKind::Mixed => {
                (Joins::Blob, &[(0, 0), (1, 1), (2, 2), (3, 3), (4, 4), (5, 5), (6, 6), (7, 7)])
            }
        };
        Self { tileset, tileset_index, set, joins, bit_sources }
    }

    /// Returns the colours that a tile has, among the entries that matter.
    fn colours(&self, wang_id: &[Colour; 8]) -> BTreeSet<Colour> {
        self.bit_sources.iter().map(|&(_, index)| wang_id[index]).collect()
    }

    /// Returns each colour with the colour that it lies over, from the bottom up. Tiles with more
    /// than two colours are ignored. If any other tile has an entry with no colour, `NO_COLOUR` is
    /// the bottom, and is left out of the result.
    fn layers(&self) -> Vec<(Colour, Colour)> {
        let mut borders = BTreeMap::<Colour, BTreeSet<Colour>>::new();
        for (_, wang_id) in &self.set.tiles {
            let colours = self.colours(wang_id);
            if colours.len() > 2 {
                continue;
            }
            for &colour in &colours {
                borders.entry(colour).or_default().extend(&colours);
            }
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

    /// Returns the id of each tile that has only these two colours, with the mask of where it has
    /// `upper` once it is flipped.
    fn pieces(
        &self,
        [upper, lower]: [Colour; 2],
        flip: Flip,
        grid: Grid,
    ) -> impl Iterator<Item = (u32, u8)> {
        self.set.tiles.iter().filter_map(move |(id, unflipped)| {
            // A Wang id lists the directions in the same order as `Direction::ALL`.
            let wang_id = &mut [NO_COLOUR; 8];
            for (direction, &colour) in Direction::ALL.into_iter().zip(unflipped) {
                wang_id[flipped_direction(direction, flip, grid) as usize] = colour;
            }
            let bits = self
                .bit_sources
                .iter()
                .map(|&(bit, index)| u8::from(wang_id[index] == upper) << bit)
                .sum();
            // Unless the Wang set joins at corners, a tile without the upper colour is not that
            // terrain.
            let is_piece = bits != 0 || self.joins == Joins::Corners && lower != NO_COLOUR;
            (is_piece && self.colours(wang_id).iter().all(|colour| [upper, lower].contains(colour)))
                .then_some((*id, bits))
        })
    }
}

impl Resolver<'_> {
    /// Adds the terrains of all the tilesets' Wang sets, and returns the terrains that each tile
    /// shows.
    pub(super) fn add_wang_terrains(
        &mut self,
        library: &MapFiles,
        sprites: &SpriteIndex,
        fitted: &Fitted,
        grid: Grid,
    ) -> Result<TileTerrains> {
        let mut art = WangArt { sprites, fitted, flipped: HashMap::new() };
        // Many maps may have a copy of one tileset.
        let (mut known, mut terrains) = (HashMap::new(), TileTerrains::new());
        for (tileset_index, tileset) in library.tilesets.iter().enumerate() {
            // Terrains are baked for the project's grid, so such a tileset's tiles stay plain ones.
            if tileset.own_grid.is_some() || grid.is_hexagonal() || grid.has_odd_side() {
                continue;
            }
            let scope = library.scope(&tileset.site, tileset.site.art_folder());
            let sets = &tileset.document.wang_sets;
            for (set_index, set) in sets.iter().enumerate() {
                let layout = WangLayout::new(tileset, tileset_index, set);
                // Tiled gives each new set the same name, and its colours none.
                let namesakes =
                    sets[..set_index].iter().filter(|other| other.name == set.name).count();
                let colours = Vec::from_iter(set.colours.iter().map(|colour| &colour.name));
                let key = (&tileset.name, &set.name, namesakes, colours);
                if let Entry::Vacant(new) = known.entry(key.clone()) {
                    new.insert(self.add_wang_set(&layout, &mut art, scope, grid)?);
                }
                let name =
                    |&(_, id): &(Colour, Id<Terrain>)| self.catalog.terrains[id].name.clone();
                for (id, wang_id) in &set.tiles {
                    let (on_cell, on_corners) = terrains.entry((tileset_index, *id)).or_default();
                    if set.kind == WangKind::Corner {
                        for (corner, &(_, index)) in on_corners.iter_mut().zip(layout.bit_sources) {
                            if corner.is_none() {
                                *corner = known[&key]
                                    .iter()
                                    .find(|(colour, _)| *colour == wang_id[index])
                                    .map(name);
                            }
                        }
                    } else if on_cell.is_none() {
                        let colours = layout.colours(wang_id);
                        *on_cell = known[&key]
                            .iter()
                            .rfind(|(colour, _)| colours.contains(colour))
                            .map(name);
                    }
                }
            }
        }
        Ok(terrains)
    }

    /// Adds a terrain for each colour of a Wang set, and returns them from the bottom up. A colour
    /// with no usable tile gets none.
    fn add_wang_set(
        &mut self,
        layout: &WangLayout,
        art: &mut WangArt,
        scope: PropertyScope,
        grid: Grid,
    ) -> Result<Vec<(Colour, Id<Terrain>)>> {
        let mut added = Vec::new();
        for (upper, lower) in layout.layers() {
            let over = added.iter().find(|&&(colour, _)| colour == lower).map(|&(_, id)| id);
            let settings = self.wang_settings(layout, upper, over, scope);
            let (mut named, mut drawn) = (Vec::new(), Vec::new());
            for WangPiece { slot, sprite, weight } in
                self.wang_pieces(layout, [upper, lower], art, grid)?
            {
                drawn.push((slot, PieceId(named.len()), weight));
                // A tile's animation is ignored, because the animations of a whole Wang set seldom
                // fit one shared loop of frames.
                let name = self.catalog.sprites[sprite].name().into();
                named.push(NamedArt { name, frames: vec![sprite], times: Vec::new() });
            }
            let Some(&(_, fullest, _)) =
                drawn.iter().max_by_key(|(slot, _, weight)| (slot.bits().count_ones(), *weight))
            else {
                continue;
            };
            // The fullest piece is the fallback for slots that can't be composed from other pieces.
            // `None` means that the tiles are too large for an atlas page, which is reported.
            if let Some(terrain) = self.assemble(&settings, &named, drawn, Some(fullest), grid)? {
                let origin = layout.tileset.site.at(layout.tileset.document.line);
                added
                    .push((upper, self.catalog.terrains.push(Terrain { origin, over, ..terrain })));
            }
        }
        Ok(added)
    }

    /// Creates the settings for one colour's terrain, under a name that no other terrain has.
    fn wang_settings(
        &self,
        WangLayout { tileset, set, joins, .. }: &WangLayout,
        colour: Colour,
        over: Option<Id<Terrain>>,
        scope: PropertyScope,
    ) -> TerrainSettings {
        let (terrains, span) = (&self.catalog.terrains, self.settings.maps[0].span());
        let stated = &set.colours[usize::from(colour) - 1];
        let mut data = scope.data(&set.class, &set.properties, &tileset.site);
        data.0.extend(scope.data(&stated.class, &stated.properties, &tileset.site).0);
        let word = segment(&stated.name);
        let (prefix, set_name) = (&tileset.name, segment(&set.name));
        let is_free = |name: &String| {
            terrains.iter().all(|other| case_folded(&other.name) != case_folded(name))
        };
        // A number alone would be the name of a tile.
        let mut candidates = [format!("{prefix}/{word}"), format!("{prefix}/{set_name}/{word}")]
            .into_iter()
            .skip(word.parse::<u32>().is_ok().into())
            .chain(
                (usize::from(colour)..)
                    .map(|number| format!("{prefix}/{set_name}/{word}-{number}")),
            );
        let name = candidates.find(is_free).expect("some number is free");
        TerrainSettings {
            over: over.map(|id| Spanned::new(span.clone(), terrains[id].name.clone())),
            span,
            is_opaque: over.is_some(),
            data,
            allow: WAIVED.iter().chain(&tileset.site.allow).copied().collect(),
            ..TerrainSettings::new(name, *joins)
        }
    }

    /// Returns the pieces of the terrain that lies over another. A slot with no tile of its own gets
    /// the flipped tiles that the tileset allows. Tiles whose probability is 0, and variants past
    /// `MAX_VARIANTS`, are left out.
    fn wang_pieces(
        &mut self,
        layout: &WangLayout,
        colours: [Colour; 2],
        art: &mut WangArt,
        grid: Grid,
    ) -> Result<Vec<WangPiece>> {
        let document = &layout.tileset.document;
        // Only a square can be turned by a quarter and stay what it is.
        let is_square = grid.fills_tile() && grid.tile.width == grid.tile.height;
        let flips = document.flips.iter().filter(|flip| is_square || !flip.diagonal);
        let mut pieces = Vec::<WangPiece>::new();
        for &flip in [&Flip::default()].into_iter().chain(flips) {
            let filled = Vec::from_iter(pieces.iter().map(|piece| piece.slot));
            for (id, bits) in layout.pieces(colours, flip, grid) {
                // A slot is the tile for one arrangement of neighbours. A blob mask with a corner
                // but not both sides next to it has none.
                let (Some(slot), Some(sprite)) =
                    (layout.joins.slot(bits), art.sprite_of(layout, id))
                else {
                    continue;
                };
                let probability =
                    document.tiles.get(&id).and_then(|tile| tile.probability).unwrap_or(1.0);
                let variants = pieces.iter().filter(|piece| piece.slot == slot).count();
                if probability > 0.0 && variants < MAX_VARIANTS && !filled.contains(&slot) {
                    let weight = (probability * DEFAULT_WEIGHT).round().clamp(1.0, 100.0) as u32;
                    pieces.push(WangPiece {
                        slot,
                        sprite: self.flipped_tile(sprite, flip, art)?,
                        weight,
                    });
                }
            }
        }
        Ok(pieces)
    }

    /// Returns a sprite with a flip. A copy of `land/3` that is flipped diagonally and horizontally
    /// is named `land/3@dh`.
    fn flipped_tile(
        &mut self,
        sprite: Id<Sprite>,
        flip: Flip,
        art: &mut WangArt,
    ) -> Result<Id<Sprite>> {
        if flip == Flip::default() {
            return Ok(sprite);
        }
        let copy = match art.flipped.entry((sprite.index(), flip)) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let letters = [(flip.diagonal, 'd'), (flip.horizontal, 'h'), (flip.vertical, 'v')];
                let letters = String::from_iter(
                    letters.into_iter().filter(|(is_set, _)| *is_set).map(|(_, letter)| letter),
                );
                let name = format!("{}@{letters}", self.catalog.sprites[sprite].name());
                *new.insert(self.add_flipped_copy(sprite, name, flip)?)
            }
        };
        Ok(copy)
    }
}

impl WangArt<'_> {
    /// Returns the sprite that draws a tile on a cell, or `None` if the tile has none.
    fn sprite_of(
        &self,
        WangLayout { tileset, tileset_index, .. }: &WangLayout,
        id: u32,
    ) -> Option<Id<Sprite>> {
        let showing = Showing {
            tileset: *tileset_index,
            tile: id,
            frame: id,
            fills_cell: tileset.document.fills_cells,
        };
        let tile = tileset.tiles.get(&id)?;
        self.fitted.get(&showing).copied().or_else(|| self.sprites.get(tile.file, tile.rect))
    }
}
