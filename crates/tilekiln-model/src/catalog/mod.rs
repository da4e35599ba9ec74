//! The catalog: every sprite, animation, terrain and map that a project's files and settings
//! define.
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
pub use terrain::{
    AnchoredArt, Piece, Pieces, Slope, Terrain, TerrainArt, TileSource, Variant, WholePiece,
    WholePieces,
};

use std::collections::BTreeMap;

use tilekiln_core::finding::Rule;
use tilekiln_core::origin::Origin;
use tilekiln_runtime::manifest::{Borders, World};
use tilekiln_runtime::{CanvasPoint, CanvasRect, Direction, Grid, Heights, Size};

use crate::base::Anchoring;
use crate::config::{Anchor, AtlasSettings};
use crate::ids::Ids;
use crate::lock::SheetCell;

#[derive(Debug, Default)]
pub struct Catalog {
    /// The sprites in order of their file paths, followed by the generated copies.
    pub sprites: Arena<Sprite>,
    pub animations: Vec<Animation>,
    pub facing_sets: Vec<FacingSet>,
    /// The terrains made from sheets, sorted by name, followed by the terrains made from pieces.
    pub terrains: Arena<Terrain>,
    /// The maps that were read from files, followed by the boards (small maps written in the
    /// settings).
    pub maps: Vec<Map>,
    pub worlds: BTreeMap<String, World>,
    /// The ids by which editors refer to the sprites and the terrains.
    pub ids: Ids,
}

#[derive(Clone, Debug)]
pub struct Sprite {
    pub artwork: Artwork,
    /// The sprite's position on its sheet, if it was sliced from one by a grid.
    pub cell: Option<SheetCell>,
    /// The anchor that the settings or the art file give, if either does.
    pub declared_anchor: Option<CanvasPoint>,
    /// The `anchor` key of the settings. It does not include a pivot from the art file.
    pub anchor_setting: Option<Anchor>,
    /// The borders that do not stretch, if the sprite is a nine-slice.
    pub nine_slice: Option<Borders>,
    /// The corners that are raised, if the sprite is drawn for a terrain's slope.
    pub slope: Option<Heights>,
    /// Whether the sprite is a flipped or resized copy of another. The rules check only the original.
    pub is_copy: bool,
}

#[derive(Clone, Debug)]
pub struct Animation {
    pub name: String,
    /// The origin of the first frame's file.
    pub origin: Origin,
    /// The rules that are waived for this animation.
    pub allow: Vec<Rule>,
    /// Each frame's sprite and its duration in milliseconds. Never empty.
    pub frames: Vec<(Id<Sprite>, u32)>,
    pub loops: bool,
}

/// The sprites or animations that show one thing facing in different directions.
#[derive(Debug)]
pub struct FacingSet {
    pub name: String,
    /// The origin of the first facing.
    pub origin: Origin,
    /// The rules that are waived for this facing set.
    pub allow: Vec<Rule>,
    /// The name of each facing's animation or sprite. Never empty.
    pub facings: BTreeMap<Direction, String>,
    /// The sprites that each facing shows, in order.
    pub frames: BTreeMap<Direction, Vec<Id<Sprite>>>,
}

impl Catalog {
    /// Returns the terrains by name, which is the manifest's order. If `name-collision` is waived,
    /// several may share a name, and only the first is listed.
    pub fn terrains_by_name(&self) -> BTreeMap<&str, &Terrain> {
        self.terrains.iter().rev().map(|terrain| (&*terrain.name, terrain)).collect()
    }

    /// Like [`Catalog::terrains_by_name`], for the sprites.
    pub fn sprites_by_name(&self) -> BTreeMap<&str, &Sprite> {
        self.sprites.iter().rev().map(|sprite| (sprite.name(), sprite)).collect()
    }

    /// Returns the artwork (the pictures and settings) of every sprite, and then of every terrain
    /// sheet.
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

    /// Whether transparent borders are cut off. A nine-slice is never trimmed, because its borders
    /// are measured from the edges of its canvas.
    pub fn is_trimmed(&self) -> bool {
        self.artwork.settings.trim && self.nine_slice.is_none()
    }

    /// Returns the part of the canvas that goes on an atlas page, which is empty for blank art.
    /// `inks` gives the bounding box of the visible pixels in each theme.
    ///
    /// The region is the box around them all, or the whole canvas if the sprite is not trimmed.
    /// Except for a nine-slice, it then grows by `trim_margin`, and is snapped outward so that it
    /// is aligned and `anchor` falls on a whole pixel at every scale.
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

    /// Returns the anchor that would be declared if the canvas had this size. Only a rule such as
    /// `anchor = "bottom"` depends on the size.
    pub fn anchor_on(&self, canvas: Size) -> Option<CanvasPoint> {
        self.anchor_setting.map(|anchor| anchor.on(canvas)).or(self.declared_anchor)
    }

    /// Computes the sprite's anchor and heights from its original picture and its settings. With no
    /// declared anchor, it takes the centre of the base (the diamond of floor that the settings
    /// expect), raised by `thickness`, or the canvas's centre if there is no base.
    pub fn anchoring(&self, grid: Option<Grid>) -> Anchoring {
        let Artwork { original, settings, .. } = &self.artwork;
        Anchoring::of(&original.measurements, self.declared_anchor, &settings.base, grid)
    }
}
