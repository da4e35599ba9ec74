//! Draws the world: the flat ground, then everything else back to front, then the help text that
//! lists the keyboard controls.

use macroquad::prelude::*;
use tilekiln_runtime::{Cell, Grid, Heights, ScreenPoint, ScreenRect, TerrainId, Tiling};

use crate::art::Art;
use crate::terrains;
use crate::world::World;

/// The number keys, each with the terrain that it chooses for the mouse to paint.
pub const BRUSHES: [(KeyCode, TerrainId); 5] = [
    (KeyCode::Key1, terrains::WATER),
    (KeyCode::Key2, terrains::SAND),
    (KeyCode::Key3, terrains::GRASS),
    (KeyCode::Key4, terrains::WOOD),
    (KeyCode::Key5, terrains::ROAD),
];

pub struct View {
    /// The terrain, such as sand or water, that a click puts on a cell.
    pub brush: TerrainId,
    /// The cell under the mouse, which is outlined.
    pub cursor: Option<Cell>,
}

impl View {
    pub fn new() -> Self {
        Self { brush: terrains::SAND, cursor: None }
    }

    pub fn draw(&self, world: &mut World, art: &Art) {
        clear_background(Color::from_hex(0x1c1a24));
        set_camera(&camera(art));
        let [top_left, bottom_right] =
            [Vec2::ZERO, vec2(screen_width(), screen_height())].map(|at| pixel_at(at, art));
        let in_view =
            ScreenRect::from_edges(top_left.x, top_left.y, bottom_right.x + 1, bottom_right.y + 1);
        let cursor = self.cursor.map(|cell| (cell, world.scene.heights(cell)));
        let frame = world.scene.frame(&art.manifest, in_view, world.time);
        frame.ground().for_each(|drawn| art.draw(drawn));
        if let Some((cell, heights)) = cursor {
            draw_outline(cell, heights, art.grid());
        }
        frame.things().iter().for_each(|shown| art.draw(shown.drawn));
        set_default_camera();
        self.draw_keys(world.scene.tiling(), art);
    }

    fn draw_keys(&self, tiling: Tiling, art: &Art) {
        let lines = [
            "Arrows, WASD  walk".to_owned(),
            "Mouse         paint".to_owned(),
            "R, F          raise, lower".to_owned(),
            format!("1-5           brush: {}", art.manifest.terrains.name(self.brush)),
            format!(
                "G             tiles: {}",
                if tiling == Tiling::Dual { "dual grid" } else { "blob" }
            ),
            format!("T             theme: {}", art.theme.name()),
            "Esc           quit".to_owned(),
        ];
        for (rows_up, line) in (1..).zip(lines.iter().rev()) {
            draw_text(line, 16.0, screen_height() - 18.0 * rows_up as f32, 16.0, LIGHTGRAY);
        }
    }
}

/// A camera that centres the game's map, which is an island. It has the greatest whole zoom that
/// fits, so that pixels stay square.
fn camera(art: &Art) -> Camera2D {
    // This is the rectangle around the map's cells at ground level, so tall sprites may reach above
    // it.
    let bounds = art.grid().bounds(art.island.size);
    let size = vec2(bounds.size.width as f32, bounds.size.height as f32);
    let window = vec2(screen_width(), screen_height());
    let scale = (window / size).min_element().floor().max(1.0);
    Camera2D {
        target: vector(bounds.origin) + size / 2.0,
        zoom: 2.0 * scale / window,
        ..Camera2D::default()
    }
}

/// The pixel of the drawn map, before the camera's zoom and shift, that is shown at a point of the
/// window.
fn pixel_at(in_window: Vec2, art: &Art) -> ScreenPoint {
    camera(art).screen_to_world(in_window).floor().as_ivec2().to_array().into()
}

pub fn pixel_under_mouse(art: &Art) -> ScreenPoint {
    pixel_at(mouse_position().into(), art)
}

fn draw_outline(cell: Cell, heights: Heights, grid: Grid) {
    let mut tips = cell.corners().map(|corner| vector(grid.corner_to_screen(corner)));
    for (tip, height) in tips.iter_mut().zip(heights.corners()) {
        tip.y -= (i32::from(height) * grid.block_px) as f32;
    }
    for (from, to) in tips.iter().zip(tips.iter().cycle().skip(1)) {
        draw_line(from.x, from.y, to.x, to.y, 1.0, WHITE);
    }
}

fn vector(point: ScreenPoint) -> Vec2 {
    vec2(point.x as f32, point.y as f32)
}
