//! Files and settings become the catalog. Whatever can't be put in it becomes a problem.

mod animations;
mod boards;
mod cells;
mod channels;
mod cut;
mod map_use;
#[cfg(feature = "maps")]
mod maps;
mod matcher;
mod mirror;
mod pieces;
mod plan;
mod replacements;
mod sets;
mod sources;
mod sprites;
mod terrains;
mod timeline;
mod variant_order;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rayon::prelude::*;

pub use sources::ArtFolder;
pub use variant_order::{VariantOrder, has_piece_variants, order_variants};

use crate::config::Settings;
use crate::error::Result;
use crate::import::{FoundFile, import};
use crate::model::{Catalog, Problem, ProblemKind};
use crate::store::{Store, drop_later};
use animations::Numbered;
use cut::{Cut, cut_with_replacements};
use matcher::Matcher;
use replacements::{Group, ReadSource};
use sets::Set;
use sources::Source;
use terrains::Sheets;

/// Left to itself, rayon cuts the list into a few long tasks, and one thread ends far later.
const FILES_PER_TASK: usize = 32;

pub struct Resolved {
    pub catalog: Catalog,
    pub problems: Vec<Problem>,
}

/// A catalog in the making.
struct Resolver<'a> {
    settings: &'a Settings,
    store: &'a Store,
    matcher: Matcher<'a>,
    catalog: Catalog,
    problems: Vec<Problem>,
    /// The names of files that have an error in place of their sprites or terrain. What refers to
    /// those needs no finding of its own.
    lost: BTreeSet<&'a str>,
    /// By name, the replacements that are for no whole file.
    unpaired: BTreeMap<&'a str, Vec<ReadSource<'a>>>,
    sheets: Sheets<'a>,
    numbered: Numbered,
    sets: BTreeMap<String, Set>,
}

pub fn resolve(
    files: &[FoundFile],
    folder: &ArtFolder,
    settings: &Settings,
    store: &Store,
) -> Result<Resolved> {
    let mut matcher = Matcher::new(settings);
    #[cfg(feature = "maps")]
    let (maps, map_uses) = maps::Library::read(files, folder, settings, store);
    #[cfg(not(feature = "maps"))]
    let map_uses = map_use::MapUses::new();
    let (mut sources, mut problems) = sources::select(files, folder, &map_uses, &mut matcher)?;
    problems.extend(channels::mark(&mut sources, settings));
    let documents: Vec<_> = sources
        .par_iter()
        .with_max_len(FILES_PER_TASK)
        .map(|source| import(source.found, source.keeps_hidden(settings), store))
        .collect();

    let mut resolver = Resolver {
        settings,
        store,
        matcher,
        catalog: Catalog::default(),
        problems,
        lost: BTreeSet::new(),
        unpaired: BTreeMap::new(),
        sheets: Sheets::default(),
        numbered: Numbered::default(),
        sets: BTreeMap::new(),
    };
    let groups = resolver.group_with_replacements(&sources, &documents);
    // A file that is one picture is measured already, and is not worth handing to a thread.
    let is_sheet = |group: &&Group| group.original.0.is_sheet();
    let sheets =
        groups.par_iter().filter(is_sheet).map(|group| cut_with_replacements(group, store));
    let mut sheets = Vec::from_par_iter(sheets).into_iter();
    for group in &groups {
        let cut = is_sheet(&group).then(|| sheets.next()).flatten();
        resolver.add_file(group, cut.unwrap_or_else(|| cut_with_replacements(group, store))?)?;
    }
    resolver.report_unpaired();
    resolver.add_numbered_animations()?;
    resolver.add_sets()?;
    resolver.add_terrains()?;
    #[cfg(feature = "maps")]
    resolver.add_maps(maps)?;
    resolver.add_boards()?;

    let Resolver { catalog, mut problems, matcher, .. } = resolver;
    problems.extend(matcher.unused());
    drop_later(documents);
    Ok(Resolved { catalog, problems })
}

impl<'a> Resolver<'a> {
    fn add_file(&mut self, group: &Group<'a>, cut: Cut) -> Result<()> {
        let (source, _) = group.original;
        self.problems.extend(cut.problems);
        for (source, document) in [&group.original].into_iter().chain(&group.replacements) {
            self.problems
                .extend(document.info.gamma.map(|gamma| source.problem(ProblemKind::Gamma(gamma))));
        }
        if cut.is_lost {
            self.lose(source);
            return Ok(());
        }
        match source.settings.terrain {
            Some(layout) => {
                self.add_sheets(source, layout, cut.pieces.into_iter().map(|(_, frame)| frame))
            }
            None => self.add_sprites(group.original, cut.pieces, cut.clips),
        }
    }

    fn lose(&mut self, source: &'a Source) {
        self.lost.insert(&source.name);
        self.matcher.excuse(&source.settings);
    }

    /// Whether a file that would have given this sprite or terrain has an error instead.
    fn has_lost(&self, name: &str) -> bool {
        let mut files = name.match_indices('/').map(|(slash, _)| &name[..slash]).chain([name]);
        files.any(|file| self.lost.contains(file))
    }

    /// As [`Resolver::has_lost`], for a glob. What such a file holds is unknown, so only the glob's
    /// plain start can rule it out.
    fn may_have_lost(&self, glob: &str) -> bool {
        let Some((start, _)) = glob.split_once(['*', '?', '[', '{']) else {
            return self.has_lost(glob);
        };
        self.has_lost(start) || self.lost.iter().any(|file| file.starts_with(start))
    }

    fn report_missing(&mut self, name: &str, span: Range<usize>, must_be_terrain: bool) {
        if !self.has_lost(name) {
            let kind = ProblemKind::MissingName { name: name.to_owned(), must_be_terrain };
            self.problems.push(Problem::new(self.matcher.origin_of(span), kind));
        }
    }
}
