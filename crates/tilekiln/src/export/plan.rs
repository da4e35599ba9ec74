//! What a build will write, known before any page is drawn.

use tilekiln_runtime::{Grid, Manifest};

use super::manifest;
use crate::bake::{AtlasItem, Baked};
use crate::model::Catalog;
use crate::pack::AtlasLayout;

pub struct Plan<'a> {
    pub(super) items: Vec<AtlasItem<'a>>,
    pub(super) layout: AtlasLayout,
    /// Without its themes.
    pub(super) manifest: Manifest,
}

impl<'a> Plan<'a> {
    pub fn new(
        catalog: &Catalog,
        baked: Baked<'a>,
        layout: AtlasLayout,
        grid: Option<Grid>,
    ) -> Self {
        let Baked { items, terrains } = baked;
        let mut manifest = manifest::describe(catalog, &items, &layout, grid);
        manifest.terrains = terrains.into_iter().collect();
        Self { items, layout, manifest }
    }

    pub fn page_count(&self) -> usize {
        self.layout.pages.len()
    }
}
