//! The input of the rules. Everything that needs pixels or a file is computed here, so that no rule
//! can fail.
//!
//! The catalog is all of the project's imported art and maps. An artwork is a sprite or a terrain's
//! sheet, and its drawings are its original picture and the themes' replacements for it. An
//! inspection is everything that was measured on one artwork.

use std::mem;

use rayon::prelude::*;
use tilekiln_core::diagnostic::{Diagnostic, FlawedTileId, InspectionId, Subject};
use tilekiln_core::error::Result;
use tilekiln_core::store::Store;
use tilekiln_model::catalog::{Catalog, Id, Map, Sprite};
use tilekiln_model::config::Settings;
use tilekiln_model::lock::Lock;

use crate::map_analysis::{self, MapAnalysis};
use crate::slope_analysis::{self, WrongSlope};
use crate::subject::About;
use crate::{BaseAnalysis, FlawedTile, Inspection, Role, acceptance, tokens, wide_art};

/// The catalog, the settings and everything that was measured for the rules.
pub struct CheckContext<'a> {
    pub settings: &'a Settings,
    pub catalog: &'a Catalog,
    /// The lock file, which records where accepted art stands. `None` until some art is accepted.
    pub lock: Option<&'a Lock>,
    /// An inspection of each artwork, sorted by file. Flipped and resized copies have none, because their source
    /// sprites are checked instead.
    pub inspections: Vec<Inspection<'a>>,
    /// The id of each sprite's inspection, by sprite index. `None` for a copy.
    inspection_ids: Vec<Option<InspectionId>>,
    /// The flawed tiles of all terrains, each with the inspection of the sheet or the sprite that
    /// it is drawn on.
    pub(crate) flawed_tiles: Vec<(FlawedTile<'a>, Option<InspectionId>)>,
    /// The maps that limit occlusion or overlaps, each with its measurements.
    pub(crate) maps: Vec<(&'a Map, MapAnalysis)>,
    /// The pictures that are not the slopes that the settings say.
    pub wrong_slopes: Vec<WrongSlope<'a>>,
    /// The palette's tokens (named sets of colours) that no pixel uses.
    pub(crate) unused_tokens: Vec<&'a str>,
    /// The diagnostics of the import and resolve stages.
    pub earlier_diagnostics: &'a [Diagnostic],
}

impl<'a> CheckContext<'a> {
    /// Measures the catalog's art and maps, and compares the art with the lock.
    pub fn gather(
        catalog: &'a Catalog,
        earlier_diagnostics: &'a [Diagnostic],
        settings: &'a Settings,
        lock: &'a Lock,
        store: &Store,
    ) -> Result<Self> {
        let (mut inspections, inspection_ids) = inspect_all(catalog, settings, store)?;
        // Sets `likely_footprint` on sprites that seem to cover more cells than they declare.
        wide_art::find_footprints(&mut inspections);
        // A picture that could not be read may use any token.
        let unused_tokens = if earlier_diagnostics.iter().any(Diagnostic::is_for_lost_picture) {
            Vec::new()
        } else {
            tokens::unused(catalog, &settings.palette, store)?
        };
        let mut context = Self {
            settings,
            catalog,
            // A lock that holds only export ids has no art to compare with.
            lock: lock.has_accepted_art().then_some(lock),
            flawed_tiles: collect_flawed_tiles(&mut inspections, catalog, store)?,
            inspections,
            inspection_ids,
            maps: map_analysis::analyse(catalog, settings.grid, store)?,
            wrong_slopes: slope_analysis::analyse(catalog, settings.grid, store)?,
            unused_tokens,
            earlier_diagnostics,
        };
        if let Some(lock) = context.lock {
            context.compare_with(lock, store)?;
        }
        Ok(context)
    }

    /// Compares each picture with its lock entry, if any, and stores the result in its inspection.
    pub fn compare_with(&mut self, lock: &'a Lock, store: &Store) -> Result<()> {
        let grid = self.settings.grid;
        let pictures =
            self.inspections.par_iter().map(|inspection| inspection.pictures(grid)).collect();
        let comparisons = acceptance::compare(pictures, lock, store)?;
        for (inspection, comparisons) in self.inspections.iter_mut().zip(comparisons) {
            inspection.comparisons = comparisons;
        }
        Ok(())
    }

    /// A sprite's inspection, or `None` for a flipped or resized copy.
    pub fn inspection_of(&self, sprite: Id<Sprite>) -> Option<&Inspection<'a>> {
        Some(&self.inspections[self.inspection_ids[sprite.index()]?.0])
    }

    /// Runs a rule on each artwork. Diagnostics point at the artwork's original drawing, and carry
    /// its waivers.
    pub(crate) fn check_artworks(
        &self,
        rule: impl Fn(&Inspection) -> Option<Diagnostic>,
    ) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();
        for inspection in &self.inspections {
            if let Some(diagnostic) = rule(inspection) {
                diagnostics.push(diagnostic.about(inspection, &inspection.artwork.original));
            }
        }
        diagnostics
    }

    /// Runs a rule on each original drawing that is expected to have a base (the diamond it stands
    /// on), whether or not one was found. A blank drawing that may be blank is skipped.
    pub(crate) fn check_bases(
        &self,
        rule: impl Fn(&BaseAnalysis) -> Option<Diagnostic>,
    ) -> Vec<Diagnostic> {
        self.check_artworks(|inspection| rule(inspection.base()?))
    }

    /// Like [`CheckContext::check_bases`], for a rule about the canvas. Each theme's replacement
    /// whose canvas has the original's size gets the diagnostic too.
    pub(crate) fn check_canvases(
        &self,
        rule: impl Fn(&BaseAnalysis) -> Option<Diagnostic>,
    ) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();
        for inspection in &self.inspections {
            let Some(diagnostic) = inspection.base().and_then(&rule) else { continue };
            for drawing in inspection.artwork.usable_drawings() {
                diagnostics.push(diagnostic.clone().about(inspection, drawing));
            }
        }
        diagnostics
    }

    /// Runs a rule on each flawed tile of each terrain.
    pub(crate) fn check_tiles(
        &self,
        rule: impl Fn(&FlawedTile) -> Option<Diagnostic>,
    ) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();
        for (index, (tile, _)) in self.flawed_tiles.iter().enumerate() {
            let Some(diagnostic) = rule(tile) else { continue };
            // A rule can be waived for the sprite that a tile is drawn on, or for the terrain that
            // uses it.
            let mut allow = tile.artwork.settings.allow.clone();
            if tile.terrain.pieces().is_some() {
                allow.extend(&tile.terrain.settings.allow);
            }
            diagnostics.push(
                diagnostic
                    .at(tile.drawing.origin.clone(), &allow)
                    .showing(Subject::Tile(FlawedTileId(index))),
            );
        }
        diagnostics
    }
}

