//! A line along the open edges of a terrain's top face.

use tilekiln_core::picture::{Picture, is_opaque};
use tilekiln_model::config::Outline;
use tilekiln_model::terrain::{Face, Quarter, QuarterState, Sheet, TileMask, Tileset};
use tilekiln_runtime::{CanvasPoint, CanvasRect, Grid, Offset};

/// Draws the line on one terrain's tiles. It lies inside the art, so that it changes no rectangle.
pub struct Pen {
    outline: Outline,
    face: Face,
    fill: Option<Picture>,
    /// On a tall display tile, cliffs and faces overlap, and no column tells them apart. So its
    /// line is copied from a set that is composed of whole cells: here without it, and with it.
    models: Option<[Tileset; 2]>,
}

impl Pen {
    pub fn for_pieces(outline: Outline, face: Face) -> Self {
        Self { outline, face, fill: None, models: None }
    }

    pub fn for_sheet(outline: Outline, sheet: &Sheet, picture: &Picture) -> Self {
        let pen = Self { outline, face: sheet.face, fill: Some(sheet.fill(picture)), models: None };
        let models = (sheet.layout.is_dual() && sheet.face.sides > 0).then(|| {
            let drawn = Tileset::new(sheet, picture, |_, art| art);
            [
                drawn.recomposed(|tile, art| without_cliffs_behind(tile, art, &sheet.face)),
                drawn.recomposed(|tile, art| {
                    pen.trace(tile, &without_cliffs_behind(tile, art, &sheet.face))
                }),
            ]
        });
        Self { models, ..pen }
    }

    pub fn apply(&self, tile: TileMask, art: &Picture) -> Picture {
        let Some(models) = &self.models else { return self.trace(tile, art) };
        let [plain, lined] = models.each_ref().map(|model| model.tile(tile));
        self.paint(art, |at| plain.get(at) != lined.get(at))
    }

    fn trace(&self, tile: TileMask, art: &Picture) -> Picture {
        let face = &self.face;
        let is_open = |at: CanvasPoint| {
            !is_top(art, tile, face, at)
                && match tile {
                    // A gap that the fill tile has too is part of the pattern, and no edge.
                    _ if face.contains(at) => {
                        self.fill.as_ref().is_none_or(|fill| is_opaque(fill.get(at)))
                    }
                    TileMask::Blob(_) => !tile.holds(face.cell_at(tile, at)),
                    TileMask::Dual(_) => false,
                }
        };
        let reach = reach(self.outline.width, face.grid);
        self.paint(art, |at| {
            is_top(art, tile, face, at) && reach.iter().any(|&step| is_open(at + step))
        })
    }

    fn paint(&self, art: &Picture, is_on_line: impl Fn(CanvasPoint) -> bool) -> Picture {
        art.recoloured(|at, colour| if is_on_line(at) { self.outline.colour } else { colour })
    }
}

/// In its left and right inner corners, a cell shows the cliff of the cell behind, and no gap tells
/// that from its own face. The top corner has nothing behind it, so it gives their size.
fn without_cliffs_behind(tile: TileMask, art: &Picture, face: &Face) -> Picture {
    if tile != QuarterState::Inner.tile() {
        return art.clone();
    }
    let from_corner = |at| {
        let point = face.map_point(at);
        (face.half() - point.east.abs()).pow(2) + (face.half() - point.south.abs()).pow(2)
    };
    let is_in =
        |at, quarters: &[Quarter]| face.contains(at) && quarters.contains(&face.quarter(at));
    let top = art
        .ink()
        .bounds()
        .pixels()
        .filter(|&at| is_in(at, &[Quarter::TopLeft]) && is_opaque(art.get(at)));
    let notch = top.map(from_corner).min().unwrap_or(0);
    art.masked(|at| {
        !is_in(at, &[Quarter::BottomLeft, Quarter::TopRight]) || from_corner(at) >= notch
    })
}

/// A pixel is on the top of a block if the block is still there a side's height further down, or
/// if its column has no side: one that a neighbour hides need not be drawn.
fn is_top(art: &Picture, tile: TileMask, face: &Face, at: CanvasPoint) -> bool {
    let is_drawn = |down| is_opaque(art.get(at + Offset::new(0, down)));
    let has_no_side = || {
        let to_edge = (0..).find(|&down| !face.contains(at + Offset::new(0, down))).unwrap_or(0);
        let is_hidden = tile.holds(face.cell_at(tile, at + Offset::new(0, to_edge)));
        to_edge > 0 && is_hidden && is_drawn(to_edge - 1) && !is_drawn(to_edge + 1)
    };
    is_drawn(0) && (is_drawn(face.sides) || has_no_side())
}

/// The steps to the pixels within `width`. Isometric edges are stairs, and diagonal steps would
/// double the line on them.
fn reach(width: i32, grid: Grid) -> Vec<Offset> {
    let square = CanvasRect::from([0, 0, 1, 1]).grown(width).pixels();
    let steps = square.map(|at| Offset::new(at.x, at.y));
    steps.filter(|step| grid.fills_tile() || step.x.abs() + step.y.abs() <= width).collect()
}
