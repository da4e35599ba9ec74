//! Art that is gone while new art has come that might be it. Only the user can tell.

use std::collections::{HashMap, HashSet};

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::digest::ShortDigest;
use tilekiln_model::config::Settings;
use tilekiln_model::ids::Record;
use tilekiln_model::lock::ArtKind;

use super::holder::{Holder, Holders};
use super::matching::{Matching, Place};
use super::painted::Painted;
use crate::rules::id_in_doubt;

/// What new art must have to be a candidate: a kind, and a shape unless any will do.
type Likeness = (ArtKind, Option<ShortDigest>);

pub struct Doubts<'a> {
    holders: &'a Holders<'a>,
    matching: &'a Matching<'a>,
    /// The holders that have no record, by each likeness that they have.
    new_art: HashMap<Likeness, Vec<usize>>,
    /// The first of those in each place.
    new_art_by_place: HashMap<(Likeness, Place<'a>), usize>,
    rearranged_sheets: HashSet<&'a str>,
    /// The names of the sprites, sheets and terrains that have been asked about.
    asked: HashSet<&'a str>,
    /// The likenesses whose new art is among the candidates.
    doubted: HashSet<Likeness>,
    /// The holders that may be some art in doubt. They are not recorded until that is settled.
    pub candidates: HashSet<usize>,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> Doubts<'a> {
    pub fn new(holders: &'a Holders<'a>, matching: &'a Matching<'a>) -> Self {
        let (mut new_art, mut new_art_by_place) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
        for index in matching.open_holders() {
            let Holder { kind, name, cell, .. } = holders.all[index];
            let shape = matching.shapes.get(&index).map(|&shape| (kind, Some(shape)));
            for likeness in shape.into_iter().chain([(kind, None)]) {
                new_art.entry(likeness).or_default().push(index);
                new_art_by_place.entry((likeness, Place::of(name, cell))).or_insert(index);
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

    /// Asks about a record that no art has matched, if that is needed. Returns whether it is in doubt.
    pub fn consider(&mut self, record: &'a Record, painted: &Painted, settings: &Settings) -> bool {
        // A terrain's first picture changes with its pieces, so its shape says nothing.
        let likeness = (record.kind, record.shape.filter(|_| record.kind != ArtKind::Terrain));
        let matters = record.ids.iter().any(|id| painted.may_be_in_use(id));
        if record.is_retired || record.pixels.is_none() || !matters {
            return false;
        }
        let likeliest = self.likeliest_for(record, likeness);
        let alike = self.new_art.get(&likeness).map_or(&[][..], Vec::as_slice);
        let Some(&first) = likeliest.as_ref().or(alike.first()) else { return false };
        self.candidates.insert(first);
        if self.doubted.insert(likeness) {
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
            let names = alike.iter().map(|&one| self.holders.all[one].name);
            self.diagnostics.push(
                id_in_doubt::question(old, new, names, settings).at(holder.origin.clone(), &[]),
            );
        }
        true
    }

    /// `None` if nothing speaks for one candidate over another.
    fn likeliest_for(&self, record: &'a Record, likeness: Likeness) -> Option<usize> {
        let in_its_place =
            self.matching.in_place_of(record).filter(|&one| !self.matching.has_record(one));
        let cell = in_its_place.and_then(|one| self.holders.all[one].cell);
        let place = Place::of(&record.name, record.cell.as_ref());
        match self.new_art.get(&likeness).map(Vec::as_slice) {
            // A stored line knows a cell only by its name.
            _ if cell.is_some() && record.cell.is_none() => in_its_place,
            None => in_its_place,
            Some(&[only]) => Some(only),
            Some(_) if cell.is_some_and(|cell| self.rearranged_sheets.contains(&*cell.sheet)) => {
                None
            }
            Some(_) => self.new_art_by_place.get(&(likeness, place)).copied(),
        }
    }
}
