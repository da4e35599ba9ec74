//! The art in the catalog that can have ids.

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
    pub cell: Option<&'a SheetCell>,
    pub origin: &'a Origin,
    pub allow: &'a [Rule],
    /// The picture that it is recognised by. A terrain's is its first sheet or piece.
    pub drawing: &'a Drawing,
    /// The terrain that it is, if it is one.
    pub terrain: Option<&'a Terrain>,
}

#[derive(Default)]
pub struct Holders<'a> {
    pub all: Vec<Holder<'a>>,
    by_name: HashMap<(ArtKind, &'a str), usize>,
    /// The names of all terrains' sheets, later frames too.
    sheets: HashSet<&'a str>,
}

impl<'a> Holders<'a> {
    pub fn of(catalog: &'a Catalog) -> Self {
        let mut all = Vec::new();
        for terrain in catalog.terrains.iter() {
            let sources = terrain.sources();
            all.push(Holder {
                name: &terrain.name,
                origin: &terrain.origin,
                allow: &terrain.settings.allow,
                terrain: Some(terrain),
                ..Holder::of(ArtKind::Terrain, sources[0][0].artworks()[0])
            });
            let variants = terrain.sheets().iter().take(sources.len());
            all.extend(variants.map(|variant| Holder::of(ArtKind::Variant, &variant.artwork)));
        }
        for sprite in catalog.sprites.iter() {
            let cell = sprite.cell.as_ref();
            all.push(Holder { cell, ..Holder::of(ArtKind::Sprite, &sprite.artwork) });
        }
        // Where two names want one id, the first in this order gets it. Users' maps rely on that.
        all.sort_by_key(|holder| (holder.kind != ArtKind::Terrain, holder.name));

        let sheets = catalog.terrains.iter().flat_map(Terrain::sheets);
        let sheets = sheets.map(|sheet| &*sheet.artwork.name).collect();
        let mut holders = Self { sheets, ..Self::default() };
        for holder in all {
            // Where `name-collision` is waived, the first has the name.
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

    /// The index of the holder with this name.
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

    /// `None` for blank art, which is like all other blank art.
    pub fn pixels(&self) -> Option<ShortDigest> {
        let measurements = &self.drawing.measurements;
        (!measurements.is_blank()).then(|| measurements.pixels.into())
    }

    pub fn shape(&self, store: &Store) -> Result<Option<ShortDigest>> {
        let Drawing { art, measurements, .. } = self.drawing;
        self.pixels().map(|_| store.shape(art, measurements)).transpose()
    }

    /// A record of it that has no ids yet, and no shape.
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
