//! The flaws in a terrain's tiles, each with the art that it is in.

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

pub struct FlawedTile<'a> {
    pub terrain: &'a Terrain,
    pub artwork: &'a Artwork,
    pub drawing: &'a Drawing,
    /// What names the slots of its terrain.
    pub joins: Joins,
    pub slot: TileMask,
    pub kind: FlawKind,
    pub tile: ShownTile,
    pub beside: Option<Beside>,
}

pub struct ShownTile {
    /// As a message names it.
    pub name: String,
    pub art: Art,
    pub anchor: CanvasPoint,
}

/// A sound tile that should fit beside a flawed one.
pub struct Beside {
    pub tile: ShownTile,
    pub side: Direction,
    /// From the flawed tile's anchor to its own.
    pub shift: Offset,
}

/// Tiles are counted as [`SheetLayout::tiles`] gives them.
pub fn sheet_flaws(sheet: &Sheet, picture: &Picture) -> Vec<Flaw> {
    let cells = Vec::from_iter(
        sheet.layout.tiles().map(|(cell, tile)| (tile, picture.part(sheet.region(cell)))),
    );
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

    /// In every frame, as drawn and as each theme replaces it. A drawing is reported once.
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
        flawed.retain(|one| seen.insert((&one.artwork.name, one.drawing.origin.place().0)));
        Ok(flawed)
    }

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
        // A theme may redraw a few pieces in its own colours.
        let is_all_one_theme =
            drawn.iter().all(|(.., drawing)| drawing.origin.theme.as_deref() == theme);
        let holds = |flaw: &Flaw| {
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
        let flawed = |flaw: Flaw| {
            let (slot, art, drawing) = drawn[flaw.tile];
            let (tile, beside) = (shown(flaw.tile), beside(flaw, &set.face(), shown));
            Self {
                terrain,
                artwork: &art.artwork,
                drawing,
                joins: set.joins,
                slot,
                kind: flaw.kind,
                tile,
                beside,
            }
        };
        Ok(found.into_iter().filter(holds).map(flawed).collect())
    }

    /// A slot as a message names it.
    pub fn slot_name(&self, slot: TileMask) -> String {
        slot_name(self.joins, slot)
    }
}

/// Such as "`n e`" or "the lone piece".
pub fn slot_name(joins: Joins, slot: TileMask) -> String {
    match (joins.words(slot), joins) {
        (_, Joins::None) => "the ground".into(),
        (words, Joins::Corners) if words.is_empty() => "bare ground".into(),
        (words, _) if words.is_empty() => "the lone piece".into(),
        (words, _) => format!("`{words}`"),
    }
}

fn beside(flaw: Flaw, face: &Face, shown: impl Fn(usize) -> ShownTile) -> Option<Beside> {
    let (other, side) = flaw.beside?;
    Some(Beside {
        tile: shown(other),
        side,
        shift: face.shift_to(<[i32; 2]>::from(side.step()).into()),
    })
}
