//! Turns the global tile ids (GIDs) in a Tiled map into the list of tiles that the runtime's map
//! uses.

use std::collections::HashMap;

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::names::{split_extension, to_nfc};
use tilekiln_model::catalog::Sprite;
use tilekiln_model::stable;
use tilekiln_runtime::manifest::{Animation, Data};
use tilekiln_runtime::map::{Flip, MapTile, TileIndex};
use tilekiln_runtime::{CanvasRect, Grid, ScreenPoint, ScreenRect};

use super::SpriteIndex;
use super::draft::{ExportedTile, TileUse};
use super::fitted::{Fitted, Showing, box_of, place_in_box};
use super::layers::object;
use super::shapes::Affine;
use super::terrains::TileTerrains;
use crate::documents::{Gid, GridValue, TilesetDocument, UsedTile};
use crate::import::maps::properties::PropertyScope;
use crate::import::maps::tileset::Tileset;
use crate::import::maps::{Link, Links, MapFiles, ReferenceSite};
use crate::resolve::Resolver;
use crate::rules::{missing_tile, tileset_mismatch};
use crate::scan::FoundFile;

/// Everything that is needed to look up a tile.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub resolver: &'a Resolver<'a>,
    pub library: &'a MapFiles<'a>,
    pub sprites: &'a SpriteIndex,
    pub fitted: &'a Fitted,
    pub scope: PropertyScope<'a>,
    pub terrains: &'a TileTerrains,
    pub grid: Grid,
}

/// The distinct tiles found so far in one map.
pub struct Tiles<'a> {
    pub context: Context<'a>,
    pub tiles: Vec<MapTile>,
    /// For each tile of a tileset, the properties that it has unless it sets them itself: its
    /// class's defaults, and its tileset's properties.
    pub fallbacks: Vec<(TileIndex, Data)>,
    /// The tiles from exported tilesets. Their entries in `tiles` are filled in later.
    pub exported: Vec<ExportedTile>,
    /// The problem with each missing tile, and where the map first uses that tile.
    pub faults: Vec<(TileUse, Diagnostic)>,
    /// The index in `tiles` for each tileset, tile id, and flags with shift seen so far, and for whether the
    /// tile is stretched to its cell. `None` if the tile is missing.
    indices: HashMap<(Option<Link>, u32, UsedTile, bool), Option<TileIndex>>,
}

/// The reason that a tile is missing, or `None` if there is nothing new to report.
type Missing = Option<Diagnostic>;

impl<'a> Tiles<'a> {
    pub fn new(context: Context<'a>) -> Self {
        Self {
            context,
            tiles: Vec::new(),
            fallbacks: Vec::new(),
            exported: Vec::new(),
            faults: Vec::new(),
            indices: HashMap::new(),
        }
    }

    /// Returns the index of the tile with this GID, adding the tile on its first use. Only then is
    /// `place` called. Returns `None` if the tile is missing.
    pub fn index_of(
        &mut self,
        used @ UsedTile { gid, shift }: UsedTile,
        links: &Links,
        is_on_cell: bool,
        place: impl FnOnce() -> TileUse,
    ) -> Option<TileIndex> {
        let (link, id) =
            link_of(gid, links).map_or((None, gid.number()), |(link, id)| (Some(link), id));
        let tileset = link.and_then(|link| self.context.tileset_of(link));
        let fills_cell = is_on_cell && tileset.is_some_and(|(tileset, _)| tileset.fills_cells);
        let key =
            (link.cloned(), id, UsedTile { gid: Gid(gid.0 - gid.number()), ..used }, fills_cell);
        if let Some(&known) = self.indices.get(&key) {
            return known;
        }
        let (first_use, next) = (place(), TileIndex::from(self.tiles.len()));
        let tile = match link {
            Some(&Link::Own(tileset)) => {
                self.context.own_tile(Showing { tileset, tile: id, frame: id, fills_cell })
            }
            Some(Link::Exported(exported, _)) => {
                self.exported.push(ExportedTile {
                    index: next,
                    tileset: exported.clone(),
                    id,
                    first_use: first_use.clone(),
                });
                Ok(tileset.map_or_else(MapTile::default, |(copy, site)| {
                    self.context.tile_of_copy(copy, site, id)
                }))
            }
            Some(Link::Lost) => Err(None),
            None if id == 0 => Err(None),
            None => Err(Some(missing_tile::in_no_tileset(id))),
        };
        let (flip, rotation) = gid.flip_and_rotation(self.context.grid);
        let tile = tile.map(|mut tile| {
            (tile.rotation, tile.frame.origin) = (rotation, tile.frame.origin + shift);
            tile
        });
        let index = self.add(tile, flip, first_use);
        if let (Some(index), Some((tileset, site))) = (index, tileset) {
            let scope = self.context.scope;
            let mut fallback = scope.data(&tileset.class, &tileset.properties, site);
            fallback.0.extend(scope.defaults(&self.tiles[usize::from(index)].class).0);
            self.fallbacks.push((index, fallback));
        }
        self.indices.insert(key, index);
        index
    }

