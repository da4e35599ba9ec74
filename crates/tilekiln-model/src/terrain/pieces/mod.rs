//! Terrains made from loose pieces, which are separate tile images. A slot is a tile mask (a
//! pattern of neighbours) that a piece can be drawn for. This module records what fills each slot,
//! without holding any pixels. Pieces are drawn for one of two tilesets, and the other is cut from
//! it: blob tiles lie on cells, and dual-grid tiles on the corners where four cells meet. A "set"
//! here is a `PieceSet`.

mod canvas;
mod compose;
mod corners;
mod tileset;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tilekiln_core::picture::Picture;
use tilekiln_runtime::CanvasRect;

use super::hexagon::{Sectors, Triangle};
use super::mask::HUB;
use super::{Face, Joins, Surface, TileMask};
use compose::{Composer, Recipe};

pub use canvas::PieceCanvas;
pub use tileset::PieceTileset;

/// The index of a piece among its terrain's pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PieceId(pub usize);

/// What fills a slot.
#[derive(Clone, Debug, Hash)]
pub enum Filling {
    /// The pieces drawn for the slot, as variants, each with its weight. Never empty.
    Drawn(Vec<(PieceId, u32)>),
    /// A tile composed from parts of other pieces.
    Composed(Recipe),
    /// A hexagon composed from sectors of other pieces.
    Sectors(Sectors),
    /// The terrain's fallback piece, used when the slot is neither drawn nor composed.
    Fallback(PieceId),
}

impl Filling {
    /// The picture of each variant. `pieces` are indexed by [`PieceId`], and lie on the canvas of `face`.
    pub(super) fn pictures(&self, pieces: &[Picture], face: &Face) -> Vec<Arc<Picture>> {
        match self {
            Self::Drawn(variants) => {
                variants.iter().map(|(piece, _)| pieces[piece.0].clone().into()).collect()
            }
            Self::Composed(recipe) => vec![recipe.draw(pieces, face).into()],
            Self::Sectors(sectors) => vec![sectors.draw(pieces, face).into()],
            Self::Fallback(piece) => vec![pieces[piece.0].clone().into()],
        }
    }
}

/// What the pieces show around their terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Backdrop {
    /// Nothing: the pieces are transparent there.
    Clear,
    /// The terrain that lies beneath this one.
    Beneath,
    /// A ground that is painted into the pieces and is not a terrain itself.
    Own,
}

/// A terrain's pieces, arranged by slot.
#[derive(Clone, Debug, Hash)]
pub struct PieceSet {
    pub joins: Joins,
    backdrop: Backdrop,
    pub canvas: PieceCanvas,
    pub surface: Surface,
    /// What fills each slot. A slot that is missing here draws nothing.
    pub slots: BTreeMap<TileMask, Filling>,
    /// How to compose outer corners for the dual-grid tileset, if the drawn ones won't do. The
    /// corners must meet the straight pieces in the middle of a cell.
    corners: Option<Recipe>,
    fallback: Option<PieceId>,
}

/// The measurements taken from a set's pixels. Every theme and animation frame uses the same ones.
#[derive(Serialize, Deserialize)]
pub struct Fit {
    surface: Surface,
    /// A recipe for each slot of [`PieceSet::missing`], or `None` where the slot can't be composed.
    recipes: Vec<Option<Recipe>>,
    corners: Option<Recipe>,
}

impl PieceSet {
    /// Creates a set of only the drawn pieces, each given as its slot, its id and its weight.
    pub fn new(
        joins: Joins,
        backdrop: Backdrop,
        canvas: PieceCanvas,
        drawn: impl Iterator<Item = (TileMask, PieceId, u32)>,
    ) -> Self {
        let mut variants = BTreeMap::<_, Vec<_>>::new();
        for (slot, piece, weight) in drawn {
            variants.entry(slot).or_default().push((piece, weight));
        }
        let slots =
            variants.into_iter().map(|(slot, pieces)| (slot, Filling::Drawn(pieces))).collect();
        Self {
            joins,
            backdrop,
            canvas,
            surface: Surface::default(),
            slots,
            corners: None,
            fallback: None,
        }
    }

