//! The regions of a packed sheet, as the file beside it lists them.

use tilekiln_core::picture::Region;

use super::{Frame, Tag};

#[derive(Default)]
pub struct Sidecar {
    /// In the file's order, by which tags count. Never empty.
    pub regions: Vec<NamedRegion>,
    pub tags: Vec<Tag>,
}

pub struct NamedRegion {
    /// Without the extension of the image that it was packed from.
    pub name: String,
    pub line: usize,
    pub region: Region,
    pub frame: Frame,
}
