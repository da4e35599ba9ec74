//! Sheets that `slice` cuts into a grid.

use image::imageops;
use tilekiln::Rule;
use tilekiln_testkit::*;

fn sliced(keys: &str, more: &str) -> Studio {
    Studio::new(&format!(
        "[[assets]]\nmatch = 'a.png'\nslice = {{ size = [4, 4], {keys} }}\n{more}"
    ))
}

fn cell(index: u32) -> RgbaImage {
    solid(4, 4, Rgba([index as u8, 0, 0, 255]))
}

#[test]
fn margins_and_gaps_are_left_out_whatever_follows_the_last_cell() {
    for (margin, spacing, after) in
        [(0, 1, 0), (0, 1, 1), (2, 1, 2), (2, 1, 0), (1, 2, 3), (4, 0, 0)]
    {
        let side = |cells: u32| margin + cells * (4 + spacing) - spacing + after;
        let mut art = solid(side(17), side(2), GREEN);
        for index in 0..34 {
            let [x, y] = [index % 17, index / 17].map(|at| margin + at * (4 + spacing));
            imageops::replace(&mut art, &cell(index), x.into(), y.into());
        }
        let built =
            sliced(&format!("margin = {margin}, spacing = {spacing}"), "").draw("a", &art).build();
        assert_eq!(built.names().len(), 34);
        (0..34).for_each(|index| assert_eq!(built.sprite(&format!("a/{index}")), cell(index)));
    }
    assert_eq!(
        sliced("spacing = 1", "").draw("a", &solid(12, 4, RED)).finding().rule,
        Rule::SliceSize
    );
}

#[test]
fn names_by_position_survive_a_wider_sheet() {
    let studio = sliced("names = 'position'", "");
    let art = sheet(&[0, 1, 2, 3].map(cell), 2);
    for art in [art.clone(), padded(&art, [0, 0, 4, 0])] {
        assert_eq!(studio.draw("a", &art).build().sprite("a/0_1"), cell(2));
    }
}

#[test]
fn a_theme_s_cells_are_paired_by_their_names() {
    let (studio, cells) = (sliced("names = 'position'", "[themes.x]"), [0, 1].map(cell));
    let finding =
        studio.draw("a", &sheet(&cells, 2)).draw("themes/x/a", &sheet(&cells, 1)).finding();
    assert!(finding.message.ends_with("no original `a/0_1` for it to replace"), "{finding}");
}

#[test]
fn blank_cells_can_be_left_out_unless_a_theme_draws_them() {
    let blank = solid(4, 4, CLEAR);
    let studio = sliced("skip_blank = true", "frame_ms = 9\n[themes.x]");
    studio.draw("a", &sheet(&[cell(0), blank.clone(), cell(2), blank], 4));
    assert_eq!(studio.build().manifest.animations.get("a").unwrap().frames, ["a/0", "a/2"]);
    assert_eq!(studio.draw("themes/x/a/3", &cell(3)).build().names(), ["a/0", "a/2", "a/3"]);
}

#[test]
fn a_list_of_names_may_skip_a_cell_but_not_forget_one() {
    let art = sheet(&[cell(0), cell(1), cell(2), solid(4, 4, CLEAR)], 4);
    let built = sliced("names = ['key', '', 'door']", "").draw("a", &art).build();
    assert_eq!((built.names(), built.sprite("a/door")), (vec!["a/door", "a/key"], cell(2)));
    for names in ["['a', 'b']", "['a', 'b', 'c', 'd', 'e']"] {
        assert_eq!(
            sliced(&format!("names = {names}"), "").draw("a", &art).finding().rule,
            Rule::SliceSize
        );
    }
    assert_eq!(
        sliced("names = ['a', 'b', 'a']", "").draw("a", &art).finding().rule,
        Rule::NameCollision
    );
}

#[test]
fn rows_of_a_sheet_can_be_facings() {
    let keys = "pattern = '{frame}_{facing}'\nfacings = { s = 0, n = 1 }";
    let manifest = sliced("names = 'position'", keys)
        .draw("a", &sheet(&[0, 1, 2, 3].map(cell), 2))
        .build()
        .manifest;
    assert_eq!(manifest.animations.get("a/n").unwrap().frames, ["a/0_1", "a/1_1"]);
}
