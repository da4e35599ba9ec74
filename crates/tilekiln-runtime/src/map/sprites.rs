//! A map as the sprites that draw it, where Tiled draws them.

use std::ptr;
use std::sync::Arc;
use std::time::Duration;

use super::slabs::Slabs;
use super::{Content, Flip, Layer, Map, MapTile, Object, ObjectShape, RenderOrder, TileIndex};
use crate::{Cell, Drawn, Grid, Manifest, Offset, Position, ScreenPoint, ScreenRect, Shift, Style};

/// One sprite of a map.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MapSprite<'a> {
    /// What to draw.
    pub drawn: Drawn,
    /// The tile that it is, with its terrain and its properties.
    pub tile: &'a MapTile,
    /// The layer that it is on, with its tint.
    pub layer: &'a Layer,
    /// The object that it is, unless it is on a cell.
    pub object: Option<&'a Object>,
    /// Where it stands: the smallest cell of its footprint.
    pub position: Position,
    /// The place of its layer among the map's.
    pub layer_index: usize,
    /// The place of the layer that it is drawn with.
    pub(crate) host: usize,
    pub(crate) index: TileIndex,
    /// That of its layer, if it is on one.
    pub(crate) cell: Cell,
}

/// Where a box's top left goes, and where a step across and a step down in it do.
#[derive(Clone, Copy, Debug)]
struct Transform {
    origin: [f64; 2],
    steps: [[f64; 2]; 2],
}

impl Map {
    /// The sprites of the layers that are not hidden, layer by layer and back to front, as they
    /// are at this time. A terrain of slabs is drawn among the tiles of the terrain beneath, whatever
    /// its layer, so that those hide its sides.
    pub fn sprites<'a>(
        &'a self,
        manifest: &'a Manifest,
        time: Duration,
    ) -> impl Iterator<Item = MapSprite<'a>> {
        self.sprites_where(manifest, time, |layer| !layer.hidden)
    }

    /// As [`Map::sprites`], for the layers that are `wanted`, hidden or not.
    pub fn sprites_where<'a>(
        &'a self,
        manifest: &'a Manifest,
        time: Duration,
        wanted: impl Fn(&Layer) -> bool + Copy + 'a,
    ) -> impl Iterator<Item = MapSprite<'a>> {
        let slabs = Arc::new(Slabs::of(self, manifest));
        (0..self.layers.len()).flat_map(move |host| {
            let drawn_here = |place: usize| {
                let slabs = slabs.clone();
                let sprites = self.sprites_of(&self.layers[place], manifest, time);
                let sprites = sprites.filter(move |sprite| slabs.host_of(sprite, place) == host);
                sprites.map(move |sprite| MapSprite { host, ..sprite })
            };
            let mut places = [vec![host], slabs.guests_of(host)].concat();
            places.retain(|&place| wanted(&self.layers[place]));
            // Most layers are drawn alone, and those are never held in memory.
            let alone = if let [place] = places[..] { Some(drawn_here(place)) } else { None };
            let mut together = Vec::new();
            if places.len() > 1 {
                together.extend(places.into_iter().flat_map(drawn_here));
                together.sort_by_key(|sprite| (sprite.cell.x + sprite.cell.y, sprite.cell.x));
                together.dedup_by(|upper, lower| {
                    let replaces =
                        upper.cell == lower.cell && slabs.replaces(upper, lower, manifest);
                    if replaces {
                        *lower = *upper;
                    }
                    replaces
                });
            }
            alone.into_iter().flatten().chain(together)
        })
    }

    /// The sprites of one layer of this map, hidden or not, back to front.
    pub fn sprites_of<'a>(
        &'a self,
        layer: &'a Layer,
        manifest: &'a Manifest,
        time: Duration,
    ) -> impl Iterator<Item = MapSprite<'a>> {
        let showing = |tile: &MapTile| match &tile.animation {
            Some(animation) => Some(manifest.showing(animation, time)),
            None => {
                manifest.sprites.id(&tile.sprite).map(|sprite| manifest.tile_frame(sprite, time))
            }
        };
        let sprites = Vec::from_iter(self.tiles.iter().map(showing));
        let layer_index = self.layers.iter().position(|own| ptr::eq(own, layer)).unwrap_or(0);
        let places = manifest
            .grid
            .into_iter()
            .flat_map(move |grid| self.places(layer, grid).map(move |place| (grid, place)));
        places.filter_map(move |(grid, (index, cell, object))| {
            let (tile, sprite) = (&self.tiles[usize::from(index)], sprites[usize::from(index)]?);
            let transform = match object {
                Some(object) => Transform::of_object(object, tile, grid),
                None => Transform::of_tile(
                    tile,
                    grid.cell_to_screen(cell)
                        + Offset::new(tile.frame.origin.x, tile.frame.origin.y),
                ),
            };
            let [x, y] = transform.apply(tile.anchor.into()).map(|pixels| pixels.round() as i32);
            let stands_at =
                ScreenPoint::new(x, y) - grid.footprint_centre(manifest.sprites[sprite].footprint);
            let position = Position::from(cell)
                + grid.to_ground(stands_at - grid.cell_to_screen(cell))
                + lift(layer, grid);
            let Transform { steps, .. } = transform;
            let anchor =
                transform.moved(layer.offset).apply(tile.anchor.into()).map(|pixels| pixels as f32);
            let drawn = Drawn {
                sprite,
                anchor,
                style: Style {
                    axes: steps.map(|step| step.map(|pixels| pixels as f32)),
                    tint: layer.tint,
                },
            };
            Some(MapSprite {
                drawn,
                tile,
                index,
                layer,
                layer_index,
                host: layer_index,
                object,
                cell,
                position,
            })
        })
    }

    /// The rectangle around its floors and images, with room for its layers' offsets, as Tiled's pictures have.
    pub fn bounds(&self, grid: Grid) -> ScreenRect {
        let ScreenRect { origin, size } = grid.bounds(self.size);
        let origin = origin + (grid.cell_to_screen(self.origin) - ScreenPoint::new(0, 0));
        let moved = self.layers.iter().map(|layer| match layer.content {
            Content::Image(tile) => {
                let frame = self.tiles[usize::from(tile)].frame;
                ScreenRect::new(frame.origin + layer.offset, frame.size)
            }
            _ => ScreenRect::new(origin + layer.offset, size),
        });
        moved.fold(ScreenRect::new(origin, size), ScreenRect::union)
    }

    /// Each tile of a layer, back to front, with its cell or else its object.
    fn places<'a>(
        &'a self,
        layer: &'a Layer,
        grid: Grid,
    ) -> impl Iterator<Item = (TileIndex, Cell, Option<&'a Object>)> {
        let has_cells = matches!(layer.content, Content::Tiles(_));
        let diagonals =
            (has_cells && grid.toward_viewer().is_diagonal()).then(|| self.size.diagonals());
        let rows = (has_cells && diagonals.is_none())
            .then(|| self.size.rows().map(|cell| self.in_render_order(cell)));
        let cells = diagonals.into_iter().flatten().chain(rows.into_iter().flatten());
        let cells = cells.map(|cell| cell.step(self.origin.x, self.origin.y));

        let zero = Cell::new(0, 0);
        let objects = layer.objects().iter().filter_map(move |object| match object.shape {
            ObjectShape::Tile { tile, .. } if !object.hidden => Some((tile, zero, Some(object))),
            _ => None,
        });
        let image =
            if let Content::Image(tile) = layer.content { Some((tile, zero, None)) } else { None };
        cells
            .filter_map(move |cell| Some((self.index_at(layer, cell)?, cell, None)))
            .chain(objects)
            .chain(image)
    }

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

