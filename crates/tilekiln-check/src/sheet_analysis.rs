//! Cuts a terrain's sheet into tiles, measures them, and looks for seams and flawed tiles.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::picture::{Measurements, Picture, is_visible};
use tilekiln_core::store::{Memo, Store};
use tilekiln_model::catalog::Drawing;
use tilekiln_model::terrain::{Face, Quarter, Sheet, TileMask, Tileset};
use tilekiln_runtime::{CanvasPoint, CanvasRect, Offset, Tiling};

use crate::edges::Flaw;
use crate::flawed_tiles::sheet_flaws;

const SHEETS: Memo<SheetAnalysis> = Memo::new("sheets");

#[derive(Serialize, Deserialize)]
pub struct SheetAnalysis {
    /// The measurements of the fill tile, which has terrain on every side.
    pub fill: Arc<Measurements>,
    pub seam: Option<Seam>,
    pub flaws: Vec<Flaw>,
    /// The measurements of each tile, in the layout's order.
    pub tiles: Vec<Arc<Measurements>>,
}

/// Two tile quarters that leave a hole where they meet.
#[derive(Serialize, Deserialize)]
pub struct Seam {
    /// The quarters' names.
    pub quarters: [String; 2],
    /// The index in [`TileMask::all`] of a tile that has both quarters.
    pub tile: usize,
    /// The bounding box of the hole in that tile.
    pub hole: CanvasRect,
}

impl SheetAnalysis {
    /// Analyses a sheet's original picture or a theme's replacement, or returns the cached result.
    pub fn of(drawing: &Drawing, sheet: &Sheet, store: &Store) -> Result<Self> {
        store.memos.try_get_or_make(
            &SHEETS,
            Digest::of((drawing.measurements.key(), sheet)),
            || {
                let picture = store.pixels.get(&drawing.art)?;
                let fill = Arc::new(Measurements::of(&sheet.fill(&picture)));
                let measure =
                    |(cell, _)| Arc::new(Measurements::of(&picture.part(sheet.region(cell))));
                let tiles = sheet.layout.tiles().map(measure).collect();
                // A hexagonal sheet is one tile, which has no quarters to compare.
                if sheet.face.grid.is_hexagonal() {
                    return Ok(Self { fill, tiles, seam: None, flaws: Vec::new() });
                }
                Ok(Self {
                    fill,
                    tiles,
                    seam: first_seam(sheet, &picture),
                    flaws: sheet_flaws(sheet, &picture),
                })
            },
        )
    }
}

/// Composes every tile from the sheet's quarters, and returns the first seam. Blob tiles show every
/// joint within a cell, and dual-grid tiles, which lie where four cells meet, every joint between
/// cells.
fn first_seam(sheet: &Sheet, picture: &Picture) -> Option<Seam> {
    let (face, tileset) = (&sheet.face, Tileset::new(sheet, picture, |_, art| art));
    let on_face =
        || CanvasRect::of_size(face.canvas).pixels().filter(|&pixel| face.contains(pixel));
    // The blob tile with all eight neighbours.
    let fill = tileset.tile(TileMask::blob(255));
    // If even the fill tile has holes, a hole elsewhere is no sign of a seam.
    if on_face().any(|pixel| is_within(face, pixel, 3) && !is_visible(fill.get(pixel))) {
        return None;
    }
    let reach = (face.grid.tile.height / 4).max(2);
    let is_near_joint = |&pixel: &CanvasPoint| {
        let near = [[reach, 0], [-reach, 0], [0, reach], [0, -reach]];
        near.into_iter().any(|step| face.quarter(pixel + step.into()) != face.quarter(pixel))
    };
    let near_joints: Vec<_> = on_face().filter(is_near_joint).collect();

    TileMask::all().enumerate().find_map(|(index, tile)| {
        let art = tileset.tile(tile);
        let holes = near_joints.iter().filter(|&&pixel| !is_visible(art.get(pixel)));
        let holes = Vec::from_iter(
            holes
                .filter(|&&pixel| is_inland(face, tile, pixel))
                .filter_map(|&pixel| Some((pixel, quarters_around(face, &art, pixel, reach)?))),
        );
        let &(_, quarters) = holes.first()?;
        let pixels = holes.iter().filter(|(_, between)| *between == quarters);
        let hole = pixels
            .map(|&(pixel, _)| CanvasRect::new(pixel, [1, 1].into()))
            .reduce(CanvasRect::union)?;
        // Name the quarters as they are drawn on the sheet, not by their places in this tile.
        let [a, b] = quarters.map(|quarter| tile.piece_at(quarter));
        let quarters = [a?, b?].map(|(state, quarter)| {
            format!("the {} quarter of `{}`", quarter.name(face.grid), state.name())
        });
        Some(Seam { quarters, tile: index, hole })
    })
}

/// Whether a pixel is in the middle `quarters`/4 of the tile's top face, along both map axes.
/// `map_point` measures from the face's centre, and `half` is half a cell in the same unit.
fn is_within(face: &Face, pixel: CanvasPoint, quarters: i64) -> bool {
    let map_point = face.map_point(pixel);
    4 * map_point.east.abs().max(map_point.south.abs()) < quarters * face.half()
}

/// Whether a pixel is so far from any edge where the terrain ends that it must show terrain.
fn is_inland(face: &Face, tile: TileMask, pixel: CanvasPoint) -> bool {
    match tile.tiling() {
        Tiling::Blob => is_within(face, pixel, 1),
        // All four corners have terrain.
        Tiling::Dual if tile == TileMask::dual(15) => true,
        Tiling::Dual => {
            // Near the rim, in a quarter whose cell has terrain.
            !is_within(face, pixel, 3) && tile.holds(face.quarter(pixel).cell_at_hub())
        }
    }
}

/// The two quarters whose art borders a transparent pixel on opposite sides, within `reach` pixels.
/// `None` unless they are different quarters.
fn quarters_around(
    face: &Face,
    art: &Picture,
    hole: CanvasPoint,
    reach: i32,
) -> Option<[Quarter; 2]> {
    let quarter_towards = |x: i32, y: i32| {
        let mut ray = (1..=reach).map(|steps| hole + Offset::new(x * steps, y * steps));
        ray.find(|&pixel| is_visible(art.get(pixel))).map(|pixel| face.quarter(pixel))
    };
    let across = |(x, y): (i32, i32)| {
        Some([quarter_towards(-x, -y)?, quarter_towards(x, y)?]).filter(|[a, b]| a != b)
    };
    [(1, 0), (0, 1)].into_iter().find_map(across)
}
