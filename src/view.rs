//! Draws the world: the ground, then everything else back to front, then the keys.

use macroquad::prelude::*;
use tilekiln_runtime::depth::{Piece, Sorter};
use tilekiln_runtime::{Cell, Position, ScreenPoint, TerrainId, Tiling};

use crate::art::Art;
use crate::terrains;
use crate::world::World;

pub const BRUSHES: [(KeyCode, TerrainId); 5] = [
    (KeyCode::Key1, terrains::WATER),
    (KeyCode::Key2, terrains::SAND),
    (KeyCode::Key3, terrains::GRASS),
    (KeyCode::Key4, terrains::WOOD),
    (KeyCode::Key5, terrains::ROAD),
];

pub struct View {
    pub tiling: Tiling,
    pub brush: TerrainId,
    pub cursor: Option<Cell>,
    sorter: Sorter,
}

impl View {
    pub fn new(world: &World) -> Self {
        Self { tiling: Tiling::Blob, brush: terrains::SAND, cursor: None, sorter: sorter(world) }
    }

    /// Call it when the world's still things have changed.
    pub fn prepare(&mut self, world: &World) {
        self.sorter = sorter(world);
    }

    pub fn draw(&mut self, world: &World, art: &Art) {
        clear_background(Color::from_hex(0x1c1a24));
        set_camera(&camera(world));
        let draw =
            |sprite, at: Position| art.draw(world.grid.quad(&art.manifest.sprites[sprite], at));

        for (position, tile) in world.ground.tiles(self.tiling) {
            draw(art.manifest.tile_frame(tile.sprite, world.time), position);
        }
        if let Some(cell) = self.cursor {
            outline(world, cell);
        }

        let movers = world.movers(&art.manifest);
        for piece in self.sorter.sort(movers.map(|thing| thing.volume)).pieces() {
            let thing = match piece {
                Piece::Still(index) => world.still[index],
                Piece::Mover(index) => movers[index],
            };
            draw(thing.sprite, thing.position);
        }

        set_default_camera();
        self.draw_keys(art);
    }

    fn draw_keys(&self, art: &Art) {
        let lines = [
            "Arrows, WASD  walk".to_owned(),
            "Mouse         paint".to_owned(),
            format!("1-5           brush: {}", art.manifest.terrains.name(self.brush)),
            format!(
                "G             tiles: {}",
                if self.tiling == Tiling::Dual { "dual grid" } else { "blob" }
            ),
            format!("T             theme: {}", art.theme.name()),
            "Esc           quit".to_owned(),
        ];
        for (row, line) in (1..).zip(lines) {
            draw_text(&line, 16.0, 8.0 + 18.0 * row as f32, 16.0, LIGHTGRAY);
        }
    }
}

fn sorter(world: &World) -> Sorter {
    Sorter::new(world.grid, world.still.iter().map(|thing| thing.volume))
}

/// Centres the board at the greatest whole zoom that fits, so that pixels stay square.
fn camera(world: &World) -> Camera2D {
    let bounds = world.grid.bounds(world.ground.size());
    let size = vec2(bounds.size.width as f32, bounds.size.height as f32);
    let window = vec2(screen_width(), screen_height());
    let scale = (window / size).min_element().floor().max(1.0);
    Camera2D {
        target: vector(bounds.origin) + size / 2.0,
        zoom: 2.0 * scale / window,
        ..Camera2D::default()
    }
}

pub fn cell_under_mouse(world: &World) -> Option<Cell> {
    let pixel = camera(world).screen_to_world(mouse_position().into()).floor();
    let cell = world.grid.pick(ScreenPoint::new(pixel.x as i32, pixel.y as i32));
    world.ground.size().contains(cell).then_some(cell)
}

fn outline(world: &World, cell: Cell) {
    let tips = cell.corners().map(|corner| vector(world.grid.corner_to_screen(corner)));
    for (from, to) in tips.iter().zip(tips.iter().cycle().skip(1)) {
        draw_line(from.x, from.y, to.x, to.y, 1.0, WHITE);
    }
}

fn vector(point: ScreenPoint) -> Vec2 {
    vec2(point.x as f32, point.y as f32)
}
