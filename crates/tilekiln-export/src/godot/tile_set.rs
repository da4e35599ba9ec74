//! Writes Godot's `TileSet` resource, with an atlas source for each terrain sheet and each sprite.
//!
//! A terrain sheet is one image that holds all of a terrain's blob tiles, or all its dual-grid
//! tiles.

use serde_json::{Map, Value};
use tilekiln_core::error::Result;
use tilekiln_core::store::OutputFile;
use tilekiln_model::ids::SheetTile;
use tilekiln_model::stable;
use tilekiln_runtime::manifest::Sprite;
use tilekiln_runtime::{CanvasRect, Cell, Grid, Offset, Shape, Size, Tiling, Top};

use super::data::{Layers, literal, quoted};
use super::{resource, texture_link};
use crate::Atlas;
use crate::tile_sheet::{BakedSheet, plain_sprites};

/// The folder of the terrain sheets, inside a theme's folder.
pub const TILES: &str = "godot/tiles";

/// Godot's names for a square cell's neighbours, clockwise from north. Godot silently ignores names
/// that belong to another tile shape.
#[rustfmt::skip]
const SQUARE_BITS: [&str; 8] = [
    "top_side", "top_right_corner", "right_side", "bottom_right_corner",
    "bottom_side", "bottom_left_corner", "left_side", "top_left_corner",
];
/// Godot's names for an isometric cell's neighbours, in the same order.
#[rustfmt::skip]
const ISOMETRIC_BITS: [&str; 8] = [
    "top_right_side", "right_corner", "bottom_right_side", "bottom_corner",
    "bottom_left_side", "left_corner", "top_left_side", "top_corner",
];

/// Godot's names for a hexagon's neighbours, by their directions on the screen.
#[rustfmt::skip]
const HEXAGON_BITS: [&str; 8] = [
    "top_side", "top_right_side", "right_side", "bottom_right_side",
    "bottom_side", "bottom_left_side", "left_side", "top_left_side",
];

/// The parts of the resource's text.
#[derive(Default)]
struct TileSet {
    links: String,
    sources: String,
    body: String,
    /// The id of each source by name, saved as metadata for scripts.
    source_ids: Map<String, Value>,
    /// The index of each terrain set by name, saved as metadata for scripts.
    terrain_sets: Map<String, Value>,
}

/// Writes `tileset.tres` and the images that it refers to into the staging folder. A sprite or
/// terrain is left out if Godot's source ids have run out before it got one.
pub fn write(atlas: &Atlas, grid: Grid) -> Result<Vec<OutputFile>> {
    let (ids, sheets) = (&atlas.context.catalog.ids, BakedSheet::all(atlas.context));
    let sprites = plain_sprites(atlas.manifest).into_iter();
    let sprites =
        Vec::from_iter(sprites.filter(|(_, name, _)| ids.in_godot(name).next().is_some()));
    let layers = Layers::of(
        sheets
            .iter()
            .map(|sheet| sheet.data())
            .chain(sprites.iter().map(|(.., sprite)| &sprite.data)),
    );
    let mut set = TileSet::default();
    let (layout, Size { width, height }) = layout(grid);
    set.body += &format!(
        "{layout}tile_size = Vector2i({width}, {height})\nphysics_layer_0/collision_layer = 1\n{}",
        layers.declarations()
    );

    let pictures = sprites.iter().map(|&(id, name, sprite)| {
        (id, format!("godot/{}", stamp_path(name)), even_canvas(sprite))
    });
    let mut files = atlas.sprite_pictures(pictures.collect())?;
    for sheet in &sheets {
        let Some(first) = ids.of_terrain_in_godot(&sheet.terrain.name) else { continue };
        files.push(sheet.picture(atlas, TILES, 0)?);
        // A terrain's id is for its blob sheet, and its dual-grid sheet takes the next one.
        set.add_sheet(sheet, first + u32::from(sheet.set == Tiling::Dual), grid, &layers);
    }
    for (_, name, sprite) in sprites {
        // A sprite has several ids only if two version control branches numbered it differently.
        for source in ids.in_godot(name) {
            set.add_sprite(name, sprite, source, grid, &layers);
        }
    }
    let TileSet { links, sources, body, source_ids, terrain_sets } = set;
    let metadata = format!(
        "metadata/sources = {}\nmetadata/terrain_sets = {}\n",
        literal(&source_ids.into()),
        literal(&terrain_sets.into())
    );
    files.push(atlas.text(
        "godot/tileset.tres",
        &resource("TileSet", &(links + &sources), &(body + &metadata)),
    )?);
    Ok(files)
}

/// Returns the properties and the tile size with which Godot puts each cell where the grid does.
fn layout(grid: Grid) -> (String, Size) {
    let [east, south] = grid.basis();
    let (stairs, pitch) = match grid.top {
        Some(Top::Flat) => ("tile_layout = 3\ntile_offset_axis = 1", east.x),
        Some(Top::Pointy) => ("tile_layout = 2", south.y),
        None if grid.shape == Shape::Isometric => {
            return ("tile_shape = 1\ntile_layout = 5\n".into(), grid.tile);
        }
        None => return (String::new(), grid.tile),
    };
    // Godot's hexagons are always three quarters of a tile apart. Where no whole tile gives that, its
    // half-offset squares do, which have the same six neighbours.
    let (shape, length) = if pitch % 3 == 0 { (3, pitch / 3 * 4) } else { (2, pitch) };
    let tile = if grid.top == Some(Top::Flat) {
        Size::new(length, south.y)
    } else {
        Size::new(east.x, length)
    };
    (format!("tile_shape = {shape}\n{stairs}\n"), tile)
}

/// Returns the path of a sprite's image, relative to the export's folder.
fn stamp_path(name: &str) -> String {
    format!("stamps/{}", stable::path(name, ".png"))
}

