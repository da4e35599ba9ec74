//! A platform that shuttles along a route, which is a list of stops. It moves once in each tick,
//! the game's fixed time step.

use tilekiln_runtime::{Position, Shift};

/// How far a platform's underside is below its walking surface. It is the `thickness` that
/// `config/tilekiln.toml` gives its sprite, converted from pixels to the units of a `Position`. Of
/// those, 256 make a cell's side, or one block, the grid's unit of height.
pub const THICKNESS: i32 = 64;
/// How far a platform moves along each axis in one tick, at most, in the units of a `Position`.
const SPEED: i32 = 8;
/// How long a platform waits at each end of its route.
const PAUSE_TICKS: u32 = 60;

pub struct Platform {
    pub position: Position,
    route: Vec<Position>,
    /// The index of the stop that it is heading for.
    next: usize,
    /// How many more ticks it waits before it moves on.
    pause: u32,
}

impl Platform {
    pub fn new(route: &[Position]) -> Self {
        Self { position: route[0], route: route.to_vec(), next: 0, pause: PAUSE_TICKS }
    }

    /// Advances the platform by one tick, and returns how far it moved. At the end of its route it
    /// pauses, and then goes back the way it came.
    pub fn tick(&mut self) -> Shift {
        if self.pause > 0 {
            self.pause -= 1;
            return Shift::default();
        }
        let Shift { x, y, z } = self.route[self.next] - self.position;
        let step = |distance: i32| distance.clamp(-SPEED, SPEED);
        let shift = Shift::new(step(x), step(y), step(z));
        self.position += shift;
        if self.position == self.route[self.next] {
            self.next += 1;
        }
        if self.next == self.route.len() {
            self.route.reverse();
            (self.next, self.pause) = (0, PAUSE_TICKS);
        }
        shift
    }
}
