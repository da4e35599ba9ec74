//! Finds *doubts*: cases where recorded art is gone and new art has appeared that might be the same
//! art. Only the user can tell, so each doubt becomes a question.
//!
//! A *record* is the lock file's entry for one sprite, terrain or terrain sheet, with its ids. Its
//! *shape* is a hash of which pixels are visible, whatever their colours.

use std::collections::{HashMap, HashSet};

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::digest::ShortDigest;
use tilekiln_model::config::Settings;
use tilekiln_model::ids::Record;
use tilekiln_model::lock::ArtKind;

use super::holder::{Holder, Holders};
use super::matching::{Matching, Place};
use super::painted::PaintedIds;
use crate::rules::id_in_doubt;

/// What new art must have to be a candidate for a record: the same kind, and the same shape hash
/// unless that is `None`.
type CandidateKey = (ArtKind, Option<ShortDigest>);

/// Collects the questions about unmatched records, and the new art that they concern.
pub struct Doubts<'a> {
    holders: &'a Holders<'a>,
    matching: &'a Matching<'a>,
    /// The indices of the holders (the project's current art) that have no record, under each key
    /// that they match.
    new_art: HashMap<CandidateKey, Vec<usize>>,
    /// The first holder with no record, for each key and place (a cell on a sheet, or the last
    /// segment of a name).
    new_art_by_place: HashMap<(CandidateKey, Place<'a>), usize>,
    /// The sheets on which some art has moved to another cell.
    rearranged_sheets: HashSet<&'a str>,
    /// The names of the sprites, sheets and terrains that have been asked about.
    asked: HashSet<&'a str>,
    /// The keys whose new art has already been added to `candidates`.
    doubted: HashSet<CandidateKey>,
    /// The holders that may be the art of a record in doubt. They are left out of the lock until
    /// the user answers.
    pub candidates: HashSet<usize>,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> Doubts<'a> {
    pub fn new(holders: &'a Holders<'a>, matching: &'a Matching<'a>) -> Self {
        let (mut new_art, mut new_art_by_place) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
        for index in matching.unmatched_holders() {
            let Holder { kind, name, cell, .. } = holders.all[index];
            let shape = matching.shapes.get(&index).map(|&shape| (kind, Some(shape)));
            for key in shape.into_iter().chain([(kind, None)]) {
                new_art.entry(key).or_default().push(index);
                new_art_by_place.entry((key, Place::of(name, cell))).or_insert(index);
            }
        }
        let (asked, doubted, candidates, diagnostics) = Default::default();
        let rearranged_sheets = matching.rearranged_sheets();
        Self {
            holders,
            matching,
            new_art,
            new_art_by_place,
            rearranged_sheets,
            asked,
            doubted,
            candidates,
            diagnostics,
        }
    }

    /// Checks a record that matched no art, and adds a question about it if one is needed. Returns
    /// `true` if the record is in doubt. It never is if it is already retired, if its art was
    /// blank, or if none of its ids may be in use (on a map, or in files that are not read, such as
    /// Godot's scenes).
    pub fn ask_if_in_doubt(
        &mut self,
        record: &'a Record,
        painted: &PaintedIds,
        settings: &Settings,
    ) -> bool {
        // A terrain's first picture changes with its pieces (the sprites that serve as its tiles),
        // so its shape says nothing.
        let shape = if record.kind == ArtKind::Terrain { None } else { record.shape };
        let key = (record.kind, shape);
        let may_be_in_use = record.ids.iter().any(|id| painted.may_be_in_use(id));
        if record.is_retired || record.pixels.is_none() || !may_be_in_use {
            return false;
        }
        let likeliest = self.likeliest_for(record, key);
        let alike = self.new_art.get(&key).map_or(&[][..], Vec::as_slice);
        let Some(&first) = likeliest.as_ref().or(alike.first()) else { return false };
        self.candidates.insert(first);
        if self.doubted.insert(key) {
            self.candidates.extend(alike);
        }

        let holder = &self.holders.all[first];
        let (old, new) = match (&record.cell, holder.cell) {
            _ if likeliest.is_none() => (&*record.name, None),
            (Some(old), Some(new)) if old.at == new.at => (&*old.sheet, Some(&*new.sheet)),
            (None, Some(new)) if record.name == holder.name => (&*new.sheet, Some(&*new.sheet)),
            _ => (&*record.name, Some(holder.name)),
        };
        if self.asked.insert(old) {
            let names = alike.iter().map(|&index| self.holders.all[index].name);
            self.diagnostics.push(
                id_in_doubt::question(old, new, names, settings).at(holder.origin.clone(), &[]),
            );
        }
        true
    }

    /// Returns the holder that is most likely to be the record's art, or `None` if no candidate
    /// stands out.
    fn likeliest_for(&self, record: &'a Record, key: CandidateKey) -> Option<usize> {
        // The holder that now has the record's cell, or else its name, if no other record took it.
        let in_same_place =
            self.matching.in_place_of(record).filter(|&index| !self.matching.has_record(index));
        let cell = in_same_place.and_then(|index| self.holders.all[index].cell);
        let place = Place::of(&record.name, record.cell.as_ref());
        match self.new_art.get(&key).map(Vec::as_slice) {
            // A line of an older lock identifies a sheet's cell only by its name.
            _ if cell.is_some() && record.cell.is_none() => in_same_place,
            None => in_same_place,
            Some(&[only]) => Some(only),
            Some(_) if cell.is_some_and(|cell| self.rearranged_sheets.contains(&*cell.sheet)) => {
                None
            }
            Some(_) => self.new_art_by_place.get(&(key, place)).copied(),
        }
    }
}
