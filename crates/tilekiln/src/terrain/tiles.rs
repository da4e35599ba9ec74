//! The finished tiles of both sets, whatever they were made from.

use std::borrow::Cow;
use std::sync::OnceLock;

use tilekiln_runtime::{CanvasRect, Cell, Direction, Shape};

use super::seal::{Neighbours, Placed, REACH, seal};
use super::{Face, PieceTileset, TileMask, Tileset};
use crate::picture::Picture;

pub struct Tiles {
    composer: Composer,
    /// By [`TileMask::index`]: the first variant of each tile that has been asked for as a neighbour.
    neighbours: Vec<OnceLock<Picture>>,
    /// For a channel: the same tiles with its alpha as their red, and whether its values are raw.
    alpha: Option<(Box<Tiles>, bool)>,
}

enum Composer {
    Sheet(Box<Tileset>),
    Pieces(Box<PieceTileset>),
}

impl Tiles {
    pub fn of_sheet(tileset: Tileset) -> Self {
        Self::new(Composer::Sheet(tileset.into()))
    }

    pub fn of_pieces(tileset: PieceTileset) -> Self {
        Self::new(Composer::Pieces(tileset.into()))
    }

    fn new(composer: Composer) -> Self {
        Self {
            composer,
            neighbours: TileMask::all().map(|_| OnceLock::new()).collect(),
            alpha: None,
        }
    }

    /// Tiles are cut by the art's alpha, so a channel's own has to be cut beside them.
    pub fn with_alpha(self, alpha: Self, is_raw: bool) -> Self {
        Self { alpha: Some((alpha.into(), is_raw)), ..self }
    }

    /// The tile as it is seen on a map.
    pub fn visible(&self, tile: TileMask, variant: usize) -> Picture {
        self.framed(tile, self.composed(tile, variant).into_owned())
    }

    /// The tile as it goes on a page, with what its neighbours hide.
    pub fn sealed(&self, tile: TileMask, variant: usize) -> Picture {
        let picture = self.with_underlap(tile, variant);
        match &self.alpha {
            Some((alpha, is_raw)) => picture.with_alpha(&alpha.sealed(tile, variant), *is_raw),
            None => picture,
        }
    }

    fn with_underlap(&self, tile: TileMask, variant: usize) -> Picture {
        let (face, is_solid_ground) = match &self.composer {
            Composer::Sheet(tileset) => (tileset.face(), tileset.is_solid_ground()),
            Composer::Pieces(tileset) => (tileset.face(), tileset.is_solid_ground()),
        };
        // Square tiles meet at the edges of their quads, which filtering does not soften.
        if face.grid.shape == Shape::Square || !is_solid_ground {
            return self.visible(tile, variant);
        }
        let art = if variant == 0 {
            Cow::Borrowed(self.first(tile))
        } else {
            self.composed(tile, variant)
        };
        let ink = art.ink().bounds();
        let room = match self.composer {
            // Stored manifests and games' meshes have the trimmed rectangles of a sheet's tiles.
            Composer::Sheet(_) => ink,
            Composer::Pieces(_) => ink.grown(REACH).intersection(CanvasRect::of_size(face.canvas)),
        };
        // A display tile's mask says little of its neighbours, and loose ones differ in their edges.
        let is_loose = matches!((&self.composer, tile), (Composer::Pieces(_), TileMask::Dual(_)));
        self.framed(tile, seal(&art, room, &self.around(tile, face), if is_loose { 2 } else { 1 }))
    }

    fn around(&self, tile: TileMask, face: &Face) -> Neighbours<'_> {
        use Direction::*;
        let placed = |direction: Direction| {
            let step = Cell::from(<[i32; 2]>::from(direction.step()));
            let neighbour = match &self.composer {
                Composer::Sheet(_) => tile.neighbour(step),
                Composer::Pieces(tileset) => tileset.neighbour(tile, step),
            };
            Some(Placed { art: self.first(neighbour?).ink(), shift: face.shift_to(step) })
        };
        Neighbours {
            earlier: [NorthWest, West, North, SouthWest, NorthEast]
                .into_iter()
                .filter_map(placed)
                .collect(),
            later: [South, East, SouthEast].into_iter().filter_map(placed).collect(),
        }
    }

    fn first(&self, tile: TileMask) -> &Picture {
        self.neighbours[tile.index()].get_or_init(|| self.composed(tile, 0).into_owned())
    }

    fn composed(&self, tile: TileMask, variant: usize) -> Cow<'_, Picture> {
        match &self.composer {
            Composer::Sheet(tileset) => tileset.tile(tile),
            Composer::Pieces(tileset) => tileset.tile(tile, variant),
        }
    }

    fn framed(&self, tile: TileMask, art: Picture) -> Picture {
        match &self.composer {
            Composer::Sheet(_) => art,
            Composer::Pieces(tileset) => art.part(tileset.frame(tile)),
        }
    }
}