    /// Measures the set's heights and works out how to compose its missing pieces. `pictures` are
    /// indexed by [`PieceId`], and must already be placed on the set's canvas.
    pub fn measure(&self, pictures: &[Picture]) -> Fit {
        if self.is_hexagonal() {
            // Hexagons are flat, and their sectors are chosen by their masks alone.
            return Fit {
                surface: self.surface,
                recipes: self.missing().map(|_| None).collect(),
                corners: None,
            };
        }
        let drawn = Vec::from_iter(self.drawn().map(|(slot, piece)| (slot, &pictures[piece.0])));
        let measured = Self { surface: Surface::of(&drawn, &self.canvas.floor()), ..self.clone() };
        let mut first_variants = Vec::from_iter(self.drawn());
        first_variants.dedup_by_key(|(slot, _)| *slot);
        let composer = Composer::new(first_variants, pictures, &measured.face());
        let recipes = self.missing().map(|slot| composer.compose(slot)).collect();
        let corners = match self.joins {
            Joins::Sides | Joins::Blob => composer.outer_corners(),
            Joins::Corners | Joins::None | Joins::Overlay => None,
        };
        Fit { surface: measured.surface, recipes, corners }
    }

    /// Applies `fit`, and fills each empty slot with a composed piece or else with `fallback`. The
    /// dual-grid tile with no terrain never gets the fallback.
    pub fn complete(&mut self, fit: Fit, fallback: Option<PieceId>) {
        (self.surface, self.corners, self.fallback) = (fit.surface, fit.corners, fallback);
        let mut firsts = Vec::from_iter(self.drawn().map(|(slot, piece)| (slot.bits(), piece)));
        firsts.dedup_by_key(|(bits, _)| *bits);
        for (slot, recipe) in Vec::from_iter(self.missing()).into_iter().zip(fit.recipes) {
            let composed = match slot {
                TileMask::Hexagon(top, bits) => {
                    Sectors::choose(bits, top, &firsts).map(Filling::Sectors)
                }
                _ => recipe.map(Filling::Composed),
            };
            let filling = match (composed, fallback) {
                (Some(composed), _) => composed,
                (None, Some(piece)) if slot != TileMask::dual(0) => Filling::Fallback(piece),
                (None, _) => continue,
            };
            self.slots.insert(slot, filling);
        }
    }

    /// Undoes [`PieceSet::complete`], and returns the fallback that it was given.
    pub fn take_apart(&mut self) -> Option<PieceId> {
        self.slots.retain(|_, filling| matches!(filling, Filling::Drawn(_)));
        (self.surface, self.corners) = (Surface::default(), None);
        self.fallback.take()
    }

    /// Sorts the pieces of each slot. Returns whether the first piece of any slot changed.
    pub fn sort_variants<K: Ord>(&mut self, key: impl Fn(TileMask, PieceId) -> K) -> bool {
        let mut has_changed = false;
        for (&slot, filling) in &mut self.slots {
            if let Filling::Drawn(variants) = filling {
                let first = variants[0];
                variants.sort_by_key(|&(piece, _)| key(slot, piece));
                has_changed |= variants[0] != first;
            }
        }
        has_changed
    }

    /// Returns a set of plain ground that shows what lies beneath this terrain. Returns `None` if
    /// this set has no empty dual-grid tile to take that from.
    pub fn ground_beneath(&self) -> Option<Self> {
        let fill = self.slots.get(&TileMask::dual(0))?.clone();
        Some(Self {
            joins: Joins::None,
            backdrop: Backdrop::Clear,
            canvas: self.canvas,
            surface: Surface { terrain: self.surface.beneath, ..self.surface },
            slots: [(Joins::None.fullest(), fill)].into(),
            corners: None,
            fallback: None,
        })
    }

