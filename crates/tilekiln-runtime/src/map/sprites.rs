//! Turns a map into the sprites that draw it, in the places where the map editor Tiled draws them.
//!
//! A slab is a tile that is set into the ground and has sides, such as a road with a thickness. It
//! may be drawn with a lower layer than its own. The layer that a sprite is drawn with is called
//! its host.
//!
//! A terrain is an autotiled kind of ground, which may lie over a terrain beneath it. An object is
//! placed freely, not on a cell, and an image is the one picture of an image layer. A sprite's
//! footprint is the cells that it stands on, and its anchor is the point of its image that lies on
//! their centre. A layer's offset is how far the layer is shifted on the screen.

use std::ops::Range;
use std::ptr;
use std::sync::Arc;
use std::time::Duration;

use super::slabs::Slabs;
use super::transform::Transform;
use super::{Content, Layer, Map, MapTile, Object, ObjectShape, RenderOrder, TileIndex};
use crate::{
    Cell, Drawn, Grid, Manifest, Offset, Position, ScreenPoint, ScreenRect, SpriteId, Style,
};

/// One sprite of a map.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MapSprite<'a> {
    /// What to draw: the sprite's id, its place on the screen, and its flips, rotation and tint.
    pub drawn: Drawn,
    /// The tile that the sprite shows, with its terrain and its properties.
    pub tile: &'a MapTile,
    /// The layer that the sprite is on.
    pub layer: &'a Layer,
    /// The object that the sprite shows, or `None` for a tile on a cell.
    pub object: Option<&'a Object>,
    /// Where the sprite stands: the north-west cell of its footprint.
    pub position: Position,
    /// The index of `layer` in the map's `layers`.
    pub layer_index: usize,
    /// The index of the layer that the sprite is drawn with. For a slab, this may be a lower layer.
    pub(crate) host: usize,
    /// The index of `tile` in the map's `tiles`.
    pub(crate) index: TileIndex,
    /// The cell of the tile layer that holds the sprite. It is (0, 0) for an object or an image,
    /// except that a copy of a repeating image has the cell that it starts on.
    pub(crate) cell: Cell,
}

/// One use of a tile in a layer.
#[derive(Clone, Copy)]
struct TileUse<'a> {
    index: TileIndex,
    /// As [`MapSprite::cell`].
    cell: Cell,
    /// How far a copy of a repeating image is from where it would be as a tile on `cell`.
    shift: Offset,
    object: Option<&'a Object>,
}

