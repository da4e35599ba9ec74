//! Art that lacks an id gets one. Maps may have been painted before the lock held it, so these
//! formulas, and the order in which they are tried, can't change.

use std::collections::{BTreeSet, HashMap, HashSet};

use tilekiln_core::names::folded;
use tilekiln_model::config::IdKind;
use tilekiln_model::ids::{Id, Owner, VariantList};
use tilekiln_model::lock::ArtKind;
use tilekiln_model::stable;
use tilekiln_model::terrain::TileMask;

use super::IdAssigner;
use super::painted::Painted;

/// A map has 28 bits for all its tiles. This leaves 18 million ids to other tilesets.
const HASHED_IDS: u32 = 250_000_000;
const SMALL_IDS: u32 = 1 << 16;
/// A painted cell keeps 15 bits of its source's id.
const GODOT_IDS: u32 = 1 << 15;
/// The range of small ids doubles after this many tries.
const TRIES_PER_RANGE: u32 = 8;
const MOST_TRIES: u32 = 12 * TRIES_PER_RANGE;

/// The ids that the last output gave to each name.
pub type LastOutput = HashMap<(ArtKind, String), Vec<Id>>;

#[derive(Clone, Copy)]
enum Formula {
    Tiled(IdKind),
    Godot,
}

impl Formula {
    /// The id that a name takes on this try, from 0, if that is free.
    fn choice(self, kind: ArtKind, name: &str, attempt: u32) -> Id {
        let text = if attempt == 0 { name.to_owned() } else { format!("{name}#{attempt}") };
        match self {
            Self::Tiled(IdKind::Small) => {
                Id::Tiled(stable::id(&text, SMALL_IDS << (attempt / TRIES_PER_RANGE)))
            }
            Self::Tiled(IdKind::Hashed) => Id::Tiled(stable::id(&text, HASHED_IDS)),
            Self::Godot if kind == ArtKind::Terrain => {
                Id::Godot(2 * stable::id(&text, GODOT_IDS / 2))
            }
            Self::Godot => Id::Godot(stable::id(&text, GODOT_IDS)),
        }
    }

    fn gives(self, id: &Id) -> bool {
        matches!((self, id), (Self::Tiled(_), Id::Tiled(_)) | (Self::Godot, Id::Godot(_)))
    }

    fn is_for(self, kind: ArtKind) -> bool {
        kind == ArtKind::Sprite || matches!((self, kind), (Self::Godot, ArtKind::Terrain))
    }
}

