//! The pipeline, from files in a folder to files in a folder.

mod boards;
mod corpus;
mod packing;
mod rules;
mod settings;
mod terrains;
mod themes;
