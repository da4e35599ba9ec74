//! The game's state and rules. It needs no window.
//!
//! The hero, who is the player's character, walks on an island, up its hill, and rides two moving platforms: a
//! lift up to the loft, which is a raised floor, and a ferry across the water. The scene holds all
//! that is drawn, and its things are the sprites that are not flat ground.

use std::time::Duration;

use tilekiln_runtime::depth::Volume;
use tilekiln_runtime::{Cell, Direction, Manifest, Map, MapSize, Position, Scene, Shift, ThingId};

use crate::facings::characters::hero::WALK;
use crate::platform::{self, Platform};
use crate::{sprites, terrains};

/// The game's fixed time step.
pub const TICK: Duration = Duration::from_micros(16_667);

const LOFT: [Cell; 4] = [Cell::new(4, 7), Cell::new(5, 7), Cell::new(4, 8), Cell::new(5, 8)];
/// The height of the loft in blocks, the grid's unit of height.
const LOFT_LEVEL: i32 = 2;
const LIFT: Cell = Cell::new(4, 9);
const FERRY: [Cell; 4] =
    [Cell::new(9, 13), Cell::new(11, 13), Cell::new(11, 12), Cell::new(12, 12)];

/// The north-west cell of the hill's top, which is two cells each way.
const HILL: Cell = Cell::new(-3, 6);

const HERO_WIDTH: i32 = 128;
const HERO_HEIGHT: i32 = 384;
/// How far the hero walks in one tick. This and the hero's size are in the units of a `Position`,
/// of which 256 make a cell's side or a block's height.
const STRIDE: i32 = 16;

pub struct World {
    pub scene: Scene,
    pub hero: Position,
    /// The time since the game began.
    pub time: Duration,
    hero_thing: ThingId,
    platforms: [(Platform, ThingId); 2],
    heading: Direction,
    /// How long the hero has been walking without a stop, which chooses the frame of the animation.
    walked: Duration,
}

impl World {
    pub fn new(manifest: &Manifest, island: &Map) -> Self {
        let mut scene = Scene::new(manifest);
        scene.load(manifest, island);
        add_hill(&mut scene);
        for cell in LOFT {
            scene.add(sprites::blocks::PLATFORM, Position::on(cell, LOFT_LEVEL));
        }
        let afloat = |cell| Position::from(cell) + Shift::new(0, 0, platform::THICKNESS);
        let platforms = [
            Platform::new(&[afloat(LIFT), Position::on(LIFT, LOFT_LEVEL)]),
            Platform::new(&FERRY.map(afloat)),
        ];
        let platforms = platforms.map(|platform| {
            let thing = scene.add(sprites::blocks::PLATFORM, platform.position);
            (platform, thing)
        });
        let (hero, heading, walked) = (Cell::new(7, 10).into(), Direction::South, Duration::ZERO);
        let hero_thing = scene.add(manifest.pose(WALK, heading, walked).sprite, hero);
        scene.update(manifest);
        Self { scene, hero, time: Duration::ZERO, hero_thing, platforms, heading, walked }
    }

    /// Advances the game by one tick, in which the hero walks in the direction `heading` or stands
    /// still.
    pub fn tick(&mut self, heading: Option<Direction>, manifest: &Manifest) {
        self.time += TICK;
        // A negative height gives a 3D box that hangs below the hero's feet. `intersecting` sees
        // the platforms where the last `Scene::update` left them, so before this tick's move.
        let under_feet = Volume::standing(self.hero, HERO_WIDTH, -1);
        for (platform, thing) in &mut self.platforms {
            let shift = platform.tick();
            if self.scene.intersecting(under_feet).any(|(other, _)| other == *thing) {
                self.hero += shift;
            }
            self.scene.move_to(*thing, platform.position);
        }
        self.scene.update(manifest);
        match heading {
            Some(heading) => self.walk(heading),
            None => self.walked = Duration::ZERO,
        }
        // The hero steps up onto the floor at once, but falls toward it at twice the speed of
        // walking.
        self.hero.z = self.floor_under(self.hero).unwrap_or(0).max(self.hero.z - 2 * STRIDE);
        self.scene.move_to(self.hero_thing, self.hero);
        self.scene
            .set_sprite(self.hero_thing, manifest.pose(WALK, self.heading, self.walked).sprite);
    }

