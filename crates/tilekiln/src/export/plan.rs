//! What a build will write, known before any page is drawn.

use std::sync::OnceLock;

use tilekiln_runtime::{Manifest, SpriteId};

use super::manifest;
use crate::bake::{AtlasItem, Baked};
use crate::commands::Commands;
use crate::config::Settings;
use crate::ids::Ids;
use crate::model::Catalog;
use crate::pack::AtlasLayout;

pub struct Plan<'a> {
    pub(super) catalog: &'a Catalog,
    pub(super) items: Vec<AtlasItem<'a>>,
    pub(super) layout: AtlasLayout,
    /// Without its themes and its maps.
    pub(super) manifest: Manifest,
    pub(super) ids: &'a Ids<'a>,
    pub(super) commands: &'a Commands,
    /// For each of the manifest's sprites, the index of its item. Only exports ask.
    item_indices: OnceLock<Vec<usize>>,
}

impl<'a> Plan<'a> {
    pub fn new(
        catalog: &'a Catalog,
        baked: Baked<'a>,
        layout: AtlasLayout,
        ids: &'a Ids<'a>,
        settings: &'a Settings,
    ) -> Self {
        let Baked { items, terrains } = baked;
        let mut manifest = manifest::describe(catalog, &items, &layout, settings.grid);
        manifest.terrains = terrains.into_iter().collect();
        Self {
            catalog,
            items,
            layout,
            manifest,
            ids,
            commands: &settings.commands,
            item_indices: OnceLock::new(),
        }
    }

    pub fn page_count(&self) -> usize {
        self.layout.pages.len()
    }

    pub(super) fn item_index(&self, sprite: SpriteId) -> usize {
        let indices = self.item_indices.get_or_init(|| {
            let mut indices = vec![0; self.manifest.sprites.len()];
            // Of several items with one name, the manifest has the first.
            for (index, item) in self.items.iter().enumerate().rev() {
                if let Some(id) = self.manifest.sprites.id(&item.name) {
                    indices[usize::from(id)] = index;
                }
            }
            indices
        });
        indices[usize::from(sprite)]
    }

    pub(super) fn item(&self, sprite: SpriteId) -> &AtlasItem<'a> {
        &self.items[self.item_index(sprite)]
    }
}
