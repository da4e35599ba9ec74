//! Ground through which nothing shows, and whose layers do not cut into one another.

use std::time::Duration;

use fastrand::Rng;
use tilekiln_runtime::Tiling;
use tilekiln_testkit::*;

use crate::pieces::{BOTH, GRID};

/// Each pixel's alpha is the share of it that the diamond covers.
fn soft_diamond(colour: Rgba<u8>) -> RgbaImage {
    let fine = diamond([64 * 8, 32 * 8], |_, _| colour);
    RgbaImage::from_fn(64, 32, |x, y| {
        let covered =
            cropped(&fine, [8 * x, 8 * y, 8, 8]).pixels().filter(|pixel| pixel[3] > 0).count();
        Rgba([colour[0], colour[1], colour[2], (covered * 255 / 64) as u8])
    })
}

fn sheet_and_pieces(art: &RgbaImage) -> [Built; 2] {
    ["terrain = 'single'", "[terrains.t]\njoins = 'none'\npieces.a = ''"].map(|keys| {
        Studio::new(&format!("{GRID}{keys}"))
            .draw(if keys.starts_with('[') { "a" } else { "t" }, art)
            .build()
    })
}

#[test]
fn anti_aliased_diamonds_make_solid_ground() {
    for (kind, built) in sheet_and_pieces(&soft_diamond(RED)).iter().enumerate() {
        for tiling in BOTH {
            let ground = built.ground(&built.terrain_map(5, |_| "t"), tiling, Duration::ZERO);
            assert_eq!(
                ground.inland().filter(|&pixel| pixel != RED).count(),
                0,
                "{kind} {tiling:?}"
            );
        }
    }
}

#[test]
fn ground_that_is_meant_to_be_seen_through_stays_even() {
    let glaze = Rgba([0, 0, 255, 140]);
    for built in sheet_and_pieces(&diamond([64, 32], |_, _| glaze)) {
        for tiling in BOTH {
            assert!(
                built
                    .ground(&built.terrain_map(4, |_| "t"), tiling, Duration::ZERO)
                    .inland()
                    .all(|pixel| pixel == glaze)
            );
        }
    }
}

#[test]
fn sealing_changes_no_pixel_of_a_map_of_hard_edged_tiles() {
    let mut rng = Rng::with_seed(5);
    let mut art = diamond([64, 32], |_, _| RED);
    art.pixels_mut().for_each(|pixel| pixel[0] = rng.u8(..));
    for built in sheet_and_pieces(&art) {
        for tiling in BOTH {
            let ground =
                built.ground(&built.terrain_map(5, |_| "t"), tiling, Duration::ZERO).picture;
            // The canvas of the middle cell.
            let found = cropped(&ground, [64 + 4 * 32, 64 + 4 * 16, 64, 32]);
            assert!(
                art.pixels().zip(found.pixels()).all(|(art, found)| art[3] == 0 || art == found),
                "{tiling:?}"
            );
        }
    }
}

#[test]
fn a_lower_layer_never_cuts_into_the_one_above() {
    let board = "[boards.b]\nrows = ['ttt', 'ttt', 'ttt']\nlegend.t = 't'";
    let studio = Studio::new(&format!(
        "exports = ['preview']\n{GRID}terrain = 'single'\nthickness = 0\n[[assets]]\nmatch = 't.png'\nover = 'sea'\n{board}"
    ));
    // It overlaps the cells behind it.
    let mut sea = padded(&diamond([64, 32], |_, _| BLUE), [0, 2, 0, 0]);
    image::imageops::overlay(&mut sea, &diamond([64, 32], |_, _| BLUE), 0, 0);
    let built = studio.draw("sea", &sea).draw("t", &diamond([64, 32], |_, _| RED)).build();
    for tiling in BOTH {
        assert!(
            built
                .ground(&built.terrain_map(5, |_| "t"), tiling, Duration::ZERO)
                .inland()
                .all(|pixel| pixel == RED)
        );
    }
    let middle = cropped(&open(studio.path("out/default/boards/b.png")), [56, 30, 80, 40]);
    assert!(middle.pixels().all(|&pixel| pixel == RED));
}

#[test]
fn the_blob_set_of_an_overhanging_dual_sheet_is_the_same_lawn() {
    // Dirt shows along each tile's lower edges, until the grass of the next tile covers it.
    let mut tile = padded(&diamond([64, 32], |_, _| RED), [0, 6, 0, 0]);
    image::imageops::overlay(&mut tile, &diamond([64, 32], |_, _| GREEN), 0, 0);
    let studio = Studio::new(&format!("{GRID}terrain = 'dual-4x4'\nthickness = 0"));
    let built = studio.draw("t", &sheet(&vec![tile; 16], 4)).build();
    for tiling in BOTH {
        let ground = built.ground(&built.terrain_map(5, |_| "t"), tiling, Duration::ZERO);
        assert!(ground.inland().all(|pixel| pixel == GREEN), "{tiling:?}");
    }
}

