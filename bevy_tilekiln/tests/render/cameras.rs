//! Games with several cameras.

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{RenderTarget, Viewport};
use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowResolution};
use bevy_tilekiln::prelude::*;

use crate::stage::Stage;

const HUD: RenderLayers = RenderLayers::layer(1);

/// A game with a wide meadow. Its first camera draws to an image, and looks at the cell `(0, 0)`.
fn meadow() -> Stage {
    let mut stage = Stage::new(|app| {
        app.add_plugins(TilekilnPlugin::new("manifest.json"));
        app.world_mut().spawn((Camera2d, Camera { order: -1, ..default() }, Msaa::Off));
    })
    .loaded();
    let world = stage.app.world_mut();
    world.entity_mut(stage.camera).insert(Transform::default());
    let grass = world.resource::<Art>().terrains.id("terrains/grass");
    let mut scene = world.resource_mut::<TileScene>();
    (0..200 * 200).for_each(|at| _ = scene.paint(Cell::new(at % 200, at / 200), grass));
    stage
}

fn looking_at(stage: &Stage, cell: Cell) -> Transform {
    let at = stage.app.world().resource::<Art>().to_world(cell.into());
    Transform::from_translation(at.extend(0.0))
}

/// The cell that is hovered when the mouse is at `cursor`, in a window of 800×600.
fn hovered(stage: &mut Stage, cursor: Vec2) -> Option<Cell> {
    let world = stage.app.world_mut();
    if world.query::<&Window>().iter(world).count() == 0 {
        world.spawn((
            Window { resolution: WindowResolution::new(800, 600), ..default() },
            PrimaryWindow,
        ));
    }
    world.query::<&mut Window>().single_mut(world).unwrap().set_cursor_position(Some(cursor));
    (0..3).for_each(|_| stage.app.update());
    stage.app.world().resource::<Hovered>().map(|hit| hit.cell)
}

#[test]
fn only_the_ground_that_a_camera_sees_is_built() {
    let mut stage = meadow();
    let meshes = |stage: &mut Stage| {
        (0..2).for_each(|_| stage.app.update());
        let world = stage.app.world_mut();
        world.query::<&Mesh2d>().iter(world).count()
    };
    let (far, target) =
        (looking_at(&stage, Cell::new(192, 0)), RenderTarget::from(stage.target.clone()));
    let near_alone = meshes(&mut stage);
    stage.app.world_mut().entity_mut(stage.camera).insert(far);
    let far_alone = meshes(&mut stage);
    let second = stage.app.world_mut().spawn((Camera2d, target, Msaa::Off, HUD)).id();
    assert_eq!(meshes(&mut stage), far_alone);
    stage.app.world_mut().entity_mut(second).remove::<RenderLayers>();
    assert_eq!(meshes(&mut stage), far_alone + near_alone);
}

#[test]
fn the_mouse_points_through_the_camera_that_shows_the_scene_under_it() {
    let mut stage = meadow();
    hovered(&mut stage, Vec2::ZERO);
    let [main, inset] = [Cell::new(50, 60), Cell::new(90, 20)].map(|cell| looking_at(&stage, cell));
    let viewport = Viewport { physical_size: UVec2::splat(100), ..default() };
    let world = stage.app.world_mut();
    world.spawn((Camera2d, main));
    world.spawn((Camera2d, Camera { order: 1, viewport: Some(viewport), ..default() }, inset));
    world.spawn((Camera2d, Camera { order: 2, ..default() }, HUD));
    world.spawn((Camera2d, Camera { order: -2, ..default() }, HUD));
    assert_eq!(hovered(&mut stage, Vec2::new(400.0, 300.0)), Some(Cell::new(50, 60)));
    assert_eq!(hovered(&mut stage, Vec2::new(50.0, 50.0)), Some(Cell::new(90, 20)));
}

#[test]
fn the_mouse_points_through_an_enlarged_image_of_the_scene() {
    let mut stage = meadow();
    hovered(&mut stage, Vec2::ZERO);
    let world = stage.app.world_mut();
    world.spawn((Camera2d, HUD));
    world.spawn((
        Sprite::from_image(stage.target.clone()),
        Transform::from_scale(Vec3::splat(2.0)),
        HUD,
    ));
    // The centre of cell (5, 2) is 48 px right of the origin, and 56 px below.
    assert_eq!(hovered(&mut stage, Vec2::new(400.0 + 96.0, 300.0 + 112.0)), Some(Cell::new(5, 2)));
    assert_eq!(hovered(&mut stage, Vec2::new(400.0, 10.0)), None);
}