impl IdAssigner<'_> {
    /// `last` is given while the lock has yet to hold the ids that the art was exported with.
    pub(super) fn number_new_art(&mut self, painted: &Painted, last: Option<&LastOutput>) {
        if painted.has_tiled {
            let kind = if last.is_some() { self.kind } else { IdKind::Small };
            self.give_painted_ids(painted);
            self.give_numbers(Formula::Tiled(kind), last);
        }
        if painted.has_godot {
            self.give_numbers(Formula::Godot, last);
        }
        if painted.has_tiled || painted.has_godot {
            self.give_file_names();
            for list in self.variant_lists() {
                if let Some(last) = last {
                    self.give_exported_blocks(&list, last);
                }
                self.give_blocks(&list);
            }
        }
    }

    /// Gives an id to a holder, if no record has it.
    fn give(&mut self, holder: usize, id: Id) -> bool {
        let kind = self.holders.all[holder].kind;
        if id.with_companions(kind).any(|id| self.owners.contains_key(&id)) {
            return false;
        }
        let owner = Owner { record: holder, is_recorded: false };
        self.owners.extend(id.with_companions(kind).map(|id| (id, owner)));
        self.records[holder].add([id]);
        self.unrecorded.insert(holder);
        true
    }

    fn holders_lacking(&self, formula: Formula) -> Vec<usize> {
        let lacks_id = |&holder: &usize| {
            let record = &self.records[holder];
            formula.is_for(record.kind) && !record.ids.iter().any(|id| formula.gives(id))
        };
        (0..self.holders.all.len()).filter(lacks_id).collect()
    }

    /// A map that comes from a branch, or from other settings, may have either kind of id.
    fn give_painted_ids(&mut self, painted: &Painted) {
        for holder in self.holders_lacking(Formula::Tiled(self.kind)) {
            for kind in [IdKind::Hashed, IdKind::Small] {
                let name = self.holders.all[holder].name;
                let id = Formula::Tiled(kind).choice(ArtKind::Sprite, name, 0);
                // The project's own small ids are given out in order, as two names may want one.
                let is_given_in_order = (kind, self.kind) == (IdKind::Small, IdKind::Small);
                if painted.is_on_a_map(&id) && !is_given_in_order {
                    self.give(holder, id);
                }
            }
        }
    }

    /// Only in Godot can ids run out.
    fn give_numbers(&mut self, formula: Formula, last: Option<&LastOutput>) {
        let mut waiting = self.holders_lacking(formula);
        waiting.retain(|&holder| {
            let record = &self.records[holder];
            let had = last.and_then(|last| last.get(&(record.kind, record.name.clone())));
            let had = had.and_then(|ids| ids.iter().find(|id| formula.gives(id)));
            !had.is_some_and(|id| self.give(holder, id.clone()))
        });
        // All make one try before any makes the next, so that none takes another's first choice.
        for attempt in 0..MOST_TRIES {
            waiting.retain(|&holder| {
                let art = &self.holders.all[holder];
                !self.give(holder, formula.choice(art.kind, art.name, attempt))
            });
        }
    }

    /// Some file systems ignore case, so no two names differ only in that.
    fn give_file_names(&mut self) {
        let names = self.owners.keys().filter_map(|id| match id {
            Id::Files(name) => Some(folded(name)),
            _ => None,
        });
        let mut taken = HashSet::<_>::from_iter(names);
        for holder in 0..self.holders.all.len() {
            let record = &self.records[holder];
            if record.kind != ArtKind::Terrain || record.files().is_some() {
                continue;
            }
            let (mut name, mut number) = (record.name.clone(), 1);
            while !taken.insert(folded(&name)) {
                number += 1;
                name = format!("{}-{number}", record.name);
            }
            self.give(holder, Id::Files(name));
        }
    }
}

impl<'a> IdAssigner<'a> {
    fn variant_lists(&self) -> BTreeSet<VariantList<'a>> {
        let mut lists = BTreeSet::new();
        for (holder, record) in self.holders.all.iter().zip(&self.records) {
            if let Some((terrain, files)) = holder.terrain.zip(record.files()) {
                lists.extend(
                    TileMask::all().filter_map(|tile| VariantList::of(terrain, files, tile)),
                );
            }
        }
        lists
    }

    /// Gives the variants the blocks that they had in the last output. Unless that lists blocks, they
    /// went by the order of the names.
    fn give_exported_blocks(&mut self, list: &VariantList, last: &LastOutput) {
        let exported = |member: &str| last.get(&(list.kind, member.to_owned()));
        let mut blocks = Vec::new();
        for &member in &list.members {
            let is_of_list =
                |id: &&Id| matches!(id, Id::Block { list: name, .. } if *name == list.name);
            blocks.extend(
                exported(member)
                    .into_iter()
                    .flatten()
                    .filter(is_of_list)
                    .map(|id| (member, id.clone())),
            );
        }
        if blocks.is_empty() {
            // A piece that neither the last output nor the lock has came after those that they have.
            let is_later = |member: &&str| {
                let is_unseen =
                    self.holders.named(list.kind, member).is_some_and(|one| !self.had_line[one]);
                list.kind == ArtKind::Sprite
                    && !last.is_empty()
                    && exported(member).is_none()
                    && is_unseen
            };
            let mut earlier = list.clone();
            earlier.members.retain(|member| !is_later(member));
            blocks.extend(
                earlier.members_by_rank().into_iter().zip((0..).map(|block| list.id(block))),
            );
        }
        for (member, block) in blocks {
            if let Some(holder) = self.holders.named(list.kind, member) {
                self.give(holder, block);
            }
        }
    }

    fn give_blocks(&mut self, list: &VariantList) {
        let kind = list.kind;
        for member in &list.members {
            let Some(holder) = self.holders.named(kind, member) else { continue };
            if self.records[holder].blocks_in(&list.name).next().is_some() {
                continue;
            }
            for block in list.block_by_name(member).into_iter().chain(0..) {
                if self.give(holder, list.id(block)) {
                    break;
                }
            }
        }
    }
}
