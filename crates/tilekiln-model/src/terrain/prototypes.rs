//! The fifteen display tiles, from the five that differ by more than a turn.

use std::collections::BTreeMap;

use tilekiln_core::picture::{CLEAR, Picture, is_visible};
use tilekiln_runtime::{CanvasPoint, Corner, Offset};

use super::face::{Face, MapPoint};
use super::mask::{HUB, TileMask};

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
                _ => turned(&picture, turns, fill, face),
            });
        }
    }
    tiles
}

/// Turns clockwise in map space. The fill tile's silhouette is the tile's true shape, whichever
/// stair style it is drawn in, so every pixel of it takes its colour from another pixel of it.
fn turned(picture: &Picture, turns: usize, fill: &Picture, face: &Face) -> Picture {
    let is_in_tile = |pixel: CanvasPoint| is_visible(fill.get(pixel));
    let turn_back =
        |map_point: MapPoint, _| MapPoint { east: map_point.south, south: -map_point.east };
    Picture::from_fn(face.canvas, |at| {
        if !is_in_tile(at) {
            return CLEAR;
        }
        let source = face.pixel((0..turns).fold(face.map_point(at), turn_back));
        let inward = face.centre - source;
        let (x, y) = (inward.x.signum(), inward.y.signum());
        let nearby = [[0, 0], [0, y], [x, 0], [x, y], [2 * x, y]].map(|s| source + Offset::from(s));
        picture.get(nearby.into_iter().find(|&pixel| is_in_tile(pixel)).unwrap_or(source))
    })
}
