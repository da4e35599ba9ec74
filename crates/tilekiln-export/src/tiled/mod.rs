//! Exports tilesets and maps for the Tiled editor.
//!
//! A sheet is the image of a terrain's tileset.

mod collection;
mod collision;
mod map;
mod properties;
mod xml;

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::error::Result;
use tilekiln_core::store::OutputFile;
use tilekiln_model::config::Export;
use tilekiln_model::ids::{Collection, SheetTile};
use tilekiln_model::stable;
use tilekiln_runtime::manifest::Board;
use tilekiln_runtime::{Grid, Offset, ScreenPoint, Shape, Size, SpriteId, Tiling};

use crate::exporter::Exporter;
use crate::rules::{export_refused, reserved_name};
use crate::tile_sheet::{BakedSheet, plain_sprites};
use crate::{Atlas, ExportContext};
use xml::Element;

/// The version of Tiled's file format.
const VERSION: &str = "1.8";
/// The folder of the terrain tilesets and their sheets without extrusion, inside a theme's folder.
const TILES: &str = "tiled/tiles";
/// How far each tile's edges are repeated outward, in pixels. Without this, engines that draw a map
/// from these sheets would filter one tile into the next.
const EXTRUDE: i32 = 1;
/// The folder of the extruded sheets, inside the export's folder.
const EXTRUDED: &str = "extruded";

pub const EXPORTER: Exporter = Exporter {
    name: Export::TILED,
    reader: "Tiled",
    draws_rotated_sprites: true,
    needs_each_animation_on_one_page: false,
    diagnose: Some(diagnose),
    write,
};

/// Finds terrain sheets that are too large, `data` keys that clash with the export's own
/// properties, and exported paths that Windows rejects.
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

