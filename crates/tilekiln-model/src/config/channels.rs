//! The `[channels]` tables: extra pictures of each sprite, such as normal maps.

use std::collections::BTreeMap;

use serde::Deserialize;
use tilekiln_core::error::Result;
use tilekiln_core::names::{case_folded, to_nfc};

use super::value::{FileName, Spanned};
use super::{SettingsText, ThemeSettings};

#[derive(Debug)]
pub struct ChannelSettings {
    pub name: String,
    /// The text that follows a sprite's name in the name of its file for this channel.
    pub suffix: String,
    pub kind: ChannelKind,
    /// The line of the settings file on which the channel is declared.
    pub line: usize,
}

/// What a channel's pixels are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum ChannelKind {
    /// Normals whose green points up, as in OpenGL.
    Normal,
    /// Normals whose green points down, as in DirectX.
    NormalDown,
    /// Colours, such as a glow.
    Colour,
    /// Four numbers, of which alpha hides none.
    Data,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ChannelTable {
    /// What is added to a sprite's name to name its file for this channel, such as `_normal`.
    suffix: Spanned<String>,
    /// What the pixels are. Default: `normal` if the channel is named `normal`, and otherwise
    /// `data`.
    kind: Option<ChannelKind>,
}

impl ChannelKind {
    pub fn is_normal(self) -> bool {
        matches!(self, Self::Normal | Self::NormalDown)
    }
}

/// Validates the channels. Each needs its own suffix, and a name that no theme or other channel
/// has, as the name becomes a folder.
pub fn resolve(
    tables: BTreeMap<Spanned<FileName>, ChannelTable>,
    themes: &[ThemeSettings],
    text: &SettingsText,
) -> Result<Vec<ChannelSettings>> {
    let mut channels = Vec::<ChannelSettings>::new();
    for (key, table) in tables {
        let (name, suffix) = (key.get_ref().0.clone(), to_nfc(table.suffix.get_ref()).into_owned());
        if suffix.is_empty()
            || suffix.contains('/')
            || channels.iter().any(|other| other.suffix == suffix)
        {
            let error = text.error(
                table.suffix.span(),
                "this suffix would not tell the channel's files from others",
            );
            return Err(error.help("give each channel its own, such as \"_normal\""));
        }
        let mut folders =
            themes.iter().map(|theme| &theme.name).chain(channels.iter().map(|other| &other.name));
        if let Some(twin) = folders.find(|other| case_folded(other) == case_folded(&name)) {
            return Err(text
                .error(key.span(), format!("the theme or channel `{twin}` has this folder already"))
                .help("give this channel another name"));
        }
        let kind = table.kind.unwrap_or(if name == "normal" {
            ChannelKind::Normal
        } else {
            ChannelKind::Data
        });
        channels.push(ChannelSettings { name, suffix, kind, line: text.line(key.span()) });
    }
    Ok(channels)
}
