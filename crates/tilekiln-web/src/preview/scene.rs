//! A scene: the data from which the preview shows a map, or a board (a map that is written in the
//! settings file).

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::finding::{Finding, Level, Report};
use tilekiln_core::store::Memo;
use tilekiln_export::Atlas;
use tilekiln_runtime::{Cell, CellMap, MapSize, ScreenRect, SpriteId};

use super::chunks::{Chunks, Placed};
use crate::page::data_script;

/// Caches a scene's chunks (its sprites, split into squares of the screen), keyed by everything
/// that decides where its sprites are placed.
const CHUNKS: Memo<Chunks> = Memo::new("preview-chunks");
/// Caches the hash of a scene's silhouette file, keyed by the names and pixels of its sprites.
const SILHOUETTES: Memo<Digest> = Memo::new("preview-silhouettes");

#[derive(Serialize)]
pub struct Scene<'a> {
    pub name: &'a str,
    /// The file that defines the map or board.
    pub file: &'a str,
    /// The cell with the smallest coordinates.
    pub origin: Cell,
    pub size: MapSize,
    /// The scene's own grid, if that is not the project's.
    pub grid: Option<serde_json::Value>,
    /// Each layer's name, and whether the layer is hidden.
    pub layers: Vec<(String, bool)>,
    /// The path of the whole scene's picture, relative to a theme's folder, if it has one.
    pub picture: Option<String>,
    pub drawing: Drawing,
    /// The cells of a board, or `None` for a map from an editor.
    pub board: Option<BoardCells<'a>>,
    pub faults: Faults,
}

/// The files that a scene is drawn from.
#[derive(Serialize)]
pub struct Drawing {
    chunks: Chunks,
    /// The hash of the file that holds the sprites' silhouettes. A page opened from disk may not
    /// read an image's pixels, so it uses these to find the sprite under the pointer.
    silhouettes: String,
}

#[derive(Serialize)]
pub struct BoardCells<'a> {
    /// The greatest occlusion depth that the settings allow, if they set a limit.
    pub cap: Option<i32>,
    /// For each symbol in `rows`, the terrains and sprites on such a cell, from the ground up.
    pub legend: &'a BTreeMap<char, Vec<String>>,
    /// The board's rows, with one symbol for each cell.
    pub rows: Vec<String>,
    /// Each cell's height, in blocks.
    pub heights: &'a CellMap<i32>,
    /// Each cell's occlusion depth, which counts the cells straight in front of it that are at
    /// least one block high.
    pub depths: &'a CellMap<i32>,
    /// The line of the settings file that each row is on.
    #[serde(skip)]
    pub row_lines: &'a [usize],
}

/// A summary of the findings about a scene.
#[derive(Default, Serialize)]
pub struct Faults {
    /// The severity of the worst finding, or `None` if there are no findings.
    level: Option<Level>,
    /// The cells that have findings. Empty for a board, as the page derives those from its
    /// occlusion depths.
    cells: Vec<Cell>,
}

impl Drawing {
    /// Writes a scene's chunks and silhouettes to the staging folder, unless they are cached. `key`
    /// must be a hash of everything that `placed` yields, and `sprites` must hold every sprite that
    /// the scene may show. `floor` is used as the bounds of an empty scene.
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
        let are_staged = |chunks: &Chunks| chunks.digests().all(|digest| staging.has(digest));
        let chunks = match memos.get_if(&CHUNKS, key, are_staged) {
            Some(chunks) => chunks,
            None => {
                let chunks = Chunks::write(placed()?, floor, manifest, staging)?;
                memos.insert(&CHUNKS, key, &chunks);
                chunks
            }
        };

        let name_and_appearance = |&id: &SpriteId| {
            (manifest.sprites.name(id), context.item(id).appearance(renderer.theme))
        };
        let key = Digest::of(Vec::from_iter(sprites.iter().map(name_and_appearance)));
        let silhouettes = staging.get_or_make(memos, &SILHOUETTES, key, || {
            let items = Vec::from_iter(sprites.iter().map(|&id| context.item_index(id)));
            let names = sprites.iter().map(|&id| manifest.sprites.name(id));
            staging.put(&data_script(&Vec::from_iter(names.zip(renderer.silhouettes(&items)?))))
        })?;
        Ok(Self { chunks, silhouettes: silhouettes.to_string() })
    }
}

impl<'a> Scene<'a> {
    /// Fills in `faults` from the report's findings about this scene.
    pub(super) fn mark_faults(&mut self, report: &Report) {
        let is_about_scene = |finding: &&Finding| {
            finding.file == self.file
                && self.board.as_ref().is_none_or(|board| board.is_subject_of(finding))
        };
        let findings = report.findings.iter().filter(is_about_scene);
        let cells = match self.board {
            Some(_) => Vec::new(),
            None => findings.clone().filter_map(|finding| finding.cell).collect(),
        };
        self.faults = Faults { cells, level: findings.map(|finding| finding.level).max() };
    }

    /// Yields the hashes of the scene's chunk files and of its silhouette file.
    pub(super) fn contents(&self) -> impl Iterator<Item = Digest> {
        let Drawing { chunks, silhouettes } = &self.drawing;
        chunks.digests().chain(Digest::from_hex(silhouettes))
    }
}

impl BoardCells<'_> {
    /// Whether a finding is about this board. All boards are in the one settings file, so they are
    /// told apart by the finding's line and cell.
    fn is_subject_of(&self, finding: &Finding) -> bool {
        finding.cell.is_some_and(|cell| {
            let exceeds_cap =
                self.depths.get(cell).zip(self.cap).is_some_and(|(&depth, cap)| depth > cap);
            exceeds_cap && finding.line == Some(self.row_lines[cell.y as usize])
        })
    }
}
