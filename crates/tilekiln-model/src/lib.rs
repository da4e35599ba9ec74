//! What a tilekiln project is: its settings, its lock, and the catalog that its files add up to,
//! with the geometry of bases and terrains that describes them.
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
