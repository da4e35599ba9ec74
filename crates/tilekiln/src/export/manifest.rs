//! `manifest.json`.

use tilekiln_runtime::manifest::Sprite;
use tilekiln_runtime::{Grid, Manifest};

use crate::bake::Baked;
use crate::pack::Layout;

/// The part of the manifest that every theme shares.
pub fn describe(baked: Baked, layout: &Layout, grid: Option<Grid>) -> Manifest {
    let sprites = baked.sprites.into_iter().zip(&layout.placements).map(|(baked, placement)| {
        let mut sprite = Sprite::default();
        sprite.page = placement.page;
        sprite.rect = placement.rect;
        sprite.rotated = placement.rotated;
        sprite.size = baked.canvas;
        sprite.offset = baked.region.origin;
        sprite.anchor = baked.stance.anchor;
        sprite.footprint = baked.asset.settings().footprint;
        sprite.block_height = baked.stance.block_height;
        sprite.hides = baked.hides;
        sprite.nine_slice = baked.asset.settings().nine_slice;
        (baked.name, sprite)
    });
    let mut manifest = Manifest::default();
    manifest.grid = grid;
    manifest.pages.clone_from(&layout.pages);
    manifest.sprites = sprites.collect();
    manifest.animations = baked.animations.into_iter().collect();
    manifest.terrains = baked.terrains.into_iter().collect();
    manifest
}

pub fn to_json(manifest: &Manifest) -> Vec<u8> {
    let mut json = serde_json::to_vec(manifest).expect("a manifest's keys are all text");
    json.push(b'\n');
    json
}
