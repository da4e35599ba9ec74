use std::time::Duration;

use tilekiln::Rule;
use tilekiln_runtime::Size;
use tilekiln_testkit::*;

fn matching(glob: &str, keys: &str) -> Studio {
    Studio::new(&format!("[[assets]]\nmatch = '{glob}'\n{keys}"))
}

#[test]
fn a_sheet_is_cut_in_row_order_and_a_blank_cell_keeps_its_size_and_time() {
    let cells = [RED, CLEAR, GREEN, BLUE].map(|colour| solid(4, 4, colour));
    let built =
        matching("*", "slice = [4, 4]\nframe_ms = 70").draw("fx", &sheet(&cells, 2)).build();
    let animation = built.manifest.animations.get("fx").unwrap();
    assert_eq!(animation.frames, ["fx/0", "fx/1", "fx/2", "fx/3"]);
    assert_eq!(animation.ms, [70; 4]);
    for (name, cell) in animation.frames.iter().zip(&cells) {
        assert_same(&built.sprite(name), cell, name);
    }
}

#[test]
fn numbered_files_play_in_natural_order_and_loop() {
    let studio = matching("walk_*", "frame_ms = 100");
    for name in ["walk_10", "walk_2", "walk_1", "idle_1"] {
        studio.draw(name, &solid(2, 2, RED));
    }
    let manifest = studio.build().manifest;
    assert_eq!(manifest.animations.len(), 1);
    let walk = manifest.animations.id("walk").unwrap();
    let at = |ms| manifest.sprites.name(manifest.frame(walk, Duration::from_millis(ms)));
    assert_eq!([0, 99, 100, 299, 300].map(at), ["walk_1", "walk_1", "walk_2", "walk_10", "walk_1"]);
}

#[test]
fn a_sheet_with_pixels_left_over_is_refused() {
    let finding = matching("*", "slice = [4, 4]").draw("fx", &solid(9, 4, RED)).finding();
    assert_eq!((finding.rule, &*finding.file), (Rule::SliceSize, "assets/fx.png"));
}

#[test]
fn nine_slices_and_untrimmed_sections_keep_their_whole_canvas_upright() {
    let studio = Studio::new(
        "atlas.rotate = true\n[[assets]]\nmatch = 'panel*'\nnine_slice = [1, 2, 3, 4]\n\
         [[assets]]\nmatch = 'loose*'\ntrim = false\n[[assets]]\nmatch = 'wip/**'\nignore = true",
    );
    let art = padded(&solid(4, 60, RED), [2; 4]);
    studio.draw("panel", &art).draw("loose", &art).draw("tight", &art);
    let built = studio.draw("bar", &solid(90, 3, BLUE)).write("assets/wip/x.png", "junk").build();
    assert_eq!(built.names(), ["bar", "loose", "panel", "tight"]);
    let sprite = |name| built.manifest.sprites.get(name).unwrap();
    assert_eq!(sprite("panel").rect.size, Size::new(8, 64));
    assert_eq!(sprite("panel").nine_slice, Some([1, 2, 3, 4].into()));
    assert_eq!(["loose", "tight"].map(|name| sprite(name).rect.size.area()), [8 * 64, 4 * 60]);
}

#[test]
fn frames_may_be_numbered_in_any_usual_way() {
    for pattern in ["run_N", "runN", "run-00N", "run/N", "run (N)"] {
        let names = ["1", "2"].map(|number| pattern.replace('N', number));
        let studio = matching("**", "frame_ms = 100");
        names.iter().for_each(|name| _ = studio.draw(name, &solid(2, 2, RED)));
        assert_eq!(studio.build().manifest.animations.get("run").unwrap().frames, names);
    }
}