    /// Adds a tile that draws nothing, for a value of an int grid.
    pub fn add_value(&mut self, GridValue { value, name, frame }: &GridValue) -> TileIndex {
        let mut tile = MapTile::default();
        (tile.class, tile.frame) = (name.clone(), *frame);
        tile.properties.0.insert("value".into(), (*value).into());
        self.tiles.push(tile);
        (self.tiles.len() - 1).into()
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
    /// Returns what a map has of a tileset: all of its own, or an embedded copy of an exported one.
    fn tileset_of(self, link: &Link) -> Option<(&'a TilesetDocument, &'a ReferenceSite<'a>)> {
        match *link {
            Link::Own(index) => {
                Some((&self.library.tilesets[index].document, &self.library.tilesets[index].site))
            }
            Link::Exported(_, copy) => {
                self.library.embedded_copies.get(copy?).map(|(copy, site)| (copy, site))
            }
            Link::Lost => None,
        }
    }

    /// Builds a tile of one of the project's own tilesets, as opposed to one that tilekiln exports.
    fn own_tile(self, showing: Showing) -> Result<MapTile, Missing> {
        let Tileset { document, site, .. } = &self.library.tilesets[showing.tileset];
        let canvas = self.sprite_of(showing)?.artwork.canvas();
        let frame_box = box_of(document, canvas, showing.fills_cell, self.grid);
        let place = place_in_box(document, canvas, frame_box, self.grid);
        let mut tile = self.tile(self.fitted_sprite(showing)?, place.origin);
        tile.keeps_proportions = document.keeps_proportions;
        if let Some(terrains) = self.terrains.get(&(showing.tileset, showing.tile)) {
            (tile.terrain, tile.corners) = terrains.clone();
        }
        self.describe(&mut tile, (document, site), showing.tile, canvas.height);
        let stretch = Affine::stretching(canvas, place.size);
        tile.shapes.iter_mut().for_each(|shape| stretch.apply(shape, false, self.grid));

        let frames = document.tiles.get(&showing.tile).map_or(&[][..], |stated| &stated.frames);
        if !frames.is_empty() {
            let frame = |&(frame, ms): &(u32, u32)| {
                Ok((self.fitted_sprite(Showing { frame, ..showing })?.name().to_owned(), ms))
            };
            let mut animation = Animation::default();
            (animation.frames, animation.ms) =
                frames.iter().map(frame).collect::<Result<_, Missing>>()?;
            animation.loops = true;
            tile.animation = Some(animation);
        }
        Ok(tile)
    }

    /// Builds a tile that has no art yet, with what an embedded copy of an exported tileset says of
    /// it.
    fn tile_of_copy(self, copy: &TilesetDocument, site: &ReferenceSite, id: u32) -> MapTile {
        let of_own_image = copy.tiles.get(&id).and_then(|tile| tile.image.as_ref()?.height);
        let height = of_own_image.or(copy.sheet.as_ref().map(|(_, cut)| cut.tile.height));
        let mut tile = MapTile::default();
        self.describe(&mut tile, (copy, site), id, height.unwrap_or(self.grid.tile.height));
        tile.properties.0.retain(|key, _| !stable::TILED_PROPERTIES.contains(&&**key));
        tile
    }

    /// Gives `tile` the class, properties and collision shapes of tile `id`, whose image is `height`
    /// pixels high.
    fn describe(
        self,
        tile: &mut MapTile,
        (tileset, site): (&TilesetDocument, &ReferenceSite),
        id: u32,
        height: i32,
    ) {
        let Some(stated) = tileset.tiles.get(&id) else { return };
        tile.class.clone_from(&stated.class);
        tile.properties = self.scope.stated(&stated.properties, site);
        for document in &stated.shapes {
            let mut shape = object(document, Grid::square(self.grid.tile));
            shape.properties = self.scope.data(&shape.class, &document.properties, site);
            if let Some(diamond) = tileset.shape_grid {
                Affine::from_diamond(diamond, height).apply(&mut shape, true, self.grid);
            }
            tile.shapes.push(shape);
        }
    }

    /// Creates a tile that shows a sprite at its own size, with its top left corner at `top_left`.
    /// `top_left` is in pixels from the centre of the tile's cell.
    pub fn tile(self, sprite: &Sprite, top_left: ScreenPoint) -> MapTile {
        let mut tile = MapTile::default();
        tile.sprite = sprite.name().into();
        tile.frame = ScreenRect::new(top_left, sprite.artwork.canvas());
        tile.anchor = sprite.anchoring(self.resolver.settings.grid).anchor;
        tile
    }

    /// Returns the sprite that draws a tile or its frame, at the size that Tiled draws it.
    fn fitted_sprite(self, showing: Showing) -> Result<&'a Sprite, Missing> {
        match self.fitted.get(&showing) {
            Some(&copy) => Ok(&self.resolver.catalog.sprites[copy]),
            None => self.sprite_of(showing),
        }
    }

    /// Returns the sprite of a tile or its frame, at its own size.
    fn sprite_of(self, Showing { tileset, frame: id, .. }: Showing) -> Result<&'a Sprite, Missing> {
        let tileset = &self.library.tilesets[tileset];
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
            let sprite = &self.resolver.catalog.sprites[id];
            let (art, origin) =
                (&sprite.artwork.original.art, || self.library.folder.origin_of(file));
            return if art.size.is_some() {
                Err(Some(tileset_mismatch::scaled(&origin())))
            } else if art.file.is_stored_turned {
                Err(Some(tileset_mismatch::turned(&origin())))
            } else {
                Ok(sprite)
            };
        }
        if self.resolver.has_lost(&to_nfc(split_extension(&file.relative).0)) {
            // The file already has an error of its own.
            return Err(None);
        }
        Err(Some(tileset_mismatch::cut_differently(&self.library.folder.origin_of(file))))
    }
}
