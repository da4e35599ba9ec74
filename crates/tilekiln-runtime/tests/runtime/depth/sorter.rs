use std::collections::BTreeSet;

use fastrand::Rng;
use tilekiln_runtime::depth::{Piece, Sorter, Volume};
use tilekiln_runtime::{Cell, Grid, MapSize, Position, Shift};

use super::oracle::{STEP, Truth};
use super::{TILE, any_grid};

const GRID: Grid = Grid::isometric(TILE);

fn boxed(min: [i32; 3], max: [i32; 3]) -> Volume {
    let [min, max] = [min, max].map(|[x, y, z]| Position::new(x * STEP, y * STEP, z * STEP));
    Volume::new(min, max)
}

fn moved(volume: Volume, shift: Shift) -> Volume {
    Volume::new(volume.min() + shift, volume.max() + shift)
}

fn ring() -> [Volume; 3] {
    [boxed([1, 2, 0], [3, 3, 1]), boxed([1, 1, 1], [2, 3, 2]), boxed([2, 1, 0], [3, 2, 2])]
}

/// The order and the cycles, by index into `volumes`.
fn sort(
    sorter: &mut Sorter,
    volumes: &[Volume],
    still: usize,
) -> (Vec<usize>, BTreeSet<BTreeSet<usize>>) {
    let index = |piece| match piece {
        Piece::Still(index) => index,
        Piece::Mover(index) => still + index,
    };
    let order = sorter.sort(volumes[still..].iter().copied());
    let cycles = order.cycles().map(|cycle| cycle.map(index).collect());
    (order.pieces().map(index).collect(), cycles.collect())
}

fn order(volumes: &[Volume], still: usize) -> Vec<usize> {
    sort(&mut Sorter::new(GRID, volumes[..still].iter().copied()), volumes, still).0
}

/// Adds boxes that intersect no other: small, long and tall ones.
fn scatter(rng: &mut Rng, volumes: &mut Vec<Volume>, origin: Shift, tries: usize) {
    for _ in 0..tries {
        let min = [(); 3].map(|()| rng.i32(-6..6));
        let long_axis = rng.usize(..4);
        let max =
            [0, 1, 2].map(|axis| min[axis] + rng.i32(1..if axis == long_axis { 14 } else { 4 }));
        let volume = moved(boxed(min, max), origin);
        if !volumes.iter().any(|other| other.intersects(volume)) {
            volumes.push(volume);
        }
    }
}

#[test]
fn only_pairs_within_a_cycle_are_wrong_and_exactly_those_cycles_are_reported() {
    let mut scenes = [0, 0];
    for seed in 0..2000 {
        let rng = &mut Rng::with_seed(seed);
        let grid = any_grid(rng);
        let [x, y, z] = [(); 3].map(|()| STEP * rng.i32(-4000..4000));
        let (origin, mut volumes) = (Shift::new(x, y, z), Vec::new());
        scatter(rng, &mut volumes, origin, seed as usize % 30);
        let still = volumes.len();
        let mut sorter = Sorter::new(grid, volumes.clone());

        for frame in 0..2 {
            volumes.truncate(still);
            let tries = rng.usize(..20);
            scatter(rng, &mut volumes, origin, tries);
            let truth = Truth::of(grid, &volumes);
            let (order, cycles) = sort(&mut sorter, &volumes, still);
            assert_eq!(cycles, truth.cycles(), "seed {seed}, frame {frame}");
            for (a, b) in truth.wrong_pairs(&order) {
                let excused = cycles.iter().any(|cycle| cycle.contains(&a) && cycle.contains(&b));
                assert!(excused, "seed {seed}, frame {frame}: {a} and {b}");
            }
            scenes[usize::from(!cycles.is_empty())] += 1;
        }
    }
    assert!(scenes[0] > 3000 && scenes[1] > 50, "without and with cycles: {scenes:?}");
}

