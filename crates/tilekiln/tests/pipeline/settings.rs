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
        ("[grid]\ntile = [111, 64]", "write [112, 64]"),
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
        (
            "grid.tile = [32, 16]\nboards.b = { rows = ['.'], legend = { '.' = 'wal' } }",
            "no sprite or terrain `wal`",
        ),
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
fn a_run_without_settings_says_so() {
    let studio = Studio::without_settings();
    let notes = studio.write("config/tilekiln.toml.txt", ISO).check().notes;
    assert!(notes.concat().contains("there is no config/tilekiln.toml"), "{notes:?}");
    assert!(studio.settings("").check().notes.is_empty());
}

#[test]
fn a_name_without_its_folder_is_completed() {
    let studio = Studio::new(&format!("{ISO}[boards.b]\nrows = ['#']\nlegend.'#' = 'wall'"));
    let error = studio.draw("blocks/wall", &block(8)).draw("well", &block(8)).error();
    assert!(error.contains("did you mean `blocks/wall`?"), "{error}");
}
