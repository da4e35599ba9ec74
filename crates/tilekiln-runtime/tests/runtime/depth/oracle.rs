//! Which box is behind which, found by casting rays through the screen.

use std::collections::BTreeSet;

use tilekiln_runtime::depth::Volume;
use tilekiln_runtime::{Grid, Position, Shape};

/// Scenes are built on this lattice, so that rays a pixel apart miss no overlap.
pub const STEP: i32 = 64;

pub struct Truth {
    /// `(behind, front)`, by index.
    pub pairs: BTreeSet<(usize, usize)>,
    count: usize,
}

fn parts(position: Position) -> [f64; 3] {
    [position.x, position.y, position.z].map(|part| f64::from(part) / 256.0)
}

impl Truth {
    pub fn of(grid: Grid, volumes: &[Volume]) -> Self {
        let [width, height, block] =
            [grid.tile.width, grid.tile.height, grid.block_px].map(f64::from);
        let isometric = grid.shape == Shape::Isometric;
        let project = |[x, y, z]: [f64; 3]| match isometric {
            true => [(x - y) * width / 2.0, (x + y) * height / 2.0 - z * block],
            false => [x * width, y * height - z * block],
        };
        let ground = |[across, down]: [f64; 2]| match isometric {
            true => [down / height + across / width, down / height - across / width, 0.0],
            false => [across / width, down / height, 0.0],
        };
        let toward_viewer = [f64::from(u8::from(isometric)), 1.0, height / block];

        let mut hits = Vec::new();
        for (index, volume) in volumes.iter().enumerate() {
            let (min, max) = (parts(volume.min()), parts(volume.max()));
            let [left, top] =
                [project([min[0], max[1], 0.0])[0], project([min[0], min[1], max[2]])[1]];
            let [right, bottom] =
                [project([max[0], min[1], 0.0])[0], project([max[0], max[1], min[2]])[1]];
            for x in (left as i32..right as i32).filter(|x| x % 2 == 0) {
                for y in top as i32..bottom as i32 {
                    let start = ground([f64::from(x) + 0.7, f64::from(y) + 0.5]);
                    let crossing = |plane: [f64; 3]| {
                        (0..3).map(move |axis| (plane[axis] - start[axis]) / toward_viewer[axis])
                    };
                    let enter = crossing(min).fold(f64::MIN, f64::max);
                    let leave = crossing(max).fold(f64::MAX, f64::min);
                    if enter <= leave {
                        hits.push(((x, y), enter + leave, index));
                    }
                }
            }
        }
        hits.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let rays = hits.chunk_by(|a, b| a.0 == b.0);
        let pairs = rays.flat_map(|ray| ray.windows(2).map(|pair| (pair[0].2, pair[1].2)));
        Self { pairs: pairs.collect(), count: volumes.len() }
    }

    /// The pairs that this order draws the wrong way round. It must hold every box once.
    pub fn wrong_pairs(&self, order: &[usize]) -> Vec<(usize, usize)> {
        let mut turns = Vec::from_iter(0..order.len());
        turns.sort_by_key(|&turn| order[turn]);
        assert!(turns.iter().map(|&turn| order[turn]).eq(0..self.count), "{order:?}");
        self.pairs.iter().copied().filter(|&(behind, front)| turns[behind] > turns[front]).collect()
    }

    /// The groups of boxes that are each behind all the others, by way of one another.
    pub fn cycles(&self) -> BTreeSet<BTreeSet<usize>> {
        let mut reaches = vec![0_u64; self.count];
        self.pairs.iter().for_each(|&(behind, front)| reaches[behind] |= 1 << front);
        for through in 0..self.count {
            let onward = reaches[through];
            reaches
                .iter_mut()
                .filter(|set| **set >> through & 1 == 1)
                .for_each(|set| *set |= onward);
        }
        let mutual = |a: usize, b: usize| reaches[a] >> b & reaches[b] >> a & 1 == 1;
        (0..self.count)
            .map(|a| BTreeSet::from_iter((0..self.count).filter(|&b| mutual(a, b))))
            .filter(|group| !group.is_empty())
            .collect()
    }
}
