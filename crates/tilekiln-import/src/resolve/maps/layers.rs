//! Converts a Tiled map's layers and objects to the runtime's types.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::names::{split_extension, to_nfc};
use tilekiln_model::catalog::{Layers, MapLayer};
use tilekiln_runtime::map::{Cells, Content, Flip, Layer, Object, ObjectShape, TileIndex};
use tilekiln_runtime::{Cell, Grid, Map, Offset, OffsetRows, ScreenPoint};

use super::draft::{DraftMap, TileUse};
use super::shapes::Affine;
use super::tiles::{Context, Tiles, link_of};
use crate::documents::{Image, LayerContent, LayerDocument, MapDocument, ObjectDocument, Outline};
use crate::import::maps::{Link, ParsedMap};
use crate::rules::unreadable_map;
use crate::scan::FoundFile;

/// Converts a map to a draft, in which the tiles from tilekiln's exported tilesets have no art yet,
/// and returns it with the problems found in its tiles.
pub fn resolve(map: ParsedMap, context: Context) -> (DraftMap, Vec<Diagnostic>) {
    let (document, mut tiles) = (&map.document, Tiles::new(context));
    let mut without_cells = Map::default();
    let mut layers = Vec::new();
    for layer in &document.layers {
        let (runtime_layer, catalog_layer) = map.layer(layer, &mut tiles);
        without_cells.layers.push(runtime_layer);
        layers.push(catalog_layer);
    }
    let mut diagnostics = tiles.diagnostics(&map.site.allow);
    without_cells.grid = context.library.own_grid(document);
    let is_plain =
        without_cells.grid.is_none() && tiles.tiles.iter().all(|tile| tile.rotation == 0);
    without_cells.format = if is_plain { 1 } else { Map::FORMAT };
    without_cells.origin = document.origin;
    without_cells.size = document.size;
    without_cells.order = document.order;
    without_cells.background = document.background;
    without_cells.parallax_origin = document.parallax_origin.map(|pixels| pixels as f32);
    without_cells.class.clone_from(&document.class);
    without_cells.properties = context.scope.data(&document.class, &document.properties, &map.site);
    without_cells.tiles = tiles.tiles;
    without_cells.picture = match document.floors {
        Some(floors) if document.level.is_none() => Some(without_cells.bounds_around(floors)),
        floors => floors,
    };
    for (layer, MapLayer { line, .. }) in without_cells.layers.iter().zip(&layers) {
        if without_cells.image_copies(layer, context.grid).count() > Map::MAX_IMAGE_COPIES {
            diagnostics.push(map.site.locate(
                *line,
                unreadable_map::too_many_copies(&layer.name, Map::MAX_IMAGE_COPIES),
            ));
        }
    }
    let map = DraftMap {
        name: map.name(),
        origin: map.site.origin,
        allow: map.site.allow,
        // Occlusion is measured on the project's grid.
        max_occlusion: if without_cells.grid.is_none() { map.settings.max_occlusion } else { None },
        layers: Layers { without_cells, layers, cells: map.cells },
        exported_tiles: tiles.exported,
        tile_fallbacks: tiles.fallbacks,
        class_defaults: context.scope.all_defaults(),
    };
    (map, diagnostics)
}

/// Returns the name of a map or a world: its path without the extension.
pub fn map_name(file: &FoundFile) -> String {
    to_nfc(split_extension(&file.relative).0).into_owned()
}

/// Returns the point of the screen from which Tiled measures a map's picture: the top left of the
/// bounding box of its cells.
pub fn picture_origin(map: &MapDocument, grid: Grid) -> ScreenPoint {
    let tile_corner = ScreenPoint::new(-grid.tile.width / 2, -grid.half_row());
    match map.stagger {
        // The first cell is in a shifted line, so the next line reaches further out.
        Some(OffsetRows::EvenColumns) => tile_corner + Offset::new(0, -grid.half_row()),
        Some(OffsetRows::EvenRows) => tile_corner + Offset::new(-grid.tile.width / 2, 0),
        Some(_) => tile_corner,
        // The map's south-west cell is its leftmost.
        None => {
            tile_corner + Offset::new(grid.cell_to_screen(Cell::new(0, map.stated_rows - 1)).x, 0)
        }
    }
}

