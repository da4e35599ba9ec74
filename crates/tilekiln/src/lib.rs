//! An asset pipeline for isometric and tile games. It checks sprites from their pixels, bakes
//! tilesets for every theme, and writes atlases and a manifest.
//!
//! A game's `build.rs` is one call:
//!
//! ```no_run
//! tilekiln::build();
//! ```
//!
//! Other programs run the same pipeline through a [`Project`], and get its findings back as data.

#![warn(missing_docs)]

// The stages, in order.
mod config;

mod scan;

mod load;

mod check;

mod theme;

mod bake;

mod pack;

mod export;

mod publish;

// What runs them.
mod build_script;
mod pipeline;
mod project;
#[cfg(feature = "tools")]
pub mod tools;

// What they share.
mod cache;
mod digest;
mod error;
mod finding;
mod identifier;
mod paths;
mod picture;
mod progress;
mod stance;
mod terrain;
mod wording;

pub use build_script::build;
pub use error::Error;
pub use finding::{Finding, Level, Report, Rule, Summary};
pub use progress::{Progress, Stage};
pub use project::Project;
/// The runtime, whose `Cell`, `Offset` and `Size` are in this crate's types.
pub use tilekiln_runtime as runtime;
