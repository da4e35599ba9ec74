//! A platform that shuttles along a route.

use tilekiln_runtime::{Position, Shift};

/// The slab hangs this far below its walking surface: `thickness` in the settings, in map units.
pub const THICKNESS: i32 = 64;
const SPEED: i32 = 8;
const PAUSE_TICKS: u32 = 60;

pub struct Platform {
    pub position: Position,
    route: Vec<Position>,
    /// The index of the stop that it is heading for.
    next: usize,
    pause: u32,
}

impl Platform {
    pub fn new(route: &[Position]) -> Self {
        Self { position: route[0], route: route.to_vec(), next: 0, pause: PAUSE_TICKS }
    }

    /// Moves on, and tells by how much.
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
