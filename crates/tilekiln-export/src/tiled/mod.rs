//! Tilesets and maps for Tiled.

mod collection;
mod map;
mod properties;
mod xml;

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::error::Result;
use tilekiln_core::store::OutputFile;
use tilekiln_model::config::Export;
use tilekiln_model::ids::{Collection, SheetTile};
use tilekiln_model::stable;
use tilekiln_runtime::{Grid, Offset, ScreenPoint, Shape, Size, SpriteId, Tiling};

use crate::exporter::Exporter;
use crate::rules::{export_refused, reserved_name};
use crate::tile_sheet::{BakedSheet, plain_sprites};
use crate::{Atlas, ExportContext};
use xml::Element;

const VERSION: &str = "1.8";
const TILES: &str = "tiled/tiles";
/// Engines that draw a map from these sheets would filter one tile into the next.
const EXTRUDE: i32 = 1;
const EXTRUDED: &str = "extruded";

pub const EXPORTER: Exporter = Exporter {
    name: Export::TILED,
    reader: "Tiled",
    draws_rotated_sprites: true,
    needs_each_animation_on_one_page: false,
    diagnose: Some(diagnose),
    write,
};

fn diagnose(context: &ExportContext) -> Vec<Diagnostic> {
    let sheets = BakedSheet::all(context);
    let mut diagnostics =
        Vec::from_iter(sheets.iter().filter_map(|sheet| sheet.diagnose(context, TILES, EXTRUDE)));
    let plain = Collection::plain(context.manifest.grid);
    for (_, name, sprite) in plain_sprites(&context.manifest) {
        let taken = properties::taken_key(&sprite.data)
            .map(|key| export_refused::property_taken(name, key));
        let reserved =
            reserved_name::of_path(&format!("tiled/{}", collection::image_path(plain, name)));
        diagnostics.extend(
            taken.into_iter().chain(reserved).map(|diagnostic| context.locate(name, diagnostic)),
        );
    }
    diagnostics
}

fn write(atlas: &Atlas) -> Result<Vec<OutputFile>> {
    let Atlas { manifest, context, .. } = atlas;
    let mut files = collection::write(Collection::plain(manifest.grid), atlas)?;
    let Some(grid) = manifest.grid else { return Ok(files) };
    files.extend(collection::write(Collection::padded(context.catalog, grid), atlas)?);
    let sheets = BakedSheet::all(context);
    for sheet in &sheets {
        // A map may have a copy of a tileset that names the sheet with no extrusion.
        files.extend([
            sheet.picture(atlas, TILES, 0)?,
            sheet.picture(atlas, &format!("tiled/{EXTRUDED}"), EXTRUDE)?,
        ]);
        let path = format!("tiled/{}", sheet_path(sheet));
        files.push(atlas.text(&path, &terrain_tileset(grid, sheet).document())?);
    }
    let tilesets = map::Tilesets::new(context, &sheets);
    for (name, board) in &manifest.boards {
        let map = map::board(manifest, grid, board, &tilesets);
        files.push(atlas.text(&format!("tiled/{name}.tmx"), &map.document())?);
    }
    Ok(files)
}

fn sheet_path(sheet: &BakedSheet) -> String {
    format!("tiles/{}.tsx", sheet.stem)
}

fn tileset(name: &str, tile: Size, count: i32, columns: i32) -> Element {
    (Element::new("tileset").with("version", VERSION).with("name", name))
        .with("tilewidth", tile.width)
        .with("tileheight", tile.height)
        .with("tilecount", count)
        .with("columns", columns)
}

fn orientation(grid: Grid) -> &'static str {
    if grid.shape == Shape::Isometric { "isometric" } else { "orthogonal" }
}

fn grid_element(grid: Grid) -> Element {
    sized(Element::new("grid").with("orientation", orientation(grid)), grid.tile)
}

fn sized(element: Element, size: Size) -> Element {
    element.with("width", size.width).with("height", size.height)
}

/// Tiled puts a tile's bottom left on its cell's. This moves it to a point from the cell's centre.
fn shift_to(grid: Grid, bottom_left: ScreenPoint) -> Offset {
    bottom_left - ScreenPoint::new(-grid.tile.width / 2, grid.half_row())
}

fn tile_offset(grid: Grid, bottom_left: ScreenPoint) -> Element {
    let Offset { x, y } = shift_to(grid, bottom_left);
    Element::new("tileoffset").with("x", x).with("y", y)
}

/// That of each of its tiles, from the centre of the cell.
fn bottom_left(sheet: &BakedSheet) -> ScreenPoint {
    ScreenPoint::new(-sheet.anchor.x, sheet.cell.height - sheet.anchor.y)
}

fn terrain_tileset(grid: Grid, sheet: &BakedSheet) -> Element {
    let image = Element::new("image")
        .with("source", stable::way_up(&sheet_path(sheet)) + &sheet.picture_path(EXTRUDED));
    tileset(&sheet.name, sheet.cell, sheet.columns * sheet.rows, sheet.columns)
        .with("spacing", 2 * EXTRUDE)
        .with("margin", EXTRUDE)
        .holding([
            tile_offset(grid, bottom_left(sheet)),
            grid_element(grid),
            sized(image, sheet.size(EXTRUDE)),
        ])
        .holding(sheet.tiles.iter().filter_map(|tile| terrain_tile(sheet, tile)))
        .holding([Element::new("wangsets").holding([wang_set(sheet)])])
}

/// `None` if there is nothing to say of it.
fn terrain_tile(sheet: &BakedSheet, tile: &SheetTile) -> Option<Element> {
    let frame = |(&(_, ms), frame): (&(SpriteId, u32), i32)| {
        let id = tile.id + frame * sheet.rows_per_frame * sheet.columns;
        Element::new("frame").with("tileid", id).with("duration", ms)
    };
    let frames = sheet.frames_of(tile);
    let animation = Element::new("animation").holding(frames.iter().zip(0..).map(frame));
    let animation = (!frames.is_empty()).then_some(animation);
    let children = Vec::from_iter(properties::of_data(sheet.data()).into_iter().chain(animation));
    let element = Element::new("tile").with("id", tile.id);
    match tile.weight {
        ..=1 => (!children.is_empty()).then(|| element.holding(children)),
        weight => Some(element.with("probability", weight).holding(children)),
    }
}

/// What is around the terrain has no colour, so that the brush paints on an empty layer. Tiled then
/// has no way to tell the lone tile from no tile, and that one is stamped.
fn wang_set(sheet: &BakedSheet) -> Element {
    let colour =
        Element::new("wangcolor").with("name", &sheet.terrain.name).with("color", "#4cb266");
    let is_painted = |tile: &&SheetTile| tile.weight > 0 && tile.joins.contains(&Some(true));
    let wang_tile = |tile: &SheetTile| {
        let colours = tile.joins.map(|joins| if joins == Some(true) { "1" } else { "0" });
        Element::new("wangtile").with("tileid", tile.id).with("wangid", colours.join(","))
    };
    let kind = if sheet.set == Tiling::Blob { "mixed" } else { "corner" };
    (Element::new("wangset").with("name", &sheet.name).with("type", kind).with("tile", -1))
        .holding([colour.with("tile", -1).with("probability", 1)])
        .holding(sheet.tiles.iter().filter(is_painted).map(wang_tile))
}
