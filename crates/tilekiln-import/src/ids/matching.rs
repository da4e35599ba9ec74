//! Which art each record is of, after renames, recolouring and changes to sheets.
//!
//! The surest evidence goes first, and each step pairs only what the steps before have left.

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

/// Indices into the holders and the records are all that is kept of either.
pub struct Matching<'a> {
    holders: &'a Holders<'a>,
    records: &'a [Record],
    /// For each record, the holder that it is of.
    pub holder_of: Vec<Option<usize>>,
    /// For each holder, whether it has a record.
    is_matched: Vec<bool>,
    /// The shapes of the holders that no pixels have matched.
    pub shapes: HashMap<usize, ShortDigest>,
    /// The name that each renamed sheet has now.
    new_sheet_names: HashMap<&'a str, &'a str>,
    cells: HashMap<(&'a str, [u32; 3]), usize>,
    /// The ids that the last output had, if the records are a stored lock's.
    last_output: Option<&'a LastOutput>,
    /// Whether the user's answer has moved any record.
    pub is_answered: bool,
}

/// Where art is, whatever folder or sheet it is in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place<'a> {
    Cell([u32; 3]),
    LastWord(&'a str),
}

impl<'a> Place<'a> {
    pub fn of(name: &'a str, cell: Option<&SheetCell>) -> Self {
        match cell {
            Some(cell) => Self::Cell(cell.at),
            None => Self::LastWord(name.rsplit('/').next().unwrap_or(name)),
        }
    }
}

impl<'a> Matching<'a> {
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
        matching.match_unchanged(Age::Live);
        if let Some(answer) = answer {
            matching.match_as_answered(answer);
        }
        matching.match_merged_lines(|a, b| a.pixels == b.pixels);
        matching.match_stored_by_name(|_, holder| holder.cell.is_none());
        matching.match_by_pixels(Age::Live);

        matching.measure_shapes(store)?;
        matching.match_by_place(Change::Recoloured);
        matching.match_by_shape(store)?;
        matching.match_by_place(Change::Redrawn);

