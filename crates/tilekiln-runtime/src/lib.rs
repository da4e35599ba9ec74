//! What a game links to use art that tilekiln has baked, or built into atlases: the grid's
//! geometry, autotiling, occlusion (how many tall cells stand in front of a cell), draw order, and
//! the types of the manifest, the file that describes the baked art.
//!
//! It knows no engine, and touches no files, pixels or threads. All geometry is integer, with x
//! to the right and y down.
//!
//! ```
//! use tilekiln_runtime::{Cell, Grid, ScreenPoint, Size};
//!
//! let grid = Grid::isometric(Size::new(32, 16));
//! assert_eq!(grid.cell_to_screen(Cell::new(3, 2)), ScreenPoint::new(16, 40));
//! assert_eq!(grid.pick(ScreenPoint::new(20, 43)), Cell::new(3, 2));
//! ```

#![warn(missing_docs)]

mod animation;
mod board;
mod cell;
mod cell_map;
pub mod depth;
mod direction;
mod draw;
mod drawn;
mod embedded;
mod facing;
mod grid;
mod hills;
pub mod manifest;
pub mod map;
mod mask;
mod occlusion;
mod pair;
mod pixel;
mod position;
mod saving;
pub mod scene;
mod spatial_hash;
mod terrain;
mod turn;

pub use board::BoardSprite;
pub use cell::{Cell, Corner, Footprint, GroundBox, MapSize};
pub use cell_map::CellMap;
pub use direction::Direction;
pub use draw::Quad;
pub use drawn::{Drawn, Style, is_in_quadrilateral};
pub use embedded::Embedded;
pub use facing::Pose;
pub use grid::{Grid, OffsetRows, Shape, Top};
pub use hills::{HeightError, Heights};
pub use manifest::{
    AnimationId, FacingSetId, Manifest, ManifestError, MapId, PageId, SpriteId, TerrainId,
};
pub use map::{Map, MapError, MapSprite};
pub use mask::{BlobMask, DualMask, Tiling};
pub use occlusion::Occlusion;
pub use pixel::{
    CanvasPoint, CanvasRect, Offset, PagePoint, PageRect, Point, Rect, ScreenPoint, ScreenRect,
    Size, space,
};
pub use position::{Position, Shift};
pub use saving::RestoreError;
pub use scene::{Cutaway, Obstacle, Scene, Team, ThingId, Walker};
pub use terrain::{Changes, Chunk, Outside, SavedTerrainMap, TerrainMap, Tile};
pub use turn::Turn;

/// Includes what `tilekiln::build()` generated: the modules `sprites`, `terrains` and `animations`
/// with a constant for each id, the enum `Theme` with the embedded atlas pages of each theme (one
/// look for all the sprites, such as night), and `manifest()`. A project with facing sets (art
/// drawn in several directions) also gets the module `facings`, and one with Tiled maps the module
/// `maps`, whose `load` gives the embedded [`Map`] for each of its constants.
#[macro_export]
macro_rules! include_assets {
    () => {
        include!(concat!(
            env!("OUT_DIR", "no assets were baked: call `tilekiln::build()` from build.rs"),
            "/tilekiln/assets.rs"
        ));
    };
}
