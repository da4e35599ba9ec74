//! What a game asks of a scene in play: what is where, what fits, and where one can walk.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use serde_json::json;
use tilekiln_runtime::{
    Cell, Corner, Footprint, Heights, Manifest, MapSize, Obstacle, Position, Walker,
};

use super::{everything, meadow};
use crate::common::with_boxes;

/// `box0` is a block, `box1` a house of 3×2 cells, `box2` and `box3` thin walls on a cell's north
/// and west edges, and `box4` a low stone. `lava` is a block high.
fn town() -> Manifest {
    let manifest = with_boxes(&[[4, 4, 4], [12, 8, 8], [4, 1, 8], [1, 4, 8], [4, 4, 1]]);
    let mut json = serde_json::to_value(manifest).unwrap();
    json["terrains"]["lava"]["block_height"] = json!(1);
    let block = json["sprites"]["box0"].clone();
    let sprites = json["sprites"].as_object_mut().unwrap().iter_mut();
    sprites
        .filter(|(name, _)| name.starts_with("lava#"))
        .for_each(|(_, tile)| *tile = block.clone());
    Manifest::from_json(&json.to_string()).unwrap()
}

#[test]
fn houses_go_up_on_free_level_ground_and_are_found_on_each_of_their_cells() {
    let manifest = &town();
    let (house, mut refusals) = (manifest.sprites.id("box1").unwrap(), [0; 3]);
    for seed in 0..10 {
        let (mut rng, mut scene) = (Rng::with_seed(seed), meadow(manifest, 14));
        for cell in MapSize::new(4, 4).rows() {
            scene.flatten(cell.step(8, 8), 2).unwrap();
        }
        let mut taken = HashMap::new();
        for _ in 0..120 {
            let first = Cell::new(rng.i32(-1..14), rng.i32(-1..14));
            let lot = Vec::from_iter(MapSize::new(3, 2).rows().map(|at| first.step(at.x, at.y)));
            let corners =
                BTreeSet::from_iter(lot.iter().flat_map(|&cell| scene.heights(cell).corners()));
            let is_good = corners.len() == 1
                && lot
                    .iter()
                    .all(|cell| scene.terrain(*cell).is_some() && !taken.contains_key(cell));
            let fit = scene.fit(Footprint::new(3, 2), first, |_| true);
            assert_eq!(fit.is_ok(), is_good, "seed {seed}: {first:?} {fit:?}");
            match fit {
                Ok(at) => {
                    assert_eq!(at, scene.on_ground(first));
                    let thing = scene.add(house, at);
                    scene.update(manifest);
                    taken.extend(lot.iter().map(|&cell| (cell, thing)));
                    assert_eq!(scene.fit(Footprint::new(3, 2), first, |other| other != thing), fit);
                }
                Err(Obstacle::NoGround(cell)) => {
                    refusals[0] += u32::from(scene.terrain(cell).is_none());
                }
                Err(Obstacle::Thing(thing)) => {
                    assert!(lot.iter().any(|cell| taken.get(cell) == Some(&thing)));
                    refusals[1] += 1;
                }
                Err(_) => refusals[2] += 1,
            }
        }
        for cell in MapSize::new(14, 14).rows() {
            assert!(scene.things_on(cell).eq(taken.get(&cell).copied()), "seed {seed}: {cell:?}");
        }
    }
    assert!(refusals.iter().all(|&count| count > 50), "{refusals:?}");
}

#[test]
fn the_top_of_a_plateau_is_picked_through_what_stands_on_it() {
    let manifest = &town();
    let (mut scene, plateau) = (meadow(manifest, 6), Cell::new(3, 3));
    scene.paint(plateau, manifest.terrains.id("lava"));
    let at = scene.on_ground(plateau);
    let block = scene.add(manifest.sprites.id("box0").unwrap(), at);
    everything(&mut scene, manifest);
    let pixel = manifest.grid.unwrap().to_screen(at);
    assert_eq!(scene.pick(manifest, pixel).thing, Some(block));

    let ground = scene.pick_ground(manifest, pixel);
    assert_eq!((ground.thing, ground.cell, ground.position.z), (None, plateau, Position::UNIT));
}

