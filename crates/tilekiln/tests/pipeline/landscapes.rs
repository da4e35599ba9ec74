//! Pictures of hills: they have no gaps, and they hide what a ray caster says that they hide.

use std::time::Duration;

use fastrand::Rng;
use tilekiln_runtime::depth::Volume;
use tilekiln_runtime::{
    Cell, Corner, Grid, Heights, Manifest, MapSize, Position, Scene, ScreenPoint, ScreenRect,
    Shift, SpriteId, Walker,
};
use tilekiln_testkit::*;

use crate::hills::with_slopes;

pub const TERRAINS: [&str; 3] = ["terrains/grass", "terrains/sand", "terrains/road"];
const SIDE: i32 = 20;

/// A hill of three levels with a road up each of its sides, a mesa with cliffs, and a shore of
/// `sand` that runs up the hill's foot.
pub fn landscape(manifest: &Manifest, [grass, sand, road]: [&str; 3]) -> Scene {
    let mut scene = Scene::new(manifest);
    for cell in MapSize::new(SIDE, SIDE).rows() {
        let is_road = (cell.x == 9 && cell.y < 19) || (cell.y == 9 && cell.x > 0);
        let name = if is_road {
            road
        } else if cell.y - cell.x > 8 {
            sand
        } else {
            grass
        };
        scene.paint(cell, manifest.terrains.id(name));
    }
    let levels = [
        ([5, 5], [13, 14], 1),
        ([7, 7], [12, 11], 2),
        ([8, 8], [10, 10], 3),
        ([3, 12], [5, 13], 1),
        ([15, 2], [16, 3], 2),
    ];
    for ([west, north], [east, south], height) in levels {
        for cell in MapSize::new(east - west + 1, south - north + 1).rows() {
            scene.flatten(cell.step(west, north), height).unwrap();
        }
    }
    for (x, y, corners) in [
        (16, 15, [2; 4]),
        (17, 15, [2; 4]),
        (16, 16, [2, 2, 1, 1]),
        (16, 17, [1, 1, 0, 0]),
        (19, 19, [1; 4]),
    ] {
        scene.set_heights(Cell::new(x, y), Heights::new(corners).unwrap()).unwrap();
    }
    scene
}

/// Draws the landscape at several zooms, with both filters, and asserts that the background shows
/// nowhere inside it.
pub fn assert_no_gap(built: &Built, scene: &mut Scene, name: &str) {
    for (zoom, is_smooth) in [(0.5, true), (0.77, false), (1.3, true), (2.0, false), (3.0, true)] {
        let (alpha, pixel) = faintest_pixel(built, scene, zoom, is_smooth, name);
        assert!(alpha >= 250, "{name} at a zoom of {zoom}: an alpha of {alpha} at {pixel:?}");
    }
}

/// Draws the landscape, and returns the lowest alpha inside it and where that is.
pub fn faintest_pixel(
    built: &Built,
    scene: &mut Scene,
    zoom: f64,
    is_smooth: bool,
    name: &str,
) -> (u8, [u32; 2]) {
    let (manifest, grid) = (&built.manifest, built.manifest.grid.unwrap());
    let whole = grid.bounds(MapSize::new(SIDE, SIDE)).grown(grid.tile.height);
    // A large picture is cut down to a strip through the hill and the mesa.
    let half_width = (whole.size.width / 2).min((6e5 / zoom / zoom) as i32 / whole.size.height);
    let rect = ScreenRect::from_edges(-half_width, whole.origin.y, half_width, whole.bottom());
    let sprites = scene.frame(manifest, whole, Duration::ZERO).sprites();
    let screen = built.screen(sprites, View { rect, zoom, is_smooth });
    screen.save(&format!("{name}-{zoom}"));
    let is_inland = |[x, y]: [f64; 2]| {
        let (across, down) = (x / f64::from(grid.tile.width), y / f64::from(grid.tile.height));
        [down + across, down - across]
            .iter()
            .all(|along| (0.0..f64::from(SIDE - 1)).contains(along))
    };
    let inland =
        screen.picture.enumerate_pixels().filter(|&(x, y, _)| is_inland(screen.to_screen(x, y)));
    inland.map(|(x, y, pixel)| (pixel[3], [x, y])).min().unwrap()
}

