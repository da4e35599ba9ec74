//! Adds the editors' maps to the catalog of the project's art and maps, in two passes. Tiles from a map's
//! own tilesets are looked up among the sprites first. Tiles from the tilesets that tilekiln
//! exports are looked up by id, once the ids have been assigned.

mod draft;
mod exported_tiles;
mod fitted;
mod layers;
mod levels;
mod shapes;
mod slopes;
mod terrains;
mod tiles;

pub use draft::DraftMap;

use std::collections::HashMap;
use std::mem;
use std::path::PathBuf;

use tilekiln_core::error::Result;
use tilekiln_model::catalog::{Catalog, Id, Sprite};
use tilekiln_runtime::manifest::{World, WorldMap};
use tilekiln_runtime::map::Flip;
use tilekiln_runtime::{CanvasRect, Offset};

use super::Resolver;
use crate::import::maps::{MapFiles, ParsedMap};
use crate::rules::unused_match;
use crate::scan::FoundFile;
use exported_tiles::ExportedTiles;
use layers::{map_name, picture_origin};
use slopes::TerrainSprites;

/// Finds a sprite by its source file and its rectangle there, which is `None` for the whole file.
struct SpriteIndex(HashMap<PathBuf, HashMap<Option<CanvasRect>, Id<Sprite>>>);

impl SpriteIndex {
    fn of(catalog: &Catalog) -> Self {
        let mut files = HashMap::<_, HashMap<_, _>>::new();
        for (id, sprite) in catalog.sprites.with_ids().filter(|(_, sprite)| !sprite.is_copy) {
            let art = &sprite.artwork.original.art;
            // A region that was trimmed or rotated is not the rectangle that Tiled shows.
            if art.region.is_none_or(|region| {
                region.flip == Flip::default() && region.canvas == region.rect.size
            }) {
                files
                    .entry(art.file.path.clone())
                    .or_default()
                    .entry(art.region.map(|region| region.rect))
                    .or_insert(id);
            }
        }
        Self(files)
    }

    fn get(&self, file: &FoundFile, rect: Option<CanvasRect>) -> Option<Id<Sprite>> {
        self.0.get(&file.path)?.get(&rect).copied()
    }
}

impl Resolver<'_> {
    /// Resolves each map except for its exported tiles, and adds the terrains that its tilesets
    /// define. It also gives the tilesets' sprites any *levels* that it infers: vertical offsets
    /// that several tiles share, as sunken water does, and that are then not reported. Returns no
    /// maps if the project has no grid.
    pub(super) fn look_up_own_tiles(&mut self, mut library: MapFiles) -> Result<Vec<DraftMap>> {
        self.diagnostics.append(&mut library.diagnostics);
        let Some(grid) = self.settings.grid else { return Ok(Vec::new()) };
        if library.maps.is_empty() {
            return Ok(Vec::new());
        }
        let sprites = SpriteIndex::of(&self.catalog);
        for tileset in &library.tilesets {
            levels::infer(tileset, &sprites, &mut self.catalog, grid);
        }
        let fitted = self.add_fitted_tiles(&library.tilesets, &sprites, grid)?;
        let terrains = self.add_wang_terrains(&library, &sprites, &fitted, grid)?;
        self.add_worlds(&library);
        let mut drafts = Vec::new();
        for map in mem::take(&mut library.maps) {
            let folder = map.site.folder().to_owned();
            let context = tiles::Context {
                resolver: self,
                library: &library,
                sprites: &sprites,
                fitted: &fitted,
                scope: library.scope(&map.site, &folder),
                terrains: &terrains,
                grid: library.own_grid(&map.document).unwrap_or(grid),
            };
            let (map, diagnostics) = layers::resolve(map, context);
            drafts.push(map);
            self.diagnostics.extend(diagnostics);
        }
        self.report_unused_layer_globs(&drafts);
        Ok(drafts)
    }

    fn add_worlds(&mut self, library: &MapFiles) {
        let entry = |map: &ParsedMap, place: Offset| {
            let (corner, mut entry) =
                (picture_origin(&map.document, map.document.grid), WorldMap::default());
            entry.map = map.name();
            entry.offset =
                Offset::new(place.x.saturating_sub(corner.x), place.y.saturating_sub(corner.y));
            entry
        };
        for map in &library.maps {
            if let Some(level) = &map.document.level {
                let world =
                    self.catalog.worlds.entry(map_name(map.site.file) + &level.world).or_default();
                world.maps.push(entry(map, level.place));
            }
        }
        for world in &library.worlds {
            let mut baked = World::default();
            baked.maps.extend(
                world.maps.iter().map(|&(index, place)| entry(&library.maps[index], place)),
            );
            self.catalog.worlds.insert(map_name(world.file), baked);
        }
    }

    /// Looks up the maps' exported tiles, and adds the maps to the catalog.
    pub(super) fn add_maps(&mut self, mut drafts: Vec<DraftMap>) {
        let Some(grid) = self.settings.grid else { return };
        if drafts.is_empty() {
            return;
        }
        if drafts.iter().any(|map| !map.exported_tiles.is_empty()) {
            let mut exported = ExportedTiles::new(&self.catalog, grid, &self.settings.commands);
            for map in &mut drafts {
                self.diagnostics.extend(map.look_up_exported_tiles(&mut exported));
            }
        }
        let terrain_sprites = TerrainSprites::of(&self.catalog);
        self.diagnostics.extend(drafts.iter_mut().filter_map(|map| terrain_sprites.link(map)));
        self.catalog.maps.extend(drafts.into_iter().map(|draft| draft.finish(grid)));
    }

    /// Reports each `no_overlap` glob that matches no layer of any map.
    fn report_unused_layer_globs(&mut self, maps: &[DraftMap]) {
        let layers = || maps.iter().flat_map(|map| &map.layers.without_cells.layers);
        for key in self.settings.maps.iter().filter_map(|section| section.no_overlap()) {
            for glob in key.get_ref().as_slice() {
                if layers().any(|layer| glob.matches(&layer.name)) {
                    continue;
                }
                let diagnostic = unused_match::unused_layer_glob(&glob.typed);
                self.diagnostics.push(diagnostic.at(self.matcher.origin_of(key.span()), &[]));
            }
        }
    }
}
