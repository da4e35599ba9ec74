//! The pipeline, from files in a folder to files in a folder.

mod animations;
#[cfg(feature = "aseprite")]
mod aseprite;
#[cfg(feature = "aseprite")]
mod aseprite_metadata;
mod bad_files;
mod boards;
mod cache;
mod cells;
mod channels;
mod corpus;
mod detection;
mod exports;
mod facings;
mod fix;
mod folders;
mod game_terrains;
mod games;
mod guarded_games;
mod hides;
mod ids;
mod init;
mod layers;
mod lock;
mod map_faults;
mod maps;
mod moving_terrains;
mod packing;
mod page_copies;
mod pages;
mod pieces;
mod placement;
mod publishing;
mod regions;
mod remedies;
mod report;
mod rules;
mod seams;
mod set_evidence;
mod settings;
mod templates;
mod terrains;
mod text;
mod themes;
mod tile_checks;
