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

mod build_script;
mod pipeline;
mod project;
mod publish;
#[cfg(feature = "tools")]
pub mod tools;

pub use build_script::build;
pub use project::Project;
/// ```
/// use std::error::Error as _;
///
/// let mut project = tilekiln::Project::new(".");
/// project.config = Some("no-such-settings.toml".into());
///
/// let error = project.check().unwrap_err();
/// assert_eq!(error.kind(), tilekiln::ErrorKind::Io);
/// assert!(error.source().is_some_and(|source| source.is::<std::io::Error>()));
/// ```
pub use tilekiln_core::error::Error;
pub use tilekiln_core::error::ErrorKind;
pub use tilekiln_core::finding::{Finding, Level, Report, Rule, Summary, Unaccepted};
pub use tilekiln_core::progress::{Progress, Stage};
/// The runtime crate. This crate's types use its `Cell`, `Offset` and `Size`.
pub use tilekiln_runtime as runtime;
