//! Reads a level of an LDtk project: its background, and its layers from the bottom up.

use std::hash::Hash;

use serde_json::{Value, json};
use tilekiln_model::catalog::MapCells;
use tilekiln_runtime::map::RenderOrder;
use tilekiln_runtime::{CanvasRect, Cell, MapSize, Offset, ScreenPoint, ScreenRect, Size};

use super::definitions::{Definitions, LayerKind, MAX_TILE_SIDE};
use super::entities::{self, Addresses, plain};
use super::stacking::Stack;
use super::tilesets::Tilesets;
use crate::documents::{
    Gid, GridValue, Ignored, Image, LayerContent, LayerDocument, Level, MapDocument, UsedTile,
};
use crate::formats::map_files::{MAX_SIDE, ReadMap, check_cell_count};
use crate::formats::tree::{Node, Parsed};
use crate::rules::unreadable_map;

/// The largest side of a level, and the furthest that anything on it may be from its corner, in pixels.
const MAX_PIXELS: i32 = 1 << 18;
/// The most tiles that one layer may stack on one another.
const MAX_STACK: usize = 256;

/// A level while it is being read.
struct Reader<'a> {
    size: MapSize,
    /// The side of a cell, in pixels.
    side: i32,
    tilesets: Tilesets<'a>,
    layers: Vec<LayerDocument>,
    cells: MapCells,
    /// How many cells the project's layers have had so far.
    cell_count: &'a mut usize,
    ignored: Vec<Ignored>,
}

/// A level's size in pixels.
pub fn size_of(level: &Node) -> Parsed<Size> {
    Ok(Size::new(
        level.integer("pxWid", 1..=MAX_PIXELS, None)?,
        level.integer("pxHei", 1..=MAX_PIXELS, None)?,
    ))
}

pub fn read(
    node: &Node,
    level: Level,
    definitions: &Definitions,
    addresses: &Addresses,
    cell_count: &mut usize,
) -> Parsed<ReadMap> {
    let (grid, pixels) = (definitions.grid, size_of(node)?);
    let side = grid.tile.width;
    let size = MapSize::new((pixels.width + side - 1) / side, (pixels.height + side - 1) / side);
    if size.width.max(size.height) > MAX_SIDE {
        return Err(unreadable_map::on_line(
            node.line,
            format!("it is over {MAX_SIDE} cells long, the limit"),
            "split it into several levels",
        ));
    }
    let tilesets = Tilesets::new(definitions);
    let mut reader = Reader {
        size,
        side,
        tilesets,
        layers: Vec::new(),
        cells: Vec::new(),
        cell_count,
        ignored: Vec::new(),
    };
    reader.read_background(node)?;

    // LDtk lists the top layer first.
    let (mut layers, mut next_id) = (Vec::new(), 1);
    for layer in node.child("layerInstances").ok_or_else(|| node.lacks("layerInstances"))?.items() {
        layers.push((layer, next_id));
        next_id += layer.list("entityInstances").count() as u32;
    }
    let undefined = LayerKind::default();
    for (layer, first_id) in layers.into_iter().rev() {
        let kind = definitions.layers.get(&layer.required("layerDefUid")?).unwrap_or(&undefined);
        reader.read_layer(layer, kind, first_id, addresses)?;
    }

    let mut properties = entities::fields(node, addresses)?;
    properties.0.insert("__iid".into(), plain(&json!(node.get("iid"))));
    properties
        .0
        .insert("__depth".into(), plain(&json!(node.parsed::<i32>("worldDepth")?.unwrap_or(0))));
    if let Some(neighbours) = node.child("__neighbours").map(Node::accept_all) {
        properties.0.insert(
            "__neighbours".into(),
            plain(&serde_json::from_str::<Value>(&neighbours.text).unwrap_or_default()),
        );
    }
    let Reader { tilesets, layers, cells, ignored, .. } = reader;
    let document = MapDocument {
        line: node.line,
        grid,
        stagger: None,
        floors: Some(ScreenRect::new(ScreenPoint::new(-side / 2, -side / 2), pixels)),
        level: Some(level),
        origin: Cell::new(0, 0),
        size,
        stated_rows: size.height,
        order: RenderOrder::default(),
        background: node.colour("__bgColor")?,
        parallax_origin: [0.0; 2],
        class: String::new(),
        properties,
        tilesets: tilesets.entries,
        layers,
        ignored,
    };
    Ok((document, cells))
}

