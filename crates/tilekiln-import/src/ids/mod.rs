//! Assigns the ids by which editors (Tiled and Godot) know sprites, terrains and variants.
//!
//! Users' maps store these ids, so an id must never come to mean other art. The lock file has a
//! record of each piece of art with its ids. This module matches the records with the catalog (the
//! project's current art), asks the user about what it can't decide, and gives ids to new art.
//!
//! A *holder* is a sprite, terrain or terrain sheet in the catalog that can have ids. A record is
//! *retired* when its art has been deleted, and *in doubt* when some new art may be that art. A
//! record's *shape* is a hash of which pixels are visible, whatever their colours.

mod answer;
mod collisions;
mod doubts;
mod first_record;
mod holder;
mod last_output;
mod matching;
mod numbering;
mod painted;
mod stored;

pub use answer::Answer;
pub use painted::PaintedIds;
#[cfg(feature = "maps")]
pub use painted::PaintedTile;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use rayon::prelude::*;
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::error::Result;
use tilekiln_core::origin::Origin;
use tilekiln_core::store::Store;
use tilekiln_model::catalog::Catalog;
use tilekiln_model::config::{IdKind, Settings};
use tilekiln_model::ids::{Id, Ids, Owner, Record};
use tilekiln_model::lock::{IdEntry, Lock};

use crate::rules::id_unaccepted;
use doubts::Doubts;
use holder::Holders;
use matching::Matching;

/// What id assignment needs to know about the current run.
#[derive(Clone, Copy)]
pub struct IdOptions<'a> {
    pub purpose: IdUse<'a>,
    /// The lock's path, as messages show it.
    pub lock_file: &'a str,
    /// The output folder, which need not exist. The ids listed there are read only until the lock
    /// holds the project's ids.
    pub out: &'a Path,
}

/// What a run does with the ids that it works out.
#[derive(Clone, Copy)]
pub enum IdUse<'a> {
    /// The run uses the ids but does not write them to the lock.
    Read,
    /// The run writes the ids to the lock.
    Record,
    /// The run applies the user's answer and then writes the ids to the lock.
    Answer(&'a Answer),
}

/// The id lines to write to the lock.
pub struct IdLines {
    pub entries: Vec<IdEntry>,
    /// The kind of Tiled ids (hashed or small) that the project started with. `None` until the lock
    /// can hold the ids of all the art.
    pub kind: Option<IdKind>,
    /// Whether the user's answer applied to any art.
    pub is_answered: bool,
}

impl IdLines {
    /// Returns a copy of `lock` with these id lines in place of its own.
    pub fn added_to(&self, lock: &Lock) -> Lock {
        Lock::new(lock.entries().to_vec(), self.entries.clone(), self.kind)
    }
}

/// The result of [`assign`].
pub struct Assigned {
    pub ids: Ids,
    pub diagnostics: Vec<Diagnostic>,
    /// The id lines to write to the lock. `None` if the run only reads the ids.
    pub lines: Option<IdLines>,
}

/// Gives the catalog's art the ids that the lock has for it, and new ids where it has none.
pub fn assign(
    catalog: &Catalog,
    painted: PaintedIds,
    lock: &Lock,
    options: IdOptions,
    settings: &Settings,
    store: &Store,
) -> Result<Assigned> {
    let mut assigner = IdAssigner::run(catalog, painted, lock, options, settings, store)?;
    let mut lines = None;
    if matches!(options.purpose, IdUse::Read) {
        assigner.report_unrecorded(options.lock_file, settings);
    } else {
        lines = Some(assigner.lines(lock, store)?);
        for owner in assigner.owners.values_mut() {
            owner.is_recorded = true;
        }
    }
    let IdAssigner { kind, has_editor, records, holders, owners, diagnostics, .. } = assigner;
    let ids = Ids::new(kind, has_editor, records, holders.all.len(), owners);
    Ok(Assigned { ids, diagnostics, lines })
}

/// The working state of one id assignment.
#[derive(Default)]
struct IdAssigner<'a> {
    kind: IdKind,
    diagnostics: Vec<Diagnostic>,
    /// Whether the user's answer applied to anything.
    is_answered: bool,
    /// Whether the project uses Tiled or Godot, and so needs ids.
    has_editor: bool,
    holders: Holders<'a>,
    /// One record for each holder, at the holder's index, followed by the records of art that is
    /// gone.
    records: Vec<Record>,
    /// The record that each id belongs to.
    owners: HashMap<Id, Owner>,
    /// For each holder, whether the lock has a line for it.
    had_line: Vec<bool>,
    /// The indices of the holders whose ids could change unless the lock is updated.
    unrecorded: BTreeSet<usize>,
    /// The indices of the records whose art has gone since the lock was written.
    newly_retired: HashSet<usize>,
    /// The indices of the holders that are left out of the lock until the user says whether they
    /// are new art or renamed art.
    withheld: HashSet<usize>,
}

