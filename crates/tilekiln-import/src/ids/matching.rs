//! Matches the lock file's *records* (the ids that each sprite, terrain or terrain sheet had) with
//! the project's current art (the *holders*), across renames, recolouring and changes to sheets. A
//! *line* is a record as the lock file stores it.
//!
//! The surest evidence is used first, and each step pairs only what earlier steps left unmatched.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::hash::Hash;

use rayon::prelude::*;
use tilekiln_core::digest::ShortDigest;
use tilekiln_core::error::Result;
use tilekiln_core::store::Store;
use tilekiln_core::tally::grouped;
use tilekiln_model::ids::Record;
use tilekiln_model::lock::{ArtKind, SheetCell};

use super::answer::Answer;
use super::holder::{Holder, Holders};
use super::numbering::LastOutput;

/// The pairing of records with holders. Both are referred to by index.
pub struct Matching<'a> {
    holders: &'a Holders<'a>,
    records: &'a [Record],
    /// For each record, the holder that it matched.
    pub holder_of: Vec<Option<usize>>,
    /// For each holder, whether it has a record.
    is_matched: Vec<bool>,
    /// The shape hash (of which pixels are visible) of each holder that was still unmatched after
    /// pixel hashes were compared.
    pub shapes: HashMap<usize, ShortDigest>,
    /// The current name of each renamed sheet, by its old name.
    new_sheet_names: HashMap<&'a str, &'a str>,
    /// The holder in each cell, by sheet name and `[column, row, frame]`.
    cells: HashMap<(&'a str, [u32; 3]), usize>,
    /// The ids in the previous build's output. Set only while the lock does not state its kind of
    /// ids (hashed or small), as an older lock does not.
    last_output: Option<&'a LastOutput>,
    /// Whether the user's answer has moved any record.
    pub is_answered: bool,
}

/// The position of art, ignoring which folder or sheet it is in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place<'a> {
    /// The column, row and frame on a sheet.
    Cell([u32; 3]),
    /// The part of the name after the last `/`.
    BaseName(&'a str),
}

impl<'a> Place<'a> {
    pub fn of(name: &'a str, cell: Option<&SheetCell>) -> Self {
        match cell {
            Some(cell) => Self::Cell(cell.at),
            None => Self::BaseName(name.rsplit('/').next().unwrap_or(name)),
        }
    }
}

impl<'a> Matching<'a> {
    /// Runs every matching step, from the surest to the least sure.
    pub fn find(
        holders: &'a Holders<'a>,
        records: &'a [Record],
        answer: Option<&Answer>,
        last_output: Option<&'a LastOutput>,
        store: &Store,
    ) -> Result<Self> {
        let cells =
            holders.all.iter().zip(0..).filter_map(|(holder, index)| {
                holder.cell.map(|cell| ((&*cell.sheet, cell.at), index))
            });
        let mut matching = Self {
            holders,
            records,
            holder_of: vec![None; records.len()],
            is_matched: vec![false; holders.all.len()],
            shapes: HashMap::new(),
            new_sheet_names: HashMap::new(),
            cells: cells.collect(),
            last_output,
            is_answered: false,
        };
        matching.match_unchanged(Status::Live);
        if let Some(answer) = answer {
            matching.match_as_answered(answer);
        }
        matching.match_merged_lines(|a, b| a.pixels == b.pixels);
        matching.match_older_lock_by_name(|_, holder| holder.cell.is_none());
        matching.match_by_pixels(Status::Live);

        matching.measure_shapes(store)?;
        matching.match_by_place(Change::Recoloured);
        matching.match_by_shape(store)?;
        matching.match_by_place(Change::Redrawn);

        // Art that was deleted gets its ids back only if its pixels are identical.
        matching.match_unchanged(Status::Retired);
        matching.match_merged_lines(|_, _| true);
        matching.match_by_pixels(Status::Retired);
        matching.match_older_lock_by_name(|record, _| record.is_retired);
        Ok(matching)
    }

