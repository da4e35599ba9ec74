//! Gives ids to the sprites, terrains and terrain sheets (the *holders*) that lack them. Maps may
//! have been painted before the lock held these ids, so the formulas, and the order in which they
//! are tried, must not change.
//!
//! Tiled ids are of two kinds, *hashed* and *small*. Both come from a hash of the name, and they
//! differ in their range.

use std::collections::{BTreeSet, HashMap, HashSet};

use tilekiln_core::names::case_folded;
use tilekiln_model::config::IdKind;
use tilekiln_model::ids::{Id, Owner, VariantList};
use tilekiln_model::lock::ArtKind;
use tilekiln_model::stable;

use super::IdAssigner;
use super::painted::PaintedIds;

/// The number of hashed Tiled ids. A map has 28 bits for all its tiles, so this leaves 18 million
/// ids for other tilesets.
const HASHED_IDS: u32 = 250_000_000;
/// The number of small Tiled ids in the first range that is tried.
const SMALL_IDS: u32 = 1 << 16;
/// The number of Godot source ids. A painted cell keeps 15 bits of its source's id.
const GODOT_IDS: u32 = 1 << 15;
/// The range of small ids doubles after this many tries.
const TRIES_PER_RANGE: u32 = 8;
const MAX_TRIES: u32 = 12 * TRIES_PER_RANGE;

/// The ids that the previous build's output gave to each kind and name of art.
pub type LastOutput = HashMap<(ArtKind, String), Vec<Id>>;

/// A way to derive an id from the hash of a name.
#[derive(Clone, Copy)]
enum Formula {
    Tiled(IdKind),
    Godot,
}

impl Formula {
    /// Returns the id that a name asks for on this attempt. Attempts count from 0. `stable::id`
    /// hashes a text to a number below its second argument.
    fn choice(self, kind: ArtKind, name: &str, attempt: u32) -> Id {
        let text = if attempt == 0 { name.to_owned() } else { format!("{name}#{attempt}") };
        match self {
            Self::Tiled(IdKind::Small) => {
                Id::Tiled(stable::id(&text, SMALL_IDS << (attempt / TRIES_PER_RANGE)))
            }
            Self::Tiled(IdKind::Hashed) => Id::Tiled(stable::id(&text, HASHED_IDS)),
            Self::Godot if kind == ArtKind::Terrain => {
                // Even, since a terrain also takes the next id.
                Id::Godot(2 * stable::id(&text, GODOT_IDS / 2))
            }
            Self::Godot => Id::Godot(stable::id(&text, GODOT_IDS)),
        }
    }

    /// Returns whether `id` is for the same editor as this formula.
    fn gives(self, id: &Id) -> bool {
        matches!((self, id), (Self::Tiled(_), Id::Tiled(_)) | (Self::Godot, Id::Godot(_)))
    }

    /// Returns whether art of this kind needs an id from this formula.
    fn is_for(self, kind: ArtKind) -> bool {
        kind == ArtKind::Sprite || matches!((self, kind), (Self::Godot, ArtKind::Terrain))
    }
}

