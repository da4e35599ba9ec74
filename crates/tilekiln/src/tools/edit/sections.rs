//! Gives keys to some art by changing the fewest lines of the `[[assets]]` sections.
//!
//! A later section overrides an earlier one. So the art's own section is changed where it stands,
//! unless a later one would override that. Then the keys go in a section at the end.

use std::collections::HashSet;

use indexmap::IndexMap;
use tilekiln_core::error::Result;
use tilekiln_model::config::Target;

use super::document::{Document, Table, Value, child};
use super::reach::{Art, GROUP_KEYS, MemberId, Selector, is_literal, section_path, sections};

/// The value for each key. `None` takes the key back, so that earlier sections or the default apply.
pub type Keys = IndexMap<String, Option<Value>>;

/// The one key whose lists add up, so that no section overrides it.
const ALLOW: &str = "allow";

pub fn assign(document: &mut Document, art: &Art, selector: &Selector, keys: &Keys) -> Result<()> {
    let with_groups = keys.keys().any(|key| GROUP_KEYS.contains(&&**key));
    let reach = art.reach(selector, with_groups);
    let mut assignment = Assignment { art, selector, with_groups, reach, keys: keys.clone() };
    assignment.drop_keys_in_effect(document);
    assignment.remove_overridden(document)?;
    assignment.write(document)
}

/// Returns each key that applies to a member, with its value and the index of its section.
pub fn in_effect(
    document: &Document,
    art: &Art,
    member: MemberId,
) -> IndexMap<String, (Value, usize)> {
    let mut keys = IndexMap::new();
    for (index, (selector, table)) in sections(document).into_iter().enumerate() {
        for (key, value) in table {
            if !art.reach_among(&selector, GROUP_KEYS.contains(&&*key), &[member]).is_empty() {
                keys.retain(|earlier: &String, _| !overrides(&key, earlier));
                keys.insert(key, (value, index));
            }
        }
    }
    keys
}

/// Whether `later`, in a later section, overrides `earlier`. A sheet is cut in only one way.
fn overrides(later: &str, earlier: &str) -> bool {
    let cuts = |key| matches!(key, "slice" | "regions");
    later == earlier && later != ALLOW || cuts(later) && cuts(earlier)
}

struct Assignment<'a> {
    art: &'a Art<'a>,
    selector: &'a Selector,
    with_groups: bool,
    reach: Vec<MemberId>,
    keys: Keys,
}

