//! Samples the top of a flat tile or a slope, so that the two can be compared point by point.

use serde::{Deserialize, Serialize};
use tilekiln_core::picture::{Picture, is_opaque};
use tilekiln_runtime::{CanvasPoint, Grid, Heights, Offset};

/// The places that are sampled along each axis, in cells from the centre.
const STEPS: [f64; 7] = [-0.42, -0.28, -0.14, 0.0, 0.14, 0.28, 0.42];
/// Two colours tell two tiles apart if their channels differ by this much in all.
const TELLING_DISTANCE: u32 = 48;
/// It takes this many such places to say which tile a slope is like.
const MIN_TELLING_PLACES: usize = 6;

/// The colours at a lattice of places on a cell.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TopColours(Vec<[u8; 4]>);

impl TopColours {
    pub fn of(picture: &Picture, anchor: CanvasPoint, slope: Heights, grid: Grid) -> Self {
        let colour = |(east, south): (f64, f64)| {
            let x = (east - south) * f64::from(grid.tile.width) / 2.0;
            let y = (east + south) * f64::from(grid.half_row())
                - slope.at(east, south) * f64::from(grid.block_px);
            let pixel = picture.get(anchor + Offset::new(x as i32, y as i32));
            if is_opaque(pixel) { [pixel[0], pixel[1], pixel[2], u8::MAX] } else { [0; 4] }
        };
        let places = STEPS.into_iter().flat_map(|east| STEPS.map(|south| (east, south)));
        Self(places.map(colour).collect())
    }

    /// The sum of the distances between the colours of two tops.
    pub fn difference(&self, other: &Self) -> u32 {
        self.0.iter().zip(&other.0).map(|(&own, &other)| distance(own, other)).sum()
    }

    /// Whether this is like `rival`, rather than `expected`, in nearly all places where those differ.
    /// Only such places count, because a slope is lit in another way than either.
    pub fn is_clearly_like(&self, rival: &Self, expected: &Self) -> bool {
        let (mut telling, mut like_rival) = (0, 0);
        for ((&own, &rival), &expected) in self.0.iter().zip(&rival.0).zip(&expected.0) {
            if distance(rival, expected) >= TELLING_DISTANCE {
                telling += 1;
                like_rival += usize::from(distance(own, rival) < distance(own, expected));
            }
        }
        telling >= MIN_TELLING_PLACES && 4 * like_rival >= 3 * telling
    }
}

fn distance(a: [u8; 4], b: [u8; 4]) -> u32 {
    a.into_iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(b))).sum()
}
