//! The regions of packed sprite sheets, as their sidecar (the packer's file beside them) lists
//! them.

use std::sync::Arc;

use tilekiln_core::picture::Region;
use tilekiln_runtime::Size;
use tilekiln_runtime::manifest::Data;

use super::{Frame, Ignored, Tag};

#[derive(Default)]
pub struct Sidecar {
    /// The sheets that the file describes. There are none if it is not a packer's file at all.
    pub sheets: Vec<Arc<SheetRegions>>,
    /// The file names of the other sidecars of the same atlas, as TexturePacker's multipack lists
    /// them.
    pub related: Vec<String>,
    pub ignored: Vec<Ignored>,
}

/// What a sidecar says of one sheet.
#[derive(Default)]
pub struct SheetRegions {
    /// The path of the sheet's image, as it is written. It may be empty, or wrong.
    pub image: String,
    /// The line of the sidecar on which the sheet is described.
    pub line: usize,
    /// The size of the image that was packed, if that is stated.
    pub size: Option<Size>,
    /// How much the packer scaled the art, if that is stated.
    pub scale: Option<f64>,
    /// The regions in file order.
    pub regions: Vec<NamedRegion>,
    /// Aseprite's named ranges of frames. Each frame is an index into `regions`.
    pub tags: Vec<Tag>,
    pub animations: Vec<RegionAnimation>,
}

pub struct NamedRegion {
    /// The region's name, without the extension of the image that it was packed from.
    pub name: String,
    /// The line of the sidecar on which the region is listed.
    pub line: usize,
    pub region: Region,
    pub frame: Frame,
    /// The game's own data about the region.
    pub data: Data,
}

/// An animation that a sidecar lists by the names of its regions, which may be on any sheet of the
/// atlas.
pub struct RegionAnimation {
    pub name: String,
    pub line: usize,
    pub frames: Vec<String>,
}
