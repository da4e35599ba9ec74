//! Types that all stages of the tilekiln pipeline share: pictures, hashes, caches and diagnostics.
//!
//! This crate is internal, and may change in any release. Programs should depend on `tilekiln`.

pub mod art;
pub mod diagnostic;
pub mod digest;
pub mod error;
pub mod finding;
pub mod names;
pub mod origin;
pub mod paths;
pub mod picture;
pub mod progress;
pub mod sightline;
pub mod store;
pub mod tally;
pub mod wording;
