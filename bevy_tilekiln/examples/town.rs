//! A small town builder on the sample's art. Run `cargo build` at the root first.
//!
//! Keys 1 to 4 choose what the mouse does: drag roads, raise hills, build houses, or send the hero.
//! R turns the view, I goes indoors and out again, F5 saves, and F9 loads.

use bevy::input::common_conditions::input_just_pressed as pressed;
use bevy::prelude::*;
use bevy_tilekiln::prelude::*;
use bevy_tilekiln::runtime::scene::SavedScene;
use bevy_tilekiln::runtime::{Direction, MapSize, Scene, ThingId, Walker};
use pathfinding::prelude::dijkstra;

const HOUSE: &str = "buildings/house";
const DOORSTEP: Cell = Cell::new(1, 4);
/// The hero's walking speed, in 256ths of a cell each second.
const SPEED: f32 = 900.0;

#[derive(Resource, Clone, Copy, PartialEq)]
enum Tool {
    Road,
    Hill,
    House,
    Walk,
}

/// The entities of the two maps.
#[derive(Resource)]
pub struct Places {
    pub town: Entity,
    pub room: Entity,
}

/// The hero, with the cells that are left to walk to. The next one is last.
#[derive(Component, Default)]
#[require(Silhouette, TileAnimation::new("characters/hero/walk"))]
pub struct Hero(Vec<Cell>);

/// A saved game. Any serde format can write its scenes to a file.
#[derive(Resource)]
struct Save {
    scenes: [SavedScene; 2],
    hero: (Option<Entity>, ThingId),
    facing: Facing,
}

fn main() -> AppExit {
    let assets = AssetPlugin { file_path: "../out".into(), ..default() };
    let defaults = DefaultPlugins.set(assets).set(ImagePlugin::default_nearest());
    App::new().add_plugins((defaults, game)).run()
}

pub fn game(app: &mut App) {
    let play = (
        (choose_tool, shape_ground, build, send_hero, walk, show_hero_s_map),
        turn.run_if(pressed(KeyCode::KeyR)),
        use_door.run_if(pressed(KeyCode::KeyI)),
        save.run_if(pressed(KeyCode::F5)),
        load.run_if(pressed(KeyCode::F9).and_then(resource_exists::<Save>)),
    );
    app.add_plugins(TilekilnPlugin::new("manifest.json"))
        .insert_resource(Tool::Road)
        .add_systems(Update, set_up.run_if(resource_added::<TileScene>))
        .add_systems(Update, play.chain().run_if(resource_exists::<Places>))
        .add_observer(restore_hero);
    let zoomed = Transform::from_xyz(0.0, -104.0, 0.0).with_scale(Vec3::new(0.5, 0.5, 1.0));
    app.world_mut().spawn((Camera2d, Msaa::Off, zoomed));
}

fn set_up(art: Res<Art>, mut commands: Commands) {
    let mut square = |side, terrain: fn(Cell) -> &'static str| {
        let mut scene = Scene::new(&art);
        for cell in MapSize::new(side, side).rows() {
            scene.paint(cell, art.terrains.id(terrain(cell)));
        }
        commands.spawn(MapScene(scene)).id()
    };
    let town = square(14, |cell| if cell.x < 11 { "terrains/grass" } else { "terrains/sand" });
    let room = square(6, |_| "terrains/wood");
    commands.insert_resource(Places { town, room });

    let stand = |name, at: Position| (TileSprite::new(name), GridPosition(at));
    let tower = commands.spawn((stand("blocks/wall", Cell::new(6, 6).into()), OnMap(town))).id();
    commands.spawn((stand("blocks/window", Position::new(0, 0, 512)), PartOf(tower)));
    commands.spawn((stand("props/table", Cell::new(3, 4).into()), OnMap(room)));
    commands.spawn((stand(HOUSE, default()), Overlay, Visibility::Hidden, OnMap(town)));
    commands.spawn((Hero::default(), GridPosition::new(DOORSTEP), OnMap(town)));
}

fn choose_tool(keys: Res<ButtonInput<KeyCode>>, mut tool: ResMut<Tool>) {
    for key in keys.get_just_pressed() {
        match key {
            KeyCode::Digit1 => *tool = Tool::Road,
            KeyCode::Digit2 => *tool = Tool::Hill,
            KeyCode::Digit3 => *tool = Tool::House,
            KeyCode::Digit4 => *tool = Tool::Walk,
            _ => {}
        }
    }
}

type Mouse<'w> = (Res<'w, ButtonInput<MouseButton>>, Res<'w, Hovered>, Res<'w, Tool>);

fn shape_ground((buttons, hovered, tool): Mouse, art: Res<Art>, mut scenes: Scenes) -> Result {
    let Some(hit) = **hovered else { return Ok(()) };
    let (scene, cell) = (scenes.get_mut(hit.map).ok_or("no scene")?, hit.ground_cell);
    if scene.terrain(cell).is_none() {
        return Ok(());
    }
    if *tool == Tool::Road && buttons.pressed(MouseButton::Left) {
        scene.lay(cell, art.terrains.id("terrains/road").ok_or("the art has no road")?);
    } else if *tool == Tool::Hill && buttons.just_pressed(MouseButton::Left) {
        scene.flatten(cell, (scene.heights(cell).lowest() + 1).min(4))?;
    }
    Ok(())
}

