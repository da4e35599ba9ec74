//! Each picture, held against the line that the lock has for it.

use std::sync::Arc;

use rayon::prelude::*;
use tilekiln_core::art::Art;
use tilekiln_core::digest::ShortDigest;
use tilekiln_core::error::Result;
use tilekiln_core::picture::{Measurements, Region};
use tilekiln_core::store::Store;
use tilekiln_model::base::{Motion, Underside};
use tilekiln_model::catalog::Drawing;
use tilekiln_model::lock::{Entry, Key, Lock};
use tilekiln_runtime::{CanvasPoint, CanvasRect, Offset, Size};

use crate::renames::Renames;

/// What the lock has a line for: a drawing, or one tile of it.
pub struct Anchored<'a> {
    pub key: Key<'a>,
    pub drawing: &'a Drawing,
    /// Where the tile is in the drawing.
    pub region: Option<Region>,
    pub art: Arc<Measurements>,
    pub anchor: CanvasPoint,
    /// How far its base is from its place, if it has a whole one.
    pub misplacement: Option<Offset>,
}

pub struct Comparison<'a> {
    pub picture: Anchored<'a>,
    /// Its line, which has another name if it was renamed.
    pub accepted: Option<&'a Entry>,
    /// `Redrawn` for one that has no line.
    pub motion: Motion,
}

/// A comparison for each picture, in the same groups.
pub fn compare<'a>(
    groups: Vec<Vec<Anchored<'a>>>,
    lock: &'a Lock,
    store: &Store,
) -> Result<Vec<Vec<Comparison<'a>>>> {
    let renames = Renames::among(&groups, lock, store)?;
    let compare = |picture: Anchored<'a>| picture.compare(lock, &renames, store);
    groups.into_par_iter().map(|group| group.into_iter().map(compare).collect()).collect()
}

impl<'a> Anchored<'a> {
    pub fn pixels(&self) -> ShortDigest {
        self.art.pixels.into()
    }

    /// The names of cells and frames pass from one to the next when another is put in.
    pub fn is_part_of_a_file(&self) -> bool {
        self.drawing.origin.part.is_some()
    }

    pub fn source(&self) -> Art {
        Art { region: self.region.or(self.drawing.art.region), ..self.drawing.art.clone() }
    }

    pub fn shape(&self, store: &Store) -> Result<ShortDigest> {
        store.shape(&self.source(), &self.art)
    }

    fn compare(
        self,
        lock: &'a Lock,
        renames: &Renames<'a>,
        store: &Store,
    ) -> Result<Comparison<'a>> {
        let own = &lock.entries()[lock.places_of(self.key)];
        let former = renames.former_line(&self, own, store)?;
        let lines = own.iter().chain(former);
        let judged = lines.map(|entry| Ok((entry, self.motion_from(entry, store)?)));
        let likeness = |&(entry, motion): &(&Entry, Motion)| {
            (motion != Motion::InPlace, motion == Motion::Redrawn, entry.pixels != self.pixels())
        };
        let mut judged = judged.collect::<Result<Vec<_>>>()?;
        // A new cell has not moved from where the cell stood that had its number.
        judged.retain(|&(entry, motion)| {
            let is_of_other_art = entry.key() == self.key && renames.has_left(entry, &self);
            !(self.is_part_of_a_file() && is_of_other_art && motion != Motion::InPlace)
        });
        let nearest = judged.into_iter().min_by_key(likeness);
        Ok(Comparison {
            accepted: nearest.map(|(entry, _)| entry),
            motion: nearest.map_or(Motion::Redrawn, |(_, motion)| motion),
            picture: self,
        })
    }

    fn motion_from(&self, entry: &Entry, store: &Store) -> Result<Motion> {
        let shift = self.shift_from(entry);
        let by_underside = || entry.underside().motion_to(&Underside::of(&self.art, self.anchor));
        let motion = if entry.pixels == self.pixels() {
            if shift == Offset::ZERO { Motion::InPlace } else { Motion::Moved(shift) }
        } else if entry.shape != self.shape(store)? {
            by_underside()
        } else if shift != Offset::ZERO {
            Motion::Moved(shift)
        } else {
            // A faint haze may keep its outline while the art in it moves.
            match by_underside() {
                Motion::Redrawn => Motion::InPlace,
                motion => motion,
            }
        };
        let is_mended = self.misplacement == Some(Offset::ZERO)
            && entry.off_grid.is_some_and(|offset| motion == Motion::Moved(-offset));
        Ok(if is_mended { Motion::InPlace } else { motion })
    }

    /// How far the box around its pixels has moved against its anchor.
    fn shift_from(&self, entry: &Entry) -> Offset {
        if self.art.is_blank() { Offset::ZERO } else { self.reach() - entry.reach() }
    }

    /// From its anchor to the top left of its visible pixels.
    pub fn reach(&self) -> Offset {
        self.art.ink.origin - self.anchor
    }
}

/// A drawing, or one tile of it, that has moved since it was accepted.
#[derive(Clone, Copy)]
pub struct Move<'a> {
    pub picture: &'a Anchored<'a>,
    pub accepted: &'a Entry,
    pub offset: Offset,
    /// The tile's column and row, unless all of its sheet has moved alike.
    pub tile: Option<[u8; 2]>,
}

impl<'a> Move<'a> {
    /// `comparisons` are those of one drawing.
    pub fn all_among(comparisons: &'a [Comparison<'a>]) -> Vec<Self> {
        let as_move = |Comparison { picture, accepted, motion }: &'a Comparison| {
            let Motion::Moved(offset) = *motion else { return None };
            Some(Self { picture, accepted: (*accepted)?, offset, tile: picture.key.tile })
        };
        let moves = Vec::from_iter(comparisons.iter().filter_map(as_move));
        let Some(&first) = moves.first() else { return moves };
        let mut drawn = comparisons.iter().filter(|one| !one.picture.art.is_blank());
        match drawn.all(|one| one.motion == Motion::Moved(first.offset)) {
            true => vec![Self { tile: None, ..first }],
            false => moves,
        }
    }

    /// Whether it has taken part of the art off the canvas.
    pub fn has_clipped(self) -> bool {
        let (Entry { canvas, art, underside, .. }, picture) = (self.accepted, self.picture);
        let size = Size::new(
            underside.0.len() as i32,
            underside.0.iter().max().map_or(0, |&rows| rows.into()),
        );
        let whole = CanvasRect::of_size(*canvas);
        (*canvas, self.accepted.anchor) == (picture.art.canvas, picture.anchor)
            && whole.union(CanvasRect::new(*art + self.offset, size)) != whole
    }

    /// Whether the canvas is as it was, and the settings or a pivot put the anchor elsewhere.
    pub fn is_of_anchor(self) -> bool {
        self.accepted.canvas == self.picture.art.canvas
            && self.accepted.anchor - self.picture.anchor == self.offset
    }
}
