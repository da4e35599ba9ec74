//! Makes the fifteen non-empty dual-grid tiles, which lie on the corners where four cells meet, by
//! rotating five drawn tiles, the prototypes.

use std::collections::BTreeMap;

use tilekiln_core::picture::{CLEAR, Picture, is_visible};
use tilekiln_runtime::{CanvasPoint, Corner, Offset};

use super::face::{Face, MapPoint};
use super::mask::{HUB, TileMask};

/// Returns every distinct rotation of the prototypes, by the mask of the corners that have terrain.
/// `fill` is the all-terrain tile.
pub fn all_turns(
    prototypes: impl Iterator<Item = (TileMask, Picture)>,
    fill: &Picture,
    face: &Face,
) -> BTreeMap<TileMask, Picture> {
    let mut tiles = BTreeMap::new();
    for (prototype, picture) in prototypes {
        let held = Corner::cells(HUB).map(|cell| prototype.holds(cell));
        for turns in 0..4 {
            let bits = (0..4).map(|corner| u8::from(held[corner]) << ((corner + turns) % 4)).sum();
            tiles.entry(TileMask::dual(bits)).or_insert_with(|| match turns {
                0 => picture.clone(),
                _ => rotated(&picture, turns, fill, face),
            });
        }
    }
    tiles
}

/// Rotates a tile clockwise in map space by `turns` quarter turns. The fill tile's silhouette is
/// the tile's true shape, however its edges are stepped, so each pixel inside the silhouette takes
/// its colour from another pixel inside it.
fn rotated(picture: &Picture, turns: usize, fill: &Picture, face: &Face) -> Picture {
    let is_in_tile = |pixel: CanvasPoint| is_visible(fill.get(pixel));
    let turn_back =
        |map_point: MapPoint, _| MapPoint { east: map_point.south, south: -map_point.east };
    Picture::from_fn(face.canvas, |point| {
        if !is_in_tile(point) {
            return CLEAR;
        }
        let source = face.pixel((0..turns).fold(face.map_point(point), turn_back));
        let inward = face.centre - source;
        let (x, y) = (inward.x.signum(), inward.y.signum());
        // If rounding put the source outside the silhouette, step toward the centre.
        let nearby = [[0, 0], [0, y], [x, 0], [x, y], [2 * x, y]].map(|s| source + Offset::from(s));
        picture.get(nearby.into_iter().find(|&pixel| is_in_tile(pixel)).unwrap_or(source))
    })
}
