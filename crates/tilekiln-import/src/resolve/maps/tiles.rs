//! Turns the global tile ids (GIDs) in a Tiled map into the list of tiles that the runtime's map
//! uses.

use std::collections::HashMap;

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::names::{split_extension, to_nfc};
use tilekiln_model::catalog::Sprite;
use tilekiln_runtime::manifest::{Animation, Data};
use tilekiln_runtime::map::{Flip, MapTile, TileIndex};
use tilekiln_runtime::{CanvasRect, Grid, ScreenPoint, ScreenRect};

use super::SpriteIndex;
use super::draft::{ExportedTile, TileUse};
use super::layers::object;
use super::terrains::TileTerrains;
use crate::documents::Gid;
use crate::import::maps::tileset::Tileset;
use crate::import::maps::{Link, Links, MapFiles};
use crate::resolve::Resolver;
use crate::rules::{missing_tile, tileset_mismatch};
use crate::scan::FoundFile;

/// Everything that is needed to look up a tile.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub resolver: &'a Resolver<'a>,
    pub library: &'a MapFiles<'a>,
    pub sprites: &'a SpriteIndex,
    pub terrains: &'a TileTerrains,
    pub grid: Grid,
}

/// The distinct tiles found so far in one map.
pub struct Tiles<'a> {
    pub context: Context<'a>,
    pub tiles: Vec<MapTile>,
    /// The tiles from exported tilesets. Their entries in `tiles` are filled in later.
    pub exported: Vec<ExportedTile>,
    /// The problem with each missing tile, and where the map first uses that tile.
    pub faults: Vec<(TileUse, Diagnostic)>,
    /// The index in `tiles` for each tileset, tile id and flip seen so far. `None` if the tile is
    /// missing.
    indices: HashMap<(Option<Link>, u32, Flip), Option<TileIndex>>,
}

/// The reason that a tile is missing, or `None` if there is nothing new to report.
type Missing = Option<Diagnostic>;

impl<'a> Tiles<'a> {
    pub fn new(context: Context<'a>) -> Self {
        Self {
            context,
            tiles: Vec::new(),
            exported: Vec::new(),
            faults: Vec::new(),
            indices: HashMap::new(),
        }
    }

    /// Returns the index of the tile with this GID, adding the tile on its first use. Only then is
    /// `place` called. Returns `None` if the tile is missing.
    pub fn index_of(
        &mut self,
        gid: Gid,
        links: &Links,
        place: impl FnOnce() -> TileUse,
    ) -> Option<TileIndex> {
        let (link, id) =
            link_of(gid, links).map_or((None, gid.number()), |(link, id)| (Some(link), id));
        let key = (link.cloned(), id, gid.flip());
        if let Some(&known) = self.indices.get(&key) {
            return known;
        }
        let (first_use, next) = (place(), TileIndex::from(self.tiles.len()));
        let tile = match link {
            Some(&Link::Own(tileset)) => self.context.own_tile(tileset, id),
            Some(Link::Exported(tileset)) => {
                self.exported.push(ExportedTile {
                    index: next,
                    tileset: tileset.clone(),
                    id,
                    first_use: first_use.clone(),
                });
                Ok(MapTile::default())
            }
            Some(Link::Lost) => Err(None),
            None if id == 0 => Err(None),
            None => Err(Some(missing_tile::in_no_tileset(id))),
        };
        let index = self.add(tile, gid.flip(), first_use);
        self.indices.insert(key, index);
        index
    }

    /// Adds a tile and returns its index. For a missing tile, records the reason and returns
    /// `None`.
    pub fn add(
        &mut self,
        tile: Result<MapTile, Missing>,
        flip: Flip,
        place: TileUse,
    ) -> Option<TileIndex> {
        let mut tile = match tile {
            Ok(tile) => tile,
            Err(Some(fault)) => {
                self.faults.push((place, fault));
                return None;
            }
            Err(None) => return None,
        };
        tile.flip = flip;
        self.tiles.push(tile);
        Some((self.tiles.len() - 1).into())
    }

