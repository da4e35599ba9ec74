//! Times a scene's edits and frames, to show that their cost does not grow with the scene.

use std::hint::black_box;
use std::time::Duration;

use fastrand::Rng;
use tilekiln_runtime::depth::Sorter;
use tilekiln_runtime::{Cell, Corner, Heights, Manifest, MapSize, Position, Scene, ScreenRect};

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

/// A scene with sides of `side` cells. It has layered ground, and a block on one cell in sixteen. If
/// it is hilly, every square of 8 cells has a hill of one or two levels, and a cliff.
fn landscape(manifest: &Manifest, side: i32, is_hilly: bool) -> Scene {
    let (mut scene, block) = (Scene::new(manifest), manifest.sprites.id("box0").unwrap());
    for cell in MapSize::new(side, side).rows().map(|cell| cell.step(-side / 2, -side / 2)) {
        scene.paint(cell, Some(((cell.x / 5 + cell.y / 7).rem_euclid(4) as usize).into()));
        if cell.x % 4 == 0 && cell.y % 4 == 0 {
            scene.add(block, cell);
        }
        if is_hilly && cell.x % 8 == 0 && cell.y % 8 == 0 {
            scene.flatten(cell, 1 + u8::from(cell.x % 16 == 0)).unwrap();
            scene.set_heights(cell.step(4, 4), Heights::new([1; 4]).unwrap()).unwrap();
        }
    }
    scene.update(manifest);
    scene
}

/// Times a frame with 500 movers.
fn frame(manifest: &Manifest, mut scene: Scene) -> Duration {
    let (actor, mut rng) = (manifest.sprites.id("box1").unwrap(), Rng::with_seed(0));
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
    let [small, large] = [64, 1024].map(|side| frame(&manifest, landscape(&manifest, side, false)));
    println!(
        "a frame with 500 movers: {large:.0?} on 1024×1024, {:.2} times that on 64×64",
        large.div_duration_f64(small)
    );
}

/// Times a hilly frame against a flat one, and raising a corner in a large scene against a small one.
pub fn hills() {
    let (manifest, mut rng) = (with_boxes(&[[4, 4, 8], [2, 2, 6]]), Rng::with_seed(0));
    let [flat, hilly] =
        [false, true].map(|is_hilly| frame(&manifest, landscape(&manifest, 64, is_hilly)));
    println!("a hilly frame: {hilly:.0?}, {:.2} times a flat one", hilly.div_duration_f64(flat));

    let [small, large] = [64, 1024].map(|side| {
        let mut scene = landscape(&manifest, side, true);
        time(500, || {
            let corner = Corner::new(rng.i32(-side / 2..side / 2), rng.i32(-side / 2..side / 2));
            for step in [Scene::raise, Scene::lower] {
                step(&mut scene, corner).unwrap();
                scene.update(&manifest);
            }
        })
    });
    println!(
        "raising and lowering a corner: {large:.0?} on 1024×1024, {:.2} times that on 64×64",
        large.div_duration_f64(small)
    );
}
