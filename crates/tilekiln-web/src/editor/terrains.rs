//! Describes the terrains that are made of pieces, for the editor's terrain builder.

use std::collections::BTreeMap;

use serde::Serialize;
use tilekiln_core::names::case_folded;
use tilekiln_model::catalog::{Catalog, Terrain};
use tilekiln_model::config::{Glob, GlobSet, Settings, TerrainSettings};
use tilekiln_model::terrain::{Filling, Joins, SheetLayout, TileMask};
use tilekiln_runtime::{Direction, Grid};

#[derive(Serialize)]
pub struct PieceTerrains<'a> {
    /// For each way of joining, the directions that a piece may name on this grid.
    directions: BTreeMap<&'static str, Vec<Direction>>,
    /// The layouts in which a whole terrain may be drawn on one sheet.
    layouts: Vec<&'static str>,
    /// For each glob of a `pieces` or a `slopes` table, the sprites and animations that it matches.
    matches: BTreeMap<&'a str, Vec<&'a str>>,
    /// The slots of each terrain whose tiles are cut from its pieces.
    slots: BTreeMap<&'a str, Vec<Slot>>,
}

/// One arrangement of neighbours that a terrain needs a tile for.
#[derive(Serialize)]
struct Slot {
    /// The directions in which the terrain continues, as the settings write them.
    at: String,
    state: SlotState,
    /// The name of the tile that shows the slot.
    tile: String,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum SlotState {
    Drawn,
    Composed,
    Fallback,
    Missing,
}

impl<'a> PieceTerrains<'a> {
    /// Returns `None` if the project has no grid, and so no terrains.
    pub fn of(catalog: &'a Catalog, settings: &'a Settings) -> Option<Self> {
        let grid = settings.grid?;
        let ways = [Joins::Sides, Joins::Corners, Joins::Blob, Joins::Overlay, Joins::None];
        let directions = ways.map(|joins| {
            (
                joins.name(),
                joins.directions_on(grid).into_iter().map(|(direction, _)| direction).collect(),
            )
        });
        let built = catalog.terrains_by_name();
        let slots =
            settings.terrains.iter().filter(|terrain| !terrain.joins.keeps_pieces_whole(grid));
        let slots = slots.map(|terrain| {
            (&*terrain.name, slots_of(terrain, built.get(&*terrain.name).copied(), grid))
        });
        let layouts = SheetLayout::ALL
            .into_iter()
            .filter(|layout| layout.fits(grid))
            .map(SheetLayout::name)
            .collect();
        Some(Self {
            layouts,
            directions: directions.into(),
            matches: matches(catalog, settings),
            slots: slots.collect(),
        })
    }
}

fn matches<'a>(catalog: &'a Catalog, settings: &'a Settings) -> BTreeMap<&'a str, Vec<&'a str>> {
    let pieces =
        settings.terrains.iter().flat_map(|terrain| &terrain.pieces).map(|piece| &piece.glob);
    let slopes = settings.hills.iter().flat_map(|hills| &hills.slopes).map(|slope| &slope.glob);
    let globs: Vec<&Glob> = pieces.chain(slopes).collect();
    let mut matches = BTreeMap::<_, Vec<_>>::new();
    if globs.is_empty() {
        return matches;
    }
    let set = GlobSet::new(globs.clone());
    let animations = catalog.animations.iter().map(|animation| &*animation.name);
    for name in animations.chain(catalog.sprites.iter().map(|sprite| sprite.name())) {
        for index in set.matching(&case_folded(name)) {
            matches.entry(&*globs[index].typed).or_default().push(name);
        }
    }
    matches
}

/// `built` is `None` if the terrain has no piece yet.
fn slots_of(settings: &TerrainSettings, built: Option<&Terrain>, grid: Grid) -> Vec<Slot> {
    let fillings = built.and_then(Terrain::pieces).map(|pieces| &pieces.set.slots);
    let mut slots = Vec::new();
    for slot in settings.joins.slots_on(grid) {
        let state = match fillings.and_then(|fillings| fillings.get(&slot)) {
            Some(Filling::Drawn(_)) => SlotState::Drawn,
            Some(Filling::Composed(_) | Filling::Sectors(_)) => SlotState::Composed,
            Some(Filling::Fallback(_)) => SlotState::Fallback,
            // The tile that has the terrain in no corner may be left out.
            None if slot == TileMask::dual(0) => continue,
            None => SlotState::Missing,
        };
        let tile = built.map(|terrain| terrain.tile_name(slot, 0)).unwrap_or_default();
        slots.push(Slot { at: settings.joins.words(slot), state, tile });
    }
    slots
}
