//! What a terrain's sheet shows once it is cut into tiles.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::picture::{Measurements, Picture, is_visible};
use tilekiln_core::store::{Memo, Store};
use tilekiln_model::catalog::Drawing;
use tilekiln_model::terrain::{Face, Quarter, Sheet, TileMask, Tileset};
use tilekiln_runtime::{CanvasPoint, CanvasRect, Offset};

use crate::edges::Flaw;
use crate::flawed_tiles::sheet_flaws;

const SHEETS: Memo<SheetAnalysis> = Memo::new("sheets");

#[derive(Serialize, Deserialize)]
pub struct SheetAnalysis {
    /// Those of the tile that has terrain on every side.
    pub fill: Arc<Measurements>,
    pub seam: Option<Seam>,
    pub flaws: Vec<Flaw>,
    /// In the order of the layout's tiles.
    pub tiles: Vec<Arc<Measurements>>,
}

/// The names of two pieces that leave a hole where they meet.
pub type Seam = [String; 2];

impl SheetAnalysis {
    pub fn of(drawing: &Drawing, sheet: &Sheet, store: &Store) -> Result<Self> {
        store.memos.try_get_or_make(
            &SHEETS,
            Digest::of((drawing.measurements.key(), sheet)),
            || {
                let picture = store.pixels.get(&drawing.art)?;
                let fill = Arc::new(Measurements::of(&sheet.fill(&picture)));
                let measure =
                    |(cell, _)| Arc::new(Measurements::of(&picture.part(sheet.region(cell))));
                Ok(Self {
                    fill,
                    tiles: sheet.layout.tiles().map(measure).collect(),
                    seam: first_seam(sheet, &picture),
                    flaws: sheet_flaws(sheet, &picture),
                })
            },
        )
    }
}

/// Blob tiles show every joint within a cell, and display tiles every joint between cells.
fn first_seam(sheet: &Sheet, picture: &Picture) -> Option<Seam> {
    let (face, tileset) = (&sheet.face, Tileset::new(sheet, picture, |_, art| art));
    let on_face = || CanvasRect::of_size(face.canvas).pixels().filter(|&at| face.contains(at));
    let fill = tileset.tile(TileMask::blob(255));
    if on_face().any(|at| is_within(face, at, 3) && !is_visible(fill.get(at))) {
        return None;
    }
    let reach = (face.grid.tile.height / 4).max(2);
    let is_near_joint = |&at: &CanvasPoint| {
        let near = [[reach, 0], [-reach, 0], [0, reach], [0, -reach]];
        near.into_iter().any(|step| face.quarter(at + step.into()) != face.quarter(at))
    };
    let near_joints: Vec<_> = on_face().filter(is_near_joint).collect();

    TileMask::all().find_map(|tile| {
        let art = tileset.tile(tile);
        let holes = near_joints.iter().filter(|&&at| !is_visible(art.get(at)));
        let places = holes
            .filter(|&&at| is_inland(face, tile, at))
            .find_map(|&at| banks(face, &art, at, reach))?;
        let [a, b] = places.map(|place| tile.piece_at(place));
        Some([a?, b?].map(|(state, quarter)| {
            format!("the {} quarter of `{}`", quarter.name(face.grid), state.name())
        }))
    })
}

/// Whether a pixel is in the middle `quarters` fourths of the face, both ways.
fn is_within(face: &Face, pixel: CanvasPoint, quarters: i64) -> bool {
    let map_point = face.map_point(pixel);
    4 * map_point.east.abs().max(map_point.south.abs()) < quarters * face.half()
}

/// Whether a pixel is so far from any open edge that it must show terrain.
fn is_inland(face: &Face, tile: TileMask, pixel: CanvasPoint) -> bool {
    match tile {
        TileMask::Blob(_) => is_within(face, pixel, 1),
        TileMask::Dual(_) if tile == TileMask::dual(15) => true,
        TileMask::Dual(_) => {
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
