//! A scene, against rays cast through the screen, a terrain map, and a scene that is made afresh.

mod ground;
mod hills;
#[allow(dead_code)]
mod order;
mod play;
mod roles;

use std::time::Duration;

use tilekiln_runtime::scene::Frame;
use tilekiln_runtime::{Manifest, MapSize, Scene, ScreenRect};

fn everything<'a>(scene: &'a mut Scene, manifest: &Manifest) -> Frame<'a> {
    scene.frame(manifest, ScreenRect::from_edges(-9999, -9999, 9999, 9999), Duration::ZERO)
}

fn meadow(manifest: &Manifest, side: i32) -> Scene {
    let mut scene = Scene::new(manifest);
    MapSize::new(side, side)
        .rows()
        .for_each(|cell| _ = scene.paint(cell, manifest.terrains.id("grass")));
    scene
}
