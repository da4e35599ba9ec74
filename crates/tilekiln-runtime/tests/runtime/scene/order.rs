use std::collections::BTreeMap;
use std::time::Duration;

use fastrand::Rng;
use tilekiln_runtime::{
    Cell, Manifest, Position, Scene, ScreenPoint, ScreenRect, Shift, SpriteId, ThingId,
};

use super::everything;
use crate::common::with_boxes;
use crate::depth::oracle::{STEP, Truth};

fn sprite(manifest: &Manifest, number: usize) -> SpriteId {
    manifest.sprites.id(&format!("box{number}")).unwrap()
}

/// Adds, moves or removes a thing, and never puts one inside another.
fn edit(scene: &mut Scene, things: &mut Vec<ThingId>, manifest: &Manifest, rng: &mut Rng) {
    let at = Position::new(STEP * rng.i32(0..20), STEP * rng.i32(0..20), STEP * rng.i32(0..8));
    if things.len() > 12 && rng.bool() {
        let thing = things.swap_remove(rng.usize(..things.len()));
        if rng.bool() {
            return assert!(scene.remove(thing) && !scene.remove(thing));
        }
        scene.move_to(thing, at);
        things.push(thing);
    } else {
        things.push(scene.add(sprite(manifest, rng.usize(..6)), at));
    }
    scene.update(manifest);
    let last = things[things.len() - 1];
    if scene.intersecting(scene.shown(last).unwrap().volume).count() > 1 {
        scene.remove(last);
        things.pop();
    }
}

#[test]
fn after_any_edits_the_order_is_that_of_the_rays() {
    let mut judged = 0;
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let manifest =
            with_boxes(&[(); 6].map(|()| [rng.i32(1..12), rng.i32(1..6), rng.i32(1..9)]));
        let (mut scene, mut things) = (Scene::new(&manifest), Vec::new());
        for step in 0..50 {
            edit(&mut scene, &mut things, &manifest, &mut rng);
            if step % 5 != 4 {
                continue;
            }
            let shown = everything(&mut scene, &manifest).things();
            let truth = Truth::of(
                manifest.grid.unwrap(),
                &Vec::from_iter(shown.iter().map(|one| one.volume)),
            );
            if truth.cycles().is_empty() {
                let is_wrong =
                    |&&(behind, front): &&(usize, usize)| shown[behind].depth >= shown[front].depth;
                assert_eq!(truth.pairs.iter().find(is_wrong), None, "seed {seed}, step {step}");
                judged += truth.pairs.len();
            }
        }
    }
    assert!(judged > 3000, "{judged}");
}

#[test]
fn the_changes_of_each_frame_lead_to_that_frame() {
    let (mut rng, manifest) = (Rng::with_seed(0), with_boxes(&[[2, 2, 4]; 6]));
    let (mut scene, mut things) = (Scene::new(&manifest), Vec::new());
    let (mut kept, mut kept_chunks, mut view) =
        (BTreeMap::new(), BTreeMap::new(), ScreenRect::default());
    for step in 0..400 {
        edit(&mut scene, &mut things, &manifest, &mut rng);
        scene.paint(Cell::new(rng.i32(-40..40), rng.i32(-40..40)), Some(rng.usize(..4).into()));
        if step % 8 == 0 {
            view = ScreenRect::from([rng.i32(-400..50), rng.i32(-400..50), 400, 400]);
        }
        let frame = scene.frame(&manifest, view, Duration::ZERO);
        frame.gone_things().iter().for_each(|thing| assert!(kept.remove(thing).is_some()));
        frame
            .changed_things()
            .iter()
            .for_each(|&shown| assert_ne!(kept.insert(shown.thing, shown), Some(shown)));
        frame.gone_chunks().iter().for_each(|chunk| assert!(kept_chunks.remove(chunk).is_some()));
        kept_chunks.extend(frame.changed_chunks().map(|(chunk, sprites)| (chunk, sprites.len())));
        assert_eq!(kept, frame.things().iter().map(|&shown| (shown.thing, shown)).collect());
        assert_eq!(kept_chunks.values().sum::<usize>(), frame.ground().count());
        let in_view = |scene: &mut Scene, rect| {
            Vec::from_iter(
                scene
                    .frame(&manifest, rect, Duration::ZERO)
                    .sprites()
                    .filter(|drawn| !drawn.bounds(&manifest).intersection(view).is_empty()),
            )
        };
        assert_eq!(
            in_view(&mut scene.clone(), view),
            in_view(&mut scene.clone(), view.grown(5000))
        );
    }
}

