//! The least that a build can cost: no trimming, packing, checking, hashing, caching or writing.

use std::fs;
use std::path::Path;
use std::time::Duration;

use libdeflater::{CompressionLvl, Compressor};
use rayon::prelude::*;
use tilekiln_runtime::Manifest;
use walkdir::WalkDir;

use crate::measure::timed;

pub fn walk(assets: &Path) -> Duration {
    timed(|| {
        WalkDir::new(assets).into_iter().flatten().filter_map(|entry| entry.metadata().ok()).count()
    })
}

/// Reads and decodes on every core, copies to the places that the manifest already gives, and
/// compresses each page with libdeflate at level 6, the pages in parallel.
pub fn build(assets: &Path, manifest: &Manifest) -> Duration {
    timed(|| {
        let sprites = Vec::from_iter(manifest.sprites.iter());
        let decode = |name| {
            let bytes = fs::read(assets.join(format!("{name}.png"))).unwrap();
            image::load_from_memory(&bytes).unwrap().into_rgba8()
        };
        let pictures: Vec<_> =
            sprites.par_iter().map(|&(_, name, sprite)| (sprite, decode(name))).collect();
        let pages = manifest.pages.par_iter().enumerate().map(|(index, page)| {
            let stride = 1 + 4 * page.size.width as usize;
            let mut rows = vec![0; stride * page.size.height as usize];
            for (sprite, picture) in
                pictures.iter().filter(|pair| usize::from(pair.0.page) == index)
            {
                let [x, y, width, height] = <[i32; 4]>::from(sprite.rect).map(|n| n as usize);
                for row in 0..height {
                    let top = sprite.offset.y as usize + row;
                    let from = 4 * (top * picture.width() as usize + sprite.offset.x as usize);
                    rows[(y + row) * stride + 1 + 4 * x..][..4 * width]
                        .copy_from_slice(&picture.as_raw()[from..][..4 * width]);
                }
            }
            let mut compressor = Compressor::new(CompressionLvl::default());
            let mut compressed = vec![0; compressor.zlib_compress_bound(rows.len())];
            compressor.zlib_compress(&rows, &mut compressed).unwrap()
        });
        pages.sum::<usize>()
    })
}
