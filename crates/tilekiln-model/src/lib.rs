//! The data model of a tilekiln project: its settings, its lock file, the catalog of its art, and
//! the geometry of terrains and of bases (the part of a sprite that stands on the grid).
//!
//! This crate is internal, and may change in any release. Programs should depend on `tilekiln`.

pub mod base;
pub mod catalog;
pub mod commands;
pub mod config;
pub mod identifier;
pub mod ids;
pub mod lock;
pub mod stable;
pub mod terrain;
