//! The first three stages of the tilekiln pipeline. [`scan`](scan::scan) lists a project's files,
//! [`import()`] parses them into documents, and [`resolve()`] turns the documents into the catalog,
//! which describes all of the project's art and maps.
//!
//! This crate is internal, and may change in any release. Programs should depend on `tilekiln`.

// Some code that only maps need is compiled even without the `maps` feature.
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
