//! The measurements of one artwork: a sprite or a terrain's sheet, with its original drawing and
//! the themes' replacements for it.
//!
//! A drawing is one picture. The lock file records where each accepted picture stands relative to
//! its anchor.

use std::ptr;
use std::sync::Arc;

use tilekiln_core::diagnostic::InspectionId;
use tilekiln_core::error::Result;
use tilekiln_core::finding::{Level, Rule};
use tilekiln_core::picture::Measurements;
use tilekiln_core::store::Store;
use tilekiln_model::base::{Anchoring, Base, BaseDetection, Motion, hexagon};
use tilekiln_model::catalog::{Artwork, Drawing, Sprite, Terrain};
use tilekiln_model::config::{DEFAULT_THEME, Settings};
use tilekiln_model::lock::Key;
use tilekiln_model::terrain::Sheet;
use tilekiln_runtime::{Grid, Offset};

use crate::BaseAnalysis;
use crate::acceptance::{AnchoredPicture, Comparison, Move};
use crate::flawed_tiles::FlawedTile;
use crate::sheet_analysis::{Seam, SheetAnalysis};

/// Everything that was measured on one artwork.
pub struct Inspection<'a> {
    pub id: InspectionId,
    pub artwork: &'a Artwork,
    pub role: Role<'a>,
    /// An analysis of each drawing that is expected to have a base (the diamond it stands on), the
    /// original first.
    pub(super) bases: Vec<BaseAnalysis<'a>>,
    /// Each drawing that has a hexagonal base, with how far that is from its place.
    pub hexagons: Vec<(&'a Drawing, Offset)>,
    /// The first seam (a hole where two quarters of a tile meet) in each drawing of a sheet that
    /// has one.
    pub seams: Vec<(&'a Drawing, Seam)>,
    /// A sheet's flawed tiles, until `CheckContext::gather` takes them.
    pub(super) flawed_tiles: Vec<FlawedTile<'a>>,
    /// The measurements of every tile, for each drawing of a sheet.
    pub tiles: Vec<(&'a Drawing, Vec<Arc<Measurements>>)>,
    /// Each picture's comparison with the lock, in order of drawing. Empty if there is no lock.
    pub comparisons: Vec<Comparison<'a>>,
}

/// Whether an artwork is a sprite or a terrain's sheet.
#[derive(Clone, Copy)]
pub enum Role<'a> {
    Sprite(&'a Sprite),
    Sheet(&'a Terrain, &'a Sheet),
}

impl<'a> Inspection<'a> {
    /// Looks for each drawing's base. A sheet is also cut into tiles and searched for seams and
    /// flaws, skipping replacements of another size. Nothing is compared with the lock yet.
    pub fn new(
        id: InspectionId,
        artwork: &'a Artwork,
        role: Role<'a>,
        settings: &Settings,
        store: &Store,
    ) -> Result<Self> {
        let (mut bases, mut seams) = (Vec::new(), Vec::new());
        let (mut flawed_tiles, mut tiles) = (Vec::new(), Vec::new());
        let base = &artwork.settings.base;
        match role {
            Role::Sprite(sprite) => bases.extend(artwork.drawings().filter_map(|drawing| {
                BaseAnalysis::of_sprite(drawing, sprite.declared_anchor, base, settings.grid)
            })),
            Role::Sheet(terrain, sheet) => {
                for drawing in artwork.usable_drawings() {
                    let analysis = SheetAnalysis::of(drawing, sheet, store)?;
                    bases.extend(BaseAnalysis::of_sheet(drawing, sheet, analysis.fill, base));
                    seams.extend(analysis.seam.map(|seam| (drawing, seam)));
                    let flawed =
                        |flaw| FlawedTile::on_sheet(flaw, terrain, artwork, drawing, sheet);
                    flawed_tiles.extend(analysis.flaws.into_iter().map(flawed));
                    tiles.push((drawing, analysis.tiles));
                }
            }
        }
        let hexagon = |drawing: &'a Drawing| {
            let grid = settings.grid.filter(|grid| grid.is_hexagonal())?;
            let anchor = match role {
                Role::Sprite(sprite) => sprite.anchoring(Some(grid)).anchor,
                Role::Sheet(_, sheet) => sheet.anchoring.anchor,
            };
            Some((drawing, hexagon::misplacement(&drawing.measurements, anchor, base, grid)?))
        };
        let hexagons = artwork.usable_drawings().filter_map(hexagon).collect();
        Ok(Self {
            id,
            artwork,
            role,
            hexagons,
            bases,
            seams,
            flawed_tiles,
            tiles,
            comparisons: Vec::new(),
        })
    }

    /// The analysis of the original's base, whether or not one was found in the pixels. `None` if
    /// no base is expected, or if the original is blank and allowed to be.
    pub fn base(&self) -> Option<&BaseAnalysis<'a>> {
        let original = &self.artwork.original;
        if self.artwork.may_be_blank && original.measurements.is_blank() {
            return None;
        }
        self.base_of(original)
    }

    pub fn base_of(&self, drawing: &Drawing) -> Option<&BaseAnalysis<'a>> {
        self.bases.iter().find(|analysis| ptr::eq(analysis.drawing, drawing))
    }

    /// The offset from the original's base to a replacement's. `None` unless both bases are whole,
    /// that is, found at the expected size.
    pub fn offset_from_original(&self, replacement: &Drawing) -> Option<Offset> {
        let (original, replaced) = (self.base()?, self.base_of(replacement)?);
        // `axis` is twice the x of the base's centre. The centres of odd and even canvases are half
        // a pixel apart, so use the original's parity.
        let axis = replaced.base.axis & !1 | original.base.axis & 1;
        let found = if axis == replaced.base.axis {
            replaced.detection
        } else {
            replaced.against(Base { axis, ..replaced.base }).detection
        };
        match (original.detection, found) {
            (BaseDetection::Whole(wanted), BaseDetection::Whole(found)) => Some(found - wanted),
            _ => None,
        }
    }

    /// The artwork's name in the game. All variants of a terrain share the terrain's name.
    pub fn public_name(&self) -> &'a str {
        match self.role {
            Role::Sprite(_) => &self.artwork.name,
            Role::Sheet(terrain, _) => &terrain.name,
        }
    }

    /// The command line that accepts only this drawing of the artwork.
    pub fn accept_command(&self, drawing: &Drawing, settings: &Settings) -> String {
        let theme = drawing.origin.theme.as_deref().unwrap_or(DEFAULT_THEME);
        let has_other_drawings = !self.artwork.replacements.is_empty();
        settings.commands.accept(&self.artwork.name, has_other_drawings.then_some(theme))
    }

    /// Whether the art is a part of a file, such as a spare cell of a sheet, that no theme draws.
    pub fn is_blank_cell(&self) -> bool {
        self.artwork.may_be_blank
            && self.artwork.drawings().all(|drawing| drawing.measurements.is_blank())
    }

    /// Whether the original has a whole base that is exactly where it belongs.
    pub fn has_base_in_place(&self) -> bool {
        let is_original_in_place = |&(drawing, offset): &(&Drawing, Offset)| {
            ptr::eq(drawing, &raw const self.artwork.original) && offset == Offset::ZERO
        };
        self.base().is_some_and(BaseAnalysis::is_in_place)
            || self.hexagons.iter().any(is_original_in_place)
    }

    pub fn is_sheet(&self) -> bool {
        matches!(self.role, Role::Sheet(..))
    }

    /// Whether `rule` applies to this artwork, that is, the settings do not waive it.
    pub fn is_subject_to(&self, rule: Rule, settings: &Settings) -> bool {
        settings.level(rule, &self.artwork.settings.allow) != Level::Allow
    }

    /// Whether every picture of the artwork can be matched to a lock entry, so that a move would be
    /// detected. A picture that has moved counts, and a new or redrawn one does not.
    pub fn is_accepted(&self) -> bool {
        !self.comparisons.is_empty()
            && self.comparisons.iter().all(|comparison| comparison.motion != Motion::Redrawn)
    }

    /// Whether `drawing` is in the lock and has not moved.
    pub fn is_as_accepted(&self, drawing: &Drawing) -> bool {
        let mut of_drawing = self
            .comparisons
            .iter()
            .filter(|comparison| ptr::eq(comparison.picture.drawing, drawing))
            .peekable();
        of_drawing.peek().is_some()
            && of_drawing.all(|comparison| comparison.motion == Motion::InPlace)
    }

    /// The comparisons with the lock, as one slice for each drawing.
    pub fn comparisons_by_drawing(&self) -> impl Iterator<Item = &[Comparison<'a>]> {
        self.comparisons.chunk_by(|a, b| ptr::eq(a.picture.drawing, b.picture.drawing))
    }

    /// The drawings and tiles that have moved since they were accepted. A sheet whose drawn tiles
    /// have all moved alike gives one move.
    pub fn moves(&self) -> impl Iterator<Item = Move<'_>> {
        self.comparisons_by_drawing().flat_map(Move::all_among)
    }

    /// The pictures that each get a lock entry: every drawing of a sprite, or every tile of every
    /// drawing of a sheet.
    pub(super) fn pictures(&self, grid: Option<Grid>) -> Vec<AnchoredPicture<'a>> {
        let artwork = self.artwork;
        let whole = |drawing: &'a Drawing, anchor| AnchoredPicture {
            key: Key { sprite: &artwork.name, theme: drawing.origin.theme.as_deref(), tile: None },
            drawing,
            region: None,
            art: drawing.measurements.clone(),
            anchor,
            misplacement: self.base_of(drawing).and_then(BaseAnalysis::misplacement),
        };
        let mut pictures = Vec::new();
        match self.role {
            Role::Sprite(sprite) => {
                for drawing in artwork.drawings() {
                    let (art, base) = (&drawing.measurements, &artwork.settings.base);
                    // An anchor such as `"bottom"` depends on the canvas, which may differ in a
                    // replacement.
                    let anchoring = Anchoring::of(art, sprite.anchor_on(art.canvas), base, grid);
                    pictures.push(whole(drawing, anchoring.anchor));
                }
            }
            Role::Sheet(_, sheet) => {
                for (drawing, tiles) in &self.tiles {
                    pictures.extend(sheet.layout.tiles().zip(tiles).map(|((cell, _), art)| {
                        let whole = whole(drawing, sheet.anchoring.anchor);
                        let key = Key { tile: Some([cell.x as u8, cell.y as u8]), ..whole.key };
                        AnchoredPicture {
                            key,
                            region: Some(sheet.region(cell).into()),
                            art: art.clone(),
                            ..whole
                        }
                    }));
                }
            }
        }
        pictures
    }
}
