#![doc = include_str!("terrain_seam.md")]

use tilekiln_runtime::{CanvasPoint, CanvasRect, Grid, Offset};

use crate::load::{Asset, Drawing};
use crate::picture::{Picture, is_visible};
use crate::terrain::{Face, Quarter, Sheet, Tile, Tileset};
use crate::{Finding, Rule};

pub fn check(asset: &Asset, grid: Option<Grid>) -> Vec<Finding> {
    let finding = |Drawing { source, picture, .. }: &Drawing| {
        let sheet = Sheet::of(picture, asset.settings(), grid)?;
        let [a, b] = first_seam(&sheet, picture)?;
        let message = format!("{a} and {b} leave a hole where they meet");
        let help = "draw both up to their shared edge, as `tilekiln template` shows it";
        let finding = Finding::new(Rule::TerrainSeam, &source.file, message, help);
        Some(Finding { theme: source.theme.clone(), ..finding })
    };
    asset.drawings().filter_map(finding).collect()
}

/// Blob tiles show every joint within a cell, and display tiles every joint between cells.
fn first_seam(sheet: &Sheet, picture: &Picture) -> Option<[String; 2]> {
    let (face, tileset) = (&sheet.face, Tileset::new(sheet, picture, |_, art| art));
    let on_face = || CanvasRect::of_size(face.canvas).pixels().filter(|&at| face.contains(at));
    let fill = tileset.tile(Tile::blob(255));
    if on_face().any(|at| is_within(face, at, 3) && !is_visible(fill.get(at))) {
        return None;
    }
    let reach = (face.grid.tile.height / 4).max(2);
    let is_near_joint = |&at: &CanvasPoint| {
        let near = [[reach, 0], [-reach, 0], [0, reach], [0, -reach]];
        near.into_iter().any(|step| face.quarter(at + step.into()) != face.quarter(at))
    };
    let near_joints: Vec<_> = on_face().filter(is_near_joint).collect();

    Tile::all().find_map(|tile| {
        let art = tileset.tile(tile);
        let holes = near_joints.iter().filter(|&&at| !is_visible(art.get(at)));
        let places = holes
            .filter(|&&at| is_inland(face, tile, at))
            .find_map(|&at| banks(face, &art, at, reach))?;
        let [a, b] = places.map(|place| tile.piece_at(place));
        Some([a?, b?].map(|(state, quarter)| {
            format!("the {} quarter of `{}`", quarter.name(face.grid.shape), state.name())
        }))
    })
}

/// Whether a pixel is in the middle `quarters` fourths of the face, both ways.
fn is_within(face: &Face, pixel: CanvasPoint, quarters: i64) -> bool {
    let spot = face.spot(pixel);
    4 * spot.east.abs().max(spot.south.abs()) < quarters * face.half()
}

/// Whether a pixel is so far from any open edge that it must show terrain.
fn is_inland(face: &Face, tile: Tile, pixel: CanvasPoint) -> bool {
    match tile {
        Tile::Blob(_) => is_within(face, pixel, 1),
        Tile::Dual(_) if tile == Tile::dual(15) => true,
        Tile::Dual(_) => {
            !is_within(face, pixel, 3) && tile.holds(face.quarter(pixel).cell_at_hub())
        }
    }
}

/// The two quarters whose art closes in on a clear pixel from opposite sides.
fn banks(face: &Face, art: &Picture, hole: CanvasPoint, reach: i32) -> Option<[Quarter; 2]> {
    let bank = |x: i32, y: i32| {
        let mut way = (1..=reach).map(|steps| hole + Offset::new(x * steps, y * steps));
        way.find(|&at| is_visible(art.get(at))).map(|at| face.quarter(at))
    };
    let across = |(x, y): (i32, i32)| Some([bank(-x, -y)?, bank(x, y)?]).filter(|[a, b]| a != b);
    [(1, 0), (0, 1)].into_iter().find_map(across)
}
