//! Documents: the parsed contents of files, independent of their format. The readers in `formats`
//! produce them, and the resolve stage turns them into sprites, terrains and maps.

mod exported;
mod image;
#[cfg(feature = "maps")]
mod map;
#[cfg(feature = "maps")]
mod project;
mod regions;
mod slices;
pub mod tags;
#[cfg(feature = "maps")]
mod tileset;

pub use exported::{ExportedTileset, SpriteTileset};
pub use image::{
    Document, Frame, ImageInfo, MAX_FILE_PIXELS, MAX_FRAME_PIXELS, MAX_FRAMES, canvas_within_limits,
};
#[cfg(feature = "maps")]
pub use map::{
    Gid, GridValue, LayerContent, LayerDocument, Level, MapDocument, ObjectDocument, Outline,
    Properties, Property, TemplateDocument, TilesetEntry, TilesetSource, UsedTile,
};
#[cfg(feature = "maps")]
pub use project::{ProjectDocument, WorldDocument, WorldEntry, WorldPattern};
pub use regions::{NamedRegion, RegionAnimation, SheetRegions, Sidecar};
pub use slices::{Slice, SliceKey, borders_around};
pub use tags::{MAX_PLAYED_FRAMES, Tag};
#[cfg(feature = "maps")]
pub use tileset::{Image, SheetCut, TileDocument, TilesetDocument, WangColour, WangKind, WangSet};

/// Something in a file that tilekiln neither uses nor knows to be harmless.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Ignored {
    pub line: usize,
    /// A noun phrase that names it, such as "the blend mode `add`".
    pub what: String,
}
