//! What to draw first. There are three sorters, from the cheapest to the most general:
//!
//! | The scene | Use |
//! |---|---|
//! | Tiles that stay within their cells | [`Level::order`] |
//! | Those, and one moving platform the size of a tile | [`Level::order_with_platform`] |
//! | Any boxes, still or moving | [`Sorter`] |

mod buckets;
mod graph;
mod level;
pub(crate) mod silhouette;
mod sorter;
mod volume;
mod walk;

pub use level::{Level, Slot, Sweep, Turn};
pub use sorter::{Order, Piece, Sorter};
pub use volume::Volume;
