//! The pipeline, from files in a folder to files in a folder.

mod boards;
mod corpus;
mod detection;
mod fix;
mod init;
mod packing;
mod report;
mod rules;
mod settings;
mod templates;
mod terrains;
mod themes;
