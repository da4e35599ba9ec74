//! Generates terrain tiles for tests, and draws whole terrain maps as a game would.

use std::collections::HashMap;
use std::time::Duration;

use image::{Rgba, RgbaImage, imageops};
use tilekiln_runtime::{Cell, MapSize, Offset, Shape, TerrainMap, Tiling};

use crate::Built;

/// Draws a flat isometric tile. `colour` is called with each pixel's east and south coordinates on
/// the tile, each from −1 to 1.
pub fn diamond(tile: [u32; 2], colour: impl Fn(f64, f64) -> Rgba<u8>) -> RgbaImage {
    RgbaImage::from_fn(tile[0], tile[1], |x, y| {
        let [across, down] = [(x, tile[0]), (y, tile[1])]
            .map(|(pixel, side)| f64::from(2 * pixel + 1) / f64::from(side) - 1.0);
        let (east, south) = (down + across, down - across);
        if east.abs().max(south.abs()) < 1.0 { colour(east, south) } else { crate::CLEAR }
    })
}

/// Draws a tile with a road, half a cell wide, that runs to the edges named in `sides`, such as `n
/// e`. The tile is 64×32 px.
pub fn road(sides: &str, road: Rgba<u8>, verge: Rgba<u8>) -> RgbaImage {
    diamond([64, 32], |east, south| {
        let leads = |side, distance: f64| distance < 0.5 || sides.contains(side);
        let is_corner = east.abs() > 0.5 && south.abs() > 0.5;
        let is_road =
            leads('n', -south) && leads('e', east) && leads('s', south) && leads('w', -east);
        if is_road && !is_corner { road } else { verge }
    })
}

/// Draws a dual-grid tile with land on the corners named in `corners`, such as `nw ne`. The tile is
/// 64×32 px.
pub fn coast(corners: &str, land: Rgba<u8>, sea: Rgba<u8>) -> RgbaImage {
    diamond([64, 32], |east, south| {
        let corner =
            [["nw", "ne"], ["sw", "se"]][usize::from(south > 0.0)][usize::from(east > 0.0)];
        if corners.contains(corner) { land } else { sea }
    })
}

/// A rendered picture of a square terrain map.
pub struct Ground {
    pub picture: RgbaImage,
    /// The position in `picture` of the centre of cell (0, 0).
    origin: Offset,
    grid: tilekiln_runtime::Grid,
    /// The map's width and height, in cells.
    side: i32,
}

impl Built {
    /// Creates a map of `side` × `side` cells. `terrain` returns the name of the terrain on each
    /// cell. An unknown name leaves the cell empty.
    pub fn terrain_map<'a>(
        &self,
        side: i32,
        mut terrain: impl FnMut(Cell) -> &'a str,
    ) -> TerrainMap {
        let size = MapSize::new(side, side);
        TerrainMap::from_fn(&self.manifest, size, |cell| self.manifest.terrains.id(terrain(cell)))
    }

    /// Draws `map` with the tiles that the runtime chooses, and their animation frames at `time`.
    pub fn ground(&self, map: &TerrainMap, tiling: Tiling, time: Duration) -> Ground {
        let grid = self.manifest.grid.unwrap();
        let bounds = grid.bounds(map.size()).grown(grid.tile.width);
        let origin = Offset::new(-bounds.origin.x, -bounds.origin.y);
        let mut picture = RgbaImage::new(bounds.size.width as u32, bounds.size.height as u32);
        let mut visible_pixels = HashMap::new();
        for (position, tile) in map.tiles(tiling) {
            let sprite = self.manifest.tile_frame(tile.sprite, time);
            let (screen, anchor) =
                (grid.to_screen(position) + origin, self.manifest.sprites[sprite].anchor);
            let pixels = visible_pixels.entry(sprite).or_insert_with(|| {
                let art = self.sprite(self.manifest.sprites.name(sprite));
                Vec::from_iter(
                    art.enumerate_pixels()
                        .filter(|(.., pixel)| pixel[3] > 0)
                        .map(|(x, y, &pixel)| (x, y, pixel)),
                )
            });
            for &(x, y, top) in &*pixels {
                let pixel = picture.get_pixel_mut(
                    x.strict_add_signed(screen.x - anchor.x),
                    y.strict_add_signed(screen.y - anchor.y),
                );
                *pixel = if top[3] == 255 { top } else { over(top, *pixel) };
            }
        }
        Ground { picture, origin, grid, side: map.size().width }
    }
}

impl Ground {
    /// Returns the pixel at a map position, which is measured in cells.
    pub fn at(&self, east: f64, south: f64) -> Rgba<u8> {
        let (across, down) = match self.grid.shape {
            Shape::Square => (east, south),
            _ => ((east - south) / 2.0, (east + south) / 2.0),
        };
        let x = across * f64::from(self.grid.tile.width) + f64::from(self.origin.x);
        let y = down * f64::from(self.grid.tile.height) + f64::from(self.origin.y);
        *self.picture.get_pixel(x as u32, y as u32)
    }

    /// Returns the map's pixels, except those of its outermost cells.
    pub fn inland(&self) -> impl Iterator<Item = Rgba<u8>> {
        let is_inland = |(x, y, _): &(u32, u32, _)| {
            let cell = self
                .grid
                .pick(tilekiln_runtime::ScreenPoint::new(*x as i32, *y as i32) - self.origin);
            [cell.x, cell.y].iter().all(|along| (1..self.side - 1).contains(along))
        };
        self.picture.enumerate_pixels().filter(is_inland).map(|(.., &pixel)| pixel)
    }

    /// Saves the picture on a magenta background, which makes holes easy to see.
    pub fn save(&self, path: &str) {
        let mut shown =
            crate::solid(self.picture.width(), self.picture.height(), Rgba([255, 0, 255, 255]));
        imageops::overlay(&mut shown, &self.picture, 0, 0);
        shown.save(path).unwrap();
    }
}

/// Composites `top` over `bottom`. The `image` crate's own blending rounds down, which would make
/// opaque ground translucent.
fn over(top: Rgba<u8>, bottom: Rgba<u8>) -> Rgba<u8> {
    let [upper, lower] = [top, bottom].map(|pixel| f64::from(pixel[3]) / 255.0);
    let alpha = upper + lower * (1.0 - upper);
    let mix = |channel: usize| {
        (f64::from(top[channel]) * upper + f64::from(bottom[channel]) * lower * (1.0 - upper))
            / alpha
    };
    Rgba([mix(0), mix(1), mix(2), alpha * 255.0].map(|value| value.round() as u8))
}