impl Map {
    /// The sprites of the layers that are not hidden, layer by layer and back to front, as they are
    /// at this time. A terrain of slabs (tiles of ground with sides) is drawn among the tiles of
    /// the terrain beneath, whatever its layer, so that those tiles hide its sides.
    pub fn sprites<'a>(
        &'a self,
        manifest: &'a Manifest,
        time: Duration,
    ) -> impl Iterator<Item = MapSprite<'a>> {
        self.sprites_where(manifest, time, |layer| !layer.hidden)
    }

    /// Like [`Map::sprites`], but for the layers that are `wanted`, hidden or not.
    pub fn sprites_where<'a>(
        &'a self,
        manifest: &'a Manifest,
        time: Duration,
        wanted: impl Fn(&Layer) -> bool + Copy + 'a,
    ) -> impl Iterator<Item = MapSprite<'a>> {
        let slabs = Arc::new(Slabs::new(self, manifest));
        (0..self.layers.len()).flat_map(move |host| {
            let mut layers = [vec![host], slabs.layers_hosted_by(host)].concat();
            layers.retain(|&layer| wanted(&self.layers[layer]));
            // Most layers host no other layer's slabs, and are drawn alone. Those need no sorting,
            // so they are never held in memory.
            let (mut alone, mut merged) = (None, Vec::new());
            if let [layer] = layers[..] {
                alone = Some(self.sprites_hosted_by(host, layer, slabs.clone(), manifest, time));
            } else {
                for layer in layers {
                    merged.extend(self.sprites_hosted_by(
                        host,
                        layer,
                        slabs.clone(),
                        manifest,
                        time,
                    ));
                }
                interleave(&mut merged, &slabs);
            }
            alone.into_iter().flatten().chain(merged)
        })
    }

    /// The sprites of the layer with the index `layer` that are drawn with the layer `host`.
    fn sprites_hosted_by<'a>(
        &'a self,
        host: usize,
        layer: usize,
        slabs: Arc<Slabs>,
        manifest: &'a Manifest,
        time: Duration,
    ) -> impl Iterator<Item = MapSprite<'a>> {
        self.sprites_of(&self.layers[layer], manifest, time)
            .filter(move |sprite| slabs.host_of(sprite) == host)
            .map(move |sprite| MapSprite { host, ..sprite })
    }

    /// The sprites of one layer of this map, hidden or not, back to front. Slabs stay on their own
    /// layer here, and hidden objects are left out. There are none if the manifest has no grid, as
    /// in a build that only packs sprites.
    pub fn sprites_of<'a>(
        &'a self,
        layer: &'a Layer,
        manifest: &'a Manifest,
        time: Duration,
    ) -> impl Iterator<Item = MapSprite<'a>> {
        let frames = Vec::from_iter(self.tiles.iter().map(|tile| frame_of(tile, manifest, time)));
        let layer_index = self.layers.iter().position(|own| ptr::eq(own, layer)).unwrap_or(0);
        let uses =
            self.grid_in(manifest).into_iter().flat_map(move |grid| self.tile_uses(layer, grid));
        uses.filter_map(move |used| {
            let TileUse { index, cell, object, .. } = used;
            let (tile, sprite) = (&self.tiles[usize::from(index)], frames[usize::from(index)]?);
            let grid = self.grid_in(manifest)?;
            let transform = used.transform(tile, grid);

            // The position is worked back from where Tiled draws the anchor, which lies on the
            // centre of the sprite's whole footprint.
            let anchor = transform.apply(tile.anchor).map(|pixels| pixels.round() as i32);
            let footprint = manifest.sprites[sprite].footprint;
            let stands_at = ScreenPoint::from(anchor) - grid.footprint_centre(footprint);
            let position = Position::from(cell)
                + grid.to_ground(stands_at - grid.cell_to_screen(cell))
                + layer.shift(grid);

            let axes = transform.axes.map(|axis| axis.map(|pixels| pixels as f32));
            let mut tint = layer.tint;
            if let Some(opacity) = object.and_then(|object| object.opacity) {
                tint[3] = (f32::from(tint[3]) * opacity).round() as u8;
            }
            let drawn = Drawn {
                sprite,
                anchor: transform
                    .moved(layer.offset)
                    .apply(tile.anchor)
                    .map(|pixels| pixels as f32),
                style: Style { axes, tint },
                outline: None,
            };
            let host = layer_index;
            Some(MapSprite { drawn, tile, layer, object, position, layer_index, host, index, cell })
        })
    }

    /// The rectangle on the screen around the map's cells at ground height and its images, with
    /// room for the offsets of its layers. It is the extent of the picture that Tiled exports.
    pub fn bounds(&self, grid: Grid) -> ScreenRect {
        if let Some(picture) = self.picture {
            return picture;
        }
        let grid = self.grid.unwrap_or(grid);
        let ScreenRect { origin, size } = grid.bounds(self.size);
        let origin = origin + (grid.cell_to_screen(self.origin) - ScreenPoint::new(0, 0));
        self.bounds_around(ScreenRect::new(origin, size))
    }

    /// The [bounds](Map::bounds) that the map would have if this were the rectangle around its cells.
    pub fn bounds_around(&self, floors: ScreenRect) -> ScreenRect {
        let mut bounds = floors;
        for layer in &self.layers {
            let content = match layer.content {
                Content::Image(tile) => self.tiles[usize::from(tile)].frame,
                _ => floors,
            };
            bounds = bounds.union(ScreenRect::new(content.origin + layer.offset, content.size));
        }
        bounds
    }

    /// Each use of a tile in a layer, back to front. A layer has cells, objects or an image, so
    /// only one of the three chained iterators yields anything.
    fn tile_uses<'a>(&'a self, layer: &'a Layer, grid: Grid) -> impl Iterator<Item = TileUse<'a>> {
        let has_cells = matches!(layer.content, Content::Tiles(_));
        let cells = has_cells.then(|| self.cells_in_draw_order(grid)).into_iter().flatten();
        let on_cells = cells.filter_map(move |cell| {
            Some(TileUse {
                index: self.index_at(layer, cell)?,
                cell,
                shift: Offset::ZERO,
                object: None,
            })
        });

        let cell = Cell::new(0, 0);
        let objects = layer.objects().iter().filter_map(move |object| match object.shape {
            ObjectShape::Tile { tile, .. } if !object.hidden => {
                Some(TileUse { index: tile, cell, shift: Offset::ZERO, object: Some(object) })
            }
            _ => None,
        });
        let copies = self.image_copies(layer, grid).filter_map(move |shift| {
            let Content::Image(index) = layer.content else { return None };
            let corner = self.tiles[usize::from(index)].frame.origin + layer.offset + shift;
            let cell = if layer.repeat == [false; 2] { cell } else { grid.pick(corner) };
            let shift = ScreenPoint::new(0, 0) + shift - grid.cell_to_screen(cell);
            Some(TileUse { index, cell, shift, object: None })
        });
        on_cells.chain(objects).chain(copies.take(Self::MAX_IMAGE_COPIES))
    }

    /// How far each copy of an image layer's picture is from the picture itself. A picture that
    /// repeats has enough copies to cover the map's [bounds](Map::bounds), and any other has one.
    /// The count stops at one more than [`Map::MAX_IMAGE_COPIES`].
    pub fn image_copies(&self, layer: &Layer, grid: Grid) -> impl Iterator<Item = Offset> + use<> {
        let picture = match layer.content {
            Content::Image(tile) => self.tiles[usize::from(tile)].frame,
            _ => ScreenRect::default(),
        };
        let (corner, bounds) = (picture.origin + layer.offset, self.bounds(grid));
        let shifts = |repeats: bool, covered: Range<i32>, start: i32, side: i32| {
            let first =
                if repeats { (covered.start - start).div_euclid(side.max(1)) * side } else { 0 };
            let end = if repeats { covered.end - start } else { side };
            (first..end).step_by(side.max(1) as usize)
        };
        let across = shifts(layer.repeat[0], bounds.columns(), corner.x, picture.size.width);
        let down = shifts(layer.repeat[1], bounds.rows(), corner.y, picture.size.height);
        down.flat_map(move |y| across.clone().map(move |x| Offset::new(x, y)))
            .take(Self::MAX_IMAGE_COPIES + 1)
    }

    /// Every cell of the map. Tiled draws them from the top of the screen down, except that a square grid
    /// follows the map's render order: Tiled's setting for which corner to start from.
    fn cells_in_draw_order(&self, grid: Grid) -> impl Iterator<Item = Cell> {
        let cells = grid.back_to_front(self.size);
        let cells = cells
            .map(move |cell| if grid.fills_tile() { self.in_render_order(cell) } else { cell });
        cells.map(|cell| cell.step(self.origin.x, self.origin.y))
    }

    /// Mirrors a cell, so that a walk right and down through the map becomes one in its render
    /// order.
    fn in_render_order(&self, Cell { x, y }: Cell) -> Cell {
        let (leftward, upward) = (self.size.width - 1 - x, self.size.height - 1 - y);
        match self.order {
            RenderOrder::RightDown => Cell::new(x, y),
            RenderOrder::RightUp => Cell::new(x, upward),
            RenderOrder::LeftDown => Cell::new(leftward, y),
            RenderOrder::LeftUp => Cell::new(leftward, upward),
        }
    }
}

