//! A file for each rule. The text beside it is its documentation, here and for users.

pub mod anchor_off_centre;
pub mod base_missing;
pub mod base_off_grid;
pub mod base_overhang;
pub mod base_suspect;
pub mod block_height_mismatch;
pub mod canvas_off_grid;
pub mod name_collision;
pub mod occlusion_over_cap;
pub mod odd_width;
pub mod slice_size;
pub mod sprite_too_large;
pub mod terrain_seam;
pub mod terrain_size;
pub mod theme_geometry;
pub mod theme_orphan;
pub mod unreadable_image;
pub mod unsupported_format;
pub mod unused_match;

use super::Survey;
use crate::Finding;

/// The rules that judge one drawing against its base.
pub const OF_BASES: &[fn(&Survey) -> Option<Finding>] = &[
    base_off_grid::check,
    base_missing::check,
    canvas_off_grid::check,
    anchor_off_centre::check,
    base_suspect::check,
    base_overhang::check,
    block_height_mismatch::check,
    odd_width::check,
];
