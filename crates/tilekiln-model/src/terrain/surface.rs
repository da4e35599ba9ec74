//! How high the top of a set of pieces lies, by their pixels. An anchor is on the floor, and says
//! nothing of a slab's thickness, a wall's height or the length of grass.

use serde::{Deserialize, Serialize};
use tilekiln_core::picture::{Picture, divide_rounding};

use super::{Edge, Face, Octant, TileMask};

/// A diamond that is drawn generously may be this much higher than its tile, and still be flat.
pub const FLAT_PIXELS: i32 = 2;

/// Heights in pixels above a face.
#[derive(Clone, Copy, Debug, Default, Hash, Serialize, Deserialize)]
pub struct Surface {
    /// Of the top, where the terrain crosses an edge.
    pub terrain: i32,
    /// Of the top, where it does not. Opaque pieces show the terrain beneath there.
    pub beneath: i32,
    /// Of the underside.
    pub underside: i32,
}

impl Surface {
    pub fn of(tiles: &[(TileMask, &Picture)], face: &Face) -> Self {
        if !face.grid.shows_sides() {
            return Self::default();
        }
        let usual = |is_in_front: bool, wanted: bool| {
            let mut heights = Vec::new();
            for octant in Octant::ALL.into_iter().filter(|one| one.is_in_front() == is_in_front) {
                for &(tile, art) in tiles {
                    let Edge { is_crossed, goes_on } = octant.edge(tile);
                    let is_even = matches!(tile, TileMask::Blob(_)) || goes_on == is_crossed;
                    if is_crossed == wanted && is_even {
                        heights.extend(heights_along(octant, art, face));
                    }
                }
            }
            heights.sort_unstable();
            // A display tile has sides only where its cells' edges run, so the lowest of it counts.
            let is_dual = matches!(tiles.first(), Some((TileMask::Dual(_), _)));
            heights.get(heights.len() / if is_dual && is_in_front { 10 } else { 2 }).copied()
        };
        let terrain = usual(false, true).unwrap_or(0);
        Self {
            terrain,
            beneath: usual(false, false).unwrap_or(terrain),
            underside: usual(true, true).unwrap_or(0),
        }
    }

    /// How far the sides hang below the terrain's top; 0 for flat art.
    pub fn sides(self) -> i32 {
        Some(self.terrain - self.underside).filter(|&sides| sides > FLAT_PIXELS).unwrap_or(0)
    }
}

/// How far the art's outline is above an edge, in the middle third of that, where even a road is.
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
        Some(match octant.is_in_front() {
            true => face.centre.y + to_edge - rows.end,
            false => face.centre.y - to_edge - rows.start,
        })
    })
}
