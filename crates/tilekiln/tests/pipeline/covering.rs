//! `Scene::covering`, against the pixels that a frame draws.

use std::collections::BTreeSet;
use std::time::Duration;

use fastrand::Rng;
use tilekiln_runtime::{
    Cell, Corner, Heights, MapSize, PageId, PagePoint, Position, Scene, ScreenRect,
};
use tilekiln_testkit::*;

use crate::hills::with_slopes;

#[test]
fn what_covers_a_thing_is_what_is_drawn_over_its_pixels() {
    let studio = with_slopes([32, 16], 16, 0);
    studio.draw("low", &block(16)).draw("tall", &block(48));
    let arch = RgbaImage::from_fn(32, 64, |x, y| {
        if (6..26).contains(&x) && (12..44).contains(&y) { CLEAR } else { block(48)[(x, y)] }
    });
    let built = studio.draw("arch", &arch).build();
    let manifest = &built.manifest;
    let is_opaque = |page: PageId, at: PagePoint| {
        built.pages["default"][usize::from(page)][(at.x as u32, at.y as u32)][3] >= 128
    };
    let (mut covered, mut by_hills) = (0, 0);
    for seed in 0..8 {
        let (mut rng, mut scene) = (Rng::with_seed(seed), Scene::new(manifest));
        for cell in MapSize::new(10, 10).rows() {
            scene.paint(cell, manifest.terrains.id("terrains/grass"));
        }
        for _ in 0..seed % 2 * 12 {
            scene.raise(Corner::new(rng.i32(4..8), rng.i32(4..8))).unwrap();
            let mesa = Cell::new(rng.i32(2..10), rng.i32(2..10));
            scene.set_heights(mesa, Heights::new([2; 4]).unwrap()).unwrap();
        }
        let names = if seed < 4 { &["low", "tall"][..] } else { &["low", "tall", "arch"] };
        let things = [(); 16].map(|()| {
            let at = Position::new(rng.i32(0..9 * 256), rng.i32(0..9 * 256), 0);
            scene.add(manifest.sprites.id(rng.choice(names).unwrap()).unwrap(), at)
        });
        let view = ScreenRect::from_edges(-999, -999, 999, 999);
        let frame = scene.frame(manifest, view, Duration::ZERO).things().to_vec();

        for (index, hidden) in
            frame.iter().enumerate().filter(|(_, one)| things.contains(&one.thing))
        {
            let view = View::plain(hidden.drawn.bounds(manifest));
            let pixels_of = |drawn| built.screen([drawn], view).topmost;
            let own = pixels_of(hidden.drawn);
            // A part of a hill reaches a little under its neighbours, so those count as one.
            let name = |thing| (!scene.is_ground(thing)).then_some(thing);
            let sharing = |least: usize| {
                let in_front = frame[index + 1..].iter().filter(|front| {
                    let both = pixels_of(front.drawn).into_iter().zip(&own);
                    both.filter(|(front, own)| front.is_some() && own.is_some()).count() >= least
                });
                BTreeSet::from_iter(in_front.map(|front| name(front.thing)))
            };
            let (touching, plainly) = (sharing(1), sharing(16));
            let exact = BTreeSet::from_iter(
                scene.covering_opaque(manifest, hidden.thing, is_opaque).map(name),
            );
            assert!(exact.iter().flatten().eq(touching.iter().flatten()), "seed {seed}");
            assert!(plainly.is_subset(&exact) && exact.is_subset(&touching), "seed {seed}");

            // Boxes know nothing of the hole in an arch, and are up to a pixel off the art's outline.
            let by_boxes = BTreeSet::from_iter(scene.covering(manifest, hidden.thing).map(name));
            assert!(plainly.is_subset(&by_boxes), "seed {seed}");
            assert!(seed >= 4 || by_boxes.is_subset(&touching), "seed {seed}");
            covered += usize::from(!exact.is_empty());
            by_hills += usize::from(exact.contains(&None));
        }
    }
    assert!(covered > 40 && by_hills > 4, "{covered} {by_hills}");

    let mut scene = Scene::new(manifest);
    let [gone, _] =
        [0, 1].map(|at| scene.add(manifest.sprites.id("tall").unwrap(), Cell::new(at, at)));
    scene.update(manifest);
    scene.remove(gone);
    assert_eq!(scene.covering(manifest, gone).count(), 0);
}
