//! Builds a terrain's entry in the manifest.

use std::collections::BTreeMap;
use std::{iter, ptr};

use tilekiln_model::catalog::{Catalog, Slope, Terrain, WholePieces};
use tilekiln_model::terrain::{FLAT_PIXELS, Filling, Joins, TileMask, hexagon};
use tilekiln_runtime::{BlobMask, DualMask, Grid, Tiling, manifest};

use super::AtlasItem;
use super::terrain::{BakedTile, Slots};

/// Returns the manifest entry for a terrain. Each variant's name is repeated as many times as its
/// weight.
pub fn describe(
    terrain: &Terrain,
    slots: &Slots,
    catalog: &Catalog,
    grid: Grid,
) -> manifest::Terrain {
    let weighted =
        |tile: &BakedTile| iter::repeat_n(tile.frames[0].name.clone(), tile.weight as usize);
    let names = |tile| slots.get(&tile).into_iter().flatten().flat_map(weighted).collect();
    let mut entry = manifest::Terrain::default();
    entry.blob = BlobMask::ALL.map(|mask| names(TileMask::Blob(mask))).into();
    entry.dual = DualMask::ALL.map(|mask| names(TileMask::Dual(mask))).into();
    entry.pieces = grid.top.map(|top| {
        let tiles = Vec::from_iter(hexagon::tiles(top));
        let index = |bits| tiles.partition_point(|&tile| tile < hexagon::tile(top, bits)) as u16;
        let mut pieces = manifest::Pieces::default();
        pieces.by_mask = (0..=u8::MAX).map(|bits| vec![index(bits)]).collect();
        pieces.variants = tiles.into_iter().map(names).collect();
        pieces
    });
    entry.block_height = terrain.block_height;
    entry.data = terrain.settings.data.clone();
    entry.over = terrain.over.map(|beneath| catalog.terrains[beneath].name.clone());
    entry.connects =
        terrain.connects.iter().map(|&other| catalog.terrains[other].name.clone()).collect();
    entry.tiling = tiling(terrain, catalog);
    entry.thickness = thickness(terrain, slots, grid);
    entry.slopes = terrain.slopes.iter().map(|slope| slope_entry(slope, catalog)).collect();
    entry.cliff.clone_from(&terrain.cliff);
    entry.is_path = terrain.pieces().is_some_and(|pieces| pieces.set.joins == Joins::Sides);
    if grid.shows_sides()
        && !entry.is_path
        && let Some(fill) = fill_tile(slots)
    {
        entry.cliff = entry.cliff.or_else(|| own_sides(fill, grid));
        entry.is_translucent = slots[&TileMask::blob(u8::MAX)][0].is_translucent;
        entry.is_lifted = terrain.block_height > 0 && is_flat(fill, grid);
    }
    if let Some(pieces) = terrain.pieces() {
        entry.opaque =
            (terrain.is_opaque && terrain.over.is_some()).then(|| pieces.set.joins.tiling());
        let composed =
            pieces.set.slots.iter().filter(|(_, filling)| {
                matches!(filling, Filling::Composed(_) | Filling::Sectors(_))
            });
        entry.composed = composed.map(|(slot, _)| slot.to_string()).collect();
    }
    if let Some(whole) = terrain.whole_pieces() {
        entry.pieces = Some(pieces_entry(whole, catalog));
        entry.is_path = matches!(whole.joins, Joins::Sides | Joins::Overlay);
        entry.opaque = (terrain.is_opaque && terrain.over.is_some()).then_some(Tiling::Blob);
    }
    entry
}

fn pieces_entry(whole: &WholePieces, catalog: &Catalog) -> manifest::Pieces {
    let mut variants = BTreeMap::<_, Vec<_>>::new();
    for piece in &whole.pieces {
        let name = catalog.sprites[piece.frames[0]].name().to_owned();
        variants.entry(piece.at).or_default().extend(iter::repeat_n(name, piece.weight as usize));
    }
    let index_of = |at| variants.keys().position(|&key| key == at).map(|index| index as u16);
    let indices = |masks: &Option<Vec<u8>>| match masks {
        Some(masks) => masks.iter().filter_map(|&mask| index_of(Some(mask))).collect(),
        // The fallback is the piece with no mask.
        None => Vec::from_iter(index_of(None)),
    };
    let mut entry = manifest::Pieces::default();
    entry.by_mask = whole.choice.by_mask.iter().map(indices).collect();
    entry.variants = variants.into_values().collect();
    entry
}

