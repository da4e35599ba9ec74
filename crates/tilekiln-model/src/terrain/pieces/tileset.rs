//! The pixels of a [`PieceSet`], in one theme and one frame.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use tilekiln_core::picture::{Picture, is_solid, over};
use tilekiln_runtime::{CanvasRect, Cell};

use super::corners::{self, Ground};
use super::{Backdrop, Filling, PieceSet};
use crate::terrain::seal::{Neighbours, Placed, carry_top_down, is_solid_ground};
use crate::terrain::tileset::under_display_tiles;
use crate::terrain::{Face, Joins, QuarterState, TileMask, Tileset};

pub struct PieceTileset {
    set: PieceSet,
    face: Face,
    /// The tiles of the set that the pieces are drawn for, each with its variants.
    drawn: BTreeMap<TileMask, Vec<Arc<Picture>>>,
    outer_corners: Option<Arc<Picture>>,
    /// For each variant of the fill, what composes display tiles from the pieces' quarters.
    quarters: Vec<OnceLock<Tileset>>,
    ground: OnceLock<Ground>,
    is_solid_ground: bool,
}

impl PieceTileset {
    /// `pictures` are by piece, on the set's canvas. `finish` styles a whole tile.
    pub fn new(
        set: &PieceSet,
        pictures: &[Picture],
        finish: impl Fn(TileMask, Arc<Picture>) -> Arc<Picture>,
    ) -> Self {
        let face = set.face();
        let variants = |filling: &Filling| match filling {
            Filling::Drawn(variants) => {
                variants.iter().map(|(piece, _)| pictures[piece.0].clone().into()).collect()
            }
            Filling::Composed(recipe) => vec![recipe.draw(pictures, &face).into()],
            Filling::Fallback(piece) => vec![pictures[piece.0].clone().into()],
        };
        let slots =
            BTreeMap::from_iter(set.slots.iter().map(|(&slot, filling)| (slot, variants(filling))));
        let tile = |tile: TileMask| {
            let variants: &Vec<Arc<Picture>> = slots.get(&set.joins.slot_of(tile)?)?;
            Some((tile, variants.iter().map(|art| finish(tile, art.clone())).collect()))
        };
        let fill = slots.get(&set.joins.fullest());
        let mut tileset = Self {
            set: set.clone(),
            face,
            drawn: TileMask::all().filter_map(tile).collect(),
            outer_corners: set
                .corners
                .map(|recipe| finish(TileMask::blob(0), recipe.draw(pictures, &face).into())),
            quarters: (0..fill.map_or(1, Vec::len)).map(|_| OnceLock::new()).collect(),
            ground: OnceLock::new(),
            is_solid_ground: fill.is_some_and(|fill| is_solid_ground(&fill[0], &face)),
        };
        if tileset.is_solid_ground && face.sides > 0 {
            tileset.retouch(Self::with_top_carried_down);
        }
        if set.is_opaque() && matches!(set.joins, Joins::Sides | Joins::Blob) {
            tileset.retouch(Self::without_notches);
        }
        tileset
    }

    fn retouch(&mut self, retouched: fn(&Self, TileMask, &Picture) -> Picture) {
        let tiles = self.drawn.iter().map(|(&tile, variants)| {
            (tile, variants.iter().map(|art| retouched(self, tile, art).into()).collect())
        });
        self.drawn = tiles.collect();
    }

    fn with_top_carried_down(&self, tile: TileMask, art: &Picture) -> Picture {
        let placed = |step: Cell| self.placed(self.neighbour(tile, step)?, step);
        carry_top_down(
            art,
            &Vec::from_iter(
                [[1, 0], [0, 1], [1, 1]].into_iter().map(Cell::from).filter_map(placed),
            ),
            &self.face,
        )
    }

