//! The two HTML pages that the tilekiln pipeline writes: the report of its findings, and the
//! preview.
//!
//! The pages' scripts, styles and markup are in `pages/`. The Rust code supplies their data.
//!
//! This crate is internal, and may change in any release. Programs should depend on `tilekiln`.

mod page;
pub mod preview;
pub mod report;

pub use page::data_script;
