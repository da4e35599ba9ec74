use tilekiln::tools::{Accepted, Selection, accept, fix};
use tilekiln::{ErrorKind, Level, Rule};
use tilekiln_testkit::*;

use crate::rules::{iso, roomy};

const LOCK: &str = "config/tilekiln.lock";

/// A crown on a trunk with roots, with room to move.
pub fn tree() -> RgbaImage {
    RgbaImage::from_fn(32, 40, |x, y| match (x as i32 - 16, y as i32) {
        (across, down) if across.pow(2) + (down - 14).pow(2) < 90 => GREEN,
        (across, down)
            if down > 20 && down < 33 - across.abs() / 2 && (-3..5).contains(&across) =>
        {
            RED
        }
        _ => CLEAR,
    })
}

pub fn accept_all(studio: &Studio) -> Accepted {
    accept(&studio.project(), &Selection::default()).unwrap()
}

fn accept_some(
    studio: &Studio,
    globs: &[&str],
    only_new: bool,
) -> Result<Accepted, tilekiln::Error> {
    let mut selection = Selection::default();
    (selection.globs, selection.only_new) =
        (globs.iter().map(|glob| glob.to_string()).collect(), only_new);
    accept(&studio.project(), &selection)
}

fn accepted_trees(keys: &str, names: &[&str]) -> Studio {
    let studio = iso(&format!("base = 'free'\n{keys}"));
    for (name, shade) in names.iter().zip(0..) {
        studio.draw(name, &recoloured(&tree(), shade));
    }
    accept_all(&studio);
    studio
}

pub fn recoloured(art: &RgbaImage, blue: u8) -> RgbaImage {
    RgbaImage::from_fn(art.width(), art.height(), |x, y| {
        let [red, green, _, alpha] = art.get_pixel(x, y).0;
        Rgba([red, green, blue, alpha])
    })
}

/// The file and the offset of each `art-moved`.
pub fn moves(studio: &Studio) -> Vec<(String, [i32; 2])> {
    let findings =
        studio.check().findings.into_iter().filter(|finding| finding.rule == Rule::ArtMoved);
    findings
        .map(|finding| (finding.file.replace("assets/", ""), finding.offset.unwrap().into()))
        .collect()
}

fn moved(file: &str, offset: [i32; 2]) -> Vec<(String, [i32; 2])> {
    vec![(file.into(), offset)]
}

#[test]
fn a_move_fails_with_its_offset_until_it_is_undone_or_accepted() {
    for [x, y] in [[1, 0], [-1, 0], [0, 1], [0, -1], [3, -4]] {
        let studio = accepted_trees("", &["a"]);
        assert_eq!(studio.check().summary.guarded, 1);
        studio.draw("a", &shifted(&tree(), x, y));
        assert!(studio.project().build().unwrap().has_errors());
        assert_eq!(moves(&studio), moved("a.png", [x, y]));

        assert_eq!(fix(&studio.project(), false).unwrap().report.findings, []);
        assert_same(&open(studio.path("assets/a.png")), &tree(), "the mended tree");

        let accepted = accept_all(studio.draw("a", &shifted(&tree(), x, y)));
        assert_eq!((accepted.moved, accepted.report.findings), (vec!["a".into()], vec![]));
    }
}

#[test]
fn recolouring_and_drawing_above_pass_and_a_move_is_still_caught_after_them() {
    let mut taller = padded(&recoloured(&tree(), 200), [4, 16, 4, 0]);
    (0..24).for_each(|y| (14..22).for_each(|x| taller.put_pixel(x, y, BLUE)));
    for art in [recoloured(&tree(), 99), taller] {
        let studio = accepted_trees("", &["a"]);
        let report = studio.draw("a", &art).check();
        assert_eq!(
            (report.findings, report.unaccepted, report.summary.guarded),
            (vec![], vec![], 1)
        );
        assert_eq!(moves(studio.draw("a", &shifted(&art, 1, 0))), moved("a.png", [1, 0]));
    }
}

#[test]
fn a_square_tile_that_is_pushed_off_its_canvas_does_not_pass() {
    let accepted = |art: &RgbaImage| {
        let studio = Studio::new("grid = { shape = 'square', tile = [16, 16] }");
        accept_all(studio.draw("a", art));
        studio
    };
    let (whole, wall) = (solid(16, 16, RED), padded(&solid(10, 12, RED), [6, 4, 0, 0]));
    for [x, y] in [[1, 0], [-1, 0], [0, 1], [0, -1], [2, 1], [-1, 3]] {
        assert_eq!(
            moves(accepted(&whole).draw("a", &shifted(&whole, x, y))),
            moved("a.png", [x, y])
        );
    }
    // Of a tile that is partly clear, a strip may have been erased on purpose.
    for [x, y] in [[1, 0], [0, 1]] {
        assert_eq!(
            accepted(&wall).draw("a", &shifted(&wall, x, y)).finding().rule,
            Rule::ArtUnaccepted
        );
    }
    let (mut holed, taller) = (whole.clone(), padded(&solid(10, 14, RED), [6, 2, 0, 0]));
    holed.put_pixel(0, 0, CLEAR);
    assert_eq!(accepted(&whole).draw("a", &holed).check().findings, []);
    assert_eq!(accepted(&wall).draw("a", &taller).check().findings, []);
}

