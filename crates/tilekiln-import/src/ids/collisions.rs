//! Settles collisions: ids that two Git branches have given to different art. A *record* holds the
//! ids of one sprite, terrain or terrain sheet.

use std::collections::HashMap;

use tilekiln_model::config::Settings;
use tilekiln_model::ids::{Id, Record};

use super::IdAssigner;
use super::answer::Answer;
use super::painted::PaintedIds;
use crate::rules::id_collision;

/// A record's index, and the id through which the record takes the disputed id. The two ids differ
/// when a terrain's Godot id also reserves the next one.
type Claim = (usize, Id);

impl IdAssigner<'_> {
    /// Settles each collision. Art that `answer` renumbers gives up the id. Otherwise an id that
    /// may be in use (on a map, or in files that are not read, such as Godot's scenes) is reported,
    /// for the user to choose. Any other id is withdrawn from all the art that has it, since a
    /// branch that is not merged yet may mean any of them by it.
    pub(super) fn settle_collisions(
        &mut self,
        painted: &PaintedIds,
        answer: Option<&Answer>,
        settings: &Settings,
    ) {
        for claims in self.collisions() {
            let (first, id) = claims[0].clone();
            let is_renumbered = |(record, _): &&Claim| {
                answer.is_some_and(|answer| answer.renumbers(&self.records[*record].name))
            };
            if let Some((record, id)) = claims.iter().find(is_renumbered) {
                self.records[*record].ids.retain(|held| held != id);
                self.is_answered = true;
            } else if painted.may_be_in_use(&id) {
                let names = [first, claims[1].0].map(|record| &*self.records[record].name);
                let diagnostic =
                    id_collision::shared_by(names, &id, &painted.maps_with(&id), settings);
                if let Some(holder) = self.holders.all.get(first) {
                    self.diagnostics.push(diagnostic.at(holder.origin.clone(), holder.allow));
                }
            } else {
                for (record, id) in claims {
                    self.withdraw(record, id);
                }
            }
        }
    }

    /// Returns the claims on each id that several records take, in order of record. Records that
    /// the lock file already marks as retired (their art was deleted) are left out.
    fn collisions(&self) -> Vec<Vec<Claim>> {
        let mut claims = HashMap::<Id, Vec<Claim>>::new();
        for (index, record) in self.records.iter().enumerate() {
            let is_live = !record.is_retired || self.newly_retired.contains(&index);
            if !is_live {
                continue;
            }
            for id in &record.ids {
                for taken in id.with_companions(record.kind) {
                    claims.entry(taken).or_default().push((index, id.clone()));
                }
            }
        }
        // Records of art that is gone do not collide with each other.
        let is_collision =
            |claims: &Vec<Claim>| claims.len() > 1 && claims[0].0 < self.holders.all.len();
        let mut collisions = Vec::from_iter(claims.into_values().filter(is_collision));
        collisions.sort();
        collisions.dedup();
        collisions
    }

    /// Takes an id from a record, and adds a record marked `is_contested`, which reserves the id so
    /// that it is never given out again.
    fn withdraw(&mut self, record: usize, id: Id) {
        let Record { kind, name, ids, .. } = &mut self.records[record];
        ids.retain(|held| *held != id);
        let (kind, name) = (*kind, name.clone());
        self.records.push(Record {
            kind,
            name,
            is_retired: true,
            is_contested: true,
            ids: vec![id],
            ..Record::default()
        });
    }
}