#[test]
fn a_floor_is_never_drawn_over_a_wall_beside_it() {
    let studio = Studio::new(&format!(
        "{ISO}[[assets]]\nmatch = '*'\nterrain = 'single'\n[[assets]]\nmatch = 'stone.png'\nblock_height = 1"
    ));
    let built =
        studio.draw("stone", &block(16)).draw("wood", &diamond([32, 16], |_, _| BLUE)).build();
    let wall = |floor| {
        let map =
            built.terrain_map(3, |cell| if (cell.x, cell.y) == (1, 1) { "stone" } else { floor });
        let picture = built.ground(&map, Tiling::Dual, Duration::ZERO).picture;
        Vec::from_iter(picture.pixels().map(|pixel| [RED, GREEN].contains(pixel)))
    };
    assert!(wall("wood") == wall(""));
}

/// Five tiles with sides of this height, in which no two pixels need be alike.
fn minitiles_of_noise(rng: &mut Rng, sides: u32, alpha: u8) -> RgbaImage {
    let mut art = sheet(&vec![block(sides); 5], 5);
    for pixel in art.pixels_mut().filter(|pixel| pixel[3] > 0) {
        *pixel = Rgba([rng.u8(..), rng.u8(..), rng.u8(..), alpha]);
    }
    art
}

#[test]
fn no_seal_covers_a_pixel_of_a_sheet_in_either_set() {
    let waivers = "allow = ['edge-mismatch', 'piece-in-wrong-slot']";
    for (seed, sides, keys) in [(1, 0, ""), (2, 16, "block_height = 1"), (3, 5, "thickness = 5")] {
        // Art that is not quite opaque gets no seal, and hides what is behind it all but as well.
        let [sealed, plain] = [255, 254].map(|alpha| {
            Studio::new(&format!(
                "{ISO}[[assets]]\nmatch = '*'\nterrain = 'minitiles'\n{waivers}\n{keys}"
            ))
            .draw("t", &minitiles_of_noise(&mut Rng::with_seed(seed), sides, alpha))
            .build()
        });
        let mut rng = Rng::with_seed(seed);
        let cells =
            Vec::from_iter((0..12).map(|_| Vec::from_iter((0..12).map(|_| rng.u8(..4) > 0))));
        let [blob, dual] = [Set::Blob, Set::Dual].map(|set| {
            let [found, wanted] =
                [&sealed, &plain].map(|built| built.map("default", "t", set, &cells));
            let is_covered = |(found, wanted): &(&Rgba<u8>, &Rgba<u8>)| {
                (0..4).any(|channel| found[channel].abs_diff(wanted[channel]) > 3) && wanted[3] > 0
            };
            assert_eq!(
                found.pixels().zip(wanted.pixels()).filter(is_covered).count(),
                0,
                "{keys} {set:?}"
            );
            found
        });
        assert_same(&blob, &dual, keys);
    }
}

#[test]
fn the_kerb_of_a_road_on_soft_edged_slabs_has_no_nick_at_a_join() {
    let mut fine = RgbaImage::new(512, 256 + 64);
    let side = diamond([512, 256], |_, _| GREEN);
    (1..=64).for_each(|down| image::imageops::overlay(&mut fine, &side, 0, down));
    let top = diamond([512, 256], |_, south| if south.abs() < 0.4 { BLUE } else { RED });
    image::imageops::overlay(&mut fine, &top, 0, 0);
    let slab = RgbaImage::from_fn(64, 40, |x, y| {
        let square = cropped(&fine, [8 * x, 8 * y, 8, 8]);
        let drawn = Vec::from_iter(square.pixels().filter(|pixel| pixel[3] > 0));
        let mean = |channel| {
            drawn.iter().map(|pixel| usize::from(pixel[channel])).sum::<usize>()
                / drawn.len().max(1)
        };
        Rgba([mean(0), mean(1), mean(2), drawn.len() * 255 / 64].map(|value| value as u8))
    });
    let built =
        Studio::new(&format!("{GRID}thickness = 8\n[terrains.t]\njoins = 'none'\npieces.a = ''"))
            .draw("a", &slab)
            .build();
    let ground = built.ground(&built.terrain_map(5, |_| "t"), Tiling::Blob, Duration::ZERO).picture;
    // The stripe runs along the map's x axis, which is 2 px right for each 1 px down.
    for (x, y, pixel) in cropped(&ground, [64 + 112, 64 + 56, 96, 48]).enumerate_pixels() {
        let next = ground.get_pixel(64 + 112 + x + 2, 64 + 56 + y + 1);
        assert!(
            (0..4).all(|channel| pixel[channel].abs_diff(next[channel]) < 32),
            "{x} {y}: {pixel:?}, {next:?}"
        );
    }
}
