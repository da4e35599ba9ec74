//! Draws a terrain's tile sheet for a map editor, with every frame of its tiles.
//!
//! A terrain has up to two sheets: one of blob tiles, which lie on cells, and one of dual-grid
//! tiles, which lie on the corners where four cells meet.

use std::collections::BTreeSet;
use std::ops::Deref;

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::error::Result;
use tilekiln_core::store::OutputFile;
use tilekiln_model::ids::{SheetTile, TileSheet};
use tilekiln_runtime::manifest::{Data, Sprite};
use tilekiln_runtime::{
    CanvasPoint, CanvasRect, Cell, Grid, Manifest, Offset, PagePoint, Size, SpriteId, Tiling,
};

use crate::rules::{export_refused, reserved_name};
use crate::{Atlas, ExportContext};

/// A sheet's layout, with what is known only once its tiles are baked: their sprites and frames.
pub struct BakedSheet<'a> {
    layout: TileSheet<'a>,
    manifest: &'a Manifest,
    /// The number of rows of tiles, over all frames.
    pub rows: i32,
}

impl<'a> Deref for BakedSheet<'a> {
    type Target = TileSheet<'a>;

    fn deref(&self) -> &Self::Target {
        &self.layout
    }
}

impl<'a> BakedSheet<'a> {
    /// Returns the blob sheet and the dual-grid sheet of each terrain, except sheets that draw
    /// nothing.
    pub fn all(context: &'a ExportContext) -> Vec<Self> {
        let mut sheets = Vec::new();
        for terrain in context.catalog.terrains_by_name().into_values() {
            for set in [Tiling::Blob, Tiling::Dual] {
                let Some(layout) = TileSheet::new(terrain, set, &context.catalog.ids) else {
                    continue;
                };
                let mut sheet = Self { layout, manifest: &context.manifest, rows: 0 };
                let max_frames =
                    sheet.tiles.iter().map(|tile| sheet.frames_of(tile).len()).fold(1, usize::max);
                sheet.rows = sheet.rows_per_frame * max_frames as i32;
                sheets.push(sheet);
            }
        }
        sheets
    }

    /// The `data` of the sheet's terrain.
    pub fn data(&self) -> &'a Data {
        &self.layout.terrain.settings.data
    }

    /// Returns a tile's sprite, or `None` if the tile draws nothing.
    pub fn sprite_of(&self, tile: &SheetTile) -> Option<SpriteId> {
        self.manifest.sprites.id(tile.sprite.as_ref()?)
    }

    /// Returns each frame of a tile with its duration in milliseconds. The list is empty if the
    /// tile is not animated.
    pub fn frames_of(&self, tile: &SheetTile) -> Vec<(SpriteId, u32)> {
        let sprites = &self.manifest.sprites;
        let Some(animation) = self.sprite_of(tile).and_then(|id| sprites[id].animation.as_ref())
        else {
            return Vec::new();
        };
        let frames = animation.frames.iter().zip(&animation.ms);
        frames.filter_map(|(name, &ms)| Some((sprites.id(name)?, ms))).collect()
    }

    /// The [outline](Sprite::outline) of a tile, if its terrain has a height.
    pub fn outline_of(&self, tile: &SheetTile, grid: Grid) -> Option<[Offset; 4]> {
        let sprite = &self.manifest.sprites[self.sprite_of(tile)?];
        if sprite.block_height > 0 { sprite.outline(grid) } else { None }
    }

    /// The size of the picture, when each tile's edges are repeated outward by `extrude` pixels.
    pub fn size(&self, extrude: i32) -> Size {
        Size::new(
            self.columns * (self.cell.width + 2 * extrude),
            self.rows * (self.cell.height + 2 * extrude),
        )
    }

    /// Writes the sheet's PNG to the staging folder, to be published in `folder`. Each frame's
    /// tiles lie below those of the frame before.
    pub fn picture(&self, atlas: &Atlas, folder: &str, extrude: i32) -> Result<OutputFile> {
        let start = |place: i32, side: i32| place * (side + 2 * extrude) + extrude;
        let mut cells = Vec::new();
        for tile in &self.tiles {
            let later_frames = self.frames_of(tile).into_iter().skip(1).map(|(sprite, _)| sprite);
            for (sprite, frame) in self.sprite_of(tile).into_iter().chain(later_frames).zip(0..) {
                let Cell { x, y } = tile.place.step(0, frame * self.rows_per_frame);
                // Show the part of the canvas that puts the sprite's anchor at `self.anchor`, the
                // point of a cell where all of the sheet's tiles have their anchors.
                let corner =
                    CanvasPoint::new(0, 0) + (self.manifest.sprites[sprite].anchor - self.anchor);
                let on_picture =
                    PagePoint::new(start(x, self.cell.width), start(y, self.cell.height));
                cells.push((sprite, CanvasRect::new(corner, self.cell), on_picture));
            }
        }
        atlas.sheet(&self.picture_path(folder), self.size(extrude), extrude, cells.into_iter())
    }

    pub fn picture_path(&self, folder: &str) -> String {
        format!("{folder}/{}.png", self.stem)
    }

    /// Reports why [`BakedSheet::picture`] can't be written, or can't be on every operating system.
    /// Returns `None` if it can.
    pub fn diagnose(
        &self,
        context: &ExportContext,
        folder: &str,
        extrude: i32,
    ) -> Option<Diagnostic> {
        let path = self.picture_path(folder);
        let diagnostic = match export_refused::oversize_sheet(&path, self.size(extrude)) {
            Some(too_large) => too_large,
            // A terrain's two sheets share their folder and name, so only the blob sheet reports a
            // reserved name.
            None if self.set == Tiling::Blob => reserved_name::of_path(&path)?,
            None => return None,
        };
        Some(context.locate(&self.terrain.name, diagnostic))
    }
}

/// Returns the sprites that are neither terrain tiles nor frames of terrain tiles.
pub fn plain_sprites(manifest: &Manifest) -> Vec<(SpriteId, &str, &Sprite)> {
    // Whole pieces are the artist's own sprites. A baked tile has the terrain's name before a `#`.
    let baked = manifest.terrains.iter().flat_map(|(_, name, terrain)| {
        terrain
            .tile_names()
            .filter(move |tile| tile.strip_prefix(name).is_some_and(|rest| rest.starts_with('#')))
    });
    let animations = manifest.sprites.iter().filter_map(|(.., sprite)| sprite.animation.as_ref());
    let names = baked.chain(animations.flat_map(|animation| &animation.frames));
    let tiles = BTreeSet::from_iter(names.map(String::as_str));
    manifest.sprites.iter().filter(|(_, name, _)| !tiles.contains(name)).collect()
}
