//! Renders the tiles of a [`PieceSet`], for one theme and one animation frame. The pieces (separate
//! tile images) are drawn for one of two tilesets, and the other is cut from them: blob tiles lie
//! on cells, and dual-grid ("display") tiles on the corners where four cells meet. Pieces are
//! "opaque" if they also paint the ground around their terrain.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use tilekiln_core::picture::{Picture, is_solid, over};
use tilekiln_runtime::{CanvasRect, Cell};

use super::corners::{self, Ground};
use super::{Backdrop, PieceSet};
use crate::terrain::seal::{Neighbours, Placed, carry_top_down, is_solid_ground};
use crate::terrain::tileset::under_display_tiles;
use crate::terrain::{FLAT_PIXELS, Face, Joins, QuarterState, TileMask, Tileset};

pub struct PieceTileset {
    set: PieceSet,
    face: Face,
    /// The tiles of the tileset that the pieces are drawn for, each with its variants.
    drawn: BTreeMap<TileMask, Vec<Arc<Picture>>>,
    /// A composed tile that replaces the drawn outer corners when dual-grid tiles are cut.
    outer_corners: Option<Arc<Picture>>,
    /// For each variant of the all-terrain piece, a tileset that composes dual-grid tiles from the
    /// pieces' quarters.
    quarters: Vec<OnceLock<Tileset>>,
    /// The colour range of the terrain beneath, measured on first use.
    ground: OnceLock<Ground>,
    is_solid_ground: bool,
}

impl PieceTileset {
    /// Builds the tileset. `pictures` are indexed by piece id, and must already be placed on the
    /// canvas of `set`. `finish` applies the theme's style to a whole tile.
    pub fn new(
        set: &PieceSet,
        pictures: &[Picture],
        finish: impl Fn(TileMask, Arc<Picture>) -> Arc<Picture>,
    ) -> Self {
        let face = set.face();
        let mut slots = BTreeMap::new();
        for (&slot, filling) in &set.slots {
            let variants = filling.pictures(pictures, &face);
            slots.insert(slot, variants);
        }
        let mut drawn = BTreeMap::new();
        for tile in TileMask::all() {
            if let Some(variants) = set.joins.slot_of(tile).and_then(|slot| slots.get(&slot)) {
                drawn.insert(tile, variants.iter().map(|art| finish(tile, art.clone())).collect());
            }
        }
        let fill = slots.get(&set.joins.fullest());
        let mut tileset = Self {
            set: set.clone(),
            face,
            drawn,
            outer_corners: set
                .corners
                .map(|recipe| finish(TileMask::blob(0), recipe.draw(pictures, &face).into())),
            quarters: (0..fill.map_or(1, Vec::len)).map(|_| OnceLock::new()).collect(),
            ground: OnceLock::new(),
            is_solid_ground: fill.is_some_and(|fill| is_solid_ground(&fill[0], &face)),
        };
        if tileset.is_solid_ground && fill.is_some_and(|fill| is_slab(&fill[0], &face)) {
            tileset.retouch(Self::with_top_carried_down);
        }
        if set.is_opaque() && matches!(set.joins, Joins::Sides | Joins::Blob) {
            tileset.retouch(Self::without_notches);
        }
        tileset
    }

    /// Replaces every variant of every drawn tile with the result of `retouched`.
    fn retouch(&mut self, retouched: fn(&Self, TileMask, &Picture) -> Picture) {
        let tiles = self.drawn.iter().map(|(&tile, variants)| {
            (tile, variants.iter().map(|art| retouched(self, tile, art).into()).collect())
        });
        self.drawn = tiles.collect();
    }

    /// Extends a slab's top down over its side, behind the soft edges of the three neighbours in
    /// front of it, where the side would show through as a dark line.
    fn with_top_carried_down(&self, tile: TileMask, art: &Picture) -> Picture {
        let placed = |step: Cell| self.placed(self.neighbour(tile, step)?, step);
        let steps = [[1, 0], [0, 1], [1, 1]].map(Cell::from);
        let in_front = Vec::from_iter(steps.into_iter().filter_map(placed));
        carry_top_down(art, &in_front, &self.face)
    }

