//! Finds the channel files: extra images of a sprite, such as normal maps, named by a suffix.
//! `wall_normal.png` is a channel of `wall.png`. If there is no `wall`, it is an ordinary sprite.

use std::collections::HashMap;

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::names::split_variant;
use tilekiln_core::origin::Origin;
use tilekiln_model::config::Settings;

use crate::import::ImageSource;
use crate::rules::unused_match;

/// Marks each channel file, and gives it the name and settings of its sprite's file. Returns a
/// diagnostic for each declared channel that has no file.
pub fn mark(sources: &mut [ImageSource], settings: &Settings) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for (index, channel) in settings.channels.iter().enumerate() {
        let originals = sources
            .iter()
            .filter(|source| source.is_original())
            .map(|source| (source.name.clone(), source.settings.clone()));
        let originals = HashMap::<_, _>::from_iter(originals);
        for source in sources.iter_mut().filter(|source| source.is_original()) {
            if let Some(name) = strip_channel_suffix(&source.name, &channel.suffix)
                && let Some(original_settings) = originals.get(&name)
            {
                source.name = name;
                source.settings = original_settings.clone();
                source.channel = Some(index);
                source.map_use = None;
            }
        }
        if sources.iter().all(|source| source.channel != Some(index)) {
            let origin = Origin::line(&settings.text.file, channel.line);
            diagnostics.push(unused_match::unused_channel(&channel.suffix).at(origin, &[]));
        }
    }
    diagnostics
}

/// Returns `name` without `suffix`, or `None` if it has no such suffix. The suffix may come after a
/// variant's number or before it, as for the second variant of `wall`: `wall~2_normal` or
/// `wall_normal~2`.
fn strip_channel_suffix(name: &str, suffix: &str) -> Option<String> {
    if let Some(stripped) = name.strip_suffix(suffix) {
        return Some(stripped.into());
    }
    let (name, number) = split_variant(name)?;
    Some(format!("{}~{number}", name.strip_suffix(suffix)?))
}
