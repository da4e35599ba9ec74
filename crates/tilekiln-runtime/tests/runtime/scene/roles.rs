//! Groups, overlays, hidden things and cutaways, and that a save keeps them.

use tilekiln_runtime::{
    Cell, Cutaway, Footprint, Heights, Manifest, Position, Scene, ScreenPoint, SpriteId, Team,
    TerrainId, ThingId, Turn, Walker,
};

use super::{everything, meadow};
use crate::common::with_boxes;

/// `box0` is a block, and `box1` a slim figure.
fn art() -> Manifest {
    with_boxes(&[[4, 4, 4], [2, 2, 4]])
}

/// A figure on cell (1, 1), behind a tower of three blocks on (2, 2). The top one is too high to
/// hide it.
fn tower(manifest: &Manifest) -> (Scene, ThingId, [ThingId; 3]) {
    let mut scene = meadow(manifest, 6);
    let [block, figure] = ["box0", "box1"].map(|name| manifest.sprites.id(name).unwrap());
    let hero = scene.add(figure, Cell::new(1, 1));
    let floors = [0, 1, 3].map(|level| scene.add(block, Position::on(Cell::new(2, 2), level)));
    (scene, hero, floors)
}

fn in_view(scene: &mut Scene, manifest: &Manifest) -> Vec<ThingId> {
    everything(scene, manifest).things().iter().map(|shown| shown.thing).collect()
}

/// A pixel of the tower's top floor, and one at which its ground floor hides the figure.
const TOP: ScreenPoint = ScreenPoint::new(0, -14);
const FIGURE: ScreenPoint = ScreenPoint::new(0, 12);

#[test]
fn a_group_covers_moves_and_is_picked_as_one_until_its_leader_goes() {
    let manifest = &art();
    let (mut scene, hero, [base, middle, top]) = tower(manifest);
    in_view(&mut scene, manifest);
    assert!(scene.covering(manifest, hero).eq([base, middle]));
    assert_eq!(scene.pick(manifest, TOP).thing, Some(top));

    // Joining one group to another flattens them, and a ring can't be made.
    scene.set_group(top, Some(middle));
    scene.set_group(middle, Some(base));
    scene.set_group(base, Some(top));
    assert!(scene.group(top).eq([base, middle, top]));
    assert!(scene.covering(manifest, hero).eq([base, middle, top]));
    assert_eq!(scene.covering(manifest, base).count(), 0);
    assert_eq!(scene.pick(manifest, TOP).thing, Some(base));

    let hill = Cell::new(4, 0);
    scene.set_heights(hill, Heights::new([2; 4]).unwrap()).unwrap();
    for (cell, level) in [(hill, 5), (Cell::new(0, 4), 3)] {
        scene.move_to(base, cell);
        assert_eq!(scene.position(top), Some(Position::on(cell, level)));
    }
    scene.remove(base);
    assert!(scene.group(top).eq([top]) && scene.group(base).eq([]));
}

#[test]
fn a_group_is_as_it_was_after_it_has_crossed_a_hill() {
    let manifest = &art();
    let (mut scene, block) = (meadow(manifest, 12), manifest.sprites.id("box0").unwrap());
    scene.flatten(Cell::new(5, 5), 2).unwrap();
    let places = [(1, 0), (2, 0), (2, 1)].map(|(x, level)| Position::on(Cell::new(x, 5), level));
    let things = places.map(|at| scene.add(block, at));
    things.into_iter().for_each(|thing| scene.set_group(thing, Some(things[0])));
    for x in (2..10).chain([1]) {
        scene.move_to(things[0], Cell::new(x, 5));
    }
    assert_eq!(things.map(|thing| scene.position(thing).unwrap()), places);
}

#[test]
fn an_overlay_is_drawn_last_and_is_in_nobody_s_way() {
    let manifest = &art();
    let (mut scene, hero, floors) = tower(manifest);
    let behind = Cell::new(0, 0);
    let ghost = scene.add(manifest.sprites.id("box0").unwrap(), behind);
    assert_eq!(in_view(&mut scene, manifest)[0], ghost);

    scene.set_overlay(ghost, true);
    assert_eq!(in_view(&mut scene, manifest).last(), Some(&ghost));
    assert!(scene.fit(Footprint::ONE, behind, |_| true).is_ok());
    assert_eq!(scene.steps(behind, Walker::default(), |_| true).len(), 2);
    assert_eq!((scene.pick(manifest, TOP).thing, scene.outline(ghost)), (Some(floors[2]), None));
    assert!(scene.covering(manifest, hero).all(|thing| thing != ghost));

    scene.set_overlay(ghost, false);
    assert_eq!(in_view(&mut scene, manifest)[0], ghost);
    assert!(scene.fit(Footprint::ONE, behind, |_| true).is_err());
}

