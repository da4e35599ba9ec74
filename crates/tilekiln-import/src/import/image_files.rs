//! Selects the image files to import, and gives each its sprite name and its settings. A
//! *replacement* is a file under `themes/` that a theme uses in place of an *original* file.

use std::collections::HashMap;
use std::sync::Arc;

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::error::Result;
use tilekiln_core::finding::{Level, Rule};
use tilekiln_core::names::{split_extension, split_theme, to_nfc};
use tilekiln_core::origin::Origin;
use tilekiln_core::picture::Values;
use tilekiln_model::config::{AssetSettings, ChannelKind, Cutting, Settings};

use super::map_use::MapUses;
use crate::formats::sidecar::ListedSheet;
use crate::import::MapUse;
use crate::matcher::Matcher;
use crate::rules::unsupported_format;
use crate::scan::{Format, FoundFile};

/// The art folder's path, as messages show it.
#[derive(Hash)]
pub struct ArtFolder {
    /// The text to put before a file's relative path. It is empty or ends with `/`.
    prefix: String,
}

impl ArtFolder {
    pub fn new(shown: &str) -> Self {
        Self { prefix: if shown == "." { String::new() } else { format!("{shown}/") } }
    }

    /// Returns the location that diagnostics give for a file: its displayed path, and its theme.
    pub(crate) fn origin_of(&self, found: &FoundFile) -> Origin {
        let path = to_nfc(&found.relative);
        let theme = split_theme(&path).0.filter(|theme| !theme.is_empty()).map(Arc::from);
        Origin { theme, ..Origin::file(&[&self.prefix, &*found.relative].concat()) }
    }

    /// Returns the path of a file in the art folder, relative to that folder.
    pub fn path_of<'a>(&self, origin: &'a Origin) -> &'a str {
        origin.file.strip_prefix(&self.prefix).unwrap_or(&origin.file)
    }
}

/// An image file that is to be read.
pub struct ImageSource<'a> {
    pub found: &'a FoundFile,
    pub origin: Origin,
    /// The name of the sprite that the file provides, or that it replaces in a theme.
    pub name: String,
    /// Whether the file is under `themes/`, even if it is not in any theme's folder.
    pub is_replacement: bool,
    pub settings: Arc<AssetSettings>,
    /// What a packer's file says of the image's regions, and where that file is, if the image needs
    /// one and has one.
    pub sidecar: Option<(ListedSheet<'a>, Origin)>,
    /// How the maps use the image, if any do.
    pub map_use: Option<Arc<MapUse>>,
    /// If the file is a channel (an extra image of a sprite, such as a normal map), the channel's
    /// index in the settings.
    pub channel: Option<usize>,
}

impl ImageSource<'_> {
    /// Returns the rules that the settings waive for this file.
    pub fn allow(&self) -> &[Rule] {
        &self.settings.art.allow
    }

    /// Sets a diagnostic's location to this file, and applies the settings that waive rules for it.
    pub fn locate(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.at(self.origin.clone(), self.allow())
    }

    /// Returns whether the file is neither a theme's replacement nor a channel.
    pub fn is_original(&self) -> bool {
        !self.is_replacement && self.channel.is_none()
    }

    /// Returns what the file's pixels mean. Waiving `colour-space` says that they are not colours,
    /// so that no profile is applied to them.
    pub fn values(&self, settings: &Settings) -> Values {
        match self.channel.map(|channel| settings.channels[channel].kind) {
            Some(ChannelKind::Data) => Values::Raw,
            Some(kind) if kind.is_normal() => Values::Normals,
            None if self.settings.keeps_hidden => Values::Raw,
            _ if settings.level(Rule::ColourSpace, self.allow()) == Level::Allow => Values::Stored,
            _ => Values::Colours,
        }
    }

    /// Returns whether the image is cut or scaled, so that its sprites have yet to be measured.
    pub fn needs_measuring(&self) -> bool {
        !matches!(self.settings.cutting, Cutting::Frames)
            || self.tileset().is_some()
            || self.settings.scale.is_some()
    }

    /// Returns how the maps use the image, if their tilesets cut it up and the settings do not.
    pub fn tileset(&self) -> Option<&MapUse> {
        let is_uncut =
            matches!(self.settings.cutting, Cutting::Frames) && self.settings.terrain.is_none();
        self.map_use.as_deref().filter(|used| is_uncut && !used.parts.is_empty())
    }

    /// Returns what the names of the file's parts start with: the name of its atlas if it is one of
    /// several sheets, and otherwise its own.
    pub fn prefix(&self) -> &str {
        self.sidecar.as_ref().and_then(|(listed, _)| listed.atlas.as_deref()).unwrap_or(&self.name)
    }

    /// Returns the name of a part of the file, as `prefix/suffix`, or the file's own name for `None`.
    pub fn name_of(&self, suffix: Option<&str>) -> String {
        suffix.map_or_else(|| self.name.clone(), |suffix| format!("{}/{suffix}", self.prefix()))
    }
}

/// Returns the images that the settings do not ignore, in order, and a diagnostic for each image in
/// an unsupported format.
pub fn select<'a>(
    files: &'a [FoundFile],
    folder: &ArtFolder,
    map_uses: MapUses<'a>,
    matcher: &mut Matcher,
) -> Result<(Vec<ImageSource<'a>>, Vec<Diagnostic>)> {
    let map_uses =
        HashMap::<_, _>::from_iter(map_uses.into_iter().map(|(path, used)| (path, Arc::new(used))));
    let images = Vec::from_iter(
        files.iter().filter(|found| matches!(found.format, Format::Image(_) | Format::OtherImage)),
    );
    let (mut sources, mut diagnostics) = (Vec::with_capacity(images.len()), Vec::new());
    for found in images {
        // Names are in Unicode NFC. `themes/night/a.png` splits into `night` and `a.png`.
        let path = to_nfc(&found.relative);
        let (theme, original_path) = split_theme(&path);
        // A theme's replacement takes its original's settings, but can be ignored by its own path.
        let sections = matcher.sections_for_path(original_path);
        if matcher.settings.ignores(&sections)
            || theme.is_some() && matcher.settings.ignores(&matcher.sections_for_path(&path))
        {
            continue;
        }
        let settings = matcher.combine(sections)?;
        let origin = folder.origin_of(found);
        if found.format == Format::OtherImage {
            diagnostics.push(unsupported_format::left_out().at(origin, &settings.art.allow));
            continue;
        }
        let source = ImageSource {
            found,
            origin,
            name: split_extension(original_path).0.to_owned(),
            is_replacement: theme.is_some(),
            channel: None,
            map_use: map_uses.get(split_theme(&found.relative).1).cloned(),
            sidecar: None,
            settings,
        };
        sources.push(source);
    }
    Ok((sources, diagnostics))
}
