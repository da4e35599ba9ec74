//! The numbers of one editor, and how a name gets one.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use crate::export::stable;
use crate::lock::IdEntry;

/// A map has 28 bits for all its tiles. This leaves 18 million ids to other tilesets.
const HASHED_IDS: u32 = 250_000_000;
const SMALL_IDS: u32 = 1 << 16;
/// A painted cell keeps 15 bits of its source's id.
const GODOT_IDS: u32 = 1 << 15;
/// The range of small ids doubles after this many tries.
const TRIES_PER_RANGE: u32 = 8;
const MOST_TRIES: u32 = 12 * TRIES_PER_RANGE;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Numbering {
    Small,
    Hashed,
    Godot,
}

impl Numbering {
    pub fn editor(self) -> &'static str {
        if self == Self::Godot { "Godot" } else { "Tiled" }
    }

    pub fn get(self, entry: &IdEntry) -> Option<u32> {
        match self {
            Self::Small => entry.small,
            Self::Hashed => entry.hashed,
            Self::Godot => entry.godot,
        }
    }

    fn set(self, entry: &mut IdEntry, id: u32) {
        match self {
            Self::Small => entry.small = Some(id),
            Self::Hashed => entry.hashed = Some(id),
            Self::Godot => entry.godot = Some(id),
        }
    }

    /// The id that a name takes on this try, from 0, if that is free. Users' maps rely on it.
    pub fn choice(self, entry: &IdEntry, attempt: u32) -> u32 {
        let text =
            if attempt == 0 { entry.ids_of.clone() } else { format!("{}#{attempt}", entry.ids_of) };
        match self {
            Self::Small => stable::id(&text, SMALL_IDS << (attempt / TRIES_PER_RANGE)),
            Self::Hashed => stable::id(&text, HASHED_IDS),
            Self::Godot if entry.is_terrain() => 2 * stable::id(&text, GODOT_IDS / 2),
            Self::Godot => stable::id(&text, GODOT_IDS),
        }
    }

    /// All that an entry takes with this id.
    pub fn taken_by(entry: &IdEntry, id: u32) -> RangeInclusive<u32> {
        id..=id + u32::from(entry.is_terrain())
    }

    /// Gives an id to each entry that has none: the one that it `had`, or else its first free choice.
    /// Only in Godot can they run out.
    pub fn fill(self, entries: &mut [IdEntry], had: &HashMap<(bool, &str), &IdEntry>) {
        let held = entries.iter().filter_map(|entry| Some(Self::taken_by(entry, self.get(entry)?)));
        let mut taken = HashSet::<u32>::from_iter(held.flatten());
        let needs_one = |entry: &&mut IdEntry| {
            !entry.retired
                && self.get(entry).is_none()
                && (self == Self::Godot || !entry.is_terrain())
        };
        let mut waiting = Vec::from_iter(entries.iter_mut().filter(needs_one));
        // All make one try before any makes the next, so that none takes another's first choice.
        for attempt in [None].into_iter().chain((0..MOST_TRIES).map(Some)) {
            waiting.retain_mut(|entry| {
                let id = match attempt {
                    Some(attempt) => Some(self.choice(entry, attempt)),
                    None => had
                        .get(&(entry.is_terrain(), &*entry.ids_of))
                        .and_then(|last| self.get(last)),
                };
                let Some(id) =
                    id.filter(|&id| !Self::taken_by(entry, id).any(|id| taken.contains(&id)))
                else {
                    return true;
                };
                taken.extend(Self::taken_by(entry, id));
                self.set(entry, id);
                false
            });
        }
    }
}
