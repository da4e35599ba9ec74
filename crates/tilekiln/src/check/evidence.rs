//! All that the rules look at. Whatever needs pixels is worked out here, so no rule can fail.

use rayon::prelude::*;

use super::flawed_tiles::FlawedTile;
use super::violation::{Complaint, Sight, Subject, Violation};
use super::{BaseAnalysis, Inspection, Role, acceptance, tokens, wide_art};
use crate::config::Settings;
use crate::error::Result;
use crate::finding::Rule;
use crate::lock::Lock;
use crate::model::{Animation, Arena, Artwork, Board, Catalog, Id, Problem, ProblemKind};
use crate::model::{FacingSet, Map, Sprite, Terrain};
use crate::store::Store;

pub struct Evidence<'a> {
    pub settings: &'a Settings,
    /// `None` until some art has been accepted.
    pub lock: Option<&'a Lock>,
    /// One for each artwork, in order of their files.
    pub inspections: Vec<Inspection<'a>>,
    /// For each sprite of the catalog, the place of its inspection.
    places: Vec<Option<usize>>,
    pub sprites: &'a Arena<Sprite>,
    /// These are not inspected: the sprites that they are made from are.
    pub mirror_images: Vec<&'a Artwork>,
    pub animations: &'a [Animation],
    pub facing_sets: &'a [FacingSet],
    pub terrains: &'a [Terrain],
    /// Those of sheets are in their inspections.
    flawed_pieces: Vec<FlawedTile<'a>>,
    pub boards: &'a [Board],
    pub maps: &'a [Map],
    pub problems: Vec<Problem>,
    /// Those of the palette's tokens that no pixel has.
    pub unused_tokens: Vec<&'a str>,
}

