//! The `[palette]` and `[themes]` tables. The palette names each ramp of colours in the art with a
//! token, such as `grass`, and a theme gives tokens other colours.

use std::collections::BTreeMap;

use serde::Deserialize;
use tilekiln_core::error::Result;
use tilekiln_core::names::case_folded;
use tilekiln_core::picture::Rgb;
use tilekiln_core::wording::did_you_mean;

use super::SettingsText;
use super::value::{FileName, OneOrMany, Spanned, Within};
use crate::identifier;

/// The name of the theme that shows the art as drawn.
pub const DEFAULT_THEME: &str = "default";

/// Each token's ramp, dark to light. No colour appears twice in the palette, and no ramp is empty.
pub type Palette = BTreeMap<String, Ramp>;

#[derive(Debug)]
pub struct Ramp {
    pub colours: Vec<Rgb>,
    /// The line of the settings file on which the ramp is written.
    pub line: usize,
}

#[derive(Debug, Default)]
pub struct ThemeSettings {
    pub name: String,
    /// Whether the theme's pages are written.
    pub bake: bool,
    /// Whether `include_assets!` puts the theme's pages in the program.
    pub embed: bool,
    pub tokens: BTreeMap<String, Shades>,
    pub outline: Option<Outline>,
    /// The most that noise changes a terrain pixel's brightness either way, out of 255.
    pub noise: i32,
    /// A tint for colours that are in no ramp.
    pub multiply: Option<Rgb>,
    /// The saturation of colours that are in no ramp, in per cent.
    pub saturation: Option<i32>,
}

/// The colours that a theme gives a token.
#[derive(Debug)]
pub enum Shades {
    /// A whole ramp, with as many colours as the token's ramp in the palette.
    Ramp(Vec<Rgb>),
    /// Only the ramp's middle colour, from which the others are derived.
    Middle(Rgb),
}

/// A line along the edges where a terrain ends, `width` pixels wide.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Outline {
    pub colour: Rgb,
    pub width: i32,
}

pub type PaletteTable = BTreeMap<String, Spanned<OneOrMany<Rgb>>>;

#[derive(Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ThemeTable {
    /// Whether this theme is written. Default: true.
    bake: Option<Spanned<bool>>,
    /// Whether `include_assets!` puts its pages in the program. Default: true.
    embed: Option<bool>,
    /// For each token, a ramp as long as the palette's, or its middle colour.
    tokens: BTreeMap<Spanned<String>, Spanned<OneOrMany<Rgb>>>,
    /// A line along the open edges of terrains.
    outline: Option<OutlineTable>,
    /// A seeded grain on terrains: the most that it changes a pixel's brightness either way, out of
    /// 255. Default: 0.
    noise: Option<Within<0, 255>>,
    /// A tint for colours that are in no ramp.
    multiply: Option<Rgb>,
    /// Saturation in per cent, for colours that are in no ramp. Default: 100.
    saturation: Option<Within<0, 1000>>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct OutlineTable {
    /// The line's colour.
    color: Rgb,
    /// Its width in pixels. Default: 1.
    width: Option<Within<0, 16>>,
}

/// Builds the palette. An empty ramp or a repeated colour is an error.
pub fn resolve_palette(table: PaletteTable, text: &SettingsText) -> Result<Palette> {
    let mut owners = BTreeMap::new();
    for (token, ramp) in &table {
        if ramp.get_ref().as_slice().is_empty() {
            return Err(text.error(ramp.span(), "this ramp is empty").help("list its colours"));
        }
        for colour in ramp.get_ref().as_slice() {
            if let Some(owner) = owners.insert(colour, token) {
                let message =
                    format!("{colour} is in the ramp of `{owner}`, and again in `{token}`");
                let help = "a theme must know what a pixel is: keep each colour in one place";
                return Err(text.error(ramp.span(), message).help(help));
            }
        }
    }
    let mut palette = Palette::new();
    for (token, ramp) in table {
        let colours = ramp.get_ref().as_slice().into();
        palette.insert(token, Ramp { colours, line: text.line(ramp.span()) });
    }
    Ok(palette)
}

