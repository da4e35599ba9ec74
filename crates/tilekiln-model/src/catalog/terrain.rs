//! Terrains: auto-tiled ground, whose tiles are cut from sheets or made from pieces (separate
//! sprites). Each terrain has two tilesets: blob tiles lie on cells, and dual-grid tiles on the
//! corners where four cells meet.

use std::collections::BTreeSet;
use std::ptr;
use std::sync::Arc;

use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::origin::Origin;
use tilekiln_core::store::Pixels;
use tilekiln_runtime::manifest::Cliff;
use tilekiln_runtime::{BlobMask, CanvasPoint, CanvasRect, Grid, Heights, Offset, Size, Tiling};

use super::{Artwork, Id, Sprite};
use crate::config::ArtSettings;
use crate::terrain::{Joins, PieceChoice, PieceSet, Sheet, TileMask, Tiles};

#[derive(Debug)]
pub struct Terrain {
    pub name: String,
    /// The origin of the first sheet, or of the terrain's table in the settings.
    pub origin: Origin,
    pub settings: Arc<ArtSettings>,
    pub art: TerrainArt,
    pub block_height: i32,
    /// The duration of each frame in milliseconds. It is empty if the terrain is not animated.
    pub frame_ms: Vec<u32>,
    /// The terrain that is drawn beneath this one.
    pub over: Option<Id<Terrain>>,
    /// Whether the art already shows the terrain beneath, and so is drawn in place of it.
    pub is_opaque: bool,
    /// The other terrains whose cells this one joins up with.
    pub connects: Vec<Id<Terrain>>,
    /// The tiles that have no visible pixel in any variant, frame or theme. They are left out of
    /// the output.
    pub blank_tiles: BTreeSet<TileMask>,
    pub slopes: Vec<Slope>,
    /// The art that the settings name for the terrain's cliffs.
    pub cliff: Option<Cliff>,
}

/// A sprite or an animation that is drawn for one of a terrain's slopes.
#[derive(Debug)]
pub struct Slope {
    pub raised: Heights,
    /// The blob tiles whose place it takes. Never empty.
    pub masks: Vec<BlobMask>,
    /// How often it is chosen, relative to the slope's other variants.
    pub weight: u32,
    /// The animation's frames, or the one sprite.
    pub frames: Vec<Id<Sprite>>,
    /// The duration of each frame in milliseconds. It is empty for a sprite.
    pub frame_ms: Vec<u32>,
}

/// One of the pictures that a terrain has for a tile.
pub struct TileVariant<'a> {
    /// The name of the variant's sprite in the manifest, such as `grass#blob-255-0`.
    pub name: String,
    /// How often this variant is chosen, relative to the tile's other variants.
    pub weight: u32,
    /// The art that each frame is cut from. Never empty.
    pub frames: Vec<TileSource<'a>>,
}

#[derive(Debug)]
pub enum TerrainArt {
    /// One sheet per variant, or per frame of an animated terrain, sorted by the number in the
    /// sheet's name, as in `grass~2`. Never empty.
    Sheets(Vec<Variant>),
    Pieces(Box<Pieces>),
    Whole(WholePieces),
}

/// The art of a terrain whose sprites are drawn as they are. No tile is cut from them.
#[derive(Debug)]
pub struct WholePieces {
    pub joins: Joins,
    /// Never empty.
    pub pieces: Vec<WholePiece>,
    pub choice: PieceChoice,
}

#[derive(Debug)]
pub struct WholePiece {
    /// The mask of the directions that it is drawn for, or `None` for the terrain's `fallback`.
    pub at: Option<u8>,
    /// How often it is chosen, relative to the other pieces for its mask.
    pub weight: u32,
    /// The animation's frames, or the one sprite.
    pub frames: Vec<Id<Sprite>>,
    /// The duration of each frame in milliseconds. It is empty for a sprite.
    pub frame_ms: Vec<u32>,
}

/// One sheet of a terrain's tiles.
#[derive(Clone, Debug)]
pub struct Variant {
    pub artwork: Artwork,
    pub sheet: Sheet,
    /// The name that seeds a theme's noise. All frames share one seed, or the ground would flicker.
    pub grain: String,
    /// Whether the terrain has other variants, whose tiles may lie beside this sheet's.
    pub has_siblings: bool,
}