fn slope_entry(slope: &Slope, catalog: &Catalog) -> manifest::Slope {
    let mut entry = manifest::Slope::default();
    entry.raised = slope.raised;
    entry.masks = slope.masks.iter().map(|mask| mask.bits()).collect();
    entry.sprites = vec![catalog.sprites[slope.frames[0]].name().to_owned(); slope.weight as usize];
    entry
}

/// Returns the first variant of the tile that has terrain on every side, unless that is blank.
fn fill_tile<'a>(slots: &'a Slots) -> Option<&'a AtlasItem<'a>> {
    Some(&slots.get(&TileMask::blob(u8::MAX))?.first()?.frames[0])
}

/// Returns a fill tile as the art of cliffs, if it has sides that hang below the floor.
fn own_sides(fill: &AtlasItem, grid: Grid) -> Option<manifest::Cliff> {
    let mut cliff = manifest::Cliff::default();
    cliff.sprite.clone_from(&fill.name);
    cliff.height = fill.looks[0].ink.bottom() - fill.anchoring.anchor.y - grid.half_row();
    (cliff.height > FLAT_PIXELS).then_some(cliff)
}

/// Whether a fill tile is a whole cell of ground that barely rises from the floor.
fn is_flat(fill: &AtlasItem, grid: Grid) -> bool {
    let ink = fill.looks[0].ink;
    let rise = fill.anchoring.anchor.y - grid.half_row() - ink.origin.y;
    rise.abs() <= FLAT_PIXELS.min(grid.block_px / 2) && 8 * ink.size.width >= 7 * grid.tile.width
}

/// Returns the tileset that a terrain is drawn with unless the game chooses one. Terrain that is
/// tall, or lies over tall terrain, uses the blob tileset, a tile per cell, since things stand
/// between its parts. Other terrain uses the tileset that its art is drawn for. Ground that looks
/// the same in the blob and dual-grid tilesets follows the opaque terrains over it, whose art shows
/// that ground and so is drawn in its place: it is dual-grid if any of them is.
fn tiling(terrain: &Terrain, catalog: &Catalog) -> Tiling {
    let beneath = |upper: &Terrain| upper.over.map(|lower| &catalog.terrains[lower]);
    if iter::successors(Some(terrain), |&upper| beneath(upper)).any(|layer| layer.block_height > 0)
    {
        return Tiling::Blob;
    }
    let takes_its_place = |upper: &&Terrain| {
        upper.is_opaque && beneath(upper).is_some_and(|lower| ptr::eq(lower, terrain))
    };
    terrain.made_for().unwrap_or_else(|| {
        let mut uppers = catalog.terrains.iter().filter(takes_its_place);
        if uppers.any(|upper| tiling(upper, catalog) == Tiling::Dual) {
            Tiling::Dual
        } else {
            Tiling::Blob
        }
    })
}

/// Returns how far the sides of a flat layer (a terrain over another, with no block height) hang
/// below its top face, in pixels, which affects only its draw order. Returns `None` for other
/// terrains, and if the canvas has room for sides that the art does not draw.
fn thickness(terrain: &Terrain, slots: &Slots, grid: Grid) -> Option<i32> {
    let stated = match terrain.sheets().first() {
        Some(variant) => variant.sheet.face.sides,
        None => terrain.settings.base.thickness?,
    };
    // Art up to `FLAT_PIXELS` taller than the grid's tile may be just a generously drawn diamond,
    // with no sides.
    let drawn = fill_tile(slots)?.looks[0].ink.size.height - grid.tile.height;
    let is_layer = terrain.over.is_some() && terrain.block_height == 0;
    (is_layer && stated > 0 && drawn >= stated.min(FLAT_PIXELS + 1)).then_some(stated)
}
