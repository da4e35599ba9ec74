//! Parses the settings file into [`Settings`], validating it and filling in defaults.

mod animation;
mod assets;
mod atlas;
mod boards;
mod channels;
mod data;
mod exports;
mod glob;
mod grid;
mod key;
mod listed_animations;
mod maps;
mod pattern;
mod placement;
mod regions;
#[cfg(feature = "schema")]
mod schema;
mod section;
mod slice;
mod slopes;
mod terrains;
mod text;
mod themes;
mod value;
pub mod writing;

use std::collections::BTreeMap;

use serde::Deserialize;
use tilekiln_core::error::Result;
use tilekiln_core::finding::{Level, Rule};
use tilekiln_runtime::Grid;

use crate::commands::Commands;
use value::{Waiver, Within};

pub use animation::{AnimationSettings, Facings, FrameTimes, Play};
pub use assets::{ArtSettings, AssetSettings, Cutting};
pub use atlas::{AtlasSettings, Compression, MAX_PAGE_SIDE, is_gpu_format, round_up};
pub use boards::BoardSettings;
pub use channels::{ChannelKind, ChannelSettings};
pub use exports::{Export, Exports, IdKind};
pub use glob::{Glob, GlobSet};
pub use key::Key;
pub use listed_animations::ListedAnimation;
pub use maps::{MapSection, MapSettings};
pub use pattern::{Member, Pattern};
pub use placement::{Anchor, FootprintRule, MAX_FOOTPRINT, ScaleFactor, footprint_in_name};
pub use regions::Rectangle;
#[cfg(feature = "schema")]
pub use schema::schema;
pub use section::{MAX_BLOCK_HEIGHT, MAX_MARGIN, MAX_OUTLINE, Scope, Section, Target};
pub use slice::{CellGrid, CellNames};
pub use slopes::SlopeSettings;
pub use terrains::{HillSettings, PieceSettings, TerrainSettings};
pub use text::SettingsText;
pub use themes::{DEFAULT_THEME, Outline, Palette, Ramp, Shades, ThemeSettings};

pub use value::{FileName, Spanned, Written};

/// A project's validated settings.
#[derive(Debug)]
pub struct Settings {
    pub text: SettingsText,
    /// The art folder relative to the project root, if the settings give one.
    pub source: Option<String>,
    /// A folder that `cargo build` publishes to, besides `OUT_DIR`.
    pub out: Option<String>,
    /// A folder that gets only the files that a game loads.
    pub ship: Option<String>,
    pub exports: Exports,
    pub ids: IdKind,
    pub grid: Option<Grid>,
    pub atlas: AtlasSettings,
    /// The `[[assets]]` sections in file order, each followed by one for each region that it lists.
    pub sections: Vec<Section>,
    pub animations: Vec<ListedAnimation>,
    pub terrains: Vec<TerrainSettings>,
    pub hills: Vec<HillSettings>,
    pub palette: Palette,
    /// Every declared theme, including those with `bake = false`, which are not written. The
    /// default theme is first.
    pub themes: Vec<ThemeSettings>,
    pub channels: Vec<ChannelSettings>,
    pub boards: Vec<BoardSettings>,
    pub maps: Vec<MapSection>,
    /// Spells the commands that help messages suggest for this project.
    pub commands: Commands,
    /// The severity levels that `[rules]` sets.
    levels: BTreeMap<Rule, Level>,
    /// Whether warnings count as errors.
    deny_warnings: bool,
}

/// The settings of tilekiln, as `config/tilekiln.toml` has them.
#[derive(Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
struct SettingsFile {
    /// Has no effect. Stored settings may have it.
    #[serde(rename = "edition")]
    _edition: Option<Within<1, 2>>,
    /// The folder of art, relative to the project's folder. Default: `assets`.
    source: Option<Spanned<String>>,
    /// A folder that `cargo build` publishes to, besides `OUT_DIR`.
    out: Option<Spanned<String>>,
    /// A folder that gets only what a game loads: the manifest, its pages and its maps.
    ship: Option<Spanned<String>>,
    /// Files to write beside the atlases and the manifest.
    exports: Vec<Spanned<Export>>,
    /// The ids in Tiled of the art that is there when the lock first records any. Default:
    /// `hashed`.
    ids: Option<IdKind>,
    /// The grid. Without it, tilekiln is a plain atlas packer.
    grid: Option<grid::GridTable>,
    /// How pages are packed.
    atlas: atlas::AtlasTable,
    /// Each rule's level. A rule that is not listed keeps its default level.
    rules: BTreeMap<Rule, Spanned<Level>>,
    /// Settings for the files that a glob matches. Later sections override earlier ones.
    assets: Vec<Spanned<Section>>,
    /// Animations whose frames are listed, in any order. A `*` makes one for each set of sprites.
    animations: BTreeMap<Spanned<String>, listed_animations::AnimationTable>,
    /// Terrains that are made of loose pieces, and any terrain's slopes.
    terrains: BTreeMap<Spanned<String>, terrains::TerrainTable>,
    /// The colours that the art is drawn in: a ramp for each token, dark to light.
    palette: themes::PaletteTable,
    /// Other looks for the same art.
    themes: BTreeMap<Spanned<FileName>, themes::ThemeTable>,
    /// Further pictures of each sprite, such as normal maps, on pages with the same layout.
    channels: BTreeMap<Spanned<FileName>, channels::ChannelTable>,
    /// Tiled maps to check and bake. Later sections override earlier ones.
    maps: Vec<MapSection>,
    /// Small maps that are written here, and whose occlusion is checked.
    boards: BTreeMap<Spanned<FileName>, boards::BoardTable>,
}

