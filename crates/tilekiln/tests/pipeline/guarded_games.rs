//! Real games after `init` and `accept`, and real edits to their art. See `TILEKILN_CORPUS` in
//! ARCHITECTURE.md.

use std::collections::BTreeMap;
use std::fs;

use fastrand::Rng;
use tilekiln::tools::{GridChoice, fix, init};
use tilekiln::{Report, Rule};
use tilekiln_runtime::Size;
use tilekiln_testkit::*;

use crate::lock::{accept_all, moves, recoloured};

const GAMES: [&str; 6] =
    ["flare", "kenney-dungeon", "kenney-roads", "kenney-vehicles", "tiled", "unknown-horizons"];
const AROUND: [[i32; 2]; 8] =
    [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]];

fn initialised(folder: &str) -> (Studio, Report) {
    let studio = Studio::without_settings();
    let grid = if folder.ends_with("vehicles") {
        GridChoice::Isometric(Size::new(100, 50))
    } else {
        GridChoice::Infer
    };
    let report = init(&studio.import(&corpus(folder)).project(), grid).unwrap().report;
    assert_eq!(report.findings, [], "{folder}");
    (studio, report)
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn real_edits_that_moved_art_are_caught_and_others_pass() {
    let studio = Studio::new(
        "grid.tile = [64, 32]\n[[assets]]\nmatch = '*'\nbase = 'free'\nanchor = 'bottom'",
    );
    accept_all(studio.import(&corpus("games/edits/old")));
    let report = studio.import(&corpus("games/edits/new")).check();
    let moved = BTreeMap::from_iter(moves(&studio));

    let (table, mut outcomes) =
        (fs::read_to_string(corpus("games/edits/edits.tsv")).unwrap(), BTreeMap::<_, usize>::new());
    for row in table.lines().skip(1).map(|row| Vec::from_iter(row.split('\t'))) {
        let outcome = match moved.get(row[0]) {
            Some(offset) if offset.map(|pixels| pixels.to_string()) == row[2..] => "caught",
            Some(_) => "another offset",
            None if report.unaccepted.iter().any(|one| one.file.ends_with(row[0])) => "listed",
            None => "passed",
        };
        *outcomes.entry((row[1], outcome)).or_default() += 1;
    }
    // The labels call art in place wherever it has not moved, though it be another building.
    let wanted = [
        (("in place", "listed"), 15),
        (("in place", "passed"), 35),
        (("moved exactly", "caught"), 50),
        (("moved, retouched", "caught"), 20),
        (("redrawn", "listed"), 60),
    ];
    assert_eq!(outcomes, wanted.into());
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn every_sprite_of_every_pack_is_verified_or_guarded_and_a_move_of_one_pixel_fails() {
    let packs = fs::read_dir(corpus("iso"))
        .unwrap()
        .map(|pack| format!("iso/{}", pack.unwrap().file_name().display()));
    for folder in GAMES.map(|game| format!("games/{game}")).into_iter().chain(packs) {
        let (studio, _) = initialised(&folder);
        let summary = accept_all(&studio).report.summary;
        assert_eq!((summary.unguarded(), summary.failed), (0, 0), "{folder}");
        assert!(fix(&studio.project(), true).unwrap().mended.is_empty(), "{folder}");

        // Each sprite is saved as a file of its own, a pixel larger all round, with its anchor given.
        let built = studio.build();
        let loose = Studio::without_settings();
        loose.write("config/tilekiln.lock", studio.read("config/tilekiln.lock"));
        let (mut rng, mut settings, mut wanted) =
            (Rng::with_seed(0), String::new(), BTreeMap::new());
        // A terrain's tiles are baked from its pieces, which are the art that can move.
        let drawn = built.manifest.sprites.iter().filter(|(_, name, _)| !name.contains('#'));
        for (_, name, sprite) in drawn.filter(|(.., sprite)| !sprite.rect.is_empty()) {
            let [x, y] = AROUND[rng.usize(..AROUND.len())];
            let art = shifted(&padded(&built.sprite(name), [1; 4]), x, y);
            // With other colours, the shape alone has to tell.
            loose.draw(name, &if rng.bool() { art } else { recoloured(&art, 1) });
            settings += &format!(
                "[[assets]]\nsprites = '{name}'\nanchor = [{}, {}]\n",
                sprite.anchor.x + 1,
                sprite.anchor.y + 1
            );
            wanted.insert(format!("{name}.png"), [x, y]);
        }
        assert_eq!(BTreeMap::from_iter(moves(loose.settings(&settings))), wanted, "{folder}");
    }
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn a_region_that_is_moved_on_its_sheet_fails_and_fix_gives_its_anchor() {
    let (studio, _) = initialised("games/flare");
    accept_all(&studio);
    let mut list: serde_json::Value =
        serde_json::from_str(&studio.read("assets/goblin.json")).unwrap();
    let region = &mut list["frames"]["run_3_0.png"];
    // Its canvas gains a column on the left, and its pivot stays as far from that side.
    let (width, pivot) =
        (region["sourceSize"]["w"].as_f64().unwrap(), region["pivot"]["x"].as_f64().unwrap());
    (region["trimmed"], region["spriteSourceSize"]["x"]) = (true.into(), 1.into());
    (region["sourceSize"]["w"], region["pivot"]["x"]) =
        ((width as i32 + 1).into(), (pivot * width / (width + 1.0)).into());
    let finding = studio.write("assets/goblin.json", list.to_string()).finding();
    assert_eq!((finding.rule, finding.offset), (Rule::ArtMoved, Some([1, 0].into())));

    let paste = fix(&studio.project(), false).unwrap().refused.remove(0).settings.unwrap();
    assert_eq!(
        studio.settings(&(studio.read("config/tilekiln.toml") + &paste)).check().findings,
        []
    );
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn init_alone_gives_unknown_horizons_its_own_anchors_and_its_facings_on_a_page() {
    let (studio, _) = initialised("games/unknown-horizons");
    assert!(studio.read("config/tilekiln.toml").lines().count() <= 150);
    let manifest = studio.build().manifest;
    let standing = manifest.sprites.iter().filter(|(_, name, _)| !name.starts_with("units/"));
    for (_, name, sprite) in standing {
        let [width, height] = sprite.size.into();
        assert_eq!(sprite.anchor, [width / 2, height - width / 4].into(), "{name}");
    }
    let actions = files_under(&corpus("games/unknown-horizons"))
        .into_keys()
        .filter(|file| file.ends_with(".png"));
    for file in actions {
        assert!(manifest.facings.get(file.rsplitn(3, '/').last().unwrap()).is_some(), "{file}");
    }
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn cropped_cars_stand_on_their_wheels_and_sunken_water_is_not_lifted() {
    let (cars, _) = initialised("games/kenney-vehicles");
    assert!(
        cars.build()
            .manifest
            .sprites
            .iter()
            .all(|(.., sprite)| sprite.anchor.y == sprite.size.height)
    );

    let studio = Studio::new("grid.tile = [64, 32]\n[[assets]]\nmatch = '*.png'\nbase = 'auto'");
    let (flare, _) = initialised("games/flare");
    let built = flare.build();
    (176..180).for_each(|tile| {
        _ = studio.draw(
            &tile.to_string(),
            &padded(&built.sprite(&format!("grassland/{tile}")), [0, 0, 0, 32]),
        );
    });
    let fixed = fix(&studio.project(), false).unwrap();
    assert!(fixed.mended.is_empty() && fixed.refused.len() == 4, "{fixed:#?}");
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn the_terrains_that_init_suggests_for_kenney_s_roads_build_as_they_are() {
    let (studio, _) = initialised("games/kenney-roads");
    let settings = studio.read("config/tilekiln.toml");
    assert!(settings.contains("\"roadNS\" = \"e w\""), "{settings}");
    let hints = settings
        .split("\n\n")
        .filter(|part| !part.contains("slopes"))
        .filter_map(|part| Some(part[part.find("# [terrains")?..].replace("# ", "") + "\n"));
    let report = studio.settings(&(settings.clone() + &String::from_iter(hints))).check();
    let manifest = studio.build().manifest;
    assert_eq!((report.findings, manifest.terrains.len()), (vec![], 3));
    // As `roadNS` runs from the grid's west to its east, the pack's north is the grid's west.
    assert_eq!(manifest.facings.get("end").unwrap()[&tilekiln_runtime::Direction::West], "endN");
}
