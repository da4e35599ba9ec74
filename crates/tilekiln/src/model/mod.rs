//! The catalog: all that a project's files and settings add up to.
//!
//! It is resolved once, and the later stages read nothing else. It holds no pixels, and does not
//! say what kind of file anything came from.

mod arena;
mod art;
mod artwork;
mod map;
mod origin;
mod problem;
mod sightline;
mod terrain;

use std::collections::BTreeMap;

use tilekiln_runtime::manifest::Borders;
use tilekiln_runtime::{CanvasPoint, CanvasRect, CellMap, Direction, Grid, Occlusion, Size};

pub use arena::{Arena, Id};
pub use art::{Art, Decoder, ImageFile, Unreadable};
pub use artwork::{Artwork, Drawing, packed_region};
#[cfg(feature = "maps")]
pub use map::SpriteTileset;
#[cfg(feature = "maps")]
pub use map::{CellSource, ExportedTile, MapCells, MapLayer, TileUse};
pub use map::{ExportedTileset, Map};
pub use origin::{Origin, Part};
pub use problem::{Gap, Problem, ProblemKind, SliceError, Statement};
pub use sightline::Sightline;
pub use terrain::{AnchoredArt, Piece, Pieces, Terrain, TerrainArt, TileSource, Variant};

use crate::base::Anchoring;
use crate::config::{Anchor, AtlasSettings};
use crate::finding::Rule;
use crate::lock::SheetCell;

#[derive(Debug, Default)]
pub struct Catalog {
    /// In order of their files' paths, and then the mirror images.
    pub sprites: Arena<Sprite>,
    pub animations: Vec<Animation>,
    pub facing_sets: Vec<FacingSet>,
    /// Those from sheets in order of their names, and then those from pieces.
    pub terrains: Arena<Terrain>,
    pub boards: Vec<Board>,
    pub maps: Vec<Map>,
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

/// A map that is written in the settings.
#[derive(Debug)]
pub struct Board {
    pub name: String,
    pub origin: Origin,
    /// The line that each row is on.
    pub row_lines: Vec<usize>,
    pub allow: Vec<Rule>,
    /// Each is a key of `legend`.
    pub symbols: CellMap<char>,
    /// What stands on a cell, from the ground up.
    pub legend: BTreeMap<char, Vec<Occupant>>,
    pub occlusion: Occlusion,
    pub max_occlusion: Option<i32>,
}

/// Something that stands on a cell of a board.
#[derive(Clone, Copy, Debug)]
pub enum Occupant {
    Sprite(Id<Sprite>),
    Terrain(Id<Terrain>),
}

impl Catalog {
    /// That of every sprite, then of every terrain's variants.
    pub fn artworks(&self) -> impl Iterator<Item = &Artwork> {
        let variants = self.terrains.iter().flat_map(Terrain::sheets);
        let of_sprites = self.sprites.iter().map(|sprite| &sprite.artwork);
        of_sprites.chain(variants.map(|variant| &variant.artwork))
    }

    pub fn name_of(&self, occupant: Occupant) -> &str {
        match occupant {
            Occupant::Sprite(id) => self.sprites[id].name(),
            Occupant::Terrain(id) => &self.terrains[id].name,
        }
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