#[test]
fn art_too_faint_to_have_an_underside_is_guarded_by_its_shape() {
    let smoke = |blue| padded(&solid(5, 9, Rgba([0, 0, blue, 40])), [9, 9, 9, 9]);
    let studio = iso("base = 'free'");
    accept_all(studio.draw("a", &smoke(1)));
    assert_eq!(moves(studio.draw("a", &shifted(&smoke(2), -1, 1))), moved("a.png", [-1, 1]));
}

#[test]
fn new_and_redrawn_art_is_listed_and_can_be_refused() {
    let studio = accepted_trees("", &["a", "b"]);
    let report = studio
        .draw("b", &padded(&prism([16, 8], [1, 1], 3), [8, 20, 8, 5]))
        .draw("c", &tree())
        .check();
    let listed = Vec::from_iter(report.unaccepted.iter().map(|one| (&*one.sprite, one.is_new)));
    assert_eq!(listed, [("b", false), ("c", true)]);
    let findings = Vec::from_iter(report.findings.iter().map(|one| (one.rule, one.level)));
    assert_eq!(findings, [(Rule::ArtUnaccepted, Level::Warn); 2]);
    assert!(
        report.totals().contains("3 not judged (1 guarded, 2 unguarded)"),
        "{}",
        report.totals()
    );
    studio.build();
    assert_eq!(
        studio.report_block("sprites")["unaccepted"][1],
        serde_json::json!(["c", true, {"kind": "accept", "text": "tilekiln accept c", "sprites": ["c"], "theme": "default"}])
    );

    studio.settings(&format!(
        "rules.art-unaccepted = 'warn'\n{}",
        studio.read("config/tilekiln.toml")
    ));
    let mut project = studio.project();
    project.deny_warnings = true;
    assert_eq!(project.check().unwrap().summary.failed, 2);
    std::fs::remove_file(studio.path(LOCK)).unwrap();
    assert_eq!(project.check().unwrap().summary.failed, 3, "losing the lock lets nothing through");
    accept_all(&studio);
    assert_eq!(project.check().unwrap().findings, []);
}

#[test]
fn a_change_of_canvas_is_a_move_which_fix_takes_back() {
    for (keys, offset) in
        [("", [-1, -3]), ("anchor = 'centre'", [-1, -1]), ("anchor = 'bottom'", [-1, -3])]
    {
        let studio = accepted_trees(keys, &["a"]);
        assert_eq!(
            moves(studio.draw("a", &padded(&tree(), [0, 0, 2, 3]))),
            moved("a.png", offset),
            "{keys}"
        );
        fix(&studio.project(), false).unwrap();
        assert_same(&open(studio.path("assets/a.png")), &tree(), keys);
    }
}

#[test]
fn a_change_of_anchor_is_a_move_for_which_fix_changes_no_art() {
    let studio = accepted_trees("anchor = [16, 32]", &["a"]);
    studio.settings(&studio.read("config/tilekiln.toml").replace("[16, 32]", "[15, 34]"));
    assert_eq!(moves(&studio), moved("a.png", [1, -2]));
    let fixed = fix(&studio.project(), false).unwrap();
    assert!(fixed.mended.is_empty() && fixed.refused[0].message.contains("anchor has changed"));
}

#[test]
fn a_replacement_and_a_cell_are_guarded_each_on_its_own() {
    let studio = accepted_trees("[themes.t]", &["a", "themes/t/a"]);
    assert_eq!(
        moves(studio.draw("themes/t/a", &shifted(&tree(), 0, 2))),
        moved("themes/t/a.png", [0, 2])
    );
    assert_eq!(fix(&studio.project(), false).unwrap().mended[0].file, "assets/themes/t/a.png");

    let studio = iso("base = 'free'\nslice = [32, 40]");
    accept_all(studio.draw("s", &sheet(&[tree(), tree()], 2)));
    let finding = studio.draw("s", &sheet(&[tree(), shifted(&tree(), -2, 0)], 2)).finding();
    assert!(finding.message.starts_with("in cell 1, the art is 2 px left"), "{finding}");
}

