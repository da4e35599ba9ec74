//! What a map's file says, but for its cells.

use serde::{Deserialize, Serialize};
use tilekiln_runtime::map::RenderOrder;
use tilekiln_runtime::{Cell, Grid, MapSize, Shape, Size};

use super::layers::{self, LayerContent, LayerDocument};
use super::node::{Node, Properties};
use super::{Fault, Parsed, TilesetDocument, cells, tileset};
use crate::model::MapCells;

#[derive(Serialize, Deserialize)]
pub struct MapDocument {
    pub line: usize,
    pub shape: Shape,
    pub tile: Size,
    pub origin: Cell,
    pub size: MapSize,
    /// The height that it states, by which Tiled places the pictures of image layers.
    pub stated_rows: i32,
    pub order: RenderOrder,
    pub background: Option<[u8; 4]>,
    pub parallax_origin: [f64; 2],
    pub class: String,
    pub properties: Properties,
    /// In order of their first numbers.
    pub tilesets: Vec<TilesetEntry>,
    /// From the bottom up.
    pub layers: Vec<LayerDocument>,
}

#[derive(Serialize, Deserialize)]
pub struct TilesetEntry {
    pub first_gid: u32,
    pub line: usize,
    pub source: TilesetSource,
}

#[derive(Serialize, Deserialize)]
pub enum TilesetSource {
    /// From the folder of the file that names it.
    File(String),
    Embedded(Box<TilesetDocument>),
}

impl MapDocument {
    pub fn is_on(&self, grid: Grid) -> bool {
        (self.shape, self.tile) == (grid.shape, grid.tile)
    }
}

pub fn read(map: &Node) -> Parsed<(MapDocument, MapCells)> {
    let shape = match map.get("orientation").unwrap_or("orthogonal") {
        "orthogonal" => Shape::Square,
        "isometric" => Shape::Isometric,
        other => {
            let cause =
                format!("it is {other}, and only isometric and orthogonal maps are supported");
            let fault =
                Fault::at(map.line, cause, "narrow the `match` of `[[maps]]` to leave it out");
            return Err(Fault { is_unsupported: true, ..fault });
        }
    };
    let side = |key| map.whole(key, 1..=tileset::MAX_SIDE, None);
    let tile = Size::new(side("tilewidth")?, side("tileheight")?);

    if tile.width % 2 != 0 || tile.height % 2 != 0 {
        let cause = format!("its tiles are {tile} px, and only even sides are supported");
        let fault = Fault::at(
            map.line,
            cause,
            "redraw its tiles with even sides, or narrow the `match` of `[[maps]]` to leave it out",
        );
        return Err(Fault { is_unsupported: true, ..fault });
    }
    let (mut layers, tile_layers) = layers::read(map)?;
    let (extent, indexed) = cells::read(map, &tile_layers)?;
    let lists = layers.iter_mut().filter_map(|layer| match &mut layer.content {
        LayerContent::Tiles(used) => Some(used),
        _ => None,
    });
    let cells = lists.zip(indexed).map(|(list, indexed)| {
        *list = indexed.used;
        indexed.cells
    });
    let cells = cells.collect();

    let document = MapDocument {
        line: map.line,
        shape,
        tile,
        origin: extent.origin,
        size: extent.size,
        stated_rows: map.whole("height", 0..=100_000, Some(0))?,
        order: match map.get("renderorder") {
            Some("right-up") => RenderOrder::RightUp,
            Some("left-down") => RenderOrder::LeftDown,
            Some("left-up") => RenderOrder::LeftUp,
            _ => RenderOrder::RightDown,
        },
        background: map.colour("backgroundcolor")?,
        parallax_origin: map.pair(["parallaxoriginx", "parallaxoriginy"], 0.0)?,
        class: map.text_of("class"),
        properties: map.properties()?,
        tilesets: tilesets(map)?,
        layers,
    };
    Ok((document, cells))
}

/// Those of a map or of a template.
pub fn tilesets(parent: &Node) -> Parsed<Vec<TilesetEntry>> {
    let entry = |node: &Node| {
        let source = match node.get("source") {
            Some(path) => TilesetSource::File(path.into()),
            None => TilesetSource::Embedded(tileset::read(node)?.into()),
        };
        Ok(TilesetEntry { first_gid: node.required("firstgid")?, line: node.line, source })
    };
    let mut entries = parent.all("tileset").map(entry).collect::<Parsed<Vec<_>>>()?;
    entries.sort_by_key(|entry| entry.first_gid);
    Ok(entries)
}