    pub fn is_hexagonal(&self) -> bool {
        self.canvas.grid.is_hexagonal()
    }

    /// Whether the pieces paint a ground around their terrain.
    pub fn is_opaque(&self) -> bool {
        self.backdrop != Backdrop::Clear
    }

    /// Yields each drawn piece with its slot.
    pub fn drawn(&self) -> impl Iterator<Item = (TileMask, PieceId)> {
        self.slots
            .keys()
            .flat_map(|&slot| self.variants(slot).iter().map(move |&(piece, _)| (slot, piece)))
    }

    /// Yields the slots that should show something but are not filled. The dual-grid tile with no
    /// terrain is needed only if the pieces paint a ground.
    pub fn missing(&self) -> impl Iterator<Item = TileMask> {
        let is_needed = |slot: &TileMask| self.is_opaque() || *slot != TileMask::dual(0);
        self.joins
            .slots_on(self.canvas.grid)
            .into_iter()
            .filter(is_needed)
            .filter(|slot| !self.slots.contains_key(slot))
    }

    /// Returns the slot whose pieces are a tile's variants, if it has any. In the tileset that is
    /// cut from the drawn one, only the all-terrain tile has variants, because two variants of an
    /// edge need not match where they are cut. With `Joins::Sides`, even that tile has none.
    pub fn slot_of_variants(&self, tile: TileMask) -> Option<TileMask> {
        if self.is_hexagonal() {
            return match (self.joins, tile) {
                // Of a dual-grid tile's two triangles, the one with more variants gives their number.
                (Joins::Corners, TileMask::Dual(_)) => Triangle::pair_on(HUB, self.canvas.grid)
                    .map(|triangle| triangle.slot(|cell| tile.holds(cell)))
                    .into_iter()
                    .max_by_key(|&slot| self.variants(slot).len()),
                _ => self.joins.slot_of(tile),
            };
        }
        let varies = tile.is_fill() && self.joins != Joins::Sides;
        self.joins.slot_of(tile).or(varies.then(|| self.joins.fullest()))
    }

    /// Returns the pieces that are drawn for a slot, each with its weight.
    pub fn variants(&self, slot: TileMask) -> &[(PieceId, u32)] {
        match self.slots.get(&slot) {
            Some(Filling::Drawn(variants)) => variants,
            _ => &[],
        }
    }

    /// Returns the weight of each variant of a tile. A tile with no drawn variants has one, of
    /// weight 1.
    pub fn weights(&self, tile: TileMask) -> Vec<u32> {
        match self.slot_of_variants(tile).map(|slot| self.variants(slot)) {
            None | Some([]) => vec![1],
            Some(variants) => variants.iter().map(|&(_, weight)| weight).collect(),
        }
    }

    /// Returns the top face of the pieces, which is where they are cut. If they paint a ground, it
    /// is at the higher of the terrain and that ground.
    pub fn face(&self) -> Face {
        let Surface { terrain, beneath, underside } = self.surface;
        let rise = if self.is_opaque() { terrain.max(beneath) } else { terrain };
        let sides = Surface { terrain: rise, ..self.surface }.sides();
        // The face of flat art lies midway between its upper and lower outlines.
        let rise = if sides == 0 { rise.midpoint(underside) } else { rise };
        Face { sides, ..self.canvas.floor().raised(rise) }
    }

    /// Returns the part of the shared canvas that a tile is cropped to.
    pub fn frame(&self, tile: TileMask) -> CanvasRect {
        let is_as_drawn = if self.is_hexagonal() {
            self.joins != Joins::Corners
        } else {
            tile.tiling() == self.joins.tiling()
        };
        if is_as_drawn { self.canvas.drawn } else { CanvasRect::of_size(self.canvas.size) }
    }
}
