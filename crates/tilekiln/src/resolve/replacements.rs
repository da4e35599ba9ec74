//! Each file under `themes/` is paired with the original that it replaces.

use std::collections::HashMap;

use super::Resolver;
use super::sources::Source;
use crate::config::DEFAULT_THEME;
use crate::import::Document;
use crate::model::{ProblemKind, Unreadable};

pub type ReadSource<'a> = (&'a Source<'a>, &'a Document);

pub struct Group<'a> {
    pub original: ReadSource<'a>,
    pub replacements: Vec<ReadSource<'a>>,
}

impl<'a> Resolver<'a> {
    /// A group for each original that could be read. `documents` are those of the `sources`.
    pub(super) fn group_with_replacements(
        &mut self,
        sources: &'a [Source],
        documents: &'a [Result<Document, Unreadable>],
    ) -> Vec<Group<'a>> {
        let mut replacements = vec![Vec::new(); sources.len()];
        let originals = originals_by_name(sources);
        for (source, document) in sources.iter().zip(documents) {
            match document {
                Err(unreadable) => {
                    self.problems.push(source.problem(ProblemKind::Unreadable(unreadable.clone())));
                    self.lost.extend((!source.is_replacement).then_some(&*source.name));
                }
                Ok(document) if source.is_replacement => {
                    match self.original_of(source, &originals[&*source.name], sources) {
                        Some(original) => replacements[original].push((source, document)),
                        None => {
                            let name = source.name.clone();
                            self.problems.push(source.problem(ProblemKind::Orphan { name }));
                        }
                    }
                }
                Ok(_) => {}
            }
        }

        let files = sources.iter().zip(documents).zip(replacements);
        let groups = files.filter_map(|((source, document), replacements)| {
            let document = document.as_ref().ok().filter(|_| !source.is_replacement)?;
            Some(Group { original: (source, document), replacements })
        });
        groups.collect()
    }

    /// Of `hero.aseprite` and `hero.png`, a replacement means the one in its own format.
    fn original_of(
        &self,
        replacement: &Source,
        namesakes: &[usize],
        sources: &[Source],
    ) -> Option<usize> {
        let theme = replacement.origin.theme.as_deref()?;
        if theme == DEFAULT_THEME || self.settings.themes.iter().all(|other| other.name != theme) {
            return None;
        }
        let has_same_format =
            |&&place: &&usize| sources[place].found.format == replacement.found.format;
        namesakes.iter().find(has_same_format).or(namesakes.first()).copied()
    }
}

/// For each name that a replacement has, the places of the originals that have it.
fn originals_by_name<'a>(sources: &'a [Source]) -> HashMap<&'a str, Vec<usize>> {
    let replacements = sources.iter().filter(|source| source.is_replacement);
    let mut originals = HashMap::from_iter(replacements.map(|source| (&*source.name, Vec::new())));
    for (place, source) in sources.iter().enumerate().filter(|(_, source)| !source.is_replacement) {
        if let Some(namesakes) = originals.get_mut(&*source.name) {
            namesakes.push(place);
        }
    }
    originals
}
