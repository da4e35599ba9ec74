//! Which part of which image each tile of a tileset is.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use tilekiln_core::names::{composed, split_extension};
use tilekiln_core::picture::Rgb;
use tilekiln_runtime::{CanvasRect, Cell, Offset, Size};

use crate::documents::{Image, MAX_FRAMES, SheetCut, TilesetDocument};
use crate::import::maps::{MapFiles, Site};
use crate::import::{TilePart, read_image};
use crate::rules::{missing_tile, tileset_mismatch, unreadable_map};
use crate::scan::FoundFile;

pub struct Tileset<'a> {
    pub document: TilesetDocument,
    pub site: Site<'a>,
    /// What its terrains' names start with.
    pub name: String,
    /// Those whose images are there.
    pub tiles: BTreeMap<u32, TileImage<'a>>,
    /// Whether its sheet has a finding in place of any tile.
    pub is_lost: bool,
}

#[derive(Clone, Copy)]
pub struct TileImage<'a> {
    pub file: &'a FoundFile,
    /// None for the whole.
    pub rect: Option<CanvasRect>,
    /// Its column and its row, if the tileset is a sheet.
    cell: Option<Cell>,
    colour_key: Option<[u8; 3]>,
}

impl<'a> Tileset<'a> {
    pub fn open(
        document: TilesetDocument,
        site: Site<'a>,
        is_embedded: bool,
        library: &mut MapFiles<'a>,
    ) -> Self {
        library
            .diagnostics
            .extend(document.ignored.iter().map(|what| site.ignored(document.line, what)));
        let stem = |file: &FoundFile| composed(split_extension(&file.relative).0).into_owned();
        let mut name = if is_embedded {
            format!("{}/{}", stem(site.file), segment(&document.name))
        } else {
            stem(site.file)
        };
        let mut tiles = BTreeMap::new();
        if let Some((image, cut)) = &document.sheet {
            tiles = library.cut_sheet(image, *cut, &site).unwrap_or_default();
            name = tiles.get(&0).map_or(name, |tile| stem(tile.file));
        }
        let is_lost = document.sheet.is_some() && tiles.is_empty();
        for (&id, tile) in &document.tiles {
            let Some((image, file)) =
                tile.image.as_ref().and_then(|image| Some((image, library.image(image, &site)?)))
            else {
                continue;
            };
            let rect = tile.rect.filter(|&rect| {
                library.size_of(file).is_some_and(|size| rect != CanvasRect::of_size(size))
            });
            tiles.insert(id, TileImage { file, rect, cell: None, colour_key: image.colour_key });
        }
        Self { document, site, name, tiles, is_lost }
    }
}

/// A name from Tiled as one part of a name of ours.
pub fn segment(name: &str) -> String {
    if name.is_empty() { "unnamed".into() } else { composed(name).replace('/', "-") }
}

impl<'a> MapFiles<'a> {
    /// The file of an image that a map names. If it is missing or in a format that is not read, that
    /// is reported.
    fn image(&mut self, image: &Image, site: &Site) -> Option<&'a FoundFile> {
        let file = self.require("image", &image.source, image.line, site)?;
        if file.format.image().is_none() {
            self.diagnostics
                .push(site.locate(image.line, missing_tile::image_not_read(&image.source)));
            return None;
        }
        Some(file)
    }

    /// An image that can't be read gets its finding with the rest of the art.
    fn size_of(&self, file: &FoundFile) -> Option<Size> {
        read_image(file, file.format.image()?, false, self.store)
            .ok()
            .map(|document| document.info.canvas)
    }

    fn cut_sheet(
        &mut self,
        image: &Image,
        cut: SheetCut,
        site: &Site,
    ) -> Option<BTreeMap<u32, TileImage<'a>>> {
        let file = self.image(image, site)?;
        let size = self.size_of(file)?;
        let (cells, source) = (cut.cells(size), &image.source);
        let count = cells.width as usize * cells.height as usize;
        if !(1..=MAX_FRAMES).contains(&count) {
            self.diagnostics
                .push(site.locate(image.line, unreadable_map::tile_count(source, count, cut.tile)));
            return None;
        }
        let saved_columns =
            image.width.map_or(cells.width, |width| cut.cells(Size { width, ..size }).width);
        // The tiles of the first row keep their numbers at any width.
        let saved_rows =
            image.height.map_or(cells.height, |height| cut.cells(Size { height, ..size }).height);
        let has_one_row = saved_rows == 1 && (cells.width > saved_columns || cells.height == 1);
        if saved_columns != cells.width && !has_one_row {
            let diagnostic = tileset_mismatch::other_columns(source, cells.width, saved_columns);
            self.diagnostics.push(site.locate(image.line, diagnostic));
        }
        let tile = |(id, cell)| {
            let rect = cut.rect(id, size);
            (id, TileImage { file, rect, cell: Some(cell), colour_key: image.colour_key })
        };
        Some((0..).zip(cells.rows()).map(tile).collect())
    }

    /// That of an image layer.
    pub fn note_picture(&mut self, image: &Image, site: &Site) {
        if let Some(file) = self.image(image, site) {
            let used = self.uses.entry(&file.relative).or_default();
            used.is_whole = true;
            used.colour_key = used.colour_key.or(image.colour_key.map(Rgb));
        }
    }

    /// Where tilesets differ on an image, the one with the most tiles has the say.
    pub fn note_tiles(&mut self) {
        let Some(grid) = self.settings.grid else { return };
        let mut tilesets = Vec::from_iter(&self.tilesets);
        tilesets.sort_by_key(|tileset| Reverse(tileset.tiles.len()));
        let mut names = HashSet::new();
        for tileset in tilesets {
            let to_cell =
                Offset::new(grid.tile.width / 2, -grid.half_row()) - tileset.document.offset;
            let mut has_other_key = false;
            for (&id, tile) in &tileset.tiles {
                let used = self.uses.entry(&tile.file.relative).or_default();
                if !used.has_tiles() {
                    used.colour_key = tile.colour_key.map(Rgb);
                }
                has_other_key |= used.colour_key != tile.colour_key.map(Rgb);
                if used.to_cell.contains_key(&tile.rect) {
                    continue;
                }
                used.to_cell.insert(tile.rect, to_cell);
                let Some(rect) = tile.rect else {
                    used.is_whole = true;
                    continue;
                };
                let [x, y, width, height] = rect.into();
                let (name, cell) = if names.insert((&tile.file.relative, id)) {
                    (id.to_string(), tile.cell)
                } else {
                    (format!("{width}x{height}/{x}_{y}"), None)
                };
                used.parts.push(TilePart { name, rect, cell });
            }
            let what = "another transparent colour than a tileset with the same image";
            self.diagnostics
                .extend(has_other_key.then(|| tileset.site.ignored(tileset.document.line, what)));
        }
    }
}
