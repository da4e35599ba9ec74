//! Tilesets and maps for Tiled.

mod map;
mod properties;
mod xml;

use rayon::prelude::*;
use tilekiln_runtime::manifest::Sprite;
use tilekiln_runtime::{Grid, Manifest, ScreenPoint, ScreenRect, Shape, Size, SpriteId, Tiling};

use super::exporter::{Exporter, Refusal};
use super::tile_sheet::{SheetTile, TileSheet, plain_sprites};
use super::{Atlas, stable};
use crate::error::Result;
use crate::store::OutputFile;
use xml::Element;

const VERSION: &str = "1.8";
/// A map has 28 bits for all its tiles. This leaves 18 million ids to other tilesets.
const SPRITE_IDS: u32 = 250_000_000;
const SPRITES: &str = "sprites.tsx";
const TILES: &str = "tiled/tiles";
/// Larger pictures take turns, each on all threads, so that few are in memory at once.
const MOST_PIXELS_SIDE_BY_SIDE: usize = 1 << 18;

pub const EXPORTER: Exporter = Exporter {
    reader: "Tiled",
    draws_rotated_sprites: true,
    needs_each_animation_on_one_page: false,
    refusals: Some(refusals),
    write,
};

fn refusals(manifest: &Manifest) -> Vec<Refusal<'_>> {
    let sprites = plain_sprites(manifest);
    let mut refusals =
        stable::id_collisions(sprites.iter().map(|&(_, name, _)| name), SPRITE_IDS, "Tiled");
    refusals.extend(TileSheet::all(manifest).iter().filter_map(|sheet| sheet.refusal(TILES)));
    for (_, name, sprite) in sprites {
        refusals.extend(properties::refusal(name, sprite));
        refusals.extend(stable::reserved(name, format!("tiled/{}", sprite_path(name))));
    }
    refusals
}

fn write(atlas: &Atlas) -> Result<Vec<OutputFile>> {
    let manifest = atlas.manifest;
    let sprites = plain_sprites(manifest);
    let mut files = sprite_pictures(atlas, &sprites)?;

    let largest = sprites.iter().fold(Size::new(1, 1), |largest, (.., sprite)| {
        Size::new(largest.width.max(sprite.size.width), largest.height.max(sprite.size.height))
    });
    let collection = tileset("sprites", largest, sprites.len() as i32, 0)
        .holding(manifest.grid.map(grid_element))
        .holding(sprites.iter().map(|&(_, name, sprite)| sprite_tile(name, sprite)));
    files.push(atlas.text(&format!("tiled/{SPRITES}"), &collection.document())?);

    let Some(grid) = manifest.grid else { return Ok(files) };
    let sheets = TileSheet::all(manifest);
    for sheet in &sheets {
        files.push(sheet.picture(atlas, TILES)?);
        let path = format!("tiled/{}", sheet_path(sheet));
        files.push(atlas.text(&path, &terrain_tileset(grid, sheet).document())?);
    }
    let tilesets = map::Tilesets::new(manifest, &sheets);
    for (name, board) in &manifest.boards {
        let map = map::board(manifest, grid, board, &tilesets);
        files.push(atlas.text(&format!("tiled/{name}.tmx"), &map.document())?);
    }
    Ok(files)
}

/// Tiled takes a tile's picture from a file of its own.
fn sprite_pictures(
    atlas: &Atlas,
    sprites: &[(SpriteId, &str, &Sprite)],
) -> Result<Vec<OutputFile>> {
    let picture = |&(id, name, sprite): &(SpriteId, &str, &Sprite)| {
        let path = format!("tiled/{}", sprite_path(name));
        let at = ScreenPoint::new(sprite.offset.x, sprite.offset.y);
        atlas.picture(&path, ScreenRect::of_size(sprite.size), [(id, at)])
    };
    let (small, large): (Vec<_>, Vec<_>) =
        sprites.iter().partition(|(.., sprite)| sprite.size.area() <= MOST_PIXELS_SIDE_BY_SIDE);
    let mut files = small.into_par_iter().map(picture).collect::<Result<Vec<_>>>()?;
    for sprite in large {
        files.push(picture(sprite)?);
    }
    Ok(files)
}

fn sprite_path(name: &str) -> String {
    format!("sprites/{}", stable::path(name, ".png"))
}

fn sheet_path(sheet: &TileSheet) -> String {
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

fn sprite_tile(name: &str, sprite: &Sprite) -> Element {
    let image = sized(Element::new("image").with("source", sprite_path(name)), sprite.size);
    Element::new("tile")
        .with("id", stable::id(name, SPRITE_IDS))
        .holding([properties::of_sprite(name, sprite), image])
}

/// Tiled puts a tile's bottom left on its cell's. This moves the anchor to the cell's centre.
fn tile_offset(grid: Grid, sheet: &TileSheet) -> [i32; 2] {
    [grid.tile.width / 2 - sheet.anchor.x, sheet.cell.height - sheet.anchor.y - grid.half_row()]
}

fn terrain_tileset(grid: Grid, sheet: &TileSheet) -> Element {
    let [x, y] = tile_offset(grid, sheet);
    let file = format!("{}.png", sheet.stem.rsplit('/').next().unwrap_or_default());

    tileset(&sheet.name, sheet.cell, sheet.columns * sheet.rows, sheet.columns)
        .holding([
            Element::new("tileoffset").with("x", x).with("y", y),
            grid_element(grid),
            sized(Element::new("image").with("source", file), sheet.size()),
        ])
        .holding(sheet.tiles.iter().filter_map(|tile| terrain_tile(sheet, tile)))
        .holding([Element::new("wangsets").holding([wang_set(sheet)])])
}

/// `None` if there is nothing to say of it.
fn terrain_tile(sheet: &TileSheet, tile: &SheetTile) -> Option<Element> {
    let frame = |(&(_, ms), frame): (&(SpriteId, u32), i32)| {
        let id = tile.id + frame * sheet.rows_per_frame * sheet.columns;
        Element::new("frame").with("tileid", id).with("duration", ms)
    };
    let animation = Element::new("animation").holding(tile.frames.iter().zip(0..).map(frame));
    let animation = (!tile.frames.is_empty()).then_some(animation);
    let children = Vec::from_iter(properties::of_data(sheet.data).into_iter().chain(animation));
    let element = Element::new("tile").with("id", tile.id);
    match tile.weight {
        ..=1 => (!children.is_empty()).then(|| element.holding(children)),
        weight => Some(element.with("probability", weight).holding(children)),
    }
}

/// Tiled drops a tile whose wang id is all zero, so what is around the terrain is a second colour.
fn wang_set(sheet: &TileSheet) -> Element {
    let colour = |(name, colour)| {
        let element = Element::new("wangcolor").with("name", name).with("color", colour);
        element.with("tile", -1).with("probability", 1)
    };
    let wang_tile = |tile: &SheetTile| {
        let colours =
            tile.joins.map(|joins| joins.map_or("0", |joins| if joins { "1" } else { "2" }));
        Element::new("wangtile").with("tileid", tile.id).with("wangid", colours.join(","))
    };
    let kind = if sheet.set == Tiling::Blob { "mixed" } else { "corner" };
    (Element::new("wangset").with("name", &sheet.name).with("type", kind).with("tile", -1))
        .holding([(sheet.terrain, "#4cb266"), ("none", "#808080")].map(colour))
        .holding(sheet.tiles.iter().filter(|tile| tile.weight > 0).map(wang_tile))
}
