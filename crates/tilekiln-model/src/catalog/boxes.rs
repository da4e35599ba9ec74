//! Builds the manifest entries that give the space that each sprite and tile occupies on a map.
//!
//! The checks on maps and the manifest that the game loads both use these entries, so a check
//! measures the same box as the game.

use std::collections::HashSet;

use tilekiln_runtime::{Corner, Footprint, Grid, GroundBox, Manifest, Position, manifest};

use super::{Catalog, Sprite, TileSource};
use crate::base::Anchoring;
use crate::terrain::TileMask;

impl Catalog {
    /// Returns a manifest without atlas pages. It has every terrain, but only the sprites and tiles
    /// in `names`. A terrain's entry has only its height.
    pub fn boxes(&self, names: &HashSet<&str>, grid: Grid) -> Manifest {
        let mut sprites = Vec::new();
        for sprite in self.sprites.iter().filter(|sprite| names.contains(sprite.name())) {
            let mut entry = sprite.manifest_entry(sprite.anchoring(Some(grid)));
            let ink = sprite.artwork.original.measurements.ink;
            (entry.offset, entry.rect.size) = (ink.origin, ink.size);
            sprites.push((sprite.name().to_owned(), entry));
        }
        let mut terrains = Vec::new();
        for terrain in self.terrains.iter() {
            for tile in terrain.tiles() {
                for variant in terrain.variants(tile) {
                    if names.contains(&*variant.name) {
                        let mut entry = variant.frames[0].manifest_entry(tile);
                        entry.rect.size = entry.size;
                        sprites.push((variant.name, entry));
                    }
                }
            }
            let mut entry = manifest::Terrain::default();
            entry.block_height = terrain.block_height;
            terrains.push((terrain.name.clone(), entry));
        }

        let mut manifest = Manifest::default();
        manifest.grid = Some(grid);
        manifest.sprites = sprites.into_iter().collect();
        manifest.terrains = terrains.into_iter().collect();
        manifest
    }
}

impl Sprite {
    /// Returns the sprite's manifest entry, without its position on a page. `anchoring` is the
    /// result of [`Sprite::anchoring`], which most callers already have.
    pub fn manifest_entry(&self, anchoring: Anchoring) -> manifest::Sprite {
        let settings = &self.artwork.settings;
        let mut entry = manifest::Sprite::default();
        entry.size = self.artwork.canvas();
        entry.anchor = anchoring.anchor;
        entry.footprint = settings.base.footprint;
        entry.block_height = anchoring.block_height;
        entry.height_px = settings.base.height_px;
        entry.side = settings.base.side;
        // From the `box` key, or a thin strip along a wall's `side`. `None` is the whole footprint.
        entry.ground = settings.base.ground_taken();
        entry.box_height = anchoring.box_height;
        entry.nine_slice = self.nine_slice;
        entry.slope = self.slope;
        entry.when_turned = settings.when_turned;
        entry.data = settings.data.clone();
        entry
    }
}

impl TileSource<'_> {
    /// Returns the manifest entry of a tile from this source, without its position on a page. A
    /// raised dual-grid tile occupies only the box around the quarters that its terrain fills.
    pub fn manifest_entry(self, tile: TileMask) -> manifest::Sprite {
        let mut entry = manifest::Sprite::default();
        (entry.size, entry.anchor) = self.canvas(tile);
        entry.footprint = self.settings().base.footprint;
        entry.block_height = self.block_height();
        if matches!(tile, TileMask::Dual(_)) && entry.block_height > 0 {
            entry.ground = filled_quarters(tile);
        }
        entry
    }
}

/// Returns the bounding box of the quarters of a dual-grid tile that its terrain fills, or `None`
/// if there are none or the box is the whole tile. Such a tile is centred where four cells meet,
/// and has one quarter on each.
fn filled_quarters(tile: TileMask) -> Option<GroundBox> {
    let half = Position::UNIT / 2;
    let filled = Corner::new(0, 0).cells().into_iter().filter(|&cell| tile.holds(cell));
    // The four cells have x and y of -1 or 0, so each gives one quarter of the tile.
    let boxes = filled
        .map(|cell| [cell.x + 1, cell.y + 1, cell.x + 2, cell.y + 2].map(|halves| halves * half));
    let ground = boxes
        .reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])?
        .into();
    (ground != Footprint::ONE.into()).then_some(ground)
}
