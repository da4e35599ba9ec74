//! Checks that a terrain's tiles fit their slots, by comparing their edges. A slot is the
//! arrangement of neighbours that a tile is drawn for.
//!
//! Nothing is known of what a road or a coast looks like. But a tile may lie beside any other that
//! has the matching edge, so all tiles with one kind of [`Edge`](tilekiln_model::terrain::Edge)
//! must look alike along it. Each tile is compared with the others of its tileset, by octant (half
//! of a side). A tile is "sound" until a flaw is found in it.

mod colours;
mod outline;

use serde::{Deserialize, Serialize};
use tilekiln_core::picture::Picture;
use tilekiln_model::terrain::{Face, Octant, Surface, TileMask};
use tilekiln_runtime::{Direction, Offset, Tiling};

use colours::Colours;
use outline::Outlines;

/// Past this many flaws, too little of a tileset is sound to judge the rest by.
const MAX_FLAWS: usize = 12;

/// A terrain's tiles, all on the same canvas, each with its slot.
pub struct DrawnSet<'a> {
    pub tiles: Vec<(TileMask, &'a Picture)>,
    /// Every slot of this kind of tileset, whether it is drawn or not.
    pub slots: Vec<TileMask>,
    /// Where a tile's top face lies on the canvas, before the terrain's height is measured.
    pub face: Face,
    /// Whether the tiles show the terrain beneath, so that their open edges (which the terrain does
    /// not cross) must meet too.
    pub is_opaque: bool,
}

/// A fault in one tile. Tiles are identified by their index in [`DrawnSet::tiles`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Flaw {
    pub tile: usize,
    pub kind: FlawKind,
    /// A sound tile to show beside the flawed one, and the side where the flaw shows most. Its slot
    /// fits there if any sound tile's does. `None` if no tile is sound.
    pub beside: Option<(usize, Direction)>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum FlawKind {
    Blank,
    /// The tile's outline matches the others', but is shifted by this offset.
    Moved(Offset),
    /// The tile's edges match the slot with this [`TileMask::index`].
    WrongSlot(usize),
    /// One of the tile's edges looks like no other edge of its kind.
    Mismatch,
}

/// A flaw, and the side on which it shows most.
#[derive(Clone, Copy)]
struct Suspect {
    tile: usize,
    kind: FlawKind,
    side: Direction,
}

/// Finds up to `MAX_FLAWS` flawed tiles in a tileset: the blank ones, and then one tile or swapped
/// pair at a time. The worst is found first and left out of later comparisons, so that it does not
/// make sound tiles look wrong.
pub fn flaws(set: &DrawnSet) -> Vec<Flaw> {
    let is_blank = |&tile: &usize| set.tiles[tile].1.ink().bounds().is_empty();
    let (blank, mut sound): (Vec<_>, Vec<_>) = (0..set.tiles.len()).partition(is_blank);
    // The dual-grid tile with terrain in no corner may be blank, unless the ground is painted.
    let blank =
        blank.into_iter().filter(|&tile| set.tiles[tile].0 != TileMask::dual(0) || set.is_opaque);
    let mut found = Vec::from_iter(blank.map(|tile| Suspect {
        tile,
        kind: FlawKind::Blank,
        side: Direction::East,
    }));

    // Measures the heights of the terrain's top and underside from the pixels.
    let surface = Surface::of(&set.tiles, &set.face);
    // Outlines are compared only on an isometric grid.
    let outlines = set.face.grid.shows_sides().then(|| Outlines::new(set, surface));
    let colours = Colours::new(set, surface);
    while found.len() < MAX_FLAWS {
        let distances = colours.among(&sound);
        let worst = if let Some(pair) = colours.swapped(&distances, &sound) {
            Vec::from(pair)
        } else {
            let moved = outlines.as_ref().and_then(|outlines| outlines.moved(&sound));
            let suspect = moved
                .or_else(|| colours.misplaced(&distances, &sound))
                .or_else(|| colours.mismatch(&sound));
            Vec::from_iter(suspect)
        };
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
    found.into_iter().take(MAX_FLAWS).map(flaw).collect()
}

impl DrawnSet<'_> {
    /// Whether the neighbouring tile's art runs up to this half of the tile's edge.
    fn must_meet(&self, tile: usize, octant: Octant) -> bool {
        self.is_opaque || octant.edge(self.tiles[tile].0).is_crossed
    }

    /// Whether these are tall dual-grid tiles (each on the corner where four cells meet), whose
    /// empty corners show the cliffs, or vertical sides, of the other corners.
    fn shows_cliffs(&self, surface: Surface) -> bool {
        !self.is_opaque && self.slots[0].tiling() == Tiling::Dual && surface.sides() > 0
    }

    /// The other `sound` tiles that have the same kind of edge as `tile` in this octant.
    fn alike(&self, tile: usize, octant: Octant, sound: &[usize]) -> impl Iterator<Item = usize> {
        let edge = octant.edge(self.tiles[tile].0);
        sound
            .iter()
            .copied()
            .filter(move |&other| other != tile && octant.edge(self.tiles[other].0) == edge)
    }

    /// Picks a sound tile to show on `side` of `tile`: one whose slot fits there, or else the
    /// first.
    fn neighbour(
        &self,
        tile: usize,
        side: Direction,
        sound: &[usize],
    ) -> Option<(usize, Direction)> {
        let fits = |&other: &usize| {
            let mut halves = Octant::ALL.into_iter().filter(|octant| octant.side() == side);
            halves.all(|half| {
                // `across` is the neighbour's octant on the same half edge.
                half.edge(self.tiles[tile].0) == half.across().edge(self.tiles[other].0)
            })
        };
        sound.iter().copied().find(fits).or(sound.first().copied()).map(|other| (other, side))
    }
}
