//! Lists the *holders*: the sprites, terrains and terrain sheets that can have ids in Tiled or
//! Godot. They come from the catalog, which describes all the project's art.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use tilekiln_core::digest::ShortDigest;
use tilekiln_core::error::Result;
use tilekiln_core::finding::Rule;
use tilekiln_core::origin::Origin;
use tilekiln_core::store::Store;
use tilekiln_model::catalog::{Artwork, Catalog, Drawing, Terrain};
use tilekiln_model::ids::Record;
use tilekiln_model::lock::{ArtKind, SheetCell};

/// A sprite, a terrain, or one of a terrain's sheets.
pub struct Holder<'a> {
    pub kind: ArtKind,
    pub name: &'a str,
    /// The sprite's position on its sheet, if it is cut from a grid.
    pub cell: Option<&'a SheetCell>,
    pub origin: &'a Origin,
    /// The rules that the settings waive for this art.
    pub allow: &'a [Rule],
    /// The picture by which the art is recognised. A terrain uses its first sheet, or the first
    /// sprite that serves as one of its tiles.
    pub drawing: &'a Drawing,
    /// The terrain, if this holder is one.
    pub terrain: Option<&'a Terrain>,
}

/// All the holders in a catalog.
#[derive(Default)]
pub struct Holders<'a> {
    /// The holders, with terrains first and then in order of name.
    pub all: Vec<Holder<'a>>,
    /// The index in `all` for each kind and name.
    by_name: HashMap<(ArtKind, &'a str), usize>,
    /// The names of all terrain sheets, including those that are later frames of an animation.
    sheets: HashSet<&'a str>,
}

impl<'a> Holders<'a> {
    pub fn of(catalog: &'a Catalog) -> Self {
        let mut all = Vec::new();
        for terrain in catalog.terrains.iter() {
            // A list of frames for each variant sheet. A terrain that is animated, or made of
            // separate sprites, has a single list, so an animation's later sheets get no holder.
            let sources = terrain.sources();
            let first = match terrain.whole_pieces() {
                Some(whole) => &catalog.sprites[whole.pieces[0].frames[0]].artwork,
                None => sources[0][0].artworks()[0],
            };
            all.push(Holder {
                name: &terrain.name,
                origin: &terrain.origin,
                allow: &terrain.settings.allow,
                terrain: Some(terrain),
                ..Holder::of(ArtKind::Terrain, first)
            });
            let variants = terrain.sheets().iter().take(sources.len());
            all.extend(variants.map(|variant| Holder::of(ArtKind::Variant, &variant.artwork)));
        }
        for sprite in catalog.sprites.iter() {
            let cell = sprite.cell.as_ref();
            all.push(Holder { cell, ..Holder::of(ArtKind::Sprite, &sprite.artwork) });
        }
        // If two names hash to one id, the first in this order gets it. Users' maps rely on that.
        all.sort_by_key(|holder| (holder.kind != ArtKind::Terrain, holder.name));

        let sheets = catalog.terrains.iter().flat_map(Terrain::sheets);
        let sheets = sheets.map(|sheet| &*sheet.artwork.name).collect();
        let mut holders = Self { sheets, ..Self::default() };
        for holder in all {
            // Names can repeat if `name-collision` is waived. Only the first art with a name is
            // kept.
            if let Entry::Vacant(entry) = holders.by_name.entry((holder.kind, holder.name)) {
                entry.insert(holders.all.len());
                holders.all.push(holder);
            }
        }
        holders
    }

    pub fn has_sheet(&self, name: &str) -> bool {
        self.sheets.contains(name)
    }

    /// Returns the index of the holder with this kind and name.
    pub fn named(&self, kind: ArtKind, name: &str) -> Option<usize> {
        self.by_name.get(&(kind, name)).copied()
    }
}

impl<'a> Holder<'a> {
    fn of(kind: ArtKind, artwork: &'a Artwork) -> Self {
        Self {
            kind,
            name: &artwork.name,
            cell: None,
            origin: artwork.origin(),
            allow: &artwork.settings.allow,
            drawing: &artwork.original,
            terrain: None,
        }
    }

    /// Returns the hash of the visible pixels, or `None` for blank art, which can't be told from
    /// other blank art.
    pub fn pixels(&self) -> Option<ShortDigest> {
        let measurements = &self.drawing.measurements;
        (!measurements.is_blank()).then(|| measurements.pixels.into())
    }

    /// Returns the hash of which pixels are visible, whatever their colour. `None` for blank art.
    pub fn shape(&self, store: &Store) -> Result<Option<ShortDigest>> {
        let Drawing { art, measurements, .. } = self.drawing;
        if measurements.is_blank() {
            return Ok(None);
        }
        store.shape(art, measurements).map(Some)
    }

    /// Returns a new lock file record for this holder, with no ids and no shape hash yet.
    pub fn record(&self) -> Record {
        Record {
            kind: self.kind,
            name: self.name.into(),
            cell: self.cell.cloned(),
            pixels: self.pixels(),
            ..Record::default()
        }
    }
}
