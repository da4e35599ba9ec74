//! The first three stages of the tilekiln pipeline. [`scan`](scan::scan) lists a project's files,
//! [`import()`] reads them into documents, and [`resolve()`] makes the catalog of those.
//!
//! This crate is internal, and may change in any release. Programs should depend on `tilekiln`.

// The stages have room for maps whether or not any can be read.
#![cfg_attr(not(feature = "maps"), allow(dead_code))]

pub mod documents;
pub mod formats;
mod ids;
mod import;
mod matcher;
mod resolve;
mod rules;
pub mod scan;

pub use ids::{Answer, IdLines, IdOptions, IdUse};
pub use import::{ArtFolder, Imported, import};
pub use resolve::{Resolved, StoredLock, resolve};
