//! Decides which ids are already stable when the lock file is an older one that does not state its
//! kind of ids (hashed or small). Such a lock lists the pictures that the user has accepted, and
//! may hold the ids of sprites and terrains. It does not say which cell of a sheet a sprite is cut
//! from, and it has no blocks.
//!
//! A *block* is the numbered group of rows that a variant takes on a terrain's exported sheet, so
//! it decides the tile ids that maps store. A *variant* is one of a terrain's alternative source
//! sheets, or one of its alternative *pieces* (sprites that serve as its tiles).

use std::collections::HashSet;

use tilekiln_model::ids::{Id, Record};
use tilekiln_model::lock::{ArtKind, Entry, Lock};

use super::IdAssigner;
use super::holder::Holders;

impl IdAssigner<'_> {
    /// Returns whether no art has been renamed, deleted or added since the lock was written. If so,
    /// the variants are the ones that the lock lists, and their names give their blocks.
    ///
    /// `holders` is the project's current art, and `stored` is the ids in the lock, as one record
    /// for each sprite, terrain or sheet.
    pub(super) fn is_as_accepted(&self, holders: &Holders, stored: &[Record], lock: &Lock) -> bool {
        let accepted =
            HashSet::<&str>::from_iter(lock.entries().iter().map(|entry| &*entry.sprite));
        let is_still_there =
            |old: &Record| old.is_retired || holders.named(old.kind, &old.name).is_some();
        let was_there = holders.all.iter().zip(&self.had_line).all(|(holder, &had_line)| {
            had_line || holder.kind == ArtKind::Variant && accepted.contains(holder.name)
        });
        let is_sheet_still_there =
            |entry: &Entry| entry.tile.is_none() || holders.has_sheet(&entry.sprite);
        was_there
            && stored.iter().all(is_still_there)
            && lock.entries().iter().all(is_sheet_still_there)
    }

    /// Treats every block as if the lock held it. Call this only if [the art is
    /// unchanged](IdAssigner::is_as_accepted).
    ///
    /// `unrecorded` lists the art whose ids could change unless the lock is updated. This keeps in
    /// it only the pieces with a block other than the first, and the art with another id that the
    /// lock lacks. A source sheet's block follows from the number in its name (`grass~2`), and a
    /// sprite cut from a sheet is recognised by its pixels, so neither needs the lock to be
    /// updated.
    pub(super) fn trust_stored_order(&mut self) {
        for (id, owner) in &mut self.owners {
            owner.is_recorded |= matches!(id, Id::Block { .. });
        }
        self.unrecorded.retain(|&holder| {
            let record = &self.records[holder];
            record.ids.iter().any(|id| match id {
                Id::Block { block, .. } => record.kind == ArtKind::Sprite && *block > 0,
                _ => !self.owners[id].is_recorded,
            })
        });
    }
}
