//! The tiles that a map has from our own tilesets become sprites and terrains again.

use std::collections::HashMap;

use tilekiln_runtime::map::MapTile;
use tilekiln_runtime::{CanvasPoint, ScreenPoint, ScreenRect, Tiling};

use crate::export::Plan;
use crate::export::tile_sheet::TileSheet;
use crate::export::tiled::Collection;
use crate::finding::Rule;
use crate::model::{ExportedTile, ExportedTileset, Statement};

pub struct ExportedTiles<'a> {
    plan: &'a Plan<'a>,
    sheets: HashMap<ExportedTileset, TileSheet<'a>>,
    /// The plain one, and the padded one.
    collections: Vec<Collection<'a>>,
}

impl<'a> ExportedTiles<'a> {
    pub fn of(plan: &'a Plan) -> Self {
        let mut tiles = Self { plan, sheets: HashMap::new(), collections: Vec::new() };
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
        match &exported.tileset {
            ExportedTileset::Sprites { is_padded } => {
                self.fill_sprite(exported.id, &self.collections[usize::from(*is_padded)], tile)
            }
            ExportedTileset::Terrain(stem, _) => {
                let Some(sheet) = self.sheets.get(&exported.tileset) else {
                    return Some(gone(format!("a tile of the terrain `{stem}`, which is gone")));
                };
                let fault = || {
                    gone(format!(
                        "tile {} of `{}`, which that no longer has",
                        exported.id, sheet.name
                    ))
                };
                self.fill_terrain(exported.id, sheet, tile).is_none().then(fault)
            }
        }
    }

    fn fill_sprite(
        &self,
        id: u32,
        collection: &Collection,
        tile: &mut MapTile,
    ) -> Option<Statement> {
        let Plan { manifest, ids, .. } = self.plan;
        let Some((entry, is_held)) = ids.with_tiled_id(id) else {
            let help = "if `ids` in the settings was changed, change it back; else restore the sprite, or replace it in Tiled";
            return Some(Statement::new(
                Rule::MissingTile,
                format!("the id {id}, which no sprite has"),
                help,
            ));
        };
        let name = &entry.ids_of;
        let Some(sprite) = manifest.sprites.id(name).filter(|_| !entry.retired) else {
            return Some(gone(format!("`{name}`, which is gone")));
        };
        let part = collection.part_of(sprite);
        tile.sprite.clone_from(name);
        tile.frame = collection.frame_of(sprite);
        tile.anchor = CanvasPoint::new(0, 0) + (manifest.sprites[sprite].anchor - part.origin);
        tile.properties = manifest.sprites[sprite].data.clone();
        (!is_held).then(|| {
            Statement::new(
                Rule::IdUnaccepted,
                format!("`{name}`, whose id the lock does not hold yet"),
                "run `tilekiln accept --new`, and commit the lock with the map",
            )
        })
    }

    fn fill_terrain(&self, id: u32, sheet: &TileSheet, tile: &mut MapTile) -> Option<()> {
        // A later frame of a tile stands for that tile.
        let id = (id < (sheet.rows * sheet.columns) as u32)
            .then(|| id as i32 % (sheet.rows_per_frame * sheet.columns))?;
        let found = sheet.tiles.iter().find(|tile| tile.id == id)?;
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
        Some(())
    }
}

fn gone(what: String) -> Statement {
    let help = "restore it, or replace it in Tiled; if it was renamed and redrawn at once, give its `ids_of` line in the lock the new name";
    Statement::new(Rule::MissingTile, what, help)
}
