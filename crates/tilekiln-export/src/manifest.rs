//! Builds the manifest from the catalog (the project's sprites, terrains, animations and maps) and
//! the atlas layout, and serializes it as `manifest.json`.

use rayon::prelude::*;
use tilekiln_atlas::bake::{AtlasItem, Baked};
use tilekiln_atlas::pack::{AtlasLayout, Placement};
use tilekiln_core::error::Result;
use tilekiln_model::catalog::{self, Catalog, MapContent, Stacks};
use tilekiln_runtime::manifest::{Animation, Board, Sprite, Violation};
use tilekiln_runtime::{CellMap, Grid, Manifest, Occlusion};

/// Builds the manifest, apart from the files of its pages and maps, which are not written yet.
pub fn describe(
    catalog: &Catalog,
    baked: &Baked,
    layout: &AtlasLayout,
    grid: Option<Grid>,
) -> Result<Manifest> {
    let mut manifest = Manifest::default();
    manifest.grid = grid;
    manifest.worlds.clone_from(&catalog.worlds);
    manifest.pages.clone_from(&layout.pages);
    let placed = baked.items.par_iter().zip(&layout.placements);
    let sprites = Vec::from_par_iter(
        placed.map(|(item, placement)| (item.name.clone(), sprite(item, placement))),
    );
    manifest.sprites = sprites.into_iter().collect();
    manifest.terrains = baked.terrains.iter().cloned().collect();
    let animations = catalog.animations.iter();
    manifest.animations =
        animations.map(|source| (source.name.clone(), animation(source, catalog))).collect();
    manifest.facings =
        catalog.facing_sets.iter().map(|set| (set.name.clone(), set.facings.clone())).collect();
    for map in &catalog.maps {
        if let (MapContent::Stacks(stacks), Some(grid)) = (&map.content, grid) {
            let occlusion = map.occlusion(&manifest)?.occlusion;
            manifest
                .boards
                .insert(map.name.clone(), board(stacks, &occlusion, map.max_occlusion, grid));
        }
    }
    Ok(manifest)
}

fn sprite(item: &AtlasItem, placement: &Placement) -> Sprite {
    let mut sprite = item.manifest_entry();
    sprite.page = placement.page;
    sprite.rect = placement.rect;
    sprite.rotated = placement.rotated;
    sprite
}

fn animation(source: &catalog::Animation, catalog: &Catalog) -> Animation {
    let frames = source.frames.iter().map(|&(id, ms)| (catalog.sprites[id].name().to_owned(), ms));
    let mut animation = Animation::default();
    (animation.frames, animation.ms) = frames.unzip();
    animation.loops = source.loops;
    animation
}

/// Builds the manifest entry for a board, a map that has a stack of sprites on each cell. Its
/// violations are the cells whose occlusion depth is over `max_occlusion`, in draw order. With no
/// limit there are none.
fn board(stacks: &Stacks, occlusion: &Occlusion, max_occlusion: Option<i32>, grid: Grid) -> Board {
    let size = stacks.symbols.size();
    let violation = |cell| {
        let mut violation = Violation::default();
        (violation.cell, violation.depth) = (cell, occlusion.depths()[cell]);
        violation
    };
    let mut board = Board::default();
    board.size = size;
    board.bounds = grid.bounds(size);
    board.max_occlusion = max_occlusion;
    board.cells = CellMap::from_fn(size, |cell| stacks.legend[&stacks.symbols[cell]].clone());
    board.corner_heights.clone_from(&stacks.corner_heights);
    board.order = size.diagonals().collect();
    board.heights = occlusion.heights().clone();
    board.depth = occlusion.depths().clone();
    board.violations = occlusion.over(max_occlusion.unwrap_or(i32::MAX)).map(violation).collect();
    board
}

pub fn to_json(manifest: &Manifest) -> Vec<u8> {
    let mut json = serde_json::to_vec(manifest).expect("a manifest's keys are all text");
    json.push(b'\n');
    json
}
