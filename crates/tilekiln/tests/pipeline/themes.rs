use tilekiln_testkit::*;

const PALETTE: &str = "[palette]\nwood = ['#404040', '#808080', '#a0a0a0']\n";

/// What a theme makes of each colour.
fn themed(theme: &str, colours: &[[u8; 4]]) -> Vec<[u8; 4]> {
    let strip = RgbaImage::from_fn(colours.len() as u32, 1, |x, _| Rgba(colours[x as usize]));
    let built = Studio::new(&format!("{PALETTE}[themes.t]\n{theme}")).draw("a", &strip).build();
    assert_same(&built.sprite("a"), &strip, "the default theme");
    built.themed_sprite("t", "a").pixels().map(|pixel| pixel.0).collect()
}

#[test]
fn tokens_match_exact_colours_and_keep_alpha() {
    assert_eq!(
        themed(
            "tokens.wood = ['#010101', '#020202', '#030303']",
            &[[64, 64, 64, 9], [128, 128, 129, 255]]
        ),
        [[1, 1, 1, 9], [128, 128, 129, 255]]
    );
}

#[test]
fn one_colour_gives_a_ramp_with_the_drawn_shading() {
    assert_eq!(
        themed(
            "tokens.wood = '#6420f0'",
            &[[64, 64, 64, 255], [128, 128, 128, 255], [160, 160, 160, 255]]
        ),
        [[50, 16, 120, 255], [100, 32, 240, 255], [132, 64, 255, 255]]
    );
}

#[test]
fn tints_change_only_the_colours_that_are_in_no_ramp() {
    let colours = [[255, 0, 100, 77], [128, 128, 128, 255]];
    assert_eq!(themed("multiply = '#80ff33'", &colours), [[128, 0, 20, 77], colours[1]]);
    assert_eq!(themed("saturation = 0", &colours), [[88, 88, 88, 77], colours[1]]);
}

#[test]
fn a_page_that_themes_draw_alike_is_written_once() {
    let studio = Studio::new(
        "[themes.grey]\nsaturation = 0\n[[assets]]\nmatch = 'logo.png'\natlas = 'ui'\nthemed = false",
    );
    studio.draw("logo", &solid(2, 2, RED)).draw("rose", &solid(2, 2, RED)).build();
    let pages: Vec<_> = studio.output().into_keys().filter(|path| path.ends_with(".png")).collect();
    assert_eq!(pages, ["default/main-0.png", "default/ui-0.png", "grey/main-0.png"]);
}

#[test]
fn trim_is_the_union_and_duplicates_must_be_so_in_every_theme() {
    let (left, right) =
        (padded(&solid(2, 2, RED), [0, 0, 6, 0]), padded(&solid(2, 2, BLUE), [4, 0, 2, 0]));
    let studio = Studio::new("[themes.t]");
    let built = studio.draw("a", &left).draw("b", &left).draw("themes/t/a", &right).build();
    assert_eq!(built.manifest.sprites.get("a").unwrap().rect.size.width, 6);
    assert_same(&built.sprite("a"), &left, "the original");
    assert_same(&built.themed_sprite("t", "a"), &right, "the replacement");
    assert_same(&built.themed_sprite("t", "b"), &left, "its twin in the default theme");
}

#[test]
fn the_default_theme_can_be_left_out() {
    let built =
        Studio::new("[themes.default]\nbake = false\n[themes.t]").draw("a", &block(0)).build();
    assert_eq!(built.manifest.themes.keys().collect::<Vec<_>>(), ["t"]);
}

#[test]
fn styles_change_the_pages_and_none_of_the_geometry() {
    let build = |themes: &str| {
        let studio = Studio::new(&format!(
            "{ISO}[atlas]\ndedupe = false\n[[assets]]\nmatch = 't.png'\nterrain = 'single'\n\
             [boards.b]\nrows = ['tw']\nlegend = {{ t = 't', w = 'wall' }}\n{themes}"
        ));
        studio.draw("t", &block(8)).draw("wall", &block(16)).build()
    };
    let mut styled = build(
        "[themes.a]\noutline = { color = '#101018', width = 2 }\n[themes.b]\nnoise = 9\n\
         [themes.c]\nmultiply = '#6070b0'\n[themes.d]\nsaturation = 60",
    );
    let pages: Vec<_> = styled.pages.values().map(|pages| &pages[0]).collect();
    for (index, page) in pages.iter().enumerate() {
        assert!(!pages[..index].contains(page));
        assert!(page.pixels().map(|p| p[3]).eq(pages[0].pixels().map(|p| p[3])));
    }
    styled.manifest.themes.retain(|name, _| name == "default");
    assert_eq!(styled.manifest, build("").manifest);
}

#[test]
fn the_outline_runs_along_open_edges_and_nowhere_else() {
    let studio = Studio::new(
        "[grid]\nshape = 'square'\ntile = [16, 16]\n[[assets]]\nmatch = '*'\nterrain = 'single'\n\
         [themes.t]\noutline = { color = '#0000ff', width = 1 }",
    );
    let built = studio.draw("t", &solid(16, 16, RED)).build();
    let cells = ["##.#", "###.", "#.##", "####"].map(|row| row.chars().map(|c| c == '#').collect());
    let map = built.map("t", "t", Set::Blob, &cells);
    for (x, y, &pixel) in map.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] > 0) {
        let is_at_edge = cropped(&map, [x - 1, y - 1, 3, 3]).pixels().any(|near| near[3] == 0);
        assert_eq!(pixel, if is_at_edge { BLUE } else { RED }, "at ({x}, {y})");
    }
}

#[test]
fn a_side_that_is_never_seen_need_not_be_drawn_for_the_outline() {
    let outlined = |fill: RgbaImage| {
        let studio = Studio::new(&format!(
            "{ISO}[[assets]]\nmatch = '*'\nterrain = 'minitiles'\nblock_height = 1\nbase = 'free'\n\
             [themes.t]\noutline.color = '#0000ff'"
        ));
        let strip = sheet(&[block(16), block(16), block(16), fill.clone(), fill], 5);
        let map =
            studio.draw("t", &strip).build().map("t", "t", Set::Blob, &vec![vec![true; 3]; 3]);
        Vec::from_iter(map.pixels().map(|&pixel| pixel == BLUE))
    };
    assert!(outlined(padded(&block(0), [0, 0, 0, 16])) == outlined(block(16)));
}
