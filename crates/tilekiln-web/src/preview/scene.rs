//! A map or a board, as the preview shows it.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::finding::{Finding, Level, Report};
use tilekiln_core::store::{Memo, OutputFile};
use tilekiln_export::Atlas;
use tilekiln_runtime::{Cell, CellMap, MapSize, ScreenRect, SpriteId};

use super::chunks::{Chunks, Placed};
use crate::page::data_script;

/// By all that a scene's sprites are placed from.
const CHUNKS: Memo<Chunks> = Memo::new("preview-chunks");
/// By the names and the pixels of a scene's sprites.
const SILHOUETTES: Memo<Digest> = Memo::new("preview-silhouettes");

/// The files that are named by their content lie here.
const FOLDER: &str = "preview.files";

#[derive(Serialize)]
pub struct Scene<'a> {
    pub name: &'a str,
    pub file: &'a str,
    /// Its smallest cell.
    pub origin: Cell,
    pub size: MapSize,
    /// Each with whether it is hidden.
    pub layers: Vec<(String, bool)>,
    /// That of the whole scene, from a theme's folder.
    pub picture: String,
    pub drawing: Drawing,
    pub board: Option<BoardCells<'a>>,
    pub faults: Faults,
}

#[derive(Serialize)]
pub struct Drawing {
    chunks: Chunks,
    /// A page on the disk may not read an image's pixels, so this file tells it what the pointer is on.
    silhouettes: String,
}

#[derive(Serialize)]
pub struct BoardCells<'a> {
    pub cap: Option<i32>,
    /// What stands on each kind of cell, from the ground up.
    pub legend: &'a BTreeMap<char, Vec<String>>,
    pub rows: Vec<String>,
    pub heights: &'a CellMap<i32>,
    pub depths: &'a CellMap<i32>,
    #[serde(skip)]
    pub row_lines: &'a [usize],
}

/// What the findings say of a scene.
#[derive(Default, Serialize)]
pub struct Faults {
    level: Option<Level>,
    /// A board's follow from its depths.
    cells: Vec<Cell>,
}

impl Drawing {
    /// `key` names all that `placed` gives, and `sprites` are all that it may show.
    pub fn of<'a, I: Iterator<Item = Placed<'a>>>(
        atlas: &Atlas,
        key: Digest,
        sprites: BTreeSet<SpriteId>,
        floor: ScreenRect,
        placed: impl FnOnce() -> Result<I>,
    ) -> Result<Self> {
        let Atlas { manifest, context, renderer } = atlas;
        let (memos, staging) = (&renderer.store.memos, renderer.staging);
        let geometry = |&id: &SpriteId| {
            let sprite = &manifest.sprites[id];
            (
                manifest.sprites.name(id),
                sprite.size,
                context.item(id).region,
                sprite.anchor,
                sprite.footprint,
                sprite.animation.is_some(),
            )
        };
        let key =
            Digest::of((key, manifest.grid, floor, Vec::from_iter(sprites.iter().map(geometry))));
        let chunks = match memos
            .get_if(&CHUNKS, key, |chunks| chunks.digests().all(|one| staging.has(one)))
        {
            Some(chunks) => chunks,
            None => Chunks::write(placed()?, floor, manifest, staging)
                .inspect(|chunks| memos.insert(&CHUNKS, key, chunks))?,
        };

        let look = |&id: &SpriteId| {
            (manifest.sprites.name(id), context.item(id).appearance(renderer.theme))
        };
        let key = Digest::of(Vec::from_iter(sprites.iter().map(look)));
        let silhouettes = staging.get_or_make(memos, &SILHOUETTES, key, || {
            let items = Vec::from_iter(sprites.iter().map(|&id| context.item_index(id)));
            let names = sprites.iter().map(|&id| manifest.sprites.name(id));
            staging.put(&data_script(&Vec::from_iter(names.zip(renderer.silhouettes(&items)?))))
        })?;
        Ok(Self { chunks, silhouettes: silhouettes.to_string() })
    }
}

impl<'a> Scene<'a> {
    pub(super) fn mark(&mut self, report: &Report) {
        let is_own = |finding: &&Finding| {
            finding.file == self.file && self.board.as_ref().is_none_or(|board| board.has(finding))
        };
        let findings = report.findings.iter().filter(is_own);
        let cells =
            findings.clone().filter_map(|finding| finding.cell).filter(|_| self.board.is_none());
        self.faults =
            Faults { cells: cells.collect(), level: findings.map(|finding| finding.level).max() };
    }

    pub(super) fn files(&self) -> impl Iterator<Item = OutputFile> {
        let Drawing { chunks, silhouettes } = &self.drawing;
        let contents = chunks.digests().chain(Digest::from_hex(silhouettes));
        contents.map(|content| OutputFile { path: format!("{FOLDER}/{content}.js"), content })
    }
}

impl BoardCells<'_> {
    /// All boards are in one file, so a finding is told by its line and its cell.
    fn has(&self, finding: &Finding) -> bool {
        finding.cell.is_some_and(|cell| {
            let is_over =
                self.depths.get(cell).zip(self.cap).is_some_and(|(&depth, cap)| depth > cap);
            is_over && finding.line == Some(self.row_lines[cell.y as usize])
        })
    }
}
