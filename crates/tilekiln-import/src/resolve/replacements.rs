//! Pairs each *replacement*, a file under `themes/`, with the original file or the single sprite
//! that it replaces.

use std::collections::HashMap;
use std::mem;
use std::sync::Arc;

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::error::Result;
use tilekiln_model::catalog::{Artwork, Drawing};
use tilekiln_model::config::DEFAULT_THEME;

use super::Resolver;
use super::cut::{IS_SCALED, drawings, measure};
use super::plan::Piece;
use crate::documents::Document;
use crate::import::ImageSource;
use crate::rules::theme_orphan::Orphan;
use crate::rules::{theme_geometry, unreadable_image};

/// An image file and the document that was read from it.
pub type LoadedImage<'a> = (&'a ImageSource<'a>, &'a Document);

/// An original image file, with the files that are cut along with it.
pub struct ImageGroup<'a> {
    pub original: LoadedImage<'a>,
    pub replacements: Vec<LoadedImage<'a>>,
    /// The original's extra channels, such as a normal map.
    pub channels: Vec<LoadedImage<'a>>,
}

impl<'a> Resolver<'a> {
    /// Returns a group for each original that could be read, and reports the files that could not.
    /// `documents` has one entry for each of `sources`. A replacement outside any declared theme
    /// becomes an orphan, to be reported later. One that matches no whole file waits in `unpaired`
    /// for a sprite with its name.
    pub(super) fn group_with_replacements(
        &mut self,
        sources: &'a [ImageSource],
        documents: &'a [Result<Arc<Document>, Diagnostic>],
    ) -> Vec<ImageGroup<'a>> {
        let mut replacements = vec![Vec::new(); sources.len()];
        let mut channels = HashMap::<_, Vec<_>>::new();
        let originals = originals_by_name(sources);
        for (source, document) in sources.iter().zip(documents) {
            match document.as_deref() {
                Err(unreadable) => {
                    self.diagnostics
                        .push(source.locate(unreadable_image::because(unreadable.clone())));
                    if source.is_original() {
                        self.mark_lost(source);
                    }
                }
                Ok(_) if source.is_replacement && !self.is_in_declared_theme(source) => {
                    self.report_orphan(source);
                }
                Ok(document) if source.is_replacement => {
                    match original_of(source, &originals[&*source.name], sources) {
                        Some(original) => replacements[original].push((source, document)),
                        None => {
                            self.unpaired.entry(&source.name).or_default().push((source, document));
                        }
                    }
                }
                Ok(document) if source.channel.is_some() => {
                    channels.entry(&*source.name).or_default().push((source, document));
                }
                Ok(_) => {}
            }
        }

        let mut groups = Vec::new();
        for ((source, document), replacements) in sources.iter().zip(documents).zip(replacements) {
            if let Ok(document) = document
                && source.is_original()
            {
                groups.push(ImageGroup {
                    original: (source, document),
                    replacements,
                    channels: channels.remove(&*source.name).unwrap_or_default(),
                });
            }
        }
        groups
    }

    fn is_in_declared_theme(&self, replacement: &ImageSource) -> bool {
        let theme = replacement.origin.theme.as_deref().filter(|&theme| theme != DEFAULT_THEME);
        self.settings.themes.iter().any(|declared| Some(&*declared.name) == theme)
    }

    /// Gives one picture cut from a file the replacements that are named after it. Such a file
    /// takes priority over the same theme's replacement for the whole sheet.
    pub(super) fn replace_piece(&mut self, artwork: &mut Artwork) -> Result<()> {
        for replacement @ (source, document) in
            self.unpaired.remove(&*artwork.name).unwrap_or_default()
        {
            if document.file.frames > 1 {
                self.diagnostics
                    .push(source.locate(theme_geometry::other_count(document.file.frames, 1)));
                continue;
            }
            let is_from_its_sheet = |drawing: &Drawing| {
                drawing.origin.theme == source.origin.theme && drawing.origin.part.is_some()
            };
            artwork.replacements.retain(|drawing| !is_from_its_sheet(drawing));
            for mut drawing in drawings(replacement, &[Piece::default()], self.store)? {
                // The sheet's `scale` need not match this file, and still applies to it.
                let original = &artwork.original;
                if original.art.size.is_some()
                    && drawing.art.stored_size() == original.art.stored_size()
                {
                    drawing.art.size = original.art.size;
                    drawing.measurements = measure(&[drawing.art.clone()], self.store)?.remove(0);
                    drawing.immovable = drawing.immovable.or(Some(IS_SCALED));
                }
                artwork.replacements.push(drawing);
            }
        }
        Ok(())
    }

    /// Reports the replacements that no sprite has taken, unless their original has an error. They
    /// join `orphans`, whose diagnostics are made once all names are known.
    pub(super) fn report_unpaired(&mut self) {
        for (source, _) in mem::take(&mut self.unpaired).into_values().flatten() {
            if !self.has_lost(&source.name) {
                self.report_orphan(source);
            }
        }
    }

    fn report_orphan(&mut self, source: &ImageSource) {
        self.orphans.push(Orphan {
            name: source.name.clone(),
            origin: source.origin.clone(),
            allow: source.allow().into(),
        });
    }
}

/// Picks the index of a replacement's original from `same_name`. If both `hero.aseprite` and
/// `hero.png` exist, the one in the replacement's own format is preferred.
fn original_of(
    replacement: &ImageSource,
    same_name: &[usize],
    sources: &[ImageSource],
) -> Option<usize> {
    let has_same_format =
        |&&index: &&usize| sources[index].found.format == replacement.found.format;
    same_name.iter().find(has_same_format).or(same_name.first()).copied()
}

/// Maps the name of each replacement to the indices of the originals with that name.
fn originals_by_name<'a>(sources: &'a [ImageSource]) -> HashMap<&'a str, Vec<usize>> {
    let replacements = sources.iter().filter(|source| source.is_replacement);
    let mut originals = HashMap::from_iter(replacements.map(|source| (&*source.name, Vec::new())));
    for (index, source) in sources.iter().enumerate().filter(|(_, source)| source.is_original()) {
        if let Some(same_name) = originals.get_mut(&*source.name) {
            same_name.push(index);
        }
    }
    originals
}
