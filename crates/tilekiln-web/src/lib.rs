//! tilekiln's HTML pages: the report of its findings, the preview, and the editor that holds both.
//!
//! The pages' scripts, styles and markup are in `pages/`. The Rust code supplies their data.
//!
//! This crate is internal, and may change in any release. Programs should depend on `tilekiln`.

#[cfg(feature = "editor")]
pub mod editor;
mod page;
pub mod preview;
pub mod report;

pub use page::data_script;
