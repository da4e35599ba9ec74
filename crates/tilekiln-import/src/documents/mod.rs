//! Documents: the parsed contents of files, independent of their format. The readers in `formats`
//! produce them, and the resolve stage turns them into sprites, terrains and maps.

mod exported;
mod image;
#[cfg(feature = "maps")]
mod map;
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
    Gid, LayerContent, LayerDocument, MapDocument, ObjectDocument, Outline, Properties,
    TemplateDocument, TilesetEntry, TilesetSource,
};
pub use regions::{NamedRegion, Sidecar};
pub use slices::{Slice, SliceKey, borders_around};
pub use tags::{MAX_PLAYED_FRAMES, Tag};
#[cfg(feature = "maps")]
pub use tileset::{Image, SheetCut, TileDocument, TilesetDocument, WangKind, WangSet};
