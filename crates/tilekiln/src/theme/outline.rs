//! A line along the open edges of a terrain's top face.

use tilekiln_runtime::{CanvasPoint, CanvasRect, Offset, Shape};

use crate::config::Outline;
use crate::picture::{Picture, is_opaque};
use crate::terrain::{Face, Tile};

/// The line is drawn inside the art, so that it changes no rectangle.
pub fn apply(outline: Outline, art: &Picture, tile: Tile, fill: &Picture, face: &Face) -> Picture {
    // A pixel is on the top of a block if the block is still there a side's height further down.
    let is_top = |picture: &Picture, at: CanvasPoint| {
        is_opaque(picture.get(at)) && is_opaque(picture.get(at + Offset::new(0, face.sides)))
    };
    let is_open = |at: CanvasPoint| {
        !is_top(art, at)
            && match tile {
                // A gap that the fill tile has too is part of the pattern, and no edge.
                _ if face.contains(at) => is_top(fill, at),
                Tile::Blob(_) => !tile.holds(face.cell_at(tile, at)),
                Tile::Dual(_) => false,
            }
    };
    let reach = reach(outline.width, face.grid.shape);
    art.recoloured(|at, colour| {
        let is_on_line = is_top(art, at) && reach.iter().any(|&step| is_open(at + step));
        if is_on_line { outline.colour } else { colour }
    })
}

/// The steps to the pixels within `width`. Isometric edges are stairs, and diagonal steps would
/// double the line on them.
fn reach(width: i32, shape: Shape) -> Vec<Offset> {
    let square = CanvasRect::from([0, 0, 1, 1]).grown(width).pixels();
    let steps = square.map(|at| Offset::new(at.x, at.y));
    steps.filter(|step| shape == Shape::Square || step.x.abs() + step.y.abs() <= width).collect()
}