#[test]
fn each_tile_of_a_terrain_s_sheet_is_guarded() {
    let studio = iso("terrain = 'minitiles'\nthickness = 0\nbase = 'free'");
    let tile = padded(&block(0), [0, 4, 0, 0]);
    let mut tiles = vec![tile.clone(); 5];
    accept_all(studio.draw("t", &sheet(&tiles, 5)));
    tiles[1] = shifted(&tile, 0, -1);
    let findings = studio.draw("t", &sheet(&tiles, 5)).check().findings;
    assert!(
        findings[0].message.starts_with("the tile in column 2, row 1 is 1 px above"),
        "{findings:?}"
    );
    assert_eq!(
        moves(studio.draw("t", &sheet(&vec![tiles[1].clone(); 5], 5))),
        moved("t.png", [0, -1])
    );
    assert_eq!(fix(&studio.project(), false).unwrap().report.findings, []);
}

#[test]
fn a_rename_keeps_its_line_even_if_the_art_moves_with_it() {
    let studio = accepted_trees("", &["a", "b"]);
    std::fs::rename(studio.path("assets/a.png"), studio.path("assets/c.png")).unwrap();
    assert_eq!(studio.check().summary.guarded, 2);

    assert_eq!(moves(studio.draw("c", &shifted(&tree(), 2, 0))), moved("c.png", [2, 0]));
    assert_eq!(accept_some(&studio, &[], true).unwrap().renamed, ["c"]);
    assert_eq!(moves(&studio), moved("c.png", [2, 0]), "`--new` approves no change");
    assert!(!studio.read(LOCK).contains("\"a\""));
}

#[test]
fn a_frame_that_is_put_in_renumbers_the_others_and_moves_none() {
    let frame = |step: u8| shifted(&recoloured(&tree(), step), step.into(), 0);
    let studio = iso("base = 'free'");
    accept_all(studio.draw("0", &frame(0)).draw("1", &frame(2)).draw("2", &frame(3)));
    studio.draw("2", &frame(2)).draw("3", &frame(3)).draw("1", &recoloured(&frame(2), 77));
    let report = studio.check();
    assert_eq!((report.findings, report.summary.guarded), (vec![], 4));
}

#[test]
fn a_glob_approves_only_what_it_matches_by_name_or_by_file() {
    let names = ["p/a", "p/b", "q/it's [1]"];
    for (glob, left) in
        [("p/*", 1), ("P/A", 2), ("assets/p/a.png", 2), ("q/it's [1]", 2), ("**", 0)]
    {
        let studio = accepted_trees("", &names);
        names.iter().for_each(|name| _ = studio.draw(name, &shifted(&tree(), 1, 1)));
        assert_eq!(
            accept_some(&studio, &[glob], false).unwrap().report.summary.failed,
            left,
            "{glob}"
        );
    }
    let studio = accepted_trees("", &names);
    assert!(accept_some(&studio, &["p"], false).unwrap_err().to_string().contains("'p/**'"));
}

#[test]
fn lines_are_dropped_for_art_that_is_gone_and_kept_for_art_that_can_t_be_read() {
    let studio = accepted_trees("", &["a", "b"]);
    let before = studio.read(LOCK);
    assert!(accept_all(studio.write("assets/b.png", "")).report.has_errors());
    assert_eq!(studio.read(LOCK), before);
    std::fs::remove_file(studio.path("assets/b.png")).unwrap();
    assert_eq!(accept_all(&studio).removed, ["b"]);
    assert_eq!(studio.read(LOCK).lines().count(), 2);
}

#[test]
fn it_is_sorted_text_with_a_line_for_each_sprite_and_only_accept_writes_it() {
    let studio = accepted_trees("", &["b", "a/z", "a"]);
    let before = studio.read(LOCK);
    let lines = Vec::from_iter(
        before.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()),
    );
    assert_eq!(lines[0]["format"], 1);
    assert_eq!(
        Vec::from_iter(lines[1..].iter().map(|line| line["sprite"].as_str().unwrap())),
        ["a", "a/z", "b"]
    );

    studio.draw("new", &tree()).draw("b", &shifted(&tree(), 1, 0)).project().build().unwrap();
    fix(&studio.project(), false).unwrap();
    studio.build();
    assert_eq!(studio.read(LOCK), before);
}

#[test]
fn a_build_that_was_cached_sees_another_lock() {
    let studio = accepted_trees("", &["a"]);
    let old = studio.read(LOCK);
    accept_all(studio.draw("a", &shifted(&tree(), 1, 0)));
    for (lock, fails) in [(studio.read(LOCK), false), (old, true)] {
        studio.write(LOCK, lock);
        std::thread::sleep(std::time::Duration::from_millis(50));
        assert_eq!(studio.project().build().unwrap().has_errors(), fails);
    }
}

