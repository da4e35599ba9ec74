//! Times a scene's edits and frames, to show that their cost does not grow with the scene.

use std::hint::black_box;
use std::time::Duration;

use fastrand::Rng;
use tilekiln_runtime::depth::Sorter;
use tilekiln_runtime::{Cell, Manifest, MapSize, Position, Scene, ScreenRect};

use crate::common::with_boxes;
use crate::time;

/// Times replacing one block of a large scene, against ordering all its blocks afresh.
pub fn edits() {
    let (manifest, mut rng) = (with_boxes(&[[4, 4, 4]]), Rng::with_seed(0));
    let (block, mut scene) = (manifest.sprites.id("box0").unwrap(), Scene::new(&manifest));
    let places =
        Vec::from_iter((0..4).flat_map(|floor| {
            MapSize::new(64, 64).rows().map(move |cell| Position::on(cell, floor))
        }));
    let mut things = Vec::from_iter(places.iter().map(|&at| scene.add(block, at)));
    scene.update(&manifest);
    let edit = time(2000, || {
        let which = rng.usize(..things.len());
        scene.remove(things[which]);
        things[which] = scene.add(block, places[which]);
        scene.update(&manifest);
    });
    let volumes = || places.iter().map(|&at| manifest.sprites[block].volume(at));
    let rebuild = time(1, || _ = black_box(Sorter::new(manifest.grid.unwrap(), volumes())));
    println!(
        "one of {} blocks removed and added: {edit:.2?}; a new Sorter takes {:.0} times as long",
        places.len(),
        rebuild.div_duration_f64(edit)
    );
}

/// Times a frame with 500 movers, in a scene with sides of `side` cells. The scene has layered
/// ground, and a block on one cell in sixteen.
fn frame(manifest: &Manifest, side: i32) -> Duration {
    let (mut scene, mut rng) = (Scene::new(manifest), Rng::with_seed(0));
    let [block, actor] = ["box0", "box1"].map(|name| manifest.sprites.id(name).unwrap());
    for cell in MapSize::new(side, side).rows().map(|cell| cell.step(-side / 2, -side / 2)) {
        scene.paint(cell, Some(((cell.x / 5 + cell.y / 7).rem_euclid(4) as usize).into()));
        if cell.x % 4 == 0 && cell.y % 4 == 0 {
            scene.add(block, cell);
        }
    }
    let lanes = [(); 500].map(|()| Cell::new(rng.i32(-16..12), 4 * rng.i32(-4..4) + rng.i32(1..4)));
    let movers = lanes.map(|cell| (scene.add(actor, cell), Position::from(cell)));
    let mut tick = 0;
    time(100, || {
        tick += 1;
        for &(thing, start) in &movers {
            scene.move_to(
                thing,
                Position { x: start.x + (8 * tick + start.y).rem_euclid(1024), ..start },
            );
        }
        let frame =
            scene.frame(manifest, ScreenRect::from_edges(-512, -256, 512, 256), Duration::ZERO);
        frame.sprites().for_each(|drawn| _ = black_box(drawn));
    })
}

/// Times a frame of a large scene, against the same frame of a small one.
pub fn frames() {
    let manifest = with_boxes(&[[4, 4, 8], [2, 2, 6]]);
    let [small, large] = [64, 1024].map(|side| frame(&manifest, side));
    println!(
        "a frame with 500 movers: {large:.0?} on 1024×1024, {:.2} times that on 64×64",
        large.div_duration_f64(small)
    );
}
