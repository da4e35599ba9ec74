use tilekiln_model::base::*;
use tilekiln_runtime::Offset;

/// A 2:1 diamond's, 40 px wide, with `dent` of its columns cut away upward.
fn diamond(shift: [i32; 2], dent: i32) -> Underside {
    let point = |x: i32| {
        let lift = if (3..3 + dent).contains(&x) { 5 + x } else { 0 };
        Offset::new(x, -(2 * x - 39).abs() / 4 - lift) + Offset::from(shift)
    };
    Underside::new((0..40).map(point))
}

#[test]
fn a_shift_is_found_however_short_or_long_and_though_a_little_is_retouched() {
    for shift in [[1, 0], [-1, 0], [0, 1], [1, -1], [90, -70]] {
        for dent in [0, 4] {
            let motion = diamond([0, 0], 0).motion_to(&diamond(shift, dent));
            assert_eq!(motion, Motion::Moved(shift.into()), "{dent}");
        }
    }
}

#[test]
fn a_shift_needs_four_fifths_of_the_columns_and_staying_needs_half() {
    let motion = |shift, dent| diamond([0, 0], 0).motion_to(&diamond(shift, dent));
    assert_eq!(
        [8, 9].map(|dent| motion([0, 2], dent)),
        [Motion::Moved([0, 2].into()), Motion::Redrawn]
    );
    assert_eq!([20, 21].map(|dent| motion([0, 0], dent)), [Motion::InPlace, Motion::Redrawn]);
}
