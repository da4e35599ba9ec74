//! IdAssigner that two branches have given to different art.

use std::collections::HashMap;

use tilekiln_model::config::Settings;
use tilekiln_model::ids::{Id, Record};

use super::IdAssigner;
use super::answer::Answer;
use super::painted::Painted;
use crate::rules::id_collision;

/// A record by its index, and the id of its own by which it takes a contested one.
type Claim = (usize, Id);

impl IdAssigner<'_> {
    /// An id that nothing is painted with is withdrawn from both, since a branch that is yet to be
    /// merged may mean either by it. For any other, the user has to choose.
    pub(super) fn settle_collisions(
        &mut self,
        painted: &Painted,
        answer: Option<&Answer>,
        settings: &Settings,
    ) {
        for claims in self.collisions() {
            let (first, id) = claims[0].clone();
            let is_renumbered = |(record, _): &&Claim| {
                answer.is_some_and(|answer| answer.renumbers(&self.records[*record].name))
            };
            if let Some((record, id)) = claims.iter().find(is_renumbered) {
                self.records[*record].ids.retain(|own| own != id);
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

    /// For each id that several live records take, their claims in order.
    fn collisions(&self) -> Vec<Vec<Claim>> {
        let mut claims = HashMap::<Id, Vec<Claim>>::new();
        for (index, record) in self.records.iter().enumerate() {
            let is_live = !record.is_retired || self.newly_retired.contains(&index);
            for id in record.ids.iter().filter(|_| is_live) {
                for taken in id.with_companions(record.kind) {
                    claims.entry(taken).or_default().push((index, id.clone()));
                }
            }
        }
        // Two lines of art that is gone contest nothing.
        let is_collision =
            |claims: &Vec<Claim>| claims.len() > 1 && claims[0].0 < self.holders.all.len();
        let mut collisions = Vec::from_iter(claims.into_values().filter(is_collision));
        collisions.sort();
        collisions.dedup();
        collisions
    }

    fn withdraw(&mut self, record: usize, id: Id) {
        let Record { kind, name, ids, .. } = &mut self.records[record];
        ids.retain(|own| *own != id);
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
