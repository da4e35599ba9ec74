//! Three stages of the tilekiln pipeline. [`bake`] measures every sprite and tile in every theme,
//! [`pack`] gives each a place on a page, and [`render`] draws the pages and other pictures.
//!
//! This crate is internal, and may change in any release. Programs should depend on `tilekiln`.

pub mod bake;
pub mod pack;
pub mod render;
pub mod theme;
