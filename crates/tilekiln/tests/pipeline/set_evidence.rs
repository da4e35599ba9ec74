//! What facings and frames say of one another, with no lock.

use serde_json::json;
use tilekiln::Rule;
use tilekiln_testkit::*;

use crate::lock::tree;

const FACINGS: [&str; 8] = ["n", "ne", "e", "se", "s", "sw", "w", "nw"];

/// Three posts of one model, turned in eighths about the middle of the canvas, and their shadow.
fn turned(eighths: usize) -> RgbaImage {
    let mut art = padded(&solid(12, 3, Rgba([0, 0, 0, 150])), [20, 29, 0, 8]);
    for (reach, start, height) in [(9.0, 0.3, 14), (5.0, 2.0, 9), (7.0, 4.4, 20)] {
        let angle = start + eighths as f64 * std::f64::consts::FRAC_PI_4;
        let (x, y) =
            (16.0 + (reach * angle.cos()).round(), 32.0 + (reach * angle.sin() / 2.0).round());
        image::imageops::replace(
            &mut art,
            &solid(4, height, RED),
            x as i64 - 2,
            y as i64 - i64::from(height),
        );
    }
    art
}

pub fn facings(art: impl Fn(usize) -> RgbaImage) -> Studio {
    let studio = Studio::new(&format!(
        "{ISO}[[assets]]\nmatch = '*'\nbase = 'free'\npattern = '{{facing}}'"
    ));
    FACINGS
        .iter()
        .enumerate()
        .for_each(|(turn, facing)| _ = studio.draw(&format!("cart_{facing}"), &art(turn)));
    studio
}

pub fn off_its_axis(by: i32) -> Studio {
    facings(|turn| shifted(&turned(turn), by, 0))
}

pub fn frames(shift: impl Fn(usize) -> [i32; 2]) -> Studio {
    let studio = Studio::new(&format!("{ISO}[[assets]]\nmatch = '*'\nbase = 'free'\nframe_ms = 9"));
    for frame in 0..6 {
        let mut art = tree();
        art.put_pixel(12 + frame as u32, 3, BLUE);
        studio.draw(&format!("tree_{frame}"), &shifted(&art, shift(frame)[0], shift(frame)[1]));
    }
    studio
}

#[test]
fn a_set_that_turns_about_another_axis_is_told_how_far() {
    assert_eq!(off_its_axis(0).check().findings, []);
    for by in [-4, -1, 1, 3] {
        let finding = off_its_axis(by).finding();
        assert_eq!((finding.rule, finding.offset), (Rule::AxisOffAnchor, Some([by, 0].into())));
    }
}

#[test]
fn one_facing_that_is_off_is_found_by_its_opposite() {
    for (odd, by) in [(2, 2), (5, -3)] {
        let finding =
            facings(|turn| shifted(&turned(turn), if turn == odd { by } else { 0 }, 0)).finding();
        assert_eq!(finding.offset, Some([by, 0].into()));
        assert!(finding.message.contains(&format!("`{}`", FACINGS[odd])), "{finding}");
    }
}

#[test]
fn art_that_was_not_turned_proves_nothing() {
    let widening =
        |turn: usize| padded(&solid(3 + turn as u32, 20, RED), [20, 12, 9 - turn as u32, 8]);
    assert_eq!(facings(widening).check().findings, []);
    assert_eq!(facings(|_| shifted(&tree(), 4, 0)).check().findings, []);
}

#[test]
fn the_frame_that_jumps_out_of_a_steady_animation_is_named() {
    for (odd, jump) in [(0, [0, -1]), (3, [1, 0]), (5, [-2, 2])] {
        let finding = frames(|frame| if frame == odd { jump } else { [0, 0] }).finding();
        assert_eq!(
            (finding.file, finding.offset),
            (format!("assets/tree_{odd}.png"), Some(jump.into()))
        );
    }
}

#[test]
fn a_bob_and_a_drift_are_no_jumps() {
    for heights in [[0, 1, 0, 1, 0, 1], [0, 1, 2, 2, 1, 0], [0, 0, 0, 1, 1, 1], [0, 1, 2, 3, 4, 5]]
    {
        assert_eq!(frames(|frame| [0, -heights[frame]]).check().findings, [], "{heights:?}");
    }
}

#[test]
fn an_animation_that_may_jump_hides_no_jump_in_another_with_the_same_frames() {
    let (width, height) = tree().dimensions();
    let mut sheet = RgbaImage::new(6 * width, height);
    let mut cells = Vec::new();
    for frame in 0..6 {
        let mut art = tree();
        art.put_pixel(12 + frame, 3, BLUE);
        let art = shifted(&art, 0, -i32::from(frame == 2));
        image::imageops::replace(&mut sheet, &art, (frame * width).into(), 0);
        let rect = json!({"x": frame * width, "y": 0, "w": width, "h": height});
        cells.push(json!({"filename": format!("{frame}"), "frame": rect, "duration": 9}));
    }
    let tags = ["a", "b"].map(|name| json!({"name": name, "from": 0, "to": 5}));
    let list = json!({"frames": cells, "meta": {"frameTags": tags}});
    for (waived, jumps) in [("tree/a", 1), ("tree/b", 1), ("tree/[ab]", 0)] {
        let studio = Studio::new(&format!(
            "{ISO}[[assets]]\nmatch = '*'\nbase = 'free'\nregions = true\n\
             [[assets]]\nsprites = '{waived}'\nallow = ['frame-jump']"
        ));
        studio.draw("tree", &sheet).write("assets/tree.json", list.to_string());
        let rules = Vec::from_iter(studio.check().findings.iter().map(|finding| finding.rule));
        assert_eq!(rules, vec![Rule::FrameJump; jumps], "{waived}");
    }
}
