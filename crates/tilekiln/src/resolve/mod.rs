//! Files and settings become the catalog. Whatever can't be put in it becomes a problem.

mod animations;
mod boards;
mod parts;
mod replacements;
mod sources;
mod terrains;

use std::collections::BTreeSet;

use rayon::prelude::*;

pub use sources::ArtFolder;

use crate::config::Settings;
use crate::error::Result;
use crate::import::{Document, FoundFile, import};
use crate::model::{Artwork, Catalog, Problem, ProblemKind, Sprite};
use crate::store::Store;
use animations::NumberedFiles;
use parts::{Cut, cut_with_replacements};
use replacements::Group;
use sources::Source;
use terrains::Sheets;

pub struct Resolved {
    pub catalog: Catalog,
    pub problems: Vec<Problem>,
}

/// A catalog in the making.
struct Resolver<'a> {
    settings: &'a Settings,
    catalog: Catalog,
    problems: Vec<Problem>,
    /// The names of files that have an error in place of their sprites or terrain. What refers to
    /// those needs no finding of its own.
    lost: BTreeSet<&'a str>,
    sheets: Sheets<'a>,
    numbered_files: NumberedFiles<'a>,
}

pub fn resolve(
    files: &[FoundFile],
    folder: &ArtFolder,
    settings: &Settings,
    store: &Store,
) -> Result<Resolved> {
    let (sources, problems) = sources::select(files, folder, settings)?;
    let documents: Vec<_> = sources.par_iter().map(|source| import(source.found, store)).collect();

    let mut resolver = Resolver {
        settings,
        catalog: Catalog::default(),
        problems,
        lost: BTreeSet::new(),
        sheets: Sheets::default(),
        numbered_files: NumberedFiles::default(),
    };
    let groups = resolver.group_with_replacements(&sources, &documents);
    let cuts = groups.par_iter().map(|group| cut_with_replacements(group, store));
    for (group, cut) in groups.iter().zip(cuts.collect::<Result<Vec<_>>>()?) {
        resolver.add_file(group, cut);
    }
    resolver.add_numbered_animations();
    resolver.add_terrains()?;
    resolver.add_boards()?;
    Ok(Resolved { catalog: resolver.catalog, problems: resolver.problems })
}

impl<'a> Resolver<'a> {
    fn add_file(&mut self, group: &Group<'a>, cut: Cut) {
        let (source, document) = group.original;
        self.problems.extend(cut.problems);
        if cut.artworks.is_empty() {
            self.lost.insert(&source.name);
            return;
        }
        match source.settings.terrain {
            Some(layout) => self.add_sheets(source, layout, cut.artworks),
            None => self.add_sprites(source, document, cut.artworks),
        }
    }

    fn add_sprites(&mut self, source: &'a Source, document: &Document, artworks: Vec<Artwork>) {
        let settings = &source.settings;
        let add = |artwork: Artwork| {
            // What a file says of its whole canvas means nothing for a cell of it.
            let frame = &document.info.frames[artwork.original.art.frame];
            let frame = settings.slice.is_none().then_some(frame);
            self.catalog.sprites.push(Sprite {
                declared_anchor: settings.anchor.or_else(|| frame?.pivot),
                nine_slice: settings.nine_slice.or_else(|| frame?.nine_slice),
                artwork,
            })
        };
        let sprites = Vec::from_iter(artworks.into_iter().map(add));
        self.add_animations(source, &document.info, &sprites);
    }

    /// Whether a file that would have given this sprite or terrain has an error instead.
    fn has_lost(&self, name: &str) -> bool {
        let file = name.rsplit_once('/').map(|(file, _)| file);
        self.lost.contains(name) || file.is_some_and(|file| self.lost.contains(file))
    }

    fn report_missing(&mut self, name: &str, span: std::ops::Range<usize>, must_be_terrain: bool) {
        if !self.has_lost(name) {
            let kind = ProblemKind::MissingName { name: name.to_owned(), must_be_terrain };
            self.problems.push(Problem::new(sources::in_settings(self.settings, span), kind));
        }
    }
}