impl IdAssigner<'_> {
    /// Gives every holder the ids that it lacks. `last_output` is set only while the lock does not
    /// yet hold the ids that the art was exported with.
    pub(super) fn number_new_art(
        &mut self,
        painted: &PaintedIds,
        last_output: Option<&LastOutput>,
    ) {
        if painted.has_tiled {
            // Once the lock holds the ids, new art gets small ones, whatever the project's kind.
            let kind = if last_output.is_some() { self.kind } else { IdKind::Small };
            self.give_painted_ids(painted);
            self.give_numbers(Formula::Tiled(kind), last_output);
        }
        if painted.has_godot {
            self.give_numbers(Formula::Godot, last_output);
        }
        if painted.has_tiled || painted.has_godot {
            self.give_file_names();
            for list in self.variant_lists() {
                if let Some(last_output) = last_output {
                    self.give_exported_blocks(&list, last_output);
                }
                self.give_blocks(&list);
            }
        }
    }

    /// Gives an id to a holder. Returns `false`, and changes nothing, if the id is taken. A
    /// terrain's Godot id also needs and takes the next one, its *companion*, for the dual-grid
    /// tileset.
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

    /// Returns the holders that need an id from this formula and have none.
    fn holders_lacking(&self, formula: Formula) -> Vec<usize> {
        let lacks_id = |&holder: &usize| {
            let record = &self.records[holder];
            formula.is_for(record.kind) && !record.ids.iter().any(|id| formula.gives(id))
        };
        (0..self.holders.all.len()).filter(lacks_id).collect()
    }

    /// Gives a sprite its first choice of hashed or small id if a map is painted with it. A map
    /// from another branch, or made with other settings, may use either kind.
    fn give_painted_ids(&mut self, painted: &PaintedIds) {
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

    /// Gives each holder that lacks an id its previously exported id, or else its first free
    /// choice. Only Godot's ids can run out.
    fn give_numbers(&mut self, formula: Formula, last_output: Option<&LastOutput>) {
        let mut waiting = Vec::new();
        for holder in self.holders_lacking(formula) {
            let record = &self.records[holder];
            let exported_id = last_output
                .and_then(|last_output| last_output.get(&(record.kind, record.name.clone())))
                .and_then(|ids| ids.iter().find(|id| formula.gives(id)));
            let is_given = match exported_id {
                Some(id) => self.give(holder, id.clone()),
                None => false,
            };
            if !is_given {
                waiting.push(holder);
            }
        }
        // Every holder makes one attempt before any makes the next, so that a later attempt never
        // takes another holder's first choice.
        for attempt in 0..MAX_TRIES {
            waiting.retain(|&holder| {
                let art = &self.holders.all[holder];
                let id = formula.choice(art.kind, art.name, attempt);
                !self.give(holder, id)
            });
        }
    }

    /// Gives each terrain a name for its exported files. Some file systems ignore case, so no two
    /// names may differ only in case.
    fn give_file_names(&mut self) {
        let names = self.owners.keys().filter_map(|id| match id {
            Id::Files(name) => Some(case_folded(name)),
            _ => None,
        });
        let mut taken = HashSet::<_>::from_iter(names);
        for holder in 0..self.holders.all.len() {
            let record = &self.records[holder];
            if record.kind != ArtKind::Terrain || record.files().is_some() {
                continue;
            }
            let (mut name, mut number) = (record.name.clone(), 1);
            while !taken.insert(case_folded(&name)) {
                number += 1;
                name = format!("{}-{number}", record.name);
            }
            self.give(holder, Id::Files(name));
        }
    }
}

impl<'a> IdAssigner<'a> {
    /// Returns every terrain's lists of variants: the sheets or pieces (single sprites) that are
    /// alternatives for the same tile.
    fn variant_lists(&self) -> BTreeSet<VariantList<'a>> {
        let mut lists = BTreeSet::new();
        for (holder, record) in self.holders.all.iter().zip(&self.records) {
            if let Some((terrain, files)) = holder.terrain.zip(record.files()) {
                lists.extend(
                    terrain.tiles().filter_map(|tile| VariantList::of(terrain, files, tile)),
                );
            }
        }
        lists
    }

    /// Gives the variants the blocks (groups of rows on an exported sheet) that they had in the
    /// previous output. If that output lists no blocks, they followed the order of the names.
    fn give_exported_blocks(&mut self, list: &VariantList, last_output: &LastOutput) {
        let exported = |member: &str| last_output.get(&(list.kind, member.to_owned()));
        let mut blocks = Vec::new();
        for &member in &list.members {
            for id in exported(member).into_iter().flatten() {
                if matches!(id, Id::Block { list: name, .. } if *name == list.name) {
                    blocks.push((member, id.clone()));
                }
            }
        }
        if blocks.is_empty() {
            // A piece that is in neither the previous output nor the lock was added after the
            // others.
            let is_later = |member: &&str| {
                let is_unseen = self
                    .holders
                    .named(list.kind, member)
                    .is_some_and(|holder| !self.had_line[holder]);
                list.kind == ArtKind::Sprite
                    && !last_output.is_empty()
                    && exported(member).is_none()
                    && is_unseen
            };
            let mut earlier = list.clone();
            earlier.members.retain(|member| !is_later(member));
            // `members_by_rank` lists the member that each block showed. A gap in the sheets'
            // numbers showed a later variant, so a member can appear twice.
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

    /// Gives each variant that has no block the one that its name asks for (the third, for a sheet
    /// named `grass~3`), or else the first free one.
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