/// Shows the ghost of a house under the mouse, in red where it would not fit, and builds on a click.
fn build(
    (buttons, hovered, tool): Mouse,
    ghost: Single<(&mut GridPosition, &mut Sprite, &mut Visibility), With<Overlay>>,
    (art, scenes, places): (Res<Art>, Scenes, Res<Places>),
    mut commands: Commands,
) -> Result {
    let (mut position, mut sprite, mut visibility) = ghost.into_inner();
    let hit = hovered.filter(|hit| *tool == Tool::House && hit.map == Some(places.town));
    *visibility = if hit.is_some() { Visibility::Visible } else { Visibility::Hidden };
    let (Some(hit), Some(scene)) = (hit, scenes.get(places.town)) else { return Ok(()) };

    let footprint = art.sprites.get(HOUSE).ok_or("the art has no house")?.footprint;
    let fit = scene.fit(footprint, hit.ground_cell, |_| true);
    **position = hit.ground_cell.into();
    let green_and_blue = if fit.is_ok() { 1.0 } else { 0.2 };
    sprite.color = Color::srgba(1.0, green_and_blue, green_and_blue, 0.6);
    if buttons.just_pressed(MouseButton::Left)
        && let Ok(at) = fit
    {
        commands.spawn((TileSprite::new(HOUSE), GridPosition(at), OnMap(places.town)));
    }
    Ok(())
}

fn send_hero(
    (buttons, hovered, tool): Mouse,
    hero: Single<(&mut Hero, &GridPosition, &InScene, &OnMap)>,
    scenes: Scenes,
) {
    let (mut hero, position, thing, map) = hero.into_inner();
    let (Some(hit), Some(scene)) = (**hovered, scenes.get(map.0)) else { return };
    if *tool == Tool::Walk && buttons.just_pressed(MouseButton::Left) {
        let steps = |&cell: &Cell| scene.steps(cell, Walker::default(), |other| other != **thing);
        let found = dijkstra(&position.cell(), steps, |&cell| cell == hit.ground_cell);
        hero.0 = found.into_iter().flat_map(|(path, _)| path).rev().collect();
    }
}

fn walk(
    hero: Single<(&mut Hero, &mut GridPosition, &mut Facing, &mut TileAnimation)>,
    time: Res<Time>,
) {
    let (mut hero, mut position, mut facing, mut animation) = hero.into_inner();
    let Some(&next) = hero.0.last() else { return animation.elapsed = default() };
    let (left, stride) = (Position::from(next) - **position, (SPEED * time.delta_secs()) as i32);
    if left == Shift::default() {
        hero.0.pop();
    } else {
        **position += Shift::new(left.x.clamp(-stride, stride), left.y.clamp(-stride, stride), 0);
        **facing = Direction::nearest(left, Direction::ALL).unwrap_or(**facing);
    }
}

/// Turns both maps by a quarter, and keeps the camera on the ground that it looks at.
fn turn(
    mut camera: Single<&mut Transform, With<Camera>>,
    (art, places): (Res<Art>, Res<Places>),
    mut scenes: Scenes,
) -> Result {
    let focus = scenes.ground_at(places.town, camera.translation.xy()).ok_or("no town")?;
    for map in [places.town, places.room] {
        let scene = scenes.get_mut(map).ok_or("no scene")?;
        scene.set_view(&art, scene.view().then(Turn::Quarter));
    }
    camera.translation = scenes.to_world(places.town, focus).ok_or("no town")?.round().extend(0.0);
    Ok(())
}

fn use_door(
    hero: Single<(Entity, &OnMap), With<Hero>>,
    places: Res<Places>,
    mut commands: Commands,
) {
    let map = if hero.1.0 == places.town { places.room } else { places.town };
    commands.entity(hero.0).insert((Hero::default(), GridPosition::new(DOORSTEP), OnMap(map)));
}

fn show_hero_s_map(
    hero: Single<&OnMap, With<Hero>>,
    mut maps: Query<(Entity, &mut Visibility), With<MapScene>>,
) {
    for (map, mut visibility) in &mut maps {
        *visibility = if map == hero.0 { Visibility::Visible } else { Visibility::Hidden };
    }
}

fn save(
    hero: Single<(&OnMap, &InScene, &Facing), With<Hero>>,
    (art, places, maps): (Res<Art>, Res<Places>, Query<&MapScene>),
    mut commands: Commands,
) -> Result {
    let scenes = maps.get_many([places.town, places.room])?.map(|scene| scene.save(&art));
    let (map, thing, &facing) = *hero;
    commands.insert_resource(Save { scenes, hero: (Some(map.0), **thing), facing });
    Ok(())
}

/// Puts the saved scenes in place. The plugin then spawns an entity for each thing in them.
fn load(
    old: Query<Entity, With<InScene>>,
    (art, places, save): (Res<Art>, Res<Places>, Res<Save>),
    mut commands: Commands,
) -> Result {
    for (map, saved) in [places.town, places.room].into_iter().zip(&save.scenes) {
        commands.entity(map).insert(MapScene(Scene::restore(saved, &art)?));
    }
    old.iter().for_each(|entity| commands.entity(entity).try_despawn());
    Ok(())
}

fn restore_hero(restored: On<Restored>, save: Res<Save>, mut commands: Commands) {
    if (restored.map, restored.thing) == save.hero {
        commands.entity(restored.entity).insert((Hero::default(), save.facing));
    }
}
