//! The diagnostics for problems that are found while files are read and resolved, one file per
//! rule.
//!
//! The code that finds a problem calls a function here for the message, and then sets the
//! diagnostic's location. The rules' documentation is in `tilekiln-core`, beside the list of rules.

pub mod ambiguous_pivot;
pub mod broken_reference;
pub mod channel_size;
pub mod colour_space;
pub mod frame_times;
pub mod id_collision;
pub mod id_in_doubt;
pub mod id_unaccepted;
pub mod incomplete_set;
pub mod map_feature_ignored;
#[cfg(feature = "maps")]
pub mod map_grid;
pub mod map_id_unaccepted;
pub mod missing_tile;
pub mod name_collision;
pub mod piece_missing;
pub mod sheet_feature_ignored;
pub mod slice_size;
pub mod sprite_too_large;
pub mod terrain_size;
pub mod theme_geometry;
pub mod theme_orphan;
pub mod tileset_mismatch;
pub mod unreadable_image;
pub mod unreadable_map;
pub mod unreadable_regions;
pub mod unsupported_format;
pub mod unsupported_map;
pub mod unused_key;
pub mod unused_match;