impl TileUse<'_> {
    /// The transform from the tile's frame (the rectangle that Tiled draws it in) to the screen,
    /// before its layer's offset is applied. It includes the tile's flips, and an object's stretch
    /// and rotation.
    fn transform(self, tile: &MapTile, grid: Grid) -> Transform {
        if let Some(object) = self.object
            && let ObjectShape::Tile { alignment, .. } = object.shape
        {
            return Transform::of_object(object, tile, alignment, grid);
        }
        let from_centre = Offset::new(tile.frame.origin.x, tile.frame.origin.y);
        Transform::of_tile(tile, grid.cell_to_screen(self.cell) + from_centre + self.shift)
    }
}

/// The sprite that a tile shows at this time, or `None` if the tile draws nothing.
fn frame_of(tile: &MapTile, manifest: &Manifest, time: Duration) -> Option<SpriteId> {
    match &tile.animation {
        Some(animation) => Some(manifest.animation_frame(animation, time)),
        None => Some(manifest.tile_frame(manifest.sprites.id(&tile.sprite)?, time)),
    }
}

/// Sorts the sprites of several layers, given from the bottom layer up, into one order by cell. It
/// drops each sprite that the next one on its cell hides, by being an opaque terrain tile that
/// already shows the terrain beneath.
fn interleave(sprites: &mut Vec<MapSprite>, slabs: &Slabs) {
    sprites.sort_by_key(|sprite| (sprite.cell.x + sprite.cell.y, sprite.cell.x));
    sprites.dedup_by(|upper, lower| {
        let is_hidden = slabs.hides(upper, lower);
        if is_hidden {
            // `dedup_by` keeps the earlier of the two elements, so the upper sprite is moved there.
            *lower = *upper;
        }
        is_hidden
    });
}
