use tilekiln_core::picture::{CLEAR, Measurements, Picture};
use tilekiln_model::base::*;
use tilekiln_runtime::{CanvasPoint, Footprint, Grid, Offset, Size};

const CANVAS: Size = Size::new(48, 32);

/// A 2:1 diamond this wide, with its tip `shift` from the middle of the canvas's bottom edge.
fn detect(width: i32, shift: [i32; 2], is_hidden: impl Fn(i32) -> bool) -> BaseDetection {
    let centre = CanvasPoint::new(24, 32 - width / 4) + Offset::from(shift);
    let picture = Picture::from_fn(CANVAS, |at| {
        let Offset { x, y } = at - centre;
        let is_inside = (2 * x + 1).abs() + 2 * (2 * y + 1).abs() <= width;
        if is_inside && !is_hidden(at.x) { [255; 4] } else { CLEAR }
    });
    let base = Base::bare(Grid::isometric(Size::new(32, 16)), CANVAS, Footprint::ONE);
    BaseDetection::of(&Measurements::of(&picture), base)
}

#[test]
fn a_whole_diamond_is_found_where_it_is() {
    for shift in [[0, 0], [1, 0], [-3, -1], [0, -7], [2, 2]] {
        assert_eq!(detect(32, shift, |_| false), BaseDetection::Whole(shift.into()));
    }
}

#[test]
fn a_smaller_diamond_is_measured() {
    let edges = Edges { offset: Offset::ZERO, left: 11, right: 11, are_firm: true };
    assert_eq!(detect(24, [0, 0], |_| false), BaseDetection::Other(edges));
}

#[test]
fn an_edge_needs_three_fifths_of_its_columns() {
    // The left edge is drawn in the 15 columns from 9 to 23, of a possible 16.
    let is_whole = |gap: i32| {
        let detection = detect(32, [0, 0], |x| (11..11 + gap).contains(&x));
        matches!(detection, BaseDetection::Whole(_))
    };
    assert!(is_whole(5) && !is_whole(6));
}

#[test]
fn a_sunken_diamond_is_cropped() {
    assert_eq!(detect(32, [0, 6], |_| false), BaseDetection::Cropped(Offset::new(0, 6)));
}

#[test]
fn half_a_pixel_sideways_is_in_place_and_any_more_is_not() {
    let across = [-25, -24, -9, -8, 0, 8, 9].map(|across| in_whole_pixels(across, 0).x);
    assert_eq!(across, [-2, -1, -1, 0, 0, 0, 1]);
    assert_eq!([-3, -2, 13, 14].map(|down| in_whole_pixels(0, down).y), [-1, 0, 0, 1]);
}
