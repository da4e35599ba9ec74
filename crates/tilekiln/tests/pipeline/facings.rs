//! Facing sets and animations from the names of things.

use std::time::Duration;

use fastrand::Rng;
use image::imageops;
use tilekiln::{Level, Rule};
use tilekiln_runtime::{Direction, Manifest, Shift};
use tilekiln_testkit::*;

fn drawn(keys: &str, names: &[&str]) -> Studio {
    let studio = Studio::new(&format!("{ISO}[[assets]]\nmatch = '**'\nbase = 'none'\n{keys}"));
    for (name, seed) in names.iter().zip(0..) {
        studio.draw(name, &speckled(&mut Rng::with_seed(seed), 5, 4));
    }
    studio
}

/// As in "n=a/n e=a/e".
pub fn facings(manifest: &Manifest, set: &str) -> String {
    let set = manifest.facings.get(set).unwrap_or_else(|| panic!("no set `{set}`"));
    Vec::from_iter(set.iter().map(|(facing, name)| format!("{facing}={name}"))).join(" ")
}

#[test]
fn a_set_of_stills_leaves_other_names_alone() {
    let names = ["car_n", "car_E", "car_s", "car_w", "car_nd", "sign"];
    let studio = drawn("pattern = '*_{facing}'", &names);
    let manifest = studio.build().manifest;
    assert_eq!(facings(&manifest, "car"), "n=car_n e=car_E s=car_s w=car_w");
    assert_eq!(
        (manifest.facings.len(), manifest.animations.len(), studio.check().findings),
        (1, 0, vec![])
    );
}

#[test]
fn the_game_gets_the_nearest_facing_its_frame_and_the_end() {
    let keys = "pattern = '{facing}/{frame}'\nfacings = { n = 45, s = 225 }\nplay = 'once'\nframe_ms = [10, 30]";
    let manifest =
        drawn(keys, &["hit/45/9", "hit/45/10", "hit/225/9", "hit/225/10"]).build().manifest;
    assert_eq!(facings(&manifest, "hit"), "n=hit/n s=hit/s");
    let at = |heading: Shift, ms| {
        let pose =
            manifest.pose(manifest.facings.id("hit").unwrap(), heading, Duration::from_millis(ms));
        (manifest.sprites.name(pose.sprite), pose.has_ended)
    };
    assert_eq!(at(Direction::NorthEast.into(), 9), ("hit/45/9", false));
    assert_eq!(at(Shift::new(-90, 1, 0), 39), ("hit/225/10", false));
    assert_eq!(at(Direction::South.into(), 40), ("hit/225/10", true));
}

#[test]
fn ping_pong_repeats_no_end_and_a_frame_may_have_its_own_time() {
    let keys = "frame_ms = 50\n[[assets]]\nsprites = 'a'\nplay = 'ping-pong'\n\
                [[assets]]\nsprites = 'a_[02]'\nframe_ms = 70";
    let manifest = drawn(keys, &["a_0", "a_1", "a_2", "a_3"]).build().manifest;
    let animation = manifest.animations.get("a").unwrap();
    assert_eq!(animation.frames, ["a_0", "a_1", "a_2", "a_3", "a_2", "a_1"]);
    assert_eq!((&animation.ms[..], animation.loops), (&[70, 50, 70, 50, 70, 50][..], true));
}

#[test]
fn a_mirror_image_has_mirrored_pixels_anchor_and_ground_in_every_theme() {
    let keys = "pattern = '*_{facing}_{frame}'\nmirror = true\nanchor = [1, 3]\nfootprint = [2, 1]\n\
                side = 'n'\nbox = [0, 0, 2, 0.25]\n[themes.x]";
    let studio = drawn(keys, &["a_n_1", "a_n_2", "a_e_1", "a_e_2", "themes/x/a_e_2"]);
    let built = studio.build();
    assert_eq!(studio.check().findings, []);
    assert_eq!(facings(&built.manifest, "a"), "n=a/n e=a/e s=a/s w=a/w");
    assert_eq!(built.manifest.animations.get("a/s").unwrap().frames, ["a/s/1", "a/s/2"]);
    for (theme, file) in [("default", "a_e_2"), ("x", "themes/x/a_e_2")] {
        let wanted = imageops::flip_horizontal(&open(studio.path(&format!("assets/{file}.png"))));
        assert_same(&built.themed_sprite(theme, "a/s/2"), &wanted, theme);
    }
    let image = built.manifest.sprites.get("a/w/1").unwrap();
    assert_eq!((image.anchor, image.footprint), ([4, 3].into(), [1, 2].into()));
    assert_eq!((image.side, image.ground), (Some(Direction::West), Some([0, 0, 64, 512].into())));
}