#[test]
fn it_loads_as_editors_and_merges_leave_it() {
    let studio = accepted_trees("", &["a", "b"]);
    let old = studio.read(LOCK);
    accept_all(studio.draw("a", &shifted(&tree(), 1, 0)));
    let new = studio.read(LOCK);
    let [header, a, b] = Vec::from_iter(new.lines())[..] else { panic!("{new}") };
    let forms = [
        format!("\u{feff}{}", new.replace('\n', "\r\n")),
        format!("{header}\n\n{b}  \n{a}"),
        format!("{old}{new}"),
    ];
    for form in forms {
        let report = studio.write(LOCK, &form).check();
        assert_eq!((report.findings, report.summary.guarded), (vec![], 2), "{form}");
        accept_some(&studio, &[], true).unwrap();
        assert_eq!(studio.read(LOCK), new);
    }
}

#[test]
fn ci_can_refuse_two_lines_for_one_sprite() {
    let studio = accepted_trees("[rules]\nart-unaccepted = 'warn'", &["a"]);
    let old = studio.read(LOCK);
    accept_all(studio.draw("a", &shifted(&tree(), 1, 0)));
    let finding = studio.write(LOCK, old + &studio.read(LOCK)).finding();
    assert!(
        finding.rule == Rule::ArtUnaccepted && finding.message.contains("two lines"),
        "{finding}"
    );
}

#[test]
fn art_that_a_move_has_cut_off_is_to_be_restored_and_is_not_fixed() {
    let studio = accepted_trees("", &["a"]);
    let finding = studio.draw("a", &shifted(&tree(), 0, -6)).finding();
    assert!(finding.help.starts_with("restore the file"), "{finding}");
    let fixed = fix(&studio.project(), false).unwrap();
    assert_eq!((fixed.mended.len(), fixed.refused.len()), (0, 1));
}

#[test]
fn a_base_that_a_move_has_cut_off_gets_one_remedy() {
    let studio = Studio::new(ISO);
    accept_all(studio.draw("a", &block(16)));
    let findings = studio.draw("a", &shifted(&block(16), 0, -1)).check().findings;
    let rules = Vec::from_iter(findings.iter().map(|finding| finding.rule));
    assert_eq!(rules, [Rule::BaseOffGrid, Rule::ArtMoved]);
    assert!(findings.iter().all(|one| one.help.starts_with("restore the file")), "{findings:?}");
}

#[test]
fn a_damaged_lock_names_its_line_and_is_never_replaced() {
    let studio = accepted_trees("", &["a", "b"]);
    let good = studio.read(LOCK);
    let cases = [
        (good.replace("{\"sprite\":\"b", "<<<<<<< HEAD\n{\"sprite\":\"b"), 3, "merge conflict"),
        (good[..good.len() - 9].into(), 3, "damaged"),
        (good.replacen("\"anchor\":[16", "\"anchor\":[2147483647", 1), 2, "too large"),
        (good.replacen("\"underside\":\"", "\"underside\":\"////", 1), 2, "underside"),
        (good.replace("\"format\":1", "\"format\":2"), 1, "update tilekiln"),
        (String::new(), 1, "format"),
    ];
    for (text, line, cause) in cases {
        let project = studio.write(LOCK, &text).project();
        let errors = [
            project.build().err(),
            accept(&project, &Selection::default()).err(),
            fix(&project, false).err(),
        ];
        for error in errors.map(Option::unwrap) {
            assert_eq!(
                (error.kind(), error.location()),
                (ErrorKind::Lock, Some((LOCK, line))),
                "{error}"
            );
            assert!(error.to_string().contains(cause), "{error}");
        }
        assert_eq!(studio.read(LOCK), text);
    }
}

#[test]
fn art_that_was_accepted_off_the_grid_may_be_put_on_it() {
    let studio = iso("allow = ['base-off-grid']");
    accept_all(studio.draw("a", &shifted(&roomy(), 0, -2)));
    let fixed = fix(&studio.settings(ISO).project(), false).unwrap();
    assert_eq!((fixed.mended.len(), fixed.report.findings), (1, vec![]));
}

#[test]
fn waived_art_is_not_guarded_and_a_project_needs_settings_for_a_lock() {
    let studio = accepted_trees("allow = ['art-moved']", &["a"]);
    let report = studio.draw("a", &shifted(&tree(), 1, 0)).check();
    assert_eq!((report.findings, report.summary.guarded), (vec![], 0));

    let bare = Studio::without_settings();
    assert!(
        accept_some(bare.draw("a", &tree()), &[], false)
            .unwrap_err()
            .to_string()
            .contains("tilekiln init")
    );
}
