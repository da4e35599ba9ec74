//! Terrains from loose pieces: what fills each slot, known without any pixels.

mod canvas;
mod compose;
mod corners;
mod tileset;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tilekiln_core::picture::Picture;
use tilekiln_runtime::CanvasRect;

use super::{Face, Joins, Surface, TileMask};
use compose::{Composer, Recipe};

pub use canvas::PieceCanvas;
pub use tileset::PieceTileset;

/// A piece's place among those of its terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PieceId(pub usize);

#[derive(Clone, Debug, Hash)]
pub enum Filling {
    /// Its variants, each with its weight. Never empty.
    Drawn(Vec<(PieceId, u32)>),
    Composed(Recipe),
    Fallback(PieceId),
}

/// What the pieces show around their terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Backdrop {
    Clear,
    /// The terrain that lies beneath.
    Beneath,
    /// A ground that is no terrain of its own.
    Own,
}

#[derive(Clone, Debug, Hash)]
pub struct PieceSet {
    pub joins: Joins,
    backdrop: Backdrop,
    pub canvas: PieceCanvas,
    pub surface: Surface,
    /// A slot that is missing here draws nothing.
    pub slots: BTreeMap<TileMask, Filling>,
    /// Outer corners for the dual set, which must meet the straight pieces in a cell's middle.
    corners: Option<Recipe>,
    fallback: Option<PieceId>,
}

/// What a set's pixels say. Every theme and every frame follows it.
#[derive(Serialize, Deserialize)]
pub struct Fit {
    surface: Surface,
    /// For each of [`Joins::slots`] that has no piece, how it is composed, if it can be.
    recipes: Vec<Option<Recipe>>,
    corners: Option<Recipe>,
}

impl PieceSet {
    /// A set of only the pieces that are drawn.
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

    /// `pictures` are by piece, on the set's canvas.
    pub fn measure(&self, pictures: &[Picture]) -> Fit {
        let drawn = Vec::from_iter(self.drawn().map(|(slot, piece)| (slot, &pictures[piece.0])));
        let measured = Self { surface: Surface::of(&drawn, &self.canvas.floor()), ..self.clone() };
        let mut firsts = Vec::from_iter(self.drawn());
        firsts.dedup_by_key(|(slot, _)| *slot);
        let composer = Composer::new(firsts, pictures, &measured.face());
        Fit {
            surface: measured.surface,
            recipes: self.missing().map(|slot| composer.compose(slot)).collect(),
            corners: matches!(self.joins, Joins::Sides | Joins::Blob)
                .then(|| composer.outer_corners())
                .flatten(),
        }
    }

    /// Fills the slots that have no piece, as far as that can be done.
    pub fn complete(&mut self, fit: Fit, fallback: Option<PieceId>) {
        (self.surface, self.corners, self.fallback) = (fit.surface, fit.corners, fallback);
        for (slot, recipe) in Vec::from_iter(self.missing()).into_iter().zip(fit.recipes) {
            let fallback = fallback.filter(|_| slot != TileMask::dual(0));
            let filling = recipe.map(Filling::Composed).or(fallback.map(Filling::Fallback));
            self.slots.extend(filling.map(|filling| (slot, filling)));
        }
    }

    /// Undoes [`PieceSet::complete`], and returns the fallback that it was given.
    pub fn take_apart(&mut self) -> Option<PieceId> {
        self.slots.retain(|_, filling| matches!(filling, Filling::Drawn(_)));
        (self.surface, self.corners) = (Surface::default(), None);
        self.fallback.take()
    }

    /// Sorts the pieces of each slot. Returns whether any slot has another first piece.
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

    /// Plain ground of what this set's pieces show beneath their terrain, if they show that whole.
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

    pub fn is_opaque(&self) -> bool {
        self.backdrop != Backdrop::Clear
    }

    /// Each drawn piece with its slot.
    pub fn drawn(&self) -> impl Iterator<Item = (TileMask, PieceId)> {
        self.slots
            .keys()
            .flat_map(|&slot| self.variants(slot).iter().map(move |&(piece, _)| (slot, piece)))
    }

    /// The slots that should show something, and do not.
    pub fn missing(&self) -> impl Iterator<Item = TileMask> {
        let is_needed = |slot: &TileMask| self.is_opaque() || *slot != TileMask::dual(0);
        self.joins.slots().filter(is_needed).filter(|slot| !self.slots.contains_key(slot))
    }

    /// The slot whose pieces are a tile's variants. Of the set that is cut from the other, only the
    /// fill has one: two variants of an edge need not meet where they are cut.
    pub fn slot_of_variants(&self, tile: TileMask) -> Option<TileMask> {
        let varies = tile.is_fill() && self.joins != Joins::Sides;
        self.joins.slot_of(tile).or(varies.then(|| self.joins.fullest()))
    }

    /// The pieces that are drawn for a slot, each with its weight.
    pub fn variants(&self, slot: TileMask) -> &[(PieceId, u32)] {
        match self.slots.get(&slot) {
            Some(Filling::Drawn(variants)) => variants,
            _ => &[],
        }
    }

    /// The weight of each variant of a tile.
    pub fn weights(&self, tile: TileMask) -> Vec<u32> {
        match self.slot_of_variants(tile).map(|slot| self.variants(slot)) {
            None | Some([]) => vec![1],
            Some(variants) => variants.iter().map(|&(_, weight)| weight).collect(),
        }
    }

    /// The top of the pieces, which is where they are cut.
    pub fn face(&self) -> Face {
        let Surface { terrain, beneath, underside } = self.surface;
        let rise = if self.is_opaque() { terrain.max(beneath) } else { terrain };
        let sides = Surface { terrain: rise, ..self.surface }.sides();
        // Flat art belongs midway between its outlines.
        let rise = if sides == 0 { rise.midpoint(underside) } else { rise };
        Face { sides, ..self.canvas.floor().raised(rise) }
    }

    /// The part of the canvas that a tile keeps.
    pub fn frame(&self, tile: TileMask) -> CanvasRect {
        match tile.tiling() == self.joins.tiling() {
            true => self.canvas.drawn,
            false => CanvasRect::of_size(self.canvas.size),
        }
    }
}
