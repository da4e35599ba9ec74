use fastrand::Rng;
use tilekiln_runtime::depth::{Level, Slot, Sweep, Turn, Volume};
use tilekiln_runtime::{MapSize, Position, Shift};

use super::any_grid;
use super::oracle::{STEP, Truth};

fn any_level(rng: &mut Rng) -> Level {
    Level { size: MapSize::new(rng.i32(1..=4), rng.i32(1..=4)), floors: rng.i32(1..=3) }
}

fn tile(at: impl Into<Position>, height: i32) -> Volume {
    Volume::standing(at.into(), 256, height)
}

fn slots(level: Level) -> Vec<Slot> {
    let floor = |floor| level.size.rows().map(move |cell| Slot { cell, floor });
    (0..level.floors).flat_map(floor).collect()
}

#[test]
fn every_sweep_of_a_still_level_is_right() {
    for seed in 0..1000 {
        let rng = &mut Rng::with_seed(seed);
        let level = any_level(rng);
        let slots = slots(level);
        let tiles = Vec::from_iter(slots.iter().map(|&slot| tile(slot, STEP * rng.i32(1..=4))));
        let truth = Truth::of(any_grid(rng), &tiles);
        for sweep in [Sweep::Diagonals, Sweep::Rows, Sweep::Columns] {
            let index = |slot| slots.iter().position(|&other| other == slot).unwrap();
            let order = Vec::from_iter(level.order(sweep).map(index));
            assert_eq!(truth.wrong_pairs(&order), [], "seed {seed}, {sweep:?}");
        }
    }
}

#[test]
fn sweeps_go_the_way_that_they_are_named() {
    let level = Level { size: MapSize::new(3, 2), floors: 1 };
    let cells = |sweep| Vec::from_iter(level.order(sweep).map(|at| 10 * at.cell.x + at.cell.y));
    assert_eq!(cells(Sweep::Rows), [0, 10, 20, 1, 11, 21]);
    assert_eq!(cells(Sweep::Columns), [0, 1, 10, 11, 20, 21]);
    let level = Level { size: MapSize::new(2, 3), floors: 1 };
    assert!(level.order(Sweep::Diagonals).map(|at| at.cell).eq(level.size.diagonals()));
}

#[test]
fn block_sort_is_right_inside_on_the_edge_and_outside_where_a_plain_sort_is_not() {
    let mut plain_sort_failures = 0;
    for seed in 0..3000 {
        let rng = &mut Rng::with_seed(seed);
        let level = any_level(rng);
        let [x, y, z] = [level.size.width, level.size.height, level.floors]
            .map(|count| STEP * rng.i32(-6..4 * count + 3));
        let at = Position::new(x, y, z);
        let slots = slots(level);

        let mut volumes = Vec::from_iter(slots.iter().map(|&slot| {
            let in_the_way = tile(slot, 256).intersects(tile(at, 256));
            tile(slot, if in_the_way { 0 } else { 256 })
        }));
        volumes.push(tile(at, 256));
        // A floor that the platform passes through has a hole there.
        for (volume, &slot) in volumes.iter_mut().zip(&slots) {
            if volume.intersects(tile(at, 256)) {
                *volume = Volume::standing(Position::from(slot) + Shift::new(128, 128, 0), 0, 0);
            }
        }
        let truth = Truth::of(any_grid(rng), &volumes);

        let order = level.order_with_platform(at).map(|turn| match turn {
            Turn::Tile(slot) => slots.iter().position(|&other| other == slot).unwrap(),
            Turn::Platform => slots.len(),
        });
        let mut order = Vec::from_iter(order);
        assert_eq!(truth.wrong_pairs(&order), [], "seed {seed}");

        order.sort_by_key(|&index| {
            let corner = volumes[index].min();
            corner.x + corner.y + corner.z
        });
        plain_sort_failures += usize::from(!truth.wrong_pairs(&order).is_empty());
    }
    assert!(plain_sort_failures > 100, "the scenes are too easy: {plain_sort_failures}");
}