/// Parses and validates a settings file. With `deny_warnings`, warnings count as errors.
pub fn parse(text: SettingsText, deny_warnings: bool) -> Result<Settings> {
    resolve(text.deserialize()?, text, deny_warnings)
}

/// The settings that an empty file would give. `file` is its path, as messages show it.
pub fn defaults(file: String) -> Result<Settings> {
    resolve(SettingsFile::default(), SettingsText::new(file, ""), false)
}

fn resolve(file: SettingsFile, text: SettingsText, deny_warnings: bool) -> Result<Settings> {
    let grid = file.grid.map(grid::GridTable::resolve);
    let atlas = file.atlas.resolve(grid, &text)?;
    let palette = themes::resolve_palette(file.palette, &text)?;
    let themes = themes::resolve(file.themes, &palette, &text)?;
    let sections = regions::flatten(file.assets, &text)?;
    section::validate(&sections, grid, &text)?;
    maps::validate(&file.maps, grid, &text)?;
    let (terrains, hills) = terrains::resolve(file.terrains, grid, &text)?;
    Ok(Settings {
        source: file.source.map(|source| folder(source, &text)).transpose()?,
        out: file.out.map(|out| folder(out, &text)).transpose()?,
        ship: file.ship.map(|ship| folder(ship, &text)).transpose()?,
        exports: exports::resolve(&file.exports),
        ids: file.ids.unwrap_or_default(),
        maps: file.maps,
        grid,
        atlas,
        sections: sections.into_iter().map(Spanned::into_inner).collect(),
        animations: listed_animations::resolve(file.animations, &text)?,
        terrains,
        hills,
        channels: channels::resolve(file.channels, &themes, &text)?,
        themes,
        palette,
        boards: boards::resolve(file.boards, grid, &text)?,
        commands: Commands::default(),
        levels: levels(file.rules, &text)?,
        deny_warnings,
        text,
    })
}

/// Reads the `out` key from the text of a settings file, even if the file has errors.
pub fn recover_out_dir(text: &str) -> Option<String> {
    let (table, _) = toml::de::DeTable::parse_recoverable(text);
    table.get_ref().get("out")?.get_ref().as_str().map(String::from)
}

impl Settings {
    pub fn has_preview(&self) -> bool {
        self.exports.contains_key(Export::PREVIEW)
    }

    /// Whether the art may need ids for a map editor: the project exports to Tiled or Godot, or has
    /// maps.
    pub fn may_have_ids(&self) -> bool {
        let has = |export| self.exports.contains_key(export);
        has(Export::TILED) || has(Export::GODOT) || !self.maps.is_empty()
    }

    /// Returns a rule's severity level for art or a map that waives (turns off) the rules in
    /// `allow`.
    pub fn level(&self, rule: Rule, allow: &[Rule]) -> Level {
        if allow.contains(&rule) {
            return Level::Allow;
        }
        match self.levels.get(&rule).copied().unwrap_or(rule.default_level()) {
            Level::Warn if self.deny_warnings => Level::Error,
            level => level,
        }
    }

    /// Whether `[rules]` gives this rule a level.
    pub fn sets_level_of(&self, rule: Rule) -> bool {
        self.levels.contains_key(&rule)
    }
}

/// Validates `[rules]`: a rule that can't be waived must stay an error.
fn levels(
    table: BTreeMap<Rule, Spanned<Level>>,
    text: &SettingsText,
) -> Result<BTreeMap<Rule, Level>> {
    let mut levels = BTreeMap::new();
    for (rule, level) in table {
        if let Err(message) = Waiver::try_from(rule)
            && *level.get_ref() != Level::Error
        {
            return Err(text.error(level.span(), message));
        }
        levels.insert(rule, level.into_inner());
    }
    Ok(levels)
}

/// Validates the folder path of `source`, `out` or `ship`.
fn folder(path: Spanned<String>, text: &SettingsText) -> Result<String> {
    // In a TOML string, the `\t` of "target\tiles" is a tab.
    if path.get_ref().is_empty() || path.get_ref().contains(|c: char| c.is_control() || c == '\\') {
        let error = text.error(path.span(), "this is not a folder's path");
        return Err(error.help("write it with `/`, as in \"target/atlases\""));
    }
    if path.get_ref().starts_with("~/") {
        let error = text.error(path.span(), "only a shell knows `~` as the home folder");
        return Err(error.help("write the path in full, or from the project's folder"));
    }
    Ok(path.into_inner())
}