/// Writes the sprites as a tileset of their plain canvases. A project with a grid also gets a
/// tileset of the sprites padded to stand on their cells, each terrain's tilesets, and a map for
/// each board.
fn write(atlas: &Atlas) -> Result<Vec<OutputFile>> {
    let Atlas { manifest, context, .. } = atlas;
    let mut files = collection::write(Collection::plain(manifest.grid), atlas)?;
    let Some(grid) = manifest.grid else { return Ok(files) };
    files.extend(collection::write(Collection::padded(context.catalog, grid), atlas)?);
    let sheets = BakedSheet::all(context);
    for sheet in &sheets {
        // The sheet without extrusion is written too, since a map may hold a copy of a tileset that
        // refers to it.
        files.extend([
            sheet.picture(atlas, TILES, 0)?,
            sheet.picture(atlas, &format!("tiled/{EXTRUDED}"), EXTRUDE)?,
        ]);
        let path = format!("tiled/{}", sheet_path(sheet));
        files.push(atlas.text(&path, &terrain_tileset(grid, sheet).document())?);
    }
    let tilesets = map::Tilesets::new(context, &sheets);
    // Tiled can draw neither a made slope nor a cliff, and has no map in the shape of a hexagonal board.
    let fits = |board: &Board| grid.shows_sides() && !board.has_hills(manifest);
    for (name, board) in manifest.boards.iter().filter(|(_, board)| fits(board)) {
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
    with_size(Element::new("grid").with("orientation", orientation(grid)), grid.tile)
}

/// Adds `width` and `height` attributes to an element.
fn with_size(element: Element, size: Size) -> Element {
    element.with("width", size.width).with("height", size.height)
}

/// Returns the tile offset that puts an image's bottom left at `bottom_left`, which is relative to
/// the cell's centre. With no offset, Tiled puts it at the cell's bottom left.
fn shift_to(grid: Grid, bottom_left: ScreenPoint) -> Offset {
    bottom_left - ScreenPoint::new(-grid.tile.width / 2, grid.half_row())
}

fn tile_offset(grid: Grid, bottom_left: ScreenPoint) -> Element {
    let Offset { x, y } = shift_to(grid, bottom_left);
    Element::new("tileoffset").with("x", x).with("y", y)
}

/// Returns the bottom left of a sheet's tiles, relative to the centre of the cell.
fn bottom_left(sheet: &BakedSheet) -> ScreenPoint {
    ScreenPoint::new(-sheet.anchor.x, sheet.cell.height - sheet.anchor.y)
}

fn terrain_tileset(grid: Grid, sheet: &BakedSheet) -> Element {
    let image = Element::new("image")
        .with("source", stable::path_to_root(&sheet_path(sheet)) + &sheet.picture_path(EXTRUDED));
    tileset(&sheet.name, sheet.cell, sheet.columns * sheet.rows, sheet.columns)
        .with("spacing", 2 * EXTRUDE)
        .with("margin", EXTRUDE)
        .with_children([
            tile_offset(grid, bottom_left(sheet)),
            grid_element(grid),
            with_size(image, sheet.size(EXTRUDE)),
        ])
        .with_children(sheet.tiles.iter().filter_map(|tile| terrain_tile(sheet, tile, grid)))
        .with_children([Element::new("wangsets").with_children([wang_set(sheet, grid)])])
}

/// Returns the `<tile>` element for a terrain's tile, or `None` if the tile has no properties,
/// outline, animation or probability.
fn terrain_tile(sheet: &BakedSheet, tile: &SheetTile, grid: Grid) -> Option<Element> {
    let frame = |(&(_, ms), frame): (&(SpriteId, u32), i32)| {
        let id = tile.id + frame * sheet.rows_per_frame * sheet.columns;
        Element::new("frame").with("tileid", id).with("duration", ms)
    };
    let frames = sheet.frames_of(tile);
    let animation = Element::new("animation").with_children(frames.iter().zip(0..).map(frame));
    let animation = (!frames.is_empty()).then_some(animation);
    let shapes = sheet
        .outline_of(tile, grid)
        .map(|outline| collision::shapes(outline, sheet.anchor, sheet.cell, grid));
    let children = Vec::from_iter(
        [properties::of_data(sheet.data()), shapes, animation].into_iter().flatten(),
    );
    let element = Element::new("tile").with("id", tile.id);
    match tile.weight {
        ..=1 => (!children.is_empty()).then(|| element.with_children(children)),
        weight => Some(element.with("probability", weight).with_children(children)),
    }
}

/// Returns the Wang set that Tiled's terrain brush uses. The terrain's surroundings have no Wang
/// colour, so that the brush paints on an empty layer. Tiled then can't tell the tile with no
/// neighbours from an empty cell, so that tile is left out and has to be placed by hand.
fn wang_set(sheet: &BakedSheet, grid: Grid) -> Element {
    let colour =
        Element::new("wangcolor").with("name", &sheet.terrain.name).with("color", "#4cb266");
    // A variant (another drawing of a tile) may be on the sheet twice. Its earlier place has weight
    // 0, and is kept only for maps that were painted with it.
    // `joins` says whether the terrain reaches each side and corner, clockwise from north.
    let is_painted = |tile: &&SheetTile| tile.weight > 0 && tile.joins.contains(&Some(true));
    let wang_tile = |tile: &SheetTile| {
        let mut colours = tile.joins.map(|joins| if joins == Some(true) { "1" } else { "0" });
        if grid.is_hexagonal() {
            // Tiled takes hexagons for diamonds, whose first side is the upper right one.
            colours.rotate_left(1);
        }
        Element::new("wangtile").with("tileid", tile.id).with("wangid", colours.join(","))
    };
    let kind = if sheet.set == Tiling::Blob { "mixed" } else { "corner" };
    (Element::new("wangset").with("name", &sheet.name).with("type", kind).with("tile", -1))
        .with_children([colour.with("tile", -1).with("probability", 1)])
        .with_children(sheet.tiles.iter().filter(is_painted).map(wang_tile))
}