    pub fn diagnostics(&self, allow: &[Rule]) -> Vec<Diagnostic> {
        let diagnostic =
            |(place, fault): &(TileUse, Diagnostic)| place.locate(fault.clone(), allow);
        self.faults.iter().map(diagnostic).collect()
    }
}

/// Returns the tileset that a GID belongs to, and the tile's id in that tileset.
pub fn link_of(gid: Gid, links: &Links) -> Option<(&Link, u32)> {
    let (first, link) =
        links[..links.partition_point(|(first, _)| *first <= gid.number())].last()?;
    Some((link, gid.number() - first))
}

impl<'a> Context<'a> {
    /// Builds tile `id` of one of the project's own tilesets, as opposed to one that tilekiln
    /// exports.
    fn own_tile(self, tileset_index: usize, id: u32) -> Result<MapTile, Missing> {
        let tileset = &self.library.tilesets[tileset_index];
        let sprite = self.sprite_of(tileset, id)?;
        // Tiled puts a tile's bottom left on the bottom left of its cell's bounding box.
        let bottom_left = ScreenPoint::new(-self.grid.tile.width / 2, self.grid.half_row())
            + tileset.document.offset;
        let mut tile = self.tile(
            sprite,
            ScreenPoint::new(bottom_left.x, bottom_left.y - sprite.artwork.canvas().height),
        );
        if let Some(terrains) = self.terrains.get(&(tileset_index, id)) {
            (tile.terrain, tile.corners) = terrains.clone();
        }
        let Some(stated) = tileset.document.tiles.get(&id) else { return Ok(tile) };
        tile.class.clone_from(&stated.class);
        tile.properties = Data(stated.properties.values());
        tile.shapes =
            stated.shapes.iter().map(|shape| object(shape, Grid::square(self.grid.tile))).collect();
        if !stated.frames.is_empty() {
            let frame =
                |&(id, ms): &(u32, u32)| Ok((self.sprite_of(tileset, id)?.name().to_owned(), ms));
            let mut animation = Animation::default();
            (animation.frames, animation.ms) =
                stated.frames.iter().map(frame).collect::<Result<_, Missing>>()?;
            animation.loops = true;
            tile.animation = Some(animation);
        }
        Ok(tile)
    }

    /// Creates a tile that shows a sprite at its own size, with its top left corner at `top_left`.
    /// `top_left` is in pixels from the centre of the tile's cell.
    pub fn tile(self, sprite: &Sprite, top_left: ScreenPoint) -> MapTile {
        let mut tile = MapTile::default();
        tile.sprite = sprite.name().into();
        tile.frame = ScreenRect::new(top_left, sprite.artwork.canvas());
        tile.anchor = sprite.anchoring(Some(self.grid)).anchor;
        tile
    }

    /// Returns the sprite for tile `id` of a tileset.
    fn sprite_of(self, tileset: &Tileset, id: u32) -> Result<&'a Sprite, Missing> {
        let has_image = tileset.document.tiles.get(&id).is_some_and(|tile| tile.image.is_some());
        match tileset.tiles.get(&id) {
            Some(tile) => self.sprite_in(tile.file, tile.rect),
            None if tileset.is_lost || has_image => Err(None),
            None => Err(Some(missing_tile::tile_gone(id, &tileset.document.name))),
        }
    }

    /// Returns the sprite that is cut from `rect` of a file, or from the whole file if `rect` is
    /// `None`.
    pub fn sprite_in(
        self,
        file: &FoundFile,
        rect: Option<CanvasRect>,
    ) -> Result<&'a Sprite, Missing> {
        if let Some(id) = self.sprites.get(file, rect) {
            return Ok(&self.resolver.catalog.sprites[id]);
        }
        if self.resolver.has_lost(&to_nfc(split_extension(&file.relative).0)) {
            // The file already has an error of its own.
            return Err(None);
        }
        Err(Some(tileset_mismatch::cut_differently(&self.library.folder.origin_of(file))))
    }
}
