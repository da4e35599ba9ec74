//! The hero at every free place around the sample's art, in a scene with no declared boxes.

#[allow(dead_code)]
#[path = "../crates/tilekiln-runtime/tests/runtime/depth/oracle.rs"]
mod oracle;

use std::time::Duration;

use oracle::{STEP, Truth};
use tilekiln_runtime::depth::{Piece, Sorter, Volume};
use tilekiln_runtime::scene::Shown;
use tilekiln_runtime::{Cell, Manifest, Position, Scene, ScreenRect, Tiling};
use tilekiln_testkit::{Built, ISO, Studio, block, open, padded, repository, sheet, shifted};

/// Boxes that share a face touch in one ray at most, so a little is taken off each.
fn shrunk(volume: Volume) -> Volume {
    let hair = |by| tilekiln_runtime::Shift::new(by, by, 0);
    Volume::new(volume.min() + hair(1), volume.max() + hair(-1))
}

/// Returns how many orders the rays or the pixels settled.
fn walk_around(mut scene: Scene, Built { manifest, pages }: &Built, hero: &str) -> usize {
    let (hero, view) = (
        scene.add(manifest.sprites.id(hero).unwrap(), Cell::new(9, 9)),
        ScreenRect::from_edges(-200, -200, 200, 200),
    );
    let is_opaque = |shown: &Shown, pixel| {
        shown
            .drawn
            .pixel_at(manifest, pixel)
            .is_some_and(|at| pages["default"][0].get_pixel(at.x as u32, at.y as u32)[3] == 255)
    };
    let mut settled = 0;
    for (x, y) in (-10..=12).flat_map(|x| (-10..=12).map(move |y| (x * STEP, y * STEP))) {
        scene.move_to(hero, Position::new(x, y, 0));
        let shown = scene.frame(manifest, view, Duration::ZERO).things().to_vec();
        let own = shown.iter().position(|one| one.thing == hero).unwrap();
        if scene.intersecting(shown[own].volume).count() > 1 {
            continue;
        }
        let truth = Truth::of(
            manifest.grid.unwrap(),
            &Vec::from_iter(shown.iter().map(|one| shrunk(one.volume))),
        );
        assert_eq!(truth.wrong_pairs(&Vec::from_iter(0..shown.len())), [], "at ({x}, {y})");
        settled += truth.pairs.iter().filter(|pair| own == pair.0 || own == pair.1).count();
        // Whatever the boxes' heights: where pixels meet, what is further back on both axes is behind.
        for (turn, other) in shown.iter().enumerate().filter(|&(turn, _)| turn != own) {
            let ([min, max], meets) = (
                [other.volume.min(), other.volume.max()],
                other
                    .drawn
                    .bounds(manifest)
                    .pixels()
                    .any(|at| is_opaque(other, at) && is_opaque(&shown[own], at)),
            );
            assert!(!(meets && x < min.x && y < min.y) || own < turn, "at ({x}, {y})");
            assert!(!(meets && x > max.x && y > max.y) || own > turn, "at ({x}, {y})");
        }
    }
    settled
}

#[test]
fn around_each_prop_and_block() {
    let built = Built::read(&repository().join("out"));
    let things = built.manifest.sprites.iter().filter(|(_, name, _)| {
        name.starts_with("props/") || name.starts_with("blocks/") && *name != "blocks/platform"
    });
    for (sprite, name, _) in things {
        let mut scene = Scene::new(&built.manifest);
        scene.add(sprite, Cell::new(0, 0));
        assert!(walk_around(scene, &built, "characters/hero/0") > 20, "{name}");
    }
}

/// With a thin wall, a tall dual-grid one, and a block of half the height.
fn walls() -> Built {
    let studio = Studio::new(&format!(
        "{ISO}[[assets]]\nmatch = 'hero.png'\nbase = 'free'\n[[assets]]\nmatch = 'thin.png'\nside = 'n'\nbase = 'free'\n[[assets]]\nmatch = 'stone.png'\nterrain = 'minitiles'\nblock_height = 2"
    ));
    let thin = padded(
        &tilekiln_testkit::cropped(&shifted(&block(32), 0, -8), [0, 0, 16, 48]),
        [16, 0, 0, 0],
    );
    studio
        .draw("thin", &thin)
        .draw("stone", &sheet(&vec![block(32); 5], 5))
        .draw("half", &block(8));
    studio.draw("hero", &open(repository().join("assets/characters/guest.png"))).build()
}

#[test]
fn around_a_thin_wall_and_a_tall_dual_grid_one() {
    let built = walls();
    let (mut thin, mut stone) = (Scene::new(&built.manifest), Scene::new(&built.manifest));
    thin.add(built.manifest.sprites.id("thin").unwrap(), Cell::new(0, 0));
    stone.set_tiling(Tiling::Dual);
    for cell in [[0, 0], [1, 0], [0, 1], [2, 1]] {
        stone.paint(Cell::from(cell), built.manifest.terrains.id("stone"));
    }
    assert!(walk_around(thin, &built, "hero") > 20 && walk_around(stone, &built, "hero") > 100);
}

#[test]
fn a_sprite_s_own_volume_is_as_high_as_its_art() {
    let is_in_front_of_one_behind = |manifest: &Manifest, name| {
        let mut sorter = Sorter::new(
            manifest.grid.unwrap(),
            [manifest.sprites.get(name).unwrap().volume(Cell::new(0, 0))],
        );
        sorter
            .sort([Volume::standing(Position::new(-192, 0, 0), 128, 384)])
            .pieces()
            .eq([Piece::Mover(0), Piece::Still(0)])
    };
    let (sample, walls) = (Built::read(&repository().join("out")).manifest, walls().manifest);
    assert!(
        ["props/barrel", "props/table"].iter().all(|name| is_in_front_of_one_behind(&sample, name))
    );
    assert!(is_in_front_of_one_behind(&walls, "half"));
    // The display tile whose terrain is in its front quarter takes only that.
    assert_eq!(
        walls.sprites.get("stone#dual-4-0").unwrap().ground,
        Some([128, 128, 256, 256].into())
    );
}
