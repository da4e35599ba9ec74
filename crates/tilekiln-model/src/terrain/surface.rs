//! Measures the height of a terrain's top from the pixels of its pieces (separate tile images). An
//! anchor is on the floor, so it says nothing about a slab's thickness, a wall's height or the
//! length of grass.

use serde::{Deserialize, Serialize};
use tilekiln_core::picture::{Picture, divide_rounding};

use super::{Face, Octant, TileMask};

/// A generously drawn diamond may be this many pixels taller than its tile and still count as flat.
pub const FLAT_PIXELS: i32 = 2;

/// The heights of a terrain's top and underside, in pixels above a tile's [`Face`].
#[derive(Clone, Copy, Debug, Default, Hash, Serialize, Deserialize)]
pub struct Surface {
    /// The height of the top at edges that the terrain crosses.
    pub terrain: i32,
    /// The height of the top at the other edges, where pieces with a painted background show the
    /// terrain beneath.
    pub beneath: i32,
    /// The height of the underside.
    pub underside: i32,
}

impl Surface {
    /// Measures the heights from the tiles' outlines. They are all 0 on a grid that shows no sides.
    pub fn of(tiles: &[(TileMask, &Picture)], face: &Face) -> Self {
        if !face.grid.shows_sides() {
            return Self::default();
        }
        let height = |is_in_front, is_crossed| typical_height(tiles, face, is_in_front, is_crossed);
        let terrain = height(false, true).unwrap_or(0);
        Self {
            terrain,
            beneath: height(false, false).unwrap_or(terrain),
            underside: height(true, true).unwrap_or(0),
        }
    }

    /// Returns how many pixels the sides hang below the terrain's top, or 0 for flat art.
    pub fn sides(self) -> i32 {
        let sides = self.terrain - self.underside;
        if sides > FLAT_PIXELS { sides } else { 0 }
    }
}

/// Returns the typical height of the tiles' outlines along their front edges or their back edges.
/// `is_crossed` selects the edges that the terrain crosses, or those that it does not. Returns
/// `None` if no art is drawn along such an edge.
fn typical_height(
    tiles: &[(TileMask, &Picture)],
    face: &Face,
    is_in_front: bool,
    is_crossed: bool,
) -> Option<i32> {
    let mut heights = Vec::new();
    for octant in Octant::ALL.into_iter().filter(|octant| octant.is_in_front() == is_in_front) {
        for &(tile, art) in tiles {
            let edge = octant.edge(tile);
            // A dual-grid tile's edge counts only if both its halves have the terrain, or neither.
            let is_uniform = matches!(tile, TileMask::Blob(_)) || edge.goes_on == edge.is_crossed;
            if edge.is_crossed == is_crossed && is_uniform {
                heights.extend(heights_along(octant, art, face));
            }
        }
    }
    heights.sort_unstable();
    // A dual-grid tile lies where four cells meet, and has sides only along its cells' edges, so
    // its underside is taken from the lowest tenth of the heights, not from the median.
    let is_dual = matches!(tiles.first(), Some((TileMask::Dual(_), _)));
    let divisor = if is_dual && is_in_front { 10 } else { 2 };
    heights.get(heights.len() / divisor).copied()
}

/// Yields the height of the art's outline above the half edge of an octant (an eighth of the tile),
/// for each column in the middle third of the tile's edge. Even a narrow road covers that third.
fn heights_along(octant: Octant, art: &Picture, face: &Face) -> impl Iterator<Item = i32> {
    let (width, height) = (face.grid.tile.width, face.grid.tile.height);
    octant.columns(face).filter_map(move |x| {
        let doubled_across = (2 * (x - face.centre.x) + 1).abs();
        if !(width / 3..=2 * width / 3).contains(&doubled_across) {
            return None;
        }
        let to_edge =
            divide_rounding(((width - doubled_across) * height).into(), (2 * width).into()) as i32;
        let rows = art.opaque_rows(x)?;
        if octant.is_in_front() {
            Some(face.centre.y + to_edge - rows.end)
        } else {
            Some(face.centre.y - to_edge - rows.start)
        }
    })
}
