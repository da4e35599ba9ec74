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
// The stages have room for maps and copies whether or not anything makes them.
#![cfg_attr(not(all(feature = "maps", feature = "scaling")), allow(dead_code))]

// Each module imports only those above it, and `tests/pipeline/layers.rs` holds it to that. The
// blank lines keep rustfmt from sorting them.

// Plain values and arithmetic.
mod commands;
mod digest;
mod names;
mod paths;
mod progress;
mod tally;
mod wording;

mod error;
mod identifier;
mod picture;
mod stable;

mod base;
mod finding;
mod terrain;

// What the stages share.
mod config;

mod lock;
mod model;
mod store;
mod theme;

// The stages.
mod import;
mod resolve;

mod ids;

mod check;

mod bake;
mod pack;
mod render;

mod export;
mod publish;

// What runs them.
mod project;

mod pipeline;

mod build_script;
#[cfg(feature = "tools")]
pub mod tools;

pub use build_script::build;
pub use error::{Error, ErrorKind};
pub use finding::{Finding, Level, Report, Rule, Summary, Unaccepted};
pub use progress::{Progress, Stage};
pub use project::Project;
/// The runtime, whose `Cell`, `Offset` and `Size` are in this crate's types.
pub use tilekiln_runtime as runtime;
