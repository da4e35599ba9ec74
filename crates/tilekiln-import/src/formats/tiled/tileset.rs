//! Reads a Tiled tileset.

use tilekiln_runtime::{CanvasRect, Offset, Size};

use super::wang;
use crate::documents::{Image, ObjectDocument, SheetCut, TileDocument, TilesetDocument};
use crate::formats::tree::{Node, Parsed};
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
    node.accept_if_one_of("objectalignment", &["unspecified"]);
    let sheet = match Image::read_child_of(node)? {
        Some(image) => Some((image, read_sheet_cut(node)?)),
        None => None,
    };
    Ok(TilesetDocument {
        name: node.get_or_empty("name"),
        line: node.line,
        sheet,
        offset: Offset::new(shift("x")?, shift("y")?),
        alignment: node.get_if("objectalignment", alignment),
        tiles: node
            .children_named("tile")
            .map(|tile| Ok((tile.required("id")?, read_tile(tile)?)))
            .collect::<Parsed<_>>()?,
        has_no_ids: false,
        wang_sets: wang::read_sets(node)?,
        flips: node.child("transformations").map_or_else(Vec::new, wang::allowed_flips),
        class: node.get_or_empty("class"),
        properties: node.properties()?,
        fills_cells: node.choice("tilerendersize", &[("tile", false), ("grid", true)])
            == Some(true),
        stretched_size: None,
        keeps_proportions: node
            .choice("fillmode", &[("stretch", false), ("preserve-aspect-fit", true)])
            == Some(true),
        shape_grid: node.child("grid").map(shape_grid).transpose()?.flatten(),
    })
}

/// Returns the size of an isometric `<grid>`, or `None` for an orthogonal one.
fn shape_grid(grid: &Node) -> Parsed<Option<Size>> {
    let is_isometric = grid.choice("orientation", &[("orthogonal", false), ("isometric", true)]);
    let side = |key| grid.integer(key, 0..=MAX_SIDE, Some(0));
    let size = Size::new(side("width")?, side("height")?);
    Ok((is_isometric == Some(true) && size.area() > 0).then_some(size))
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
    Ok(TileDocument {
        image: Image::read_child_of(node)?,
        rect: Some(rect).filter(|rect| !rect.is_empty()),
        class: node.class().unwrap_or_default(),
        properties: node.properties()?,
        probability: node.number("probability")?,
        frames: node.children_named("frame").map(frame).collect::<Parsed<_>>()?,
        shapes: node.child("objectgroup").map_or(Ok(Vec::new()), read_shapes)?,
    })
}

/// Reads a tile's collision shapes. The layer that holds them is never drawn.
fn read_shapes(group: &Node) -> Parsed<Vec<ObjectDocument>> {
    for key in ["name", "type", "draworder", "opacity", "visible"] {
        group.get(key);
    }
    group.accept_if_one_of("x", &["0"]);
    group.accept_if_one_of("y", &["0"]);
    // A shape that is a template's instance or a tile is left unread.
    let is_plain = |shape: &&Node| {
        shape.name == "object"
            && !shape.attributes.iter().any(|stated| matches!(&*stated.key, "template" | "gid"))
    };
    group
        .children
        .iter()
        .filter(is_plain)
        .map(|shape| ObjectDocument::read(shape.accept()))
        .collect()
}
