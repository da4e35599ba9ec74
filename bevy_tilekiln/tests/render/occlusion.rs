//! Fades, silhouettes, cutaways, overlays and turns, in the examples that show them.

use bevy::input::ButtonState::{Pressed, Released};
use bevy::prelude::*;
use bevy_tilekiln::prelude::*;

use crate::saving::{restore, save};
use crate::stage::Stage;
use crate::{assert_alike, differences, drawn_without_bevy, examples};

fn tint_of(stage: &Stage, entity: Entity) -> [u8; 4] {
    stage.app.world().get::<Sprite>(entity).unwrap().color.to_srgba().to_u8_array()
}

#[test]
fn a_silhouette_is_exactly_the_pixels_that_are_covered() {
    let mut stage = Stage::new(examples::occlusion::game).loaded();
    let (keeper, marker) = (stage.only::<With<Silhouette>>(), Color::srgb(1.0, 0.0, 1.0));
    stage.kept_picture("occlusion");
    stage.app.world_mut().entity_mut(keeper).insert(Silhouette(marker));
    for at in [Position::new(6 * 256, 10 * 256, 0), Position::new(6 * 256 + 150, 10 * 256 - 30, 0)]
    {
        stage.app.world_mut().entity_mut(keeper).insert((GridPosition(at), Silhouette(marker)));
        let found = stage.next_frame();
        // Tinted black, the innkeeper shows which of his pixels are seen, and as an overlay all of them.
        stage.app.world_mut().get_mut::<Sprite>(keeper).unwrap().color = Color::BLACK;
        stage.app.world_mut().entity_mut(keeper).remove::<Silhouette>();
        let seen = stage.picture();
        stage.app.world_mut().entity_mut(keeper).insert(Overlay);
        let whole = stage.picture();
        let mut covered = 0;
        for ((found, seen), whole) in found.pixels().zip(seen.pixels()).zip(whole.pixels()) {
            let is_covered = whole.0 == [0, 0, 0, 255] && seen != whole;
            assert_eq!(found.0 == [255, 0, 255, 255], is_covered);
            covered += usize::from(is_covered);
        }
        assert!(covered > 20, "{covered}");
        stage.app.world_mut().entity_mut(keeper).remove::<Overlay>();
    }
}

#[test]
fn a_tower_fades_as_one_and_neither_its_tint_nor_a_save_keeps_the_fade() {
    let mut stage = Stage::new(examples::occlusion::game).loaded();
    let keeper = stage.only::<With<Silhouette>>();
    stage.app.world_mut().despawn(keeper);
    let top = stage.only::<With<PartOf>>();
    let base = stage.app.world().get::<PartOf>(top).unwrap().0;
    assert_eq!(stage.point_at(None, Position::on(Cell::new(7, 11), 3)).entity, Some(base));

    let hit = stage.point_at(None, Cell::new(6, 10));
    assert_eq!((hit.entity, hit.ground_cell), (Some(base), Cell::new(6, 10)));
    stage.wait(4);
    assert_eq!([base, top].map(|part| tint_of(&stage, part)), [[255, 255, 255, 102]; 2]);
    assert_alike(&stage.kept_picture("faded"), &drawn_without_bevy(&stage));

    // The game tints the faded tower, and saves.
    let mut sprite = stage.app.world_mut().get_mut::<Sprite>(base).unwrap();
    sprite.color = sprite.color.to_srgba().with_green(0.0).into();
    stage.app.update();
    let saved = save(stage.app.world());
    stage.point_at(None, Cell::new(10, 8));
    stage.wait(4);
    assert_eq!(tint_of(&stage, base), [255, 0, 255, 255]);

    stage
        .all::<With<InScene>>()
        .into_iter()
        .for_each(|entity| _ = stage.app.world_mut().try_despawn(entity));
    restore(stage.app.world_mut(), &saved);
    stage.wait(1);
    let top = stage.only::<With<PartOf>>();
    let base = stage.app.world().get::<PartOf>(top).unwrap().0;
    assert_eq!([base, top].map(|part| tint_of(&stage, part)), [[255, 0, 255, 255], [255; 4]]);
}

