//! Draws a map from a map editor for the preview. The map's picture (one PNG of all of it) and its
//! scene (the data from which the preview shows it) are cached by a hash of their inputs, so
//! editing one map redraws no other.
//!
//! To stage a file is to save it under its hash, ready to be published.

use std::cell::OnceCell;
use std::time::Duration;

use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::store::{Memo, OutputFile};
use tilekiln_export::{Atlas, ExportContext};
use tilekiln_model::catalog::{Layers, Map};
use tilekiln_model::stable;
use tilekiln_runtime::{Grid, ScreenRect, SpriteId};

use super::chunks::Placed;
use super::scene::{Drawing, Faults, Scene};

/// Caches the hash of a picture's file, keyed by the map and the appearance of its sprites.
const PICTURES: Memo<Digest> = Memo::new("map-pictures").counted();

/// Produces the pictures and the scene of one map.
pub struct MapDrawer<'a> {
    map: &'a Map,
    layers: &'a Layers,
    grid: Grid,
    /// Every sprite that the map may show when its animations start.
    sprites: Vec<SpriteId>,
    /// A hash of the map, and of the manifest's fields that decide the draw order of terrains.
    key: Digest,
    /// The map with its cells, which are loaded only on a cache miss.
    with_cells: OnceCell<tilekiln_runtime::Map>,
}

impl<'a> MapDrawer<'a> {
    pub fn new(map: &'a Map, layers: &'a Layers, context: &ExportContext) -> Self {
        let manifest = &context.manifest;
        let first_frames = layers.without_cells.tiles.iter().map(|tile| match &tile.animation {
            Some(animation) => animation.frame_at(Duration::ZERO),
            None => &tile.sprite,
        });
        let layering = manifest
            .terrains
            .iter()
            .map(|(_, name, terrain)| (name, &terrain.over, terrain.opaque, terrain.thickness));
        Self {
            map,
            layers,
            grid: manifest.grid.expect("the settings refuse a map with no grid"),
            sprites: first_frames.filter_map(|name| manifest.sprites.id(name)).collect(),
            key: Digest::of((map.digest, Vec::from_iter(layering))),
            with_cells: OnceCell::new(),
        }
    }

    /// Returns the part of the screen that the map's picture shows.
    pub fn bounds(&self) -> ScreenRect {
        self.layers.without_cells.bounds(self.grid)
    }

    /// Returns a picture of the whole map in one theme, rendering it if it is not cached.
    pub fn picture(&self, atlas: &Atlas) -> Result<OutputFile> {
        let renderer = atlas.renderer;
        let appearances = self.sprites.iter().map(|&id| {
            let item = atlas.context.item(id);
            (item.appearance(renderer.theme), item.region.origin - item.anchoring.anchor)
        });
        let key = Digest::of((self.key, self.grid, Vec::from_iter(appearances)));
        let content =
            renderer
                .staging
                .get_or_make(&renderer.store.memos, &PICTURES, key, || self.draw(atlas))?;
        Ok(OutputFile { path: atlas.in_theme_folder(&self.picture_path()), content })
    }

    /// Builds the map's scene for the preview, and stages the files that it is drawn from. The
    /// scene includes hidden layers.
    pub fn scene(&self, atlas: &Atlas, has_picture: bool) -> Result<Scene<'a>> {
        let (manifest, without_cells) = (atlas.manifest, &self.layers.without_cells);
        let place_sprites = || {
            let sprites = self.with_cells()?.sprites_where(manifest, Duration::ZERO, |_| true);
            Ok(sprites.map(move |placed| Placed {
                drawn: placed.drawn,
                animation: placed.tile.animation.as_ref(),
                layer: placed.layer_index,
                bounds: placed.drawn.bounds(manifest),
                cell: placed.position.cell(),
            }))
        };
        let (sprites, floor) = (self.sprites.iter().copied().collect(), self.bounds());
        Ok(Scene {
            name: &self.map.name,
            file: &self.map.origin.file,
            origin: self.map.first_cell(),
            size: self.map.size(),
            grid: without_cells.grid.map(super::describe_grid),
            layers: without_cells
                .layers
                .iter()
                .map(|layer| (layer.name.clone(), layer.hidden))
                .collect(),
            picture: has_picture.then(|| self.picture_path()),
            drawing: Drawing::of(atlas, self.key, sprites, floor, place_sprites)?,
            board: None,
            faults: Faults::default(),
        })
    }

    /// Renders and stages the picture, and returns the hash of its file. It shows the layers that
    /// are not hidden, with animations at their start, and is cropped to the map's floors and image
    /// layers. A very large picture is scaled down.
    fn draw(&self, atlas @ Atlas { manifest, context, renderer }: &Atlas) -> Result<Digest> {
        let map = self.with_cells()?;
        let items = Vec::from_iter(self.sprites.iter().map(|&id| context.item_index(id)));
        renderer.stamped(self.bounds(), &items, || {
            map.sprites(manifest, Duration::ZERO).map(|placed| atlas.stamp(placed.drawn))
        })
    }

    /// Returns the map with its cells, loading them on first use.
    fn with_cells(&self) -> Result<&tilekiln_runtime::Map> {
        if let Some(map) = self.with_cells.get() {
            return Ok(map);
        }
        let map = self.layers.with_cells()?;
        Ok(self.with_cells.get_or_init(|| map))
    }

    /// Returns the path of the map's picture, relative to its theme's folder.
    fn picture_path(&self) -> String {
        format!("maps/{}", stable::path(&self.map.name, ".png"))
    }
}
