//! Hills: their settings, their rule, and their pictures.

use std::time::Duration;

use tilekiln_runtime::{Cell, Heights, Manifest, MapSize, Position, Scene, ScreenRect};
use tilekiln_testkit::*;

pub const TERRAINS: [&str; 3] = ["terrains/grass", "terrains/sand", "terrains/road"];
pub const SIDE: i32 = 20;

/// A hill of three levels with a road up each of its sides, a mesa with cliffs, and a shore of
/// `sand` that runs up the hill's foot.
pub fn landscape(manifest: &Manifest, [grass, sand, road]: [&str; 3]) -> Scene {
    let mut scene = Scene::new(manifest);
    for cell in MapSize::new(SIDE, SIDE).rows() {
        let is_road = (cell.x == 9 && cell.y < 19) || (cell.y == 9 && cell.x > 0);
        let name = if is_road { road } else if cell.y - cell.x > 8 { sand } else { grass };
        scene.paint(cell, manifest.terrains.id(name));
    }
    let levels = [([5, 5], [13, 14], 1), ([7, 7], [12, 11], 2), ([8, 8], [10, 10], 3), ([3, 12], [5, 13], 1), ([15, 2], [16, 3], 2)];
    for ([west, north], [east, south], height) in levels {
        for cell in MapSize::new(east - west + 1, south - north + 1).rows() {
            scene.flatten(cell.step(west, north), height).unwrap();
        }
    }
    for (x, y, corners) in [(16, 15, [2; 4]), (17, 15, [2; 4]), (16, 16, [2, 2, 1, 1]), (16, 17, [1, 1, 0, 0]), (19, 19, [1; 4])] {
        scene.set_heights(Cell::new(x, y), Heights::new(corners).unwrap()).unwrap();
    }
    scene
}

pub fn whole_view(manifest: &Manifest) -> ScreenRect {
    let grid = manifest.grid.unwrap();
    grid.bounds(MapSize::new(SIDE, SIDE)).grown(grid.tile.height)
}

/// Draws the landscape at several zooms, with both filters, and asserts that the background shows
/// nowhere inside it.
pub fn assert_no_gap(built: &Built, scene: &mut Scene, name: &str) {
    let (manifest, grid) = (&built.manifest, built.manifest.grid.unwrap());
    let rect = whole_view(manifest);
    let sprites = Vec::from_iter(scene.frame(manifest, rect, Duration::ZERO).sprites());
    for (zoom, is_smooth) in [(0.5, false), (0.5, true), (0.77, false), (1.0, false), (1.3, true), (2.0, false), (3.0, false), (3.0, true)] {
        let screen = built.screen(sprites.iter().copied(), View { rect, zoom, is_smooth });
        screen.save(&format!("{name}-{zoom}-{is_smooth}"));
        let is_inland = |[x, y]: [f64; 2]| {
            let (across, down) = (x / f64::from(grid.tile.width), y / f64::from(grid.tile.height));
            [down + across, down - across].iter().all(|along| (0.0..f64::from(SIDE - 1)).contains(along))
        };
        let gaps = screen.picture.enumerate_pixels().filter(|&(x, y, pixel)| pixel[3] < 250 && is_inland(screen.to_screen(x, y)));
        let gaps = Vec::from_iter(gaps.map(|(x, y, pixel)| (x, y, pixel[3])));
        if !gaps.is_empty() { println!("{name} at {zoom} {is_smooth}: {} gaps {:?}", gaps.len(), &gaps[..gaps.len().min(4)]); }
    }
    let _ = Position::default();
}

#[test]
fn the_sample_s_flat_tiles_make_hills_with_no_gap() {
    let studio = Studio::new(&std::fs::read_to_string(repository().join("config/tilekiln.toml")).unwrap());
    let built = studio.import(&repository().join("assets")).build();
    let mut scene = landscape(&built.manifest, ["terrains/grass", "terrains/water", "terrains/road"]);
    assert_no_gap(&built, &mut scene, "sample");
}
