//! The input to the exporters: the description of a build that is known before any atlas page is
//! drawn.

use std::collections::HashMap;
use std::sync::OnceLock;

use tilekiln_atlas::bake::{AtlasItem, Baked, Source};
use tilekiln_atlas::pack::AtlasLayout;
use tilekiln_atlas::render::RenderedPages;
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::error::Result;
use tilekiln_core::finding::Rule;
use tilekiln_core::origin::Origin;
use tilekiln_core::store::OutputFile;
use tilekiln_model::catalog::{Catalog, Sprite};
use tilekiln_model::config::Settings;
use tilekiln_runtime::{Manifest, SpriteId};

use crate::manifest;

/// The catalog (the project's sprites, terrains, animations and maps) and its layout on the pages,
/// as the exporters and the preview read them.
pub struct ExportContext<'a> {
    pub catalog: &'a Catalog,
    pub settings: &'a Settings,
    /// The manifest. It names its pages' files only after [`ExportContext::add_pages`].
    pub manifest: Manifest,
    items: &'a [AtlasItem<'a>],
    /// The index in `items` of each of the manifest's sprites. Computed lazily, since few builds
    /// need it.
    item_indices: OnceLock<Vec<usize>>,
    /// By name, where each sprite, terrain and animation is defined, and the rules waived there.
    origins: OnceLock<HashMap<String, (Origin, Vec<Rule>)>>,
}

impl<'a> ExportContext<'a> {
    pub fn new(
        catalog: &'a Catalog,
        baked: &'a Baked,
        layout: &AtlasLayout,
        settings: &'a Settings,
    ) -> Result<Self> {
        Ok(Self {
            catalog,
            settings,
            manifest: manifest::describe(catalog, baked, layout, settings.grid)?,
            items: &baked.items,
            item_indices: OnceLock::new(),
            origins: OnceLock::new(),
        })
    }

    /// Records the rendered pages in the manifest, and returns their files.
    pub fn add_pages(&mut self, pages: RenderedPages) -> Vec<OutputFile> {
        self.manifest.themes = pages.themes;
        self.manifest.channels = pages.channels;
        pages.files
    }

    /// Returns the index of the atlas item (the picture that is packed) for one of the manifest's
    /// sprites.
    pub fn item_index(&self, sprite: SpriteId) -> usize {
        let indices = self.item_indices.get_or_init(|| {
            // The manifest is in order of name, and keeps the first of several items with one name.
            // The items are nearly in that order already, so this sort is quick.
            let mut indices = Vec::from_iter(0..self.items.len());
            indices.sort_by_key(|&index| &self.items[index].name);
            indices.dedup_by_key(|&mut index| &self.items[index].name);
            indices
        });
        indices[usize::from(sprite)]
    }

    pub fn item(&self, sprite: SpriteId) -> &AtlasItem<'a> {
        &self.items[self.item_index(sprite)]
    }

    /// Returns the catalog's entry for one of the manifest's sprites, or `None` for a terrain's
    /// tile.
    pub fn catalog_sprite(&self, sprite: SpriteId) -> Option<&'a Sprite> {
        match self.item(sprite).source {
            Source::Whole(sprite) => Some(sprite),
            Source::Tile { .. } => None,
        }
    }

    /// Points a diagnostic at the sprite, terrain or animation with this name, or at the settings
    /// file if there is none. The rules that are waived for that art then apply to the diagnostic.
    pub(crate) fn locate(&self, name: &str, diagnostic: Diagnostic) -> Diagnostic {
        let origins = self.origins.get_or_init(|| {
            let Catalog { animations, sprites, terrains, .. } = self.catalog;
            let mut origins = HashMap::new();
            for animation in animations {
                origins.insert(
                    animation.name.clone(),
                    (animation.origin.clone(), animation.allow.clone()),
                );
            }
            for Sprite { artwork, .. } in sprites.iter() {
                origins.insert(
                    artwork.name.clone(),
                    (artwork.origin().clone(), artwork.settings.allow.clone()),
                );
            }
            for terrain in terrains.iter() {
                origins.insert(
                    terrain.name.clone(),
                    (terrain.origin.clone(), terrain.settings.allow.clone()),
                );
            }
            origins
        });
        match origins.get(name) {
            Some((origin, allow)) => diagnostic.at(origin.clone(), allow),
            None => diagnostic.at(Origin::file(&self.settings.text.file), &[]),
        }
    }
}
