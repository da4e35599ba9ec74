//! Splits the sprites of a scene (a map as the preview shows it) into chunks: squares of the
//! screen, each with its own file. The preview loads only the chunks that are in view.

use std::collections::HashMap;
use std::{array, ptr};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::store::Staging;
use tilekiln_runtime::manifest::Animation;
use tilekiln_runtime::{Cell, Drawn, Manifest, ScreenRect, Style};

use crate::page::data_script;

/// The target number of sprites in a chunk.
const SPRITES_PER_CHUNK: usize = 4096;
/// The most chunks along either side of a scene.
const MAX_CHUNKS_ACROSS: i32 = 64;
/// A scene with more sprites than this gets no chunks, because writing them would take longer than
/// the rest of the build.
const MAX_SPRITES: usize = 1 << 22;

/// One sprite of a scene.
pub struct Placed<'a> {
    pub drawn: Drawn,
    /// The animation to play in place of the sprite, if any.
    pub animation: Option<&'a Animation>,
    /// The index of the sprite's layer.
    pub layer: usize,
    pub bounds: ScreenRect,
    pub cell: Cell,
}

/// The grid of chunks that covers a scene.
#[derive(Serialize, Deserialize)]
pub struct Chunks {
    pub bounds: ScreenRect,
    /// The width and height of a chunk, in pixels.
    side: i32,
    /// The hash of each chunk's file in hex, row by row. Empty if the scene is too large.
    pub contents: Vec<String>,
}

/// The contents of a chunk's file.
#[derive(Default, Serialize)]
struct Chunk<'a> {
    stamps: Vec<Stamp<'a>>,
    steps: Vec<Step>,
    /// The sprites, back to front. Each is two numbers: an index into `stamps`, and one into `steps`.
    placed: Vec<usize>,
}

/// How far a sprite is from the one before it: its anchor's x and y, and its cell's x and y. A map
/// has few different steps, so they take far less room than positions would.
type Step = [f64; 4];

/// A placed sprite without its position. Sprites that differ only in position share one stamp.
#[derive(Serialize)]
struct Stamp<'a> {
    sprite: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    animation: Option<&'a Animation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    style: Option<Style>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outline: Option<[[i16; 2]; 4]>,
    layer: usize,
}

impl Chunks {
    /// Splits `sprites` into chunks and writes a file for each to the staging folder. `sprites`
    /// must come back to front. `floor` is used as the scene's bounds if there are no sprites.
    /// Blank sprites are dropped, and a sprite goes in every chunk that it may overlap.
    pub fn write<'a>(
        sprites: impl Iterator<Item = Placed<'a>>,
        floor: ScreenRect,
        manifest: &Manifest,
        staging: &Staging,
    ) -> Result<Self> {
        let sprites = Vec::from_iter(
            sprites.filter(|placed| !placed.bounds.is_empty()).take(MAX_SPRITES + 1),
        );
        let bounds = sprites
            .iter()
            .map(|placed| placed.max_bounds(manifest))
            .reduce(ScreenRect::union)
            .unwrap_or(floor);
        let longest = bounds.size.width.max(bounds.size.height).max(1);
        let area_each = bounds.size.area() / sprites.len().div_ceil(SPRITES_PER_CHUNK).max(1);
        let side = match sprites.len() {
            ..=SPRITES_PER_CHUNK => longest,
            _ => (area_each.isqrt() as i32).max(longest / MAX_CHUNKS_ACROSS + 1),
        };
        if sprites.len() > MAX_SPRITES {
            return Ok(Self { bounds, side, contents: Vec::new() });
        }

        let chunks_across = |length: i32| (length - 1) / side + 1;
        let (columns, rows) = (chunks_across(bounds.size.width), chunks_across(bounds.size.height));
        let mut members = vec![Vec::new(); (columns * rows) as usize];
        for placed in &sprites {
            let max_bounds = placed.max_bounds(manifest);
            let from_corner = max_bounds.origin - bounds.origin;
            for row in from_corner.y / side..chunks_across(from_corner.y + max_bounds.size.height) {
                for column in
                    from_corner.x / side..chunks_across(from_corner.x + max_bounds.size.width)
                {
                    members[(row * columns + column) as usize].push(placed);
                }
            }
        }
        let scripts = Vec::from_par_iter(
            members.par_iter().map(|members| data_script(&Chunk::of(members, manifest))),
        );
        let contents =
            scripts.iter().map(|script| staging.put(script).map(|content| content.to_string()));
        Ok(Self { bounds, side, contents: contents.collect::<Result<_>>()? })
    }

    /// Yields the hash of each chunk's file.
    pub fn digests(&self) -> impl Iterator<Item = Digest> {
        self.contents.iter().filter_map(|content| Digest::from_hex(content))
    }
}

impl Placed<'_> {
    /// Returns the screen area that the sprite may cover. An animated sprite gets a margin, because
    /// later frames may be larger than the first.
    fn max_bounds(&self, manifest: &Manifest) -> ScreenRect {
        let sprite = &manifest.sprites[self.drawn.sprite];
        let is_animated = self.animation.is_some() || sprite.animation.is_some();
        self.bounds.grown(if is_animated { sprite.size.width.max(sprite.size.height) } else { 0 })
    }
}

impl<'a> Chunk<'a> {
    fn of(members: &[&Placed<'a>], manifest: &'a Manifest) -> Self {
        let mut chunk = Self::default();
        let (mut stamp_indices, mut step_indices) = (HashMap::new(), HashMap::new());
        let mut previous = [0.0; 4];
        for placed in members {
            let Placed { drawn, animation, layer, cell, .. } = **placed;
            let Drawn { sprite, anchor: [x, y], style, outline, .. } = drawn;
            let axes = style.axes.map(|axis| axis.map(f32::to_bits));
            let key = (sprite, animation.map(ptr::from_ref), axes, style.tint, outline, layer);
            let stamp = *stamp_indices.entry(key).or_insert_with(|| {
                let style = Some(style).filter(|style| *style != Style::default());
                let sprite = manifest.sprites.name(sprite);
                chunk.stamps.push(Stamp { sprite, animation, style, outline, layer });
                chunk.stamps.len() - 1
            });

            let position: [f64; 4] = [x.into(), y.into(), cell.x.into(), cell.y.into()];
            let step: Step = array::from_fn(|axis| position[axis] - previous[axis]);
            let step = *step_indices.entry(step.map(f64::to_bits)).or_insert_with(|| {
                chunk.steps.push(step);
                chunk.steps.len() - 1
            });
            chunk.placed.extend([stamp, step]);
            previous = position;
        }
        chunk
    }
}
