use tilekiln::{Level, Rule};
use tilekiln_testkit::*;

use crate::lock::{accept_all, tree};

pub fn iso(keys: &str) -> Studio {
    Studio::new(&format!("{ISO}[[assets]]\nmatch = '**'\n{keys}"))
}

/// A block with room to move.
pub fn roomy() -> RgbaImage {
    padded(&block(16), [4, 8, 4, 0])
}

/// Its `h-edge` tile may lack a line of pixels along its lower right edge.
fn strip_with_a_crack(is_cracked: bool) -> RgbaImage {
    let mut tiles = vec![block(0); 5];
    for x in (16..31).filter(|_| is_cracked) {
        tiles[2].put_pixel(x, 15 - (x - 15) / 2, CLEAR);
    }
    sheet(&tiles, 5)
}

#[test]
fn a_seam_names_both_pieces() {
    let finding = example(Rule::TerrainSeam, true).finding();
    assert_eq!(finding.message.matches(" quarter of `").count(), 2, "{finding}");
    assert!(finding.message.contains("`h-edge`"), "{finding}");

    let studio = example(Rule::TerrainSeam, true);
    studio.project().build().unwrap();
    let figure = &studio.report_block("figure-0")["art"];
    assert!(figure["found"]["legend"].as_str().unwrap().starts_with("the hole"), "{figure}");
}