    fn walk(&mut self, heading: Direction) {
        (self.heading, self.walked) = (heading, self.walked + TICK);
        let (east, south) = heading.step();
        let ahead = self.hero + Shift::new(east * STRIDE, south * STRIDE, 0);
        // The player, who can change the terrain with the mouse, may put water under the hero, who
        // may then wade out.
        if self.has_room(ahead) || self.floor_under(self.hero).is_none() {
            self.hero = ahead;
        }
    }

    /// Whether the hero can stand here: there is a floor, and nothing solid is in the way.
    fn has_room(&self, feet: Position) -> bool {
        let Some(floor) = self.floor_under(feet) else { return false };
        let feet = Position { z: feet.z.max(floor), ..feet };
        self.solids(Volume::standing(feet, HERO_WIDTH, HERO_HEIGHT)).next().is_none()
    }

    /// The height of the highest surface that is at most a platform's thickness above these feet,
    /// which is as high as the hero can step. Open water has none.
    fn floor_under(&self, feet: Position) -> Option<i32> {
        let reach = feet.z + platform::THICKNESS;
        let column = Volume::standing(Position { z: 0, ..feet }, HERO_WIDTH, reach);
        let tops = self.solids(column).map(|solid| solid.max().z);
        let land = self.scene.terrain(feet).filter(|&terrain| terrain != terrains::WATER);
        tops.chain(land.map(|_| self.scene.height_at(feet))).filter(|&top| top <= reach).max()
    }

    /// The 3D boxes that intersect `within`, of all the scene's things but the hero.
    fn solids(&self, within: Volume) -> impl Iterator<Item = Volume> {
        self.scene
            .intersecting(within)
            .filter(|&(thing, _)| thing != self.hero_thing)
            .map(|(_, volume)| volume)
    }
}

/// Adds a headland to the island's west, with a hill and a road up it.
fn add_hill(scene: &mut Scene) {
    for (margin, terrain) in [(3, terrains::WATER), (2, terrains::SAND), (1, terrains::GRASS)] {
        for step in MapSize::new(2 + 2 * margin, 2 + 2 * margin).rows() {
            let cell = HILL.step(step.x - margin, step.y - margin);
            // The map's own shore begins at x = 1.
            if cell.x < 1 {
                scene.paint(cell, Some(terrain));
            }
        }
    }
    for x in HILL.x..=1 {
        scene.paint(Cell::new(x, HILL.y), Some(terrains::ROAD));
    }
    for step in MapSize::new(2, 2).rows() {
        scene.flatten(HILL.step(step.x, step.y), 1).expect("the grid is isometric");
    }
    scene.add(sprites::props::TREE, HILL.step(0, 1));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn play(start: Cell, moves: &[(Option<Direction>, u32)]) -> Position {
        let mut world = World::new(crate::manifest(), &crate::maps::load(crate::maps::ISLAND));
        world.hero = start.into();
        for &(heading, ticks) in moves {
            (0..ticks).for_each(|_| world.tick(heading, crate::manifest()));
        }
        world.hero
    }

    #[test]
    fn walls_and_water_stop_the_hero() {
        assert_eq!(play(Cell::new(2, 5), &[(Some(Direction::East), 99)]).cell(), Cell::new(2, 5));
        assert_eq!(play(Cell::new(2, 11), &[(Some(Direction::West), 99)]).cell(), Cell::new(1, 11));
    }

    #[test]
    fn the_hero_walks_up_the_hill_and_down_again() {
        let (start, west) = (Cell::new(0, 6), Some(Direction::West));
        assert_eq!(play(start, &[(west, 16)]), Position::new(-256, 6 * 256, 128));
        assert_eq!(play(start, &[(west, 48)]), Position::on(HILL, 1));
        assert_eq!(play(start, &[(west, 80)]), Position::on(Cell::new(-5, 6), 0));
    }

    #[test]
    fn the_ferry_takes_the_hero_to_the_islet() {
        let moves = [(Some(Direction::East), 16), (None, 190), (Some(Direction::East), 20)];
        assert_eq!(play(Cell::new(8, 13), &moves).cell(), Cell::new(13, 12));
    }

    #[test]
    fn the_lift_takes_the_hero_to_the_loft() {
        let moves =
            [(Some(Direction::North), 16), (None, 110), (Some(Direction::North), 16), (None, 99)];
        assert_eq!(play(Cell::new(4, 10), &moves), Position::on(Cell::new(4, 8), LOFT_LEVEL));
    }
}
