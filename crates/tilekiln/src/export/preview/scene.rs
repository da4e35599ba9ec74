//! A map or a board, as the preview shows it.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use tilekiln_runtime::{Cell, CellMap, MapSize, ScreenRect, SpriteId, Style};

use super::chunks::{Chunks, Placed};
use crate::digest::Digest;
use crate::error::Result;
use crate::export::web::data_script;
use crate::export::{Atlas, board_picture};
use crate::finding::{Finding, Level, Report};
use crate::model::Board;
use crate::store::{Memo, OutputFile};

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
    cap: Option<i32>,
    /// What stands on each kind of cell, from the ground up.
    legend: BTreeMap<char, Vec<&'a str>>,
    rows: Vec<String>,
    heights: &'a CellMap<i32>,
    depths: &'a CellMap<i32>,
    #[serde(skip)]
    row_lines: &'a [usize],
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
        let Atlas { manifest, plan, renderer } = atlas;
        let (memos, staging) = (&renderer.store.memos, renderer.staging);
        let geometry = |&id: &SpriteId| {
            let sprite = &manifest.sprites[id];
            (
                manifest.sprites.name(id),
                sprite.size,
                plan.item(id).region,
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

        let look =
            |&id: &SpriteId| (manifest.sprites.name(id), plan.item(id).appearance(renderer.theme));
        let key = Digest::of(Vec::from_iter(sprites.iter().map(look)));
        let silhouettes = staging.get_or_make(memos, &SILHOUETTES, key, || {
            let items = Vec::from_iter(sprites.iter().map(|&id| plan.item_index(id)));
            let names = sprites.iter().map(|&id| manifest.sprites.name(id));
            staging.put(&data_script(&Vec::from_iter(names.zip(renderer.silhouettes(&items)?))))
        })?;
        Ok(Self { chunks, silhouettes: silhouettes.to_string() })
    }
}

impl<'a> Scene<'a> {
    pub fn of_board(source: &'a Board, atlas: &Atlas<'a>) -> Result<Self> {
        let (manifest, catalog) = (atlas.manifest, atlas.plan.catalog);
        let (board, grid) = (
            &manifest.boards[&source.name],
            manifest.grid.expect("the settings refuse a board with no grid"),
        );
        let sprites = manifest.board_sprites(board);
        let placed = sprites.iter().map(|one| {
            let sprite = &manifest.sprites[one.sprite];
            let bounds = grid.quad(sprite, one.position()).destination;
            let anchor = <[i32; 2]>::from(bounds.origin + (sprite.anchor - sprite.offset));
            Placed {
                sprite: one.sprite,
                animation: None,
                style: Style::default(),
                layer: 0,
                anchor: anchor.map(|pixels| pixels as f32),
                bounds,
                cell: Cell::new(
                    one.cell.x.min(board.size.width - 1),
                    one.cell.y.min(board.size.height - 1),
                ),
            }
        });
        let key = Digest::of(Vec::from_iter(
            sprites.iter().map(|one| (manifest.sprites.name(one.sprite), one.position())),
        ));
        let ids = sprites.iter().map(|one| one.sprite).collect();

        let row = |y| (0..board.size.width).map(|x| source.symbols[Cell::new(x, y)]).collect();
        let legend = source.legend.iter().map(|(&symbol, stack)| {
            (symbol, stack.iter().map(|&one| catalog.name_of(one)).collect())
        });
        Ok(Self {
            name: &source.name,
            file: &source.origin.file,
            origin: Cell::new(0, 0),
            size: board.size,
            layers: Vec::new(),
            picture: board_picture::path(&source.name),
            drawing: Drawing::of(atlas, key, ids, board.bounds, || Ok(placed))?,
            board: Some(BoardCells {
                cap: source.max_occlusion,
                legend: legend.collect(),
                rows: (0..board.size.height).map(row).collect(),
                heights: source.occlusion.heights(),
                depths: source.occlusion.depths(),
                row_lines: &source.row_lines,
            }),
            faults: Faults::default(),
        })
    }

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