/// A project that breaks the rule, or the nearest one that does not.
pub fn example(rule: Rule, is_faulty: bool) -> Studio {
    fn either<T>(is_faulty: bool, bad: T, good: T) -> T {
        if is_faulty { bad } else { good }
    }
    let fault = u32::from(is_faulty);
    let small = padded(&prism([24, 12], [1, 1], 4), [4, 0, 4, 0]);
    let (keys, art) = match rule {
        Rule::BaseOffGrid => ("", shifted(&roomy(), 0, -(fault as i32))),
        Rule::CanvasOffGrid => ("", padded(&block(16), [0, 8 - fault, 0, 0])),
        Rule::AnchorOffCentre => {
            (either(is_faulty, "anchor = [16, 23]", "anchor = [16, 24]"), block(16))
        }
        Rule::BaseMissing => (either(is_faulty, "", "base = 'free'"), small),
        Rule::BaseSuspect => {
            ("base = 'auto'", either(is_faulty, prism([40, 20], [1, 1], 4), small))
        }
        Rule::BaseOverhang => {
            ("base = 'free'\nmargin = 4", padded(&solid(4, 20, RED), [0, 0, 0, 2 - fault]))
        }
        Rule::BlockHeightMismatch => {
            (either(is_faulty, "block_height = 2", "block_height = 1"), block(16))
        }
        Rule::OddWidth => ("", padded(&block(16), [1, 0, 1 + fault, 0])),
        Rule::TerrainSize => ("terrain = 'minitiles'", sheet(&vec![block(0); 5], 5 + fault)),
        Rule::TerrainSeam => ("terrain = 'minitiles'", strip_with_a_crack(is_faulty)),
        Rule::SpriteTooLarge => {
            (either(is_faulty, "[atlas]\nmax_size = 31", "[atlas]\nmax_size = 32"), block(16))
        }
        Rule::SliceSize => (either(is_faulty, "slice = [30, 16]", "slice = [32, 16]"), block(0)),
        Rule::UnusedMatch => (
            either(is_faulty, "[[assets]]\nmatch = 'b.png'", "[[assets]]\nmatch = 'A.PNG'"),
            block(0),
        ),
        Rule::OcclusionOverCap => (
            "[boards.b]\nmax_occlusion = 0\nrows = ['aa', 'aa']\nlegend = { a = 'a' }",
            block(16 * fault),
        ),
        Rule::BrokenReference => (
            either(
                is_faulty,
                "[boards.b]\nrows = ['a']\nlegend.a = 'b'",
                "[boards.b]\nrows = ['a']\nlegend.a = 'a'",
            ),
            block(0),
        ),
        Rule::ExportRefused => (
            either(
                is_faulty,
                "frame_ms = 9\n[atlas]\nmax_size = 40",
                "frame_ms = 9\n[atlas]\nmax_size = 80",
            ),
            block(16),
        ),
        Rule::UnusedKey => {
            (either(is_faulty, "terrain = 'single'\nframe_ms = 9", "frame_ms = 9"), block(0))
        }
        Rule::UnusedToken => (
            either(is_faulty, "[palette]\ntop = '#00fe00'", "[palette]\ntop = '#00ff00'"),
            block(0),
        ),
        Rule::UnreadableRegions | Rule::SheetFeatureIgnored => ("regions = true", block(0)),
        Rule::IncompleteSet => ("pattern = '*_{facing}'\nfacings = { n = 'n', s = 's' }", block(0)),
        Rule::FrameTimes => (either(is_faulty, "frame_ms = [9, 9]", "frame_ms = [9]"), block(0)),
        Rule::PieceMissing
        | Rule::PieceBlank
        | Rule::PieceOffBase
        | Rule::PieceInWrongSlot
        | Rule::EdgeMismatch => {
            return crate::tile_checks::example(rule, is_faulty);
        }
        Rule::GroundGap => return crate::square_ground::example(is_faulty),
        Rule::SlopeMismatch => return crate::hills::example(is_faulty),
        Rule::UnreadableMap
        | Rule::UnsupportedMap
        | Rule::MapFeatureIgnored
        | Rule::MapGrid
        | Rule::MissingTile
        | Rule::TilesetMismatch
        | Rule::FootprintOverlap => return crate::map_faults::example(rule, is_faulty),
        Rule::IdCollision | Rule::IdInDoubt | Rule::IdUnaccepted | Rule::MapIdUnaccepted => {
            return crate::ids::example(rule, is_faulty);
        }
        Rule::AxisOffAnchor => return crate::set_evidence::off_its_axis(3 * fault as i32),
        Rule::FrameJump => {
            return crate::set_evidence::frames(|frame| [0, -i32::from(is_faulty && frame == 2)]);
        }
        Rule::AnchorOffArt => (
            either(is_faulty, "base = 'free'", "base = 'free'\nanchor = 'bottom'"),
            solid(8, 6, RED),
        ),
        Rule::ArtMoved => ("base = 'free'", tree()),
        Rule::FaintPixels => {
            let mut art = padded(&solid(8, 8, RED), [100; 4]);
            art.put_pixel(0, 0, Rgba([0, 0, 0, 1]));
            (either(is_faulty, "base = 'none'", "base = 'none'\n[atlas]\ntrim_threshold = 4"), art)
        }
        Rule::ChannelSize => ("[channels.normal]\nsuffix = '_normal'", block(0)),
        Rule::ArtUnaccepted => ("base = 'free'", tree()),
        _ => ("[themes.dusk]", roomy()),
    };
    let exports = match rule {
        Rule::ExportRefused => "['pixi']",
        Rule::ReservedName => "['tiled']",
        _ => "[]",
    };
    let studio =
        Studio::new(&format!("exports = {exports}\n{ISO}[[assets]]\nmatch = '**'\n{keys}"));
    studio.draw("a", &art);
    match rule {
        Rule::ThemeGeometry => studio.draw("themes/dusk/a", &shifted(&art, 2 * fault as i32, 0)),
        Rule::ThemeOrphan => studio.draw(either(is_faulty, "themes/dsuk/a", "themes/dusk/a"), &art),
        Rule::NameCollision => studio.draw("b-c", &art).draw(either(is_faulty, "b_c", "bc"), &art),
        Rule::UnsupportedFormat => {
            studio.write(either(is_faulty, "assets/b.TIFF", "assets/b.psd"), "")
        }
        Rule::UnreadableImage => {
            studio.write("assets/b.png", &png(&art)[..either(is_faulty, 60, png(&art).len())])
        }
        Rule::UnreadableRegions => studio.write(
            "assets/a.xml",
            format!("<SubTexture name='b' x='{fault}' y='0' width='32' height='16'/>"),
        ),
        Rule::SheetFeatureIgnored => studio.write(
            "assets/a.xml",
            format!(
                "<SubTexture name='b' x='0' y='0' width='32' height='16' flipX='{is_faulty}'/>"
            ),
        ),
        Rule::IncompleteSet => studio.draw("b_n", &art).draw(either(is_faulty, "b_x", "b_s"), &art),
        Rule::ColourSpace => {
            let mut profile = crate::images::linear_profile();
            profile.truncate(either(is_faulty, 200, profile.len()));
            studio.write("assets/b.png", crate::images::with_profile(&png(&art), &profile))
        }
        #[cfg(feature = "aseprite")]
        Rule::AmbiguousPivot => {
            let names = ["hand", either(is_faulty, "feet", "anchor")];
            studio.write(
                "assets/b.ase",
                crate::aseprite_metadata::with_pivots(&art, names.map(|name| (name, [20, 32]))),
            )
        }
        Rule::ArtMoved | Rule::ArtUnaccepted => {
            accept_all(&studio);
            match rule {
                Rule::ArtMoved => studio.draw("a", &padded(&art, [0, 2 - 2 * fault, 0, 2 * fault])),
                _ => studio.draw(either(is_faulty, "b", "a"), &art),
            }
        }
        Rule::ExportRefused => studio.draw("a_2", &block(8)),
        Rule::ChannelSize => studio.draw("a_normal", &block(fault)),
        Rule::ReservedName => {
            studio.draw(either(is_faulty, "aux", "aux-power"), &art).build();
            &studio
        }
        _ => &studio,
    };
    studio
}

