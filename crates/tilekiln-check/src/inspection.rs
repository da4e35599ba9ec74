//! An artwork, and what its pixels say.

use std::ptr;
use std::sync::Arc;

use tilekiln_core::diagnostic::InspectionId;
use tilekiln_core::error::Result;
use tilekiln_core::finding::{Level, Rule};
use tilekiln_core::picture::Measurements;
use tilekiln_core::store::Store;
use tilekiln_model::base::{Anchoring, Base, BaseDetection, Motion};
use tilekiln_model::catalog::{Artwork, Drawing, Sprite, Terrain};
use tilekiln_model::config::{DEFAULT_THEME, Settings};
use tilekiln_model::lock::Key;
use tilekiln_model::terrain::Sheet;
use tilekiln_runtime::{Grid, Offset};

use crate::BaseAnalysis;
use crate::acceptance::{Anchored, Comparison, Move};
use crate::flawed_tiles::FlawedTile;
use crate::sheet_analysis::{Seam, SheetAnalysis};

pub struct Inspection<'a> {
    pub id: InspectionId,
    pub artwork: &'a Artwork,
    pub role: Role<'a>,
    /// For each drawing that has a base, the original's first.
    pub(super) bases: Vec<BaseAnalysis<'a>>,
    /// The first in each drawing of a sheet that has any.
    pub seams: Vec<(&'a Drawing, Seam)>,
    pub(super) flawed_tiles: Vec<FlawedTile<'a>>,
    /// For each drawing of a sheet, those of its tiles.
    pub tiles: Vec<(&'a Drawing, Vec<Arc<Measurements>>)>,
    /// Drawing by drawing. Empty if there is no lock.
    pub comparisons: Vec<Comparison<'a>>,
}

/// What an artwork is for.
#[derive(Clone, Copy)]
pub enum Role<'a> {
    Sprite(&'a Sprite),
    Sheet(&'a Terrain, &'a Sheet),
}

impl<'a> Inspection<'a> {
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
        Ok(Self { id, artwork, role, bases, seams, flawed_tiles, tiles, comparisons: Vec::new() })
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

    /// How far a replacement's base is from the original's, if both are whole.
    pub fn offset_from_original(&self, replacement: &Drawing) -> Option<Offset> {
        let (original, own) = (self.base()?, self.base_of(replacement)?);
        // Canvases of odd and even widths have their middles half a pixel apart.
        let axis = own.base.axis & !1 | original.base.axis & 1;
        let found = if axis == own.base.axis {
            own.detection
        } else {
            own.against(Base { axis, ..own.base }).detection
        };
        match (original.detection, found) {
            (BaseDetection::Whole(wanted), BaseDetection::Whole(found)) => Some(found - wanted),
            _ => None,
        }
    }

    /// The name that it goes by in the game: variants of a terrain share theirs.
    pub fn public_name(&self) -> &'a str {
        match self.role {
            Role::Sprite(_) => &self.artwork.name,
            Role::Sheet(terrain, _) => &terrain.name,
        }
    }

    /// The command that accepts one of its drawings, and no other.
    pub fn accept_command(&self, drawing: &Drawing, settings: &Settings) -> String {
        let theme = drawing.origin.theme.as_deref().unwrap_or(DEFAULT_THEME);
        let has_other_drawings = !self.artwork.replacements.is_empty();
        settings.commands.accept(&self.artwork.name, has_other_drawings.then_some(theme))
    }

    /// Whether its base was found in its place.
    pub fn has_base_in_place(&self) -> bool {
        self.base().is_some_and(BaseAnalysis::is_in_place)
    }

    pub fn is_sheet(&self) -> bool {
        matches!(self.role, Role::Sheet(..))
    }

    pub fn is_held_to(&self, rule: Rule, settings: &Settings) -> bool {
        settings.level(rule, &self.artwork.settings.allow) != Level::Allow
    }

    /// Whether the lock holds all its pictures, so that a move would show.
    pub fn is_accepted(&self) -> bool {
        !self.comparisons.is_empty()
            && self.comparisons.iter().all(|one| one.motion != Motion::Redrawn)
    }

    /// Whether the lock holds a drawing, and it has not moved.
    pub fn is_as_accepted(&self, drawing: &Drawing) -> bool {
        let mut own =
            self.comparisons.iter().filter(|one| ptr::eq(one.picture.drawing, drawing)).peekable();
        own.peek().is_some() && own.all(|one| one.motion == Motion::InPlace)
    }

    /// Those of each drawing.
    pub fn comparisons_by_drawing(&self) -> impl Iterator<Item = &[Comparison<'a>]> {
        self.comparisons.chunk_by(|a, b| ptr::eq(a.picture.drawing, b.picture.drawing))
    }

    pub fn moves(&self) -> impl Iterator<Item = Move<'_>> {
        self.comparisons_by_drawing().flat_map(Move::all_among)
    }

    /// What the lock has a line for.
    pub(super) fn pictures(&self, grid: Option<Grid>) -> Vec<Anchored<'a>> {
        let artwork = self.artwork;
        let whole = |drawing: &'a Drawing, anchor| Anchored {
            key: Key { sprite: &artwork.name, theme: drawing.origin.theme.as_deref(), tile: None },
            drawing,
            region: None,
            art: drawing.measurements.clone(),
            anchor,
            misplacement: self.base_of(drawing).and_then(BaseAnalysis::misplacement),
        };
        let mut pictures = Vec::new();
        match self.role {
            Role::Sprite(sprite) => pictures.extend(artwork.drawings().map(|drawing| {
                let (art, base) = (&drawing.measurements, &artwork.settings.base);
                whole(drawing, Anchoring::of(art, sprite.anchor_on(art.canvas), base, grid).anchor)
            })),
            Role::Sheet(_, sheet) => {
                for (drawing, tiles) in &self.tiles {
                    pictures.extend(sheet.layout.tiles().zip(tiles).map(|((cell, _), art)| {
                        let whole = whole(drawing, sheet.anchoring.anchor);
                        let key = Key { tile: Some([cell.x as u8, cell.y as u8]), ..whole.key };
                        Anchored {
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
