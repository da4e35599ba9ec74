//! The finished tiles of both sets, whatever they were made from.

use std::borrow::Cow;
use std::sync::OnceLock;

use tilekiln_core::picture::{Picture, Rgba};
use tilekiln_runtime::{CanvasPoint, CanvasRect, Cell, Direction, Size};

use super::seal::{Neighbours, Placed, REACH, seal};
use super::{Face, Octant, PieceTileset, TileMask, Tileset};

pub struct Tiles {
    composer: Composer,
    /// By [`TileMask::index`]: the first variant of each tile that has been asked for as a neighbour.
    neighbours: Vec<OnceLock<Picture>>,
    /// Whether tiles from other sheets may lie beside these.
    has_other_variants: bool,
    /// For a channel: the same tiles with its alpha as their red, and whether its values are raw.
    alpha: Option<(Box<Tiles>, bool)>,
}

enum Composer {
    Sheet(Box<Tileset>),
    Pieces(Box<PieceTileset>),
}

impl Tiles {
    pub fn of_sheet(tileset: Tileset, has_other_variants: bool) -> Self {
        Self { has_other_variants, ..Self::new(Composer::Sheet(tileset.into())) }
    }

    pub fn of_pieces(tileset: PieceTileset) -> Self {
        Self::new(Composer::Pieces(tileset.into()))
    }

    fn new(composer: Composer) -> Self {
        Self {
            composer,
            neighbours: TileMask::all().map(|_| OnceLock::new()).collect(),
            has_other_variants: true,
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
        if face.grid.fills_tile() || !is_solid_ground {
            return self.visible(tile, variant);
        }
        let art = if variant == 0 {
            Cow::Borrowed(self.first(tile))
        } else {
            self.composed(tile, variant)
        };
        let ink = art.ink().bounds();
        let room = match self.composer {
            // Stored manifests have the offsets of a sheet's tiles, so those only grow downward.
            Composer::Sheet(_) => {
                CanvasRect::new(ink.origin, Size::new(ink.size.width, ink.size.height + 1))
            }
            Composer::Pieces(_) => ink.grown(REACH),
        };
        let room = room.intersection(CanvasRect::of_size(face.canvas));
        // A display tile's mask says little of its neighbours, and loose ones differ in their edges.
        let is_loose = matches!((&self.composer, tile), (Composer::Pieces(_), TileMask::Dual(_)));
        let (around, depth) = (self.around(tile, face), if is_loose { 2 } else { 1 });
        self.framed(tile, seal(&art, room, &around, depth, |at| self.always_behind(tile, at, face)))
    }

    /// The colour of a pixel of the tile to the west or the north, if every tile that may lie there has it.
    fn always_behind(&self, tile: TileMask, at: CanvasPoint, face: &Face) -> Option<Rgba> {
        if self.has_other_variants {
            return None;
        }
        let side = if at.x < face.centre.x { Direction::West } else { Direction::North };
        let shift = face.shift_to(Cell::from(<[i32; 2]>::from(side.step())));
        let fits = |other: &TileMask| {
            let mut halves = Octant::ALL.into_iter().filter(|half| half.side() == side);
            other.tiling() == tile.tiling()
                && halves.all(|half| half.edge(tile) == half.across().edge(*other))
        };
        let mut colours =
            TileMask::all().filter(fits).map(|other| self.first(other).get(at - shift));
        let first = colours.next()?;
        colours.all(|colour| colour == first).then_some(first)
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