/// Windows can't hold the file that would break `reserved-name`.
pub fn rules_with_an_example() -> impl Iterator<Item = Rule> {
    Rule::ALL.iter().copied().filter(|rule| match rule {
        Rule::ReservedName => !cfg!(windows),
        Rule::AmbiguousPivot => cfg!(feature = "aseprite"),
        _ => true,
    })
}

#[test]
fn a_stored_edition_changes_no_rule_s_level() {
    for rule in [Rule::PieceBlank, Rule::PieceInWrongSlot, Rule::UnusedKey, Rule::FrameJump] {
        let studio = example(rule, true);
        let settings = studio.read("config/tilekiln.toml");
        for key in ["", "edition = 1\n", "edition = 2\n"] {
            let finding = studio.settings(&format!("{key}{settings}")).finding();
            assert_eq!((finding.rule, finding.level), (rule, rule.default_level()), "{key}");
        }
    }
}

#[test]
fn every_rule_has_a_text_a_failing_example_and_a_passing_one() {
    for rule in rules_with_an_example() {
        let text = rule.explanation();
        assert!(text.contains("\n\nFails: ") && text.contains("\n\nPasses: "), "{rule}");
        let paragraphs = rule.explanation().split("\n\n").count();
        assert!(paragraphs >= 5, "{rule} should say what, why and how to mend");
        let finding = example(rule, true).finding();
        assert_eq!((finding.rule, finding.level), (rule, rule.default_level()));
        assert!(!finding.help.is_empty());
        assert_eq!(example(rule, false).check().findings, [], "{rule}");
    }
}

#[test]
fn a_finding_gives_the_place_the_fact_and_the_remedy() {
    assert_eq!(
        iso("").draw("blocks/crate", &shifted(&roomy(), 2, -1)).finding().to_string(),
        "error[base-off-grid]: the base is 2 px right of and 1 px above its place\n \
         --> assets/blocks/crate.png\n\
         help: move the art 2 px left and 1 px down, or run `tilekiln fix`"
    );
}

#[test]
fn every_shift_is_measured_exactly_on_any_tile_and_footprint() {
    for tile in [[32, 16], [36, 18], [64, 32], [112, 64], [132, 66]] {
        for footprint in [[1, 1], [2, 1], [2, 3]] {
            let studio = Studio::new(&format!(
                "[grid]\ntile = {tile:?}\n[[assets]]\nmatch = '*'\nmargin = 4\nfootprint = {footprint:?}"
            ));
            let art = padded(&prism(tile, footprint, tile[1]), [4, tile[1] / 2, 4, 4]);
            for (x, y) in
                [-4, -1, 0, 1, 2].into_iter().flat_map(|x| [-2, -1, 0, 1, 4].map(|y| (x, y)))
            {
                studio.draw(&format!("{} {}", x + 4, y + 4), &shifted(&art, x, y));
            }
            let report = studio.check();
            assert_eq!(
                (report.summary.verified, report.findings.len()),
                (1, 24),
                "{tile:?} {footprint:?}"
            );
            for finding in report.findings {
                let offset = finding.offset.unwrap_or_else(|| panic!("{tile:?} {finding}"));
                assert_eq!(
                    finding.file,
                    format!("assets/{} {}.png", offset.x + 4, offset.y + 4),
                    "{tile:?}"
                );
            }
        }
    }
}

#[test]
fn every_style_of_stair_passes() {
    let diamond = |widths: Vec<u32>| {
        let top = 16 - widths.len() as u32;
        RgbaImage::from_fn(32, 16, |x, y| match y.checked_sub(top) {
            Some(row) if (2 * x + 1).abs_diff(32) < widths[row as usize] => RED,
            _ => CLEAR,
        })
    };
    let up = || (1..=8).map(|row| 4 * row);
    let studio = iso("");
    studio.draw("tessellating", &diamond(up().chain(up().rev().skip(1)).collect()));
    studio
        .draw("overlapping", &diamond(up().chain(up().rev()).collect()))
        .draw("centres", &block(0));
    assert_eq!(studio.check().summary.verified, 3);
}

#[test]
fn one_run_reports_every_fault_and_counts_each_sprite_once() {
    let studio = iso("[[assets]]\nmatch = 'prop.png'\nbase = 'free'");
    studio.draw("good", &block(0)).draw("prop", &solid(4, 12, RED)).write("assets/torn.png", "");
    studio.draw("twice", &padded(&block(0), [0, 0, 0, 1]));
    let report = studio.check();
    let rules: Vec<_> = report.findings.iter().map(|finding| finding.rule).collect();
    assert_eq!(rules, [Rule::UnreadableImage, Rule::BaseOffGrid, Rule::CanvasOffGrid]);
    assert_eq!(
        report.summary.to_string(),
        "4 sprites: 1 verified, 1 not judged (0 guarded, 1 unguarded), 2 failed"
    );
}

