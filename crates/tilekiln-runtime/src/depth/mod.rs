//! What to draw first. There are three ways to find out, from the cheapest to the most general:
//!
//! | The scene | Use |
//! |---|---|
//! | Tiles that stay within their cells | [`Level::order`] |
//! | Those, and one moving platform the size of a tile | [`Level::order_with_platform`] |
//! | Any boxes, still or moving | [`Sorter`] |
//!
//! A box is the room that a sprite takes up on the map, in three dimensions. A
//! [`Scene`](crate::Scene), which holds the ground and the sprites that a game has placed, orders
//! their boxes itself, by the same rules as a [`Sorter`].

// `overlaps` finds the boxes that overlap on the screen, and decides which of each pair is behind.
// Its answers are read out in two forms:
//
//     overlaps -> sorter     a list of all boxes in draw order, with their cycles
//              -> tracker    a depth for each box that changes only when it must, for a `Scene`
//
// A cycle is a ring of boxes that each cover the next, and a depth is a number to sort by. The
// module `level`, which orders a game level's tiles by cell and storey, stands apart, because it
// compares no boxes.

mod graph;
pub(crate) mod hill;
mod level;
mod overlaps;
mod silhouette;
mod sorter;
mod topological;
pub(crate) mod tracker;
pub(crate) mod value;
mod volume;

pub use level::{Level, Slot, Sweep, Turn};
pub use sorter::{Order, Piece, Sorter};
pub use volume::Volume;
