//! The number that gives a thing its place in a scene's draw order. A scene holds a game's ground
//! and the sprites placed on it, and a thing is a sprite that is not part of the flat ground. A
//! thing's box is the room that it takes up on the map, in three dimensions. A flat box has no
//! height, as a rug has none.

use super::Volume;
use crate::{Grid, Position};

/// How far toward the viewer a thing is drawn. A greater depth is drawn later. A thing keeps its
/// depth for as long as that still sorts it correctly among the things that it overlaps.
///
/// It grows by about 1,024 with each cell toward the viewer, so an `f32` holds it exactly for maps
/// of 8,192 cells a side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Depth(pub i32);

/// How much a depth grows with each unit of a [`Position`], which is 1/256 of a cell.
const DEPTH_PER_UNIT: i32 = 4;
/// A flat box counts as this many cells further back than it is, so that the things behind it are
/// drawn over it where their sprites reach beyond their own boxes.
const FLAT_SETBACK_CELLS: i32 = 3;

/// The depths of overlays lie around this one. It is past those of all other things, on a map that an
/// `f32` can sort.
const OVERLAY_MIDDLE: i32 = 3 << 23;
/// How far the depth of an overlay can be from that.
const OVERLAY_REACH: i32 = 7 << 20;

impl Depth {
    /// The depth in a scene of an overlay that has this depth among the overlays.
    pub(crate) fn of_overlay(self) -> Self {
        Self(OVERLAY_MIDDLE + self.0.clamp(-OVERLAY_REACH, OVERLAY_REACH))
    }

    /// The depth that a box gets unless an overlapping box forces another on it. It grows as the
    /// centre of the box's bottom face comes nearer to the viewer, and as that face rises. A flat
    /// box is set further back.
    pub(super) fn preferred(volume: Volume, grid: Grid) -> Self {
        let (min, max) = (volume.min(), volume.max());
        let (east, south) = grid.toward_viewer().step();
        let nearness = east * min.x.midpoint(max.x) + south * min.y.midpoint(max.y) + min.z;
        let setback = if min.z == max.z { FLAT_SETBACK_CELLS * Position::UNIT } else { 0 };
        Self((nearness - setback).saturating_mul(DEPTH_PER_UNIT))
    }
}
