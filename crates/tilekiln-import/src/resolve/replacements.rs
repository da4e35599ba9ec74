//! Each file under `themes/` is paired with the file, or the one piece of a file, that it replaces.

use std::collections::HashMap;
use std::mem;

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::error::Result;
use tilekiln_model::catalog::{Artwork, Drawing};
use tilekiln_model::config::DEFAULT_THEME;

use super::Resolver;
use super::cut::drawings;
use super::plan::Piece;
use crate::documents::Document;
use crate::import::ImageSource;
use crate::rules::theme_orphan::Orphan;
use crate::rules::{theme_geometry, unreadable_image};

pub type ReadSource<'a> = (&'a ImageSource<'a>, &'a Document);

pub struct Group<'a> {
    pub original: ReadSource<'a>,
    pub replacements: Vec<ReadSource<'a>>,
    pub channels: Vec<ReadSource<'a>>,
}

impl<'a> Resolver<'a> {
    /// A group for each original that could be read. `documents` are those of the `sources`.
    pub(super) fn group_with_replacements(
        &mut self,
        sources: &'a [ImageSource],
        documents: &'a [Result<Document, Diagnostic>],
    ) -> Vec<Group<'a>> {
        let mut replacements = vec![Vec::new(); sources.len()];
        let mut channels = HashMap::<_, Vec<_>>::new();
        let originals = originals_by_name(sources);
        for (source, document) in sources.iter().zip(documents) {
            match document {
                Err(unreadable) => {
                    self.diagnostics
                        .push(source.locate(unreadable_image::because(unreadable.clone())));
                    if source.is_original() {
                        self.lose(source);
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

        let files = sources.iter().zip(documents).zip(replacements);
        let groups = files.filter_map(|((source, document), replacements)| {
            let document = document.as_ref().ok().filter(|_| source.is_original())?;
            Some(Group {
                original: (source, document),
                replacements,
                channels: channels.remove(&*source.name).unwrap_or_default(),
            })
        });
        groups.collect()
    }

    fn is_in_declared_theme(&self, replacement: &ImageSource) -> bool {
        let theme = replacement.origin.theme.as_deref().filter(|&theme| theme != DEFAULT_THEME);
        self.settings.themes.iter().any(|declared| Some(&*declared.name) == theme)
    }

    /// Gives a piece the files that have its own name. They win over a theme's whole sheet.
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
            artwork.replacements.extend(drawings(replacement, &[Piece::default()], self.store)?);
        }
        Ok(())
    }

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

/// Of `hero.aseprite` and `hero.png`, a replacement means the one in its own format.
fn original_of(
    replacement: &ImageSource,
    namesakes: &[usize],
    sources: &[ImageSource],
) -> Option<usize> {
    let has_same_format =
        |&&place: &&usize| sources[place].found.format == replacement.found.format;
    namesakes.iter().find(has_same_format).or(namesakes.first()).copied()
}

/// For each name that a replacement has, the places of the originals that have it.
fn originals_by_name<'a>(sources: &'a [ImageSource]) -> HashMap<&'a str, Vec<usize>> {
    let replacements = sources.iter().filter(|source| source.is_replacement);
    let mut originals = HashMap::from_iter(replacements.map(|source| (&*source.name, Vec::new())));
    for (place, source) in sources.iter().enumerate().filter(|(_, source)| source.is_original()) {
        if let Some(namesakes) = originals.get_mut(&*source.name) {
            namesakes.push(place);
        }
    }
    originals
}
