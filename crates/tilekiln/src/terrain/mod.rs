//! From a terrain sheet to its tiles. The checks and the bake both read sheets through this.
//!
//! Every [`SheetLayout`] yields some drawn tiles. Twenty pieces are cut from those, one for each
//! [`Quarter`] in each state, and every tile that was not drawn is composed from four of them.

mod face;
mod layout;
mod mask;
mod prototypes;
mod sheet;
mod single;
mod tileset;

pub use face::Face;
pub use layout::SheetLayout;
pub use mask::{Quarter, QuarterState, TileMask};
pub use sheet::Sheet;
pub use tileset::Tileset;
