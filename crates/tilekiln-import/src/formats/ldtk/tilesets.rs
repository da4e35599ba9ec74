//! Numbers the tiles that a level uses, as a Tiled map numbers those of its tilesets.

use std::collections::HashMap;

use tilekiln_runtime::{CanvasRect, Size};

use super::definitions::{Definitions, Sheet, Uid};
use crate::documents::{
    Gid, Image, MAX_FRAMES, TileDocument, TilesetDocument, TilesetEntry, TilesetSource,
};

pub struct Tilesets<'a> {
    definitions: &'a Definitions,
    pub entries: Vec<TilesetEntry>,
    /// The first gid of each sheet, and the gid of each other rectangle of one.
    known: HashMap<(Uid, Option<CanvasRect>), u32>,
    next_gid: u32,
}

impl<'a> Tilesets<'a> {
    pub fn new(definitions: &'a Definitions) -> Self {
        Self { definitions, entries: Vec::new(), known: HashMap::new(), next_gid: 1 }
    }

    /// The tileset with this number, unless it is unknown or has no image file.
    pub fn sheet(&self, uid: Uid) -> Option<&'a Sheet> {
        self.definitions.tilesets.get(&uid)?.as_ref()
    }

    /// The gid of a rectangle of a tileset's image, and its size once it is cut to the image. It need not
    /// be one of the tileset's tiles. `None` if none of it is on an image.
    pub fn tile(&mut self, uid: Uid, rect: CanvasRect) -> Option<(Gid, Size)> {
        let sheet = self.sheet(uid)?;
        let rect = Some(rect.intersection(CanvasRect::of_size(sheet.size)))
            .filter(|rect| !rect.is_empty())?;
        // The whole sheet is listed in any case, so that its tiles keep their numbers as their names.
        let first = self.gid_of((uid, None), MAX_FRAMES as u32, || sheet.document.clone());
        let step = sheet.cut.tile.width + sheet.cut.spacing;
        let [column, row] =
            [rect.origin.x, rect.origin.y].map(|pixels| (pixels - sheet.cut.margin) / step);
        let id = u32::try_from(row * sheet.cut.cells(sheet.size).width + column).ok();
        let gid = match id
            .filter(|&id| id < MAX_FRAMES as u32 && sheet.cut.rect(id, sheet.size) == Some(rect))
        {
            Some(id) => first + id,
            None => self.gid_of((uid, Some(rect)), 1, || one_tile(sheet.image.clone(), rect)),
        };
        Some((Gid(gid), rect.size))
    }

    /// The gid of a rectangle of an image that is stretched to a size.
    pub fn stretched(&mut self, image: Image, rect: CanvasRect, size: Size) -> Gid {
        let tileset = TilesetDocument {
            fills_cells: size != rect.size,
            stretched_size: Some(size),
            ..one_tile(image, rect)
        };
        Gid(self.add(tileset, 1))
    }

    fn gid_of(
        &mut self,
        key: (Uid, Option<CanvasRect>),
        count: u32,
        make: impl FnOnce() -> TilesetDocument,
    ) -> u32 {
        if let Some(&gid) = self.known.get(&key) {
            return gid;
        }
        let gid = self.add(make(), count);
        self.known.insert(key, gid);
        gid
    }

    /// Lists a tileset with room for this many tiles, and returns its first gid.
    fn add(&mut self, tileset: TilesetDocument, count: u32) -> u32 {
        let first_gid = self.next_gid;
        self.next_gid = first_gid.saturating_add(count);
        self.entries.push(TilesetEntry {
            first_gid,
            line: tileset.line,
            source: TilesetSource::Embedded(tileset.into()),
        });
        first_gid
    }
}

/// A tileset whose only tile is a rectangle of an image.
fn one_tile(image: Image, rect: CanvasRect) -> TilesetDocument {
    let line = image.line;
    let tile = TileDocument { image: Some(image), rect: Some(rect), ..TileDocument::default() };
    TilesetDocument {
        line,
        alignment: Some([0, 0]),
        tiles: [(0, tile)].into(),
        has_no_ids: true,
        ..TilesetDocument::default()
    }
}
