//! The pipeline, from files in a folder to files in a folder.

mod animations;
#[cfg(feature = "aseprite")]
mod aseprite;
mod bad_files;
mod boards;
mod cache;
mod corpus;
mod detection;
mod exports;
mod fix;
mod folders;
mod init;
mod layers;
mod packing;
mod publishing;
mod report;
mod rules;
mod settings;
mod templates;
mod terrains;
mod text;
mod themes;
