//! Joins the maps of a world, which lie beside one another, into one map.

use super::{Cells, Content, Layer, Map, MapError, Object, ObjectShape, TileIndex};
use crate::{Cell, Grid, MapSize, Offset, Position, ScreenPoint};

/// What is added to the id of an object for each map that comes before its own in a world.
const IDS_PER_MAP: u32 = 1_000_000;

/// A map on its way into a world.
struct Part<'a> {
    map: &'a Map,
    /// The world's cell that the map's cell (0, 0) lies on.
    start: Cell,
    /// How far on the screen the map is from the world's grid. It is zero in most worlds.
    rest: Offset,
    /// How many tiles the maps before this one have.
    tiles_before: usize,
    first_id: u32,
}

impl Object {
    /// The id of the object that one of this object's properties refers to. It differs from the
    /// property's value only in a [joined](Map::join) map.
    pub fn referenced_id(&self, property: u32) -> u32 {
        (self.id - self.id % IDS_PER_MAP).saturating_add(property)
    }
}

impl Map {
    /// Makes one map of several, each of which is moved by an offset on the screen, as those of a
    /// [world](crate::manifest::World) are. The first map stays where it is, so its cells keep their
    /// numbers, and the others lie around it.
    ///
    /// Layers that have the same name and settings become one. To keep ids unique, the objects of the
    /// second map get 1,000,000 added to theirs, those of the third 2,000,000, and so on. The first
    /// map gives the class, the properties and the background.
    ///
    /// # Errors
    ///
    /// If the layers would together have more than [`Cells::MAX`] cells, or the maps are not all on one
    /// grid.
    pub fn join(maps: &[(Self, Offset)], grid: Grid) -> Result<Self, MapError> {
        let Some((first, first_offset)) = maps.first() else { return Ok(Self::default()) };
        if maps.iter().any(|(map, _)| map.grid != first.grid) {
            return Err(MapError::WorldOfSeveralGrids);
        }
        let grid = first.grid.unwrap_or(grid);
        let mut world =
            Self { tiles: Vec::new(), layers: Vec::new(), picture: None, ..first.clone() };
        let mut parts = Vec::new();
        for (number, (map, offset)) in (0..).zip(maps) {
            let at = ScreenPoint::new(
                offset.x.saturating_sub(first_offset.x),
                offset.y.saturating_sub(first_offset.y),
            );
            let start = grid.pick(at);
            let (rest, tiles_before) = (at - grid.cell_to_screen(start), world.tiles.len());
            let first_id = IDS_PER_MAP.saturating_mul(number);
            parts.push(Part { map, start, rest, tiles_before, first_id });
            world.tiles.extend_from_slice(&map.tiles);
        }
        (world.origin, world.size) = extent(&parts).ok_or(MapError::WorldTooLarge)?;
        for part in &parts {
            // The map's layers keep their order among those that the world has already.
            let mut next = 0;
            for (index, layer) in part.map.layers.iter().enumerate() {
                // A layer that is new to the world goes just under the map's next one that is not.
                let mut shared = part.map.layers[index..]
                    .iter()
                    .filter_map(|layer| world.layer_like(layer, part, next));
                next = shared.next().unwrap_or(world.layers.len());
                world.add_layer(layer, part, next, grid)?;
                next += 1;
            }
        }
        world.validate().map_err(|_| MapError::WorldTooLarge)?;
        Ok(world)
    }

    /// The first layer from the index `from` up that can take the content of a part's layer.
    fn layer_like(&self, layer: &Layer, part: &Part, from: usize) -> Option<usize> {
        (from..self.layers.len()).find(|&index| can_share(&self.layers[index], layer, part.rest))
    }

