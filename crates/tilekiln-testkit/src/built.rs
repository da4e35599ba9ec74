//! Reads a build's output folder, following only the manifest's documentation.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use image::{RgbaImage, imageops};
use sha2::{Digest, Sha256};
use tilekiln_runtime::{Manifest, Shape};

use crate::cropped;

/// The manifest and the decoded atlas pages of a build.
pub struct Built {
    pub manifest: Manifest,
    /// The atlas pages of each theme, by theme name.
    pub pages: BTreeMap<String, Vec<RgbaImage>>,
}

/// One of a terrain's two tilesets. Blob tiles are drawn on cells, and dual-grid tiles on the
/// corners where four cells meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Set {
    Blob,
    Dual,
}

impl Built {
    /// Reads an output folder. Panics unless each page has the size and hash that the manifest
    /// gives.
    pub fn read(folder: &Path) -> Self {
        let json = fs::read_to_string(folder.join("manifest.json")).unwrap();
        let manifest = Manifest::from_json(&json).unwrap();
        let mut pages = BTreeMap::<_, Vec<_>>::new();
        for (name, theme) in &manifest.themes {
            let images = pages.entry(name.clone()).or_default();
            for (file, page) in theme.pages.iter().zip(&manifest.pages) {
                let bytes = fs::read(folder.join(&file.file)).unwrap();
                let hash: String =
                    Sha256::digest(&bytes).iter().map(|b| format!("{b:02x}")).collect();
                assert_eq!(hash, file.sha256, "{}", file.file);
                let image = image::load_from_memory(&bytes).unwrap().into_rgba8();
                assert_eq!(image.dimensions(), (page.size.width as u32, page.size.height as u32));
                images.push(image);
            }
        }
        Self { manifest, pages }
    }

    /// Returns the names of all sprites.
    pub fn names(&self) -> Vec<&str> {
        self.manifest.sprites.iter().map(|(_, name, _)| name).collect()
    }

    /// Returns a sprite of the default theme, on its untrimmed canvas.
    pub fn sprite(&self, name: &str) -> RgbaImage {
        self.themed_sprite("default", name)
    }

    /// Cuts a sprite out of a theme's atlas, and returns it on its untrimmed canvas.
    #[track_caller]
    pub fn themed_sprite(&self, theme: &str, name: &str) -> RgbaImage {
        let sprite = self.manifest.sprites.get(name).unwrap_or_else(|| panic!("no `{name}`"));
        let page = &self.pages[theme][usize::from(sprite.page)];
        let mut pixels = cropped(page, <[i32; 4]>::from(sprite.rect).map(|n| n as u32));
        if sprite.rotated {
            pixels = imageops::rotate270(&pixels);
        }
        let mut canvas = RgbaImage::new(sprite.size.width as u32, sprite.size.height as u32);
        imageops::replace(&mut canvas, &pixels, sprite.offset.x.into(), sprite.offset.y.into());
        canvas
    }

    /// Returns the sprites' total area divided by the pages' total area. This is meaningful only
    /// for a build without de-duplication.
    pub fn occupancy(&self) -> f64 {
        let used: usize = self.manifest.sprites.iter().map(|(_, _, s)| s.rect.size.area()).sum();
        used as f64 / self.manifest.pages.iter().map(|page| page.size.area()).sum::<usize>() as f64
    }

    /// Returns the pixel at which [`Built::map`] puts the centre of cell (`x`, `y`), on a map of
    /// `side` × `side` cells.
    pub fn centre(&self, side: i32, x: i32, y: i32) -> [i32; 2] {
        let grid = self.manifest.grid.unwrap();
        let [width, height] = grid.tile.into();
        match grid.shape {
            Shape::Square => [(x + 2) * width, (y + 2) * height],
            _ => [(side + 3 + x - y) * width / 2, (x + y + 2) * height / 2 + 64],
        }
    }

    /// Draws a square map of one terrain, using the first variant of each tile. `cells[y][x]` is
    /// true where the terrain is. The neighbour masks are computed here, independently of the
    /// runtime.
    pub fn map(&self, theme: &str, terrain: &str, set: Set, cells: &[Vec<bool>]) -> RgbaImage {
        let side = cells.len() as i32;
        let has_terrain = |x: i32, y: i32| {
            x >= 0 && y >= 0 && x < side && y < side && cells[y as usize][x as usize]
        };
        let (terrain, grid) =
            (self.manifest.terrains.get(terrain).unwrap(), self.manifest.grid.unwrap());
        let width = (side + 3) * grid.tile.width;
        let mut picture =
            RgbaImage::new(width as u32, ((side + 3) * grid.tile.height + 128) as u32);

        let mut draw_order: Vec<_> =
            (0..=side).flat_map(|y| (0..=side).map(move |x| (x, y))).collect();
        draw_order.sort_by_key(|&(x, y)| (x + y, x));
        for (x, y) in draw_order {
            let mask = |steps: &[(i32, i32)]| -> usize {
                steps
                    .iter()
                    .zip(0..)
                    .map(|(step, bit)| usize::from(has_terrain(x + step.0, y + step.1)) << bit)
                    .sum()
            };
            let [mut left, mut top] = self.centre(side, x, y);
            let slot = match set {
                Set::Blob if !has_terrain(x, y) => continue,
                Set::Blob => {
                    let neighbours =
                        [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
                    &terrain.blob[usize::from(self.manifest.lut.blob[mask(&neighbours)])]
                }
                Set::Dual => {
                    left -= if grid.shape == Shape::Square { grid.tile.width / 2 } else { 0 };
                    top -= grid.tile.height / 2;
                    &terrain.dual[mask(&[(-1, -1), (0, -1), (0, 0), (-1, 0)])]
                }
            };
            let Some(name) = slot.first() else { continue };
            let anchor = self.manifest.sprites.get(name).unwrap().anchor;
            for (x, y, &pixel) in self.themed_sprite(theme, name).enumerate_pixels() {
                if pixel[3] != 0 {
                    let target = [left - anchor.x + x as i32, top - anchor.y + y as i32];
                    picture.put_pixel(target[0] as u32, target[1] as u32, pixel);
                }
            }
        }
        picture
    }
}
