//! Finds the flawed tiles of a terrain, and links each to its art for the report. A terrain is
//! drawn either on a sheet or as pieces (separate sprites).
//!
//! A drawing is the original picture of a sheet or a piece, or a theme's replacement for it. A tile
//! is sound if no flaw was found in it.

use std::collections::HashSet;

use tilekiln_core::art::Art;
use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::picture::Picture;
use tilekiln_core::store::{Memo, Store};
use tilekiln_model::catalog::{Artwork, Drawing, Pieces, Terrain};
use tilekiln_model::terrain::{Face, Joins, Sheet, SheetLayout, TileMask};
use tilekiln_runtime::{CanvasPoint, Direction, Offset};

use crate::edges::{DrawnSet, Flaw, FlawKind, flaws};

const PIECE_FLAWS: Memo<Vec<Flaw>> = Memo::new("pieces");

/// A terrain's tile that is blank, shifted, in the wrong slot or unlike its neighbours.
pub struct FlawedTile<'a> {
    pub terrain: &'a Terrain,
    pub artwork: &'a Artwork,
    pub drawing: &'a Drawing,
    /// How the terrain's tiles join, which determines the names of its slots.
    pub joins: Joins,
    /// The arrangement of neighbours that the tile is used for.
    pub slot: TileMask,
    pub kind: FlawKind,
    pub tile: ShownTile,
    pub beside: Option<Neighbour>,
}

/// A tile as the report shows it.
pub struct ShownTile {
    /// The tile's name in messages.
    pub name: String,
    pub art: Art,
    pub anchor: CanvasPoint,
}

/// A sound tile that should fit beside a flawed one.
pub struct Neighbour {
    pub tile: ShownTile,
    pub side: Direction,
    /// The offset from the flawed tile's anchor to this tile's anchor, in pixels.
    pub shift: Offset,
}

/// Finds the flaws on a sheet, by comparing its tiles' edges with each other. Tile indices follow
/// the order of [`SheetLayout::tiles`].
pub fn sheet_flaws(sheet: &Sheet, picture: &Picture) -> Vec<Flaw> {
    let cells = Vec::from_iter(
        sheet.layout.tiles().map(|(cell, tile)| (tile, picture.part(sheet.region(cell)))),
    );
    // If the dual-grid tile with terrain in no corner has pixels, the sheet paints the ground
    // beneath its terrain.
    let is_drawn = |(tile, art): &(TileMask, Picture)| {
        *tile == TileMask::dual(0) && !art.ink().bounds().is_empty()
    };
    flaws(&DrawnSet {
        tiles: cells.iter().map(|(tile, art)| (*tile, art)).collect(),
        slots: joins_of(sheet.layout).slots().collect(),
        face: sheet.face.raised(0),
        is_opaque: cells.iter().any(is_drawn),
    })
}

fn joins_of(layout: SheetLayout) -> Joins {
    if layout.is_dual() { Joins::Corners } else { Joins::Blob }
}

impl<'a> FlawedTile<'a> {
    /// Links a flaw from `sheet_flaws` to its tile's art.
    pub fn on_sheet(
        flaw: Flaw,
        terrain: &'a Terrain,
        artwork: &'a Artwork,
        drawing: &'a Drawing,
        sheet: &Sheet,
    ) -> Self {
        let cells = Vec::from_iter(sheet.layout.tiles());
        let shown = |tile: usize| {
            let (cell, _) = cells[tile];
            ShownTile {
                name: format!("the tile in column {}, row {}", cell.x + 1, cell.y + 1),
                art: Art { region: Some(sheet.region(cell).into()), ..drawing.art.clone() },
                anchor: sheet.anchoring.anchor,
            }
        };
        Self {
            terrain,
            artwork,
            drawing,
            joins: joins_of(sheet.layout),
            slot: cells[flaw.tile].1,
            kind: flaw.kind,
            tile: shown(flaw.tile),
            beside: beside(flaw, &sheet.face, shown),
        }
    }

