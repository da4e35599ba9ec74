//! The ids that editors know sprites and terrains by. Users' maps store them, so none may ever come
//! to mean other art: the lock holds them, and failing that the last output does.

mod numbering;
mod pairing;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;

use crate::config::{Export, IdKind, Settings};
use crate::finding::Rule;
use crate::lock::{IdEntry, Lock};
use crate::model::{Catalog, ExportedTileset, Map, Problem, Statement};
use crate::names::folded;
use crate::wording::first_few;
use numbering::Numbering;
use pairing::Holder;

pub const IDS: &str = "ids.json";

pub struct Ids<'a> {
    pub kind: IdKind,
    catalog: &'a Catalog,
    numberings: Vec<Numbering>,
    holders: Vec<Holder<'a>>,
    /// One for each holder, and then the retired ones.
    entries: Vec<IdEntry>,
    /// For each holder, its line as the lock has it.
    locked: Vec<Option<IdEntry>>,
    /// The place of each id that Tiled has.
    by_tiled_id: HashMap<u32, usize>,
}

impl<'a> Ids<'a> {
    /// `out` is the folder of the last output, which need not exist.
    pub fn assign(
        catalog: &'a Catalog,
        settings: &Settings,
        lock: Option<&Lock>,
        out: &Path,
    ) -> Self {
        let lines = lock.map_or(&[][..], Lock::ids);
        let in_tiled = settings.exports.contains_key(&Export::Tiled)
            || catalog.maps.iter().any(|map| !map.exported_tiles.is_empty());
        let in_godot = settings.exports.contains_key(&Export::Godot) && settings.grid.is_some();
        let numberings = Vec::from_iter(
            in_tiled
                .then(|| tiled(settings.ids))
                .into_iter()
                .chain(in_godot.then_some(Numbering::Godot)),
        );
        let holders = if numberings.is_empty() && lines.is_empty() {
            Vec::new()
        } else {
            Holder::all(catalog)
        };
        let paired = pairing::pair(&holders, lines);
        let locked = Vec::from_iter(paired.iter().map(|line| line.map(|line| lines[line].clone())));
        let mut entries = entries(&holders, &locked, lines);
        let in_use = HashSet::<usize>::from_iter(paired.into_iter().flatten());
        // A merge may leave an old line beside the one that has taken over its ids.
        let ids_of = |line: &IdEntry| (line.files.clone(), line.small, line.hashed, line.godot);
        let mut known = HashSet::<_>::from_iter(locked.iter().flatten().map(ids_of));
        let retired = lines
            .iter()
            .enumerate()
            .filter(|(place, line)| !in_use.contains(place) && known.insert(ids_of(line)));
        entries.extend(retired.map(|(_, line)| IdEntry { retired: true, ..line.clone() }));

        let last: Vec<IdEntry> = fs::read(out.join(IDS))
            .ok()
            .and_then(|json| serde_json::from_slice(&json).ok())
            .unwrap_or_default();
        let last = last
            .iter()
            .filter(|entry| entry.is_within_limits())
            .map(|entry| ((entry.is_terrain(), &*entry.ids_of), entry))
            .collect();
        numberings.iter().for_each(|numbering| numbering.fill(&mut entries, &last));
        let tiled_ids = entries
            .iter()
            .enumerate()
            .rev()
            .filter_map(|(place, entry)| Some((tiled(settings.ids).get(entry)?, place)));
        Self {
            kind: settings.ids,
            catalog,
            numberings,
            holders,
            by_tiled_id: tiled_ids.collect(),
            entries,
            locked,
        }
    }

    /// What the lock is to hold.
    #[cfg(feature = "tools")]
    pub fn into_lines(mut self) -> Vec<IdEntry> {
        if self.numberings.is_empty() {
            let mut locked = self.locked.iter();
            self.entries.retain(|_| locked.next().is_none_or(Option::is_some));
        }
        self.entries
    }

    /// The text of [`IDS`], if any editor has ids.
    pub fn json(&self) -> Option<Vec<u8>> {
        let current = self.entries[..self.holders.len()]
            .iter()
            .map(|entry| IdEntry { pixels: None, ..entry.clone() });
        (!self.numberings.is_empty()).then(|| {
            serde_json::to_vec(&Vec::from_iter(current)).expect("an entry's keys are all text")
        })
    }

    fn entry(&self, is_terrain: bool, name: &str) -> Option<&IdEntry> {
        let place = self
            .holders
            .binary_search_by_key(&(!is_terrain, name), |holder| (!holder.is_terrain, holder.name));
        Some(&self.entries[place.ok()?])
    }

