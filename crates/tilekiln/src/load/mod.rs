//! The third stage: files become pictures, sheets and frames become sprites, and each original is
//! paired with its replacements.

#[cfg(feature = "aseprite")]
mod aseprite;
mod asset;
mod clips;
mod image;
mod parts;
mod png;
mod read;

use std::collections::HashMap;
use std::sync::Arc;

pub use asset::{Asset, Drawing};
pub use clips::Clip;
pub use image::{Header, Image, Unreadable};
pub use parts::Misfit;
pub use png::decode as decode_png;

use crate::cache::Cache;
use crate::config::{DEFAULT_THEME, Settings};
use crate::error::Result;
use crate::scan::Source;

#[derive(Debug, Default)]
pub struct Art<'a> {
    /// In order of their paths.
    pub assets: Vec<Asset<'a>>,
    pub clips: Vec<Clip<'a>>,
    pub unreadable: Vec<(&'a Source, Unreadable)>,
    /// Files that can't be cut as their settings say.
    pub misfits: Vec<(&'a Source, Misfit)>,
    /// Replacements that have no declared theme, or no original.
    pub orphans: Vec<&'a Source>,
}

type Loaded<'a> = (&'a Source, Arc<Image>);

pub fn load<'a>(sources: &'a [Source], settings: &Settings, cache: &Cache) -> Result<Art<'a>> {
    let mut art = Art { assets: Vec::with_capacity(sources.len()), ..Art::default() };
    let mut originals = Vec::new();
    let mut replacements = HashMap::<_, Vec<Loaded>>::new();
    for (source, image) in sources.iter().zip(read::read_all(sources, cache)?) {
        let is_declared = |name: &str| settings.themes.iter().any(|theme| theme.name == name);
        match (image, source.theme.as_deref()) {
            (Err(unreadable), _) => art.unreadable.push((source, unreadable)),
            (Ok(image), None) => originals.push((source, image)),
            (Ok(image), Some(theme)) if theme != DEFAULT_THEME && is_declared(theme) => {
                replacements.entry(&source.name).or_default().push((source, image));
            }
            (Ok(_), Some(_)) => art.orphans.push(source),
        }
    }

    for (source, image) in &originals {
        let first = art.assets.len();
        art.add_parts(source, image, &replacements.remove(&source.name).unwrap_or_default());
        art.clips.extend(clips::of_file(source, image, &art.assets[first..]));
    }
    art.clips.extend(clips::of_numbered_files(&art.assets));

    // An unreadable original has a finding of its own, and its replacements need none.
    for (source, _) in art.unreadable.iter().filter(|(source, _)| source.theme.is_none()) {
        replacements.remove(&source.name);
    }
    art.orphans.extend(replacements.into_values().flatten().map(|(source, _)| source));
    Ok(art)
}

impl Art<'_> {
    /// Whether a file that would have given this sprite or terrain has a finding instead.
    pub fn has_lost(&self, name: &str) -> bool {
        let unreadable = self.unreadable.iter().map(|(source, _)| source);
        let mut lost = unreadable.chain(self.misfits.iter().map(|(source, _)| source));
        let whole = name.rsplit_once('/').map(|(file, _)| file);
        lost.any(|source| source.name == name || Some(&*source.name) == whole)
    }
}