    /// Finds the flawed pieces in every frame, among the originals and in each theme. A drawing is
    /// reported only once.
    pub fn among_pieces(
        terrain: &'a Terrain,
        pieces: &'a Pieces,
        store: &Store,
    ) -> Result<Vec<Self>> {
        let artworks = pieces.pieces.iter().flat_map(|piece| &piece.frames).map(|art| &art.artwork);
        let drawings = artworks.flat_map(|artwork| artwork.usable_drawings());
        let mut themes = Vec::from_iter(drawings.map(|drawing| drawing.origin.theme.as_deref()));
        themes.sort_unstable();
        themes.dedup();
        let mut flawed = Vec::new();
        for theme in themes {
            for frame in 0..terrain.frame_ms.len().max(1) {
                flawed.extend(Self::in_frame(terrain, pieces, frame, theme, store)?);
            }
        }
        let mut seen = HashSet::new();
        flawed.retain(|tile| seen.insert((&tile.artwork.name, tile.drawing.origin.place().0)));
        Ok(flawed)
    }

    /// Finds the flawed pieces in one frame of one theme. A `theme` of `None` means the originals.
    /// Where a theme replaces only some pieces, the originals stand in for the rest, and only the
    /// replacements' flaws are reported, apart from mismatched edges.
    fn in_frame(
        terrain: &'a Terrain,
        Pieces { set, pieces, .. }: &'a Pieces,
        frame: usize,
        theme: Option<&str>,
        store: &Store,
    ) -> Result<Vec<Self>> {
        let drawn = Vec::from_iter(set.drawn().map(|(slot, piece)| {
            let art = pieces[piece.0].frame(frame);
            (slot, art, theme.map_or(&art.artwork.original, |theme| art.artwork.drawing_in(theme)))
        }));
        let keys = Vec::from_iter(
            drawn.iter().map(|(_, art, drawing)| (art.anchor, drawing.measurements.key())),
        );
        let found = store.memos.try_get_or_make(&PIECE_FLAWS, Digest::of((set, keys)), || {
            // Copy the pieces onto canvases of one size, with their anchors on the same point.
            let placed = drawn.iter().map(|(_, art, drawing)| {
                Ok(set.canvas.place(&*store.pixels.get(&drawing.art)?, art.anchor))
            });
            let pictures = placed.collect::<Result<Vec<_>>>()?;
            Result::<_>::Ok(flaws(&DrawnSet {
                tiles: drawn.iter().map(|(slot, ..)| *slot).zip(&pictures).collect(),
                slots: set.joins.slots().collect(),
                face: set.canvas.floor(),
                is_opaque: set.is_opaque(),
            }))
        })?;
        // A theme may redraw only a few pieces, in colours that do not match the originals.
        let is_all_one_theme =
            drawn.iter().all(|(.., drawing)| drawing.origin.theme.as_deref() == theme);
        let is_reported = |flaw: &Flaw| {
            is_all_one_theme
                || drawn[flaw.tile].2.origin.theme.is_some()
                    && !matches!(flaw.kind, FlawKind::Mismatch)
        };
        let shown = |tile: usize| {
            let (_, art, drawing) = drawn[tile];
            ShownTile {
                name: format!("`{}`", art.artwork.name),
                art: drawing.art.clone(),
                anchor: art.anchor,
            }
        };
        let mut flawed = Vec::new();
        for flaw in found.into_iter().filter(is_reported) {
            let (slot, art, drawing) = drawn[flaw.tile];
            flawed.push(Self {
                terrain,
                artwork: &art.artwork,
                drawing,
                joins: set.joins,
                slot,
                kind: flaw.kind,
                tile: shown(flaw.tile),
                beside: beside(flaw, &set.face(), shown),
            });
        }
        Ok(flawed)
    }

    /// The name of one of this terrain's slots in messages.
    pub fn slot_name(&self, slot: TileMask) -> String {
        slot_name(self.joins, slot)
    }
}

/// The name of a slot in messages, such as "`n e`" or "the lone piece".
pub fn slot_name(joins: Joins, slot: TileMask) -> String {
    match (joins.words(slot), joins) {
        (_, Joins::None) => "the ground".into(),
        (words, Joins::Corners) if words.is_empty() => "bare ground".into(),
        (words, _) if words.is_empty() => "the lone piece".into(),
        (words, _) => format!("`{words}`"),
    }
}

/// The sound neighbour to show next to a flawed tile, if the flaw names one.
fn beside(flaw: Flaw, face: &Face, shown: impl Fn(usize) -> ShownTile) -> Option<Neighbour> {
    let (other, side) = flaw.beside?;
    Some(Neighbour {
        tile: shown(other),
        side,
        shift: face.shift_to(<[i32; 2]>::from(side.step()).into()),
    })
}