    pub fn in_tiled(&self, sprite: &str) -> Option<u32> {
        tiled(self.kind).get(self.entry(false, sprite)?)
    }

    pub fn in_godot(&self, sprite: &str) -> Option<u32> {
        self.entry(false, sprite)?.godot
    }

    /// That of its blob set. The next is that of its dual set.
    pub fn of_terrain_in_godot(&self, terrain: &str) -> Option<u32> {
        self.entry(true, terrain)?.godot
    }

    /// The name that a terrain's files go by, which outlasts a rename.
    pub fn files_of<'b>(&'b self, terrain: &'b str) -> &'b str {
        self.entry(true, terrain).and_then(|entry| entry.files.as_deref()).unwrap_or(terrain)
    }

    /// The sprite that has, or had, an id in Tiled, and whether a fresh clone is sure to agree.
    pub fn with_tiled_id(&self, id: u32) -> Option<(&IdEntry, bool)> {
        let place = *self.by_tiled_id.get(&id)?;
        Some((
            &self.entries[place],
            self.kind == IdKind::Hashed || self.is_locked(place, Numbering::Small),
        ))
    }

    fn is_locked(&self, place: usize, numbering: Numbering) -> bool {
        self.locked
            .get(place)
            .and_then(Option::as_ref)
            .is_some_and(|line| numbering.get(line).is_some())
    }

    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for &numbering in &self.numberings {
            let mut owners = HashMap::new();
            for (place, (holder, entry)) in self.holders.iter().zip(&self.entries).enumerate() {
                let Some(id) = numbering.get(entry) else { continue };
                let owner = Numbering::taken_by(entry, id)
                    .filter_map(|id| owners.insert(id, holder.name))
                    .last();
                let statement = match owner {
                    Some(owner) => self.collision([owner, holder.name], id, numbering),
                    // Small ids are often displaced, and a map that uses one says so itself.
                    None if numbering == Numbering::Small
                        || self.is_locked(place, numbering)
                        || id == numbering.choice(entry, 0) =>
                    {
                        continue;
                    }
                    None => {
                        let message = format!(
                            "`{}` has the id {id} in {}, since other art has the one that its name gives",
                            holder.name,
                            numbering.editor()
                        );
                        Statement::new(
                            Rule::IdDisplaced,
                            message,
                            "run `tilekiln accept --new` and commit the lock, so that both keep theirs",
                        )
                    }
                };
                problems.push(statement.at(holder.origin.clone(), holder.allow));
            }
        }
        problems
    }

    fn collision(&self, [one, other]: [&str; 2], id: u32, numbering: Numbering) -> Statement {
        let has_id = |map: &&Map| {
            map.exported_tiles.iter().any(|tile| {
                tile.id == id && matches!(tile.tileset, ExportedTileset::Sprites { .. })
            })
        };
        let maps =
            self.catalog.maps.iter().filter(|_| numbering != Numbering::Godot).filter(has_id);
        let maps = Vec::from_iter(maps.map(|map| &*map.origin.file));
        let mut message = format!(
            "the lock gives both `{one}` and `{other}` the id {id} in {}",
            numbering.editor()
        );
        if !maps.is_empty() {
            message += &format!(", which is on {}", first_few(maps.into_iter()));
        }
        let help = "remove the `ids_of` line of one from the lock, run `tilekiln accept --new`, and place that one again where it was used";
        Statement::new(Rule::IdCollision, message, help)
    }
}

fn tiled(kind: IdKind) -> Numbering {
    match kind {
        IdKind::Small => Numbering::Small,
        IdKind::Hashed => Numbering::Hashed,
    }
}

/// One for each holder, with what the lock has for it.
fn entries(holders: &[Holder], locked: &[Option<IdEntry>], lines: &[IdEntry]) -> Vec<IdEntry> {
    let mut files =
        HashSet::<_>::from_iter(lines.iter().filter_map(|line| line.files.as_deref()).map(folded));
    let entry = |(holder, line): (&Holder, &Option<IdEntry>)| {
        let mut entry = IdEntry {
            ids_of: holder.name.into(),
            retired: false,
            pixels: holder.pixels,
            ..line.clone().unwrap_or_default()
        };
        if holder.is_terrain && line.is_none() {
            let numbered = (2..).map(|number| format!("{}-{number}", holder.name));
            entry.files = [holder.name.to_owned()]
                .into_iter()
                .chain(numbered)
                .find(|name| files.insert(folded(name)));
        }
        entry
    };
    holders.iter().zip(locked).map(entry).collect()
}