    /// Adds the content of a part's layer to the layer at an index if that is like it, or else to a new
    /// layer there.
    fn add_layer(
        &mut self,
        layer: &Layer,
        part: &Part,
        index: usize,
        grid: Grid,
    ) -> Result<(), MapError> {
        if self.layer_like(layer, part, index) != Some(index) {
            let mut added = Layer { offset: layer.offset + part.rest, ..layer.clone() };
            added.content = self.empty_content(&layer.content, part)?;
            if let Content::Image(_) = added.content {
                added.offset =
                    added.offset + (grid.cell_to_screen(part.start) - ScreenPoint::new(0, 0));
            }
            self.layers.insert(index, added);
        }
        match &mut self.layers[index].content {
            Content::Tiles(cells) => {
                for cell in part.map.size.rows() {
                    let cell = cell.step(part.map.origin.x, part.map.origin.y);
                    let Some(tile) = part.map.index_at(layer, cell) else { continue };
                    let Cell { x, y } =
                        cell.step(part.start.x - self.origin.x, part.start.y - self.origin.y);
                    cells.set(y as usize * self.size.width as usize + x as usize, part.tile(tile));
                }
            }
            Content::Objects(objects) => {
                objects.extend(layer.objects().iter().map(|object| part.object(object, grid)));
            }
            Content::Image(_) => {}
        }
        Ok(())
    }

    /// The content that a new layer of the world starts with, for a part's layer that has `content`.
    fn empty_content(&self, content: &Content, part: &Part) -> Result<Content, MapError> {
        Ok(match content {
            Content::Objects(_) => Content::Objects(Vec::new()),
            Content::Image(tile) => Content::Image(part.tile(*tile)),
            Content::Tiles(_) => {
                let layers =
                    self.layers.iter().filter(|layer| matches!(layer.content, Content::Tiles(_)));
                let count = (self.size.width as usize).saturating_mul(self.size.height as usize);
                if count.saturating_mul(layers.count() + 1) > Cells::MAX {
                    return Err(MapError::WorldTooLarge);
                }
                Content::Tiles(Cells::empty(count))
            }
        })
    }
}

impl Part<'_> {
    fn tile(&self, index: TileIndex) -> TileIndex {
        TileIndex::from(self.tiles_before + usize::from(index))
    }

    fn object(&self, object: &Object, grid: Grid) -> Object {
        let mut moved = object.clone();
        moved.id = object.id.saturating_add(self.first_id);
        moved.position += Position::from(self.start) - Position::default();
        let distance = grid.tiled_distance_to(self.start);
        moved.point = [0, 1].map(|axis| object.point[axis] + distance[axis] as f32);
        if let ObjectShape::Tile { tile, .. } = &mut moved.shape {
            *tile = self.tile(*tile);
        }
        moved
    }
}

/// The first cell and the size of the rectangle around all parts, unless it is out of reach.
fn extent(parts: &[Part]) -> Option<(Cell, MapSize)> {
    let (mut min, mut max) = (Cell::new(i32::MAX, i32::MAX), Cell::new(i32::MIN, i32::MIN));
    for Part { map, start, .. } in parts {
        if start.x.unsigned_abs().max(start.y.unsigned_abs()) > super::read::MAX_COORDINATE {
            return None;
        }
        let first = start.step(map.origin.x, map.origin.y);
        let end = first.step(map.size.width, map.size.height);
        min = Cell::new(min.x.min(first.x), min.y.min(first.y));
        max = Cell::new(max.x.max(end.x), max.y.max(end.y));
    }
    Some((min, MapSize::new(max.x - min.x, max.y - min.y)))
}

/// Whether two layers differ in nothing but their tiles or their objects, once `b` is shifted.
fn can_share(a: &Layer, b: &Layer, b_shift: Offset) -> bool {
    let is_same_kind = matches!(
        (&a.content, &b.content),
        (Content::Tiles(_), Content::Tiles(_)) | (Content::Objects(_), Content::Objects(_))
    );
    is_same_kind
        && (&a.name, &a.class, a.hidden, a.offset)
            == (&b.name, &b.class, b.hidden, b.offset + b_shift)
        && (a.tint, a.parallax, &a.properties) == (b.tint, b.parallax, &b.properties)
}
