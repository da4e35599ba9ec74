//! The catalog: all that a project's files and settings add up to.
//!
//! It is resolved once, and the later stages read nothing else. It holds no pixels, and does not
//! say what kind of file anything came from.

mod arena;
mod artwork;
mod boxes;
mod map;
mod occlusion;
mod terrain;

pub use arena::{Arena, Id};
pub use artwork::{Artwork, Drawing, packed_region};
pub use map::{CellSource, Layers, Map, MapCells, MapContent, MapLayer, Stacks, Thing};
pub use occlusion::MapOcclusion;
pub use terrain::{AnchoredArt, Piece, Pieces, Terrain, TerrainArt, TileSource, Variant};

use std::collections::BTreeMap;

use tilekiln_core::finding::Rule;
use tilekiln_core::origin::Origin;
use tilekiln_runtime::manifest::Borders;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Direction, Grid, Size};

use crate::base::Anchoring;
use crate::config::{Anchor, AtlasSettings};
use crate::ids::Ids;
use crate::lock::SheetCell;

#[derive(Debug, Default)]
pub struct Catalog {
    /// In order of their files' paths, and then the mirror images.
    pub sprites: Arena<Sprite>,
    pub animations: Vec<Animation>,
    pub facing_sets: Vec<FacingSet>,
    /// Those from sheets in order of their names, and then those from pieces.
    pub terrains: Arena<Terrain>,
    /// The maps that were read from files, and then the boards.
    pub maps: Vec<Map>,
    /// The ids by which editors know the sprites and the terrains.
    pub ids: Ids,
}

#[derive(Clone, Debug)]
pub struct Sprite {
    pub artwork: Artwork,
    /// Where it is on its sheet, if that is cut by a grid.
    pub cell: Option<SheetCell>,
    /// The anchor that the settings or the file give, if they do.
    pub declared_anchor: Option<CanvasPoint>,
    /// What the settings say of it. A pivot is no part of this.
    pub anchor_setting: Option<Anchor>,
    pub nine_slice: Option<Borders>,
    /// Whether it is made from another sprite, which is judged in its place.
    pub is_mirror_image: bool,
}

#[derive(Clone, Debug)]
pub struct Animation {
    pub name: String,
    /// That of its first frame's file.
    pub origin: Origin,
    pub allow: Vec<Rule>,
    /// Each with how many milliseconds it lasts. Never empty.
    pub frames: Vec<(Id<Sprite>, u32)>,
    pub loops: bool,
}

/// One thing, seen from several sides.
#[derive(Debug)]
pub struct FacingSet {
    pub name: String,
    /// That of its first facing.
    pub origin: Origin,
    pub allow: Vec<Rule>,
    /// The name of each facing's animation or sprite. Never empty.
    pub facings: BTreeMap<Direction, String>,
    /// The sprites that each facing shows, in order.
    pub frames: BTreeMap<Direction, Vec<Id<Sprite>>>,
}

impl Catalog {
    /// The terrains in the manifest's order. Where `name-collision` is waived, several may have one
    /// name, and only the first of those is listed.
    pub fn terrains_by_name(&self) -> BTreeMap<&str, &Terrain> {
        self.terrains.iter().rev().map(|terrain| (&*terrain.name, terrain)).collect()
    }

    /// Like [`Catalog::terrains_by_name`], for the sprites.
    pub fn sprites_by_name(&self) -> BTreeMap<&str, &Sprite> {
        self.sprites.iter().rev().map(|sprite| (sprite.name(), sprite)).collect()
    }

    /// That of every sprite, then of every terrain's variants.
    pub fn artworks(&self) -> impl Iterator<Item = &Artwork> {
        let variants = self.terrains.iter().flat_map(Terrain::sheets);
        let of_sprites = self.sprites.iter().map(|sprite| &sprite.artwork);
        of_sprites.chain(variants.map(|variant| &variant.artwork))
    }
}

impl Sprite {
    pub fn name(&self) -> &str {
        &self.artwork.name
    }

    /// A nine-slice is measured from the edges of its canvas, so it keeps them.
    pub fn is_trimmed(&self) -> bool {
        self.artwork.settings.trim && self.nine_slice.is_none()
    }

    /// The part of its canvas that goes on a page, given where each theme has visible pixels.
    pub fn region_on_page(
        &self,
        inks: impl Iterator<Item = CanvasRect>,
        anchor: CanvasPoint,
        atlas: &AtlasSettings,
    ) -> CanvasRect {
        let canvas = self.artwork.canvas();
        let needed = packed_region(canvas, inks, self.is_trimmed());
        if self.nine_slice.is_some() { needed } else { atlas.region_around(needed, canvas, anchor) }
    }

    /// The declared anchor, were its canvas of this size.
    pub fn anchor_on(&self, canvas: Size) -> Option<CanvasPoint> {
        self.anchor_setting.map(|anchor| anchor.on(canvas)).or(self.declared_anchor)
    }

    pub fn anchoring(&self, grid: Option<Grid>) -> Anchoring {
        let Artwork { original, settings, .. } = &self.artwork;
        Anchoring::of(&original.measurements, self.declared_anchor, &settings.base, grid)
    }
}
