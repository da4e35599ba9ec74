//! Resizes the tiles that Tiled draws at another size than their own: those of a tileset whose tiles
//! fill their cells, and the frames of an animation that differ in size from its tile.

use std::collections::{HashMap, HashSet};

use tilekiln_core::error::Result;
use tilekiln_model::catalog::{Id, Sprite};
use tilekiln_runtime::{CanvasPoint, Grid, ScreenPoint, ScreenRect, Size};

use super::SpriteIndex;
use crate::documents::TilesetDocument;
use crate::import::maps::tileset::Tileset;
use crate::resolve::Resolver;

/// One tile of a tileset, as it is shown by itself or as a frame of another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Showing {
    /// The index of the tileset among all that the maps use.
    pub tileset: usize,
    /// The id of the tile that the map has.
    pub tile: u32,
    /// The id of the tile whose image is drawn.
    pub frame: u32,
    /// Whether the tile is stretched to a cell. A tile object never is.
    pub fills_cell: bool,
}

/// The resized copies of sprites. Whatever is not listed is drawn at its own size.
pub type Fitted = HashMap<Showing, Id<Sprite>>;

/// Returns the box that a tile with this canvas is drawn in.
pub fn box_of(tileset: &TilesetDocument, canvas: Size, fills_cell: bool, grid: Grid) -> Size {
    if fills_cell { tileset.stretched_size.unwrap_or(grid.tile) } else { canvas }
}

/// Returns where Tiled draws an image that it stretches to a box, relative to the centre of its
/// cell. The box's bottom left is that of the cell's bounding box.
pub fn place_in_box(
    tileset: &TilesetDocument,
    canvas: Size,
    frame: Size,
    grid: Grid,
) -> ScreenRect {
    let [canvas, frame, offset] = [<[i32; 2]>::from(canvas), frame.into(), tileset.offset.into()];
    let mut scales = [0, 1].map(|axis| f64::from(frame[axis]) / f64::from(canvas[axis]));
    if tileset.keeps_proportions {
        scales = [scales[0].min(scales[1]); 2];
    }
    let scaled = |lengths: [i32; 2]| {
        [0, 1].map(|axis| (f64::from(lengths[axis]) * scales[axis]).round() as i32)
    };
    let (size, offset) = (scaled(canvas).map(|side| side.max(1)), scaled(offset));
    let corner = [-grid.tile.width / 2, grid.tile.height - grid.half_row() - frame[1]];
    let origin = [0, 1].map(|axis| corner[axis] + offset[axis] + (frame[axis] - size[axis]) / 2);
    ScreenRect::new(origin.into(), size.into())
}

impl Resolver<'_> {
    /// Adds a resized copy of each sprite that needs one. A copy of `rock` is named `rock@32x16`.
    pub(super) fn add_fitted_tiles(
        &mut self,
        tilesets: &[Tileset],
        sprites: &SpriteIndex,
        grid: Grid,
    ) -> Result<Fitted> {
        // Many maps may have a copy of one tileset.
        let (mut fitted, mut copies, mut names) = (Fitted::new(), HashMap::new(), HashSet::new());
        for (index, tileset) in tilesets.iter().enumerate() {
            let grid = tileset.own_grid.unwrap_or(grid);
            for showing in showings(index, tileset) {
                let Some(wanted) = self.wanted_copy(showing, tileset, sprites, grid) else {
                    continue;
                };
                let (source, size, anchor) = wanted;
                let key = (source.index(), size, anchor);
                if !copies.contains_key(&key) {
                    let mut name = format!(
                        "{}@{}x{}",
                        self.catalog.sprites[source].name(),
                        size.width,
                        size.height
                    );
                    if !names.insert(name.clone()) {
                        name += &format!("+{}", copies.len());
                    }
                    copies.insert(key, self.add_resized_copy(source, name, size, anchor)?);
                }
                fitted.insert(showing, copies[&key]);
            }
        }
        Ok(fitted)
    }

    /// Returns the sprite to copy, with the copy's size and anchor. `None` if it needs no copy.
    fn wanted_copy(
        &self,
        showing: Showing,
        tileset: &Tileset,
        sprites: &SpriteIndex,
        grid: Grid,
    ) -> Option<(Id<Sprite>, Size, CanvasPoint)> {
        let sprite_of =
            |id| tileset.tiles.get(&id).and_then(|tile| sprites.get(tile.file, tile.rect));
        let (tile, frame) =
            (&self.catalog.sprites[sprite_of(showing.tile)?], sprite_of(showing.frame)?);
        let (tile_canvas, canvas) =
            (tile.artwork.canvas(), self.catalog.sprites[frame].artwork.canvas());
        let frame_box = box_of(&tileset.document, tile_canvas, showing.fills_cell, grid);
        if canvas == frame_box && tile_canvas == frame_box {
            return None;
        }
        // Every frame is drawn with its anchor where the tile's is. A resized tile has its anchor on
        // the centre of its cell.
        let mut stands_at = ScreenPoint::new(0, 0);
        if tile_canvas == frame_box {
            let corner = place_in_box(&tileset.document, tile_canvas, frame_box, grid).origin;
            stands_at = corner + (tile.anchoring(Some(grid)).anchor - CanvasPoint::new(0, 0));
        }
        let place = place_in_box(&tileset.document, canvas, frame_box, grid);
        Some((frame, place.size, CanvasPoint::new(0, 0) + (stands_at - place.origin)))
    }
}

/// Lists the ways in which a tileset's images may be drawn at another size.
fn showings(index: usize, Tileset { document, tiles, .. }: &Tileset) -> Vec<Showing> {
    let mut showings = Vec::new();
    let mut add = |tile, frame, fills_cell| {
        showings.push(Showing { tileset: index, tile, frame, fills_cell });
    };
    if document.fills_cells {
        tiles.keys().for_each(|&id| add(id, id, true));
    }
    for (&id, tile) in &document.tiles {
        for &(frame, _) in &tile.frames {
            add(id, frame, false);
            add(id, frame, document.fills_cells);
        }
    }
    showings
}
