//! `manifest.json`.

use rayon::prelude::*;
use tilekiln_runtime::manifest::{Animation, Board, Sprite, Violation};
use tilekiln_runtime::{CellMap, Corner, Footprint, Grid, GroundBox, Manifest, Position};

use crate::bake::{AtlasItem, Source};
use crate::config::ArtSettings;
use crate::model::{self, Catalog};
use crate::pack::{AtlasLayout, Placement};
use crate::terrain::TileMask;

/// All of the manifest but its terrains and themes.
pub fn describe(
    catalog: &Catalog,
    items: &[AtlasItem],
    layout: &AtlasLayout,
    grid: Option<Grid>,
) -> Manifest {
    let mut manifest = Manifest::default();
    manifest.grid = grid;
    manifest.pages.clone_from(&layout.pages);
    let placed = items.par_iter().zip(&layout.placements);
    let sprites =
        Vec::from_par_iter(placed.map(|(item, at)| (item.name.clone(), sprite(item, at))));
    manifest.sprites = sprites.into_iter().collect();
    let animations = catalog.animations.iter();
    manifest.animations =
        animations.map(|one| (one.name.clone(), animation(one, catalog))).collect();
    manifest.facings =
        catalog.facing_sets.iter().map(|set| (set.name.clone(), set.facings.clone())).collect();
    if let Some(grid) = grid {
        let boards = catalog.boards.iter();
        manifest.boards = boards.map(|one| (one.name.clone(), board(one, catalog, grid))).collect();
    }
    manifest
}

fn sprite(item: &AtlasItem, placement: &Placement) -> Sprite {
    let mut sprite = Sprite::default();
    sprite.page = placement.page;
    sprite.rect = placement.rect;
    sprite.rotated = placement.rotated;
    sprite.size = item.canvas;
    sprite.offset = item.region.origin;
    sprite.anchor = item.anchoring.anchor;
    sprite.footprint = item.settings().base.footprint;
    sprite.block_height = item.anchoring.block_height;
    sprite.hides.clone_from(&item.hides);
    sprite.nine_slice = item.nine_slice;
    sprite.animation.clone_from(&item.animation);
    if let Source::Whole(artwork) = item.source {
        let ArtSettings { base, data, .. } = &*artwork.settings;
        sprite.height_px = base.height_px;
        sprite.side = base.side;
        sprite.ground = base.ground_taken();
        sprite.box_height = item.anchoring.box_height;
        sprite.data = data.clone();
    }
    if let Source::Tile { tile: tile @ TileMask::Dual(_), .. } = item.source {
        sprite.ground = filled_quarters(tile).filter(|_| sprite.block_height > 0);
    }
    sprite
}

/// The ground that a display tile's terrain takes, unless that is all or none of it.
fn filled_quarters(tile: TileMask) -> Option<GroundBox> {
    let half = Position::UNIT / 2;
    let filled = Corner::new(0, 0).cells().into_iter().filter(|&cell| tile.holds(cell));
    let boxes = filled
        .map(|cell| [cell.x + 1, cell.y + 1, cell.x + 2, cell.y + 2].map(|halves| halves * half));
    let ground = boxes
        .reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])?
        .into();
    (ground != Footprint::ONE.into()).then_some(ground)
}

fn animation(source: &model::Animation, catalog: &Catalog) -> Animation {
    let frames = source.frames.iter().map(|&(id, ms)| (catalog.sprites[id].name().to_owned(), ms));
    let mut animation = Animation::default();
    (animation.frames, animation.ms) = frames.unzip();
    animation.loops = source.loops;
    animation
}

fn board(source: &model::Board, catalog: &Catalog, grid: Grid) -> Board {
    let (size, occlusion) = (source.symbols.size(), &source.occlusion);
    let names_on = |cell| {
        let stack = source.legend[&source.symbols[cell]].iter();
        stack.map(|&occupant| catalog.name_of(occupant).to_owned()).collect()
    };
    let violation = |cell| {
        let mut violation = Violation::default();
        (violation.cell, violation.depth) = (cell, occlusion.depths()[cell]);
        violation
    };
    let mut board = Board::default();
    board.size = size;
    board.bounds = grid.bounds(size);
    board.max_occlusion = source.max_occlusion;
    board.cells = CellMap::from_fn(size, names_on);
    board.order = size.diagonals().collect();
    board.heights = occlusion.heights().clone();
    board.depth = occlusion.depths().clone();
    board.violations =
        occlusion.over(source.max_occlusion.unwrap_or(i32::MAX)).map(violation).collect();
    board
}

pub fn to_json(manifest: &Manifest) -> Vec<u8> {
    let mut json = serde_json::to_vec(manifest).expect("a manifest's keys are all text");
    json.push(b'\n');
    json
}
