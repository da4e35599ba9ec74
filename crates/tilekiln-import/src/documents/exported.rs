//! Identifies the tilesets that tilekiln's Tiled export writes, when a map refers to one.

use tilekiln_runtime::Tiling;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ExportedTileset {
    Sprites(SpriteTileset),
    /// A terrain's tileset, identified by its path under `tiles/` without an extension, and its
    /// tiling (blob or dual-grid).
    Terrain(String, Tiling),
}

/// The exported tilesets that hold the sprites.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SpriteTileset {
    /// `objects.tsx`, whose images have no padding.
    Plain,
    /// `stamps.tsx`, whose images are padded.
    Padded,
    /// `sprites.tsx`, which is the padded tileset with `ids = "small"`, and otherwise the plain
    /// one.
    Main,
}