/// Validates the themes, and returns them with the default theme first.
pub fn resolve(
    tables: BTreeMap<Spanned<FileName>, ThemeTable>,
    palette: &Palette,
    text: &SettingsText,
) -> Result<Vec<ThemeSettings>> {
    let mut themes = vec![ThemeSettings::plain(DEFAULT_THEME)];
    let mut last_bake_key = 0..0;
    for (key, table) in tables {
        let name = &key.get_ref().0;
        last_bake_key = table.bake.as_ref().map_or(last_bake_key, Spanned::span);
        let theme = table.resolve(name, palette, text)?;
        if name == DEFAULT_THEME {
            if theme.has_style() {
                let error = text.error(
                    key.span(),
                    "`default` is the art as drawn: it takes only `bake` and `embed`",
                );
                return Err(error.help("give this theme another name"));
            }
            themes[0] = theme;
        } else if let Some(twin) = themes.iter().find(|other| names_collide(&other.name, name)) {
            let message =
                format!("`{name}` and `{}` would share a folder or a Rust name", twin.name);
            return Err(text.error(key.span(), message).help("rename one of them"));
        } else {
            themes.push(theme);
        }
    }
    if !themes.iter().any(|theme| theme.bake) {
        let error = text.error(last_bake_key, "no theme is left to bake");
        return Err(error.help("add a theme, or remove `bake = false`"));
    }
    Ok(themes)
}

/// Whether two theme names would give the same folder name or the same Rust identifier.
fn names_collide(a: &str, b: &str) -> bool {
    case_folded(a) == case_folded(b) || identifier::theme(a) == identifier::theme(b)
}

impl ThemeSettings {
    /// A theme whose atlas pages are written and embedded, and that changes no colour.
    pub fn plain(name: &str) -> Self {
        Self { name: name.into(), bake: true, embed: true, ..Self::default() }
    }

    pub fn recolours(&self) -> bool {
        !self.tokens.is_empty() || self.multiply.is_some() || self.saturation.is_some()
    }

    /// Whether the theme recolours the art, or adds an outline or noise.
    fn has_style(&self) -> bool {
        self.recolours() || self.outline.is_some() || self.noise != 0
    }
}

impl ThemeTable {
    fn resolve(self, name: &str, palette: &Palette, text: &SettingsText) -> Result<ThemeSettings> {
        let mut tokens = BTreeMap::new();
        for (token, given) in self.tokens {
            let Some(Ramp { colours: ramp, .. }) = palette.get(token.get_ref()) else {
                let help = did_you_mean(token.get_ref(), palette.keys().map(String::as_str));
                let error =
                    text.error(token.span(), format!("there is no token `{}`", token.get_ref()));
                return Err(error.help(help.unwrap_or("add its ramp under `[palette]`".into())));
            };
            let shades = match given.get_ref() {
                OneOrMany::Other(middle) => Shades::Middle(*middle),
                OneOrMany::List(all) if all.len() == ramp.len() => Shades::Ramp(all.clone()),
                OneOrMany::List(all) => {
                    let (wanted, found) = (ramp.len(), all.len());
                    let message = format!(
                        "`{}` has {wanted} colours, and this ramp {found}",
                        token.get_ref()
                    );
                    let help = "give as many, or only the middle colour without brackets";
                    return Err(text.error(given.span(), message).help(help));
                }
            };
            tokens.insert(token.into_inner(), shades);
        }
        Ok(ThemeSettings {
            name: name.to_owned(),
            bake: self.bake.is_none_or(Spanned::into_inner),
            embed: self.embed.unwrap_or(true),
            tokens,
            outline: self.outline.map(|outline| Outline {
                colour: outline.color,
                width: outline.width.map_or(1, |width| width.0),
            }),
            noise: self.noise.map_or(0, |noise| noise.0),
            multiply: self.multiply,
            saturation: self.saturation.map(|saturation| saturation.0),
        })
    }
}