    fn pair(&mut self, record: usize, holder: usize) {
        self.holder_of[record] = Some(holder);
        self.is_matched[holder] = true;
    }

    /// Returns the unmatched records with this status, with their indices. Contested records, which
    /// only reserve an id that two Git branches gave to different art, are left out.
    fn unmatched_records(&self, status: Status) -> Vec<(usize, &'a Record)> {
        let is_unmatched = |(index, record): &(usize, &Record)| {
            self.holder_of[*index].is_none()
                && !record.is_contested
                && record.is_retired == (status == Status::Retired)
        };
        self.records.iter().enumerate().filter(is_unmatched).collect()
    }

    pub fn has_record(&self, holder: usize) -> bool {
        self.is_matched[holder]
    }

    pub fn unmatched_holders(&self) -> impl Iterator<Item = usize> {
        (0..self.is_matched.len()).filter(|&holder| !self.is_matched[holder])
    }

    /// Returns the holder that is now in the record's cell, or else the holder with the record's
    /// name. A record of a cell falls back to its name only for a holder that is not a cell.
    pub fn in_place_of(&self, record: &Record) -> Option<usize> {
        let named = self.holders.named(record.kind, &record.name);
        let Some(SheetCell { sheet, at }) = &record.cell else { return named };
        let sheet = self.new_sheet_names.get(&**sheet).copied().unwrap_or(sheet);
        let is_no_cell = |&holder: &usize| self.holders.all[holder].cell.is_none();
        self.cells.get(&(sheet, *at)).copied().or(named.filter(is_no_cell))
    }

    /// Matches records whose art has the same place and the same pixels.
    fn match_unchanged(&mut self, status: Status) {
        for (index, record) in self.unmatched_records(status) {
            if let Some(holder) = self.in_place_of(record)
                && self.holders.all[holder].pixels() == record.pixels
            {
                self.pair(index, holder);
            }
        }
    }

    /// Matches an older lock's records by name, where `applies` returns `true`. Their ids were
    /// exported with whichever art had the name, however its pixels had changed since the user
    /// accepted it into the lock, and maps were painted with those exports.
    fn match_older_lock_by_name(&mut self, applies: fn(&Record, &Holder) -> bool) {
        if self.last_output.is_none() {
            return;
        }
        for (index, record) in
            [Status::Live, Status::Retired].map(|status| self.unmatched_records(status)).concat()
        {
            if let Some(holder) = self.holders.named(record.kind, &record.name)
                && !self.is_matched[holder]
                && applies(record, &self.holders.all[holder])
            {
                self.pair(index, holder);
            }
        }
    }

    /// Matches the records that the user's answer renames.
    fn match_as_answered(&mut self, answer: &Answer) {
        for (index, record) in
            [Status::Live, Status::Retired].map(|status| self.unmatched_records(status)).concat()
        {
            let moved_cell = record.cell.as_ref().and_then(|cell| {
                self.cells.get(&(&*answer.new_name_of(&cell.sheet)?, cell.at)).copied()
            });
            let renamed = || self.holders.named(record.kind, &answer.new_name_of(&record.name)?);
            if let Some(holder) = moved_cell.or_else(renamed) {
                self.pair(index, holder);
                self.is_answered = true;
            }
        }
    }

    /// Matches a record to the holder of another record that has its ids, if `is_alike` agrees. A
    /// Git merge may leave an old line for some art beside its current line. The two must be of one
    /// kind, and one must have all of the other's *own ids*: every id but the blocks that say where
    /// a terrain uses a sprite.
    fn match_merged_lines(&mut self, is_alike: fn(&Record, &Record) -> bool) {
        let unmatched =
            [Status::Live, Status::Retired].map(|status| self.unmatched_records(status)).concat();
        if unmatched.is_empty() {
            return;
        }
        let mut matched = HashMap::new();
        for (record, holder) in self.records.iter().zip(&self.holder_of) {
            if let Some(holder) = *holder {
                matched.extend(record.own_ids().map(|id| (id, (record, holder))));
            }
        }
        for (index, record) in unmatched {
            if let Some(&(other, holder)) = record.own_ids().find_map(|id| matched.get(id))
                && record.seems_same_art_as(other)
                && is_alike(record, other)
            {
                self.pair(index, holder);
            }
        }
    }

