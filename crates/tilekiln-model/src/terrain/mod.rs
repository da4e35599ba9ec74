//! Turns a terrain's art into its tiles, for both the checks and the atlas pages. Each terrain has
//! two tilesets: 47 blob tiles, which lie on cells, and 16 dual-grid or "display" tiles, which lie
//! on the corners where four cells meet.
//!
//! Every [`SheetLayout`] yields some drawn tiles. Twenty pieces are cut from those, one for each
//! [`Quarter`] in each state (outer corner, two edges, inner corner and fill), and every tile that
//! was not drawn is composed from four of them. A [`PieceSet`] has separate tile images in place of
//! a sheet. Either way, [`Tiles`] seals the seams between the finished tiles.

mod face;
pub mod hexagon;
mod joins;
mod layout;
mod mask;
mod octant;
mod pieces;
mod prototypes;
mod seal;
mod sheet;
mod single;
mod slope_shape;
mod surface;
mod tiles;
mod tileset;
mod top_colours;
mod whole;

pub use face::Face;
pub use joins::Joins;
pub use layout::SheetLayout;
pub use mask::{Quarter, QuarterState, TileMask};
pub use octant::{Edge, Octant};
pub use pieces::{Backdrop, Filling, Fit, PieceCanvas, PieceId, PieceSet, PieceTileset};
pub use sheet::Sheet;
pub use slope_shape::{Misfit, Outline, SlopeArt};
pub use surface::{FLAT_PIXELS, Surface};
pub use tiles::Tiles;
pub use tileset::Tileset;
pub use top_colours::TopColours;
pub use whole::PieceChoice;
