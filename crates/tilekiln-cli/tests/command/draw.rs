//! `tilekiln draw`, and which maps a build draws by itself.

use tilekiln_testkit::*;

use crate::run;

/// A project with one map of floors, whose picture is `32·side` pixels wide and half as high.
fn with_map(side: usize) -> Studio {
    let studio = Studio::new(&format!(
        "exports = ['preview']\n{ISO}[[maps]]\nmatch = '*.tmx'\n[themes.dark]\nmultiply = '#808080'\n\
         [boards.yard]\nrows = ['..']\nlegend = {{ '.' = 'floor/0' }}\n"
    ));
    let tileset = "<tileset firstgid='1' name='floor' tilewidth='32' tileheight='16' tilecount='1' \
        columns='1'><image source='floor.png' width='32' height='16'/></tileset>";
    let layer = tile_layer("ground", [side; 2], &vec![1; side * side]);
    studio
        .draw("floor", &block(0))
        .write("assets/town.tmx", tmx([side; 2], &format!("{tileset}{layer}")));
    studio
}

#[test]
fn the_command_draws_what_a_build_draws_and_writes_nothing_else() {
    let studio = with_map(4);
    let asked = [
        ("town", "default/maps/town"),
        ("assets/town.tmx --theme dark", "dark/maps/town"),
        ("yard", "default/boards/yard"),
    ];
    for (number, (arguments, _)) in asked.iter().enumerate() {
        assert_eq!(run(&studio, &format!("draw {arguments} {number}.png")).code, 0);
    }
    assert!(!studio.path("out").exists());
    studio.build();
    for (number, (_, built)) in asked.iter().enumerate() {
        let drawn = open(studio.path(&format!("{number}.png")));
        assert_same(&drawn, &open(studio.path(&format!("out/{built}.png"))), built);
    }
}

#[test]
fn a_build_leaves_a_large_map_to_the_command() {
    // 90 cells a side make 4,147,200 pixels, and 91 make 4,239,872. The limit lies between them.
    let (small, large) = (with_map(90), with_map(91));
    small.build();
    large.build();
    assert!(small.path("out/default/maps/town.png").exists());
    assert!(!large.path("out/default/maps").exists());

    assert_eq!(run(&large, "draw town town.png").code, 0);
    let picture = open(large.path("town.png"));
    assert_eq!((picture.dimensions(), *picture.get_pixel(1456, 728)), ((2912, 1456), GREEN));
}

#[test]
fn a_wrong_name_or_file_is_refused_and_nothing_is_overwritten() {
    let studio = with_map(2);
    let before = snapshot(&studio.path(""));
    for (arguments, message) in [
        ("towm a.png", "did you mean `town`"),
        ("nowhere a.png", "yard"),
        ("town a.png --theme winter", "no baked theme is named `winter`"),
        ("town assets/town.tmx", "is not the name of a PNG"),
        ("town assets/floor.png", "is inside the art"),
    ] {
        let ran = run(&studio, &format!("draw {arguments}"));
        assert!(ran.code == 2 && ran.stderr.contains(message), "{arguments}: {}", ran.stderr);
    }
    assert_eq!(snapshot(&studio.path("")), before);
}
