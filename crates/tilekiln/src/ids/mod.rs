//! The ids by which editors know sprites, terrains and variants.
//!
//! Users' maps store them, so none may ever come to mean other art. The lock has a record of each
//! piece of art with its ids. Those records are matched with the catalog, what can't be decided is
//! put to the user, and new art is numbered.

mod answer;
mod collisions;
mod doubts;
mod first_record;
mod holder;
mod listing;
mod lookup;
mod matching;
mod numbering;
mod painted;
mod record;
mod variants;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use rayon::prelude::*;

pub use answer::Answer;
pub use listing::LISTING;
#[cfg(feature = "maps")]
pub use lookup::Meaning;
pub use variants::block_size;

use crate::config::{IdKind, Settings};
use crate::error::Result;
use crate::finding::Rule;
use crate::lock::Lock;
use crate::model::{Catalog, Origin, Problem, Statement};
use crate::store::Store;
use crate::wording::first_few;
use doubts::Doubts;
use holder::Holders;
use matching::Matching;
use painted::Painted;
use record::{Id, Record};

/// What ids are worked out from, beside the catalog.
#[derive(Clone, Copy)]
pub struct IdSources<'a> {
    pub lock: &'a Lock,
    /// The lock's path, as messages show it.
    pub lock_file: &'a str,
    /// The folder of the last output, which need not exist.
    pub out: &'a Path,
    /// Whether this run writes the ids to the lock.
    pub will_record: bool,
    pub answer: Option<&'a Answer>,
}

#[derive(Default)]
pub struct Ids<'a> {
    pub kind: IdKind,
    pub problems: Vec<Problem>,
    /// Whether the user's answer applied to anything.
    pub is_answered: bool,
    has_editor: bool,
    will_record: bool,
    holders: Holders<'a>,
    /// One for each holder, with the same index, and then those of art that is gone.
    records: Vec<Record>,
    owners: HashMap<Id, Owner>,
    /// For each holder, whether the lock has a line for it.
    had_line: Vec<bool>,
    /// The holders whose ids would not be safe with the lock as it is.
    unrecorded: BTreeSet<usize>,
    /// The records of art that has gone since the lock was written.
    newly_retired: HashSet<usize>,
    /// The holders that are left out of the lock until a doubt is settled.
    withheld: HashSet<usize>,
}

#[derive(Clone, Copy)]
struct Owner {
    record: usize,
    /// Whether a fresh clone is sure to agree.
    is_recorded: bool,
}

impl<'a> Ids<'a> {
    pub fn assign(
        catalog: &'a Catalog,
        settings: &Settings,
        sources: IdSources,
        store: &Store,
    ) -> Result<Self> {
        let IdSources { lock, answer, will_record, .. } = sources;
        let mut painted = Painted::of(catalog, settings);
        let mut ids = Self {
            kind: lock.id_kind().unwrap_or(settings.ids),
            has_editor: painted.has_tiled || painted.has_godot,
            will_record,
            ..Self::default()
        };
        if !ids.has_editor && lock.ids().is_empty() {
            return Ok(ids);
        }
        let (holders, stored) = (Holders::of(catalog), Record::all_in(lock, ids.kind, &painted));
        let is_first_record = lock.id_kind().is_none();
        let last = is_first_record.then(|| listing::read(sources.out, ids.kind, &painted));
        let matching = Matching::find(&holders, &stored, answer, last.as_ref(), store)?;
        for (record, holder) in stored.iter().zip(&matching.holder_of) {
            if let Some(files) = record.files() {
                painted.add_terrain(files, holder.and_then(|holder| holders.all[holder].terrain));
            }
        }
        ids.take_over_matched(&holders, &stored, &matching);
        ids.retire_the_rest(&holders, &stored, &matching, (&painted, answer, settings));
        let is_as_accepted = is_first_record && ids.is_as_accepted(&holders, &stored, lock);
        ids.holders = holders;

        ids.settle_collisions(&painted, answer, settings);
        ids.index_owners();
        ids.number_new_art(&painted, last.as_ref());
        if is_as_accepted {
            ids.trust_stored_order();
        }
        ids.problems.extend(ids.unrecorded_problem(sources.lock_file, settings));
        Ok(ids)
    }

