//! Following a line of the lock to a picture that has another name now.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;
use tilekiln_core::digest::ShortDigest;
use tilekiln_core::error::Result;
use tilekiln_core::store::Store;
use tilekiln_model::lock::{Entry, Key, Lock};
use tilekiln_runtime::Offset;

use crate::acceptance::Anchored;

/// A digest of a picture's pixels or its shape, with the theme and the tile that it is for.
type Look<'a> = (ShortDigest, Option<&'a str>, Option<[u8; 2]>);

#[derive(Default)]
pub struct Renames<'a> {
    /// The lines that no longer fit the art of their names, by their looks and where those stood.
    vacated: HashMap<(Look<'a>, Offset), &'a Entry>,
    /// The lines whose names nothing has now, by their pixels.
    gone: HashMap<Look<'a>, &'a Entry>,
    /// The same lines, by their shapes and where those stood.
    gone_shapes: HashMap<(Look<'a>, Offset), &'a Entry>,
    /// The pixels that have come to a name since it was accepted, or to a new one.
    arrived_pixels: HashSet<ShortDigest>,
    /// The shapes that have, each with where it stands.
    arrived_shapes: HashSet<(ShortDigest, Offset)>,
}

fn look(digest: ShortDigest, key: Key) -> Look {
    (digest, key.theme, key.tile)
}

impl<'a> Renames<'a> {
    pub fn among(groups: &[Vec<Anchored>], lock: &'a Lock, store: &Store) -> Result<Self> {
        let lines = lock.entries();
        let (mut is_named, mut has_own_pixels) =
            (vec![false; lines.len()], vec![false; lines.len()]);
        let mut changed = Vec::new();
        for picture in groups.iter().flatten() {
            let mut is_changed = true;
            for place in lock.places_of(picture.key) {
                is_named[place] = true;
                has_own_pixels[place] = lines[place].pixels == picture.pixels();
                is_changed &= !has_own_pixels[place];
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
            let stands = (shape, picture.reach());
            let mut places = lock.places_of(picture.key);
            match places.find(|&place| (lines[place].shape, lines[place].reach()) == stands) {
                Some(place) => has_own_shape[place] = true,
                None => _ = renames.arrived_shapes.insert(stands),
            }
        }
        for (place, line) in lines.iter().enumerate() {
            if !has_own_pixels[place] {
                renames
                    .vacated
                    .entry((look(line.pixels, line.key()), line.reach()))
                    .or_insert(line);
            }
            if !has_own_shape[place] {
                renames.vacated.entry((look(line.shape, line.key()), line.reach())).or_insert(line);
            }
            if !is_named[place] {
                renames.gone.entry(look(line.pixels, line.key())).or_insert(line);
                renames
                    .gone_shapes
                    .entry((look(line.shape, line.key()), line.reach()))
                    .or_insert(line);
            }
        }
        Ok(renames)
    }

    /// The line that a picture had under another name. `own` are the lines that have its name now.
    pub fn former_line(
        &self,
        picture: &Anchored<'a>,
        own: &[Entry],
        store: &Store,
    ) -> Result<Option<&'a Entry>> {
        if self.vacated.is_empty() || !own.iter().all(|line| self.has_left(line, picture)) {
            return Ok(None);
        }
        let pixels = look(picture.pixels(), picture.key);
        let unmoved = self.vacated.get(&(pixels, picture.reach()));
        let moved = self.gone.get(&pixels).filter(|_| own.is_empty());
        if let Some(&line) = unmoved.or(moved) {
            return Ok(Some(line));
        }
        // Recolouring needs no `accept`, so the line may have older colours than the art had.
        let shape = look(picture.shape(store)?, picture.key);
        let lines = if picture.is_part_of_a_file() { &self.vacated } else { &self.gone_shapes };
        Ok(lines.get(&(shape, picture.reach())).copied())
    }

    /// Whether a line's art has gone on to another name, as when a frame is put in before it.
    pub fn has_left(&self, line: &Entry, namesake: &Anchored) -> bool {
        line.pixels != namesake.pixels()
            && (self.arrived_pixels.contains(&line.pixels)
                || namesake.is_part_of_a_file()
                    && self.arrived_shapes.contains(&(line.shape, line.reach())))
    }
}
