//! Raising and lowering a scene's ground.

use std::time::Duration;

use fastrand::Rng;
use tilekiln_runtime::{
    Cell, Corner, Drawn, HeightError, Heights, MapSize, Position, Scene, ScreenRect,
};

use super::{everything, meadow};
use crate::common::with_boxes;

#[test]
fn neighbours_follow_as_little_as_they_must() {
    let (manifest, rng) = (with_boxes(&[]), &mut Rng::with_seed(0));
    let mut scene = Scene::new(&manifest);
    // The height of each corner, from (-16, -16). No corner may differ from another by more than
    // their distance.
    let mut wanted = vec![vec![0_i32; 40]; 40];
    for _ in 0..300 {
        let (x, y) = (rng.i32(0..6), rng.i32(0..6));
        let here = wanted[y as usize + 16][x as usize + 16];
        let (side, height) = match rng.u8(0..3) {
            0 if here < 9 => (0, scene.raise(Corner::new(x, y)).map(|()| here + 1)),
            1 => (0, scene.lower(Corner::new(x, y)).map(|()| here - 1)),
            _ => {
                let height = rng.u8(0..7);
                (1, scene.flatten(Cell::new(x, y), height).map(|()| height.into()))
            }
        };
        let Ok(height) = height else {
            assert_eq!((here, height), (0, Err(HeightError::OutOfRange)));
            continue;
        };
        for corner in MapSize::new(40, 40).rows() {
            let Cell { x: east, y: south } = corner.step(-16 - x, -16 - y);
            let distance = (-east).max(east - side).max(-south).max(south - side).max(0);
            let old = &mut wanted[corner.y as usize][corner.x as usize];
            *old = (*old).clamp(height - distance, height + distance);
        }
        for cell in MapSize::new(39, 39).rows() {
            let corners =
                cell.corners().map(|corner| wanted[corner.y as usize][corner.x as usize] as u8);
            assert_eq!(scene.heights(cell.step(-16, -16)).corners(), corners, "{cell:?}");
        }
    }
}

#[test]
fn after_any_edits_a_scene_draws_what_its_save_does() {
    let (manifest, rng) = (&with_boxes(&[[2, 2, 6]]), &mut Rng::with_seed(1));
    let mut scene = meadow(manifest, 20);
    let trees = [(); 20].map(|()| {
        scene.add(manifest.sprites.id("box0").unwrap(), Cell::new(rng.i32(8..20), rng.i32(8..20)))
    });
    // Things that do not overlap may come in any order.
    let drawn = |scene: &mut Scene| {
        let frame = everything(scene, manifest);
        let mut things =
            Vec::from_iter(frame.things().iter().map(|shown| format!("{:?}", shown.drawn)));
        things.sort();
        (Vec::<Drawn>::from_iter(frame.ground()), things)
    };
    for step in 0..120 {
        for _ in 0..rng.u8(1..4) {
            let cell = Cell::new(rng.i32(11..19), rng.i32(11..19));
            let slope = rng.choice(Vec::from_iter(Heights::slopes())).unwrap().corners();
            let base = rng.u8(0..4);
            match rng.u8(0..6) {
                0 => scene.flatten(cell, rng.u8(0..4)).unwrap(),
                1 => _ = scene.lower(Corner::new(cell.x, cell.y)),
                2 => scene.raise(Corner::new(cell.x, cell.y)).unwrap(),
                3 => scene
                    .set_heights(cell, Heights::new(slope.map(|height| height + base)).unwrap())
                    .unwrap(),
                _ => {
                    _ = scene
                        .paint(cell, rng.choice([None, Some(0.into()), Some(1.into())]).unwrap());
                }
            }
        }
        let json = serde_json::to_string(&scene.save(manifest)).unwrap();
        let mut restored = Scene::restore(&serde_json::from_str(&json).unwrap(), manifest).unwrap();
        assert!(drawn(&mut scene) == drawn(&mut restored), "step {step}");
        for position in trees.map(|tree| scene.position(tree).unwrap()) {
            assert_eq!(position, scene.on_ground(position));
        }
    }
}

#[test]
fn raising_a_corner_rebuilds_only_its_own_chunk() {
    let manifest = &with_boxes(&[]);
    let mut scene = meadow(manifest, 64);
    everything(&mut scene, manifest);
    scene.raise(Corner::new(24, 40)).unwrap();
    assert!(
        everything(&mut scene, manifest)
            .changed_chunks()
            .map(|(chunk, _)| [chunk.x, chunk.y])
            .eq([[1, 2]])
    );
}

#[test]
fn a_high_hill_is_in_view_though_its_floor_is_not() {
    let manifest = &with_boxes(&[]);
    let mut scene = meadow(manifest, 1);
    scene.set_heights(Cell::new(0, 0), Heights::new([Heights::MAX; 4]).unwrap()).unwrap();
    assert_eq!(
        scene.raise(Corner::new(0, 0)).and(scene.flatten(Cell::new(0, 0), 65)),
        Err(HeightError::OutOfRange)
    );
    let top = ScreenRect::from_edges(-4, -1030, 4, -1020);
    assert!(
        scene
            .frame(manifest, top, Duration::ZERO)
            .ground()
            .any(|drawn| drawn.bounds(manifest).contains(top.origin))
    );
    assert_eq!(scene.pick(manifest, [0, -1024].into()).position.z, 64 * Position::UNIT);
}

#[test]
fn the_heights_in_a_save_are_checked() {
    let manifest = &with_boxes(&[]);
    let mut scene = meadow(manifest, 2);
    let json = |scene: &Scene| serde_json::to_string(&scene.save(manifest)).unwrap();
    scene.set_heights(Cell::new(0, 0), Heights::new([1, 1, 0, 0]).unwrap()).unwrap();
    assert!(Scene::restore(&serde_json::from_str(&json(&scene)).unwrap(), manifest).is_ok());
    let too_steep = json(&scene).replace("[257,1]", "[259,1]");
    assert!(Scene::restore(&serde_json::from_str(&too_steep).unwrap(), manifest).is_err());
}