#[test]
fn off_an_isometric_grid_east_mirrors_west() {
    let studio = drawn("", &["a_n", "a_e", "a_s"]);
    studio.settings("[[assets]]\nmatch = '*'\npattern = '*_{facing}'\nmirror = true");
    assert_eq!(facings(&studio.build().manifest, "a"), "n=a_n e=a_e s=a_s w=a/w");
    let settings = studio.read("config/tilekiln.toml");
    let finding = studio.settings(&format!("{settings}\n[[assets]]\nsprites = 'a/w'")).finding();
    assert!(finding.message.contains("only mirror images"), "{finding}");
    assert_eq!(
        studio.settings(&settings).draw("a/w", &solid(1, 1, RED)).finding().rule,
        Rule::NameCollision
    );
}

#[test]
fn what_a_set_lacks_or_has_twice_is_named() {
    let two = "pattern = '*_{facing}_{frame}'\nfacings = { n = 'n', s = 's' }";
    let cases: [(_, &[_], _); 9] = [
        ("pattern = '*_{facing}'", &["a_n", "a_e", "a_s"], "`a` lacks facing w"),
        (
            "pattern = '*_{facing}'",
            &["a_n", "a_e", "a_s", "a_w", "a_ne", "a_nw"],
            "`a` lacks facings se, sw",
        ),
        ("pattern = '*{frame}'", &["a0", "a1", "a3"], "`a` lacks frame 2"),
        (
            "pattern = '*{frame}'",
            &["a0", "a1", "a99"],
            "`a` lacks frames 2, 3, 4, 5, 6, 7, 8, 9 and 89 more",
        ),
        (two, &["a_n_0", "a_n_1", "a_s_1", "a_s_2"], "`a` facing n lacks frame 2"),
        (two, &["a_n_0", "a_n_1", "a_s_1"], "`a` facing s lacks frame 0"),
        (two, &["a_n_0", "a_n_1", "a_s_2"], "`a` facing s has 1 frame, and another facing 2"),
        (
            "pattern = '*{frame}'",
            &["a01", "a1"],
            "frame 1 of `a` is given twice: here, and in assets/a01.png",
        ),
        (
            "pattern = '*-{facing}'",
            &["a_n"],
            "the pattern `*-{facing}` fits none of its section's names, such as `a_n`",
        ),
    ];
    for (keys, names, message) in cases {
        assert_eq!(drawn(keys, names).finding().message, message);
    }
    assert_eq!(drawn("pattern = '*{frame}'", &["a0", "a10", "a20"]).check().findings, []);
}

#[test]
fn a_key_that_can_t_apply_is_a_warning_on_its_line() {
    let cases = [
        "match = 'b.png'\nplay = 'once'",
        "match = 'b.png'\nmirror = true",
        "sprites = 'b'\nslice = [1, 1]",
        "sprites = 'b'\nfacings.n = 'up'",
        "sprites = 'a'\nanchor = 'bottom'",
        "sprites = 'b'\nframe_ms = 9\n[[assets]]\nsprites = 'b'\nignore = true\n[[assets]]\nsprites = 'a'\ndata.x = 1",
    ];
    for section in cases {
        let studio = drawn(
            &format!("[[assets]]\nmatch = 'a_*'\nframe_ms = 9\n[[assets]]\n{section}"),
            &["a_1", "b"],
        );
        let (finding, lines) =
            (studio.finding(), studio.read("config/tilekiln.toml").lines().count());
        assert_eq!(
            (finding.rule, finding.level, finding.line),
            (Rule::UnusedKey, Level::Warn, Some(lines)),
            "{finding}"
        );
    }
    let finding = drawn("[[assets]]\nsprites = 'b.png'", &["b"]).finding();
    assert!(finding.help.starts_with("names have no extension"), "{finding}");
}
