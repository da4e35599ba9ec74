//! Looks up the tiles that a map takes from tilekiln's exported tilesets, to find the sprites and
//! terrains that they stand for.

use std::collections::{BTreeMap, HashMap};

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_model::catalog::{Catalog, Sprite, Terrain};
use tilekiln_model::commands::Commands;
use tilekiln_model::config::IdKind;
use tilekiln_model::ids::{Collection, Ids, Meaning, TileSheet};
use tilekiln_model::stable;
use tilekiln_runtime::map::MapTile;
use tilekiln_runtime::{CanvasPoint, Grid, ScreenPoint, ScreenRect, Tiling};

use crate::documents::{ExportedTileset, SpriteTileset};
use crate::rules::{map_id_unaccepted, missing_tile};

/// The indices in [`SheetTile::joins`](tilekiln_model::ids::SheetTile::joins) of a dual-grid tile's
/// corners, clockwise from the north-west. Such a tile lies on the point where four cells meet.
const CORNERS: [usize; 4] = [7, 1, 3, 5];

/// The lookup tables for the tiles of all exported tilesets.
pub struct ExportedTiles<'a> {
    ids: &'a Ids,
    grid: Grid,
    commands: &'a Commands,
    sprites: BTreeMap<&'a str, &'a Sprite>,
    /// The layout of the sprite tileset whose images are not padded.
    plain: Collection,
    /// The layout of the sprite tileset whose images are padded.
    padded: Collection,
    sheets: HashMap<ExportedTileset, TileSheet<'a>>,
    /// Caches the terrain that each exported file stem stands for.
    stems: HashMap<String, Meaning<'a>>,
}

impl<'a> ExportedTiles<'a> {
    pub fn new(catalog: &'a Catalog, grid: Grid, commands: &'a Commands) -> Self {
        let mut sheets = HashMap::new();
        for terrain in catalog.terrains_by_name().into_values() {
            let stem = stable::terrain_stem(catalog.ids.files_of(&terrain.name));
            for set in [Tiling::Blob, Tiling::Dual] {
                if let Some(sheet) = TileSheet::new(terrain, set, &catalog.ids) {
                    sheets.insert(ExportedTileset::Terrain(stem.clone(), set), sheet);
                }
            }
        }
        Self {
            ids: &catalog.ids,
            grid,
            commands,
            sprites: catalog.sprites_by_name(),
            plain: Collection::plain(Some(grid)),
            padded: Collection::padded(catalog, grid),
            sheets,
            stems: HashMap::new(),
        }
    }

    /// Gives `tile` the art that an id in a tileset stands for. Returns a diagnostic if anything is
    /// wrong with the id.
    pub fn fill(
        &mut self,
        tileset: &ExportedTileset,
        id: u32,
        tile: &mut MapTile,
    ) -> Option<Diagnostic> {
        match tileset {
            ExportedTileset::Sprites(collection) => {
                let meaning = self.ids.meaning_in_tiled(id);
                if let Meaning::Art { name, .. } = meaning {
                    self.fill_sprite(self.sprites[name], *collection, tile);
                }
                self.diagnose(meaning, &format!("the id {id}"))
            }
            ExportedTileset::Terrain(stem, _) => {
                let terrain = *self
                    .stems
                    .entry(stem.clone())
                    .or_insert_with(|| self.ids.meaning_of_files(stem));
                match self.sheets.get(tileset) {
                    Some(sheet) => {
                        let tile_diagnostic = self.fill_terrain(id, sheet, tile);
                        self.diagnose(terrain, stem).or(tile_diagnostic)
                    }
                    None if matches!(terrain, Meaning::Art { .. }) => {
                        Some(missing_tile::blank_terrain(stem))
                    }
                    None => self.diagnose(terrain, &format!("a tile of the terrain `{stem}`")),
                }
            }
        }
    }

