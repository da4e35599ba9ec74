//! A small game on tilekiln and macroquad: walk through an inn on an island, ride two moving
//! platforms (a ferry and a lift), and change the ground's terrain, such as grass or sand, with the
//! mouse. The module `world` has the game's state and rules, `view` draws it, and `art` holds the
//! atlases.

mod art;
mod platform;
mod screenshot;
mod view;
mod world;

use std::process::ExitCode;

use macroquad::prelude::*;
use tilekiln_runtime::{Direction, Tiling};

use art::Art;
use view::{BRUSHES, View};
use world::{TICK, World};

tilekiln_runtime::include_assets!();

fn main() -> ExitCode {
    let shot = match screenshot::Request::parse(std::env::args_os().skip(1)) {
        Ok(shot) => shot,
        Err(usage) => return fail(usage),
    };
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none_or(|name| name.is_empty()) {
        return fail("there is no display to draw on: start it from a desktop, or with `xvfb-run`");
    }
    let window = Conf {
        window_title: "tilekiln".into(),
        window_width: 1120,
        window_height: 680,
        ..Conf::default()
    };
    match shot {
        Some(shot) => macroquad::Window::from_config(window, shot.take()),
        None => macroquad::Window::from_config(window, play()),
    }
    ExitCode::SUCCESS
}

/// Prints an error, and returns the exit code to end with.
fn fail(reason: &str) -> ExitCode {
    eprintln!("error: {reason}");
    ExitCode::from(2)
}

async fn play() {
    let mut art = Art::embedded();
    let mut world = World::new(&art.manifest, &art.island);
    let mut view = View::new();
    // The world moves in fixed ticks. This is the time, in seconds, that no tick has covered yet. A
    // frame adds a quarter of a second at most, so that a stall is not caught up.
    let mut lag = 0.0;
    while !is_key_pressed(KeyCode::Escape) {
        if cfg!(debug_assertions) {
            art.follow_published(&mut world.scene);
        }
        handle_tool_input(&mut art, &mut world, &mut view);

        lag += get_frame_time().min(0.25);
        while lag >= TICK.as_secs_f32() {
            lag -= TICK.as_secs_f32();
            world.tick(heading(), &art.manifest);
        }
        view.draw(&mut world, &art);
        next_frame().await;
    }
}

/// The direction of the arrow or letter key that is held down, if any is.
fn heading() -> Option<Direction> {
    let keys = [
        (KeyCode::Up, KeyCode::W, Direction::North),
        (KeyCode::Right, KeyCode::D, Direction::East),
        (KeyCode::Down, KeyCode::S, Direction::South),
        (KeyCode::Left, KeyCode::A, Direction::West),
    ];
    let held =
        keys.into_iter().find(|&(arrow, letter, _)| is_key_down(arrow) || is_key_down(letter));
    held.map(|(.., heading)| heading)
}

/// Handles all input but walking: the keys for the theme (a look for all sprites, such as night),
/// the terrains' tileset (blob tiles, which lie on cells, or dual-grid tiles, which lie on the
/// corners between cells) and the terrain to paint, the keys that raise and lower, and the mouse.
fn handle_tool_input(art: &mut Art, world: &mut World, view: &mut View) {
    if is_key_pressed(KeyCode::T) {
        art.theme = Theme::ALL[(art.theme as usize + 1) % Theme::ALL.len()];
    }
    if is_key_pressed(KeyCode::G) {
        let other = if world.scene.tiling() == Tiling::Blob { Tiling::Dual } else { Tiling::Blob };
        world.scene.set_tiling(other);
    }
    for (key, terrain) in BRUSHES {
        if is_key_pressed(key) {
            view.brush = terrain;
        }
    }
    // This is the point of the frontmost sprite's 3D bounding box that the mouse is over, or else
    // the point of the ground.
    let pick = world.scene.pick(&art.manifest, view::pixel_under_mouse(art));
    view.cursor = Some(pick.cell);
    if is_mouse_button_down(MouseButton::Left) {
        world.scene.paint(pick.position, Some(view.brush));
    }
    let heights = world.scene.heights(pick.cell);
    // Both fail only at the limits of height, where nothing should happen.
    if is_key_pressed(KeyCode::R) {
        _ = world.scene.flatten(pick.cell, heights.lowest() + 1);
    } else if is_key_pressed(KeyCode::F) {
        _ = world.scene.flatten(pick.cell, heights.highest().saturating_sub(1));
    }
}
