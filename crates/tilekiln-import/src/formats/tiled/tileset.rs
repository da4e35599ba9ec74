//! Reads a Tiled tileset.

use tilekiln_runtime::{CanvasRect, Offset, Size};

use super::Parsed;
use super::node::Node;
use crate::documents::{
    Image, ObjectDocument, SheetCut, TileDocument, TilesetDocument, WangKind, WangSet,
};
use crate::rules::unsupported_map;

/// The largest size, margin or offset of a tile or an image, in pixels.
pub const MAX_SIDE: i32 = 16_384;

impl Image {
    /// Reads the `<image>` of a tileset, a tile or a layer. `None` if there is none, or it has no
    /// path.
    pub fn read_child_of(parent: &Node) -> Parsed<Option<Self>> {
        let Some(node) = parent.child("image") else { return Ok(None) };
        if node.child("data").is_some() {
            return Err(unsupported_map::embedded_image().on_line(node.line));
        }
        let image = Self {
            source: node.get_or_empty("source"),
            line: node.line,
            width: node.parsed("width")?.filter(|width| (1..=MAX_SIDE).contains(width)),
            height: node.parsed("height")?.filter(|height| (1..=MAX_SIDE).contains(height)),
            colour_key: node.colour("trans")?.map(|[red, green, blue, _]| [red, green, blue]),
        };
        Ok(Some(image).filter(|image| !image.source.is_empty()))
    }
}

pub fn read(node: &Node) -> Parsed<TilesetDocument> {
    let shift = |key| {
        node.child("tileoffset")
            .map_or(Ok(0), |offset| offset.integer(key, -MAX_SIDE..=MAX_SIDE, Some(0)))
    };
    let (wang_sets, old_sets): (Vec<_>, Vec<_>) =
        node.children_named("wangset").partition(|set| set.child("wangcolor").is_some());
    let mut ignored = Vec::new();
    if node.get("tilerendersize") == Some("grid") {
        ignored.push("tiles that are stretched to the grid".into());
    }
    if old_sets.iter().any(|set| set.child("wangtile").is_some()) {
        ignored.push("Wang sets of a Tiled before 1.5".into());
    }
    let sheet = match Image::read_child_of(node)? {
        Some(image) => Some((image, read_sheet_cut(node)?)),
        None => None,
    };
    Ok(TilesetDocument {
        name: node.get_or_empty("name"),
        line: node.line,
        sheet,
        offset: Offset::new(shift("x")?, shift("y")?),
        alignment: node.get("objectalignment").and_then(alignment),
        tiles: node
            .children_named("tile")
            .map(|tile| Ok((tile.required("id")?, read_tile(tile)?)))
            .collect::<Parsed<_>>()?,
        wang_sets: wang_sets
            .into_iter()
            .map(wang_set)
            .chain(old_terrains(node))
            .collect::<Parsed<_>>()?,
        ignored,
    })
}

/// Parses an `objectalignment` into x and y, each 0, 1 or 2 half-sides from the tile's top left.
fn alignment(word: &str) -> Option<[u8; 2]> {
    const ROWS: [[&str; 3]; 3] = [
        ["topleft", "top", "topright"],
        ["left", "center", "right"],
        ["bottomleft", "bottom", "bottomright"],
    ];
    let index = ROWS.as_flattened().iter().position(|&other| other == word)? as u8;
    Some([index % 3, index / 3])
}

fn read_sheet_cut(node: &Node) -> Parsed<SheetCut> {
    let side = |key| node.integer(key, 1..=MAX_SIDE, None);
    let gap = |key| node.integer(key, 0..=MAX_SIDE, Some(0));
    let tile = Size::new(side("tilewidth")?, side("tileheight")?);
    Ok(SheetCut { tile, margin: gap("margin")?, spacing: gap("spacing")? })
}

fn read_tile(node: &Node) -> Parsed<TileDocument> {
    let number = |key| node.integer(key, 0..=MAX_SIDE, Some(0));
    let rect = CanvasRect::from([number("x")?, number("y")?, number("width")?, number("height")?]);
    let frame = |frame: &Node| Ok((frame.required("tileid")?, frame.required("duration")?));
    let shapes =
        node.children_named("objectgroup").flat_map(|group| group.children_named("object"));
    Ok(TileDocument {
        image: Image::read_child_of(node)?,
        rect: Some(rect).filter(|rect| !rect.is_empty()),
        class: node.class().unwrap_or_default(),
        properties: node.properties()?,
        probability: node.number("probability")?,
        frames: node.children_named("frame").map(frame).collect::<Parsed<_>>()?,
        shapes: shapes.map(ObjectDocument::read).collect::<Parsed<_>>()?,
    })
}

fn wang_set(node: &Node) -> Parsed<WangSet> {
    let colours =
        Vec::from_iter(node.children_named("wangcolor").map(|colour| colour.get_or_empty("name")));
    let kind = match node.get("type") {
        Some("corner") => WangKind::Corner,
        Some("edge") => WangKind::Edge,
        _ => WangKind::Mixed,
    };
    let mut tiles = Vec::new();
    for tile in node.children_named("wangtile") {
        let id = tile.required("tileid")?;
        let Some(wang_id) = wang_id(tile, colours.len()) else {
            return Err(tile.error("its `wangid` is not eight of the set's colours"));
        };
        tiles.push((id, wang_id));
    }
    Ok(WangSet { name: node.get_or_empty("name"), kind, colours, tiles })
}

/// Parses a tile's `wangid`. `None` unless it is eight numbers from 0 to `colour_count`.
fn wang_id(tile: &Node, colour_count: usize) -> Option<[u8; 8]> {
    let mut numbers = Vec::new();
    for text in tile.get("wangid").unwrap_or_default().split(',') {
        let number: u8 = text.trim().parse().ok()?;
        if usize::from(number) > colour_count {
            return None;
        }
        numbers.push(number);
    }
    numbers.try_into().ok()
}

/// Converts the terrains of Tiled before 1.5 to a Wang set. `None` if there are none. In that
/// format, a tile lists the terrain index (from 0) of each of its corners, row by row.
fn old_terrains(node: &Node) -> Option<Parsed<WangSet>> {
    let colours =
        Vec::from_iter(node.children_named("terrain").map(|terrain| terrain.get_or_empty("name")));
    if colours.is_empty() {
        return None;
    }
    let tiles = node
        .children_named("tile")
        .filter_map(|tile| old_terrain_tile(tile, colours.len()))
        .collect();
    Some(Ok(WangSet { name: "terrains".into(), kind: WangKind::Corner, colours, tiles }))
}

/// Returns a tile's id, and its old `terrain` attribute as a Wang id. `None` if the tile has no
/// valid id, or does not list four corners.
fn old_terrain_tile(tile: &Node, colour_count: usize) -> Option<(u32, [u8; 8])> {
    let colour = |text: &str| {
        text.parse::<u8>().ok().filter(|&index| usize::from(index) < colour_count)?.checked_add(1)
    };
    let corners =
        Vec::from_iter(tile.get("terrain")?.split(',').map(|text| colour(text).unwrap_or(0)));
    let [top_left, top_right, bottom_left, bottom_right] = corners.try_into().ok()?;
    let id = tile.parsed("id").ok()??;
    Some((id, [0, top_right, 0, bottom_right, 0, bottom_left, 0, top_left]))
}
