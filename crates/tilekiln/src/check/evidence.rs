//! All that the rules look at. Whatever needs pixels is worked out here, so no rule can fail.

use std::ptr;

use rayon::prelude::*;

use super::edges::FlawKind;
use super::flawed_tiles::FlawedTile;
use super::sheet_analysis::{Seam, SheetAnalysis};
use super::violation::{Complaint, Subject, Violation};
use super::{BaseAnalysis, tokens};
use crate::config::Settings;
use crate::error::Result;
use crate::model::{Animation, Artwork, Board, Catalog, Drawing, Problem, ProblemKind};
use crate::model::{FacingSet, Sprite, Terrain};
use crate::store::Store;
use crate::terrain::Sheet;

pub struct Evidence<'a> {
    pub settings: &'a Settings,
    /// One for each artwork, in order of their files.
    pub inspections: Vec<Inspection<'a>>,
    /// These are not inspected: the sprites that they are made from are.
    pub mirror_images: Vec<&'a Artwork>,
    pub animations: &'a [Animation],
    pub facing_sets: &'a [FacingSet],
    pub terrains: &'a [Terrain],
    /// Those of sheets are in their inspections.
    flawed_pieces: Vec<FlawedTile<'a>>,
    pub boards: &'a [Board],
    pub problems: Vec<Problem>,
    /// Those of the palette's tokens that no pixel has.
    pub unused_tokens: Vec<&'a str>,
}

/// An artwork, and what its pixels say.
pub struct Inspection<'a> {
    pub artwork: &'a Artwork,
    pub role: Role<'a>,
    /// For each drawing that has a base.
    bases: Vec<BaseAnalysis<'a>>,
    /// The first in each drawing of a sheet that has any.
    pub seams: Vec<(&'a Drawing, Seam)>,
    flawed_tiles: Vec<FlawedTile<'a>>,
}

/// What an artwork is for.
#[derive(Clone, Copy)]
pub enum Role<'a> {
    Sprite(&'a Sprite),
    Sheet(&'a Terrain, &'a Sheet),
}

impl<'a> Evidence<'a> {
    pub fn gather(
        catalog: &'a Catalog,
        problems: Vec<Problem>,
        settings: &'a Settings,
        store: &Store,
    ) -> Result<Self> {
        let (mirror_images, drawn): (Vec<_>, Vec<_>) =
            catalog.sprites.iter().partition(|sprite| sprite.is_mirror_image);
        let sprites = drawn.into_iter().map(|sprite| (&sprite.artwork, Role::Sprite(sprite)));
        let sheets = catalog.terrains.iter().flat_map(|terrain| {
            let variants = terrain.sheets().iter();
            variants.map(move |variant| (&variant.artwork, Role::Sheet(terrain, &variant.sheet)))
        });
        let mut artworks = Vec::from_iter(sprites.chain(sheets));
        artworks.sort_by_key(|(artwork, _)| artwork.origin().place());
        let inspect = |(artwork, role)| Inspection::new(artwork, role, settings, store);

        let own_pieces = |terrain: &'a Terrain| {
            Some((terrain, terrain.pieces().filter(|pieces| !pieces.is_borrowed)?))
        };
        let flawed = catalog.terrains.par_iter().filter_map(own_pieces);
        let flawed =
            flawed.map(|(terrain, pieces)| FlawedTile::among_pieces(terrain, pieces, store));
        // A token may well be in a picture that could not be read.
        let has_all_art = problems.iter().all(|problem| problem.lost_picture().is_none());
        Ok(Self {
            settings,
            inspections: artworks.into_par_iter().map(inspect).collect::<Result<_>>()?,
            mirror_images: mirror_images.into_iter().map(|sprite| &sprite.artwork).collect(),
            animations: &catalog.animations,
            facing_sets: &catalog.facing_sets,
            terrains: &catalog.terrains,
            flawed_pieces: flawed.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect(),
            boards: &catalog.boards,
            problems,
            unused_tokens: match has_all_art {
                true => tokens::unused(catalog, &settings.palette, store)?,
                false => Vec::new(),
            },
        })
    }

    /// For judging one artwork apart from the rest.
    #[cfg(feature = "tools")]
    pub fn of_one(inspection: Inspection<'a>, settings: &'a Settings) -> Self {
        Self {
            settings,
            inspections: vec![inspection],
            mirror_images: Vec::new(),
            animations: &[],
            facing_sets: &[],
            terrains: &[],
            flawed_pieces: Vec::new(),
            boards: &[],
            problems: Vec::new(),
            unused_tokens: Vec::new(),
        }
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

    /// For a rule that puts one kind of flaw in a terrain's tiles into words.
    pub(super) fn judge_tiles(
        &self,
        judge: impl Fn(&FlawedTile, FlawKind) -> Option<Complaint>,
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
            let complaint = judge(tile, tile.kind)?;
            let is_piece = tile.terrain.pieces().is_some();
            let violation = complaint.at(tile.drawing.origin.clone(), &tile.artwork.settings.allow);
            Some(Violation {
                subject: Some(Subject { drawing: tile.drawing, inspection, tile: Some(tile) }),
                also_allow: if is_piece { &tile.terrain.settings.allow } else { &[] },
                is_opt_in: is_piece,
                ..violation
            })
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

impl<'a> Inspection<'a> {
    pub fn new(
        artwork: &'a Artwork,
        role: Role<'a>,
        settings: &Settings,
        store: &Store,
    ) -> Result<Self> {
        let (mut bases, mut seams, mut flawed_tiles) = (Vec::new(), Vec::new(), Vec::new());
        let base = &artwork.settings.base;
        match role {
            Role::Sprite(sprite) => bases.extend(artwork.drawings().filter_map(|drawing| {
                BaseAnalysis::of_sprite(drawing, sprite.declared_anchor, base, settings.grid)
            })),
            Role::Sheet(terrain, sheet) => {
                for drawing in artwork.usable_drawings() {
                    let SheetAnalysis { fill, seam, flaws } =
                        SheetAnalysis::of(drawing, sheet, store)?;
                    bases.extend(BaseAnalysis::of_sheet(drawing, sheet, fill, base));
                    seams.extend(seam.map(|seam| (drawing, seam)));
                    let flawed =
                        |flaw| FlawedTile::on_sheet(flaw, terrain, artwork, drawing, sheet);
                    flawed_tiles.extend(flaws.into_iter().map(flawed));
                }
            }
        }
        Ok(Self { artwork, role, bases, seams, flawed_tiles })
    }

    /// That of the original, unless it has none to judge.
    pub fn base(&self) -> Option<&BaseAnalysis<'a>> {
        let original = &self.artwork.original;
        let is_spare = self.artwork.may_be_blank && original.measurements.is_blank();
        self.base_of(original).filter(|_| !is_spare)
    }

    pub fn base_of(&self, drawing: &Drawing) -> Option<&BaseAnalysis<'a>> {
        self.bases.iter().find(|analysis| ptr::eq(analysis.drawing, drawing))
    }

    /// The name that it goes by in the game: variants of a terrain share theirs.
    pub fn public_name(&self) -> &'a str {
        match self.role {
            Role::Sprite(_) => &self.artwork.name,
            Role::Sheet(terrain, _) => &terrain.name,
        }
    }

    pub fn is_sheet(&self) -> bool {
        matches!(self.role, Role::Sheet(..))
    }
}