/// What a layer's offset does to the positions on it.
fn lift(layer: &Layer, grid: Grid) -> Shift {
    match layer.offset {
        Offset { x: 0, y } if grid.shows_sides() => Shift::new(0, 0, grid.pixels_to_z(-y)),
        offset => grid.to_ground(offset),
    }
}

impl Transform {
    /// `corner` is where the top left of its box is when it is not flipped.
    fn of_tile(tile: &MapTile, corner: ScreenPoint) -> Self {
        let (Flip { diagonal, horizontal, vertical }, size) = (tile.flip, tile.frame.size);
        let turned = if diagonal { size.turned() } else { size };
        let sign = |is_flipped| if is_flipped { -1.0 } else { 1.0 };
        let (across, down) = ([sign(horizontal), 0.0], [0.0, sign(vertical)]);
        let x = corner.x + if horizontal { turned.width } else { 0 };
        let y = corner.y + size.height - if vertical { 0 } else { turned.height };
        Self {
            origin: [x.into(), y.into()],
            steps: if diagonal { [down, across] } else { [across, down] },
        }
    }

    fn of_object(object: &Object, tile: &MapTile, grid: Grid) -> Self {
        let point = grid.tiled_point_to_screen(object.point);
        let ObjectShape::Tile { alignment, .. } = object.shape else {
            unreachable!("only tiles are drawn")
        };

        // The tileset's offset is how far the box's bottom left is from that of its cell.
        let frame = tile.frame;
        let offset =
            Offset::new(frame.origin.x + grid.tile.width / 2, frame.bottom() - grid.half_row());
        let Self { origin, steps } = Self::of_tile(tile, ScreenPoint::new(0, 0) + offset);

        let sides = <[i32; 2]>::from(frame.size).map(|side| f64::from(side.max(1)));
        let (sine, cosine) = f64::from(object.rotation).to_radians().sin_cos();
        let placed = |vector: [f64; 2]| {
            let [x, y] =
                [0, 1].map(|axis| vector[axis] * f64::from(object.size[axis]) / sides[axis]);
            [x * cosine - y * sine, x * sine + y * cosine]
        };
        let from_point =
            placed([0, 1].map(|axis| origin[axis] - f64::from(alignment[axis]) * sides[axis]));
        Self { origin: [0, 1].map(|axis| point[axis] + from_point[axis]), steps: steps.map(placed) }
    }

    fn moved(self, offset: Offset) -> Self {
        Self {
            origin: [self.origin[0] + f64::from(offset.x), self.origin[1] + f64::from(offset.y)],
            ..self
        }
    }

    fn apply(self, [x, y]: [i32; 2]) -> [f64; 2] {
        let [across, down] = self.steps;
        [0, 1]
            .map(|axis| self.origin[axis] + across[axis] * f64::from(x) + down[axis] * f64::from(y))
    }
}