    /// Matches records and holders with the same pixel hash. Among identical pictures, those in the
    /// same place are paired first.
    fn match_by_pixels(&mut self, status: Status) {
        self.match_by_pixels_and(status, Place::of);
        self.match_by_pixels_and(status, |_, _| ());
    }

    /// Pairs, in order, the records and holders that have the same kind, pixel hash and `key_of`.
    fn match_by_pixels_and<K: Eq + Hash>(
        &mut self,
        status: Status,
        key_of: fn(&'a str, Option<&SheetCell>) -> K,
    ) {
        let mut waiting = HashMap::<_, VecDeque<usize>>::new();
        for index in self.unmatched_holders() {
            let holder = &self.holders.all[index];
            let key = (holder.kind, holder.pixels(), key_of(holder.name, holder.cell));
            waiting.entry(key).or_default().push_back(index);
        }
        for (index, record) in self.unmatched_records(status) {
            let key = (record.kind, record.pixels, key_of(&record.name, record.cell.as_ref()));
            if record.pixels.is_some()
                && let Some(holder) = waiting.get_mut(&key).and_then(VecDeque::pop_front)
            {
                self.pair(index, holder);
            }
        }
    }

    /// Fills `shapes` for the unmatched holders, unless every record is matched already.
    fn measure_shapes(&mut self, store: &Store) -> Result<()> {
        if self.holder_of.iter().all(Option::is_some) {
            return Ok(());
        }
        let unmatched = Vec::from_iter(self.unmatched_holders());
        let measure = |&holder: &usize| self.holders.all[holder].shape(store);
        let shapes = unmatched.par_iter().map(measure).collect::<Result<Vec<_>>>()?;
        for (holder, shape) in unmatched.into_iter().zip(shapes) {
            self.shapes.extend(shape.map(|shape| (holder, shape)));
        }
        Ok(())
    }

    /// Fills `new_sheet_names`. A sheet counts as renamed if at least half of its non-blank cells
    /// are now at the same positions on another sheet, and fewer than that have stayed.
    fn find_renamed_sheets(&mut self) {
        let (mut drawn, mut votes) = (HashMap::<&str, usize>::new(), BTreeMap::new());
        for (record, holder) in self.records.iter().zip(&self.holder_of) {
            let Some(old) = &record.cell else { continue };
            if record.is_retired || record.pixels.is_none() {
                continue;
            }
            *drawn.entry(&old.sheet).or_default() += 1;
            if let Some(new) = holder.and_then(|holder| self.holders.all[holder].cell)
                && new.at == old.at
            {
                *votes.entry((&*old.sheet, &*new.sheet)).or_insert(0) += 1;
            }
        }
        for (&(old, new), &count) in &votes {
            let stayed = votes.get(&(old, old)).copied().unwrap_or(0);
            if 2 * count >= drawn[old] && count > stayed {
                self.new_sheet_names.insert(old, new);
            }
        }
    }

    /// Returns the sheets on which some art has moved to another cell, as when a column is
    /// inserted.
    pub fn rearranged_sheets(&self) -> HashSet<&'a str> {
        let mut sheets = HashSet::new();
        for (record, holder) in self.records.iter().zip(&self.holder_of) {
            if let Some(old) = &record.cell
                && let Some(new) = holder.and_then(|holder| self.holders.all[holder].cell)
                && old.at != new.at
            {
                sheets.insert(&*new.sheet);
            }
        }
        sheets
    }