/// The art of a terrain that is made from separate sprites.
#[derive(Clone, Debug)]
pub struct Pieces {
    pub set: PieceSet,
    /// The pieces, indexed by [`PieceId`](crate::terrain::PieceId).
    pub pieces: Vec<Piece>,
    /// Whether the pieces belong to another terrain, which lies over this one and shows it in its
    /// art.
    pub is_borrowed: bool,
}

#[derive(Clone, Debug)]
pub struct Piece {
    /// The name of the piece's sprite or animation.
    pub name: String,
    /// The art for each frame of the terrain, or a single entry that all frames use.
    pub frames: Vec<AnchoredArt>,
}

#[derive(Clone, Debug)]
pub struct AnchoredArt {
    pub artwork: Arc<Artwork>,
    pub anchor: CanvasPoint,
}

/// The art that one frame of a terrain's tiles is cut from. A sheet gives one variant of each tile,
/// and pieces may give several.
#[derive(Clone, Copy)]
pub enum TileSource<'a> {
    Sheet(&'a Variant),
    Pieces { terrain: &'a Terrain, pieces: &'a Pieces, frame: usize },
}

impl Terrain {
    pub fn sheets(&self) -> &[Variant] {
        if let TerrainArt::Sheets(sheets) = &self.art { sheets } else { &[] }
    }

    pub fn pieces(&self) -> Option<&Pieces> {
        if let TerrainArt::Pieces(pieces) = &self.art { Some(pieces) } else { None }
    }

    /// The grid that its tiles are cut for, or `None` if none are cut.
    pub fn grid(&self) -> Option<Grid> {
        match &self.art {
            TerrainArt::Sheets(sheets) => Some(sheets[0].sheet.face.grid),
            TerrainArt::Pieces(pieces) => Some(pieces.set.canvas.grid),
            TerrainArt::Whole(_) => None,
        }
    }

    /// Yields the masks of its tiles.
    pub fn tiles(&self) -> impl Iterator<Item = TileMask> + use<> {
        self.grid().into_iter().flat_map(TileMask::on)
    }

    pub fn whole_pieces(&self) -> Option<&WholePieces> {
        if let TerrainArt::Whole(whole) = &self.art { Some(whole) } else { None }
    }

    /// Returns the tileset, blob or dual, that the art is drawn for. Returns `None` if both draw
    /// the same picture: for plain ground, or a sheet that supplies only quarters to compose tiles
    /// from.
    pub fn made_for(&self) -> Option<Tiling> {
        match &self.art {
            TerrainArt::Pieces(pieces) if pieces.set.joins == Joins::None => None,
            TerrainArt::Pieces(pieces) => Some(pieces.set.joins.tiling()),
            TerrainArt::Whole(_) => Some(Tiling::Blob),
            TerrainArt::Sheets(sheets) => match sheets[0].sheet.layout {
                layout if layout.is_dual() => Some(Tiling::Dual),
                layout => layout.is_whole_set().then_some(Tiling::Blob),
            },
        }
    }

    /// Returns the name in the manifest of a tile's variant. `variant` counts from 0.
    pub fn tile_name(&self, tile: TileMask, variant: usize) -> String {
        format!("{}#{tile}-{variant}", self.name)
    }

    /// The variants of a tile, in the manifest's order. A blank tile has none.
    pub fn variants(&self, tile: TileMask) -> Vec<TileVariant<'_>> {
        let mut variants = Vec::new();
        if self.blank_tiles.contains(&tile) {
            return variants;
        }
        for frames in self.sources() {
            for weight in frames[0].weights(tile) {
                let name = self.tile_name(tile, variants.len());
                variants.push(TileVariant { name, weight, frames: frames.clone() });
            }
        }
        variants
    }

    /// Returns a list of frames for each variant sheet. An animated terrain, or one made from
    /// pieces, has a single list, and one of whole pieces has none.
    pub fn sources(&self) -> Vec<Vec<TileSource<'_>>> {
        let sheets = self.sheets().iter().map(TileSource::Sheet);
        match self.pieces() {
            Some(pieces) => {
                let frames = 0..self.frame_ms.len().max(1);
                vec![
                    frames
                        .map(|frame| TileSource::Pieces { terrain: self, pieces, frame })
                        .collect(),
                ]
            }
            None if self.frame_ms.is_empty() => sheets.map(|sheet| vec![sheet]).collect(),
            None => vec![sheets.collect()],
        }
    }
}

