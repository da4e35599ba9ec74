use tilekiln::{ErrorKind, Rule};
use tilekiln_testkit::*;

#[test]
fn an_unknown_key_points_at_its_line_and_suggests_the_nearest() {
    assert_eq!(
        Studio::new("[atlas]\n\npading = 2\n").error(),
        "unknown key `pading`\n --> config/tilekiln.toml:3:1\n3 | pading = 2\n  | ^^^^^^\n\
         help: did you mean `padding`?"
    );
}

#[test]
fn each_mistake_is_named_with_its_line() {
    let mistakes = [
        ("\ngrid = { tile = [32, 16], top = 'flat' }", "only a hexagon has"),
        ("\ngrid = { shape = 'hexagonal', tile = [32, 16], side = 33 }", "make it 32 or less"),
        ("[grid]\ntile = [32, 16, 8]", "expected 2 numbers"),
        ("[grid]\ntile = '32x16'", "square brackets"),
        ("[atlas]\npadding = '2'", "no quotes"),
        ("[themes.x]\nout = 'out'", "above the first section"),
        ("\nout = '~/out'", "home folder"),
        ("[atlas]\npadding = -1", "from 0 to 256"),
        ("[rules]\nbase-of-grid = 'warn'", "did you mean `base-off-grid`?"),
        ("[rules]\nunreadable-image = 'allow'", "can't be waived"),
        ("[[assets]]\nmatch = 'blocks\\*.png'", "with `/`"),
        ("[[assets]]\nmatch = \"blocks\\wall.png\"", "with `/`"),
        ("[[assets]]\nmatch = \"blocks\\tall.png\"", "with `/`"),
        ("[[assets]]\nmatch = “a.png”", "curly quotes"),
        ("\n[assets]\nmatch = '*'", "two brackets"),
        ("[[assets]]\nterrain = 'single'\nmatch = '*'", "needs a grid"),
        ("[palette]\na = ['#12345']", "not a colour"),
        ("palette.a = ['#123456']\npalette.b = ['#123456']", "in the ramp of `a`"),
        ("palette.wood = ['#123456']\nthemes.x.tokens.wod = '#000000'", "did you mean `wood`?"),
        ("\n[themes.'../x']", "can't name a file"),
        ("[[assets]]\natlas = '/tmp/x'\nmatch = '*'", "can't name a file"),
        ("\n[boards.'a/../../b']\nrows = ['.']\nlegend = {}", "can't name a file"),
        ("[themes.default]\nbake = false", "no theme is left"),
        (
            "grid.tile = [32, 16]\nboards.b = { rows = ['..', '.'], legend = { '.' = [] } }",
            "equally long",
        ),
        ("\nedition = 3", "from 1 to 2"),
        ("atlas.rotate = true\nexports = ['godot']", "can't draw rotated sprites"),
    ];
    for (settings, cause) in mistakes {
        let error = Studio::new(settings).error();
        assert!(error.contains(cause) && error.contains("tilekiln.toml:2:"), "{settings}\n{error}");
    }
}

#[test]
fn later_sections_override_key_by_key_and_globs_ignore_case() {
    let studio = Studio::new(&format!(
        "{ISO}[[assets]]\nmatch = '**'\nbase = 'free'\nblock_height = 3\nallow = ['block-height-mismatch']\n\
         [[assets]]\nmatch = ['PROPS/*.png']\nfootprint = [2, 1]"
    ));
    let art = solid(4, 4, RED);
    let manifest = studio.draw("Props/a", &art).draw("Props/deep/b", &art).build().manifest;
    let facts = manifest.sprites.iter().map(|(_, _, s)| (s.block_height, s.footprint.x));
    assert_eq!(facts.collect::<Vec<_>>(), [(3, 2), (3, 1)]);
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    let clean = "[atlas]\npadding = 5\n\n[themes.dim]\nsaturation = 0\n";
    let studio = Studio::new(clean);
    let wanted = studio.draw("a", &solid(2, 2, RED)).draw("b", &solid(2, 2, BLUE)).clean_output();
    studio.settings(&format!("\u{feff}{}", clean.replace('\n', "\r\n")));
    assert!(studio.clean_output() == wanted);
}

#[test]
fn settings_in_another_encoding_are_named_as_such() {
    let utf16: Vec<_> = "\u{feff}[atlas]".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let error = Studio::new("").write("config/tilekiln.toml", utf16).error();
    assert!(error.contains("tilekiln.toml") && error.contains("save it as UTF-8"), "{error}");
}

#[test]
fn a_build_without_settings_says_so() {
    let studio = Studio::without_settings();
    let notes = studio.write("config/tilekiln.toml.txt", ISO).project().build().unwrap().notes;
    assert!(notes.concat().contains("there is no config/tilekiln.toml"), "{notes:?}");
    assert!(studio.settings("").check().notes.is_empty());
}

#[test]
fn a_name_without_its_folder_is_completed() {
    let studio = Studio::new(&format!("{ISO}[boards.b]\nrows = ['#']\nlegend.'#' = 'wall'"));
    let finding = studio.draw("blocks/wall", &block(8)).draw("well", &block(8)).finding();
    assert_eq!(finding.message, "there is no sprite or terrain `wall`");
    assert_eq!((finding.line, &*finding.help), (Some(5), "did you mean `blocks/wall`?"));
}

#[test]
fn a_name_that_is_gone_from_a_board_hides_no_other_finding() {
    let studio = Studio::new(&format!("{ISO}[boards.b]\nrows = ['#']\nlegend.'#' = 'gone'"));
    let report = studio.draw("high", &padded(&block(0), [0, 7, 0, 1])).project().build().unwrap();
    let rules = Vec::from_iter(report.findings.iter().map(|finding| finding.rule));
    assert_eq!(rules, [Rule::BaseOffGrid, Rule::BrokenReference]);
}

#[test]
fn lost_settings_are_an_error_where_a_lock_shows_that_there_were_some() {
    let studio = Studio::without_settings();
    let error = studio.write("config/tilekiln.lock", "").project().check().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Settings);
    assert!(error.to_string().contains("config/tilekiln.toml is missing"), "{error}");
}

#[test]
fn each_key_that_can_t_apply_is_named_with_its_line() {
    for key in
        ["frame_ms = 9", "anchor = [1, 1]", "footprint = [2, 1]", "nine_slice = [1, 1, 1, 1]"]
    {
        let studio =
            Studio::new(&format!("{ISO}[[assets]]\nmatch = '*'\nterrain = 'single'\n{key}"));
        let finding = studio.draw("t", &block(0)).finding();
        assert_eq!((finding.rule, finding.line), (Rule::UnusedKey, Some(6)), "{key}");
    }
}

#[test]
fn each_of_thousands_of_sections_reaches_its_own_file() {
    let section = |n: i32| format!("[[assets]]\nmatch = '**/s{n}.png'\nanchor = [{n}, 0]\n");
    let studio = Studio::new(&String::from_iter((0..2000).map(section)));
    let dot = png(&solid(1, 1, RED));
    (0..2000).for_each(|n| _ = studio.write(&format!("assets/a/s{n}.png"), &dot));
    for (_, name, sprite) in studio.build().manifest.sprites.iter() {
        assert_eq!(name, format!("a/s{}", sprite.anchor.x));
    }
}
