//! What to draw first. There are three ways to find out, from the cheapest to the most general:
//!
//! | The scene | Use |
//! |---|---|
//! | Tiles that stay within their cells | [`Level::order`] |
//! | Those, and one moving platform the size of a tile | [`Level::order_with_platform`] |
//! | Any boxes, still or moving | [`Sorter`] |
//!
//! A [`Scene`](crate::Scene) orders its sprites itself, by the same rules as a [`Sorter`]. Both go
//! by boxes: the room that each sprite takes up on the map, in three dimensions.

// `overlaps` finds the boxes that overlap on the screen, and decides which of each pair is behind.
// Its answers are read out in two forms:
//
//     overlaps -> sorter     a list of all boxes in draw order, with their cycles
//              -> tracker    a depth for each box that changes only when it must, for a `Scene`
//
// `level` stands apart, because it compares no boxes.

mod graph;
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