    /// Starts each holder's record with the ids of the stored records that have matched it.
    fn take_over_matched(&mut self, holders: &Holders, stored: &[Record], matching: &Matching) {
        self.is_answered = matching.is_answered;
        self.records = holders.all.iter().map(|holder| holder.record()).collect();
        self.had_line = (0..holders.all.len()).map(|holder| matching.has_record(holder)).collect();
        let mut is_safe = vec![false; holders.all.len()];
        for (old, holder) in stored.iter().zip(&matching.holder_of) {
            let Some(holder) = *holder else { continue };
            let record = &mut self.records[holder];
            record.add(old.ids.iter().cloned());
            if old.pixels == record.pixels {
                record.shape = record.shape.or(old.shape);
            }
            // Once the art is recoloured, a line goes to whatever is in its place.
            let stays = matching.in_place_of(old).is_none_or(|there| there == holder);
            is_safe[holder] |= stays && (old.cell.is_some() || record.cell.is_none());
        }
        let is_at_risk = |&holder: &usize| self.had_line[holder] && !is_safe[holder];
        self.unrecorded = (0..holders.all.len()).filter(is_at_risk).collect();
    }

    /// Adds the stored records that no art has matched. One that is in doubt stays as it was.
    fn retire_the_rest(
        &mut self,
        holders: &Holders,
        stored: &[Record],
        matching: &Matching,
        (painted, answer, settings): (&Painted, Option<&Answer>, &Settings),
    ) {
        let mut doubts = Doubts::new(holders, matching);
        for (record, holder) in stored.iter().zip(&matching.holder_of) {
            if holder.is_some() {
                continue;
            }
            let is_answered = answer.is_some_and(|answer| answer.retires(&record.name));
            self.is_answered |= is_answered;
            let is_in_doubt = !is_answered && doubts.consider(record, painted, settings);
            if !is_in_doubt && !record.is_retired {
                self.newly_retired.insert(self.records.len());
            }
            self.records
                .push(Record { is_retired: record.is_retired || !is_in_doubt, ..record.clone() });
        }
        (self.withheld, self.problems) = (doubts.candidates, doubts.problems);
    }

    /// Where several records have an id, the first has the say.
    fn index_owners(&mut self) {
        for (index, record) in self.records.iter().enumerate().rev() {
            let ids = record.ids.iter().flat_map(|id| id.with_companions(record.kind));
            self.owners.extend(ids.map(|id| (id, Owner { record: index, is_recorded: true })));
        }
    }

    fn unrecorded_problem(&self, lock_file: &str, settings: &Settings) -> Option<Problem> {
        let unrecorded = self.unrecorded.iter().filter(|holder| !self.withheld.contains(holder));
        let names = BTreeSet::from_iter(unrecorded.map(|&holder| self.holders.all[holder].name));
        if self.will_record || !self.has_editor || names.is_empty() {
            return None;
        }
        let message =
            format!("the lock does not hold the ids of {} yet", first_few(names.into_iter()));
        let help = format!("run `{}`, and commit the lock", settings.commands.plain("build"));
        let statement = Statement::new(Rule::IdUnaccepted, message, help);
        Some(statement.at(Origin::file(lock_file), &[]))
    }

    /// A lock with these ids in place of its own.
    pub fn recorded_in(&self, lock: &Lock, store: &Store) -> Result<Lock> {
        let lines_of = |(index, record): (usize, &Record)| {
            let mut record = record.clone();
            if let Some(holder) = self.holders.all.get(index) {
                if self.withheld.contains(&index) {
                    return Ok(Vec::new());
                }
                if record.shape.is_none() && !record.ids.is_empty() {
                    record.shape = holder.shape(store)?;
                }
            }
            Ok(record.lines())
        };
        let lines =
            self.records.par_iter().enumerate().map(lines_of).collect::<Result<Vec<_>>>()?;
        // Until a doubt is settled, the art that is withheld must still be numbered as it was exported.
        let is_complete = self.has_editor && self.withheld.is_empty();
        let kind = lock.id_kind().or(is_complete.then_some(self.kind));
        Ok(Lock::new(lock.entries().to_vec(), lines.concat(), kind))
    }
}