impl<'a> IdAssigner<'a> {
    /// Matches the lock's records with the catalog, settles collisions (ids that two Git branches
    /// gave to different art), and numbers new art.
    fn run(
        catalog: &'a Catalog,
        mut painted: PaintedIds,
        lock: &Lock,
        options: IdOptions,
        settings: &Settings,
        store: &Store,
    ) -> Result<Self> {
        let answer = match options.purpose {
            IdUse::Answer(answer) => Some(answer),
            IdUse::Read | IdUse::Record => None,
        };
        let mut ids = Self {
            kind: lock.id_kind().unwrap_or(settings.ids),
            has_editor: painted.has_tiled || painted.has_godot,
            ..Self::default()
        };
        if !ids.has_editor && lock.ids().is_empty() {
            return Ok(ids);
        }
        let (holders, stored) =
            (Holders::of(catalog), stored::records_in(lock, ids.kind, &painted));
        // A new lock, or an older one, does not state its kind of ids yet.
        let is_first_record = lock.id_kind().is_none();
        let last_output =
            is_first_record.then(|| last_output::read(options.out, ids.kind, &painted));
        let matching = Matching::find(&holders, &stored, answer, last_output.as_ref(), store)?;
        for (record, holder) in stored.iter().zip(&matching.holder_of) {
            if let Some(files) = record.files() {
                // Turns the tiles that maps use from this terrain's exported files into painted
                // ids.
                painted.add_terrain(files, holder.and_then(|holder| holders.all[holder].terrain));
            }
        }
        ids.inherit_matched_ids(&holders, &stored, &matching);
        ids.retire_unmatched(&holders, &stored, &matching, (&painted, answer, settings));
        let is_as_accepted = is_first_record && ids.is_as_accepted(&holders, &stored, lock);
        ids.holders = holders;

        ids.settle_collisions(&painted, answer, settings);
        ids.index_owners();
        ids.number_new_art(&painted, last_output.as_ref());
        if is_as_accepted {
            // The art is as an older lock lists it, so most blocks (the rows of a terrain's
            // variants on its exported sheet) are stable without being recorded.
            ids.trust_stored_order();
        }
        Ok(ids)
    }

    /// Creates a record for each holder, with the ids of the stored records that matched it.
    fn inherit_matched_ids(&mut self, holders: &Holders, stored: &[Record], matching: &Matching) {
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
            // If the art is later recoloured, its line can only be matched by place (its name, or
            // its cell on a sheet). So the ids are safe from change only if no other art has the
            // place that the line names.
            let stays = matching.in_place_of(old).is_none_or(|there| there == holder);
            is_safe[holder] |= stays && (old.cell.is_some() || record.cell.is_none());
        }
        let is_at_risk = |&holder: &usize| self.had_line[holder] && !is_safe[holder];
        self.unrecorded = (0..holders.all.len()).filter(is_at_risk).collect();
    }

    /// Appends the stored records that matched no art and marks them as retired. A record that is
    /// in doubt is left unchanged.
    fn retire_unmatched(
        &mut self,
        holders: &Holders,
        stored: &[Record],
        matching: &Matching,
        (painted, answer, settings): (&PaintedIds, Option<&Answer>, &Settings),
    ) {
        let mut doubts = Doubts::new(holders, matching);
        for (record, holder) in stored.iter().zip(&matching.holder_of) {
            if holder.is_some() {
                continue;
            }
            let is_answered = answer.is_some_and(|answer| answer.retires(&record.name));
            self.is_answered |= is_answered;
            let is_in_doubt = !is_answered && doubts.ask_if_in_doubt(record, painted, settings);
            if !is_in_doubt && !record.is_retired {
                self.newly_retired.insert(self.records.len());
            }
            self.records
                .push(Record { is_retired: record.is_retired || !is_in_doubt, ..record.clone() });
        }
        (self.withheld, self.diagnostics) = (doubts.candidates, doubts.diagnostics);
    }

    /// Fills `owners` from the records. If several records have an id, the first one owns it. A
    /// terrain's Godot id also takes the next one, its *companion*, for the dual-grid tileset.
    fn index_owners(&mut self) {
        for (index, record) in self.records.iter().enumerate().rev() {
            let ids = record.ids.iter().flat_map(|id| id.with_companions(record.kind));
            self.owners.extend(ids.map(|id| (id, Owner { record: index, is_recorded: true })));
        }
    }

    /// Reports the art that is exported with ids which the lock does not hold.
    fn report_unrecorded(&mut self, lock_file: &str, settings: &Settings) {
        let unrecorded = self.unrecorded.iter().filter(|holder| !self.withheld.contains(holder));
        let names = BTreeSet::from_iter(unrecorded.map(|&holder| self.holders.all[holder].name));
        if self.has_editor && !names.is_empty() {
            let diagnostic = id_unaccepted::unrecorded(names.into_iter(), &settings.commands);
            self.diagnostics.push(diagnostic.at(Origin::file(lock_file), &[]));
        }
    }

    /// Returns the lines to write in place of the lock's own id lines.
    fn lines(&self, lock: &Lock, store: &Store) -> Result<IdLines> {
        let lines = self
            .records
            .par_iter()
            .enumerate()
            .map(|(index, record)| self.lines_of_record(index, record, store))
            .collect::<Result<Vec<_>>>()?;
        // Art that is withheld from the lock must keep the ids that it was exported with, so the
        // kind of ids is not recorded until every doubt is settled.
        let is_complete = self.has_editor && self.withheld.is_empty();
        let kind = lock.id_kind().or(is_complete.then_some(self.kind));
        Ok(IdLines { entries: lines.concat(), kind, is_answered: self.is_answered })
    }

    /// Returns the lock lines for the record at `index`, or none if it has no ids or its holder is
    /// withheld. A second id of one type takes another line.
    fn lines_of_record(
        &self,
        index: usize,
        record: &Record,
        store: &Store,
    ) -> Result<Vec<IdEntry>> {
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
    }
}