/// Returns the sprite's canvas with its sides rounded up to even lengths. Godot centres a tile's
/// art, and a half-pixel offset would blur it.
fn even_canvas(sprite: &Sprite) -> CanvasRect {
    let Size { width, height } = sprite.size;
    CanvasRect::of_size(Size::new(width + width % 2, height + height % 2))
}

impl TileSet {
    fn add_source(&mut self, name: &str, id: u32, picture: &str, Size { width, height }: Size) {
        self.links += &texture_link(id as usize, picture);
        self.sources += &format!(
            "\n[sub_resource type=\"TileSetAtlasSource\" id=\"{id}\"]\nresource_name = {}\n\
             texture = ExtResource(\"{id}\")\ntexture_region_size = Vector2i({width}, {height})\n",
            quoted(name)
        );
        self.body += &format!("sources/{id} = SubResource(\"{id}\")\n");
        self.source_ids.insert(name.into(), id.into());
    }

    /// Adds a terrain's sheet as a terrain set of its own, so that painting one terrain never uses
    /// another's tiles.
    fn add_sheet(&mut self, sheet: &BakedSheet, id: u32, grid: Grid, layers: &Layers) {
        // The modes match corners and sides, corners, and sides.
        let mode = if grid.is_hexagonal() { 2 } else { u32::from(sheet.set == Tiling::Dual) };
        let index = self.terrain_sets.len();
        self.terrain_sets.insert(sheet.name.clone(), index.into());
        self.body += &format!(
            "terrain_set_{index}/mode = {mode}\nterrain_set_{index}/terrain_0/name = {}\n\
             terrain_set_{index}/terrain_0/color = Color(0.3, 0.7, 0.4, 1)\n",
            quoted(&sheet.name)
        );
        self.add_source(&sheet.name, id, &format!("tiles/{}.png", sheet.stem), sheet.cell);
        let tiles = sheet.tiles.iter().filter(|tile| !tile.is_only_for_tiled);
        self.sources.extend(tiles.map(|tile| tile_data(sheet, index, tile, grid, layers)));
    }

    /// Adds a sprite as a source of one tile. Painted on the north-west cell of its footprint, the
    /// sprite has its anchor on the footprint's centre, and is y-sorted there.
    fn add_sprite(&mut self, name: &str, sprite: &Sprite, id: u32, grid: Grid, layers: &Layers) {
        let (size, centre) = (even_canvas(sprite).size, grid.footprint_centre(sprite.footprint));
        self.add_source(name, id, &stamp_path(name), size);
        let origin = sprite.anchor - centre - Offset::new(size.width / 2, size.height / 2);
        let properties = [
            "0 = 0".into(),
            format!("0/texture_origin = Vector2i({}, {})", origin.x, origin.y),
            format!("0/y_sort_origin = {}", centre.y),
        ];
        self.sources.extend(
            properties
                .into_iter()
                .chain(sprite.outline(grid).map(|outline| collision(outline, centre)))
                .chain(layers.values(&sprite.data))
                .map(|property| format!("0:0/{property}\n")),
        );
    }
}

/// Returns the property that gives a tile an outline as its collision polygon. `anchor` is where the
/// sprite's anchor is, from the centre of the cell that it is painted on.
fn collision(outline: [Offset; 4], anchor: Offset) -> String {
    let points = outline.map(|corner| format!("{}, {}", anchor.x + corner.x, anchor.y + corner.y));
    format!("0/physics_layer_0/polygon_0/points = PackedVector2Array({})", points.join(", "))
}

/// Returns the property lines for one tile of a terrain's sheet.
fn tile_data(
    sheet: &BakedSheet,
    terrain_set: usize,
    tile: &SheetTile,
    grid: Grid,
    layers: &Layers,
) -> String {
    // Godot centres the art on the cell and then subtracts `texture_origin`. It y-sorts by the
    // cell's centre, which is where the anchor goes.
    let origin = [sheet.anchor.x - sheet.cell.width / 2, sheet.anchor.y - sheet.cell.height / 2];
    let mut properties = Vec::new();
    let frames = sheet.frames_of(tile);
    if !frames.is_empty() {
        properties.push("animation_columns = 1".to_owned());
        properties
            .push(format!("animation_separation = Vector2i(0, {})", sheet.rows_per_frame - 1));
    }
    for (frame, &(_, ms)) in frames.iter().enumerate() {
        properties.push(format!("animation_frame_{frame}/duration = {:?}", f64::from(ms) / 1000.0));
    }
    properties.push("0 = 0".into());
    properties.push(format!("0/texture_origin = Vector2i({}, {})", origin[0], origin[1]));
    // A tile of weight 0 is kept only for maps that already use it, so no brush may paint it.
    if tile.weight > 0 {
        properties.extend([format!("0/terrain_set = {terrain_set}"), "0/terrain = 0".into()]);
        let bit_names = match grid.shape {
            Shape::Isometric => ISOMETRIC_BITS,
            Shape::Hexagonal => HEXAGON_BITS,
            _ => SQUARE_BITS,
        };
        let joined = bit_names.iter().zip(tile.joins).filter(|&(_, joins)| joins == Some(true));
        properties.extend(joined.map(|(bit, _)| format!("0/terrains_peering_bit/{bit} = 0")));
    }
    if tile.weight > 1 {
        properties.push(format!("0/probability = {}.0", tile.weight));
    }
    properties.extend(sheet.outline_of(tile, grid).map(|outline| collision(outline, Offset::ZERO)));
    properties.extend(layers.values(sheet.data()));
    let Cell { x, y } = tile.place;
    properties.iter().map(|property| format!("{x}:{y}/{property}\n")).collect()
}
