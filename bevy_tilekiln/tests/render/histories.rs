//! However a view was reached, it has the pixels of a fresh world in the same state.

use bevy::prelude::*;
use bevy_tilekiln::prelude::*;
use fastrand::Rng;
use image::{Rgba, RgbaImage};
use tempfile::TempDir;

use crate::saving::{restore, save};
use crate::stage::{self, Stage};

const TERRAINS: [&str; 4] = ["slabs", "terrains/grass", "terrains/sand", "terrains/stone"];
const PROPS: [&str; 3] = ["props/tree", "props/barrel", "blocks/wall"];
const SIDE: i32 = 96;

/// The sample's art, and ground whose sides show wherever it is drawn out of order.
fn baked() -> TempDir {
    let slab = RgbaImage::from_fn(32, 24, |x, y| {
        let (inset, y) = ((x as f32 - 15.5).abs() / 2.0, y as f32 + 0.5);
        match y {
            _ if y < inset || y > 24.0 - inset => Rgba([0; 4]),
            _ if y < 16.0 - inset => Rgba([40, 100 + 4 * x as u8, 60, 255]),
            _ => Rgba([200, 40, 40, 255]),
        }
    });
    let more = "\n[[assets]]\nmatch = 'slab.png'\nthickness = 8\n[terrains.slabs]\njoins = 'none'\npieces.slab = ''\n";
    stage::baked(|root| {
        stage::copy_sample(root, more);
        slab.save(root.join("assets/slab.png")).unwrap();
    })
}

/// What the player has done to the world, which a save must keep.
#[derive(Clone, Debug)]
enum Edit {
    Paint { from: Cell, side: i32, terrain: Option<&'static str> },
    Spawn { sprite: &'static str, at: Cell, tint: [u8; 4] },
}

#[derive(Clone, Copy, Debug)]
struct View {
    centre: Cell,
    zoom: f32,
}

impl Edit {
    fn random(rng: &mut Rng, near: Cell) -> Self {
        let at = near.step(rng.i32(-6..6), rng.i32(-6..6));
        match rng.bool() {
            true => Self::Paint {
                from: at,
                side: rng.i32(1..7),
                terrain: TERRAINS.get(rng.usize(..5)).copied(),
            },
            false => {
                Self::Spawn { sprite: PROPS[rng.usize(..3)], at, tint: [255, rng.u8(..), 255, 255] }
            }
        }
    }

    fn make(&self, world: &mut World) {
        match *self {
            Self::Paint { from, side, terrain } => {
                let terrain =
                    terrain.map(|name| world.resource::<Art>().terrains.id(name).unwrap());
                let mut scene = world.resource_mut::<TileScene>();
                (0..side * side)
                    .for_each(|at| _ = scene.paint(from.step(at % side, at / side), terrain));
            }
            Self::Spawn { sprite, at, tint: [red, green, blue, alpha] } => {
                let color = Color::srgba_u8(red, green, blue, alpha);
                world.spawn((
                    TileSprite::new(sprite),
                    GridPosition::new(at),
                    Sprite { color, ..default() },
                ));
            }
        }
    }
}

impl View {
    fn show(self, stage: &mut Stage) {
        let world = stage.app.world_mut();
        let centre = world.resource::<Art>().to_world(self.centre.into());
        let zoomed =
            OrthographicProjection { scale: self.zoom, ..OrthographicProjection::default_2d() };
        world
            .entity_mut(stage.camera)
            .insert((Transform::from_translation(centre.extend(0.0)), Projection::from(zoomed)));
    }
}

fn fresh(project: &TempDir, edits: &[Edit], view: View) -> Stage {
    let mut stage = Stage::with_art(&project.path().join("out"), |app| {
        app.add_plugins(TilekilnPlugin::new("manifest.json"));
        app.world_mut().spawn((Camera2d, Msaa::Off));
        app.world_mut().spawn(TileMap::new("maps/island"));
    })
    .loaded();
    view.show(&mut stage);
    stage.app.update();
    edits.iter().for_each(|edit| edit.make(stage.app.world_mut()));
    stage
}

#[test]
fn each_frame_of_a_random_game_is_that_of_a_fresh_world() {
    let project = baked();
    // Each step needs a world of its own, so more than one game is slow.
    for seed in 0..std::env::var("TILEKILN_HISTORIES").map_or(1, |count| count.parse().unwrap()) {
        let mut rng = Rng::with_seed(seed);
        let mut edits =
            vec![Edit::Paint { from: Cell::new(14, -20), side: SIDE, terrain: Some(TERRAINS[0]) }];
        let mut view = View { centre: Cell::new(30, 10), zoom: 1.0 };
        let mut stage = fresh(&project, &edits, view);
        stage.picture();
        let (mut saves, mut steps) = (vec![(save(stage.app.world()), edits.clone())], Vec::new());
        // Each kind of step comes up often, in a random order.
        let mut kinds = Vec::from_iter((0..24).map(|turn| turn % 12));
        rng.shuffle(&mut kinds);
        for kind in kinds {
            match kind {
                0..3 => {
                    let [x, y] = [view.centre.x, view.centre.y]
                        .map(|at| (at + rng.i32(-18..=18)).clamp(0, 60));
                    view.centre = Cell::new(x, y);
                }
                3..5 => view.zoom = [0.5, 1.0, 2.0, 4.0][rng.usize(..4)],
                5..9 => {
                    edits.push(Edit::random(&mut rng, view.centre));
                    edits[edits.len() - 1].make(stage.app.world_mut());
                }
                9 => saves.push((save(stage.app.world()), edits.clone())),
                _ => {
                    // Half of these are in a new run, whose own entity has the first thing's id.
                    if kind == 11 {
                        stage = fresh(
                            &project,
                            &[Edit::Spawn { sprite: PROPS[0], at: view.centre, tint: [255; 4] }],
                            view,
                        );
                        stage.picture();
                    }
                    let (saved, then) = &saves[rng.usize(..saves.len())];
                    load(stage.app.world_mut(), saved);
                    edits.clone_from(then);
                }
            }
            view.show(&mut stage);
            steps.push((kind, view));
            let (found, wanted) = (stage.next_frame(), fresh(&project, &edits, view).picture());
            assert!(found == wanted, "seed {seed}: {steps:?}\n{edits:?}");
        }
    }
}

/// Loads a saved game in the way that the manual shows.
fn load(world: &mut World, saved: &str) {
    restore(world, saved);
    let mut entities = world.query_filtered::<Entity, With<InScene>>();
    Vec::from_iter(entities.iter(world)).into_iter().for_each(|entity| _ = world.despawn(entity));
}
