//! The same world, built with each plugin: one layer of ground, and movers that walk straight lines.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_tilekiln::prelude::*;
use bevy_tilekiln::runtime::MapSize;

/// The side of the map, in cells.
pub const SIDE: i32 = 1024;
const MOVERS: usize = 5000;
const MOVER_SPRITE: &str = "characters/guest";

/// Inserted once a contender's world is built.
#[derive(Resource)]
pub struct Ready;

/// The movers at the start.
#[derive(Resource)]
pub struct Movers(Vec<Mover>);

/// A place and a velocity, in cells.
#[derive(Component, Clone, Copy)]
pub struct Mover {
    at: Vec2,
    velocity: Vec2,
}

impl Movers {
    pub fn new(spread: i32) -> Self {
        let mut rng = fastrand::Rng::with_seed(0);
        let mut mover = || Mover {
            at: SIDE as f32 / 2.0 + spread as f32 * (Vec2::new(rng.f32(), rng.f32()) - 0.5),
            velocity: 2.0 * Vec2::from_angle(rng.f32() * std::f32::consts::TAU),
        };
        Self((0..MOVERS).map(|_| mover()).collect())
    }
}

pub fn wander(mut movers: Query<&mut Mover>, time: Res<Time>) {
    for mut mover in &mut movers {
        let step = mover.velocity * time.delta_secs();
        mover.at += step;
    }
}

/// Where a place on the sample's grid of 32×16 pixels is in the world.
pub fn to_world(at: Vec2) -> Vec2 {
    Vec2::new(16.0 * (at.x - at.y), -8.0 * (at.x + at.y))
}

pub fn ours(app: &mut App) {
    fn set_up(
        art: Res<Art>,
        movers: Res<Movers>,
        mut scene: ResMut<TileScene>,
        mut commands: Commands,
    ) {
        let water = art.terrains.id("terrains/water");
        MapSize::new(SIDE, SIDE).rows().for_each(|cell| _ = scene.paint(cell, water));
        movers
            .0
            .iter()
            .for_each(|&mover| _ = commands.spawn((mover, TileSprite::new(MOVER_SPRITE))));
        commands.insert_resource(Ready);
    }

    fn place(mut movers: Query<(&Mover, &mut GridPosition)>) {
        for (mover, mut position) in &mut movers {
            let IVec2 { x, y } = (mover.at * Position::UNIT as f32).as_ivec2();
            **position = Position::new(x, y, 0);
        }
    }

    app.add_plugins(TilekilnPlugin::new("manifest.json"))
        .add_systems(Update, (set_up.run_if(resource_added::<TileScene>), place));
}

pub fn theirs(app: &mut App) {
    fn set_up(assets: Res<AssetServer>, movers: Res<Movers>, mut commands: Commands) {
        let size = TilemapSize { x: SIDE as u32, y: SIDE as u32 };
        let (map, mut storage) = (commands.spawn_empty().id(), TileStorage::empty(size));
        fill_tilemap(TileTextureIndex(46), size, TilemapId(map), &mut commands, &mut storage);
        commands.entity(map).insert(TilemapBundle {
            size,
            storage,
            grid_size: TilemapGridSize { x: 32.0, y: 16.0 },
            tile_size: TilemapTileSize { x: 32.0, y: 16.0 },
            map_type: TilemapType::Isometric(IsoCoordSystem::Diamond),
            texture: TilemapTexture::Single(
                assets.load("default/tiled/tiles/terrains/water.blob.png"),
            ),
            anchor: TilemapAnchor::TopCenter,
            ..default()
        });
        let sprite =
            Sprite::from_image(assets.load(format!("default/tiled/sprites/{MOVER_SPRITE}.png")));
        movers.0.iter().for_each(|&mover| _ = commands.spawn((mover, sprite.clone())));
    }

    fn wait_for_images(
        (texture, sprites): (Single<&TilemapTexture>, Query<&Sprite>),
        images: Res<Assets<Image>>,
        mut commands: Commands,
    ) {
        let mut handles = texture
            .image_handles()
            .into_iter()
            .chain(sprites.iter().take(1).map(|sprite| &sprite.image));
        if handles.all(|handle| images.contains(handle)) {
            commands.insert_resource(Ready);
        }
    }

    fn place(mut movers: Query<(&Mover, &mut Transform)>) {
        for (mover, mut transform) in &mut movers {
            let point = to_world(mover.at);
            transform.translation = point.extend(1.0 - point.y / 100.0);
        }
    }

    app.add_plugins(TilemapPlugin)
        .add_systems(Startup, set_up)
        .add_systems(Update, (wait_for_images.run_if(not(resource_exists::<Ready>)), place));
}
