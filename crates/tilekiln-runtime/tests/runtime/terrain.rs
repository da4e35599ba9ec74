//! Live autotiling against a plain reading of the rules.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;

use crate::common::{TERRAINS, terrains};
use fastrand::Rng;
use tilekiln_runtime::{Cell, Chunk, Manifest, MapSize, Outside, TerrainMap, Tile};

fn names(manifest: &Manifest, tiles: impl Iterator<Item = Tile>) -> Vec<String> {
    tiles.map(|tile| manifest.sprites.name(tile.sprite).to_owned()).collect()
}

struct Model {
    size: MapSize,
    cells: BTreeMap<(i32, i32), &'static str>,
    outside: Outside,
}

impl Model {
    const UPWARD: [&str; 4] = ["water", "lava", "sand", "grass"];

    fn has(&self, x: i32, y: i32, layer: &str) -> bool {
        let nearest = (x.clamp(0, self.size.width - 1), y.clamp(0, self.size.height - 1));
        let top = match self.outside {
            _ if nearest == (x, y) => self.cells.get(&nearest).copied(),
            Outside::Nearest => self.cells.get(&nearest).copied(),
            Outside::Terrain(id) => Some(TERRAINS[usize::from(id)].0),
            _ => None,
        };
        let beneath = |name: &&str| TERRAINS.iter().find(|entry| entry.0 == *name).unwrap().1;
        std::iter::successors(top, beneath).any(|name| name == layer)
    }

    fn blob(&self, x: i32, y: i32) -> Vec<String> {
        let layers = Self::UPWARD.into_iter().filter(|layer| self.has(x, y, layer));
        let tile = |layer| {
            let steps = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
            let joined = |(dx, dy)| {
                [(dx, dy), (dx, 0), (0, dy)].iter().all(|(a, b)| self.has(x + a, y + b, layer))
            };
            let mask: u32 = (0..8).filter(|&bit| joined(steps[bit])).map(|bit| 1 << bit).sum();
            format!("{layer}#blob-{mask}-0")
        };
        layers.map(tile).collect()
    }

    fn dual(&self, x: i32, y: i32) -> Vec<String> {
        let tile = |layer| {
            let cells = [(x - 1, y - 1, 1), (x, y - 1, 2), (x, y, 4), (x - 1, y, 8)];
            let mask: u32 = cells.iter().filter(|c| self.has(c.0, c.1, layer)).map(|c| c.2).sum();
            (mask != 0 || layer == "water").then(|| format!("{layer}#dual-{mask}-0"))
        };
        Self::UPWARD.into_iter().filter_map(tile).collect()
    }
}

#[test]
fn tiles_kept_up_by_flushes_equal_a_full_recompute() {
    let manifest = terrains(1);
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let size = MapSize::new(rng.i32(1..9), rng.i32(1..9));
        let outside = [Outside::Empty, Outside::Nearest, Outside::Terrain(rng.usize(..4).into())]
            [rng.usize(..3)];
        let mut map = TerrainMap::new(&manifest, size).with_outside(outside);
        let mut model = Model { size, cells: BTreeMap::new(), outside };
        let mut blob = BTreeMap::from_iter(size.rows().map(|at| (at, model.blob(at.x, at.y))));
        let mut dual = BTreeMap::from_iter(size.corners().map(|at| (at, model.dual(at.x, at.y))));

        for _ in 0..12 {
            for _ in 0..rng.usize(..6) {
                let cell = Cell::new(rng.i32(-1..=size.width), rng.i32(-1..=size.height));
                let name = TERRAINS.get(rng.usize(..5)).map(|entry| entry.0);
                map.set(cell, name.and_then(|name| manifest.terrains.id(name)));
                model.cells.remove(&(cell.x, cell.y));
                model.cells.extend(name.map(|name| ((cell.x, cell.y), name)));
            }
            let changes = map.flush();
            blob.extend(changes.cells.iter().map(|&at| (at, names(&manifest, map.blob_tiles(at)))));
            dual.extend(
                changes.corners.iter().map(|&at| (at, names(&manifest, map.dual_tiles(at)))),
            );
            assert_eq!(BTreeSet::from_iter(&changes.cells).len(), changes.cells.len());
            assert_eq!(BTreeSet::from_iter(&changes.corners).len(), changes.corners.len());
            blob.iter()
                .for_each(|(at, tiles)| assert_eq!(*tiles, model.blob(at.x, at.y), "{seed}"));
            dual.iter()
                .for_each(|(at, tiles)| assert_eq!(*tiles, model.dual(at.x, at.y), "{seed}"));
        }
    }
}

