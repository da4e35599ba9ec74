//! Compares each picture with its entry in the lock file, to tell whether it has moved since it was
//! accepted.
//!
//! The lock file records where each picture stood relative to its anchor when the user ran
//! `accept`. A drawing is the original picture of a sprite or a terrain's sheet, or a theme's
//! replacement for it.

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
use tilekiln_runtime::{CanvasPoint, CanvasRect, Offset};

use crate::renames::Renames;

/// A picture that gets one lock entry: a drawing, or one tile of a sheet's drawing.
pub struct AnchoredPicture<'a> {
    pub key: Key<'a>,
    pub drawing: &'a Drawing,
    /// The tile's region in the drawing, or `None` for a whole drawing.
    pub region: Option<Region>,
    pub art: Arc<Measurements>,
    /// The point of the canvas that is placed on the cell.
    pub anchor: CanvasPoint,
    /// The offset of the picture's base (the diamond it stands on) from where it belongs, if a base
    /// of the right size was found.
    pub misplacement: Option<Offset>,
}

/// The result of comparing a picture with the lock.
pub struct Comparison<'a> {
    pub picture: AnchoredPicture<'a>,
    /// The picture's lock entry, which has the old name if the picture was renamed.
    pub accepted: Option<&'a Entry>,
    /// How the picture has moved. `Redrawn` if it has no entry.
    pub motion: Motion,
}

/// Compares each picture with the lock. The results are grouped as the pictures are.
pub fn compare<'a>(
    groups: Vec<Vec<AnchoredPicture<'a>>>,
    lock: &'a Lock,
    store: &Store,
) -> Result<Vec<Vec<Comparison<'a>>>> {
    let renames = Renames::among(&groups, lock, store)?;
    let compare = |picture: AnchoredPicture<'a>| picture.compare(lock, &renames, store);
    groups.into_par_iter().map(|group| group.into_iter().map(compare).collect()).collect()
}

impl<'a> AnchoredPicture<'a> {
    /// The hash of the visible pixels.
    pub fn pixels(&self) -> ShortDigest {
        self.art.pixels.into()
    }

    /// Whether the picture is a cell or a frame of a larger file. The names of such parts shift
    /// along when another is inserted.
    pub fn is_part_of_a_file(&self) -> bool {
        self.drawing.origin.part.is_some()
    }

    /// The reference from which to load the picture's pixels.
    pub fn source(&self) -> Art {
        Art { region: self.region.or(self.drawing.art.region), ..self.drawing.art.clone() }
    }

    /// The hash of which pixels are visible, whatever their colours. The picture is decoded unless
    /// the hash is cached.
    pub fn shape(&self, store: &Store) -> Result<ShortDigest> {
        store.shape(&self.source(), &self.art)
    }

