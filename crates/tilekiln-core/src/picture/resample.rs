//! Scales pixels with a box filter: each new pixel is the mean of the source pixels that it covers.

use tilekiln_runtime::manifest::Scale;
use tilekiln_runtime::space::Canvas;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Size};

use super::{Raster, Values, divide_rounding, is_solid};

/// The linear light of each sRGB value, out of 65,535. A table gives the same result on every
/// platform.
const LINEAR_LIGHT: [u16; 256] = [
    0, 20, 40, 60, 80, 99, 119, 139, 159, 179, 199, 219, 241, 264, 288, 313, 340, 367, 396, 427,
    458, 491, 526, 562, 599, 637, 677, 718, 761, 805, 851, 898, 947, 997, 1048, 1101, 1156, 1212,
    1270, 1330, 1391, 1453, 1517, 1583, 1651, 1720, 1790, 1863, 1937, 2013, 2090, 2170, 2250, 2333,
    2418, 2504, 2592, 2681, 2773, 2866, 2961, 3058, 3157, 3258, 3360, 3464, 3570, 3678, 3788, 3900,
    4014, 4129, 4247, 4366, 4488, 4611, 4736, 4864, 4993, 5124, 5257, 5392, 5530, 5669, 5810, 5953,
    6099, 6246, 6395, 6547, 6700, 6856, 7014, 7174, 7335, 7500, 7666, 7834, 8004, 8177, 8352, 8528,
    8708, 8889, 9072, 9258, 9445, 9635, 9828, 10022, 10219, 10417, 10619, 10822, 11028, 11235,
    11446, 11658, 11873, 12090, 12309, 12530, 12754, 12980, 13209, 13440, 13673, 13909, 14146,
    14387, 14629, 14874, 15122, 15371, 15623, 15878, 16135, 16394, 16656, 16920, 17187, 17456,
    17727, 18001, 18277, 18556, 18837, 19121, 19407, 19696, 19987, 20281, 20577, 20876, 21177,
    21481, 21787, 22096, 22407, 22721, 23038, 23357, 23678, 24002, 24329, 24658, 24990, 25325,
    25662, 26001, 26344, 26688, 27036, 27386, 27739, 28094, 28452, 28813, 29176, 29542, 29911,
    30282, 30656, 31033, 31412, 31794, 32179, 32567, 32957, 33350, 33745, 34143, 34544, 34948,
    35355, 35764, 36176, 36591, 37008, 37429, 37852, 38278, 38706, 39138, 39572, 40009, 40449,
    40891, 41337, 41785, 42236, 42690, 43147, 43606, 44069, 44534, 45002, 45473, 45947, 46423,
    46903, 47385, 47871, 48359, 48850, 49344, 49841, 50341, 50844, 51349, 51858, 52369, 52884,
    53401, 53921, 54445, 54971, 55500, 56032, 56567, 57105, 57646, 58190, 58737, 59287, 59840,
    60396, 60955, 61517, 62082, 62650, 63221, 63795, 64372, 64952, 65535,
];

/// Returns `source` scaled across and down, with its top left at (0, 0). Its size is rounded up,
/// and the last source pixels fill the extra part.
///
/// A new pixel is fully opaque if it covers a fully opaque source pixel for which `stays_solid` is
/// true. Otherwise two tiles that each cover half a pixel would let a quarter of the background
/// through.
pub fn resample(
    source: &Raster<Canvas>,
    [across, down]: [Scale; 2],
    values: Values,
    stays_solid: &dyn Fn(CanvasPoint) -> bool,
) -> Raster<Canvas> {
    let (CanvasRect { origin, size }, is_colour) = (source.bounds(), values == Values::Colours);
    let light = |value: u8| {
        i64::from(if is_colour { LINEAR_LIGHT[usize::from(value)] } else { value.into() })
    };
    let new_size = Size::new(-across.of(-size.width), -down.of(-size.height));
    let new_pixel_area = i64::from(across.denominator) * i64::from(down.denominator);
    Raster::from_fn(CanvasRect::of_size(new_size), |point| {
        let (mut sums, mut weights, mut alpha, mut is_ground) = ([0; 3], 0, 0, false);
        for (y, height) in overlaps(point.y, down) {
            for (x, width) in overlaps(point.x, across) {
                let from = CanvasPoint::new(
                    origin.x + x.min(size.width - 1),
                    origin.y + y.min(size.height - 1),
                );
                let pixel = source.get(from);
                // A transparent pixel's colour matters only where all the source pixels are
                // transparent.
                let opacity =
                    if values == Values::Raw { 1 } else { 1 + (i64::from(pixel[3]) << 10) };
                let weight = width * height * opacity;
                sums = [0, 1, 2].map(|channel| sums[channel] + weight * light(pixel[channel]));
                weights += weight;
                alpha += width * height * i64::from(pixel[3]);
                is_ground |= is_solid(pixel) && values != Values::Raw && stays_solid(from);
            }
        }
        let means = sums.map(|sum| divide_rounding(sum, weights));
        let [red, green, blue] = match values {
            Values::Colours => means.map(to_srgb),
            Values::Normals => unit_normal(means),
            Values::Stored | Values::Raw => means.map(|mean| mean as u8),
        };
        let alpha = if is_ground { u8::MAX } else { divide_rounding(alpha, new_pixel_area) as u8 };
        [red, green, blue, alpha]
    })
}

/// Lists the source pixels under the new pixel `target` along one axis, each with the length of the
/// overlap. In that unit, a source pixel is as long as the scale's numerator, and a new pixel as
/// long as its denominator.
fn overlaps(target: i32, scale: Scale) -> impl Iterator<Item = (i32, i64)> {
    let [old, new] = [scale.numerator, scale.denominator].map(i32::from);
    let (start, end) = (target * new, (target + 1) * new);
    (start / old..(end + old - 1) / old).map(move |index| {
        (index, i64::from(((index + 1) * old).min(end) - (index * old).max(start)))
    })
}

/// Scales a normal to unit length. The mean of normals that differ is shorter than that, and would
/// be lit too dimly.
fn unit_normal(stored: [i64; 3]) -> [u8; 3] {
    let vector = stored.map(|value| value as f64 / 127.5 - 1.0);
    let length = vector.iter().map(|part| part * part).sum::<f64>().sqrt();
    vector.map(|part| ((part / length + 1.0) * 127.5).round() as u8)
}

/// Returns the sRGB value whose linear light is nearest to `light`.
fn to_srgb(light: i64) -> u8 {
    let above = LINEAR_LIGHT.partition_point(|&other| i64::from(other) < light).clamp(1, 255);
    let is_nearer_below =
        light - i64::from(LINEAR_LIGHT[above - 1]) < i64::from(LINEAR_LIGHT[above]) - light;
    (above - usize::from(is_nearer_below)) as u8
}
