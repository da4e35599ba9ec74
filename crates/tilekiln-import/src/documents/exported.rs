//! The tilesets that the Tiled export writes, as a map refers to them.

use tilekiln_runtime::Tiling;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ExportedTileset {
    Sprites(SpriteTileset),
    /// By its path under `tiles/`, without an extension.
    Terrain(String, Tiling),
}

/// The files that have the sprites.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SpriteTileset {
    Plain,
    Padded,
    /// `sprites.tsx`, which is either of the others, by the project's kind of ids.
    Main,
}
