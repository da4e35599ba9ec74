//! A board as a Tiled map: a tile layer for each flat terrain, under one layer of objects.

use std::collections::{BTreeMap, HashMap};

use tilekiln_model::ids::Collection;
use tilekiln_runtime::manifest::Board;
use tilekiln_runtime::{
    BoardSprite, CanvasPoint, CellMap, Grid, Manifest, MapSize, Size, SpriteId, TerrainId, Tiling,
};

use super::xml::Element;
use super::{VERSION, bottom_left, collection, orientation, sheet_path, shift_to, sized};
use crate::ExportContext;
use crate::tile_sheet::{BakedSheet, plain_sprites};

/// The tilesets that a map refers to, and where each sprite is in them.
pub struct Tilesets<'a> {
    /// Each one's first global id, and its file.
    files: Vec<(u32, String)>,
    entries: HashMap<SpriteId, (u32, Option<&'a BakedSheet<'a>>)>,
}

impl<'a> Tilesets<'a> {
    pub fn new(context: &ExportContext, sheets: &'a [BakedSheet]) -> Self {
        let (mut files, mut entries, mut first) = (Vec::new(), HashMap::new(), 1);
        let is_used = |sheet: &&BakedSheet| {
            sheet.set == Tiling::Blob
                || context
                    .manifest
                    .terrains
                    .get(&sheet.terrain.name)
                    .is_some_and(|one| one.tiling == Tiling::Dual)
        };
        for sheet in sheets.iter().filter(is_used) {
            files.push((first, sheet_path(sheet)));
            let tiles = sheet.tiles.iter().filter(|tile| tile.weight > 0);
            entries.extend(
                tiles.filter_map(|t| {
                    Some((sheet.sprite_of(t)?, (first + t.id as u32, Some(sheet))))
                }),
            );
            first += (sheet.columns * sheet.rows) as u32;
        }
        files.push((
            first,
            format!("{}.tsx", collection::name(Collection::plain(context.manifest.grid), context)),
        ));
        for (sprite, name, _) in plain_sprites(&context.manifest) {
            entries.extend(
                context.catalog.ids.in_tiled(name).next().map(|id| (sprite, (first + id, None))),
            );
        }
        Self { files, entries }
    }
}

pub fn board(manifest: &Manifest, grid: Grid, board: &Board, tilesets: &Tilesets) -> Element {
    let mut floors = BTreeMap::new();
    let mut objects = Vec::new();
    // Where `name-collision` is waived, a sprite may have lost its name to a display tile.
    let is_exported = |placed: &BoardSprite| tilesets.entries.contains_key(&placed.sprite);
    let sprites = manifest.board_sprites(board);
    // Display tiles lie on corners, of which there is one more each way.
    let extra = i32::from(sprites.iter().any(|placed| placed.tiling == Tiling::Dual));
    let size = MapSize::new(board.size.width + extra, board.size.height + extra);
    for placed in sprites.into_iter().filter(is_exported) {
        let is_floor = |&terrain: &TerrainId| {
            placed.level == 0 && manifest.terrains[terrain].block_height == 0
        };
        if let Some(terrain) = placed.terrain.filter(is_floor) {
            // An opaque terrain takes the place of the one beneath, on that one's layer.
            let has_layer = |&layer: &TerrainId| {
                let beneath = manifest.layers_downward(layer).nth(1);
                manifest.terrains[layer].opaque != Some(placed.tiling)
                    || beneath.is_none_or(|lower| manifest.terrains[lower].tiling != placed.tiling)
            };
            let terrain = manifest.layers_downward(terrain).find(has_layer).unwrap_or(terrain);
            let floor = floors.entry((manifest.layers_downward(terrain).count(), terrain));
            floor.or_insert_with(|| CellMap::from_fn(size, |_| 0))[placed.cell] =
                tilesets.entries[&placed.sprite].0;
        } else {
            objects.push(object(manifest, grid, placed, tilesets).with("id", objects.len() + 1));
        }
    }

    let extent = Size::new(size.width, size.height);
    let layers = floors.iter().zip(1..).map(|((&(_, terrain), gids), id)| {
        let gids = Vec::from_iter(size.rows().map(|cell| gids[cell].to_string()));
        let rows = Vec::from_iter(gids.chunks(extent.width as usize).map(|row| row.join(",")));
        let data = Element::new("data").with("encoding", "csv");
        let mut layer =
            Element::new("layer").with("id", id).with("name", manifest.terrains.name(terrain));
        if manifest.terrains[terrain].tiling == Tiling::Dual {
            layer = layer.with("offsety", -grid.half_row());
        }
        sized(layer, extent).holding([data.with_text(format!("\n{}\n", rows.join(",\n")))])
    });
    let files = tilesets.files.iter();
    let things = Element::new("objectgroup").with("id", floors.len() + 1).with("name", "things");
    sized(
        Element::new("map").with("version", VERSION).with("orientation", orientation(grid)),
        extent,
    )
    .with("tilewidth", grid.tile.width)
    .with("tileheight", grid.tile.height)
    .with("renderorder", "right-down")
    .with("infinite", 0)
    .with("nextlayerid", floors.len() + 2)
    .with("nextobjectid", objects.len() + 1)
    .holding(
        files.map(|(first, file)| {
            Element::new("tileset").with("firstgid", first).with("source", file)
        }),
    )
    .holding(layers)
    .holding([things.with("draworder", "index").holding(objects)])
}

/// An object stands on the middle of its picture's bottom edge, and is then moved by its tileset's
/// offset. Both of its coordinates run along the map's axes, a tile's height to a cell.
fn object(manifest: &Manifest, grid: Grid, placed: BoardSprite, tilesets: &Tilesets) -> Element {
    let (gid, sheet) = tilesets.entries[&placed.sprite];
    let sprite = &manifest.sprites[placed.sprite];
    let (size, [offset_x, offset_y]) = sheet.map_or((sprite.size, [0, 0]), |sheet| {
        (sheet.cell, shift_to(grid, bottom_left(sheet)).into())
    });
    let to_bottom_left = CanvasPoint::new(-offset_x, size.height - offset_y) - sprite.anchor;
    let corner = grid.to_screen(placed.position()) + to_bottom_left;

    let slope = f64::from(grid.tile.height) / f64::from(grid.tile.width);
    let across = (f64::from(corner.x) + f64::from(size.width) / 2.0) * slope;
    let down = f64::from(corner.y + grid.half_row());
    sized(Element::new("object").with("gid", gid), size)
        .with("x", down + across)
        .with("y", down - across)
}
