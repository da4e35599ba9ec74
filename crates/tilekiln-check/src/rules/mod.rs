//! The rules that check the finished catalog (all imported art and maps), one in each file.
//!
//! A rule is a function named `check`, from the [`CheckContext`] to its diagnostics. Severity
//! levels and waivers are applied afterwards. The list of all rules, and their texts for users, are
//! in `tilekiln-core`.

mod anchor_off_art;
mod anchor_off_centre;
pub mod art_moved;
mod art_unaccepted;
mod axis_off_anchor;
pub mod base_missing;
mod base_off_grid;
pub mod base_overhang;
mod base_suspect;
mod block_height_mismatch;
mod canvas_off_grid;
mod edge_mismatch;
mod faint_pixels;
mod footprint_overlap;
mod frame_jump;
mod ground_gap;
mod name_collision;
mod occlusion_over_cap;
mod odd_width;
mod piece_blank;
mod piece_in_wrong_slot;
mod piece_missing;
mod piece_off_base;
mod slice_size;
mod slope_mismatch;
mod sprite_too_large;
mod terrain_seam;
mod theme_geometry;
mod unused_token;

use tilekiln_core::diagnostic::Diagnostic;

use crate::CheckContext;

pub type Check = fn(&CheckContext) -> Vec<Diagnostic>;

/// Makes [`CHECKS`] from the list of rules.
macro_rules! define_checks {
    ($($variant:ident $name:literal $level:ident $rank:literal $file:ident $crates:tt,)*) => {
        /// Each rule's `check` function, or `None` for a rule that only other crates report.
        pub const CHECKS: &[Option<Check>] = &[$(define_checks!($crates $file)),*];
    };
    ([check $($other_crate:ident)*] $file:ident) => { Some($file::check) };
    ([$($other_crate:ident)*] $file:ident) => { None };
}

tilekiln_core::for_each_rule!(define_checks);