/// Inspects each drawn sprite and each terrain's sheets. Also returns the id of each sprite's
/// inspection, by sprite index.
fn inspect_all<'a>(
    catalog: &'a Catalog,
    settings: &Settings,
    store: &Store,
) -> Result<(Vec<Inspection<'a>>, Vec<Option<InspectionId>>)> {
    let mut artworks = Vec::with_capacity(catalog.sprites.len());
    for (id, sprite) in catalog.sprites.with_ids().filter(|(_, sprite)| !sprite.is_copy) {
        artworks.push((&sprite.artwork, Role::Sprite(sprite), Some(id)));
    }
    for terrain in catalog.terrains.iter() {
        for variant in terrain.sheets() {
            artworks.push((&variant.artwork, Role::Sheet(terrain, &variant.sheet), None));
        }
    }
    artworks.sort_by_key(|(artwork, ..)| artwork.origin().place());

    let mut inspection_ids = vec![None; catalog.sprites.len()];
    for (index, (.., sprite)) in artworks.iter().enumerate() {
        if let Some(sprite) = sprite {
            inspection_ids[sprite.index()] = Some(InspectionId(index));
        }
    }
    let inspections = artworks.into_par_iter().enumerate().map(|(index, (artwork, role, _))| {
        Inspection::new(InspectionId(index), artwork, role, settings, store)
    });
    Ok((inspections.collect::<Result<_>>()?, inspection_ids))
}

/// Moves the flawed tiles out of the sheets' inspections, and adds the flawed tiles of terrains
/// that are made of pieces (separate sprites).
fn collect_flawed_tiles<'a>(
    inspections: &mut [Inspection<'a>],
    catalog: &'a Catalog,
    store: &Store,
) -> Result<Vec<(FlawedTile<'a>, Option<InspectionId>)>> {
    let mut flawed = Vec::new();
    for sheet in &mut *inspections {
        flawed.extend(
            mem::take(&mut sheet.flawed_tiles).into_iter().map(|tile| (tile, Some(sheet.id))),
        );
    }
    // Borrowed pieces are checked with the terrain that owns them. The edges that are compared are
    // those of four-sided cells.
    let by_terrain = catalog.terrains.par_iter().map(|terrain| match terrain.pieces() {
        Some(pieces) if !pieces.is_borrowed && !pieces.set.is_hexagonal() => {
            FlawedTile::among_pieces(terrain, pieces, store)
        }
        _ => Ok(Vec::new()),
    });
    for piece in by_terrain.collect::<Result<Vec<_>>>()?.into_iter().flatten() {
        let sprite = inspections.iter().find(|sprite| sprite.artwork.name == piece.artwork.name);
        flawed.push((piece, sprite.map(|sprite| sprite.id)));
    }
    Ok(flawed)
}
