//! Exports a board (a map with a stack of sprites on each cell) as a Tiled map: a tile layer for
//! each flat terrain, under one layer of objects.

use std::collections::{BTreeMap, HashMap};

use tilekiln_model::ids::Collection;
use tilekiln_runtime::manifest::Board;
use tilekiln_runtime::{
    BoardSprite, CanvasPoint, CellMap, Grid, Manifest, MapSize, Size, SpriteId, TerrainId, Tiling,
};

use super::xml::Element;
use super::{VERSION, bottom_left, collection, orientation, sheet_path, shift_to, with_size};
use crate::ExportContext;
use crate::tile_sheet::{BakedSheet, plain_sprites};

/// The tilesets that a map refers to, and where each sprite is in them.
pub struct Tilesets<'a> {
    /// The first global tile id and the file of each tileset.
    files: Vec<(u32, String)>,
    /// The global tile id of each sprite, and its sheet if the sprite is a terrain's tile.
    entries: HashMap<SpriteId, (u32, Option<&'a BakedSheet<'a>>)>,
}

impl<'a> Tilesets<'a> {
    /// Numbers every blob sheet, the dual-grid sheets of the terrains that are drawn with them, and
    /// last the unpadded collection of sprites.
    pub fn new(context: &ExportContext, sheets: &'a [BakedSheet]) -> Self {
        let (mut files, mut entries, mut first) = (Vec::new(), HashMap::new(), 1);
        for sheet in sheets {
            let terrain = context.manifest.terrains.get(&sheet.terrain.name);
            let is_used = sheet.set == Tiling::Blob
                || terrain.is_some_and(|terrain| terrain.tiling == Tiling::Dual);
            if !is_used {
                continue;
            }
            files.push((first, sheet_path(sheet)));
            // A tile of weight 0 is a second id for a variant, kept only for maps that use it.
            for tile in sheet.tiles.iter().filter(|tile| tile.weight > 0) {
                if let Some(sprite) = sheet.sprite_of(tile) {
                    entries.insert(sprite, (first + tile.id as u32, Some(sheet)));
                }
            }
            first += (sheet.columns * sheet.rows) as u32;
        }
        files.push((
            first,
            format!("{}.tsx", collection::name(Collection::plain(context.manifest.grid), context)),
        ));
        for (sprite, name, _) in plain_sprites(&context.manifest) {
            if let Some(id) = context.catalog.ids.in_tiled(name).next() {
                entries.insert(sprite, (first + id, None));
            }
        }
        Self { files, entries }
    }
}

/// Returns the `<map>` element for a board.
pub fn board(manifest: &Manifest, grid: Grid, board: &Board, tilesets: &Tilesets) -> Element {
    let mut floors = BTreeMap::new();
    let mut objects = Vec::new();
    // If `name-collision` is waived, a sprite may have lost its name to a dual-grid tile.
    let is_exported = |placed: &BoardSprite| tilesets.entries.contains_key(&placed.sprite);
    let sprites = manifest.board_sprites(board);
    // Dual-grid tiles lie on the corners of cells, so they need one more row and one more column.
    let extra = i32::from(sprites.iter().any(|placed| placed.tiling == Tiling::Dual));
    let size = MapSize::new(board.size.width + extra, board.size.height + extra);
    for placed in sprites.into_iter().filter(is_exported) {
        let is_floor = |&terrain: &TerrainId| {
            // A cell may show several whole pieces, and a tile layer holds one.
            let terrain = &manifest.terrains[terrain];
            placed.level == 0 && terrain.block_height == 0 && terrain.pieces.is_none()
        };
        if let Some(terrain) = placed.terrain.filter(is_floor) {
            let terrain = layer_terrain(manifest, terrain, placed.tiling);
            // Sorting by the number of terrains beneath puts the lower layers first.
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
        with_size(layer, extent)
            .with_children([data.with_text(format!("\n{}\n", rows.join(",\n")))])
    });
    let files = tilesets.files.iter();
    let things = Element::new("objectgroup").with("id", floors.len() + 1).with("name", "things");
    with_size(
        Element::new("map").with("version", VERSION).with("orientation", orientation(grid)),
        extent,
    )
    .with("tilewidth", grid.tile.width)
    .with("tileheight", grid.tile.height)
    .with("renderorder", "right-down")
    .with("infinite", 0)
    .with("nextlayerid", floors.len() + 2)
    .with("nextobjectid", objects.len() + 1)
    .with_children(
        files.map(|(first, file)| {
            Element::new("tileset").with("firstgid", first).with("source", file)
        }),
    )
    .with_children(layers)
    .with_children([things.with("draworder", "index").with_children(objects)])
}

/// Returns the `<object>` element for a sprite. Tiled positions an object by the middle of its
/// image's bottom edge, and then adds its tileset's offset. Both coordinates run along the map's
/// axes, and a cell is one tile height long.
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
    with_size(Element::new("object").with("gid", gid), size)
        .with("x", down + across)
        .with("y", down - across)
}

/// Returns the terrain whose tile layer holds the tiles of `terrain`. The tiles of an opaque
/// terrain already show the terrain beneath it, so they go on that terrain's layer. That holds only
/// if the opaque art is drawn for `tiling`, and the terrain beneath uses that tileset too.
fn layer_terrain(manifest: &Manifest, terrain: TerrainId, tiling: Tiling) -> TerrainId {
    for layer in manifest.layers_downward(terrain) {
        let beneath = manifest.layers_downward(layer).nth(1);
        let has_own_layer = manifest.terrains[layer].opaque != Some(tiling)
            || beneath.is_none_or(|lower| manifest.terrains[lower].tiling != tiling);
        if has_own_layer {
            return layer;
        }
    }
    terrain
}