    /// Returns the first variant of a drawn tile, positioned `step` cells away.
    fn placed(&self, tile: TileMask, step: Cell) -> Option<Placed<'_>> {
        Some(Placed { art: self.drawn(tile, 0)?.ink(), shift: self.face.shift_to(step) })
    }

    pub fn face(&self) -> &Face {
        &self.face
    }

    /// Whether the all-terrain piece has a fully opaque patch in its middle columns, unlike a
    /// grating or a glaze. Only such tiles have their seams sealed.
    pub fn is_solid_ground(&self) -> bool {
        self.is_solid_ground
    }

    /// Returns the part of the shared canvas that a tile is cropped to.
    pub fn frame(&self, tile: TileMask) -> CanvasRect {
        self.set.frame(tile)
    }

    /// Returns the emptiest tile that may lie `step` away, or `None` for a blob tile if that cell
    /// has no terrain. Opaque pieces have a neighbour on such cells too: the isolated piece, whose
    /// edges show the terrain beneath.
    pub fn neighbour(&self, tile: TileMask, step: Cell) -> Option<TileMask> {
        let meets_ground = self.set.is_opaque() && self.set.joins.slot_of(tile).is_some();
        tile.neighbour(step).or(meets_ground.then_some(TileMask::blob(0)))
    }

    /// Returns a variant of a tile of either tileset. The tile is blank if no piece is drawn,
    /// composed or given as a fallback for it.
    pub fn tile(&self, tile: TileMask, variant: usize) -> Cow<'_, Picture> {
        match (self.set.joins.slot_of(tile), tile) {
            (Some(_), _) => {
                self.drawn(tile, variant).map_or_else(|| Cow::Owned(self.blank()), Cow::Borrowed)
            }
            (None, TileMask::Blob(_)) => Cow::Owned(self.blob_tile(tile, variant)),
            // Quarters of different variants would cut up whatever is drawn in a cell's middle.
            (None, _)
                if tile.is_fill() && self.set.joins == Joins::None && self.quarters.len() > 1 =>
            {
                self.tile(TileMask::blob(255), variant)
            }
            (None, _) => self.quarters[variant].get_or_init(|| self.quartered(variant)).tile(tile),
        }
    }

    /// Returns a variant of a drawn tile, or its first variant if it has too few.
    fn drawn(&self, tile: TileMask, variant: usize) -> Option<&Picture> {
        self.drawn.get(&tile).map(|variants| &**variants.get(variant).unwrap_or(&variants[0]))
    }

    fn blank(&self) -> Picture {
        Picture::blank(self.face.canvas)
    }

    /// Builds a blob tile from the four dual-grid tiles on its corners.
    fn blob_tile(&self, tile: TileMask, variant: usize) -> Picture {
        let whole = under_display_tiles(tile, &self.face, self.is_solid_ground, |corner| {
            self.drawn(corner, variant)
        });
        let ground = || {
            let tiles = self.drawn.iter().map(|(&tile, variants)| (tile, &*variants[0]));
            Ground::of(tiles, &self.set.canvas.floor().raised(self.set.surface.beneath))
        };
        // Each arm keeps the part of `whole` that is on this cell, or on empty cells nearest to it.
        match self.set.backdrop {
            Backdrop::Clear => corners::with_border(tile, &whole, &self.face),
            Backdrop::Own => corners::with_ground(tile, &whole, &self.face),
            Backdrop::Beneath => {
                corners::over_ground(tile, &whole, self.ground.get_or_init(ground), &self.face)
            }
        }
    }

    /// Cuts the pieces into quarters, from which dual-grid tiles can be composed.
    fn quartered(&self, variant: usize) -> Tileset {
        let tiles = QuarterState::ALL.map(|state| (state.tile(), self.state_tile(state, variant)));
        Tileset::cut_from(&tiles.into(), self.face)
    }

    /// Returns the tile from which the four quarters in `state` are cut.
    fn state_tile(&self, state: QuarterState, variant: usize) -> Picture {
        let art = match self.outer_corners.as_deref() {
            Some(corners) if state == QuarterState::Outer => Some(corners),
            _ => self.drawn(state.tile(), variant),
        };
        let Some(art) = art else { return self.blank() };
        if !self.set.is_opaque() {
            return art.clone();
        }
        // Opaque quarters are drawn over the terrain beneath, which supplies the sides.
        let art = self.without_notches(state.tile(), art);
        art.masked(|point| point.y < self.face.centre.y || self.face.contains(point))
    }

    /// Fills in the notch that a sunken river leaves in its tile's far edge, with the pixels of the
    /// tile behind that would show through it. The tile then covers the terrain beneath wherever
    /// that is drawn.
    fn without_notches(&self, tile: TileMask, art: &Picture) -> Picture {
        let ground = self.set.canvas.floor().raised(self.set.surface.beneath);
        let placed = |step: Cell| self.placed(tile.neighbour(step)?, step);
        let earlier = [[-1, 0], [0, -1]].into_iter().map(Cell::from).filter_map(placed).collect();
        let neighbours = Neighbours { earlier, later: Vec::new() };
        Picture::from_fn(ground.canvas, |point| {
            let pixel = art.get(point);
            if is_solid(pixel) || !ground.contains(point) {
                return pixel;
            }
            neighbours.solid_behind(point).map_or(pixel, |behind| over(pixel, behind))
        })
    }
}

/// Whether a tile has upright sides, which are as high at its left and right tips as anywhere. A
/// mound rises too, but thins out there.
fn is_slab(fill: &Picture, face: &Face) -> bool {
    let to_tip = face.grid.tile.width / 2 - FLAT_PIXELS;
    let is_as_high =
        |x| fill.opaque_rows(x).is_some_and(|rows| rows.end - rows.start >= face.sides);
    face.sides > 0 && is_as_high(face.centre.x - to_tip) && is_as_high(face.centre.x + to_tip - 1)
}
