//! Reads a Tiled map.

use tilekiln_model::catalog::MapCells;
use tilekiln_runtime::map::RenderOrder;

use super::{cells, layers, stagger, tileset};
use crate::documents::{LayerContent, MapDocument, TilesetEntry, TilesetSource};
use crate::formats::tree::{Node, Parsed};

const RENDER_ORDERS: [(&str, RenderOrder); 4] = [
    ("right-down", RenderOrder::RightDown),
    ("right-up", RenderOrder::RightUp),
    ("left-down", RenderOrder::LeftDown),
    ("left-up", RenderOrder::LeftUp),
];

/// Returns the map's document, and the cells of each tile layer, row by row. A cell is 0 if it is
/// empty, and otherwise an index, counted from 1, into its layer's list of distinct tiles.
pub fn read(map: &Node) -> Parsed<(MapDocument, MapCells)> {
    let (grid, stagger) = stagger::read_grid(map)?;
    // An infinite map is as wide as its cells reach, and only an oblique map is skewed.
    map.get("width");
    map.accept_if_one_of("skewx", &["0"]);
    map.accept_if_one_of("skewy", &["0"]);
    let (mut layers, tile_layers) = layers::read(map)?;
    let (stored, mut indexed) = cells::read(map, &tile_layers)?;
    let extent = match stagger {
        Some(rows) => stagger::move_to_grid(map, &mut indexed, stored, grid, rows)?,
        None => stored,
    };
    let used_lists = layers.iter_mut().filter_map(|layer| match &mut layer.content {
        LayerContent::Tiles(used) => Some(used),
        _ => None,
    });
    let mut cells = Vec::new();
    for (used, indexed) in used_lists.zip(indexed) {
        *used = indexed.used;
        cells.push(indexed.cells);
    }

    let document = MapDocument {
        line: map.line,
        grid,
        stagger,
        floors: stagger.map(|rows| stagger::floors(stored, grid, rows)),
        level: None,
        origin: extent.origin,
        size: extent.size,
        stated_rows: map.integer("height", 0..=100_000, Some(0))?,
        order: map.choice("renderorder", &RENDER_ORDERS).unwrap_or_default(),
        background: map.colour("backgroundcolor")?,
        parallax_origin: map.pair(["parallaxoriginx", "parallaxoriginy"], 0.0)?,
        class: map.get_or_empty("class"),
        properties: map.properties()?,
        tilesets: tilesets(map)?,
        layers,
        ignored: Vec::new(),
    };
    Ok((document, cells))
}

/// Reads the tileset entries of a map or a template, sorted by their first global tile id.
pub fn tilesets(parent: &Node) -> Parsed<Vec<TilesetEntry>> {
    let mut entries = Vec::new();
    for node in parent.children_named("tileset") {
        let source = match node.get("source") {
            Some(path) => TilesetSource::File(path.into()),
            None => TilesetSource::Embedded(tileset::read(node)?.into()),
        };
        let first_gid = node.required("firstgid")?;
        entries.push(TilesetEntry { first_gid, line: node.line, source });
    }
    entries.sort_by_key(|entry| entry.first_gid);
    Ok(entries)
}
