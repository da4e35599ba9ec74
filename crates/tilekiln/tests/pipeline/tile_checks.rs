//! Tiles that are blank, misplaced or from another set.

use tilekiln::tools::{Guide, template};
use tilekiln::{Finding, Level, Rule};
use tilekiln_testkit::*;

use crate::pieces::{GREY, STRAIGHTS_AND_BENDS, coasts, roads};

/// A project whose terrain `t` is a layout's guide, changed cell by cell.
fn spoilt_sheet(layout: &str, headroom: u32, spoil: impl FnOnce(&mut [RgbaImage])) -> Studio {
    let studio = Studio::new(&format!(
        "[grid]\ntile = [64, 32]\n[[assets]]\nmatch = '*'\nterrain = '{layout}'\nthickness = 0"
    ));
    let mut guide = Guide::default();
    guide.terrain = Some(layout.into());
    let drawn = open(template(&studio.project(), &guide).unwrap().pop().unwrap());
    let columns = drawn.width() / 64;
    let cell = |at| {
        padded(
            &cropped(&drawn, [at % columns * 64, at / columns * 32, 64, 32]),
            [0, headroom, 0, 0],
        )
    };
    let mut cells = Vec::from_iter((0..columns * drawn.height() / 32).map(cell));
    spoil(&mut cells);
    studio.draw("t", &sheet(&cells, columns));
    studio
}

/// The one finding that there must be, beside the hole that a spoilt tile may leave.
fn about_tiles(studio: &Studio) -> Finding {
    let mut findings = studio.check().findings;
    findings.retain(|finding| finding.rule != Rule::TerrainSeam);
    assert_eq!(findings.len(), 1, "{findings:#?}");
    findings.remove(0)
}

/// A project that breaks one of the rules for tiles, or the nearest one that does not.
pub fn example(rule: Rule, is_faulty: bool) -> Studio {
    let spoil =
        |spoil: fn(&mut [RgbaImage])| if is_faulty { spoil } else { |_: &mut [RgbaImage]| {} };
    match rule {
        Rule::PieceMissing => roads("", &["n s", "e w"][..2 - usize::from(is_faulty)], CLEAR),
        Rule::PieceBlank => spoilt_sheet("blob-7x7", 0, spoil(|cells| cells[0].fill(0))),
        Rule::PieceOffBase => {
            spoilt_sheet("blob-7x7", 16, spoil(|cells| cells[0] = shifted(&cells[0], 0, -6)))
        }
        Rule::PieceInWrongSlot => {
            spoilt_sheet("blob-7x7", 0, spoil(|cells| cells[0] = cells[1].clone()))
        }
        _ => spoilt_sheet(
            "blob-7x7",
            0,
            spoil(|cells| cells[2].pixels_mut().for_each(|pixel| pixel[2] = 0)),
        ),
    }
}

#[test]
fn a_needed_cell_that_is_left_empty_is_named_in_every_layout() {
    for layout in LAYOUTS.into_iter().filter(|&layout| layout != "single") {
        let finding = about_tiles(&spoilt_sheet(layout, 0, |cells| cells[1].fill(0)));
        assert_eq!(finding.rule, Rule::PieceBlank, "{layout}");
        assert!(finding.message.starts_with("the tile in column 2, row 1 is blank"), "{finding}");
    }
}

#[test]
fn a_raised_corner_is_found_with_its_offset() {
    for (layout, cell) in [("minitiles", 0), ("dual-4x4", 15), ("block-5x3", 0), ("blob-12x4", 8)] {
        let raise = |cells: &mut [RgbaImage]| cells[cell] = shifted(&cells[cell], 0, -6);
        let finding = about_tiles(&spoilt_sheet(layout, 16, raise));
        assert_eq!(
            (finding.rule, finding.offset),
            (Rule::PieceOffBase, Some([0, -6].into())),
            "{layout}"
        );
    }
}

#[test]
fn a_sheet_with_swapped_tiles_is_not_verified() {
    for layout in ["minitiles", "block-5x3", "dual-4x4", "blob-7x7"] {
        assert_eq!(spoilt_sheet(layout, 0, |_| {}).check().summary.verified, 1, "{layout}");
        let studio = spoilt_sheet(layout, 0, |cells| cells.swap(1, 2));
        let report = studio.check();
        let is_error = |finding: &Finding| {
            (finding.rule, finding.level) == (Rule::PieceInWrongSlot, Level::Error)
        };
        assert!(
            report.summary.verified == 0 && report.findings.iter().any(is_error),
            "{layout}: {report:#?}"
        );
    }
}

#[test]
fn every_swap_of_two_road_pieces_names_both_and_says_what_to_write() {
    for (at, one) in STRAIGHTS_AND_BENDS.into_iter().enumerate() {
        for other in &STRAIGHTS_AND_BENDS[..at] {
            let studio = roads("allow = ['piece-missing']", &STRAIGHTS_AND_BENDS, CLEAR);
            studio.draw(&format!("road/{one}"), &road(other, GREY, CLEAR));
            let findings =
                studio.draw(&format!("road/{other}"), &road(one, GREY, CLEAR)).check().findings;
            assert_eq!(findings.len(), 2, "{findings:#?}");
            for (file, art) in [(one, *other), (other, one)] {
                let finding = findings
                    .iter()
                    .find(|finding| finding.file == format!("assets/road/{file}.png"))
                    .unwrap();
                assert!(
                    finding.level == Level::Error
                        && finding.help.starts_with(&format!("write \"{art}\"")),
                    "{finding}"
                );
            }
        }
    }
}

#[test]
fn a_piece_of_another_coast_is_shown_beside_one_that_it_should_meet() {
    let studio = coasts();
    let finding = studio.draw("sand/nw ne", &coast("nw ne", GREY, GREEN)).finding();
    assert_eq!((finding.rule, &*finding.file), (Rule::EdgeMismatch, "assets/sand/nw ne.png"));
    studio.build();
    // Two diamonds that share an edge.
    assert_eq!(studio.report_block("figure-0")["art"]["canvas"], serde_json::json!([94, 48]));
}

#[test]
fn a_theme_s_lone_replacement_may_have_other_colours_but_not_another_slot_s_edges() {
    let studio = roads("", &STRAIGHTS_AND_BENDS, CLEAR);
    studio.settings(&(studio.read("config/tilekiln.toml") + "[themes.snow]"));
    assert_eq!(studio.draw("themes/snow/road/n s", &road("n s", BLUE, CLEAR)).check().findings, []);
    let finding = studio.draw("themes/snow/road/n s", &road("e w", GREY, CLEAR)).finding();
    assert_eq!((finding.rule, finding.theme.as_deref()), (Rule::PieceInWrongSlot, Some("snow")));
}

#[test]
fn a_theme_s_blank_replacement_is_found_and_a_terrain_can_waive_the_rule() {
    let studio = roads("", &STRAIGHTS_AND_BENDS, CLEAR);
    let settings = studio.read("config/tilekiln.toml") + "[themes.snow]";
    let finding =
        studio.settings(&settings).draw("themes/snow/road/n e", &solid(64, 32, CLEAR)).finding();
    assert_eq!((finding.rule, finding.theme.as_deref()), (Rule::PieceBlank, Some("snow")));
    let waived = settings.replace("joins = 'sides'", "joins = 'sides'\nallow = ['piece-blank']");
    assert_eq!(studio.settings(&waived).check().findings, []);
}
