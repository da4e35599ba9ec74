//! Draws an outline along the open edges of a terrain's top face, where no neighbour continues it.
//!
//! A cliff is the side of a tall terrain, below its top face. A dual-grid tile lies on the corner
//! where four cells meet.

use tilekiln_core::picture::{Picture, is_opaque};
use tilekiln_model::config::Outline;
use tilekiln_model::terrain::{Face, Quarter, QuarterState, Sheet, TileMask, Tileset};
use tilekiln_runtime::{CanvasPoint, CanvasRect, Grid, Offset, Tiling};

/// Draws the outline on one terrain's tiles. The line lies inside the art, so that no bounding box
/// changes.
pub struct Outliner {
    outline: Outline,
    face: Face,
    /// The tile with terrain on every side, if the terrain comes from a sheet.
    fill: Option<Picture>,
    /// For a tall dual-grid sheet: a tileset composed of whole cells, without the outline and with
    /// it. On such a sheet's tiles, cliffs and top faces overlap and no column tells them apart, so
    /// the line is copied from where these two tilesets differ.
    reference_sets: Option<[Tileset; 2]>,
}

impl Outliner {
    pub fn for_pieces(outline: Outline, face: Face) -> Self {
        Self { outline, face, fill: None, reference_sets: None }
    }

    pub fn for_sheet(outline: Outline, sheet: &Sheet, picture: &Picture) -> Self {
        let outliner = Self {
            outline,
            face: sheet.face,
            fill: Some(sheet.fill(picture)),
            reference_sets: None,
        };
        let reference_sets = (sheet.layout.is_dual() && sheet.face.sides > 0).then(|| {
            // `recomposed` cuts a new tileset from the five tiles whose four quarters are all
            // alike, after passing each of them through the closure.
            let drawn = Tileset::new(sheet, picture, |_, art| art);
            [
                drawn.recomposed(|tile, art| without_cliffs_behind(tile, art, &sheet.face)),
                drawn.recomposed(|tile, art| {
                    outliner.trace(tile, &without_cliffs_behind(tile, art, &sheet.face))
                }),
            ]
        });
        Self { reference_sets, ..outliner }
    }

    /// Returns the tile's art with the outline drawn on it.
    pub fn apply(&self, tile: TileMask, art: &Picture) -> Picture {
        let Some(reference_sets) = &self.reference_sets else { return self.trace(tile, art) };
        let [plain, lined] = reference_sets.each_ref().map(|set| set.tile(tile));
        self.paint(art, |pixel| plain.get(pixel) != lined.get(pixel))
    }

    /// Finds the open edges in a tile's own pixels, and draws the outline along them.
    fn trace(&self, tile: TileMask, art: &Picture) -> Picture {
        let face = &self.face;
        let is_open = |pixel: CanvasPoint| {
            !is_top(art, tile, face, pixel)
                && match tile.tiling() {
                    // A gap that the fill tile (with terrain on every side) has too is part of the
                    // pattern, not an edge.
                    _ if face.is_on(tile, pixel) => {
                        self.fill.as_ref().is_none_or(|fill| is_opaque(fill.get(pixel)))
                    }
                    // Off the tile's own face, a pixel is open if its cell lacks the terrain.
                    Tiling::Blob => !tile.holds(face.cell_at(tile, pixel)),
                    Tiling::Dual => false,
                }
        };
        let offsets = offsets_within(self.outline.width, face.grid);
        self.paint(art, |pixel| {
            is_top(art, tile, face, pixel) && offsets.iter().any(|&step| is_open(pixel + step))
        })
    }

    /// Gives the outline's colour to the visible pixels on the line. Alpha is unchanged.
    fn paint(&self, art: &Picture, is_on_line: impl Fn(CanvasPoint) -> bool) -> Picture {
        art.recoloured(|pixel, colour| if is_on_line(pixel) { self.outline.colour } else { colour })
    }
}

/// Removes the cliff of the cell behind from the left and right corners of the inner-corner tile,
/// where no gap separates that cliff from the cell's own face. The top corner has nothing behind
/// it, so its notch gives the size to remove.
fn without_cliffs_behind(tile: TileMask, art: &Picture, face: &Face) -> Picture {
    if tile != QuarterState::Inner.tile() {
        return art.clone();
    }
    // The squared distance along the ground to the cell's nearest corner. `map_point` measures from
    // the cell's centre, in a unit in which half a cell is `face.half()`.
    let from_corner = |pixel| {
        let point = face.map_point(pixel);
        (face.half() - point.east.abs()).pow(2) + (face.half() - point.south.abs()).pow(2)
    };
    let is_in = |pixel, quarters: &[Quarter]| {
        face.contains(pixel) && quarters.contains(&face.quarter(pixel))
    };
    let top = art
        .ink()
        .bounds()
        .pixels()
        .filter(|&pixel| is_in(pixel, &[Quarter::TopLeft]) && is_opaque(art.get(pixel)));
    let notch = top.map(from_corner).min().unwrap_or(0);
    art.masked(|pixel| {
        !is_in(pixel, &[Quarter::BottomLeft, Quarter::TopRight]) || from_corner(pixel) >= notch
    })
}

/// Returns whether a pixel is on the top face of a block. It is if the art is still opaque one
/// side's height further down, or if its column has no side, since a side that a neighbour hides
/// need not be drawn.
fn is_top(art: &Picture, tile: TileMask, face: &Face, pixel: CanvasPoint) -> bool {
    let is_drawn = |down| is_opaque(art.get(pixel + Offset::new(0, down)));
    let has_no_side = || {
        let to_edge = (0..).find(|&down| !face.contains(pixel + Offset::new(0, down))).unwrap_or(0);
        let is_hidden = tile.holds(face.cell_at(tile, pixel + Offset::new(0, to_edge)));
        to_edge > 0 && is_hidden && is_drawn(to_edge - 1) && !is_drawn(to_edge + 1)
    };
    is_drawn(0) && (is_drawn(face.sides) || has_no_side())
}

/// Returns the offsets to all pixels within `width`. Isometric edges are stair-stepped, so there a
/// diagonal step counts as two, or the line would be twice as thick.
fn offsets_within(width: i32, grid: Grid) -> Vec<Offset> {
    let square = CanvasRect::from([0, 0, 1, 1]).grown(width).pixels();
    let steps = square.map(|pixel| Offset::new(pixel.x, pixel.y));
    steps.filter(|step| grid.fills_tile() || step.x.abs() + step.y.abs() <= width).collect()
}