#[test]
fn what_is_cut_away_hidden_or_unpickable_is_not_hovered() {
    let mut stage = Stage::new(examples::occlusion::game).loaded();
    for watcher in stage.all::<Or<(With<Silhouette>, With<FadesCover>)>>() {
        stage.app.world_mut().despawn(watcher);
    }
    let top = stage.only::<With<PartOf>>();
    let base = stage.app.world().get::<PartOf>(top).unwrap().0;
    let (whole, on_top) = (stage.picture(), Position::on(Cell::new(7, 11), 4));

    stage.key(KeyCode::KeyC, Pressed);
    assert_eq!(stage.point_at(None, on_top).entity, None);
    assert!(differences(&stage.picture(), &whole) > 500);
    assert_alike(&stage.picture(), &drawn_without_bevy(&stage));
    stage.key(KeyCode::KeyC, Released);
    assert!(stage.picture() == whole);

    stage.app.world_mut().entity_mut(base).insert(Unpickable);
    assert!(stage.picture() == whole && stage.point_at(None, on_top).entity.is_none());
    stage.app.world_mut().entity_mut(base).remove::<Unpickable>().insert(Visibility::Hidden);
    assert_alike(&stage.picture(), &drawn_without_bevy(&stage));
    assert_eq!(stage.point_at(None, on_top).entity, None);

    stage
        .app
        .world_mut()
        .entity_mut(base)
        .insert((Visibility::Inherited, GridPosition::new(Cell::new(5, 12))));
    stage.app.update();
    assert_eq!(stage.point_at(None, Position::on(Cell::new(5, 12), 4)).entity, Some(base));
}

#[test]
fn four_turns_of_the_island_give_the_first_picture() {
    let mut stage = Stage::new(examples::turning::game).loaded();
    let first = stage.picture();
    for turn in 1..4 {
        stage.tap(KeyCode::KeyR);
        assert_alike(&stage.kept_picture(&format!("turn-{turn}")), &drawn_without_bevy(&stage));
    }
    stage.tap(KeyCode::KeyR);
    stage.app.world_mut().entity_mut(stage.camera).insert(Transform::from_xyz(0.0, -104.0, 0.0));
    assert!(stage.picture() == first);
}

#[test]
fn the_examples_of_layers_placing_and_moving_do_what_they_say() {
    let mut stage = Stage::new(examples::layers::game).loaded();
    let (first, beach) = (stage.picture(), Cell::new(1, 11));
    stage.click(None, beach);
    assert_eq!(stage.app.world().resource::<TileScene>().terrains(beach).count(), 2);
    stage.point_at(None, Position::on(Cell::new(9, 9), 1));
    stage.tap(KeyCode::KeyX);
    assert_eq!(stage.app.world().resource::<TileScene>().things_on(Cell::new(9, 9)).count(), 0);
    assert!(differences(&stage.kept_picture("layers"), &first) > 100);

    let mut stage = Stage::new(examples::placing::game).loaded();
    for cell in [Cell::new(5, 11), Cell::new(6, 11), Cell::new(3, 3)] {
        stage.click(None, cell);
    }
    stage.only::<(With<InScene>, Without<Overlay>)>();
    assert_eq!(differences(&stage.kept_picture("placing"), &drawn_without_bevy(&stage)), 0);

    let mut stage = Stage::new(examples::moving::game).loaded();
    stage.point_at(None, Cell::new(4, 11));
    let picture = stage.kept_picture("moving");
    let goal = stage.pixel_of(None, Cell::new(4, 11)).as_uvec2();
    assert_eq!(picture[(goal.x, goal.y)].0, [255; 4]);
}
