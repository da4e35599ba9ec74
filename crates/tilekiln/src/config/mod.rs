//! The first stage: the settings file becomes [`Settings`], checked and with defaults filled in.

mod assets;
mod atlas;
mod boards;
mod exports;
mod grid;
#[cfg(test)]
mod schema;
mod text;
mod themes;
mod value;

use std::collections::{BTreeMap, BTreeSet};
use std::{fs, io};

use serde::Deserialize;
use tilekiln_runtime::Grid;

pub use assets::{AssetSettings, BaseMode, Section};
pub use atlas::AtlasSettings;
pub use boards::BoardSettings;
pub use exports::Export;
pub use text::SettingsText;
pub use themes::{DEFAULT_THEME, Outline, Palette, Shades, ThemeSettings};

use crate::error::{Error, Result};
use crate::{Level, Project, Rule};
use value::Waiver;
pub use value::{FileName, Spanned};

#[derive(Debug)]
pub struct Settings {
    pub text: SettingsText,
    pub out: Option<String>,
    pub exports: BTreeSet<Export>,
    pub grid: Option<Grid>,
    pub atlas: AtlasSettings,
    pub sections: Vec<Section>,
    pub palette: Palette,
    /// Every declared theme, the default first, whether it is baked or not.
    pub themes: Vec<ThemeSettings>,
    pub boards: Vec<BoardSettings>,
    levels: BTreeMap<Rule, Level>,
    deny_warnings: bool,
}

/// The settings of tilekiln, as `config/tilekiln.toml` has them.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
struct File {
    /// A folder that `cargo build` publishes to, besides `OUT_DIR`.
    out: Option<Spanned<String>>,
    /// Files to write beside the atlases and the manifest.
    exports: Vec<Spanned<Export>>,
    /// The grid. Without it, tilekiln is a plain atlas packer.
    grid: Option<grid::GridTable>,
    /// How pages are packed.
    atlas: atlas::AtlasTable,
    /// Each rule's level.
    rules: BTreeMap<Rule, Spanned<Level>>,
    /// Settings for the files that a glob matches. Later sections override earlier ones.
    assets: Vec<Section>,
    /// The colours that the art is drawn in: a ramp for each token, dark to light.
    palette: themes::PaletteTable,
    /// Other looks for the same art.
    themes: BTreeMap<Spanned<FileName>, themes::ThemeTable>,
    /// Maps whose occlusion is checked.
    boards: BTreeMap<Spanned<FileName>, boards::BoardTable>,
}

pub fn load(project: &Project) -> Result<Settings> {
    let path = project.config_file();
    let text = match fs::read_to_string(&path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound && project.config.is_none() => {
            String::new()
        }
        read => read.map_err(Error::io("read", &path))?,
    };
    parse(SettingsText::new(project.shown(&path), &text), project.deny_warnings)
}

pub fn parse(text: SettingsText, deny_warnings: bool) -> Result<Settings> {
    let file: File = text.deserialize()?;
    let grid = file.grid.map(grid::GridTable::resolve);
    let atlas = file.atlas.resolve();
    let palette = themes::resolve_palette(file.palette, &text)?;
    assets::validate(&file.assets, grid, &text)?;
    Ok(Settings {
        out: file.out.map(|out| out_folder(out, &text)).transpose()?,
        exports: exports::resolve(file.exports, &atlas, &text)?,
        grid,
        atlas,
        sections: file.assets,
        themes: themes::resolve(file.themes, &palette, &text)?,
        palette,
        boards: boards::resolve(file.boards, grid, &text)?,
        levels: levels(file.rules, &text)?,
        deny_warnings,
        text,
    })
}

impl Settings {
    /// A rule's level for something that waives the rules in `allow`.
    pub fn level(&self, rule: Rule, allow: &[Rule]) -> Level {
        match self.levels.get(&rule).copied().unwrap_or(rule.default_level()) {
            _ if allow.contains(&rule) => Level::Allow,
            Level::Warn if self.deny_warnings => Level::Error,
            level => level,
        }
    }
}

fn levels(
    table: BTreeMap<Rule, Spanned<Level>>,
    text: &SettingsText,
) -> Result<BTreeMap<Rule, Level>> {
    let level = |(rule, level): (Rule, Spanned<Level>)| match Waiver::try_from(rule) {
        Err(refusal) if *level.get_ref() != Level::Error => Err(text.error(level.span(), refusal)),
        _ => Ok((rule, level.into_inner())),
    };
    table.into_iter().map(level).collect()
}

fn out_folder(out: Spanned<String>, text: &SettingsText) -> Result<String> {
    // In a TOML string, the `\t` of "target\tiles" is a tab.
    if out.get_ref().is_empty() || out.get_ref().contains(|c: char| c.is_control() || c == '\\') {
        let error = text.error(out.span(), "this is not a folder's path");
        return Err(error.help("write it with `/`, as in \"target/atlases\""));
    }
    if out.get_ref().starts_with("~/") {
        let error = text.error(out.span(), "only a shell knows `~` as the home folder");
        return Err(error.help("write the path in full, or from the project's folder"));
    }
    Ok(out.into_inner())
}
