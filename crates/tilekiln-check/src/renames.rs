//! Matches the lock file's entries to pictures that have been renamed since they were accepted.
//!
//! An entry records a picture's hashes, and where it stood relative to its anchor, when the user
//! ran `accept`.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;
use tilekiln_core::digest::ShortDigest;
use tilekiln_core::error::Result;
use tilekiln_core::store::Store;
use tilekiln_model::lock::{Entry, Key, Lock};
use tilekiln_runtime::Offset;

use crate::acceptance::AnchoredPicture;

/// A hash of a picture's pixels or of its shape (which pixels are visible), with its theme and
/// tile.
type Fingerprint<'a> = (ShortDigest, Option<&'a str>, Option<[u8; 2]>);

/// Indexes of the entries and pictures that no longer match by name. Each `Offset` is from the
/// anchor to the top left of the visible pixels.
#[derive(Default)]
pub struct Renames<'a> {
    /// The entries that no longer match the art under their name, by hash and offset.
    stale: HashMap<(Fingerprint<'a>, Offset), &'a Entry>,
    /// The entries whose names no picture has now, by pixel hash.
    orphaned: HashMap<Fingerprint<'a>, &'a Entry>,
    /// The same entries as `orphaned`, by shape hash and offset.
    orphaned_shapes: HashMap<(Fingerprint<'a>, Offset), &'a Entry>,
    /// The pixel hashes of the pictures that are new, or differ from the entry under their name.
    arrived_pixels: HashSet<ShortDigest>,
    /// The shape hashes and offsets of the pictures whose entry has no such shape and offset.
    arrived_shapes: HashSet<(ShortDigest, Offset)>,
}

fn fingerprint(digest: ShortDigest, key: Key) -> Fingerprint {
    (digest, key.theme, key.tile)
}

impl<'a> Renames<'a> {
    /// Indexes the differences between the pictures and the lock.
    pub fn among(groups: &[Vec<AnchoredPicture>], lock: &'a Lock, store: &Store) -> Result<Self> {
        let entries = lock.entries();
        let (mut is_named, mut has_own_pixels) =
            (vec![false; entries.len()], vec![false; entries.len()]);
        let mut changed = Vec::new();
        for picture in groups.iter().flatten() {
            let mut is_changed = true;
            for index in lock.indices_of_key(picture.key) {
                is_named[index] = true;
                has_own_pixels[index] = entries[index].pixels == picture.pixels();
                is_changed &= !has_own_pixels[index];
            }
            if is_changed {
                changed.push(picture);
            }
        }
        let mut renames = Self::default();
        if has_own_pixels.iter().all(|&has| has) {
            return Ok(renames);
        }

        let shapes = changed.par_iter().map(|picture| picture.shape(store));
        let mut has_own_shape = has_own_pixels.clone();
        for (picture, shape) in changed.iter().zip(shapes.collect::<Result<Vec<_>>>()?) {
            renames.arrived_pixels.insert(picture.pixels());
            let placed_shape = (shape, picture.reach());
            let mut indices = lock.indices_of_key(picture.key);
            match indices
                .find(|&index| (entries[index].shape, entries[index].reach()) == placed_shape)
            {
                Some(index) => has_own_shape[index] = true,
                None => {
                    renames.arrived_shapes.insert(placed_shape);
                }
            }
        }
        for (index, entry) in entries.iter().enumerate() {
            if !has_own_pixels[index] {
                renames
                    .stale
                    .entry((fingerprint(entry.pixels, entry.key()), entry.reach()))
                    .or_insert(entry);
            }
            if !has_own_shape[index] {
                renames
                    .stale
                    .entry((fingerprint(entry.shape, entry.key()), entry.reach()))
                    .or_insert(entry);
            }
            if !is_named[index] {
                renames.orphaned.entry(fingerprint(entry.pixels, entry.key())).or_insert(entry);
                renames
                    .orphaned_shapes
                    .entry((fingerprint(entry.shape, entry.key()), entry.reach()))
                    .or_insert(entry);
            }
        }
        Ok(renames)
    }

    /// Returns the entry that a picture had under another name, if it was renamed. `same_name`
    /// holds the entries under its current name.
    pub fn former_entry(
        &self,
        picture: &AnchoredPicture<'a>,
        same_name: &[Entry],
        store: &Store,
    ) -> Result<Option<&'a Entry>> {
        if self.stale.is_empty() || !same_name.iter().all(|entry| self.was_renamed(entry, picture))
        {
            return Ok(None);
        }
        let pixels = fingerprint(picture.pixels(), picture.key);
        let unmoved = self.stale.get(&(pixels, picture.reach()));
        let moved = if same_name.is_empty() { self.orphaned.get(&pixels) } else { None };
        if let Some(&entry) = unmoved.or(moved) {
            return Ok(Some(entry));
        }
        // Recolouring needs no `accept`, so the entry's colours may be outdated. Try the shape.
        let shape = fingerprint(picture.shape(store)?, picture.key);
        let entries = if picture.is_part_of_a_file() { &self.stale } else { &self.orphaned_shapes };
        Ok(entries.get(&(shape, picture.reach())).copied())
    }

    /// Whether an entry's art now has another name, as when a frame is inserted before it.
    /// `namesake` is the picture that has the entry's name now.
    pub fn was_renamed(&self, entry: &Entry, namesake: &AnchoredPicture) -> bool {
        entry.pixels != namesake.pixels()
            && (self.arrived_pixels.contains(&entry.pixels)
                || namesake.is_part_of_a_file()
                    && self.arrived_shapes.contains(&(entry.shape, entry.reach())))
    }
}