impl Reader<'_> {
    /// A tile of this height with its top left at an offset from its cell's. Tiled would put its bottom
    /// on the cell's.
    fn placed(&self, gid: Gid, height: i32, offset: Offset) -> UsedTile {
        UsedTile { gid, shift: offset + Offset::new(0, height - self.side) }
    }

    /// Adds the level's background image as a layer. LDtk crops and scales it by fractions of a pixel,
    /// which are rounded here.
    fn read_background(&mut self, level: &Node) -> Parsed<()> {
        let repeats = level.get("bgPos") == Some("Repeat");
        let (source, Some(place)) = (level.get("bgRelPath"), level.child("__bgPos")) else {
            return Ok(());
        };
        let (corner, scale, crop): ([f64; 2], [f64; 2], [f64; 4]) =
            (place.json("topLeftPx")?, place.json("scale")?, place.json("cropRect")?);
        let whole = |pixels: f64, least: i32| (pixels.round() as i32).clamp(least, 16_384);
        let rect = CanvasRect::from([
            whole(crop[0].floor(), 0),
            whole(crop[1].floor(), 0),
            whole(crop[2], 1),
            whole(crop[3], 1),
        ]);
        let size = Size::new(whole(crop[2] * scale[0], 1), whole(crop[3] * scale[1], 1));
        let source = source.ok_or_else(|| level.lacks("bgRelPath"))?.into();
        let image = Image { source, line: place.line, width: None, height: None, colour_key: None };

        let gid = self.tilesets.stretched(image, rect, size);
        let corner = Offset::from(
            corner.map(|pixels| (pixels.round() as i32).clamp(-MAX_PIXELS, MAX_PIXELS)),
        );
        let content = LayerContent::Backdrop(self.placed(gid, size.height, corner));
        self.layers.push(LayerDocument {
            repeat: [repeats; 2],
            ..LayerDocument::new("__background", place.line, content)
        });
        Ok(())
    }

    fn read_layer(
        &mut self,
        node: &Node,
        kind: &LayerKind,
        first_id: u32,
        addresses: &Addresses,
    ) -> Parsed<()> {
        let mut layer = LayerDocument {
            class: node.get_or_empty("__type"),
            is_hidden: node.flag("visible") == Some(false),
            offset: node.pair(["__pxTotalOffsetX", "__pxTotalOffsetY"], 0.0)?,
            tint: [1.0, 1.0, 1.0, node.number("__opacity")?.unwrap_or(1.0).clamp(0.0, 1.0)],
            parallax: kind.parallax.unwrap_or([1.0; 2]),
            ..LayerDocument::new(
                &node.required::<String>("__identifier")?,
                node.line,
                LayerContent::Image(None),
            )
        };
        let (values, tiles) = (self.read_values(node, kind)?, self.read_tiles(node)?);
        let mut objects = Vec::new();
        for (entity, id) in node.list("entityInstances").zip(first_id..) {
            objects.push(entities::read(entity, id, &mut self.tilesets, addresses)?);
        }
        match &*layer.class {
            "Entities" => {
                self.layers.push(LayerDocument {
                    content: LayerContent::Objects { objects, is_top_down: false },
                    ..layer
                });
                return Ok(());
            }
            "IntGrid" => {
                let content = |used: Vec<(GridValue, Cell)>| {
                    LayerContent::Values(used.into_iter().map(|(value, _)| value).collect())
                };
                self.add_sheets(node, &layer, &values, content)?;
                if tiles.sheets.is_empty() {
                    return Ok(());
                }
                layer.name += "/tiles";
            }
            _ => {}
        }
        self.add_sheets(node, &layer, &tiles, LayerContent::Tiles)
    }

    fn read_values(&self, layer: &Node, kind: &LayerKind) -> Parsed<Stack<GridValue>> {
        let side = layer.integer("__gridSize", 1..=MAX_TILE_SIDE, None)?;
        let columns = layer.integer("__cWid", 1..=MAX_PIXELS / side + 1, None)?;
        let rows = layer.integer("__cHei", 1..=MAX_PIXELS / side + 1, None)?;
        let values: Vec<i32> = layer.json("intGridCsv")?;
        if !values.is_empty() && values.len() != columns as usize * rows as usize {
            return Err(layer.error(format!(
                "this layer has {} values, and not {columns}×{rows}",
                values.len()
            )));
        }
        let (mut stack, square) = (Stack::new(self.size, self.side), Size::new(side, side));
        for (cell, value) in
            MapSize::new(columns, rows).rows().zip(values).filter(|&(_, value)| value != 0)
        {
            let name = kind.value_names.get(&value).cloned().unwrap_or_default();
            stack.add(
                ScreenRect::new(ScreenPoint::new(cell.x * side, cell.y * side), square),
                1.0,
                |offset| {
                    let corner = ScreenPoint::new(-self.side / 2, -self.side / 2) + offset;
                    GridValue { value, name, frame: ScreenRect::new(corner, square) }
                },
            );
            check_stack(layer, &stack)?;
        }
        Ok(stack)
    }

    fn read_tiles(&mut self, layer: &Node) -> Parsed<Stack<UsedTile>> {
        let (mut stack, uid) = (Stack::new(self.size, self.side), layer.parsed("__tilesetDefUid")?);
        let mut tiles = layer.list("autoLayerTiles").chain(layer.list("gridTiles")).peekable();
        let Some((uid, sheet)) = uid.and_then(|uid| Some((uid, self.tilesets.sheet(uid)?))) else {
            if tiles.peek().is_some() {
                self.ignored.push(Ignored {
                    line: layer.line,
                    what: "a layer of tiles whose tileset has no image file".into(),
                });
            }
            tiles.for_each(|tile| _ = tile.accept_all());
            return Ok(stack);
        };
        for tile in tiles {
            let point = |key| {
                let point = tile.json::<[i32; 2]>(key)?;
                if point.iter().all(|pixels| pixels.unsigned_abs() <= MAX_PIXELS as u32) {
                    Ok(point)
                } else {
                    Err(tile.invalid_attribute(key))
                }
            };
            let (whole, flips) = (sheet.cut.tile, tile.integer("f", 0..=3, Some(0))?);
            let (gid, size) = self
                .tilesets
                .tile(uid, CanvasRect::new(point("src")?.into(), whole))
                .ok_or_else(|| tile.error("this tile is outside its tileset's image"))?;
            let (horizontal, vertical) = (flips & 1 != 0, flips & 2 != 0);
            // A tile that the image cuts short is flipped within its whole square.
            let inset = Offset::new(
                i32::from(horizontal) * (whole.width - size.width),
                i32::from(vertical) * (whole.height - size.height),
            );
            let rect = ScreenRect::new(ScreenPoint::from(point("px")?) + inset, size);
            let alpha = tile.number("a")?.unwrap_or(1.0).clamp(0.0, 1.0);
            stack.add(rect, alpha, |offset| {
                self.placed(gid.flipped(horizontal, vertical), size.height, offset)
            });
            check_stack(layer, &stack)?;
        }
        Ok(stack)
    }

    /// Adds a layer for each sheet of a stack, or an empty one if it has none. The second is named
    /// `NAME#2`, and so on.
    fn add_sheets<T: Clone + Eq + Hash>(
        &mut self,
        node: &Node,
        layer: &LayerDocument,
        stack: &Stack<T>,
        content: impl Fn(Vec<(T, Cell)>) -> LayerContent,
    ) -> Parsed<()> {
        let area = self.size.width as usize * self.size.height as usize;
        *self.cell_count += area * stack.sheets.len().max(1);
        check_cell_count(node, *self.cell_count)?;
        if stack.sheets.is_empty() {
            self.layers.push(LayerDocument { content: content(Vec::new()), ..layer.clone() });
            self.cells.push(vec![0; area]);
        }
        for (sheet, number) in stack.sheets.iter().zip(1..) {
            let mut added = LayerDocument { content: content(sheet.used.clone()), ..layer.clone() };
            added.tint[3] *= sheet.alpha;
            if number > 1 {
                added.name += &format!("#{number}");
            }
            self.layers.push(added);
            self.cells.push(sheet.rows(self.size));
        }
        Ok(())
    }
}

fn check_stack<T>(layer: &Node, stack: &Stack<T>) -> Parsed<()> {
    if stack.sheets.len() <= MAX_STACK {
        return Ok(());
    }
    let cause = format!("this layer has over {MAX_STACK} tiles on one cell, the limit");
    Err(unreadable_map::on_line(
        layer.line,
        cause,
        "give its rules `break on match`, or give it a coarser grid",
    ))
}
