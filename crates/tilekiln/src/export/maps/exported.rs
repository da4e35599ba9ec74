//! The tiles that a map has from our own tilesets become sprites and terrains again.

use std::collections::HashMap;

use tilekiln_runtime::map::MapTile;
use tilekiln_runtime::{CanvasPoint, ScreenPoint, ScreenRect, Tiling};

use crate::config::IdKind;
use crate::export::Plan;
use crate::export::tile_sheet::TileSheet;
use crate::export::tiled::Collection;
use crate::finding::Rule;
use crate::ids::Meaning;
use crate::model::{ExportedTile, ExportedTileset, SpriteTileset, Statement};

const REPLACE: &str = "restore it, or replace it in Tiled";

pub struct ExportedTiles<'a> {
    plan: &'a Plan<'a>,
    sheets: HashMap<ExportedTileset, TileSheet<'a>>,
    /// What each stem that the maps have stands for.
    terrains: HashMap<&'a str, Meaning<'a>>,
    /// The plain one, and the padded one.
    collections: Vec<Collection<'a>>,
}

impl<'a> ExportedTiles<'a> {
    pub fn of(plan: &'a Plan) -> Self {
        let (sheets, terrains, collections) = Default::default();
        let mut tiles = Self { plan, sheets, terrains, collections };
        for tile in plan.catalog.maps.iter().flat_map(|map| &map.exported_tiles) {
            if let ExportedTileset::Terrain(stem, _) = &tile.tileset {
                tiles.terrains.entry(stem).or_insert_with(|| plan.ids.meaning_of_files(stem));
            }
        }
        if plan.catalog.maps.iter().any(|map| !map.exported_tiles.is_empty()) {
            let key = |sheet: &TileSheet| {
                ExportedTileset::Terrain(
                    sheet.stem.rsplit_once('.').unwrap_or_default().0.into(),
                    sheet.set,
                )
            };
            tiles.sheets =
                TileSheet::all(plan).into_iter().map(|sheet| (key(&sheet), sheet)).collect();
            tiles.collections = vec![Collection::plain(plan), Collection::padded(plan)];
        }
        tiles
    }

    /// Gives a tile its art, and says what is wrong with it.
    pub fn fill(&self, exported: &ExportedTile, tile: &mut MapTile) -> Option<Statement> {
        let ids = self.plan.ids;
        match &exported.tileset {
            ExportedTileset::Sprites(tileset) => {
                let is_padded = match tileset {
                    SpriteTileset::Main => ids.kind == IdKind::Small,
                    named => *named == SpriteTileset::Padded,
                };
                let meaning = ids.meaning_in_tiled(exported.id);
                if let Meaning::Art { name, .. } = meaning {
                    self.fill_sprite(name, &self.collections[usize::from(is_padded)], tile);
                }
                self.fault(meaning, &format!("the id {}", exported.id))
            }
            ExportedTileset::Terrain(stem, _) => {
                let terrain = self.terrains[stem.as_str()];
                match self.sheets.get(&exported.tileset) {
                    Some(sheet) => {
                        let fault = self.fill_terrain(exported.id, sheet, tile);
                        self.fault(terrain, stem).or(fault)
                    }
                    None if matches!(terrain, Meaning::Art { .. }) => {
                        Some(missing(format!("a tile of `{stem}`, which draws nothing"), REPLACE))
                    }
                    None => self.fault(terrain, &format!("a tile of the terrain `{stem}`")),
                }
            }
        }
    }

    /// What is wrong with painting an id that means this. `painted` describes the id.
    fn fault(&self, meaning: Meaning, painted: &str) -> Option<Statement> {
        let commands = &self.plan.commands;
        match meaning {
            Meaning::Art { is_recorded: true, .. } | Meaning::InDoubt => None,
            Meaning::Art { name, .. } => Some(Statement::new(
                Rule::MapIdUnaccepted,
                format!("`{name}`, whose id the lock does not hold yet"),
                format!("run `{}`, and commit the lock with the map", commands.plain("build")),
            )),
            Meaning::Gone(name) if self.plan.manifest.sprites.get(name).is_some() => {
                let command = commands.with_names("ids move", &[name, name]);
                let help = format!(
                    "if the new `{name}` is to take its place, run `{command}`; if not, replace it in Tiled"
                );
                Some(missing(format!("the `{name}` that was deleted"), &help))
            }
            Meaning::Gone(name) => {
                let command = commands.with_names("ids move", &[name, "NEW"]);
                let help = format!("{REPLACE}; if other art is to take its place, run `{command}`");
                Some(missing(format!("`{name}`, which is gone"), &help))
            }
            Meaning::Contested => Some(missing(
                format!("{painted}, which two branches gave to different art"),
                "paint it again in Tiled",
            )),
            Meaning::Unknown => Some(missing(
                format!("{painted}, which no art has"),
                "restore the art or the lock that had it, or replace it in Tiled",
            )),
        }
    }

    fn fill_sprite(&self, name: &str, collection: &Collection, tile: &mut MapTile) {
        let sprites = &self.plan.manifest.sprites;
        let sprite = sprites.id(name).expect("the manifest has every sprite of the catalog");
        let part = collection.part_of(sprite);
        tile.sprite = name.into();
        tile.frame = collection.frame_of(sprite);
        tile.anchor = CanvasPoint::new(0, 0) + (sprites[sprite].anchor - part.origin);
        tile.properties = sprites[sprite].data.clone();
    }

    fn fill_terrain(&self, id: u32, sheet: &TileSheet, tile: &mut MapTile) -> Option<Statement> {
        let painted = format!("tile {id} of `{}`", sheet.name);
        // A later frame of a tile stands for that tile.
        let is_on_sheet = id < (sheet.rows * sheet.columns) as u32;
        let id = if is_on_sheet { id % (sheet.rows_per_frame * sheet.columns) as u32 } else { id };
        let meaning = self.plan.ids.meaning_of_tile(sheet.terrain, sheet.set, id);
        let Some(found) = sheet.tiles.iter().find(|tile| tile.id as u32 == id) else {
            return match meaning {
                Meaning::Art { name, .. } => Some(missing(
                    format!("{painted}, which `{name}` is no longer a piece for"),
                    REPLACE,
                )),
                _ => self.fault(meaning, &painted),
            };
        };
        tile.sprite = found
            .sprite
            .map(|sprite| self.plan.manifest.sprites.name(sprite).into())
            .unwrap_or_default();
        tile.frame =
            ScreenRect::new(ScreenPoint::new(-sheet.anchor.x, -sheet.anchor.y), sheet.cell);
        tile.anchor = sheet.anchor;
        tile.properties = sheet.data.clone();
        match sheet.set {
            Tiling::Blob => tile.terrain = Some(sheet.terrain.into()),
            Tiling::Dual => {
                tile.corners = [7, 1, 3, 5].map(|corner| {
                    (found.joins[corner] == Some(true)).then(|| sheet.terrain.into())
                });
            }
        }
        match meaning {
            Meaning::Art { .. } => self.fault(meaning, &painted),
            // A tile that is composed or blank has no variant of its own.
            _ => None,
        }
    }
}

fn missing(what: String, help: &str) -> Statement {
    Statement::new(Rule::MissingTile, what, help).presuming_all_art()
}
