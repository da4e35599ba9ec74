//! `ground-gap`: a ground tile on a square grid does not cover its cell exactly.

use std::collections::{HashMap, HashSet};

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::picture::Measurements;
use tilekiln_model::catalog::{Terrain, TerrainArt};
use tilekiln_model::terrain::{Joins, SheetLayout};
use tilekiln_runtime::{CanvasRect, Grid, Offset};

use crate::inspection::Role;
use crate::subject::About;
use crate::{CheckContext, Inspection};

/// An edge that is further from the cell's than this many pixels is taken to be meant.
const MAX_SLIP: i32 = 2;
/// The fewest tiles that make a folder or a sheet one of ground.
const MIN_GROUND_TILES: usize = 4;

pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    let Some(grid) = context.settings.grid.filter(|grid| grid.fills_tile()) else {
        return Vec::new();
    };
    let plain_ground: HashSet<&str> =
        context.catalog.terrains.iter().flat_map(plain_pieces).collect();
    let drawn = || context.inspections.iter().filter(|inspection| !inspection.is_blank_cell());

    // For each folder or sheet, how many sprites it has, and how many of them cover their cells exactly.
    let mut counts = HashMap::<&str, (usize, usize)>::new();
    for inspection in drawn() {
        let (all, exact) = counts.entry(folder(inspection)).or_default();
        let art = &inspection.artwork.original.measurements;
        *all += 1;
        *exact += usize::from(art.fills_canvas && art.canvas == grid.tile);
    }

    let mut diagnostics = Vec::new();
    for inspection in drawn() {
        let (all, exact) = counts[folder(inspection)];
        let (is_ground, cell) = match inspection.role {
            Role::Sheet(terrain, sheet) => (
                sheet.layout == SheetLayout::Single && terrain.over.is_none(),
                CanvasRect::of_size(grid.tile),
            ),
            Role::Sprite(sprite) => {
                let is_among_ground = exact >= MIN_GROUND_TILES && 5 * exact >= 4 * all;
                let corner = sprite.anchoring(Some(grid)).anchor
                    - Offset::new(grid.tile.width / 2, grid.half_row());
                (
                    is_among_ground || plain_ground.contains(sprite.name()),
                    CanvasRect::new(corner, grid.tile),
                )
            }
        };
        if !is_ground {
            continue;
        }
        for drawing in inspection.artwork.usable_drawings() {
            let found =
                opaque_rectangle(&drawing.measurements).and_then(|art| describe(art, cell, grid));
            diagnostics.extend(found.map(|diagnostic| diagnostic.about(inspection, drawing)));
        }
    }
    diagnostics
}

/// The names of a terrain's pieces, if it is plain ground with nothing beneath it.
fn plain_pieces(terrain: &Terrain) -> Vec<&str> {
    match &terrain.art {
        TerrainArt::Pieces(own)
            if own.set.joins == Joins::None && terrain.over.is_none() && !own.is_borrowed =>
        {
            own.pieces
                .iter()
                .flat_map(|piece| &piece.frames)
                .map(|art| &*art.artwork.name)
                .collect()
        }
        _ => Vec::new(),
    }
}

fn folder<'a>(inspection: &Inspection<'a>) -> &'a str {
    inspection.artwork.name.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The bounds of the art, if it has a straight and opaque lower edge from one end to the other, and
/// nothing soft above it.
fn opaque_rectangle(art: &Measurements) -> Option<CanvasRect> {
    let level = art.underside().filter(|point| point.y == art.core.bottom()).count();
    let is_rectangle = level == art.core.size.width as usize && art.top == Some(art.core.origin.y);
    is_rectangle.then_some(art.core)
}

fn describe(art: CanvasRect, cell: CanvasRect, grid: Grid) -> Option<Diagnostic> {
    let gaps = [
        ("left", art.origin.x - cell.origin.x),
        ("top", art.origin.y - cell.origin.y),
        ("right", cell.right() - art.right()),
        ("bottom", cell.bottom() - art.bottom()),
    ];
    if art == cell || gaps.iter().any(|(_, gap)| gap.abs() > MAX_SLIP) {
        return None;
    }
    let (message, help) = match gaps.into_iter().find(|&(_, gap)| gap > 0) {
        Some((side, gap)) => (
            format!("this ground tile leaves a gap of {gap} px at the {side} of its cell"),
            "draw it up to each edge of the cell",
        ),
        None => (
            format!("this ground tile is {} px, and a cell is {} px", art.size, grid.tile),
            "crop it to the size of a cell",
        ),
    };
    Some(Diagnostic::new(Rule::GroundGap, message, help))
}
