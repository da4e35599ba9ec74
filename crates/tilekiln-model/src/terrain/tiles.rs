//! A terrain's finished tiles, whether they come from a sheet or from loose pieces (separate tile
//! images). Blob tiles lie on cells, and dual-grid tiles on the corners where four cells meet.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use tilekiln_core::picture::{Picture, Rgba};
use tilekiln_runtime::{CanvasPoint, CanvasRect, Cell, Direction, Grid, Size};

use super::hexagon::HexagonTileset;
use super::seal::{Neighbours, Placed, REACH, seal};
use super::{Face, Octant, PieceSet, PieceTileset, Sheet, TileMask, Tileset};

/// Produces any tile of a terrain on demand, with or without its seams sealed by an underlap: extra
/// pixels that lie under its neighbours.
pub struct Tiles {
    composer: Composer,
    /// A cache of each tile's first variant.
    first_variants: BTreeMap<TileMask, OnceLock<Picture>>,
    /// Whether tiles from other sheets may lie beside these.
    has_other_variants: bool,
    /// Set for the tiles of a channel, such as a normal map. Holds the same tiles with the
    /// channel's alpha stored as red, and whether the channel's values are raw (kept even where
    /// alpha is 0).
    alpha: Option<(Box<Tiles>, bool)>,
}

/// The source of the unsealed tiles.
enum Composer {
    Sheet(Box<Tileset>),
    Pieces(Box<PieceTileset>),
    Hexagons(Box<HexagonTileset>),
}

impl Tiles {
    /// Cuts the tiles from a sheet. `finish` styles each tile that others are composed from.
    pub fn of_sheet(
        sheet: &Sheet,
        picture: &Picture,
        has_other_variants: bool,
        finish: impl Fn(TileMask, Picture) -> Picture,
    ) -> Self {
        if sheet.face.grid.is_hexagonal() {
            return Self::new(
                Composer::Hexagons(HexagonTileset::of_sheet(sheet, picture, finish).into()),
                sheet.face.grid,
            );
        }
        let composer = Composer::Sheet(Tileset::new(sheet, picture, finish).into());
        Self { has_other_variants, ..Self::new(composer, sheet.face.grid) }
    }

    /// Cuts the tiles from pieces, whose `pictures` lie on the set's canvas.
    pub fn of_pieces(
        set: &PieceSet,
        pictures: &[Picture],
        finish: impl Fn(TileMask, Arc<Picture>) -> Arc<Picture>,
    ) -> Self {
        let composer = if set.is_hexagonal() {
            Composer::Hexagons(HexagonTileset::of_pieces(set, pictures, finish).into())
        } else {
            Composer::Pieces(PieceTileset::new(set, pictures, finish).into())
        };
        Self::new(composer, set.canvas.grid)
    }

    fn new(composer: Composer, grid: Grid) -> Self {
        Self {
            composer,
            first_variants: TileMask::on(grid).map(|tile| (tile, OnceLock::new())).collect(),
            has_other_variants: true,
            alpha: None,
        }
    }

    /// Attaches the tiles that hold a channel's alpha. Tiles are cut by the art's alpha, so a
    /// channel's own alpha has to be cut separately and put back afterwards.
    pub fn with_alpha(self, alpha: Self, is_raw: bool) -> Self {
        Self { alpha: Some((alpha.into(), is_raw)), ..self }
    }

    /// Returns the tile as it is seen on a map, without its underlap. A channel's own alpha is not
    /// put back.
    pub fn visible(&self, tile: TileMask, variant: usize) -> Picture {
        self.cropped(tile, self.composed(tile, variant).into_owned())
    }

    /// Returns the tile as it goes on an atlas page, including its underlap, so that no seam shows.
    pub fn sealed(&self, tile: TileMask, variant: usize) -> Picture {
        let picture = self.with_underlap(tile, variant);
        match &self.alpha {
            Some((alpha, is_raw)) => picture.with_alpha(&alpha.sealed(tile, variant), *is_raw),
            None => picture,
        }
    }

    /// Whether the terrain is solid ground, and not meant to be seen through.
    pub fn is_solid_ground(&self) -> bool {
        match &self.composer {
            Composer::Sheet(tileset) => tileset.is_solid_ground(),
            Composer::Pieces(tileset) => tileset.is_solid_ground(),
            Composer::Hexagons(tileset) => tileset.is_solid_ground,
        }
    }

