//! A scene, against rays cast through the screen, a terrain map, and a scene that is made afresh.

mod ground;
mod hills;
#[allow(dead_code)]
mod order;
mod play;

use std::time::Duration;

use tilekiln_runtime::scene::Frame;
use tilekiln_runtime::{Manifest, Scene, ScreenRect};

fn everything<'a>(scene: &'a mut Scene, manifest: &Manifest) -> Frame<'a> {
    scene.frame(manifest, ScreenRect::from_edges(-9999, -9999, 9999, 9999), Duration::ZERO)
}
