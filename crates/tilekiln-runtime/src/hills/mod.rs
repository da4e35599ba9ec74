//! The geometry of hills: the heights of a cell's corners, the lines of sight that meet them, and
//! the sprites that draw slopes and cliffs.
//!
//! Hills exist only on a grid that [shows sides](crate::Grid::shows_sides), so a cell is a diamond
//! here. Its north-west corner is its top tip, and the others follow clockwise.

mod cliff;
mod cutout;
mod heights;
mod sight;
mod slope;

pub(crate) use cliff::{CliffArt, FrontEdge};
pub(crate) use cutout::Cutout;
pub use heights::{HeightError, Heights};
pub(crate) use sight::{Sight, can_hide};
