//! The regions of a packed sprite sheet, as its sidecar (the JSON or XML file beside it) lists
//! them.

use tilekiln_core::picture::Region;

use super::{Frame, Tag};

#[derive(Default)]
pub struct Sidecar {
    /// The regions in file order, which is how tags (Aseprite's named ranges of frames) number
    /// them. There is always at least one.
    pub regions: Vec<NamedRegion>,
    pub tags: Vec<Tag>,
}

pub struct NamedRegion {
    /// The region's name, without the extension of the image that it was packed from.
    pub name: String,
    /// The line of the sidecar on which the region is listed.
    pub line: usize,
    pub region: Region,
    pub frame: Frame,
}