/// Drives each car over each of the four ramps, which has cliffs for its sides and leads up to a
/// block. Asserts that no ground is ever drawn over it.
pub fn assert_ramps_hide_no_car(built: &Built, terrain: &str, cars: &[SpriteId]) {
    let (manifest, grid) = (&built.manifest, built.manifest.grid.unwrap());
    for (raised, uphill) in
        [("nw ne", (0, -1)), ("ne se", (1, 0)), ("se sw", (0, 1)), ("nw sw", (-1, 0))]
    {
        let mut scene = Scene::new(manifest);
        for cell in MapSize::new(7, 7).rows().map(|cell| cell.step(-3, -3)) {
            let is_road = cell.x * uphill.1 == cell.y * uphill.0;
            scene.paint(cell, manifest.terrains.id(if is_road { terrain } else { TERRAINS[0] }));
        }
        scene.set_heights(Cell::new(0, 0), Heights::new(corners_of(raised)).unwrap()).unwrap();
        for steps in 1..=2 {
            scene
                .set_heights(
                    Cell::new(steps * uphill.0, steps * uphill.1),
                    Heights::new([1; 4]).unwrap(),
                )
                .unwrap();
        }
        scene.update(manifest);
        // The only ways off the ramp are up and down it.
        let steps = scene.steps(Cell::new(0, 0), Walker::default(), |_| true);
        assert!(steps.len() == 2 && steps.iter().all(|(to, _)| to.x * uphill.1 == to.y * uphill.0));
        for &sprite in cars {
            let car = scene.add(sprite, Cell::new(0, 0));
            for along in (-384..=384).step_by(32).chain((-384..=384).rev().step_by(48)) {
                scene.move_to(car, Position::new(along * uphill.0, along * uphill.1, 0));
                let everything = grid.bounds(MapSize::new(1, 1)).grown(9 * grid.tile.width);
                let things = scene.frame(manifest, everything, Duration::ZERO).things();
                let from_car =
                    &things[things.iter().position(|shown| shown.thing == car).unwrap()..];
                let view = View::plain(from_car[0].drawn.bounds(manifest));
                let alone = built.screen([from_car[0].drawn], view).topmost;
                let covered = built.screen(from_car.iter().map(|shown| shown.drawn), view).topmost;
                let hidden = alone
                    .iter()
                    .zip(covered)
                    .filter(|&(alone, covered)| alone.is_some() && *alone != covered)
                    .count();
                assert_eq!(
                    hidden,
                    0,
                    "{} at {along} on \"{raised}\"",
                    manifest.sprites.name(sprite)
                );
                assert_eq!(scene.covering(manifest, car).count(), 0, "at {along} on \"{raised}\"");
            }
            scene.remove(car);
        }
    }
}

#[test]
fn the_sample_s_flat_tiles_make_hills_with_no_gap() {
    let studio =
        Studio::new(&std::fs::read_to_string(repository().join("config/tilekiln.toml")).unwrap());
    let built = studio.import(&repository().join("assets")).build();
    assert_no_gap(&built, &mut landscape(&built.manifest, TERRAINS), "sample");
}

#[test]
fn no_ramp_hides_a_car_that_drives_on_it() {
    for (rise, thickness) in [(8, 0), (12, 9), (16, 0)] {
        let studio = with_slopes([64, 32], rise, thickness);
        studio
            .draw("cars/long", &padded(&prism([44, 22], [1, 1], 10), [10, 11, 10, 5]))
            .draw("cars/wide", &prism([64, 32], [1, 1], 16));
        let built = studio.build();
        let cars = ["cars/long", "cars/wide"].map(|name| built.manifest.sprites.id(name).unwrap());
        assert_ramps_hide_no_car(&built, TERRAINS[0], &cars);
    }
}

