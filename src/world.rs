//! The game's state and rules. It needs no window.

use std::time::Duration;

use tilekiln_runtime::depth::Volume;
use tilekiln_runtime::manifest::Sprite;
use tilekiln_runtime::map::Layer;
use tilekiln_runtime::{
    Cell, Direction, Grid, Manifest, Map, Position, Shift, SpriteId, TerrainMap, Tiling,
};

use crate::platform::{self, Platform};
use crate::{facings, sprites, terrains};

pub const TICK: Duration = Duration::from_micros(16_667);

const LOFT: [Cell; 4] = [Cell::new(4, 7), Cell::new(5, 7), Cell::new(4, 8), Cell::new(5, 8)];
const LOFT_LEVEL: i32 = 2;
const LIFT: Cell = Cell::new(4, 9);
const FERRY: [Cell; 4] =
    [Cell::new(9, 13), Cell::new(11, 13), Cell::new(11, 12), Cell::new(12, 12)];

const HERO_WIDTH: i32 = 128;
const HERO_HEIGHT: i32 = 384;
const STRIDE: i32 = 16;

/// Something to draw, and the room that it takes up.
#[derive(Clone, Copy)]
pub struct Thing {
    pub sprite: SpriteId,
    pub position: Position,
    pub volume: Volume,
}

pub struct World {
    pub grid: Grid,
    /// The flat terrains, which lie under everything else.
    pub ground: TerrainMap,
    pub still: Vec<Thing>,
    pub hero: Position,
    /// Since the game began.
    pub time: Duration,
    platforms: [Platform; 2],
    heading: Direction,
    walked: Duration,
}

impl World {
    pub fn new(manifest: &Manifest, island: &Map) -> Self {
        let grid = manifest.grid.expect("the settings have a grid");
        let is_ground = |layer: &Layer| layer.name.starts_with("ground/");
        let ground = island.terrains(manifest, Tiling::Blob, is_ground);
        let mut still = Vec::from_iter(LOFT.map(|cell| plank(Position::on(cell, LOFT_LEVEL))));
        for placed in
            island.sprites(manifest, Duration::ZERO).filter(|placed| !is_ground(placed.layer))
        {
            let (sprite, position) = (&manifest.sprites[placed.sprite], placed.position);
            let is_block =
                placed.tile.terrain.is_some() || placed.tile.sprite.starts_with("blocks/");
            let volume = if is_block {
                sprite.volume(position)
            } else {
                around_pixels(grid, sprite, position)
            };
            still.push(Thing { sprite: placed.sprite, position, volume });
        }
        let afloat = |cell| Position::from(cell) + Shift::new(0, 0, platform::THICKNESS);
        let lift = Platform::new(&[afloat(LIFT), Position::on(LIFT, LOFT_LEVEL)]);
        Self {
            grid,
            ground,
            still,
            hero: Cell::new(7, 10).into(),
            time: Duration::ZERO,
            platforms: [lift, Platform::new(&FERRY.map(afloat))],
            heading: Direction::South,
            walked: Duration::ZERO,
        }
    }

    /// Takes over new art, and keeps the hero and the painted ground.
    pub fn reload(&mut self, manifest: &Manifest, island: &Map) {
        Self { grid: self.grid, still: self.still, .. } = Self::new(manifest, island);
        self.ground.reload(manifest);
    }

    pub fn movers(&self, manifest: &Manifest) -> [Thing; 3] {
        let [lift, ferry] = self.platforms.each_ref().map(|platform| plank(platform.position));
        let sprite =
            manifest.pose(facings::characters::hero::WALK, self.heading, self.walked).sprite;
        [lift, ferry, Thing { sprite, position: self.hero, volume: body(self.hero) }]
    }

    pub fn tick(&mut self, heading: Option<Direction>) {
        self.time += TICK;
        for platform in &mut self.platforms {
            let is_ridden =
                platform.volume().intersects(Volume::standing(self.hero, HERO_WIDTH, -1));
            let shift = platform.tick();
            if is_ridden {
                self.hero += shift;
            }
        }
        match heading {
            Some(heading) => self.walk(heading),
            None => self.walked = Duration::ZERO,
        }
        self.hero.z = self.floor_under(self.hero).unwrap_or(0).max(self.hero.z - 2 * STRIDE);
    }

    fn walk(&mut self, heading: Direction) {
        (self.heading, self.walked) = (heading, self.walked + TICK);
        let (east, south) = heading.step();
        let ahead = self.hero + Shift::new(east * STRIDE, south * STRIDE, 0);
        // Painting can put water under the hero, who may then wade out.
        if self.has_room(ahead) || self.floor_under(self.hero).is_none() {
            self.hero = ahead;
        }
    }

    fn has_room(&self, feet: Position) -> bool {
        self.floor_under(feet).is_some_and(|floor| {
            let body = body(Position { z: feet.z.max(floor), ..feet });
            !self.solids().any(|solid| solid.intersects(body))
        })
    }

    /// The highest surface that is at most a step above these feet.
    fn floor_under(&self, feet: Position) -> Option<i32> {
        let reach = feet.z + platform::THICKNESS;
        let column = Volume::standing(Position { z: 0, ..feet }, HERO_WIDTH, reach);
        let tops =
            self.solids().filter(|solid| solid.intersects(column)).map(|solid| solid.max().z);
        let land = self.ground.get(feet.cell()).filter(|&terrain| terrain != terrains::WATER);
        tops.filter(|&top| top <= reach).chain(land.map(|_| 0)).max()
    }

    fn solids(&self) -> impl Iterator<Item = Volume> {
        let still = self.still.iter().map(|thing| thing.volume);
        still.chain(self.platforms.iter().map(Platform::volume))
    }
}

fn body(feet: Position) -> Volume {
    Volume::standing(feet, HERO_WIDTH, HERO_HEIGHT)
}

fn plank(position: Position) -> Thing {
    Thing { sprite: sprites::blocks::PLATFORM, position, volume: platform::slab(position) }
}

/// A prop rarely fills its cell, and gets a box the size of its pixels.
fn around_pixels(grid: Grid, sprite: &Sprite, position: Position) -> Volume {
    let side = sprite.trimmed_size().width * Position::UNIT / grid.tile.width;
    let height = (sprite.anchor - sprite.offset).y * Position::UNIT / grid.block_px;
    Volume::standing(position, side.min(Position::UNIT), height)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn play(start: Cell, moves: &[(Option<Direction>, u32)]) -> Position {
        let mut world = World::new(crate::manifest(), &crate::maps::load(crate::maps::ISLAND));
        world.hero = start.into();
        for &(heading, ticks) in moves {
            (0..ticks).for_each(|_| world.tick(heading));
        }
        world.hero
    }

    #[test]
    fn walls_and_water_stop_the_hero() {
        assert_eq!(play(Cell::new(2, 5), &[(Some(Direction::East), 99)]).cell(), Cell::new(2, 5));
        assert_eq!(play(Cell::new(2, 5), &[(Some(Direction::West), 99)]).cell(), Cell::new(1, 5));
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