impl<'a> Evidence<'a> {
    pub fn gather(
        catalog: &'a Catalog,
        problems: Vec<Problem>,
        settings: &'a Settings,
        lock: &'a Lock,
        store: &Store,
    ) -> Result<Self> {
        // A lock that holds only ids guards nothing.
        let lock = lock.has_accepted_art().then_some(lock);
        let (mirror_images, drawn): (Vec<_>, Vec<_>) =
            catalog.sprites.with_ids().partition(|(_, sprite)| sprite.is_mirror_image);
        let sprites =
            drawn.into_iter().map(|(id, sprite)| (&sprite.artwork, Role::Sprite(sprite), Some(id)));
        let sheets = catalog.terrains.iter().flat_map(|terrain| {
            let variants = terrain.sheets().iter();
            variants
                .map(move |variant| (&variant.artwork, Role::Sheet(terrain, &variant.sheet), None))
        });
        let mut artworks = Vec::from_iter(sprites.chain(sheets));
        artworks.sort_by_key(|(artwork, ..)| artwork.origin().place());
        let mut places = vec![None; catalog.sprites.len()];
        for (place, (.., id)) in artworks.iter().enumerate() {
            if let Some(id) = id {
                places[id.index()] = Some(place);
            }
        }

        let inspect = |(artwork, role, _)| Inspection::new(artwork, role, settings, store);
        let mut inspections: Vec<_> =
            artworks.into_par_iter().map(inspect).collect::<Result<_>>()?;
        wide_art::find_footprints(&mut inspections);

        let own_pieces = |terrain: &'a Terrain| {
            Some((terrain, terrain.pieces().filter(|pieces| !pieces.is_borrowed)?))
        };
        let flawed = catalog.terrains.par_iter().filter_map(own_pieces);
        let flawed =
            flawed.map(|(terrain, pieces)| FlawedTile::among_pieces(terrain, pieces, store));
        // A token may well be in a picture that could not be read.
        let has_all_art = problems.iter().all(|problem| problem.lost_picture().is_none());
        let mut evidence = Self {
            settings,
            lock,
            inspections,
            places,
            sprites: &catalog.sprites,
            mirror_images: mirror_images.into_iter().map(|(_, sprite)| &sprite.artwork).collect(),
            animations: &catalog.animations,
            facing_sets: &catalog.facing_sets,
            terrains: &catalog.terrains,
            flawed_pieces: flawed.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect(),
            boards: &catalog.boards,
            maps: &catalog.maps,
            problems,
            unused_tokens: match has_all_art {
                true => tokens::unused(catalog, &settings.palette, store)?,
                false => Vec::new(),
            },
        };
        if let Some(lock) = lock {
            evidence.compare_with(lock, store)?;
        }
        Ok(evidence)
    }

    /// Holds each picture against the line that a lock has for it, if any.
    pub fn compare_with(&mut self, lock: &'a Lock, store: &Store) -> Result<()> {
        let grid = self.settings.grid;
        let pictures = self.inspections.par_iter().map(|one| one.pictures(grid)).collect();
        let comparisons = acceptance::compare(pictures, lock, store)?;
        for (inspection, comparisons) in self.inspections.iter_mut().zip(comparisons) {
            inspection.comparisons = comparisons;
        }
        Ok(())
    }

    /// `None` for a mirror image.
    pub fn inspection_of(&self, sprite: Id<Sprite>) -> Option<&Inspection<'a>> {
        let place = self.places.get(sprite.index()).copied().flatten()?;
        Some(&self.inspections[place])
    }

    /// For a rule that judges each artwork's original.
    pub(super) fn judge_artworks(
        &self,
        judge: impl Fn(&Inspection) -> Option<Complaint>,
    ) -> Vec<Violation<'_>> {
        let mut violations = Vec::new();
        for inspection in &self.inspections {
            let original = &inspection.artwork.original;
            violations.extend(judge(inspection).map(|found| found.about(inspection, original)));
        }
        violations
    }

    /// For a rule that judges each original's base.
    pub(super) fn judge_bases(
        &self,
        judge: impl Fn(&BaseAnalysis) -> Option<Complaint>,
    ) -> Vec<Violation<'_>> {
        self.judge_artworks(|inspection| judge(inspection.base()?))
    }

    /// For a rule that judges a canvas, which an original shares with its replacements.
    pub(super) fn judge_canvases(
        &self,
        judge: impl Fn(&BaseAnalysis) -> Option<Complaint>,
    ) -> Vec<Violation<'_>> {
        let mut violations = Vec::new();
        for inspection in &self.inspections {
            let Some(complaint) = inspection.base().and_then(&judge) else { continue };
            let drawings = inspection.artwork.usable_drawings();
            violations.extend(drawings.map(|drawing| complaint.clone().about(inspection, drawing)));
        }
        violations
    }

    /// For a rule that puts one kind of flaw in a terrain's tiles into words.
    pub(super) fn judge_tiles(
        &self,
        judge: impl Fn(&FlawedTile) -> Option<Complaint>,
    ) -> Vec<Violation<'_>> {
        let on_sheets = self
            .inspections
            .iter()
            .flat_map(|sheet| sheet.flawed_tiles.iter().map(move |tile| (tile, Some(sheet))));
        let pieces = self.flawed_pieces.iter().map(|piece| {
            (
                piece,
                self.inspections.iter().find(|sprite| sprite.artwork.name == piece.artwork.name),
            )
        });
        let violations = on_sheets.chain(pieces).filter_map(|(tile, inspection)| {
            let complaint = judge(tile)?;
            let is_piece = tile.terrain.pieces().is_some();
            let violation = complaint.at(tile.drawing.origin.clone(), &tile.artwork.settings.allow);
            Some(Violation {
                subject: Some(Subject { drawing: tile.drawing, inspection, tile: Some(tile) }),
                also_allow: if is_piece { &tile.terrain.settings.allow } else { &[] },
                ..violation
            })
        });
        violations.collect()
    }

    /// The problems that were put into words for this rule.
    pub(super) fn stated(&self, rule: Rule) -> Vec<Violation<'_>> {
        let violations = self.problems.iter().filter_map(|problem| match &problem.kind {
            ProblemKind::Stated(fault) if fault.rule == rule => Some(Violation {
                cell: fault.cell,
                presumes_all_art: fault.presumes_all_art,
                sight: fault.sightline.as_deref().map(Sight::Map),
                ..Complaint::new(&fault.message, &fault.help).of(problem)
            }),
            _ => None,
        });
        violations.collect()
    }

    /// For a rule that puts one kind of problem into words.
    pub(super) fn judge_problems(
        &self,
        mut judge: impl FnMut(&ProblemKind) -> Option<Complaint>,
    ) -> Vec<Violation<'_>> {
        self.problems.iter().filter_map(|problem| Some(judge(&problem.kind)?.of(problem))).collect()
    }
}
