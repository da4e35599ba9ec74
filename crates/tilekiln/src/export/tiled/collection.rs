//! The sprites, as a collection of images.
//!
//! Tiled puts the bottom left of every tile in one place, so for a tile layer all are padded to a
//! common anchor. That padding grows with new art, and an object keeps the size that it was given,
//! so there is a plain collection too.

use tilekiln_runtime::manifest::Sprite;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Offset, ScreenPoint, ScreenRect, Size, SpriteId};

use super::xml::Element;
use super::{grid_element, properties, sized, tile_offset, tileset};
use crate::base::BaseMode;
use crate::config::IdKind;
use crate::error::Result;
use crate::export::tile_sheet::plain_sprites;
use crate::export::{Atlas, Plan};
use crate::stable;
use crate::store::OutputFile;

pub struct Collection<'a> {
    plan: &'a Plan<'a>,
    is_padded: bool,
    /// Where the bottom left of each tile is, from the centre of its cell.
    bottom_left: ScreenPoint,
}

impl<'a> Collection<'a> {
    pub fn plain(plan: &'a Plan) -> Self {
        let tile = plan.manifest.grid.map(|grid| grid.tile).unwrap_or_default();
        Self {
            plan,
            is_padded: false,
            bottom_left: ScreenPoint::new(-tile.width / 2, tile.height / 2),
        }
    }

    pub fn padded(plan: &'a Plan) -> Self {
        let mut padded = Self { is_padded: true, ..Self::plain(plan) };
        for (id, _, sprite) in plain_sprites(&plan.manifest) {
            let Some(centre) = padded.over_cell(id) else { continue };
            padded.bottom_left.x = padded.bottom_left.x.min(-centre.x);
            padded.bottom_left.y = padded.bottom_left.y.max(sprite.size.height - centre.y);
        }
        padded
    }

    /// Maps that were made with hashed ids have plain tiles in `sprites.tsx`.
    pub fn name(&self) -> &'static str {
        match (self.is_padded, self.plan.ids.kind) {
            (true, IdKind::Hashed) => "stamps",
            (false, IdKind::Small) if self.plan.manifest.grid.is_some() => "objects",
            _ => "sprites",
        }
    }

    /// The point of a sprite's canvas that goes on the centre of its smallest cell, if it is padded.
    fn over_cell(&self, id: SpriteId) -> Option<CanvasPoint> {
        let (sprite, grid) = (&self.plan.manifest.sprites[id], self.plan.manifest.grid?);
        let is_on_grid = self.plan.item(id).settings().base.mode != BaseMode::None;
        (self.is_padded && is_on_grid)
            .then(|| sprite.anchor - grid.footprint_centre(sprite.footprint))
    }

    /// The part of a sprite's canvas, and of the room around that, which its tile shows.
    pub fn part_of(&self, id: SpriteId) -> CanvasRect {
        let size = self.plan.manifest.sprites[id].size;
        let Some(centre) = self.over_cell(id) else { return CanvasRect::of_size(size) };
        CanvasRect::from_edges(
            centre.x + self.bottom_left.x,
            0,
            size.width,
            centre.y + self.bottom_left.y,
        )
    }

    /// Where Tiled draws a sprite's tile, from the centre of its cell.
    pub fn frame_of(&self, id: SpriteId) -> ScreenRect {
        let size = self.part_of(id).size;
        ScreenRect::new(self.bottom_left - Offset::new(0, size.height), size)
    }

    /// From the folder of the export.
    pub fn image_path(&self, name: &str) -> String {
        format!(
            "{}/{}",
            if self.is_padded { "stamps" } else { "sprites" },
            stable::path(name, ".png")
        )
    }

    pub fn write(&self, atlas: &Atlas) -> Result<Vec<OutputFile>> {
        let sprites = plain_sprites(atlas.manifest);
        let pictures = sprites.iter().map(|&(id, name, _)| {
            (id, format!("tiled/{}", self.image_path(name)), self.part_of(id))
        });
        let mut files = atlas.sprite_pictures(pictures.collect())?;
        let sizes = sprites.iter().map(|&(id, ..)| self.part_of(id).size);
        let largest = sizes
            .fold(Size::new(1, 1), |a, b| Size::new(a.width.max(b.width), a.height.max(b.height)));
        let grid = atlas.manifest.grid;
        let mut tiles = Vec::new();
        for &(id, name, sprite) in &sprites {
            let tile_ids = self.plan.ids.in_tiled(name);
            tiles.extend(tile_ids.map(|tile_id| self.tile(id, name, sprite).with("id", tile_id)));
        }
        let tileset = tileset(self.name(), largest, tiles.len() as i32, 0)
            .holding(
                grid.filter(|_| self.is_padded).map(|grid| tile_offset(grid, self.bottom_left)),
            )
            .holding(grid.map(grid_element))
            .holding(tiles);
        files.push(atlas.text(&format!("tiled/{}.tsx", self.name()), &tileset.document())?);
        Ok(files)
    }

    fn tile(&self, id: SpriteId, name: &str, sprite: &Sprite) -> Element {
        let part = self.part_of(id);
        let image = sized(Element::new("image").with("source", self.image_path(name)), part.size);
        let properties = properties::of_sprite(name, sprite.anchor - part.origin, &sprite.data);
        Element::new("tile").holding([properties, image])
    }
}
