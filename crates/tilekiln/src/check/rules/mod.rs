//! A file for each rule. The text beside it is its documentation, here and for users.
//! The rules for maps and ids have only that text: their faults come already stated.

mod ambiguous_pivot;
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
mod broken_reference;
mod canvas_off_grid;
mod channel_size;
mod colour_space;
mod edge_mismatch;
mod export_refused;
mod faint_pixels;
mod frame_jump;
mod frame_times;
mod incomplete_set;
mod name_collision;
mod occlusion_over_cap;
mod odd_width;
mod piece_blank;
mod piece_in_wrong_slot;
mod piece_missing;
mod piece_off_base;
mod reserved_name;
mod slice_size;
pub mod sprite_too_large;
mod terrain_seam;
mod terrain_size;
mod theme_geometry;
mod theme_orphan;
mod unreadable_image;
mod unreadable_regions;
mod unsupported_format;
mod unused_key;
mod unused_match;
mod unused_token;

use super::Evidence;
use super::violation::{Complaint, Violation};
use crate::finding::Rule;

/// The shape of every rule. It knows nothing of levels, or of what is waived.
pub type Check = for<'a> fn(&'a Evidence) -> Vec<Violation<'a>>;

/// In the order in which one file's findings are listed.
pub const ALL: [(Rule, Check); Rule::ALL.len()] = [
    (Rule::BaseOffGrid, base_off_grid::check),
    (Rule::ArtMoved, art_moved::check),
    (Rule::BaseMissing, base_missing::check),
    (Rule::CanvasOffGrid, canvas_off_grid::check),
    (Rule::AnchorOffCentre, anchor_off_centre::check),
    (Rule::AnchorOffArt, anchor_off_art::check),
    (Rule::AxisOffAnchor, axis_off_anchor::check),
    (Rule::FrameJump, frame_jump::check),
    (Rule::BaseSuspect, base_suspect::check),
    (Rule::BaseOverhang, base_overhang::check),
    (Rule::BlockHeightMismatch, block_height_mismatch::check),
    (Rule::OddWidth, odd_width::check),
    (Rule::TerrainSize, terrain_size::check),
    (Rule::TerrainSeam, terrain_seam::check),
    (Rule::PieceMissing, piece_missing::check),
    (Rule::PieceBlank, piece_blank::check),
    (Rule::PieceOffBase, piece_off_base::check),
    (Rule::PieceInWrongSlot, piece_in_wrong_slot::check),
    (Rule::EdgeMismatch, edge_mismatch::check),
    (Rule::SliceSize, slice_size::check),
    (Rule::SpriteTooLarge, sprite_too_large::check),
    (Rule::FaintPixels, faint_pixels::check),
    (Rule::ChannelSize, channel_size::check),
    (Rule::ThemeGeometry, theme_geometry::check),
    (Rule::NameCollision, name_collision::check),
    (Rule::UnreadableImage, unreadable_image::check),
    (Rule::UnreadableRegions, unreadable_regions::check),
    (Rule::IncompleteSet, incomplete_set::check),
    (Rule::FrameTimes, frame_times::check),
    (Rule::AmbiguousPivot, ambiguous_pivot::check),
    (Rule::ColourSpace, colour_space::check),
    (Rule::ThemeOrphan, theme_orphan::check),
    (Rule::UnsupportedFormat, unsupported_format::check),
    (Rule::UnusedMatch, unused_match::check),
    (Rule::UnusedKey, unused_key::check),
    (Rule::UnusedToken, unused_token::check),
    (Rule::BrokenReference, broken_reference::check),
    (Rule::UnreadableMap, |evidence| evidence.stated(Rule::UnreadableMap)),
    (Rule::UnsupportedMap, |evidence| evidence.stated(Rule::UnsupportedMap)),
    (Rule::MapFeatureIgnored, |evidence| evidence.stated(Rule::MapFeatureIgnored)),
    (Rule::MapGrid, |evidence| evidence.stated(Rule::MapGrid)),
    (Rule::MissingTile, |evidence| evidence.stated(Rule::MissingTile)),
    (Rule::TilesetMismatch, |evidence| evidence.stated(Rule::TilesetMismatch)),
    (Rule::FootprintOverlap, |evidence| evidence.stated(Rule::FootprintOverlap)),
    (Rule::IdCollision, |evidence| evidence.stated(Rule::IdCollision)),
    (Rule::IdInDoubt, |evidence| evidence.stated(Rule::IdInDoubt)),
    (Rule::MapIdUnaccepted, |evidence| evidence.stated(Rule::MapIdUnaccepted)),
    (Rule::IdUnaccepted, |evidence| evidence.stated(Rule::IdUnaccepted)),
    (Rule::OcclusionOverCap, occlusion_over_cap::check),
    (Rule::ExportRefused, export_refused::check),
    (Rule::ReservedName, reserved_name::check),
    (Rule::ArtUnaccepted, art_unaccepted::check),
];
