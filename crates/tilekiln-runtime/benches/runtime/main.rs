//! Prints the runtime's costs as ratios to the plain way of doing the same job.

#[path = "../../tests/runtime/common/mod.rs"]
mod common;
mod scene;

use std::hint::black_box;
use std::time::{Duration, Instant};

use fastrand::Rng;
use tilekiln_runtime::depth::{Level, Sorter, Sweep, Volume};
use tilekiln_runtime::{Cell, Corner, Grid, MapSize, Position, Size, TerrainMap};

/// How long one call of `work` takes. It is the median of nine rounds, each of `calls` calls.
fn time(calls: u32, mut work: impl FnMut()) -> Duration {
    let mut rounds = [(); 9].map(|()| {
        let start = Instant::now();
        (0..calls).for_each(|_| work());
        start.elapsed() / calls
    });
    rounds.sort();
    rounds[4]
}

/// Chooses the tiles of these cells and corners, and discards them.
fn look_up(
    map: &TerrainMap,
    cells: impl IntoIterator<Item = Cell>,
    corners: impl IntoIterator<Item = Corner>,
) {
    cells.into_iter().flat_map(|cell| map.blob_tiles(cell)).for_each(|tile| _ = black_box(tile));
    corners.into_iter().flat_map(|at| map.dual_tiles(at)).for_each(|tile| _ = black_box(tile));
}

/// Times one edit of a terrain map at three sizes, against choosing every tile of the map again.
fn autotiling() {
    let (manifest, mut rng) = (common::terrains(3), Rng::with_seed(0));
    let edits = [64, 1024, 4096].map(|side| {
        let size = MapSize::new(side, side);
        let mut map = TerrainMap::from_fn(&manifest, size, |_| Some(rng.usize(..4).into()));
        let edit = time(20_000, || {
            let cell = Cell::new(rng.i32(0..side), rng.i32(0..side));
            let next = map.get(cell).map(|terrain| (usize::from(terrain) + 1) % 4);
            map.set(cell, next.map(Into::into));
            let changes = map.flush();
            look_up(&map, changes.cells, changes.corners);
        });
        println!("{side}×{side}: edit, flush and look up the changed tiles in {edit:.2?}");
        if side == 1024 {
            let corners = || size.rows().map(|cell| Corner::new(cell.x, cell.y));
            let all = time(1, || look_up(&map, size.rows(), corners()));
            println!("  all tiles in {all:.2?}: {:.0} times as long", all.div_duration_f64(edit));
        }
        edit
    });
    println!("4096×4096 against 64×64: {:.2} times", edits[2].div_duration_f64(edits[0]));
}

/// The box of an actor at a random place in the 64×64×4 level, where it intersects no still box.
fn random_mover(still: &[Volume], rng: &mut Rng) -> Volume {
    loop {
        let feet = Position::new(rng.i32(0..63 * 256), rng.i32(0..63 * 256), 256 * rng.i32(0..=4));
        let mover = Volume::standing(feet, 128, 224);
        if !still.iter().any(|tile| tile.intersects(mover)) {
            return mover;
        }
    }
}

/// Times a frame of a `Sorter`, against a plain sort by one key. `is_filled` decides whether each
/// slot of the level holds a block or only a flat floor.
fn depth(name: &str, is_filled: impl Fn(&mut Rng) -> bool) {
    let mut rng = Rng::with_seed(0);
    let level = Level { size: MapSize::new(64, 64), floors: 4 };
    let still = Vec::from_iter(level.order(Sweep::Rows).map(|slot| {
        let height = if is_filled(&mut rng) { 256 } else { 0 };
        Volume::standing(slot.into(), 256, height)
    }));
    let frames = [(); 10].map(|()| [(); 200].map(|()| random_mover(&still, &mut rng)));

    let start = Instant::now();
    let mut sorter = Sorter::new(Grid::isometric(Size::new(32, 16)), still.iter().copied());
    let prepared = start.elapsed();
    let mut frames = frames.iter().cycle().copied();
    let exact = time(100, || {
        let order = sorter.sort(frames.next().into_iter().flatten());
        order.pieces().for_each(|piece| _ = black_box(piece));
    });

    let mut keyed = Vec::new();
    let plain = time(100, || {
        let corners =
            still.iter().copied().chain(frames.next().into_iter().flatten()).map(Volume::min);
        keyed.clear();
        keyed.extend(corners.zip(0_u32..).map(|(at, index)| (at.x + at.y + at.z, index)));
        keyed.sort_unstable_by_key(|&(key, _)| key);
        keyed.iter().for_each(|&(_, index)| _ = black_box(index));
    });
    println!(
        "64×64×4 {name}, 200 movers: {exact:.0?}, by one key {plain:.0?}: {:.2} times (prepared in {prepared:.0?})",
        exact.div_duration_f64(plain)
    );
}

fn main() {
    scene::edits();
    scene::frames();
    scene::hills();
    autotiling();
    depth("of blocks", |_| true);
    depth("of floors, a third with blocks", |rng| rng.u8(..3) == 0);
}
