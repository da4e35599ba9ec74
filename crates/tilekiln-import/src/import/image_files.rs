//! The files of art get their names and their settings.

use std::collections::HashMap;
use std::sync::Arc;

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::error::Result;
use tilekiln_core::finding::Rule;
use tilekiln_core::names::{composed, split_extension, split_theme};
use tilekiln_core::origin::Origin;
use tilekiln_model::config::{AssetSettings, ChannelKind, Cutting, Settings};

use super::map_use::MapUses;
use crate::formats::ImageFormat;
use crate::formats::sidecar::Sidecars;
use crate::import::MapUse;
use crate::matcher::Matcher;
use crate::rules::unsupported_format;
use crate::scan::{Format, FoundFile};

/// The folder of art, as messages show it.
#[derive(Hash)]
pub struct ArtFolder {
    /// Empty, or ending with `/`.
    prefix: String,
}

impl ArtFolder {
    pub fn new(shown: &str) -> Self {
        Self { prefix: if shown == "." { String::new() } else { format!("{shown}/") } }
    }

    pub(crate) fn origin_of(&self, found: &FoundFile) -> Origin {
        let path = composed(&found.relative);
        let theme = split_theme(&path).0.filter(|theme| !theme.is_empty()).map(Arc::from);
        Origin { theme, ..Origin::file(&[&self.prefix, &*found.relative].concat()) }
    }

    /// The path from this folder of a file in it.
    pub fn path_of<'a>(&self, origin: &'a Origin) -> &'a str {
        origin.file.strip_prefix(&self.prefix).unwrap_or(&origin.file)
    }
}

/// An image file that is to be read.
pub struct ImageSource<'a> {
    pub found: &'a FoundFile,
    pub format: &'static ImageFormat,
    pub origin: Origin,
    /// The sprite that it draws, or replaces.
    pub name: String,
    /// Whether it is under `themes/`, in a theme's folder or not.
    pub is_replacement: bool,
    pub settings: Arc<AssetSettings>,
    /// The file that lists its regions, if it needs one and has one.
    pub sidecar: Option<(&'a FoundFile, Origin)>,
    pub map_use: Option<Arc<MapUse>>,
    /// The place in the settings of the channel that it is, if it is one.
    pub channel: Option<usize>,
}

impl ImageSource<'_> {
    /// The rules that the settings waive for this file.
    pub fn allow(&self) -> &[Rule] {
        &self.settings.art.allow
    }

    /// Places a diagnostic in this file.
    pub fn locate(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.at(self.origin.clone(), self.allow())
    }

    /// Whether it is neither a theme's replacement nor a channel.
    pub fn is_original(&self) -> bool {
        !self.is_replacement && self.channel.is_none()
    }

    pub fn keeps_hidden(&self, settings: &Settings) -> bool {
        self.channel.map_or(self.settings.keeps_hidden, |channel| {
            settings.channels[channel].kind == ChannelKind::Data
        })
    }

    /// Whether it is cut into several pictures, each of which has to be measured.
    pub fn is_sheet(&self) -> bool {
        !matches!(self.settings.cutting, Cutting::Frames) || self.tileset().is_some()
    }

    /// What the maps say, if they cut it and the settings do not.
    pub fn tileset(&self) -> Option<&MapUse> {
        let is_uncut =
            matches!(self.settings.cutting, Cutting::Frames) && self.settings.terrain.is_none();
        self.map_use.as_deref().filter(|used| is_uncut && !used.parts.is_empty())
    }

    /// The name of something in the file, or of the file itself.
    pub fn name_of(&self, suffix: Option<&str>) -> String {
        suffix.map_or_else(|| self.name.clone(), |suffix| format!("{}/{suffix}", self.name))
    }
}

/// The images that the settings do not ignore, in order.
pub fn select<'a>(
    files: &'a [FoundFile],
    folder: &ArtFolder,
    map_uses: MapUses<'a>,
    matcher: &mut Matcher,
) -> Result<(Vec<ImageSource<'a>>, Vec<Diagnostic>)> {
    let map_uses =
        HashMap::<_, _>::from_iter(map_uses.into_iter().map(|(path, used)| (path, Arc::new(used))));
    let sidecars = Sidecars::among(files);
    let sidecar_of = |image| sidecars.beside(image).map(|found| (found, folder.origin_of(found)));
    let images = Vec::from_iter(
        files.iter().filter(|found| matches!(found.format, Format::Image(_) | Format::OtherImage)),
    );
    let (mut sources, mut diagnostics) = (Vec::with_capacity(images.len()), Vec::new());
    for found in images {
        let path = composed(&found.relative);
        let (theme, own_path) = split_theme(&path);
        // A replacement has its original's settings, but may be ignored by its own path.
        let sections = matcher.sections_for_path(own_path);
        if matcher.settings.ignores(&sections)
            || theme.is_some() && matcher.settings.ignores(&matcher.sections_for_path(&path))
        {
            continue;
        }
        let settings = matcher.combine(sections)?;
        let origin = folder.origin_of(found);
        let Format::Image(format) = found.format else {
            diagnostics.push(unsupported_format::left_out().at(origin, &settings.art.allow));
            continue;
        };
        let source = ImageSource {
            found,
            format,
            origin,
            name: split_extension(own_path).0.to_owned(),
            is_replacement: theme.is_some(),
            channel: None,
            map_use: map_uses.get(split_theme(&found.relative).1).cloned(),
            sidecar: matches!(settings.cutting, Cutting::Regions)
                .then(|| sidecar_of(found))
                .flatten(),
            settings,
        };
        sources.push(source);
    }
    Ok((sources, diagnostics))
}
