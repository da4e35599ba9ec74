//! Handles the first run that records ids over an older lock. Such a lock may hold the ids of
//! sprites and terrains, but has no sheet cells and no variants.

use std::collections::HashSet;

use tilekiln_model::ids::{Id, Record};
use tilekiln_model::lock::{ArtKind, Entry, Lock};

use super::IdAssigner;
use super::holder::Holders;

impl IdAssigner<'_> {
    /// Returns whether all art still has the name that it was accepted with, and no art has been
    /// added. If so, a lock with no blocks (the rows that each variant takes on an exported sheet)
    /// still shows which variants there were, and so their order.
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

    /// Marks all block ids as recorded, for art that [is as it was
    /// accepted](IdAssigner::is_as_accepted). Only the order of a terrain's pieces is then still at
    /// risk, since a sheet's number is in its name and a cell is tracked by its pixels.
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