/// Finds what is seen at a pixel by stepping along its line of sight.
struct RayCaster<'a> {
    scene: &'a Scene,
    grid: Grid,
    boxes: &'a [Volume],
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Seen {
    Ground(Cell),
    Mover(usize),
}

impl RayCaster<'_> {
    fn ground_at(&self, x: f64, y: f64) -> (Cell, f64) {
        let cell = Cell::new(x.round() as i32, y.round() as i32);
        let corners = self.scene.heights(cell).corners();
        (cell, surface(corners, x - x.round() + 0.5, y - y.round() + 0.5))
    }

    /// The points on the line of sight, from the viewer down, in cells and blocks.
    fn line(&self, pixel: ScreenPoint) -> impl Iterator<Item = [f64; 3]> + use<> {
        let [width, height, block] =
            [self.grid.tile.width, self.grid.tile.height, self.grid.block_px].map(f64::from);
        (-1..4 * (6 * self.grid.block_px + 32)).rev().map(move |quarters| {
            let lift = f64::from(quarters) / 4.0;
            let (across, down) =
                ((f64::from(pixel.x) + 0.5) / width, (f64::from(pixel.y) + 0.5 + lift) / height);
            [down + across, down - across, lift / block]
        })
    }

    fn holds(volume: Volume, point: [f64; 3]) -> bool {
        let [x, y, z] = point.map(|along| (along * 256.0) as i32);
        volume.intersects(Volume::standing(Position::new(x, y, z), 1, 1))
    }

    /// Returns what is met first, and the height there in blocks.
    fn cast(&self, pixel: ScreenPoint) -> (Seen, f64) {
        let met = self.line(pixel).find_map(|point @ [x, y, z]| {
            let (cell, ground) = self.ground_at(x, y);
            let mover = self.boxes.iter().position(|&volume| Self::holds(volume, point));
            Some((mover.map(Seen::Mover).or((z <= ground).then_some(Seen::Ground(cell)))?, z))
        });
        met.unwrap()
    }

    /// Returns what is seen, if the same is seen a few pixels to each side.
    fn cast_clearly(&self, pixel: ScreenPoint) -> Option<(Seen, f64)> {
        let (seen, z) = self.cast(pixel);
        let agrees =
            |[x, y]: [i32; 2]| self.cast(ScreenPoint::new(pixel.x + x, pixel.y + y)).0 == seen;
        [[-2, 0], [2, 0], [0, -4], [0, 4]].into_iter().all(agrees).then_some((seen, z))
    }

    /// Whether the line of sight meets a box at a point that is under the surface.
    fn is_sunk(&self, volume: Volume, pixel: ScreenPoint) -> bool {
        let met = self.line(pixel).find(|&point| Self::holds(volume, point));
        met.is_none_or(|[x, y, z]| z < self.ground_at(x, y).1)
    }
}

fn random_hills(scene: &mut Scene, side: i32, rng: &mut Rng) {
    for _ in 0..14 {
        let cell = Cell::new(rng.i32(1..side - 1), rng.i32(1..side - 1));
        let slope =
            rng.choice(Vec::from_iter(Heights::slopes().chain([Heights::FLOOR; 6]))).unwrap();
        let base = rng.u8(0..3);
        // Lowering fails on the floor.
        _ = match rng.u8(0..5) {
            0 => scene.flatten(cell, rng.u8(0..4)),
            1 => scene.raise(Corner::new(cell.x, cell.y)),
            2 => scene.lower(Corner::new(cell.x, cell.y)),
            _ => scene.set_heights(
                cell,
                Heights::new(slope.corners().map(|height| height + base)).unwrap(),
            ),
        };
    }
}

