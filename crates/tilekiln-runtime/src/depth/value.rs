//! The number that gives a thing its place in a scene's draw order. A thing is a sprite that is not
//! part of the flat ground, and its box is the room that it takes up on the map.

use super::Volume;
use crate::{Grid, Position};

/// How far toward the viewer a thing is drawn. It stays the same for as long as the order allows.
///
/// It grows by about 1,024 with each cell, so an `f32` holds it exactly for maps of 8,192 cells a
/// side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Depth(pub i32);

/// How much a depth grows with each unit of a [`Position`].
const DEPTH_PER_UNIT: i32 = 4;
/// A flat box counts as this many cells further back than it is, so that the overhanging art of the
/// things behind it is drawn over it.
const FLAT_SETBACK_CELLS: i32 = 3;

impl Depth {
    /// The depth that a box gets when no other box constrains it. It grows with the nearness of the
    /// centre of the box's floor and with that floor's height. A flat box is set further back.
    pub(super) fn preferred(volume: Volume, grid: Grid) -> Self {
        let (min, max) = (volume.min(), volume.max());
        let (east, south) = grid.toward_viewer().step();
        let nearness = east * min.x.midpoint(max.x) + south * min.y.midpoint(max.y) + min.z;
        let setback = if min.z == max.z { FLAT_SETBACK_CELLS * Position::UNIT } else { 0 };
        Self((nearness - setback).saturating_mul(DEPTH_PER_UNIT))
    }
}