impl ParsedMap<'_> {
    /// Returns the map's name, which for a level starts with that of its project.
    pub fn name(&self) -> String {
        let level =
            self.document.level.as_ref().map_or(String::new(), |level| format!("/{}", level.name));
        map_name(self.site.file) + &level
    }

    /// Converts one layer, and adds the tiles that it uses to `tiles`.
    fn layer(&self, document: &LayerDocument, tiles: &mut Tiles) -> (Layer, MapLayer) {
        let place =
            |line, cell| TileUse { origin: self.site.at(line), layer: document.name.clone(), cell };
        let (mut layer, mut tile_indices) = (Layer::default(), Vec::new());
        layer.content = match &document.content {
            LayerContent::Tiles(used) => {
                for &(tile, cell) in used {
                    let first_use = || place(document.line, Some(cell));
                    tile_indices.push(tiles.index_of(tile, &self.tilesets, true, first_use));
                }
                Content::Tiles(Cells::default())
            }
            LayerContent::Values(values) => {
                tile_indices.extend(values.iter().map(|value| Some(tiles.add_value(value))));
                Content::Tiles(Cells::default())
            }
            &LayerContent::Backdrop(tile) => {
                let picture =
                    tiles.index_of(tile, &self.tilesets, true, || place(document.line, None));
                picture.map_or_else(Content::default, Content::Image)
            }
            LayerContent::Objects { objects, is_top_down } => {
                let mut converted = Vec::with_capacity(objects.len());
                for object in objects {
                    converted.push(self.object(object, tiles, || place(object.line, None)));
                }
                if *is_top_down {
                    converted.sort_by_key(|object| tiles.context.grid.to_screen(object.position).y);
                }
                Content::Objects(converted)
            }
            LayerContent::Image(image) => {
                let picture = image
                    .as_ref()
                    .and_then(|image| self.picture(image, tiles, place(image.line, None)));
                picture.map_or_else(Content::default, Content::Image)
            }
        };
        layer.name.clone_from(&document.name);
        layer.class.clone_from(&document.class);
        layer.hidden = document.is_hidden;
        layer.offset = Offset::from(document.offset.map(|pixels| pixels.round() as i32));
        layer.tint = document.tint.map(|share| (share * 255.0).round() as u8);
        layer.parallax = document.parallax.map(|factor| factor as f32);
        layer.repeat = document.repeat;
        for (class, properties) in &document.properties {
            layer.properties.0.extend(tiles.context.scope.data(class, properties, &self.site).0);
        }
        let mut no_overlap_globs =
            self.settings.no_overlap.iter().flat_map(|globs| globs.get_ref().as_slice());
        let may_overlap = !no_overlap_globs.any(|glob| glob.matches(&document.name));
        (layer, MapLayer { line: document.line, tiles: tile_indices, may_overlap })
    }

    /// Adds an image layer's picture as a tile, placed at the top left of the map's bounding box.
    /// Returns `None` if the picture is missing.
    fn picture(&self, image: &Image, tiles: &mut Tiles, place: TileUse) -> Option<TileIndex> {
        let context @ Context { grid, library, .. } = tiles.context;
        let top_left = picture_origin(&self.document, grid);
        let sprite = context.sprite_in(library.find(&image.source, &self.site)?, None);
        tiles.add(sprite.map(|sprite| context.tile(sprite, top_left)), Flip::default(), place)
    }

    /// Converts an object, applying its template and looking up its tile.
    fn object(
        &self,
        instance: &ObjectDocument,
        tiles: &mut Tiles,
        place: impl FnOnce() -> TileUse,
    ) -> Object {
        let Context { grid, library, scope, .. } = tiles.context;
        let template = library.template_of(instance, &self.site);
        let document =
            template.map_or_else(|| instance.clone(), |template| instance.over(&template.object));
        let mut object = object(&document, grid);
        if self.document.stagger.is_some() {
            let is_tile = matches!(document.outline, Some(Outline::Tile(_) | Outline::Text(..)));
            Affine::from_picture(picture_origin(&self.document, grid), grid).place(
                &mut object,
                is_tile,
                grid,
            );
        }
        if let Some(template) = template {
            object.properties = scope.stated(&template.object.properties, &template.site);
        }
        object.properties.0.extend(scope.stated(&instance.properties, &self.site).0);
        if let Some(Outline::Text(_, style)) = &document.outline {
            object.text_style = scope.stated(style, &self.site);
        }
        let Some(Outline::Tile(gid)) = document.outline else { return object };
        // A tile that comes from the template is numbered by the template's tilesets.
        let links = match template {
            Some(template) if instance.outline.is_none() => &template.tilesets,
            _ => &self.tilesets,
        };
        let Some(index) = tiles.index_of(gid.into(), links, false, place) else { return object };
        let stated_alignment = match link_of(gid, links) {
            Some((&Link::Own(tileset), _)) => library.tilesets[tileset].document.alignment,
            _ => None,
        };
        let alignment = match stated_alignment {
            Some(halves) => halves.map(|count| f32::from(count) / 2.0),
            // The bottom centre on an isometric map, and the bottom left on any other.
            None if self.document.stagger.is_some() => [0.0, 1.0],
            None => grid.tiled_object_alignment(),
        };
        object.shape = ObjectShape::Tile { tile: index, alignment };
        object
    }
}

/// Converts an object, without its properties or its tile. A tile object becomes a rectangle.
pub fn object(document: &ObjectDocument, grid: Grid) -> Object {
    let mut object = Object::default();
    object.id = document.id;
    object.name = document.name.clone().unwrap_or_default();
    object.class = document.class.clone().unwrap_or_default();
    object.position = grid.tiled_point_to_position(document.point);
    object.point = document.point.map(|pixels| pixels as f32);
    object.size = document.size.map(|pixels| pixels.unwrap_or(0.0) as f32);
    object.rotation = document.rotation.unwrap_or(0.0) as f32;
    object.hidden = document.is_visible == Some(false);
    object.opacity = document
        .opacity
        .map(|opacity| opacity.clamp(0.0, 1.0) as f32)
        .filter(|&opacity| opacity < 1.0);
    object.shape = match document.outline.clone() {
        None | Some(Outline::Tile(_)) => ObjectShape::Rectangle,
        Some(Outline::Ellipse) => ObjectShape::Ellipse,
        Some(Outline::Capsule) => ObjectShape::Capsule,
        Some(Outline::Point) => ObjectShape::Point,
        Some(Outline::Polygon(points)) => ObjectShape::Polygon(points),
        Some(Outline::Polyline(points)) => ObjectShape::Polyline(points),
        Some(Outline::Text(text, _)) => ObjectShape::Text(text),
    };
    object
}
