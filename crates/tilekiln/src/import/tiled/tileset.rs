//! What a tileset says: how its image is cut, and what is known of each tile.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tilekiln_runtime::{CanvasPoint, CanvasRect, MapSize, Offset, Size};

use super::node::{Node, Properties};
use super::{Fault, ObjectDocument, Parsed};

pub const MAX_SIDE: i32 = 16_384;

#[derive(Clone, Serialize, Deserialize)]
pub struct TilesetDocument {
    pub name: String,
    pub line: usize,
    /// None for a collection of images.
    pub sheet: Option<(Image, SheetCut)>,
    pub offset: Offset,
    /// Where on a tile an object's point is, in halves of its sides, if it says.
    pub alignment: Option<[u8; 2]>,
    /// Those that it says anything of.
    pub tiles: BTreeMap<u32, TileDocument>,
    pub wang_sets: Vec<WangSet>,
    /// What it has that is not supported.
    pub ignored: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Image {
    /// From the folder of the file that names it.
    pub source: String,
    pub line: usize,
    /// Its width and its height when the file was saved.
    pub width: Option<i32>,
    pub height: Option<i32>,
    /// The colour that stands for clear.
    pub colour_key: Option<[u8; 3]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SheetCut {
    pub tile: Size,
    pub margin: i32,
    pub spacing: i32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TileDocument {
    /// Its own, in a collection.
    pub image: Option<Image>,
    /// The part of that image which it is.
    pub rect: Option<CanvasRect>,
    pub class: String,
    pub properties: Properties,
    pub probability: Option<f64>,
    /// Each frame's tile, and how many milliseconds it lasts.
    pub frames: Vec<(u32, u32)>,
    pub shapes: Vec<ObjectDocument>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct WangSet {
    pub name: String,
    pub kind: WangKind,
    pub colours: Vec<String>,
    /// Each tile, with its colours clockwise from the top edge: a place in `colours` from 1, or 0.
    pub tiles: Vec<(u32, [u8; 8])>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum WangKind {
    Corner,
    Edge,
    Mixed,
}

impl TilesetDocument {
    /// Its sheet, or those of its tiles.
    pub fn images(&self) -> impl Iterator<Item = &Image> {
        let own = self.tiles.values().filter_map(|tile| tile.image.as_ref());
        self.sheet.iter().map(|(image, _)| image).chain(own)
    }
}

impl SheetCut {
    /// The margin need not follow the last column or row.
    pub fn cells(self, image: Size) -> MapSize {
        let count = |side: i32, tile: i32| {
            ((side - self.margin + self.spacing) / (tile + self.spacing)).max(0)
        };
        MapSize::new(count(image.width, self.tile.width), count(image.height, self.tile.height))
    }

    /// `None` past the last tile.
    pub fn rect(self, id: u32, image: Size) -> Option<CanvasRect> {
        let (cells, id) = (self.cells(image), i32::try_from(id).ok()?);
        let row = id.checked_div(cells.width).filter(|&row| row < cells.height)?;
        let start = |place: i32, tile: i32| self.margin + place * (tile + self.spacing);
        Some(CanvasRect::new(
            CanvasPoint::new(
                start(id % cells.width, self.tile.width),
                start(row, self.tile.height),
            ),
            self.tile,
        ))
    }
}

impl Image {
    /// The one that a tileset, a tile or a layer has, if it has one.
    pub fn within(parent: &Node) -> Parsed<Option<Self>> {
        let Some(node) = parent.child("image") else { return Ok(None) };
        if node.child("data").is_some() {
            let fault = Fault::at(
                node.line,
                "its image is embedded in it",
                "save the image as a PNG, and name that",
            );
            return Err(Fault { is_unsupported: true, ..fault });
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
