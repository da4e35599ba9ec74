//! Tells where a character can step from a cell, for a path finder.

use super::{Scene, ThingId};
use crate::depth::Volume;
use crate::{Cell, Direction, Position, Shift};

/// The length of a step across a corner: the square root of 2, in the units of a [`Position`].
const DIAGONAL: u32 = 362;

/// The size and the gait of a character that walks on the ground, from the centre of a cell to the
/// next. Lengths are in the units of a [`Position`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Walker {
    /// The side of its square. The default is a quarter of a cell.
    pub width: i32,
    /// It passes under a thing that is at least this far above the ground. The default is a block.
    pub height: i32,
    /// The highest cliff that it goes up or down, and the highest thing that it steps over. The
    /// default is a quarter of a block.
    pub climb: i32,
    /// Whether it steps across the corners of four-sided cells too, where both ways around are open. The
    /// default is `false`.
    pub cuts_corners: bool,
}

impl Default for Walker {
    fn default() -> Self {
        let quarter = Position::UNIT / 4;
        Self { width: quarter, height: Position::UNIT, climb: quarter, cuts_corners: false }
    }
}

impl Scene {
    /// The cells that a walker can step to, each with the length of that step on the floor. These
    /// are the successors that a path finder asks for.
    ///
    /// A step needs ground on both cells, no high cliff between them, and no thing in the way that
    /// `is_obstacle` accepts. It should refuse the walker's own thing. Things are taken as of the
    /// last update.
    ///
    /// ```
    /// # use tilekiln_runtime::*;
    /// # let manifest = &Manifest::from_json(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/island-1/manifest.json")))?;
    /// let mut scene = Scene::new(manifest);
    /// for cell in MapSize::new(3, 1).rows() {
    ///     scene.paint(cell, manifest.terrains.id("terrains/grass"));
    /// }
    /// scene.add(manifest.sprites.id("blocks/wall").unwrap(), Cell::new(2, 0));
    /// scene.update(manifest);
    /// let steps = scene.steps(Cell::new(1, 0), Walker::default(), |_| true);
    /// assert_eq!(steps, [(Cell::new(0, 0), 256)]);
    /// # Ok::<(), ManifestError>(())
    /// ```
    pub fn steps(
        &self,
        from: Cell,
        walker: Walker,
        is_obstacle: impl Fn(ThingId) -> bool,
    ) -> Vec<(Cell, u32)> {
        let is_open = |from, to| self.is_open(from, to, walker, &is_obstacle);
        if self.grid.is_hexagonal() {
            let open = self.grid.neighbours(from).filter(|&(_, to)| is_open(from, to));
            return open.map(|(_, to)| (to, Position::UNIT as u32)).collect();
        }
        let step = |direction: Direction| {
            let (east, south) = direction.step();
            let to = from.step(east, south);
            if !direction.is_diagonal() {
                return is_open(from, to).then_some((to, Position::UNIT as u32));
            }
            let ways_around = [from.step(east, 0), from.step(0, south)];
            let corner =
                Position::from(from) + Shift::new(east * Position::HALF, south * Position::HALF, 0);
            let can_cut = walker.cuts_corners
                && ways_around.into_iter().all(|via| is_open(from, via) && is_open(via, to))
                && self.has_room(from, corner, walker, &is_obstacle)
                && self.has_room(to, corner, walker, &is_obstacle);
            can_cut.then_some((to, DIAGONAL))
        };
        Direction::ALL.into_iter().filter_map(step).collect()
    }

    /// Whether a walker can step between two cells that share an edge.
    pub(super) fn is_open(
        &self,
        from: Cell,
        to: Cell,
        walker: Walker,
        is_obstacle: impl Fn(ThingId) -> bool,
    ) -> bool {
        let (east, south) = (to.x - from.x, to.y - from.y);
        let edge =
            Position::from(from) + Shift::new(east * Position::HALF, south * Position::HALF, 0);
        (self.surface_z(from, edge) - self.surface_z(to, edge)).abs() <= walker.climb
            && [from, to].into_iter().all(|cell| {
                self.ground.solid_ground(cell).is_some()
                    && self.has_room(cell, edge, walker, &is_obstacle)
            })
    }

    /// Whether no obstacle is in the box that a walker sweeps from the centre of a cell to a
    /// point on its edge.
    fn has_room(
        &self,
        cell: Cell,
        end: Position,
        walker: Walker,
        is_obstacle: impl Fn(ThingId) -> bool,
    ) -> bool {
        // A step across the corner of a hexagon's box would graze those of the two beside it.
        let end = if self.grid.is_hexagonal() { cell.into() } else { end };
        let on_surface = |at| Position { z: self.surface_z(cell, at), ..at };
        let (line, half) =
            (Volume::new(on_surface(cell.into()), on_surface(end)), walker.width / 2);
        let swept = Volume::new(
            line.min() + Shift::new(-half, -half, walker.climb.min(walker.height - 1)),
            line.max() + Shift::new(half, half, walker.height),
        );
        // The heights of the cells stand for the ground, except for tall terrains on their corners.
        !self.intersecting(swept).any(|(thing, _)| {
            if self.is_ground(thing) { self.ground.is_on_corners } else { is_obstacle(thing) }
        })
    }

    /// The `z` of a cell's surface at a point, which may be on its edge.
    pub(super) fn surface_z(&self, cell: Cell, at: Position) -> i32 {
        self.ground.surface(cell).z_at(at - Position::from(cell))
    }
}
