//! What a map or a board draws, cut into squares of the screen. The preview loads those in view.

use std::collections::HashMap;
use std::ptr;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::store::Staging;
use tilekiln_runtime::manifest::Animation;
use tilekiln_runtime::{Cell, Manifest, ScreenRect, SpriteId, Style};

use crate::page::data_script;

/// About this many sprites are in a chunk.
const SPRITES_PER_CHUNK: usize = 4096;
const MOST_CHUNKS_ACROSS: i32 = 64;
/// A scene with more has no chunks: they would take longer to write than all else.
const MOST_SPRITES: usize = 1 << 22;

/// One sprite of a scene.
pub struct Placed<'a> {
    pub sprite: SpriteId,
    /// What it plays in place of that sprite.
    pub animation: Option<&'a Animation>,
    pub style: Style,
    /// The place of its layer.
    pub layer: usize,
    /// Where its anchor is on the screen.
    pub anchor: [f32; 2],
    pub bounds: ScreenRect,
    pub cell: Cell,
}

#[derive(Serialize, Deserialize)]
pub struct Chunks {
    pub bounds: ScreenRect,
    side: i32,
    /// The content of each one's file, row by row. Empty if the scene is too large.
    pub contents: Vec<String>,
}

/// A chunk's file.
#[derive(Default, Serialize)]
struct Chunk<'a> {
    stamps: Vec<Stamp<'a>>,
    /// Back to front: a stamp's place, the anchor and the cell.
    placed: Vec<(usize, f32, f32, i32, i32)>,
}

/// All of a placed sprite but its place.
#[derive(Serialize)]
struct Stamp<'a> {
    sprite: &'a str,
    animation: Option<&'a Animation>,
    style: Option<Style>,
    layer: usize,
}

impl Chunks {
    /// `sprites` come back to front, and `floor` is what is shown if there are none.
    pub fn write<'a>(
        sprites: impl Iterator<Item = Placed<'a>>,
        floor: ScreenRect,
        manifest: &Manifest,
        staging: &Staging,
    ) -> Result<Self> {
        let sprites = Vec::from_iter(
            sprites.filter(|placed| !placed.bounds.is_empty()).take(MOST_SPRITES + 1),
        );
        let bounds = sprites
            .iter()
            .map(|placed| placed.reach(manifest))
            .reduce(ScreenRect::union)
            .unwrap_or(floor);
        let longest = bounds.size.width.max(bounds.size.height).max(1);
        let area_each = bounds.size.area() / sprites.len().div_ceil(SPRITES_PER_CHUNK).max(1);
        let side = match sprites.len() {
            ..=SPRITES_PER_CHUNK => longest,
            _ => (area_each.isqrt() as i32).max(longest / MOST_CHUNKS_ACROSS + 1),
        };
        if sprites.len() > MOST_SPRITES {
            return Ok(Self { bounds, side, contents: Vec::new() });
        }

        let across = |length: i32| (length - 1) / side + 1;
        let (columns, rows) = (across(bounds.size.width), across(bounds.size.height));
        let mut members = vec![Vec::new(); (columns * rows) as usize];
        for placed in &sprites {
            let reach = placed.reach(manifest);
            let from_corner = reach.origin - bounds.origin;
            for row in from_corner.y / side..across(from_corner.y + reach.size.height) {
                for column in from_corner.x / side..across(from_corner.x + reach.size.width) {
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

    pub fn digests(&self) -> impl Iterator<Item = Digest> {
        self.contents.iter().filter_map(|content| Digest::from_hex(content))
    }
}

impl Placed<'_> {
    /// Later frames may be larger than the first.
    fn reach(&self, manifest: &Manifest) -> ScreenRect {
        let sprite = &manifest.sprites[self.sprite];
        let moves = self.animation.is_some() || sprite.animation.is_some();
        self.bounds.grown(if moves { sprite.size.width.max(sprite.size.height) } else { 0 })
    }
}

impl<'a> Chunk<'a> {
    fn of(members: &[&Placed<'a>], manifest: &'a Manifest) -> Self {
        let (mut chunk, mut places) = (Self::default(), HashMap::new());
        for &&Placed { sprite, animation, style, layer, anchor: [x, y], cell, .. } in members {
            let axes = style.axes.map(|axis| axis.map(f32::to_bits));
            let key = (sprite, animation.map(ptr::from_ref), axes, style.tint, layer);
            let stamp = *places.entry(key).or_insert_with(|| {
                let style = Some(style).filter(|style| *style != Style::default());
                chunk.stamps.push(Stamp {
                    sprite: manifest.sprites.name(sprite),
                    animation,
                    style,
                    layer,
                });
                chunk.stamps.len() - 1
            });
            chunk.placed.push((stamp, x, y, cell.x, cell.y));
        }
        chunk
    }
}
