//! The sample's art, as `build.rs` baked and embedded it.

use std::fs;

use tilekiln::Rule;
use tilekiln_runtime::Embedded;
use tilekiln_testkit::{Built, RED, Studio, assert_same, open, repository, solid};

tilekiln_runtime::include_assets!();

#[test]
fn generated_names_index_the_manifest() {
    assert_eq!(manifest().sprites.name(sprites::blocks::WALL), "blocks/wall");
    assert_eq!(manifest().terrains.name(terrains::WOOD), "terrains/wood");
    assert_eq!(manifest().facings.name(facings::characters::hero::WALK), "characters/hero/walk");
    assert_eq!(manifest().maps.name(maps::ISLAND), "maps/island");
    assert!(maps::load(maps::ISLAND).layer("things").is_some());
    assert_eq!(["night", "noon"].map(Theme::from_name), [Some(Theme::Night), None]);
    assert_eq!(Theme::ALL.map(Theme::name), ["default", "cozy-clean", "night", "voxel"]);
}

#[test]
fn embedded_pages_are_the_published_ones() {
    for theme in Theme::ALL {
        let files = manifest().themes[theme.name()].pages.iter();
        let published =
            files.map(|page| fs::read(repository().join("out").join(&page.file)).unwrap());
        assert!(published.eq(theme.pages().iter().copied()), "{theme:?}");
    }
}

#[test]
fn a_theme_takes_its_replacement_art() {
    let built = Built::read(&repository().join("out"));
    let drawn = open(repository().join("assets/props/tree.png"));
    assert_same(&built.sprite("props/tree"), &drawn, "the default tree");
    let replacement = open(repository().join("assets/themes/voxel/props/tree.png"));
    let voxel = built.themed_sprite("voxel", "props/tree");
    assert!(voxel.pixels().map(|pixel| pixel[3]).eq(replacement.pixels().map(|pixel| pixel[3])));
}

#[test]
fn heights_and_anchors_follow_the_art() {
    let facts = |id| {
        let sprite = &manifest().sprites[id];
        (<[i32; 2]>::from(sprite.anchor), sprite.block_height)
    };
    assert_eq!(facts(sprites::blocks::WALL), ([16, 40], 2));
    assert_eq!(facts(sprites::blocks::COUNTER), ([16, 24], 1));
    assert_eq!(facts(sprites::props::TABLE), ([24, 28], 0));
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_the_game_says_so() {
    let mut game = std::process::Command::new(env!("CARGO_BIN_EXE_tilekiln-sample"));
    let output = game.args(["--screenshot", "unused.png"]).env_remove("DISPLAY").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("no display"));
}

#[test]
fn every_sprite_is_verified_or_guarded() {
    let report = tilekiln::Project::new(repository()).check().unwrap();
    assert_eq!((report.summary.unguarded(), report.unaccepted), (0, vec![]));
}

#[test]
fn a_terrain_that_is_too_large_is_not_also_gone_from_the_map_that_is_painted_with_it() {
    let studio =
        Studio::new(&fs::read_to_string(repository().join("config/tilekiln.toml")).unwrap());
    studio.write(
        "config/tilekiln.lock",
        fs::read(repository().join("config/tilekiln.lock")).unwrap(),
    );
    studio.import(&repository().join("assets")).draw("roads/n-s", &solid(3000, 16, RED));
    let rules = Vec::from_iter(studio.check().findings.iter().map(|finding| finding.rule));
    assert!(
        rules.contains(&Rule::SpriteTooLarge) && !rules.contains(&Rule::MissingTile),
        "{rules:?}"
    );
}