    /// Returns the sheets on which `new_art` has a cell that the previous output did not list.
    fn grown_sheets(&self, new_art: &[usize]) -> HashSet<&'a str> {
        let mut sheets = HashSet::new();
        for &index in new_art {
            let art = &self.holders.all[index];
            let was_exported = self
                .last_output
                .is_some_and(|last| last.contains_key(&(art.kind, art.name.into())));
            if !was_exported && let Some(cell) = art.cell {
                sheets.insert(&*cell.sheet);
            }
        }
        sheets
    }

    /// Matches art that was edited but kept its name or its cell. `Recoloured` needs the shape hash
    /// to be unchanged, and `Redrawn` does not. Art is left unmatched if records of different art
    /// claim it, or if the record shares an id with a retired one.
    fn match_by_place(&mut self, change: Change) {
        self.find_renamed_sheets();
        let retired = self.records.iter().filter(|record| record.is_retired);
        let retired = HashSet::<_>::from_iter(retired.flat_map(Record::own_ids));
        let mut claims = Vec::new();
        for (index, record) in self.unmatched_records(Status::Live) {
            if let Some(holder) = self.in_place_of(record)
                && !self.is_matched[holder]
                && !record.own_ids().any(|id| retired.contains(id))
            {
                claims.push((holder, index));
            }
        }
        let claims = grouped(claims.into_iter());
        let new_art =
            Vec::from_iter(self.unmatched_holders().filter(|index| !claims.contains_key(index)));
        let new_shapes = HashSet::<_>::from_iter(
            new_art.iter().filter_map(|index| self.shapes.get(index).copied()),
        );
        let grown_sheets = self.grown_sheets(&new_art);
        let rearranged_sheets = self.rearranged_sheets();

        for (holder, claimants) in claims {
            let (record, cell) = (&self.records[claimants[0]], self.holders.all[holder].cell);
            // Records seem the same art if one has all of the other's own ids, as after a merge.
            let has_one_claim =
                claimants[1..].iter().all(|&index| self.records[index].seems_same_art_as(record));
            // An older line may identify a cell only by its number, which changes as the sheet
            // grows.
            let may_be_renumbered = record.cell.is_none()
                && cell.is_some_and(|cell| grown_sheets.contains(&*cell.sheet));
            let has_lookalike = record.kind == ArtKind::Sprite
                && record.shape.is_some_and(|shape| new_shapes.contains(&shape));
            let fits = match (change, cell) {
                // The art may have been retouched and moved along with its neighbours.
                (_, Some(cell)) if has_lookalike && rearranged_sheets.contains(&*cell.sheet) => {
                    false
                }
                (Change::Recoloured, _) => record.shape == self.shapes.get(&holder).copied(),
                // The art may have been renamed and recoloured, and its old name reused for new
                // art.
                (Change::Redrawn, None) => !has_lookalike,
                (Change::Redrawn, Some(_)) => true,
            };
            if has_one_claim && fits && !may_be_renumbered {
                self.pair(claimants[0], holder);
            }
        }
    }

    /// Matches sprites that were both renamed and recoloured. A shape counts as evidence only if it
    /// is unique and not convex, since plain tiles and cubes all have the same convex shapes.
    fn match_by_shape(&mut self, store: &Store) -> Result<()> {
        let live = self.records.iter().enumerate().filter(|(_, record)| !record.is_retired);
        let records = grouped(live.filter_map(|(index, record)| Some((record.shape?, index))));
        let holders = grouped(
            self.unmatched_holders().filter_map(|index| Some((*self.shapes.get(&index)?, index))),
        );
        for (shape, holders) in holders {
            let (&[holder], Some(&[record])) = (&*holders, records.get(&shape).map(Vec::as_slice))
            else {
                continue;
            };
            let art = &self.holders.all[holder];
            if self.holder_of[record].is_none()
                && [art.kind, self.records[record].kind] == [ArtKind::Sprite; 2]
                && !store.pixels.get(&art.drawing.art)?.is_convex()
            {
                self.pair(record, holder);
            }
        }
        Ok(())
    }
}

/// Whether a record's art existed when the lock was written (`Live`) or had been deleted.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Live,
    Retired,
}

/// How art was edited: only its colours, or its shape too.
#[derive(Clone, Copy)]
enum Change {
    Recoloured,
    Redrawn,
}
