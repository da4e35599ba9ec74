//! The art that `include_assets!` puts in a program.
//!
//! A theme is one look for all the sprites, such as day or night, with its own atlas pages.

use crate::Manifest;

/// The trait that the generated `Theme` enum implements. Through it, a library such as an engine's
/// plugin can use a game's embedded art.
pub trait Embedded: Copy + 'static {
    /// Every theme, the default first.
    const THEMES: &'static [Self];

    /// The theme's name in the settings and the manifest.
    fn name(self) -> &'static str;

    /// The PNG of each page, by [`PageId`](crate::PageId). A theme with `embed = false` has none.
    fn pages(self) -> &'static [&'static [u8]];

    /// The manifest that all themes share.
    fn manifest() -> &'static Manifest;

    /// The text of each baked map, by [`MapId`](crate::MapId).
    fn maps() -> &'static [&'static str];

    /// The theme with this name.
    fn from_name(name: &str) -> Option<Self> {
        Self::THEMES.iter().copied().find(|theme| theme.name() == name)
    }
}