#[test]
fn a_walker_is_stopped_by_walls_cliffs_and_the_end_of_the_ground() {
    let manifest = &town();
    let sprite = |name| manifest.sprites.id(name).unwrap();
    let mut refused = 0;
    for seed in 0..20 {
        let (mut rng, mut scene) = (Rng::with_seed(seed), meadow(manifest, 9));
        for _ in 0..4 {
            scene.raise(Corner::new(rng.i32(2..8), rng.i32(2..8))).unwrap();
        }
        // Each cell gets one feature. A wall closes the edge to one neighbour.
        let (mut solid, mut walls) = (BTreeSet::new(), BTreeSet::new());
        let flat = Vec::from_iter(
            MapSize::new(9, 9).rows().filter(|&cell| scene.heights(cell) == Heights::FLOOR),
        );
        for cell in flat {
            match rng.u8(..20) {
                0 => _ = (scene.add(sprite("box0"), cell), solid.insert(cell)),
                1 => _ = (scene.paint(cell, None), solid.insert(cell)),
                2 => _ = (scene.add(sprite("box2"), cell), walls.insert([cell.step(0, -1), cell])),
                3 => _ = (scene.add(sprite("box3"), cell), walls.insert([cell.step(-1, 0), cell])),
                4 => _ = scene.add(sprite("box4"), cell),
                5 => _ = scene.add(sprite("box0"), Position::on(cell, 3)),
                6 => scene.set_heights(cell, Heights::new([2; 4]).unwrap()).unwrap(),
                _ => {}
            }
        }
        scene.update(manifest);

        let is_free = |cell| scene.terrain(cell).is_some() && !solid.contains(&cell);
        let is_open = |a: Cell, b: Cell| {
            let shared = |own: Cell, other: Cell| {
                let corners = own.corners().into_iter().zip(scene.heights(own).corners());
                corners.filter(|(at, _)| other.corners().contains(at)).map(|(_, z)| z).sum::<u8>()
            };
            let has_wall = walls.contains(&[a, b]) || walls.contains(&[b, a]);
            is_free(a) && is_free(b) && !has_wall && shared(a, b) == shared(b, a)
        };
        let mut walker = Walker::default();
        walker.cuts_corners = seed % 2 == 1;
        for from in MapSize::new(9, 9).rows() {
            let wanted = tilekiln_runtime::Direction::ALL
                .into_iter()
                .map(|way| from.step(way.step().0, way.step().1))
                .filter_map(|to| {
                    let vias = [Cell::new(from.x, to.y), Cell::new(to.x, from.y)];
                    if vias.contains(&from) {
                        return is_open(from, to).then_some((to, 256));
                    }
                    let is_clear = vias.iter().all(|&via| is_open(from, via) && is_open(via, to));
                    (walker.cuts_corners && is_clear).then_some((to, 362))
                });
            let found = BTreeSet::from_iter(scene.steps(from, walker, |_| true));
            assert_eq!(found, BTreeSet::from_iter(wanted), "seed {seed}: {from:?}");
            refused += scene.steps(from, walker, |_| false).len() - found.len();
        }
    }
    assert!(refused > 500, "{refused}");
}

#[test]
fn a_climber_goes_up_a_plateau() {
    let manifest = &town();
    let (mut scene, mut walker) = (meadow(manifest, 1), Walker::default());
    scene.paint(Cell::new(1, 0), manifest.terrains.id("lava"));
    scene.update(manifest);
    assert_eq!(scene.steps(Cell::new(0, 0), walker, |_| true), []);
    walker.climb = Position::UNIT;
    assert_eq!(scene.steps(Cell::new(0, 0), walker, |_| true), [(Cell::new(1, 0), 256)]);
}
