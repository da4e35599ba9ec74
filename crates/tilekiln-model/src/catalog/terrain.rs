//! Terrains, from sheets or from loose pieces.

use std::collections::BTreeSet;
use std::ptr;
use std::sync::Arc;

use tilekiln_core::digest::Digest;
use tilekiln_core::origin::Origin;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Offset, Size, Tiling};

use super::{Artwork, Id};
use crate::config::ArtSettings;
use crate::terrain::{Joins, PieceSet, Sheet, TileMask};

#[derive(Debug)]
pub struct Terrain {
    pub name: String,
    /// That of its first sheet, or of its table in the settings.
    pub origin: Origin,
    pub settings: Arc<ArtSettings>,
    pub art: TerrainArt,
    pub block_height: i32,
    /// How long each frame lasts. Empty if it does not move.
    pub frame_ms: Vec<u32>,
    pub over: Option<Id<Terrain>>,
    /// Whether it is drawn in place of the terrain beneath.
    pub is_opaque: bool,
    pub connects: Vec<Id<Terrain>>,
    /// The tiles that have no visible pixel in any variant, frame or theme. They are not baked.
    pub blank_tiles: BTreeSet<TileMask>,
}

/// One of the pictures that a terrain has for a tile.
pub struct TileVariant<'a> {
    /// The name of its sprite in the manifest, such as `grass#blob-255-0`.
    pub name: String,
    /// How often it is chosen, compared with the tile's other variants.
    pub weight: u32,
    /// The art that each of its frames is cut from. Never empty.
    pub frames: Vec<TileSource<'a>>,
}

#[derive(Debug)]
pub enum TerrainArt {
    /// Its variants, or its frames if it moves, in order of their numbers. Never empty.
    Sheets(Vec<Variant>),
    Pieces(Box<Pieces>),
}

/// One drawing of a terrain's tiles.
#[derive(Clone, Debug)]
pub struct Variant {
    pub artwork: Artwork,
    pub sheet: Sheet,
    /// The name that seeds a theme's noise. Frames share one, or the ground would flicker.
    pub grain: String,
    /// Whether its terrain has other variants, whose tiles may lie beside its own.
    pub has_siblings: bool,
}

#[derive(Clone, Debug)]
pub struct Pieces {
    pub set: PieceSet,
    /// By [`PieceId`](crate::terrain::PieceId).
    pub pieces: Vec<Piece>,
    /// Whether they are those of another terrain, which lies over this one and shows it.
    pub is_borrowed: bool,
}

#[derive(Clone, Debug)]
pub struct Piece {
    /// That of its sprite or its animation.
    pub name: String,
    /// One for each of its terrain's frames, or one for all.
    pub frames: Vec<AnchoredArt>,
}

#[derive(Clone, Debug)]
pub struct AnchoredArt {
    pub artwork: Arc<Artwork>,
    pub anchor: CanvasPoint,
}

/// The art that gives one frame of some variants of every tile.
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

    /// The set that its art is drawn for. `None` if both sets draw the same picture.
    pub fn made_for(&self) -> Option<Tiling> {
        match &self.art {
            TerrainArt::Pieces(pieces) if pieces.set.joins == Joins::None => None,
            TerrainArt::Pieces(pieces) => Some(pieces.set.joins.tiling()),
            TerrainArt::Sheets(sheets) => match sheets[0].sheet.layout {
                layout if layout.is_dual() => Some(Tiling::Dual),
                layout => layout.is_whole_set().then_some(Tiling::Blob),
            },
        }
    }

    /// The name in the manifest of a tile's variant, which is counted from 0.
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

    /// The frames of each source of variants.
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

    /// Is equal for two sources only if they are the same.
    pub fn identity(self) -> (usize, usize) {
        match self {
            Self::Sheet(variant) => (ptr::from_ref(variant).addr(), 0),
            Self::Pieces { pieces, frame, .. } => (ptr::from_ref(pieces).addr(), frame),
        }
    }

    /// The weight of each variant that it gives of a tile.
    pub fn weights(self, tile: TileMask) -> Vec<u32> {
        match self {
            Self::Sheet(_) => vec![1],
            Self::Pieces { pieces, .. } => pieces.set.weights(tile),
        }
    }

    /// A digest of how the tiles are cut from the art, apart from the art's pixels.
    pub fn layout_digest(self) -> Digest {
        match self {
            Self::Sheet(variant) => Digest::of((variant.sheet, variant.has_siblings)),
            Self::Pieces { pieces, frame, .. } => {
                let anchors = pieces.pieces.iter().map(|piece| piece.frame(frame).anchor);
                Digest::of((&pieces.set, Vec::from_iter(anchors)))
            }
        }
    }

    /// How many blocks high the tiles from this source are.
    pub fn block_height(self) -> i32 {
        match self {
            Self::Sheet(variant) => variant.sheet.anchoring.block_height,
            Self::Pieces { terrain, .. } => terrain.block_height,
        }
    }

    /// A tile's canvas, and its anchor on that.
    pub fn canvas(self, tile: TileMask) -> (Size, CanvasPoint) {
        match self {
            Self::Sheet(Variant { sheet, .. }) => (sheet.face.canvas, sheet.anchor(tile)),
            Self::Pieces { pieces, .. } => {
                let CanvasRect { origin, size } = pieces.set.frame(tile);
                (size, pieces.set.canvas.anchor - Offset::new(origin.x, origin.y))
            }
        }
    }
}
