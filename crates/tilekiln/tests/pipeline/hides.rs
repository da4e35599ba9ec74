//! The floors that a sprite covers.

use tilekiln_testkit::*;

const PROPS: &str = "[[assets]]\nmatch = '**'\nbase = 'free'\n";

/// How much of the cell that is straight behind it.
fn cover_behind(studio: &Studio) -> u16 {
    let built = studio.build();
    let hides = &built.manifest.sprites.get("a").unwrap().hides;
    hides.iter().find(|hidden| hidden.cell == [-1, -1].into()).map_or(0, |hidden| hidden.permille)
}

#[test]
fn what_is_seen_through_covers_nothing() {
    let studio = Studio::new(&format!("{ISO}{PROPS}"));
    for (alpha, permille) in [(100, 0), (200, 1000)] {
        assert_eq!(
            cover_behind(studio.draw("a", &solid(32, 32, Rgba([9, 9, 9, alpha])))),
            permille
        );
    }
}

#[test]
fn the_theme_that_covers_most_counts() {
    let (whole, half) = (solid(32, 32, RED), padded(&solid(32, 24, RED), [0, 8, 0, 0]));
    let studio = Studio::new(&format!("{ISO}{PROPS}[themes.other]"));
    for [own, other] in [[&whole, &half], [&half, &whole]] {
        assert_eq!(cover_behind(studio.draw("a", own).draw("themes/other/a", other)), 1000);
    }
}

#[test]
fn a_new_anchor_is_measured_anew() {
    let studio = Studio::new(&format!("{ISO}{PROPS}"));
    assert_eq!(cover_behind(studio.draw("a", &solid(32, 32, RED))), 1000);
    assert_eq!(cover_behind(studio.settings(&format!("{ISO}{PROPS}anchor = [16, 8]"))), 0);
}
