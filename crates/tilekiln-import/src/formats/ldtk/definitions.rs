//! Reads what an LDtk project defines for all its levels: its tilesets, and its kinds of layer.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;
use tilekiln_core::tally::commonest;
use tilekiln_runtime::{Grid, Size};

use crate::documents::{Image, Property, SheetCut, TileDocument, TilesetDocument};
use crate::formats::tree::{Node, Parsed};

/// The largest side of a tile or of a layer's cell, in pixels.
pub const MAX_TILE_SIDE: i32 = 2048;

/// The number by which LDtk refers to a definition.
pub type Uid = i64;

pub struct Definitions {
    /// The grid that most layers of tiles have.
    pub grid: Grid,
    /// A tileset is `None` if it has no image file, as LDtk's own icons do not.
    pub tilesets: HashMap<Uid, Option<Sheet>>,
    pub layers: HashMap<Uid, LayerKind>,
}

pub struct Sheet {
    pub document: TilesetDocument,
    pub image: Image,
    pub size: Size,
    pub cut: SheetCut,
}

#[derive(Default)]
pub struct LayerKind {
    /// How fast the layer scrolls with the camera, as in Tiled.
    pub parallax: Option<[f64; 2]>,
    /// The name of each value of an int grid.
    pub value_names: HashMap<i32, String>,
}

impl Definitions {
    /// The rest of the definitions is for the editor, or is repeated where it is used.
    pub fn read(project: &Node) -> Parsed<Self> {
        let definitions =
            project.child("defs").ok_or_else(|| project.error("it has no `defs`"))?.accept_all();
        let mut tilesets = HashMap::new();
        for tileset in definitions.list("tilesets") {
            tilesets.insert(tileset.required("uid")?, read_sheet(tileset)?);
        }
        let (mut layers, mut sides) = (HashMap::new(), Vec::new());
        for layer in definitions.list("layers") {
            let factors = layer.pair(["parallaxFactorX", "parallaxFactorY"], 0.0)?;
            let mut value_names = HashMap::new();
            for value in layer.list("intGridValues") {
                value_names.insert(value.required("value")?, value.get_or_empty("identifier"));
            }
            layers.insert(
                layer.required("uid")?,
                LayerKind { parallax: Some(factors.map(|factor| 1.0 - factor)), value_names },
            );
            if layer.get("tilesetDefUid").or(layer.get("autoTilesetDefUid")).is_some() {
                sides.push(layer.integer("gridSize", 1..=MAX_TILE_SIDE, None)?);
            }
        }
        let default = project.integer("defaultGridSize", 1..=MAX_TILE_SIDE, Some(16))?;
        let commonest = commonest(sides.into_iter());
        let side = commonest
            .iter()
            .find(|&&side| side == default)
            .or(commonest.first())
            .map_or(default, |&side| side)
            .max(2);
        Ok(Self { grid: Grid::square(Size::new(side, side)), tilesets, layers })
    }
}

fn read_sheet(tileset: &Node) -> Parsed<Option<Sheet>> {
    let Some(source) = tileset.get("relPath") else { return Ok(None) };
    let pixels = |key, least| tileset.integer(key, least..=16_384, Some(least));
    let (size, side) = (
        Size::new(pixels("pxWid", 0)?, pixels("pxHei", 0)?),
        tileset.integer("tileGridSize", 1..=MAX_TILE_SIDE, None)?,
    );
    let cut = SheetCut {
        tile: Size::new(side, side),
        margin: pixels("padding", 0)?,
        spacing: pixels("spacing", 0)?,
    };
    let image = Image {
        source: source.into(),
        line: tileset.line,
        width: Some(size.width),
        height: Some(size.height),
        colour_key: None,
    };

    // LDtk also numbers a last column of tiles that the image cuts short.
    let whole_columns = cut.cells(size).width.unsigned_abs();
    let columns = tileset.parsed::<u32>("__cWid")?.unwrap_or(whole_columns).max(1);
    let our_id = |id: u32| {
        (id % columns < whole_columns)
            .then(|| (id / columns).saturating_mul(whole_columns).saturating_add(id % columns))
    };
    let mut tags = BTreeMap::<u32, Vec<String>>::new();
    for tag in tileset.list("enumTags") {
        for id in tag.json::<Vec<u32>>("tileIds")?.into_iter().filter_map(our_id) {
            tags.entry(id).or_default().push(tag.get_or_empty("enumValueId"));
        }
    }
    let mut tiles = BTreeMap::<u32, TileDocument>::new();
    let mut set = |id, key: &str, value: Value| {
        tiles
            .entry(id)
            .or_default()
            .properties
            .0
            .insert(key.into(), Property::Plain(value.to_string()));
    };
    tags.into_iter().for_each(|(id, tags)| set(id, "tags", tags.into()));
    for data in tileset.list("customData") {
        if let Some(id) = our_id(data.required("tileId")?) {
            set(id, "data", data.get_or_empty("data").into());
        }
    }
    let document = TilesetDocument {
        name: tileset.get_or_empty("identifier"),
        line: tileset.line,
        sheet: Some((image.clone(), cut)),
        alignment: Some([0, 0]),
        tiles,
        ..TilesetDocument::default()
    };
    Ok(Some(Sheet { document, image, size, cut }))
}