impl Piece {
    /// Returns the art for a frame, or the first art if the piece has no such frame.
    pub fn frame(&self, frame: usize) -> &AnchoredArt {
        self.frames.get(frame).unwrap_or(&self.frames[0])
    }
}

impl<'a> TileSource<'a> {
    pub fn settings(self) -> &'a Arc<ArtSettings> {
        match self {
            Self::Sheet(variant) => &variant.artwork.settings,
            Self::Pieces { terrain, .. } => &terrain.settings,
        }
    }

    pub fn artworks(self) -> Vec<&'a Artwork> {
        match self {
            Self::Sheet(variant) => vec![&variant.artwork],
            Self::Pieces { pieces, frame, .. } => {
                pieces.pieces.iter().map(|piece| &*piece.frame(frame).artwork).collect()
            }
        }
    }

    /// Returns a key, made from an address, that is equal for two sources only if they are the same
    /// source.
    pub fn identity(self) -> (usize, usize) {
        match self {
            Self::Sheet(variant) => (ptr::from_ref(variant).addr(), 0),
            Self::Pieces { pieces, frame, .. } => (ptr::from_ref(pieces).addr(), frame),
        }
    }

    /// Returns the weight of each variant of `tile` that this source gives. There is always at
    /// least one.
    pub fn weights(self, tile: TileMask) -> Vec<u32> {
        match self {
            Self::Sheet(_) => vec![1],
            Self::Pieces { pieces, .. } => pieces.set.weights(tile),
        }
    }

    /// Hashes how the tiles are cut from the art. The art's pixels are not included.
    pub fn layout_digest(self) -> Digest {
        match self {
            Self::Sheet(variant) => Digest::of((variant.sheet, variant.has_siblings)),
            Self::Pieces { pieces, frame, .. } => {
                let anchors = pieces.pieces.iter().map(|piece| piece.frame(frame).anchor);
                Digest::of((&pieces.set, Vec::from_iter(anchors)))
            }
        }
    }

    /// Cuts the sheet or the pieces into tiles, with a theme's replacement images but without its
    /// recolouring.
    pub fn cut(self, theme: &str, pixels: &Pixels) -> Result<Tiles> {
        match self {
            Self::Sheet(variant) => {
                let picture = pixels.get(&variant.artwork.drawing_in(theme).art)?;
                Ok(Tiles::of_sheet(&variant.sheet, &picture, variant.has_siblings, |_, art| art))
            }
            Self::Pieces { pieces, frame, .. } => {
                let mut pictures = Vec::new();
                for piece in &pieces.pieces {
                    let art = piece.frame(frame);
                    let picture = pixels.get(&art.artwork.drawing_in(theme).art)?;
                    pictures.push(pieces.set.canvas.place(&picture, art.anchor));
                }
                Ok(Tiles::of_pieces(&pieces.set, &pictures, |_, art| art))
            }
        }
    }

    /// Hashes all that the result of [`TileSource::cut`] depends on.
    pub fn cut_digest(self, theme: &str) -> Digest {
        let drawings =
            self.artworks().into_iter().map(|artwork| artwork.drawing_in(theme).measurements.key());
        Digest::of((self.layout_digest(), Vec::from_iter(drawings)))
    }

    /// How many blocks high the tiles from this source are.
    pub fn block_height(self) -> i32 {
        match self {
            Self::Sheet(variant) => variant.sheet.anchoring.block_height,
            Self::Pieces { terrain, .. } => terrain.block_height,
        }
    }

    /// Returns the size of a tile's canvas, and the anchor's position on it.
    pub fn canvas(self, tile: TileMask) -> (Size, CanvasPoint) {
        match self {
            Self::Sheet(Variant { sheet, .. }) => (sheet.face.canvas, sheet.anchor(tile)),
            Self::Pieces { pieces, .. } => {
                // The pieces share one canvas, and `frame` is the part that this tile is cropped
                // to.
                let CanvasRect { origin, size } = pieces.set.frame(tile);
                (size, pieces.set.canvas.anchor - Offset::new(origin.x, origin.y))
            }
        }
    }
}
