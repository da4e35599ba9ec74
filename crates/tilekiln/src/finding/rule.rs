//! The list of rules. Each one's code and text are in `check/rules/`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Level;
use crate::error::Error;
use crate::wording::did_you_mean;

macro_rules! rules {
    ($($variant:ident $name:literal $level:ident $text:literal,)*) => {
        /// Something that the art is checked for.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Rule {
            $(#[doc = include_str!(concat!("../check/rules/", $text))] $variant,)*
        }

        impl Rule {
            /// Every rule.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            const NAMES: &[&str] = &[$($name),*];

            /// Its level where the settings give none.
            pub fn default_level(self) -> Level {
                [$(Level::$level),*][self as usize]
            }

            /// What it checks, why, and how to mend a fault, in Markdown.
            pub fn explanation(self) -> &'static str {
                [$(include_str!(concat!("../check/rules/", $text))),*][self as usize]
            }
        }
    };
}

// Each rule's variant, name, default level and text.
rules! {
    BaseOffGrid "base-off-grid" Error "base_off_grid.md",
    CanvasOffGrid "canvas-off-grid" Error "canvas_off_grid.md",
    AnchorOffCentre "anchor-off-centre" Error "anchor_off_centre.md",
    BaseMissing "base-missing" Error "base_missing.md",
    ThemeGeometry "theme-geometry" Error "theme_geometry.md",
    ThemeOrphan "theme-orphan" Error "theme_orphan.md",
    TerrainSize "terrain-size" Error "terrain_size.md",
    OcclusionOverCap "occlusion-over-cap" Error "occlusion_over_cap.md",
    NameCollision "name-collision" Error "name_collision.md",
    UnreadableImage "unreadable-image" Error "unreadable_image.md",
    SpriteTooLarge "sprite-too-large" Error "sprite_too_large.md",
    SliceSize "slice-size" Error "slice_size.md",
    BaseSuspect "base-suspect" Warn "base_suspect.md",
    BaseOverhang "base-overhang" Warn "base_overhang.md",
    BlockHeightMismatch "block-height-mismatch" Warn "block_height_mismatch.md",
    OddWidth "odd-width" Warn "odd_width.md",
    TerrainSeam "terrain-seam" Warn "terrain_seam.md",
    UnsupportedFormat "unsupported-format" Warn "unsupported_format.md",
    UnusedMatch "unused-match" Warn "unused_match.md",
    BrokenReference "broken-reference" Error "broken_reference.md",
    ExportRefused "export-refused" Error "export_refused.md",
    ReservedName "reserved-name" Warn "reserved_name.md",
    UnusedKey "unused-key" Warn "unused_key.md",
    UnusedToken "unused-token" Warn "unused_token.md",
    UnreadableRegions "unreadable-regions" Error "unreadable_regions.md",
    IncompleteSet "incomplete-set" Warn "incomplete_set.md",
    FrameTimes "frame-times" Error "frame_times.md",
    AmbiguousPivot "ambiguous-pivot" Warn "ambiguous_pivot.md",
    ColourSpace "colour-space" Warn "colour_space.md",
    PieceMissing "piece-missing" Error "piece_missing.md",
    PieceBlank "piece-blank" Error "piece_blank.md",
    PieceOffBase "piece-off-base" Error "piece_off_base.md",
    PieceInWrongSlot "piece-in-wrong-slot" Error "piece_in_wrong_slot.md",
    EdgeMismatch "edge-mismatch" Warn "edge_mismatch.md",
    ArtMoved "art-moved" Error "art_moved.md",
    ArtUnaccepted "art-unaccepted" Warn "art_unaccepted.md",
    AxisOffAnchor "axis-off-anchor" Warn "axis_off_anchor.md",
    FrameJump "frame-jump" Warn "frame_jump.md",
    AnchorOffArt "anchor-off-art" Warn "anchor_off_art.md",
    UnreadableMap "unreadable-map" Error "unreadable_map.md",
    UnsupportedMap "unsupported-map" Error "unsupported_map.md",
    MapFeatureIgnored "map-feature-ignored" Warn "map_feature_ignored.md",
    MapGrid "map-grid" Error "map_grid.md",
    MissingTile "missing-tile" Error "missing_tile.md",
    TilesetMismatch "tileset-mismatch" Error "tileset_mismatch.md",
    FootprintOverlap "footprint-overlap" Error "footprint_overlap.md",
    IdCollision "id-collision" Error "id_collision.md",
    IdInDoubt "id-in-doubt" Error "id_in_doubt.md",
    IdUnaccepted "id-unaccepted" Warn "id_unaccepted.md",
    MapIdUnaccepted "map-id-unaccepted" Error "map_id_unaccepted.md",
    ChannelSize "channel-size" Error "channel_size.md",
    FaintPixels "faint-pixels" Warn "faint_pixels.md",
}

impl Rule {
    /// Its name in settings and messages.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub(crate) fn is_cleared_by_accepting(self) -> bool {
        matches!(self, Self::ArtMoved | Self::ArtUnaccepted)
    }

    /// Whether its errors stand for a file whose sprites or terrains are not in the catalog.
    pub(crate) fn hides_art(self) -> bool {
        matches!(
            self,
            Self::UnreadableImage
                | Self::UnreadableRegions
                | Self::UnreadableMap
                | Self::SliceSize
                | Self::TerrainSize
        )
    }

    /// Whether the settings may lower its level, or allow it for some files.
    pub fn can_be_waived(self) -> bool {
        !matches!(
            self,
            Self::UnreadableImage
                | Self::UnreadableRegions
                | Self::UnreadableMap
                | Self::FrameTimes
                | Self::SpriteTooLarge
                | Self::SliceSize
                | Self::BrokenReference
                | Self::ExportRefused
                | Self::IdInDoubt
        )
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        // Stored settings may have this name, for a case of the rule.
        if name == "id-displaced" {
            return Ok(Self::IdUnaccepted);
        }
        Self::ALL.iter().copied().find(|rule| rule.name() == name).ok_or_else(|| {
            let help = did_you_mean(name, Self::NAMES.iter().copied())
                .unwrap_or_else(|| format!("the rules are {}", Self::NAMES.join(", ")));
            Error::usage(format!("there is no rule `{name}`")).help(help)
        })
    }
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Rule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        name.parse().map_err(|_| de::Error::unknown_variant(&name, Self::NAMES))
    }
}