#[test]
fn an_edit_reaches_nine_cells_four_corners_and_their_chunks_once() {
    let manifest = terrains(1);
    let side = NonZeroU32::new(8).unwrap();
    let mut map = TerrainMap::new(&manifest, MapSize::new(32, 32)).with_chunk_side(side);
    assert!(map.set(Cell::new(8, 15), Some(0.into())));
    assert!(map.set(Cell::new(8, 15), Some(1.into())));
    let changes = map.flush();
    assert_eq!((changes.cells.len(), changes.corners.len()), (9, 4));
    assert_eq!(changes.blob_chunks, [[0, 1], [0, 2], [1, 1], [1, 2]].map(Chunk::from));
    assert_eq!(changes.dual_chunks, [[1, 1], [1, 2]].map(Chunk::from));

    assert!(!map.set(Cell::new(8, 15), Some(1.into())));
    assert_eq!(map.flush(), Default::default());
}

#[test]
fn variants_are_even_and_follow_the_cell_and_the_seed() {
    let (manifest, size) = (terrains(3), MapSize::new(60, 50));
    let variants = |seed| {
        let map = TerrainMap::from_fn(&manifest, size, |_| manifest.terrains.id("water"));
        let map = map.with_seed(seed);
        let tiles = names(&manifest, size.rows().flat_map(|cell| map.blob_tiles(cell)));
        String::from_iter(tiles.iter().filter_map(|name| name.chars().last()))
    };
    // Saved maps must look the same in every release.
    assert_eq!(&variants(7)[..16], "0122021012102210");
    assert_ne!(variants(7), variants(8));
    for variant in ['0', '1', '2'] {
        assert!((900..1100).contains(&variants(7).matches(variant).count()));
    }
}

#[test]
fn a_reload_keeps_the_painting_and_uses_the_new_variants() {
    let (manifest, size) = (terrains(1), MapSize::new(6, 6));
    let lava = |_| manifest.terrains.id("lava");
    let mut map = TerrainMap::from_fn(&manifest, size, lava);
    let reloaded = manifest.reload(&serde_json::to_string(&terrains(3)).unwrap()).unwrap();
    map.reload(&reloaded);
    let fresh = TerrainMap::from_fn(&terrains(3), size, lava);
    assert_eq!(
        names(&reloaded, size.rows().flat_map(|cell| map.blob_tiles(cell))),
        names(&terrains(3), size.rows().flat_map(|cell| fresh.blob_tiles(cell)))
    );
}

#[test]
fn the_bottom_terrain_fills_empty_ground_and_one_that_is_gone_draws_nothing() {
    let manifest = terrains(1);
    let corner = tilekiln_runtime::Corner::new(1, 1);
    let map = TerrainMap::new(&manifest, MapSize::new(2, 2));
    assert_eq!(names(&manifest, map.dual_tiles(corner)), ["water#dual-0-0"]);
    let mut map = map.with_bottom(manifest.terrains.id("lava"));
    assert_eq!(names(&manifest, map.dual_tiles(corner)), ["lava#dual-0-0"]);

    map.set(Cell::new(0, 0), manifest.terrains.id("sand"));
    map.reload(&Manifest::default());
    assert_eq!(map.blob_tiles(Cell::new(0, 0)).chain(map.dual_tiles(corner)).count(), 0);
}
