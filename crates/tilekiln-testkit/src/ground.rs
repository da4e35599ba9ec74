//! Made-up terrain pieces, and whole maps as a game draws them.

use std::collections::HashMap;
use std::time::Duration;

use image::{Rgba, RgbaImage, imageops};
use tilekiln_runtime::{Cell, MapSize, Offset, Shape, TerrainMap, Tiling};

use crate::Built;

/// A flat isometric tile. `colour` is given each pixel's place, east and south from −1 to 1.
pub fn diamond(tile: [u32; 2], colour: impl Fn(f64, f64) -> Rgba<u8>) -> RgbaImage {
    RgbaImage::from_fn(tile[0], tile[1], |x, y| {
        let [across, down] = [(x, tile[0]), (y, tile[1])]
            .map(|(at, side)| f64::from(2 * at + 1) / f64::from(side) - 1.0);
        let (east, south) = (down + across, down - across);
        if east.abs().max(south.abs()) < 1.0 { colour(east, south) } else { crate::CLEAR }
    })
}

/// A road half a cell wide, that runs to the sides named in `at`, such as `n e`.
pub fn road(at: &str, road: Rgba<u8>, verge: Rgba<u8>) -> RgbaImage {
    diamond([64, 32], |east, south| {
        let leads = |side, distance: f64| distance < 0.5 || at.contains(side);
        let is_corner = east.abs() > 0.5 && south.abs() > 0.5;
        let is_road =
            leads('n', -south) && leads('e', east) && leads('s', south) && leads('w', -east);
        if is_road && !is_corner { road } else { verge }
    })
}

/// A display tile with land on the corners named in `at`, such as `nw ne`.
pub fn coast(at: &str, land: Rgba<u8>, sea: Rgba<u8>) -> RgbaImage {
    diamond([64, 32], |east, south| {
        let corner =
            [["nw", "ne"], ["sw", "se"]][usize::from(south > 0.0)][usize::from(east > 0.0)];
        if at.contains(corner) { land } else { sea }
    })
}

/// A picture of a square map.
pub struct Ground {
    pub picture: RgbaImage,
    /// Where the centre of cell (0, 0) is.
    origin: Offset,
    grid: tilekiln_runtime::Grid,
    side: i32,
}

impl Built {
    pub fn terrain_map<'a>(
        &self,
        side: i32,
        mut terrain: impl FnMut(Cell) -> &'a str,
    ) -> TerrainMap {
        let size = MapSize::new(side, side);
        TerrainMap::from_fn(&self.manifest, size, |cell| self.manifest.terrains.id(terrain(cell)))
    }

    pub fn ground(&self, map: &TerrainMap, tiling: Tiling, time: Duration) -> Ground {
        let grid = self.manifest.grid.unwrap();
        let bounds = grid.bounds(map.size()).grown(grid.tile.width);
        let origin = Offset::new(-bounds.origin.x, -bounds.origin.y);
        let mut picture = RgbaImage::new(bounds.size.width as u32, bounds.size.height as u32);
        let mut drawn = HashMap::new();
        for (position, tile) in map.tiles(tiling) {
            let sprite = self.manifest.tile_frame(tile.sprite, time);
            let (at, anchor) =
                (grid.to_screen(position) + origin, self.manifest.sprites[sprite].anchor);
            let pixels = drawn.entry(sprite).or_insert_with(|| {
                let art = self.sprite(self.manifest.sprites.name(sprite));
                Vec::from_iter(
                    art.enumerate_pixels()
                        .filter(|(.., pixel)| pixel[3] > 0)
                        .map(|(x, y, &pixel)| (x, y, pixel)),
                )
            });
            for &(x, y, top) in &*pixels {
                let pixel = picture.get_pixel_mut(
                    x.strict_add_signed(at.x - anchor.x),
                    y.strict_add_signed(at.y - anchor.y),
                );
                *pixel = if top[3] == 255 { top } else { over(top, *pixel) };
            }
        }
        Ground { picture, origin, grid, side: map.size().width }
    }
}

impl Ground {
    /// The pixel at a place of the map, in cells.
    pub fn at(&self, east: f64, south: f64) -> Rgba<u8> {
        let (across, down) = match self.grid.shape {
            Shape::Square => (east, south),
            _ => ((east - south) / 2.0, (east + south) / 2.0),
        };
        let x = across * f64::from(self.grid.tile.width) + f64::from(self.origin.x);
        let y = down * f64::from(self.grid.tile.height) + f64::from(self.origin.y);
        *self.picture.get_pixel(x as u32, y as u32)
    }

    /// Every pixel but those of the map's outermost cells.
    pub fn inland(&self) -> impl Iterator<Item = Rgba<u8>> {
        let is_inland = |(x, y, _): &(u32, u32, _)| {
            let cell = self
                .grid
                .pick(tilekiln_runtime::ScreenPoint::new(*x as i32, *y as i32) - self.origin);
            [cell.x, cell.y].iter().all(|along| (1..self.side - 1).contains(along))
        };
        self.picture.enumerate_pixels().filter(is_inland).map(|(.., &pixel)| pixel)
    }

    /// On a colour that shows every hole.
    pub fn save(&self, path: &str) {
        let mut shown =
            crate::solid(self.picture.width(), self.picture.height(), Rgba([255, 0, 255, 255]));
        imageops::overlay(&mut shown, &self.picture, 0, 0);
        shown.save(path).unwrap();
    }
}

/// The `image` crate's blending rounds down, which would make solid ground see-through.
fn over(top: Rgba<u8>, bottom: Rgba<u8>) -> Rgba<u8> {
    let [upper, lower] = [top, bottom].map(|pixel| f64::from(pixel[3]) / 255.0);
    let alpha = upper + lower * (1.0 - upper);
    let mix = |at: usize| {
        (f64::from(top[at]) * upper + f64::from(bottom[at]) * lower * (1.0 - upper)) / alpha
    };
    Rgba([mix(0), mix(1), mix(2), alpha * 255.0].map(|value| value.round() as u8))
}