        // Art that was deleted gets its ids back only with the very same pixels.
        matching.match_unchanged(Age::Retired);
        matching.match_merged_lines(|_, _| true);
        matching.match_by_pixels(Age::Retired);
        matching.match_stored_by_name(|record, _| record.is_retired);
        Ok(matching)
    }

    fn pair(&mut self, record: usize, holder: usize) {
        self.holder_of[record] = Some(holder);
        self.is_matched[holder] = true;
    }

    fn open_records(&self, age: Age) -> Vec<(usize, &'a Record)> {
        let is_open = |(index, record): &(usize, &Record)| {
            self.holder_of[*index].is_none()
                && !record.is_contested
                && record.is_retired == (age == Age::Retired)
        };
        self.records.iter().enumerate().filter(is_open).collect()
    }

    pub fn has_record(&self, holder: usize) -> bool {
        self.is_matched[holder]
    }

    pub fn open_holders(&self) -> impl Iterator<Item = usize> {
        (0..self.is_matched.len()).filter(|&holder| !self.is_matched[holder])
    }

    /// The holder that is in a record's cell, or else has its name.
    pub fn in_place_of(&self, record: &Record) -> Option<usize> {
        let named = self.holders.named(record.kind, &record.name);
        let Some(SheetCell { sheet, at }) = &record.cell else { return named };
        let sheet = self.new_sheet_names.get(&**sheet).copied().unwrap_or(sheet);
        let is_no_cell = |&holder: &usize| self.holders.all[holder].cell.is_none();
        self.cells.get(&(sheet, *at)).copied().or(named.filter(is_no_cell))
    }

    fn match_unchanged(&mut self, age: Age) {
        for (index, record) in self.open_records(age) {
            if let Some(holder) = self.in_place_of(record)
                && self.holders.all[holder].pixels() == record.pixels
            {
                self.pair(index, holder);
            }
        }
    }

    /// A stored lock's ids were exported with whatever had their names, however its pixels had changed
    /// since it was accepted. Maps were painted with those exports.
    fn match_stored_by_name(&mut self, applies: fn(&Record, &Holder) -> bool) {
        if self.last_output.is_none() {
            return;
        }
        for (index, record) in [Age::Live, Age::Retired].map(|age| self.open_records(age)).concat()
        {
            if let Some(holder) = self.holders.named(record.kind, &record.name)
                && !self.is_matched[holder]
                && applies(record, &self.holders.all[holder])
            {
                self.pair(index, holder);
            }
        }
    }

    fn match_as_answered(&mut self, answer: &Answer) {
        for (index, record) in [Age::Live, Age::Retired].map(|age| self.open_records(age)).concat()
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

    /// A merge may leave an older line of some art beside the line that has matched it.
    fn match_merged_lines(&mut self, is_alike: fn(&Record, &Record) -> bool) {
        let open = [Age::Live, Age::Retired].map(|age| self.open_records(age)).concat();
        if open.is_empty() {
            return;
        }
        let mut matched = HashMap::new();
        for (record, holder) in self.records.iter().zip(&self.holder_of) {
            if let Some(holder) = *holder {
                matched.extend(record.own_ids().map(|id| (id, (record, holder))));
            }
        }
        for (index, record) in open {
            if let Some(&(other, holder)) = record.own_ids().find_map(|id| matched.get(id))
                && record.has_ids_of(other)
                && is_alike(record, other)
            {
                self.pair(index, holder);
            }
        }
    }

    /// Among equal pictures, those in the same place go together.
    fn match_by_pixels(&mut self, age: Age) {
        self.match_by_pixels_and(age, Place::of);
        self.match_by_pixels_and(age, |_, _| ());
    }

    fn match_by_pixels_and<K: Eq + Hash>(
        &mut self,
        age: Age,
        key_of: fn(&'a str, Option<&SheetCell>) -> K,
    ) {
        let mut waiting = HashMap::<_, VecDeque<usize>>::new();
        for index in self.open_holders() {
            let holder = &self.holders.all[index];
            let key = (holder.kind, holder.pixels(), key_of(holder.name, holder.cell));
            waiting.entry(key).or_default().push_back(index);
        }
        for (index, record) in self.open_records(age) {
            let key = (record.kind, record.pixels, key_of(&record.name, record.cell.as_ref()));
            if record.pixels.is_some()
                && let Some(holder) = waiting.get_mut(&key).and_then(VecDeque::pop_front)
            {
                self.pair(index, holder);
            }
        }
    }

    fn measure_shapes(&mut self, store: &Store) -> Result<()> {
        if self.holder_of.iter().all(Option::is_some) {
            return Ok(());
        }
        let open = Vec::from_iter(self.open_holders());
        let measure = |&holder: &usize| self.holders.all[holder].shape(store);
        let shapes = open.par_iter().map(measure).collect::<Result<Vec<_>>>()?;
        for (holder, shape) in open.into_iter().zip(shapes) {
            self.shapes.extend(shape.map(|shape| (holder, shape)));
        }
        Ok(())
    }

    /// A sheet has been renamed if at least half of its drawn cells are on another, in the same places.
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

    /// The sheets on which some pixels have gone to another cell, as when a column is put in.
    pub fn rearranged_sheets(&self) -> HashSet<&'a str> {
        let moved = |(record, holder): (&Record, &Option<usize>)| {
            let (old, new) = (record.cell.as_ref()?, self.holders.all[(*holder)?].cell?);
            (old.at != new.at).then_some(&*new.sheet)
        };
        self.records.iter().zip(&self.holder_of).filter_map(moved).collect()
    }

    /// Art that has changed where it is keeps its ids.
    fn match_by_place(&mut self, change: Change) {
        self.find_renamed_sheets();
        let retired = self.records.iter().filter(|record| record.is_retired);
        let retired = HashSet::<_>::from_iter(retired.flat_map(Record::own_ids));
        let mut claims = Vec::new();
        for (index, record) in self.open_records(Age::Live) {
            if let Some(holder) = self.in_place_of(record)
                && !self.is_matched[holder]
                && !record.own_ids().any(|id| retired.contains(id))
            {
                claims.push((holder, index));
            }
        }
        let claims = grouped(claims.into_iter());
        let new_art = Vec::from_iter(self.open_holders().filter(|one| !claims.contains_key(one)));
        let new_shapes =
            HashSet::<_>::from_iter(new_art.iter().filter_map(|one| self.shapes.get(one).copied()));
        let was_exported = |art: &&Holder| {
            self.last_output.is_some_and(|last| last.contains_key(&(art.kind, art.name.into())))
        };
        let unexported =
            new_art.iter().map(|&one| &self.holders.all[one]).filter(|art| !was_exported(art));
        let grown_sheets =
            HashSet::<&str>::from_iter(unexported.filter_map(|art| Some(&*art.cell?.sheet)));
        let rearranged_sheets = self.rearranged_sheets();

        for (holder, claimants) in claims {
            let (record, cell) = (&self.records[claimants[0]], self.holders.all[holder].cell);
            let has_one_claim =
                claimants[1..].iter().all(|&one| self.records[one].has_ids_of(record));
            // A stored line may know a cell only by its number, which changes as the sheet grows.
            let may_be_renumbered = record.cell.is_none()
                && cell.is_some_and(|cell| grown_sheets.contains(&*cell.sheet));
            let has_lookalike = record.kind == ArtKind::Sprite
                && record.shape.is_some_and(|shape| new_shapes.contains(&shape));
            let fits = match (change, cell) {
                // It may have been retouched, and moved along with its neighbours.
                (_, Some(cell)) if has_lookalike && rearranged_sheets.contains(&*cell.sheet) => {
                    false
                }
                (Change::Recoloured, _) => record.shape == self.shapes.get(&holder).copied(),
                // It may have been renamed and recoloured, and its old name used for new art.
                (Change::Redrawn, None) => !has_lookalike,
                (Change::Redrawn, Some(_)) => true,
            };
            if has_one_claim && fits && !may_be_renumbered {
                self.pair(claimants[0], holder);
            }
        }
    }

    /// A shape shows a rename only if nothing else has it, and it is not that of any bare tile or block.
    fn match_by_shape(&mut self, store: &Store) -> Result<()> {
        let live = self.records.iter().enumerate().filter(|(_, record)| !record.is_retired);
        let records = grouped(live.filter_map(|(index, record)| Some((record.shape?, index))));
        let holders =
            grouped(self.open_holders().filter_map(|one| Some((*self.shapes.get(&one)?, one))));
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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Age {
    Live,
    Retired,
}

#[derive(Clone, Copy)]
enum Change {
    Recoloured,
    Redrawn,
}