    /// Returns the problem, if any, with a map using an id that refers to `meaning`. `painted`
    /// describes the id for the message.
    fn diagnose(&self, meaning: Meaning, painted: &str) -> Option<Diagnostic> {
        Some(match meaning {
            // The user has already been asked about an id that is in doubt (its art may have been
            // renamed or deleted).
            Meaning::Art { is_recorded: true, .. } | Meaning::InDoubt => return None,
            Meaning::Art { name, .. } => map_id_unaccepted::unrecorded(name, self.commands),
            Meaning::Gone(name) if self.sprites.contains_key(name) => {
                missing_tile::deleted_and_name_reused(name, self.commands)
            }
            Meaning::Gone(name) => missing_tile::deleted(name, self.commands),
            Meaning::Contested => missing_tile::contested_id(painted),
            Meaning::Unknown => missing_tile::unknown_id(painted),
        })
    }

    /// Gives `tile` a sprite's name and data, and the place where this tileset draws it. The frame
    /// is relative to the centre of the cell. The anchor is relative to the top left of the tile's
    /// image, which is the sprite's canvas with any padding.
    fn fill_sprite(&self, sprite: &Sprite, tileset: SpriteTileset, tile: &mut MapTile) {
        let collection = match (tileset, self.ids.kind) {
            (SpriteTileset::Padded, _) | (SpriteTileset::Main, IdKind::Small) => self.padded,
            (SpriteTileset::Plain, _) | (SpriteTileset::Main, IdKind::Hashed) => self.plain,
        };
        let anchor = sprite.anchoring(Some(self.grid)).anchor;
        tile.sprite = sprite.name().into();
        tile.frame = collection.frame_of(sprite);
        tile.anchor = CanvasPoint::new(0, 0) + (anchor - collection.part_of(sprite).origin);
        tile.properties.0.extend(sprite.artwork.settings.data.0.clone());
    }

    /// Gives `tile` the art of tile `id` on a terrain's exported sheet. Returns a diagnostic if
    /// anything is wrong with the id.
    fn fill_terrain(&self, id: u32, sheet: &TileSheet, tile: &mut MapTile) -> Option<Diagnostic> {
        let Terrain { name, frame_ms, settings, .. } = sheet.terrain;
        let painted = format!("tile {id} of `{}`", sheet.name);
        // The id of a tile's later frame stands for that tile.
        let ids_per_frame = (sheet.rows_per_frame * sheet.columns) as u32;
        let is_of_a_frame = id / ids_per_frame < frame_ms.len() as u32;
        let id = if is_of_a_frame { id % ids_per_frame } else { id };

        let meaning = self.ids.meaning_of_tile(sheet.terrain, sheet.set, id);
        // An id that stands for existing art but is not on the sheet belongs to a piece (a sprite
        // that serves as a tile) that has left this slot.
        let Some(found) = sheet.tiles.iter().find(|tile| tile.id as u32 == id) else {
            return match meaning {
                Meaning::Art { name, .. } => Some(missing_tile::former_piece(&painted, name)),
                _ => self.diagnose(meaning, &painted),
            };
        };
        tile.sprite = found.sprite.clone().unwrap_or_default();
        tile.frame =
            ScreenRect::new(ScreenPoint::new(-sheet.anchor.x, -sheet.anchor.y), sheet.cell);
        tile.anchor = sheet.anchor;
        tile.properties.0.extend(settings.data.0.clone());
        match sheet.set {
            Tiling::Blob if found.is_only_for_tiled && found.sprite.is_none() => {}
            Tiling::Blob => tile.terrain = Some(name.clone()),
            Tiling::Dual => {
                tile.corners =
                    CORNERS.map(|corner| (found.joins[corner] == Some(true)).then(|| name.clone()));
            }
        }
        match meaning {
            Meaning::Art { .. } => self.diagnose(meaning, &painted),
            // A tile that is blank, or composed from parts of other tiles, has no variant of its
            // own, and so no id to record.
            _ => None,
        }
    }
}