#[test]
fn a_platform_comes_before_its_rider_anywhere_on_it_at_any_coordinates() {
    for shift in [Shift::new(0, 0, 0), Shift::new(-9000, -70_000, -5000)] {
        for Cell { x, y } in MapSize::new(21, 21).rows() {
            let scene = [boxed([x, y, 2], [x + 4, y + 4, 14]), boxed([0, 0, 0], [24, 24, 2])];
            for still in 0..=2 {
                assert_eq!(order(&scene.map(|volume| moved(volume, shift)), still), [1, 0]);
            }
        }
    }
}

#[test]
fn coincident_boxes_and_rings_keep_their_order_as_a_mover_passes() {
    for group in [[boxed([0, 0, 0], [4, 4, 4]); 3], ring()] {
        for still in 0..=3 {
            let alone = order(&group, still);
            for Cell { x, y } in MapSize::new(24, 24).rows() {
                for z in [-8, 5] {
                    let mover = boxed([x - 12, y - 12, z], [x - 10, y - 10, z + 2]);
                    let mut order = order(&[&group[..], &[mover]].concat(), still);
                    order.retain(|&index| index != 3);
                    assert_eq!(order, alone, "{mover:?}");
                }
            }
        }
    }
}

#[test]
fn a_ring_is_drawn_whole_with_one_wrong_pair_and_reported() {
    for still in 0..=3 {
        let mut sorter = Sorter::new(GRID, ring().into_iter().take(still));
        let (order, cycles) = sort(&mut sorter, &ring(), still);
        assert_eq!(Truth::of(GRID, &ring()).wrong_pairs(&order).len(), 1);
        assert_eq!(cycles, [[0, 1, 2].into()].into());
    }
}

#[test]
fn a_decal_lies_between_its_floor_and_an_actor() {
    let (actor, decal) = (boxed([1, 1, 0], [2, 2, 6]), boxed([1, 1, 0], [3, 3, 0]));
    for still in 0..=3 {
        assert_eq!(order(&[actor, decal, boxed([0, 0, -1], [8, 8, 0])], still), [2, 1, 0]);
        assert_eq!(order(&[actor, boxed([0, 0, 0], [8, 8, 0]), decal], still), [1, 2, 0]);
    }
}

#[test]
fn a_rider_that_has_sunk_a_little_is_still_on_top() {
    let rider = moved(boxed([0, 0, 2], [4, 4, 14]), Shift::new(0, 0, -5));
    assert_eq!(order(&[rider, boxed([0, 0, 0], [24, 24, 2])], 0), [1, 0]);
}

#[test]
fn a_chain_of_any_depth_and_boxes_of_any_size_are_sorted() {
    let row = Vec::from_iter((0..20_000).rev().map(|x| boxed([x * 4, 0, 0], [x * 4 + 4, 4, 4])));
    assert!(order(&row, 0).into_iter().eq((0..20_000).rev()));
    let world = Volume::new(
        Position::new(i32::MIN, i32::MIN, i32::MIN),
        Position::new(i32::MAX, i32::MAX, 0),
    );
    assert_eq!(order(&[row[0], world], 1), [1, 0]);
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let (rng, mut volumes) = (&mut Rng::with_seed(1), ring().to_vec());
    scatter(rng, &mut volumes, Shift::default(), 60);
    let mut sorter = Sorter::new(GRID, volumes.drain(..10));
    let mut lap = || {
        for step in 0..20 {
            let movers = volumes.iter().map(|&volume| moved(volume, Shift::new(step, 0, 0)));
            assert_eq!(sorter.sort(movers).pieces().count(), volumes.len() + 10);
        }
    };
    assert!(allocation_counter::measure(&mut lap).count_total > 0);
    assert_eq!(allocation_counter::measure(&mut lap).count_total, 0);
}

#[test]
fn on_a_square_grid_how_far_boxes_overlap_sideways_does_not_count() {
    let grid = tilekiln_runtime::Grid::square(GRID.tile);
    let scene = [boxed([0, 2, 0], [8, 10, 8]), boxed([7, 0, 0], [15, 8, 8])];
    assert_eq!(sort(&mut Sorter::new(grid, []), &scene, 0).0, [1, 0]);
}