#[test]
fn picking_and_the_order_of_drawing_agree_with_a_ray_caster() {
    const MAP: i32 = 9;
    let (mut hidden_by_hills, mut compared) = (0, 0);
    for (seed, rise) in [(0, 8), (1, 15), (14, 32), (3, 40)] {
        let rng = &mut Rng::with_seed(seed);
        let studio = with_slopes([64, 32], rise, 0);
        let built =
            studio.draw("cars/box", &padded(&prism([32, 16], [1, 1], 24), [16, 16, 16, 8])).build();
        let (manifest, grid) = (&built.manifest, built.manifest.grid.unwrap());
        let mut scene = Scene::new(manifest);
        for cell in MapSize::new(MAP + 10, MAP + 10).rows() {
            scene.paint(cell.step(-5, -5), manifest.terrains.id(TERRAINS[0]));
        }
        let movers =
            [(); 9].map(|()| scene.add(manifest.sprites.id("cars/box").unwrap(), Cell::new(0, 0)));
        let rect = grid.bounds(MapSize::new(MAP, MAP)).grown(40);
        for round in 0..3 {
            if round % 2 == 0 {
                random_hills(&mut scene, MAP, rng);
            }
            // Each mover stays within a cell of its own, so that it is in no cliff and no other mover.
            for (mover, row) in movers.into_iter().zip(0..) {
                let within = Shift::new(rng.i32(-60..=60), rng.i32(-60..=60), 0);
                scene.move_to(mover, Position::from(Cell::new(rng.i32(0..MAP), row)) + within);
            }
            let frame = scene.frame(manifest, rect, Duration::ZERO);
            let (on_ground, things) = (frame.ground().count(), frame.things().to_vec());
            let screen = built.screen(frame.sprites(), View::plain(rect));
            screen.save(&format!("random-{seed}-{round}"));
            let boxes = movers.map(|mover| scene.shown(mover).unwrap().volume);
            let caster = RayCaster { scene: &scene, grid, boxes: &boxes };

            let around_movers = movers.iter().flat_map(|&mover| {
                scene.shown(mover).unwrap().drawn.bounds(manifest).pixels().step_by(29)
            });
            for pixel in around_movers
                .chain(rect.pixels().step_by(997))
                .filter(|&pixel| rect.contains(pixel))
            {
                let Some((seen, z)) = caster.cast_clearly(pixel) else { continue };
                let at = pixel - rect.origin;
                let topmost = screen.topmost[(at.y * rect.size.width + at.x) as usize];
                let drawn = topmost.and_then(|index| {
                    movers.iter().position(|&mover| {
                        index >= on_ground && things[index - on_ground].thing == mover
                    })
                });
                let pick = scene.pick(manifest, pixel);
                let picked = movers.iter().position(|&mover| pick.thing == Some(mover));
                let place = format!("seed {seed}, round {round}, {pixel:?} ({at:?})");
                match seen {
                    Seen::Mover(mover) => assert_eq!(
                        (drawn, pick.thing),
                        (Some(mover), Some(movers[mover])),
                        "{place}"
                    ),
                    // The part of a mover that is under its own slope is drawn all the same.
                    Seen::Ground(_)
                        if drawn
                            .or(picked)
                            .is_some_and(|mover| caster.is_sunk(boxes[mover], pixel)) =>
                    {
                        continue;
                    }
                    Seen::Ground(cell) => {
                        assert_eq!((drawn, pick.thing, pick.cell), (None, None, cell), "{place}");
                        let error_px =
                            (f64::from(pick.position.z) / 256.0 - z).abs() * f64::from(rise);
                        assert!(error_px < 0.6, "{place}: {error_px} px");
                        let is_on = |&mover| {
                            scene
                                .shown(mover)
                                .unwrap()
                                .drawn
                                .bounds(manifest)
                                .grown(-8)
                                .contains(pixel)
                        };
                        hidden_by_hills += usize::from(movers.iter().any(is_on));
                    }
                }
                compared += 1;
            }
        }
    }
    // The landscapes must put the order to the test.
    assert!(compared > 2000 && hidden_by_hills > 30, "{compared}, {hidden_by_hills}");
}
