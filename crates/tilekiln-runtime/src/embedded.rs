//! The atlas pages, maps and manifest that the macro `include_assets!` compiles into a game. The
//! manifest describes all the art, such as where each sprite is on its page.
//!
//! A theme is one look for all the sprites, such as day or night, with its own atlas pages.

use crate::Manifest;

/// The trait that is implemented by the `Theme` enum, which the build generates with a variant for
/// each theme. Through it, a library such as an engine's plugin can use a game's embedded art.
pub trait Embedded: Copy + 'static {
    /// Every theme, the default first.
    const THEMES: &'static [Self];

    /// The theme's name in the settings (`tilekiln.toml`) and the manifest.
    fn name(self) -> &'static str;

    /// The PNG of each page, indexed by [`PageId`](crate::PageId). A theme with `embed = false` in
    /// the settings has none.
    fn pages(self) -> &'static [&'static [u8]];

    /// The manifest that all themes share.
    fn manifest() -> &'static Manifest;

    /// The JSON of each Tiled map as the build has converted it, indexed by
    /// [`MapId`](crate::MapId).
    fn maps() -> &'static [&'static str];

    /// The theme with this name.
    fn from_name(name: &str) -> Option<Self> {
        Self::THEMES.iter().copied().find(|theme| theme.name() == name)
    }
}
