//! Reads a Tiled tileset.

use tilekiln_runtime::{CanvasRect, Offset, Size};

use super::Parsed;
use super::node::Node;
use crate::documents::{
    Image, ObjectDocument, SheetCut, TileDocument, TilesetDocument, WangKind, WangSet,
};
use crate::rules::unsupported_map;

pub const MAX_SIDE: i32 = 16_384;

impl Image {
    /// The one that a tileset, a tile or a layer has, if it has one.
    pub fn within(parent: &Node) -> Parsed<Option<Self>> {
        let Some(node) = parent.child("image") else { return Ok(None) };
        if node.child("data").is_some() {
            return Err(unsupported_map::embedded_image().on_line(node.line));
        }
        let image = Self {
            source: node.text_of("source"),
            line: node.line,
            width: node.parsed("width")?.filter(|width| (1..=MAX_SIDE).contains(width)),
            height: node.parsed("height")?.filter(|height| (1..=MAX_SIDE).contains(height)),
            colour_key: node.colour("trans")?.map(|[red, green, blue, _]| [red, green, blue]),
        };
        Ok(Some(image).filter(|image| !image.source.is_empty()))
    }
}

pub fn read(node: &Node) -> Parsed<TilesetDocument> {
    let cut = || {
        let (side, gap) = (
            |key| node.whole(key, 1..=MAX_SIDE, None),
            |key| node.whole(key, 0..=MAX_SIDE, Some(0)),
        );
        let tile = Size::new(side("tilewidth")?, side("tileheight")?);
        Ok(SheetCut { tile, margin: gap("margin")?, spacing: gap("spacing")? })
    };
    let shift = |key| {
        node.child("tileoffset")
            .map_or(Ok(0), |offset| offset.whole(key, -MAX_SIDE..=MAX_SIDE, Some(0)))
    };
    let (wang_sets, old_sets): (Vec<_>, Vec<_>) =
        node.all("wangset").partition(|set| set.child("wangcolor").is_some());
    let ignored = [
        (node.get("tilerendersize") == Some("grid"), "tiles that are stretched to the grid"),
        (
            old_sets.iter().any(|set| set.child("wangtile").is_some()),
            "Wang sets of a Tiled before 1.5",
        ),
    ];
    Ok(TilesetDocument {
        name: node.text_of("name"),
        line: node.line,
        sheet: Image::within(node)?.map(|image| Ok((image, cut()?))).transpose()?,
        offset: Offset::new(shift("x")?, shift("y")?),
        alignment: node.get("objectalignment").and_then(alignment),
        tiles: node
            .all("tile")
            .map(|tile| Ok((tile.required("id")?, read_tile(tile)?)))
            .collect::<Parsed<_>>()?,
        wang_sets: wang_sets
            .into_iter()
            .map(wang_set)
            .chain(old_terrains(node))
            .collect::<Parsed<_>>()?,
        ignored: ignored.into_iter().filter(|(has, _)| *has).map(|(_, what)| what.into()).collect(),
    })
}

fn alignment(word: &str) -> Option<[u8; 2]> {
    const ROWS: [[&str; 3]; 3] = [
        ["topleft", "top", "topright"],
        ["left", "center", "right"],
        ["bottomleft", "bottom", "bottomright"],
    ];
    let place = ROWS.as_flattened().iter().position(|&other| other == word)? as u8;
    Some([place % 3, place / 3])
}

fn read_tile(node: &Node) -> Parsed<TileDocument> {
    let number = |key| node.whole(key, 0..=MAX_SIDE, Some(0));
    let rect = CanvasRect::from([number("x")?, number("y")?, number("width")?, number("height")?]);
    let frame = |frame: &Node| Ok((frame.required("tileid")?, frame.required("duration")?));
    let shapes = node.all("objectgroup").flat_map(|group| group.all("object"));
    Ok(TileDocument {
        image: Image::within(node)?,
        rect: Some(rect).filter(|rect| !rect.is_empty()),
        class: node.class().unwrap_or_default(),
        properties: node.properties()?,
        probability: node.number("probability")?,
        frames: node.all("frame").map(frame).collect::<Parsed<_>>()?,
        shapes: shapes.map(ObjectDocument::read).collect::<Parsed<_>>()?,
    })
}

fn wang_set(node: &Node) -> Parsed<WangSet> {
    let colours = Vec::from_iter(node.all("wangcolor").map(|colour| colour.text_of("name")));
    let tile = |tile: &Node| {
        let numbers = tile
            .get("wangid")
            .unwrap_or_default()
            .split(',')
            .map(|number| number.trim().parse().ok());
        let known = numbers
            .map(|number| number.filter(|&number: &u8| usize::from(number) <= colours.len()));
        let wang_id = known.collect::<Option<Vec<_>>>().and_then(|all| all.try_into().ok());
        Ok((
            tile.required("tileid")?,
            wang_id.ok_or_else(|| tile.fault("its `wangid` is not eight of the set's colours"))?,
        ))
    };
    let kind = match node.get("type") {
        Some("corner") => WangKind::Corner,
        Some("edge") => WangKind::Edge,
        _ => WangKind::Mixed,
    };
    let tiles = node.all("wangtile").map(tile).collect::<Parsed<_>>()?;
    Ok(WangSet { name: node.text_of("name"), kind, colours, tiles })
}

/// Before 1.5, a tile named the terrain of each corner, row by row and from 0.
fn old_terrains(node: &Node) -> Option<Parsed<WangSet>> {
    let colours = Vec::from_iter(node.all("terrain").map(|terrain| terrain.text_of("name")));
    let tile = |tile: &Node| {
        let colour = |number: &str| {
            number.parse::<u8>().ok().filter(|&at| usize::from(at) < colours.len())?.checked_add(1)
        };
        let corners = Vec::from_iter(
            tile.get("terrain")?.split(',').map(|number| colour(number).unwrap_or(0)),
        );
        let [top_left, top_right, bottom_left, bottom_right] = corners.try_into().ok()?;
        Some((
            tile.parsed("id").ok()??,
            [0, top_right, 0, bottom_right, 0, bottom_left, 0, top_left],
        ))
    };
    let tiles = Vec::from_iter(node.all("tile").filter_map(tile));
    (!colours.is_empty())
        .then(|| Ok(WangSet { name: "terrains".into(), kind: WangKind::Corner, colours, tiles }))
}
