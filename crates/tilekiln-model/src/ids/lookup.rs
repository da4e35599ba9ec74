//! Looks up the map editors' ids for a sprite or a terrain, and the art that an id refers to. A
//! "block" is the group of rows that one variant takes on a terrain's exported sheet. A "piece" of
//! a terrain is a separate sprite that is drawn for one of its tiles.

use tilekiln_runtime::Tiling;

use super::Ids;
use super::record::{Id, Record};
use super::variants::{Block, VariantList};
use crate::catalog::Terrain;
use crate::lock::ArtKind;
use crate::stable;
use crate::terrain::TileMask;

/// What an id on a map refers to.
#[derive(Clone, Copy)]
pub enum Meaning<'a> {
    /// The art with this name. `is_recorded` is true if the lock file holds the id, so that a fresh
    /// clone is sure to give it to the same art.
    Art { name: &'a str, is_recorded: bool },
    /// Deleted art, which had this name.
    Gone(&'a str),
    /// Two version control branches gave the id to different art.
    Contested,
    /// The art may have been renamed or deleted, and a diagnostic already asks the user which.
    InDoubt,
    /// No art is known to have had the id.
    Unknown,
}

impl Ids {
    fn record_of(&self, kind: ArtKind, name: &str) -> Option<&Record> {
        Some(&self.records[*self.by_name.get(&kind)?.get(name)?])
    }

    /// Returns a sprite's tile ids in Tiled. It has several only if two branches numbered it
    /// differently.
    pub fn in_tiled(&self, sprite: &str) -> impl Iterator<Item = u32> {
        self.record_of(ArtKind::Sprite, sprite).into_iter().flat_map(Record::tiled_ids)
    }

    /// Returns a sprite's source ids in Godot. It has several only if two branches numbered it
    /// differently, and none if Godot's ids have run out.
    pub fn in_godot(&self, sprite: &str) -> impl Iterator<Item = u32> {
        self.record_of(ArtKind::Sprite, sprite).into_iter().flat_map(Record::godot_ids)
    }

    /// The Godot source id of a terrain's blob tileset. Its dual-grid tileset has the next id.
    pub fn of_terrain_in_godot(&self, terrain: &str) -> Option<u32> {
        self.record_of(ArtKind::Terrain, terrain)?.godot_ids().next()
    }

    /// Returns the name of a terrain's exported files, which stays the same when the terrain is
    /// renamed.
    pub fn files_of<'b>(&'b self, terrain: &'b str) -> &'b str {
        self.record_of(ArtKind::Terrain, terrain).and_then(Record::files).unwrap_or(terrain)
    }

    /// Returns the sheets or pieces that are a tile's variants, or `None` if the tile can't have
    /// variants, like an edge that is cut from pieces drawn for the other tileset.
    fn variant_list<'a>(&self, terrain: &'a Terrain, tile: TileMask) -> Option<VariantList<'a>> {
        VariantList::of(terrain, self.files_of(&terrain.name), tile)
    }

    /// Returns, for each variant of a terrain's tile, the blocks of rows on the exported sheet that
    /// show it. An editor's brush paints with the last. A tile that can't have variants is in block
    /// 0.
    pub fn blocks_of(&self, terrain: &Terrain, tile: TileMask) -> Vec<Vec<u32>> {
        let Some(list) = self.variant_list(terrain, tile) else { return vec![vec![0]] };
        if list.members.is_empty() {
            // A tile that is composed from other pieces takes the first free block, as a piece
            // drawn for it would.
            let free = (0..).find(|&block| !self.owners.contains_key(&list.id(block)));
            return vec![Vec::from_iter(free)];
        }
        let blocks = |member: &&str| match self.record_of(list.kind, member) {
            Some(record) => record.blocks_in(&list.name).collect(),
            None => Vec::new(),
        };
        list.members.iter().map(blocks).collect()
    }

    /// Counts a tile's blocks from 0 up to the first free one. Deleted variants' blocks count as
    /// taken.
    pub fn blocks_taken(&self, terrain: &Terrain, tile: TileMask) -> u32 {
        let Some(list) = self.variant_list(terrain, tile) else { return 0 };
        (0..).take_while(|&block| self.owners.contains_key(&list.id(block))).count() as u32
    }

    /// Returns the sprite that a Tiled tile id refers to.
    pub fn meaning_in_tiled(&self, id: u32) -> Meaning<'_> {
        self.meaning_of(&Id::Tiled(id))
    }

    /// Returns the terrain whose exported files have this stem. A stem is the files' name, escaped
    /// for use as a path and without an ending such as `.blob.png`.
    pub fn meaning_of_files(&self, stem: &str) -> Meaning<'_> {
        let has_stem =
            |id: &&Id| matches!(id, Id::Files(name) if stable::terrain_stem(name) == stem);
        self.owners.keys().find(has_stem).map_or(Meaning::Unknown, |id| self.meaning_of(id))
    }

    /// Returns the variant that a tile id of a terrain's sheet shows, or [`Meaning::Unknown`] for a
    /// tile that is composed from other pieces.
    pub fn meaning_of_tile(&self, terrain: &Terrain, tiling: Tiling, id: u32) -> Meaning<'_> {
        let variant = Block::of(terrain, tiling)
            .tile_and_block(id)
            .and_then(|(tile, block)| Some(self.variant_list(terrain, tile)?.id(block)));
        variant.map_or(Meaning::Unknown, |id| self.meaning_of(&id))
    }

    fn meaning_of(&self, id: &Id) -> Meaning<'_> {
        let Some(owner) = self.owners.get(id) else { return Meaning::Unknown };
        let record = &self.records[owner.record];
        if owner.record < self.present_count {
            Meaning::Art { name: &record.name, is_recorded: owner.is_recorded }
        } else if record.is_contested {
            Meaning::Contested
        } else if record.is_retired {
            Meaning::Gone(&record.name)
        } else {
            Meaning::InDoubt
        }
    }
}