    fn placed(&self, tile: TileMask, step: Cell) -> Option<Placed<'_>> {
        Some(Placed { art: self.drawn(tile, 0)?.ink(), shift: self.face.shift_to(step) })
    }

    pub fn face(&self) -> &Face {
        &self.face
    }

    pub fn is_solid_ground(&self) -> bool {
        self.is_solid_ground
    }

    pub fn frame(&self, tile: TileMask) -> CanvasRect {
        self.set.frame(tile)
    }

    /// As [`TileMask::neighbour`]. Opaque pieces meet the terrain beneath, which the lone one shows.
    pub fn neighbour(&self, tile: TileMask, step: Cell) -> Option<TileMask> {
        let meets_ground = self.set.is_opaque() && self.set.joins.slot_of(tile).is_some();
        tile.neighbour(step).or(meets_ground.then_some(TileMask::blob(0)))
    }

    pub fn tile(&self, tile: TileMask, variant: usize) -> Cow<'_, Picture> {
        match (self.set.joins.slot_of(tile), tile) {
            (Some(_), _) => {
                self.drawn(tile, variant).map_or_else(|| Cow::Owned(self.blank()), Cow::Borrowed)
            }
            (None, TileMask::Blob(_)) => Cow::Owned(self.blob_tile(tile, variant)),
            // Quarters of different variants would cut up whatever is drawn in a cell's middle.
            (None, TileMask::Dual(_))
                if tile.is_fill() && self.set.joins == Joins::None && self.quarters.len() > 1 =>
            {
                self.tile(TileMask::blob(255), variant)
            }
            (None, TileMask::Dual(_)) => {
                self.quarters[variant].get_or_init(|| self.quartered(variant)).tile(tile)
            }
        }
    }

    fn drawn(&self, tile: TileMask, variant: usize) -> Option<&Picture> {
        self.drawn.get(&tile).map(|variants| &**variants.get(variant).unwrap_or(&variants[0]))
    }

    fn blank(&self) -> Picture {
        Picture::blank(self.face.canvas)
    }

    fn blob_tile(&self, tile: TileMask, variant: usize) -> Picture {
        let whole = under_display_tiles(tile, &self.face, self.is_solid_ground, |corner| {
            self.drawn(corner, variant)
        });
        let ground = || {
            let tiles = self.drawn.iter().map(|(&tile, variants)| (tile, &*variants[0]));
            Ground::of(tiles, &self.set.canvas.floor().raised(self.set.surface.beneath))
        };
        match self.set.backdrop {
            Backdrop::Clear => corners::with_border(tile, &whole, &self.face),
            Backdrop::Own => corners::with_ground(tile, &whole, &self.face),
            Backdrop::Beneath => {
                corners::over_ground(tile, &whole, self.ground.get_or_init(ground), &self.face)
            }
        }
    }

    fn quartered(&self, variant: usize) -> Tileset {
        let state = |state: QuarterState| {
            let corners = self.outer_corners.as_deref().filter(|_| state == QuarterState::Outer);
            let art = corners.or(self.drawn(state.tile(), variant));
            let art = match (art, self.set.is_opaque()) {
                (None, _) => self.blank(),
                (Some(art), false) => art.clone(),
                // These go on top of the terrain beneath, which has the sides.
                (Some(art), true) => {
                    let art = self.without_notches(state.tile(), art);
                    art.masked(|at| at.y < self.face.centre.y || self.face.contains(at))
                }
            };
            (state.tile(), art)
        };
        Tileset::cut_from(&QuarterState::ALL.map(state).into(), self.face)
    }

    /// A sunken river leaves a notch in its tile's far edge, through which the tile behind shows.
    /// That is painted in, so that the tile covers the terrain beneath wherever that is drawn.
    fn without_notches(&self, tile: TileMask, art: &Picture) -> Picture {
        let ground = self.set.canvas.floor().raised(self.set.surface.beneath);
        let placed = |step: Cell| self.placed(tile.neighbour(step)?, step);
        let earlier = [[-1, 0], [0, -1]].into_iter().map(Cell::from).filter_map(placed).collect();
        let around = Neighbours { earlier, later: Vec::new() };
        Picture::from_fn(ground.canvas, |at| match art.get(at) {
            own if is_solid(own) || !ground.contains(at) => own,
            own => around.solid_behind(at).map_or(own, |behind| over(own, behind)),
        })
    }
}
