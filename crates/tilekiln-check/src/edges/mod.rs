//! Whether a terrain's tiles are what their slots say, by comparing their edges.
//!
//! Nothing is known of what a road or a coast looks like. But any tile may come to lie beside any
//! other that has the matching edge, so all tiles with one kind of [`Edge`](tilekiln_model::terrain::Edge)
//! must look alike along it. Each tile is held against the others of its own set.

mod colours;
mod outline;

use serde::{Deserialize, Serialize};
use tilekiln_core::picture::Picture;
use tilekiln_model::terrain::{Face, Octant, Surface, TileMask};
use tilekiln_runtime::{Direction, Offset, Tiling};

use colours::Colours;
use outline::Outlines;

/// Past this many flaws, too little of a set is sound to judge the rest by.
const MOST_FLAWS: usize = 12;

/// Tiles on one canvas, each with its slot.
pub struct DrawnSet<'a> {
    pub tiles: Vec<(TileMask, &'a Picture)>,
    /// Every slot that such a set has.
    pub slots: Vec<TileMask>,
    pub face: Face,
    /// Whether the tiles show the terrain beneath, so that their open edges must meet too.
    pub is_opaque: bool,
}

/// What is wrong with one tile. Tiles are given by their place in their set.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Flaw {
    pub tile: usize,
    pub kind: FlawKind,
    /// A sound tile that should fit beside it, and the side where it does not.
    pub beside: Option<(usize, Direction)>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum FlawKind {
    Blank,
    /// Its outline is that of the others, moved this far.
    Moved(Offset),
    /// Its edges are those of the slot with this [`TileMask::index`].
    WrongSlot(usize),
    /// An edge is like no other.
    Mismatch,
}

/// A flaw, and the side on which it shows most.
#[derive(Clone, Copy)]
struct Suspect {
    tile: usize,
    kind: FlawKind,
    side: Direction,
}

/// The worst flaw is taken first, and its tile is then left out, so that it casts no blame on
/// sound ones.
pub fn flaws(set: &DrawnSet) -> Vec<Flaw> {
    let is_blank = |&tile: &usize| set.tiles[tile].1.ink().bounds().is_empty();
    let (blank, mut sound): (Vec<_>, Vec<_>) = (0..set.tiles.len()).partition(is_blank);
    let blank =
        blank.into_iter().filter(|&tile| set.tiles[tile].0 != TileMask::dual(0) || set.is_opaque);
    let mut found = Vec::from_iter(blank.map(|tile| Suspect {
        tile,
        kind: FlawKind::Blank,
        side: Direction::East,
    }));

    let surface = Surface::of(&set.tiles, &set.face);
    let outlines = set.face.grid.shows_sides().then(|| Outlines::new(set, surface));
    let colours = Colours::new(set, surface);
    while found.len() < MOST_FLAWS {
        let distances = colours.among(&sound);
        let alone = || {
            (outlines.as_ref().and_then(|outlines| outlines.moved(&sound)))
                .or_else(|| colours.misplaced(&distances, &sound))
                .or_else(|| colours.mismatch(&sound))
        };
        let worst =
            colours.swapped(&distances, &sound).map_or_else(|| Vec::from_iter(alone()), Vec::from);
        if worst.is_empty() {
            break;
        }
        sound.retain(|&tile| worst.iter().all(|suspect| suspect.tile != tile));
        found.extend(worst);
    }
    let flaw = |Suspect { tile, kind, side }| Flaw {
        tile,
        kind,
        beside: set.neighbour(tile, side, &sound),
    };
    found.into_iter().take(MOST_FLAWS).map(flaw).collect()
}

impl DrawnSet<'_> {
    /// Whether something is drawn up to this edge of a tile from the other side.
    fn must_meet(&self, tile: usize, octant: Octant) -> bool {
        self.is_opaque || octant.edge(self.tiles[tile].0).is_crossed
    }

    /// Whether these are tall display tiles, whose empty corners show the cliffs of the others.
    fn shows_cliffs(&self, surface: Surface) -> bool {
        !self.is_opaque && self.slots[0].tiling() == Tiling::Dual && surface.sides() > 0
    }

    /// The other `sound` tiles that have the same edge there.
    fn alike(&self, tile: usize, octant: Octant, sound: &[usize]) -> impl Iterator<Item = usize> {
        let edge = octant.edge(self.tiles[tile].0);
        sound
            .iter()
            .copied()
            .filter(move |&other| other != tile && octant.edge(self.tiles[other].0) == edge)
    }

    fn neighbour(
        &self,
        tile: usize,
        side: Direction,
        sound: &[usize],
    ) -> Option<(usize, Direction)> {
        let fits = |&other: &usize| {
            let mut halves = Octant::ALL.into_iter().filter(|octant| octant.side() == side);
            halves.all(|half| {
                half.edge(self.tiles[tile].0) == half.across().edge(self.tiles[other].0)
            })
        };
        sound.iter().copied().find(fits).or(sound.first().copied()).map(|other| (other, side))
    }
}
