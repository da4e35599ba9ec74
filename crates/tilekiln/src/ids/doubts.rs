//! Art that is gone while new art has come that might be it. Only the user can tell.

use std::collections::{HashMap, HashSet};

use super::holder::{Holder, Holders};
use super::matching::{Matching, Place};
use super::painted::Painted;
use super::record::Record;
use crate::config::Settings;
use crate::finding::Rule;
use crate::lock::{ArtKind, ShortDigest};
use crate::model::{Problem, Statement};

/// What new art must have to be a candidate: a kind, and a shape unless any will do.
type Likeness = (ArtKind, Option<ShortDigest>);

pub struct Doubts<'a> {
    holders: &'a Holders<'a>,
    matching: &'a Matching<'a>,
    /// The holders that have no record, by each likeness that they have.
    new_art: HashMap<Likeness, Vec<usize>>,
    /// The first of those in each place.
    new_art_by_place: HashMap<(Likeness, Place<'a>), usize>,
    /// The names of the sprites, sheets and terrains that have been asked about.
    asked: HashSet<&'a str>,
    /// The likenesses whose new art is among the candidates.
    doubted: HashSet<Likeness>,
    /// The holders that may be some art in doubt. They are not recorded until that is settled.
    pub candidates: HashSet<usize>,
    pub problems: Vec<Problem>,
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
        let (asked, doubted, candidates, problems) = Default::default();
        Self { holders, matching, new_art, new_art_by_place, asked, doubted, candidates, problems }
    }

    /// Asks about a record that no art has matched, if that is needed. Returns whether it is in doubt.
    pub fn consider(&mut self, record: &'a Record, painted: &Painted, settings: &Settings) -> bool {
        // A terrain's first picture changes with its pieces, so its shape says nothing.
        let likeness = (record.kind, record.shape.filter(|_| record.kind != ArtKind::Terrain));
        let Some(candidate) = self.likeliest_for(record, likeness, painted) else { return false };
        self.candidates.insert(candidate);
        if self.doubted.insert(likeness) {
            self.candidates.extend(self.new_art.get(&likeness).into_iter().flatten());
        }

        let holder = &self.holders.all[candidate];
        let (old, new) = match (&record.cell, holder.cell) {
            (Some(old), Some(new)) if old.at == new.at => (&*old.sheet, &*new.sheet),
            _ => (&*record.name, holder.name),
        };
        if self.asked.insert(old) {
            self.problems.push(question(old, new, settings).at(holder.origin.clone(), &[]));
        }
        true
    }

    fn likeliest_for(
        &self,
        record: &'a Record,
        likeness: Likeness,
        painted: &Painted,
    ) -> Option<usize> {
        let matters = record.ids.iter().any(|id| painted.may_be_in_use(id));
        if record.is_retired || record.pixels.is_none() || !matters {
            return None;
        }
        let in_its_place =
            self.matching.in_place_of(record).filter(|&one| !self.matching.has_record(one));
        let place = Place::of(&record.name, record.cell.as_ref());
        let alike = self.new_art_by_place.get(&(likeness, place));
        alike.or(self.new_art.get(&likeness).map(|all| &all[0])).copied().or(in_its_place)
    }
}

fn question(old: &str, new: &str, settings: &Settings) -> Statement {
    let message = match old == new {
        true => format!("`{new}` may be the art that had this name before, or new art"),
        false => {
            format!("`{old}` is no longer there, and `{new}` may be that art with new colours")
        }
    };
    let help = format!(
        "if it is the same, run `{}`, and what was painted with it stays; if not, run `{}`",
        settings.commands.with_names("ids move", &[old, new]),
        settings.commands.with_names("ids retire", &[old]),
    );
    Statement::new(Rule::IdInDoubt, message, help).presuming_all_art()
}
