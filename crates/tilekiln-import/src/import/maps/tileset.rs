//! Works out which image, and which rectangle of it, each tile of a tileset shows.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use tilekiln_core::names::{split_extension, to_nfc};
use tilekiln_core::picture::{Rgb, Values};
use tilekiln_runtime::{CanvasRect, Cell, Grid, Offset, Size};

use crate::documents::{Image, MAX_FRAMES, SheetCut, TilesetDocument};
use crate::import::maps::{MapFiles, ReferenceSite};
use crate::import::{TilePart, read_image};
use crate::rules::{missing_tile, tileset_mismatch, unreadable_map};
use crate::scan::FoundFile;

pub struct Tileset<'a> {
    pub document: TilesetDocument,
    pub site: ReferenceSite<'a>,
    /// The prefix of the names of the tileset's terrains. It is the path, without an extension, of
    /// the image that is cut into tiles, or else of the tileset's file. For an embedded tileset
    /// that is its map's path, followed by the tileset's name.
    pub name: String,
    /// The tiles whose images were found, by id.
    pub tiles: BTreeMap<u32, TileImage<'a>>,
    /// Whether the tileset's single image could not be cut into tiles, which is reported
    /// separately.
    pub is_lost: bool,
    /// The grid of the first map that uses the tileset, if that is not the project's.
    pub own_grid: Option<Grid>,
}

/// Where a tile's pixels are.
#[derive(Clone, Copy)]
pub struct TileImage<'a> {
    pub file: &'a FoundFile,
    /// The tile's rectangle in the image. `None` for the whole image.
    pub rect: Option<CanvasRect>,
    /// The tile's column and row, if the tileset is a sheet.
    cell: Option<Cell>,
    colour_key: Option<[u8; 3]>,
}

impl<'a> Tileset<'a> {
    /// Finds the image of each tile, and adds any diagnostics to `map_files`.
    pub fn open(
        document: TilesetDocument,
        site: ReferenceSite<'a>,
        is_embedded: bool,
        map_files: &mut MapFiles<'a>,
    ) -> Self {
        let stem = |file: &FoundFile| to_nfc(split_extension(&file.relative).0).into_owned();
        let mut name = if is_embedded {
            format!("{}/{}", stem(site.file), segment(&document.name))
        } else {
            stem(site.file)
        };
        let mut tiles = BTreeMap::new();
        if let Some((image, cut)) = &document.sheet {
            tiles = map_files.cut_sheet(image, *cut, &site).unwrap_or_default();
            name = tiles.get(&0).map_or(name, |tile| stem(tile.file));
        }
        let is_lost = document.sheet.is_some() && tiles.is_empty();
        for (&id, tile) in &document.tiles {
            let Some(image) = &tile.image else { continue };
            let Some(file) = map_files.image(image, &site) else { continue };
            let rect = tile.rect.filter(|&rect| {
                map_files.size_of(file).is_some_and(|size| rect != CanvasRect::of_size(size))
            });
            tiles.insert(id, TileImage { file, rect, cell: None, colour_key: image.colour_key });
        }
        Self { document, site, name, tiles, is_lost, own_grid: None }
    }
}

/// Turns a name from Tiled into one segment of a `/`-separated tilekiln name.
pub fn segment(name: &str) -> String {
    if name.is_empty() { "unnamed".into() } else { to_nfc(name).replace('/', "-") }
}

impl<'a> MapFiles<'a> {
    /// Finds the file of an image that a map or a tileset refers to. Reports it and returns `None`
    /// if the file is missing or in an unsupported format.
    fn image(&mut self, image: &Image, site: &ReferenceSite) -> Option<&'a FoundFile> {
        let file = self.require("image", &image.source, image.line, site)?;
        if file.format.image().is_none() {
            self.diagnostics
                .push(site.locate(image.line, missing_tile::image_not_read(&image.source)));
            return None;
        }
        Some(file)
    }

    /// Returns an image's size, or `None` if it can't be read. That error is reported later, when
    /// the images are imported.
    fn size_of(&self, file: &FoundFile) -> Option<Size> {
        read_image(file, Values::Colours, self.store).ok().map(|document| document.info.canvas)
    }

    /// Cuts a tileset's image into tiles, by id. `None` if the image is missing or unreadable, or
    /// holds no tiles or too many. It also reports an image whose columns have changed since the
    /// tileset was saved, if that renumbers tiles.
    fn cut_sheet(
        &mut self,
        image: &Image,
        cut: SheetCut,
        site: &ReferenceSite,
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

    /// Records that an image layer shows this image whole.
    pub fn record_image_layer(&mut self, image: &Image, site: &ReferenceSite) {
        if let Some(file) = self.image(image, site) {
            let used = self.uses.entry(&file.relative).or_default();
            used.is_whole = true;
            used.colour_key = used.colour_key.or(image.colour_key.map(Rgb));
        }
    }

    /// Records in `uses` how the tilesets cut each image. Where tilesets disagree about an image,
    /// the tileset with the most tiles wins. A tile is named by its id, or by its size and position
    /// if that id already names another rectangle of the image. Does nothing if the project has no
    /// grid.
    pub fn record_tile_uses(&mut self) {
        let Some(grid) = self.settings.grid else { return };
        let mut tilesets = Vec::from_iter(&self.tilesets);
        tilesets.sort_by_key(|tileset| Reverse(tileset.tiles.len()));
        let mut names = HashSet::new();
        for tileset in tilesets {
            let grid = tileset.own_grid.unwrap_or(grid);
            let to_cell = Offset::new(grid.tile.width / 2, grid.half_row() - grid.tile.height)
                - tileset.document.offset;
            let mut has_other_key = false;
            for (&id, tile) in &tileset.tiles {
                let used = self.uses.entry(&tile.file.relative).or_default();
                if !used.has_tiles() {
                    used.colour_key = tile.colour_key.map(Rgb);
                }
                used.is_on_grid |=
                    tileset.own_grid.is_none() && tileset.document.stretched_size.is_none();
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
                let (name, cell) =
                    if !tileset.document.has_no_ids && names.insert((&tile.file.relative, id)) {
                        (id.to_string(), tile.cell)
                    } else {
                        (format!("{width}x{height}/{x}_{y}"), None)
                    };
                used.parts.push(TilePart { name, rect, cell });
            }
            if has_other_key {
                let what = "another transparent colour than a tileset with the same image";
                self.diagnostics.push(tileset.site.ignored(tileset.document.line, what));
            }
        }
    }
}