#[test]
fn what_is_hidden_or_cut_away_is_neither_drawn_nor_picked_but_keeps_its_room() {
    let manifest = &art();
    let (mut scene, hero, [base, middle, top]) = tower(manifest);
    scene
        .set_cutaway(Some(Cutaway::above(Position::UNIT).within(Cell::new(5, 5), Cell::new(3, 3))));
    assert_eq!(in_view(&mut scene, manifest).len(), 4);
    scene.set_cutaway(Some(Cutaway::above(Position::UNIT)));
    assert_eq!(everything(&mut scene, manifest).gone_things(), [middle, top]);
    assert_eq!(scene.pick(manifest, TOP).thing, None);
    assert_eq!(scene.pick(manifest, FIGURE).thing, Some(base));

    scene.set_pickable(base, false);
    assert_eq!(scene.pick(manifest, FIGURE).thing, Some(hero));
    assert!(scene.covering(manifest, hero).eq([base]));
    scene.set_hidden(base, true);
    assert_eq!(in_view(&mut scene, manifest), [hero]);
    assert_eq!(scene.covering(manifest, hero).count(), 0);
    assert_eq!(scene.things_on(Cell::new(2, 2)).count(), 3);
}

#[test]
fn a_save_keeps_every_role_and_the_view_but_no_fade() {
    let manifest = &art();
    let (mut scene, hero, [base, middle, top]) = tower(manifest);
    scene.set_group(base, Some(top));
    scene.set_hidden(middle, true);
    scene.set_pickable(base, false);
    scene.set_overlay(hero, true);
    scene.set_cutaway(Some(Cutaway::above(500).within(Cell::new(0, 0), Cell::new(3, 3))));
    for name in ["lava", "sand"] {
        scene.lay(Cell::new(1, 1), manifest.terrains.id(name).unwrap());
    }
    scene.set_view(manifest, Turn::ThreeQuarters);
    everything(&mut scene, manifest);
    scene.set_team(hero, Some(Team::Theme("night".into())));
    scene.set_team(base, Some(Team::Colour([1, 2, 3])));
    assert_eq!(everything(&mut scene, manifest).changed_things().len(), 2);
    let wanted = Vec::from_iter(everything(&mut scene, manifest).sprites());
    scene.set_opacity(base, 51);
    assert_eq!(everything(&mut scene, manifest).changed_things()[0].drawn.style.tint[3], 51);

    let saved = scene.save(manifest);
    let json = serde_json::to_string(&saved).unwrap();
    let mut restored = Scene::restore(&serde_json::from_str(&json).unwrap(), manifest).unwrap();
    assert!(everything(&mut restored, manifest).sprites().eq(wanted));
    assert!(restored.group(base).eq([top, base]) && !restored.is_pickable(base));
    assert_eq!(restored.team(base), Some(&Team::Colour([1, 2, 3])));
    assert_eq!(restored.save(manifest), saved);
}

#[test]
fn ids_that_the_manifest_lacks_change_nothing() {
    let manifest = &art();
    let (mut scene, hero, _) = tower(manifest);
    let before = Vec::from_iter(everything(&mut scene, manifest).sprites());
    let (sprite, terrain, cell) = (SpriteId::new(1 << 20), TerrainId::new(99), Cell::new(0, 0));
    let nothing = scene.add(sprite, cell);
    scene.set_sprite(hero, sprite);
    scene.set_group(hero, Some(nothing));
    scene.set_overlay(nothing, true);
    assert!(!scene.paint(cell, Some(terrain)) && !scene.lay(cell, terrain));
    assert!(!scene.set_tile(manifest, 7.into(), cell, None) && !scene.remove(nothing));
    assert!(everything(&mut scene, manifest).sprites().eq(before));
    assert!(Scene::restore(&scene.save(manifest), manifest).is_ok());
}

#[test]
fn outlines_are_the_bases_of_things_and_the_edges_of_the_ground() {
    let manifest = &art();
    let (mut scene, _, [base, ..]) = tower(manifest);
    scene.set_heights(Cell::new(1, 0), Heights::new([1; 4]).unwrap()).unwrap();
    for turn in Turn::ALL {
        scene.set_view(manifest, turn);
        scene.update(manifest);
        assert_eq!(scene.outline(base), Some(Cell::new(2, 2).corners().map(Position::from)));
        let [nw, ne, se, sw] = Cell::new(0, 0).corners().map(Position::from);
        assert!(scene.barriers(Cell::new(0, 0), Walker::default()).eq([
            [nw, ne],
            [ne, se],
            [sw, nw]
        ]));
        assert_eq!(scene.barriers(Cell::new(2, 2), Walker::default()).count(), 0);
    }
}

#[test]
fn a_team_s_colour_on_blended_pixels_is_that_of_art_that_was_painted_in_it() {
    let (tyre, team) = ([20.0, 20.0, 24.0], [40, 90, 250]);
    for paint in [[255.0, 0.0, 0.0], [255.0; 3]] {
        for (shade, share, alpha) in
            [(1.0, 1.0, 1.0), (0.6, 0.5, 1.0), (0.8, 0.25, 0.5), (0.5, 0.0, 1.0)]
        {
            let to_bytes = |colour: [f32; 3], alpha: f32| {
                [colour[0], colour[1], colour[2], 255.0 * alpha].map(|value| value.round() as u8)
            };
            let blend = |body: [f32; 3]| {
                to_bytes(
                    [0, 1, 2].map(|at| body[at] * shade * share + tyre[at] * (1.0 - share)),
                    alpha,
                )
            };
            // The mask is the painted layer of the artist's file, exported alone.
            let mask = to_bytes(paint.map(|value| value * shade), share * alpha);
            let (found, wanted) =
                (Team::recolour(blend(paint), mask, team), blend(team.map(f32::from)));
            assert!((0..4).all(|at| found[at].abs_diff(wanted[at]) <= 2), "{found:?} {wanted:?}");
        }
    }
}