#[test]
fn a_depth_changes_only_with_the_order_and_a_steady_frame_allocates_nothing() {
    let manifest = with_boxes(&[[4, 4, 8], [2, 2, 6]]);
    let mut scene = Scene::new(&manifest);
    let pillars =
        Vec::from_iter((0..10).map(|x| scene.add(sprite(&manifest, 0), Cell::new(2 * x, 1))));
    (0..20).for_each(|x| _ = scene.paint(Cell::new(x, 0), Some(0.into())));
    let walker = scene.add(sprite(&manifest, 1), Cell::new(0, 0));
    let mut walk = || {
        let (mut changes, mut last) = (0, None);
        for x in (0..18 * 256).step_by(8) {
            scene.move_to(walker, Position::new(x, 0, 0));
            let frame = everything(&mut scene, &manifest);
            assert!(
                last.is_none()
                    || frame.changed_things().iter().all(|shown| !pillars.contains(&shown.thing))
            );
            let depth = scene.shown(walker).map(|shown| shown.depth);
            changes += usize::from(std::mem::replace(&mut last, depth) != depth);
        }
        assert!(changes <= 2 * pillars.len(), "{changes}");
    };
    walk();
    assert_eq!(allocation_counter::measure(walk).count_total, 0);
}

#[test]
fn things_that_cover_one_another_in_a_ring_keep_their_depths() {
    let manifest = with_boxes(&[[12, 4, 4], [4, 12, 4], [4, 4, 12]]);
    let mut scene = Scene::new(&manifest);
    let places = [Position::new(0, 256, 0), Position::new(0, 0, 256), Position::new(256, 0, 0)];
    let things = [0, 1, 2].map(|number| scene.add(sprite(&manifest, number), places[number]));
    let depths = |scene: &mut Scene| {
        Vec::from_iter(everything(scene, &manifest).things().iter().map(|shown| shown.depth))
    };
    let volumes =
        Vec::from_iter(everything(&mut scene, &manifest).things().iter().map(|shown| shown.volume));
    assert_eq!(Truth::of(manifest.grid.unwrap(), &volumes).cycles().len(), 1);
    let mut seen = Vec::new();
    for step in 0..60 {
        scene.set_tint(things[step % 3], [step as u8; 4]);
        seen.push(depths(&mut scene));
    }
    assert!(seen[3..].iter().all(|depths| *depths == seen[3]), "{seen:?}");
}

#[test]
fn picking_gives_what_is_seen() {
    let manifest = with_boxes(&[[4, 4, 8]]);
    let mut scene = Scene::new(&manifest);
    let [back, front] =
        [Cell::new(2, 2), Cell::new(3, 3)].map(|cell| scene.add(sprite(&manifest, 0), cell));
    everything(&mut scene, &manifest);
    let pick = |x, y| {
        let pick = scene.pick(&manifest, ScreenPoint::new(x, y));
        (pick.thing, pick.cell, pick.position.z)
    };
    assert_eq!(pick(0, 0), (Some(back), Cell::new(2, 2), 512));
    assert_eq!(pick(0, 16), (Some(front), Cell::new(3, 3), 512));
    assert_eq!(pick(15, -7), (None, Cell::new(0, -1), 0));
    assert_eq!(
        scene.pick_opaque(&manifest, ScreenPoint::new(0, 16), |_, at| at.y > 20).thing,
        Some(back)
    );
}

#[test]
fn a_slow_walk_takes_even_steps_along_an_axis_and_goes_straight_down_the_screen() {
    let manifest = with_boxes(&[[1, 1, 1]]);
    for (start, way) in
        (0..32).flat_map(|start| [[1, 0], [0, 1], [-1, 0], [1, 1]].map(|way| (start, way)))
    {
        let (mut scene, mut at) = (Scene::new(&manifest), Position::new(3, start, 0));
        let thing = scene.add(sprite(&manifest, 0), at);
        let path = Vec::from_iter((0..100).map(|_| {
            at += Shift::new(2 * way[0], 2 * way[1], 0);
            scene.move_to(thing, at);
            everything(&mut scene, &manifest).things()[0].drawn.anchor
        }));
        for [from, to] in path.array_windows().filter(|[from, to]| from != to) {
            assert_eq!(to[0] - from[0], (way[0] - way[1]) as f32, "from {start} along {way:?}");
        }
    }
}