    /// Compares the picture with the entries under its current and former names, and keeps the best
    /// match.
    fn compare(
        self,
        lock: &'a Lock,
        renames: &Renames<'a>,
        store: &Store,
    ) -> Result<Comparison<'a>> {
        let same_name = &lock.entries()[lock.indices_of_key(self.key)];
        let former = renames.former_entry(&self, same_name, store)?;
        let mut candidates = Vec::new();
        for entry in same_name.iter().chain(former) {
            let motion = self.motion_from(entry, store)?;
            // An inserted cell takes over another cell's numbered name, which does not count as a
            // move.
            let is_of_other_art = entry.key() == self.key && renames.was_renamed(entry, &self);
            if self.is_part_of_a_file() && is_of_other_art && motion != Motion::InPlace {
                continue;
            }
            candidates.push((entry, motion));
        }
        // Prefer in place to moved, and moved to redrawn. Equal pixels break a tie.
        let nearest = candidates.into_iter().min_by_key(|&(entry, motion)| {
            (motion != Motion::InPlace, motion == Motion::Redrawn, entry.pixels != self.pixels())
        });
        Ok(Comparison {
            accepted: nearest.map(|(entry, _)| entry),
            motion: nearest.map_or(Motion::Redrawn, |(_, motion)| motion),
            picture: self,
        })
    }

    /// How the picture has moved since `entry` was recorded. If its shape has changed, the
    /// underside (the lowest opaque pixel of each column) decides.
    fn motion_from(&self, entry: &Entry, store: &Store) -> Result<Motion> {
        let shift = self.shift_from(entry);
        // `motion_to` gives `Moved` if one shift aligns most columns, `InPlace` if most are
        // unchanged, and otherwise `Redrawn`.
        let by_underside = || entry.underside().motion_to(&Underside::of(&self.art, self.anchor));
        let motion = if entry.pixels == self.pixels() {
            if shift == Offset::ZERO { Motion::InPlace } else { Motion::Moved(shift) }
        } else if entry.shape != self.shape(store)? {
            match by_underside() {
                Motion::InPlace => self.motion_off_canvas(entry),
                motion => motion,
            }
        } else if shift != Offset::ZERO {
            Motion::Moved(shift)
        } else {
            // A faint haze may keep its outline while the art in it moves.
            match by_underside() {
                Motion::Redrawn => Motion::InPlace,
                motion => motion,
            }
        };
        // Moving a base that was accepted off the grid onto the grid is a fix, not a fault.
        let is_fixed = self.misplacement == Some(Offset::ZERO)
            && entry.off_grid.is_some_and(|offset| motion == Motion::Moved(-offset));
        Ok(if is_fixed { Motion::InPlace } else { motion })
    }

    /// Looks for a move that has pushed part of the art off its canvas, and left its underside as it
    /// was. That happens to art with a level underside, such as a square tile. The sign of it is that
    /// the art has drawn back on one side, and reached the canvas's edge on the other.
    fn motion_off_canvas(&self, entry: &Entry) -> Motion {
        let (was, now, canvas) = (entry.bounds(), self.art.ink, self.art.canvas);
        let Some(level) = entry.level_underside() else { return Motion::InPlace };
        if (entry.canvas, entry.anchor) != (canvas, self.anchor) {
            return Motion::InPlace;
        }
        let mut offset = Offset::ZERO;
        if was.right() == canvas.width {
            offset.x += (now.origin.x - was.origin.x).max(0);
        }
        if was.origin.x == 0 {
            offset.x -= (was.right() - now.right()).max(0);
        }
        if level == canvas.height {
            offset.y = (now.origin.y - was.origin.y).max(0);
        }
        // Erasing a strip of the art would look the same, but hardly anyone does that to a whole tile.
        let was_whole_tile = was == CanvasRect::of_size(canvas) && entry.has_straight_underside();
        match offset {
            Offset::ZERO => Motion::InPlace,
            _ if was_whole_tile
                && now == was.intersection(CanvasRect::new(was.origin + offset, was.size)) =>
            {
                Motion::Moved(offset)
            }
            _ => Motion::Redrawn,
        }
    }

    /// How far the bounding box has moved relative to the anchor.
    fn shift_from(&self, entry: &Entry) -> Offset {
        if self.art.is_blank() { Offset::ZERO } else { self.reach() - entry.reach() }
    }

    /// The offset from the anchor to the top left of the visible pixels.
    pub fn reach(&self) -> Offset {
        self.art.ink.origin - self.anchor
    }
}

/// A drawing, or one tile of it, that has moved since it was accepted.
#[derive(Clone, Copy)]
pub struct Move<'a> {
    pub picture: &'a AnchoredPicture<'a>,
    pub accepted: &'a Entry,
    pub offset: Offset,
    /// The tile's column and row. `None` if the whole drawing has moved by the same offset.
    pub tile: Option<[u8; 2]>,
}

impl<'a> Move<'a> {
    /// Collects the moves from one drawing's comparisons. A sheet whose drawn tiles have all moved
    /// alike counts as one move.
    pub fn all_among(comparisons: &'a [Comparison<'a>]) -> Vec<Self> {
        let mut moves = Vec::new();
        for Comparison { picture, accepted, motion } in comparisons {
            if let (Motion::Moved(offset), Some(accepted)) = (*motion, *accepted) {
                moves.push(Self { picture, accepted, offset, tile: picture.key.tile });
            }
        }
        let Some(&first) = moves.first() else { return moves };
        let mut drawn = comparisons.iter().filter(|tile| !tile.picture.art.is_blank());
        if drawn.all(|tile| tile.motion == Motion::Moved(first.offset)) {
            vec![Self { tile: None, ..first }]
        } else {
            moves
        }
    }

    /// Whether the move has pushed part of the art off the canvas. Always `false` if the canvas's
    /// size or the anchor has changed too.
    pub fn has_clipped(self) -> bool {
        let (accepted, picture) = (self.accepted, self.picture);
        let (whole, was) = (CanvasRect::of_size(accepted.canvas), accepted.bounds());
        (accepted.canvas, accepted.anchor) == (picture.art.canvas, picture.anchor)
            && whole.union(CanvasRect::new(was.origin + self.offset, was.size)) != whole
    }

    /// Whether only the anchor has moved, through the settings or a pivot, on an unchanged canvas.
    pub fn is_anchor_change(self) -> bool {
        self.accepted.canvas == self.picture.art.canvas
            && self.accepted.anchor - self.picture.anchor == self.offset
    }
}