impl Assignment<'_> {
    /// Returns the part of our art that another selector reaches.
    fn overlap(&self, other: &Selector) -> Vec<MemberId> {
        self.art.reach_among(other, self.with_groups, &self.reach)
    }

    /// Whether a selector names some of our art and nothing else, now or later.
    fn covers(&self, other: &Selector) -> bool {
        let overlap = self.overlap(other);
        other.globs.iter().all(|glob| is_literal(glob))
            && !overlap.is_empty()
            && self.art.reach(other, self.with_groups) == overlap
    }

    /// Forgets the keys that all our art has already, so that doing a thing twice adds nothing.
    fn drop_keys_in_effect(&mut self, document: &Document) {
        let sections = sections(document);
        let mut keys = self.keys.clone();
        keys.retain(|key, value| {
            let mut agreeing = HashSet::new();
            for (selector, table) in &sections {
                if value.is_some() && table.get(key) == value.as_ref() {
                    agreeing.extend(self.overlap(selector));
                } else if table.keys().any(|other| overrides(other, key)) {
                    for member in self.overlap(selector) {
                        agreeing.remove(&member);
                    }
                }
            }
            self.reach.is_empty() || agreeing.len() < self.reach.len()
        });
        self.keys = keys;
    }

    /// Returns the index of a section that is for exactly our art: the last that has one of our keys,
    /// or else the last. A section for one file will do for its only sprite, unless the keys would
    /// mean something else there.
    fn own_section(&self, sections: &[(Selector, Table)]) -> Option<usize> {
        let depends_on_target = |key: &String| key == ALLOW || GROUP_KEYS.contains(&&**key);
        let is_own = |(selector, table): &(Selector, Table)| {
            let is_safe = self
                .keys
                .keys()
                .all(|key| !depends_on_target(key) || key != ALLOW && table.contains_key(key));
            selector.is_same(self.selector)
                || selector.target == Target::Paths
                    && is_safe
                    && self.overlap(selector) == self.reach
                    && self.covers(selector)
        };
        let has_keys =
            |(_, table): &(Selector, Table)| self.keys.keys().any(|key| table.contains_key(key));
        let with_keys = sections.iter().rposition(|section| has_keys(section) && is_own(section));
        with_keys.or_else(|| sections.iter().rposition(is_own))
    }

    /// Takes our keys out of the other sections that name only our art, where they would be dead
    /// lines.
    fn remove_overridden(&self, document: &mut Document) -> Result<()> {
        let sections = sections(document);
        let own = self.own_section(&sections);
        let is_ours = |key: &String| key != ALLOW && self.keys.contains_key(key);
        for (index, (selector, table)) in sections.iter().enumerate().rev() {
            if Some(index) == own
                || selector.target != self.selector.target
                || !table.keys().any(is_ours)
            {
                continue;
            }
            let mut others = selector.globs.clone();
            others.retain(|glob| {
                !self.covers(&Selector { target: selector.target, globs: vec![glob.clone()] })
            });
            if others.is_empty() || selector.is_same(self.selector) {
                remove_keys(document, index, table.keys().filter(|key| is_ours(key)))?;
            } else if others.len() < selector.globs.len()
                && table.keys().all(|key| key == selector.key() || is_ours(key))
            {
                document
                    .set(&child(&section_path(index), selector.key()), &Value::of_texts(&others))?;
            }
        }
        Ok(())
    }

    fn write(&self, document: &mut Document) -> Result<()> {
        let sections = sections(document);
        let mut new = Table::from_iter(
            self.keys.iter().filter_map(|(key, value)| Some((key.clone(), value.clone()?))),
        );
        let Some(own) = self.own_section(&sections) else { return self.append(document, new) };

        let is_overridden = sections[own + 1..].iter().any(|(selector, table)| {
            table.keys().any(|later| new.keys().any(|key| overrides(later, key)))
                && !self.overlap(selector).is_empty()
        });
        if let (Some(old), Some(rules)) = (sections[own].1.get(ALLOW), new.get_mut(ALLOW)) {
            let added = rules.items().iter().filter(|rule| !old.items().contains(rule));
            *rules = Value::List(old.items().iter().chain(added).cloned().collect());
        }
        if is_overridden {
            remove_keys(document, own, self.keys.keys())?;
            return self.append(document, new);
        }
        for (key, value) in &new {
            document.set(&child(&section_path(own), &**key), value)?;
        }
        remove_keys(document, own, self.keys.keys().filter(|key| !new.contains_key(*key)))
    }

    /// Gives the keys to our art in the last section: one that has just these keys already, or else
    /// a new one.
    fn append(&self, document: &mut Document, keys: Table) -> Result<()> {
        if keys.is_empty() {
            return Ok(());
        }
        let sections = sections(document);
        let with_globs = |globs: &[String]| {
            let mut table = Table::from([(self.selector.key().to_owned(), Value::of_texts(globs))]);
            table.extend(keys.clone());
            table
        };
        match sections.last() {
            Some((last, table)) if *table == with_globs(&last.globs) => {
                let added = self.selector.globs.iter().filter(|glob| !last.globs.contains(glob));
                let globs = Vec::from_iter(last.globs.iter().chain(added).cloned());
                document.set(&section_path(sections.len() - 1), &Value::Table(with_globs(&globs)))
            }
            _ => document.set(
                &section_path(sections.len()),
                &Value::Table(with_globs(&self.selector.globs)),
            ),
        }
    }
}

/// Removes keys from a section, and the section if only its globs are left.
fn remove_keys<'a>(
    document: &mut Document,
    section: usize,
    keys: impl Iterator<Item = &'a String>,
) -> Result<()> {
    let path = section_path(section);
    let length =
        |document: &Document| document.get(&path).and_then(Value::as_table).map(Table::len);
    let before = length(document);
    for key in keys {
        document.remove(&child(&path, &**key))?;
    }
    if length(document) == Some(1) && before != Some(1) {
        document.remove(&path)?;
    }
    Ok(())
}
