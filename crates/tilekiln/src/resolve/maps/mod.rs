//! Tiled's maps join the catalog in two steps. They are read first, since their tilesets say how
//! images are cut. Once those have become sprites, each tile is looked up among them.

mod exported;
mod layers;
mod levels;
mod library;
mod terrains;
mod tiles;
mod tileset;

use std::collections::HashMap;
use std::mem;
use std::path::PathBuf;

use tilekiln_runtime::CanvasRect;

pub use library::Library;

use super::Resolver;
use crate::error::Result;
use crate::finding::Rule;
use crate::import::FoundFile;
use crate::model::{Catalog, Id, Sprite, Statement};

/// Each sprite, by the file that it is cut from, and where unless it is the whole.
struct SpriteIndex(HashMap<PathBuf, HashMap<Option<CanvasRect>, Id<Sprite>>>);

impl SpriteIndex {
    fn of(catalog: &Catalog) -> Self {
        let mut files = HashMap::<_, HashMap<_, _>>::new();
        for (id, sprite) in catalog.sprites.with_ids().filter(|(_, sprite)| !sprite.is_mirror_image)
        {
            let art = &sprite.artwork.original.art;
            // A region that was trimmed or turned is not the rectangle that Tiled shows.
            if art.region.is_none_or(|region| !region.rotated && region.canvas == region.rect.size)
            {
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
    pub(super) fn add_maps(&mut self, mut library: Library) -> Result<()> {
        self.problems.append(&mut library.problems);
        let Some(grid) = self.settings.grid.filter(|_| !library.maps.is_empty()) else {
            return Ok(());
        };
        let sprites = SpriteIndex::of(&self.catalog);
        library
            .tilesets
            .iter()
            .for_each(|tileset| levels::infer(tileset, &sprites, &mut self.catalog, grid));
        let terrains = self.add_wang_terrains(&library.tilesets, &sprites, grid)?;
        for map in mem::take(&mut library.maps) {
            let context = tiles::Context {
                resolver: self,
                library: &library,
                sprites: &sprites,
                terrains: &terrains,
                grid,
            };
            let (map, problems) = layers::resolve(map, context);
            self.catalog.maps.push(map);
            self.problems.extend(problems);
        }
        self.report_unused_layer_globs();
        Ok(())
    }

    fn report_unused_layer_globs(&mut self) {
        let layers = || self.catalog.maps.iter().flat_map(|map| &map.outline.layers);
        for key in self.settings.maps.iter().filter_map(|section| section.no_overlap()) {
            for glob in key
                .get_ref()
                .as_slice()
                .iter()
                .filter(|glob| !layers().any(|layer| glob.matches(&layer.name)))
            {
                let help = "give a layer's name, with its groups' before it, as in `inn/walls`; `**` is every layer";
                let statement = Statement::new(
                    Rule::UnusedMatch,
                    format!("`{}` matches no layer", glob.typed),
                    help,
                );
                self.problems.push(statement.at(self.matcher.origin_of(key.span()), &[]));
            }
        }
    }
}