    /// Returns the cropped tile with its underlap added. Square tiles get none, and nor does a
    /// terrain that is meant to be seen through, such as a grating.
    fn with_underlap(&self, tile: TileMask, variant: usize) -> Picture {
        let face = match &self.composer {
            Composer::Sheet(tileset) => tileset.face(),
            Composer::Pieces(tileset) => tileset.face(),
            Composer::Hexagons(tileset) => &tileset.face,
        };
        // Square tiles meet at the edges of their quads, which filtering does not soften.
        if face.grid.fills_tile() || !self.is_solid_ground() {
            return self.visible(tile, variant);
        }
        let art = if variant == 0 {
            Cow::Borrowed(self.first_variant(tile))
        } else {
            self.composed(tile, variant)
        };
        let ink = art.ink().bounds();
        let max_bounds = match self.composer {
            // Stored manifests record the offsets of a sheet's tiles, so these only grow downward.
            Composer::Sheet(_) => {
                CanvasRect::new(ink.origin, Size::new(ink.size.width, ink.size.height + 1))
            }
            Composer::Pieces(_) | Composer::Hexagons(_) => ink.grown(REACH),
        };
        let max_bounds = max_bounds.intersection(CanvasRect::of_size(face.canvas));
        // A dual-grid tile's mask says little about its neighbours, and loose pieces differ at
        // their edges, so such tiles get a deeper underlap.
        let is_loose = matches!((&self.composer, tile), (Composer::Pieces(_), TileMask::Dual(_)));
        let depth = if is_loose { 2 } else { 1 };
        let neighbours = self.neighbours_of(tile, face);
        let sealed = seal(&art, max_bounds, &neighbours, depth, |point| {
            self.always_behind(tile, point, face)
        });
        self.cropped(tile, sealed)
    }

    /// Returns the colour that the tile to the west or the north shows at `point`, if every tile
    /// that may lie there has the same colour. Always `None` for loose pieces, or for a sheet that
    /// is one of several variants.
    fn always_behind(&self, tile: TileMask, point: CanvasPoint, face: &Face) -> Option<Rgba> {
        if self.has_other_variants {
            return None;
        }
        let side = if point.x < face.centre.x { Direction::West } else { Direction::North };
        let shift = face.shift_to(Cell::from(<[i32; 2]>::from(side.step())));
        let fits = |other: &TileMask| {
            let mut halves = Octant::ALL.into_iter().filter(|half| half.side() == side);
            other.tiling() == tile.tiling()
                && halves.all(|half| half.edge(tile) == half.across().edge(*other))
        };
        let mut colours =
            TileMask::all().filter(fits).map(|other| self.first_variant(other).get(point - shift));
        let first = colours.next()?;
        colours.all(|colour| colour == first).then_some(first)
    }

    /// Returns the emptiest tiles that may surround `tile`, split by draw order.
    fn neighbours_of(&self, tile: TileMask, face: &Face) -> Neighbours<'_> {
        use Direction::*;
        let placed = |direction: Direction| {
            let step = Cell::from(<[i32; 2]>::from(direction.step()));
            let neighbour = match &self.composer {
                Composer::Sheet(_) => tile.neighbour(step),
                Composer::Pieces(tileset) => tileset.neighbour(tile, step),
                Composer::Hexagons(tileset) => tileset.neighbour(tile, step),
            };
            Some(Placed { art: self.first_variant(neighbour?).ink(), shift: face.shift_to(step) })
        };
        let (earlier, later): (&[_], &[_]) = match tile {
            // These name steps in cells, which on a hexagonal grid are not directions of the screen.
            TileMask::Hexagon(..) => (&[North, NorthEast, West], &[East, SouthWest, South]),
            _ => (&[NorthWest, West, North, SouthWest, NorthEast], &[South, East, SouthEast]),
        };
        let all_placed =
            |directions: &[Direction]| directions.iter().copied().filter_map(placed).collect();
        Neighbours { earlier: all_placed(earlier), later: all_placed(later) }
    }

    /// Returns a tile's first variant, unsealed, from the cache.
    fn first_variant(&self, tile: TileMask) -> &Picture {
        self.first_variants[&tile].get_or_init(|| self.composed(tile, 0).into_owned())
    }

    /// Returns a variant of a tile, unsealed and uncropped. A sheet is a single variant, and
    /// ignores `variant`.
    fn composed(&self, tile: TileMask, variant: usize) -> Cow<'_, Picture> {
        match &self.composer {
            Composer::Sheet(tileset) => tileset.tile(tile),
            Composer::Pieces(tileset) => tileset.tile(tile, variant),
            Composer::Hexagons(tileset) => tileset.tile(tile, variant),
        }
    }

    /// Crops a tile made from loose pieces to its part of their shared canvas. A sheet's tile is
    /// returned unchanged.
    fn cropped(&self, tile: TileMask, art: Picture) -> Picture {
        match &self.composer {
            Composer::Sheet(_) => art,
            Composer::Pieces(tileset) => art.part(tileset.frame(tile)),
            Composer::Hexagons(tileset) => art.part(tileset.frame),
        }
    }
}