#[test]
fn settings_say_where_the_base_belongs() {
    let anchor = |keys: &str, art: &RgbaImage| {
        let studio = iso(keys);
        assert_eq!(studio.draw("a", art).check().findings, [], "{keys}");
        <[i32; 2]>::from(studio.build().manifest.sprites.get("a").unwrap().anchor)
    };
    assert_eq!(anchor("margin = 3", &padded(&block(8), [0, 0, 0, 3])), [16, 16]);
    assert_eq!(anchor("thickness = 8", &block(8)), [16, 8]);
    assert_eq!(anchor("footprint = [2, 1]", &prism([32, 16], [2, 1], 8)), [24, 20]);
    assert_eq!(anchor("levels = [0, -6]", &shifted(&roomy(), 0, -6)), [20, 32]);
    assert_eq!(anchor("margin = 1\noutline = 1", &padded(&block(9), [0; 4])), [16, 16]);
    assert_eq!(anchor("base = 'free'\nanchor = [1, 2]", &solid(4, 4, RED)), [1, 2]);
    assert_eq!(anchor("base = 'none'", &solid(6, 4, RED)), [3, 2]);
}

#[test]
fn a_base_of_another_footprint_is_named() {
    let finding = iso("footprint = [1, 2]").draw("a", &prism([32, 16], [2, 1], 8)).finding();
    assert_eq!(finding.rule, Rule::BaseMissing);
    assert!(finding.help.contains("footprint = [2, 1]"), "{finding}");
}

#[test]
fn a_sunken_tile_in_an_auto_folder_is_suspect() {
    let finding = iso("base = 'auto'").draw("a", &shifted(&block(0), 0, 6)).finding();
    assert_eq!(finding.rule, Rule::BaseSuspect);
}

#[test]
fn levels_and_waivers_decide_what_fails() {
    let levels = |keys: &str, deny_warnings| {
        let studio = iso(keys);
        let mut project = studio.draw("a", &shifted(&roomy(), 0, -1)).project();
        project.deny_warnings = deny_warnings;
        let report = project.check().unwrap();
        assert_eq!(report.summary.verified, 0, "a waived sprite is not a verified one");
        report.findings.iter().map(|finding| finding.level).collect::<Vec<_>>()
    };
    assert_eq!(levels("[rules]\nbase-off-grid = 'warn'", false), [Level::Warn]);
    assert_eq!(levels("[rules]\nbase-off-grid = 'warn'", true), [Level::Error]);
    assert_eq!(levels("[rules]\nbase-off-grid = 'allow'", true), []);
    assert_eq!(levels("allow = ['base-off-grid']", true), []);
}

#[test]
fn a_shared_offset_is_told_once_with_the_setting_that_clears_it() {
    let studio = iso("");
    (0..5).for_each(|n| _ = studio.draw(&format!("pack/{n}"), &shifted(&roomy(), 0, -8)));
    let notes = studio.check().notes;
    assert!(
        matches!(&notes[..], [note] if note.contains("5 sprites") && note.contains("`margin = 8`")),
        "{notes:?}"
    );
    studio.settings(&format!("{ISO}[[assets]]\nmatch = 'pack/*'\nmargin = 8"));
    assert_eq!(studio.check().summary.verified, 5);
}

#[test]
fn a_failed_build_leaves_the_last_good_atlases() {
    let studio = iso("");
    let before = studio.draw("a", &roomy()).build();
    assert!(studio.draw("b", &shifted(&roomy(), 0, -1)).project().build().unwrap().has_errors());
    let after = Built::read(&studio.path("out"));
    assert_eq!((after.manifest, after.pages), (before.manifest, before.pages));
}

#[test]
fn a_missing_base_names_the_likely_mistake() {
    let mistakes = [
        (solid(32, 32, CLEAR), "it is blank"),
        (solid(32, 32, RED), "without its background"),
        (sheet(&vec![block(0); 5], 5), "set `terrain` or `slice`"),
        (prism([64, 32], [1, 1], 16), "export it at 100%"),
    ];
    for (art, remedy) in mistakes {
        let finding = iso("").draw("a", &art).finding().to_string();
        assert!(finding.contains(remedy), "{finding}");
    }
}

#[test]
fn an_outline_is_no_part_of_an_overhang() {
    let studio = iso("[[assets]]\nmatch = '*'\nbase = 'free'\nmargin = 8\noutline = 2");
    let post = |below_tip: u32| padded(&solid(4, 16 + below_tip, RED), [14, 0, 14, 8 - below_tip]);
    assert_eq!(studio.draw("a", &post(4)).check().findings, []);
    assert_eq!(studio.draw("a", &post(5)).finding().offset, Some([0, 3].into()));
}
