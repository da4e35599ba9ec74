//! `wall_normal.png` is a channel of `wall.png`. With no such sprite, it is a sprite itself.

use std::collections::HashMap;

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::names::split_variant;
use tilekiln_core::origin::Origin;
use tilekiln_model::config::Settings;

use crate::import::ImageSource;
use crate::rules::unused_match;

/// Gives each channel's file the name and the settings of its sprite's. Returns the channels that
/// have no file.
pub fn mark(sources: &mut [ImageSource], settings: &Settings) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for (place, channel) in settings.channels.iter().enumerate() {
        let originals = sources
            .iter()
            .filter(|source| source.is_original())
            .map(|source| (source.name.clone(), source.settings.clone()));
        let originals = HashMap::<_, _>::from_iter(originals);
        for source in sources.iter_mut().filter(|source| source.is_original()) {
            // The suffix may come before a variant's number, or after it.
            let before_number = || {
                split_variant(&source.name).and_then(|(name, number)| {
                    Some(format!("{}~{number}", name.strip_suffix(&channel.suffix)?))
                })
            };
            let name =
                source.name.strip_suffix(&channel.suffix).map(String::from).or_else(before_number);
            if let Some((name, original)) = name.and_then(|name| originals.get_key_value(&name)) {
                (source.name, source.settings, source.channel, source.map_use) =
                    (name.clone(), original.clone(), Some(place), None);
            }
        }
        if sources.iter().all(|source| source.channel != Some(place)) {
            let origin = Origin::line(&settings.text.file, channel.line);
            diagnostics.push(unused_match::unused_channel(&channel.suffix).at(origin, &[]));
        }
    }
    diagnostics
}
