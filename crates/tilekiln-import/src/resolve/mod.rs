//! The resolve stage: builds the catalog from the imported documents, the settings and the lock.
//! Whatever can't be put in the catalog becomes a diagnostic.
//!
//! The *catalog* describes all the project's art and maps. The *documents* are the parsed files,
//! and the *lock* is the file that records the approved art and its ids in Tiled and Godot.

mod animations;
mod blank_tiles;
mod boards;
mod cells;
mod copies;
mod cut;
mod hills;
mod listed_animations;
#[cfg(feature = "maps")]
mod maps;
mod mirror;
mod pieces;
mod plan;
mod replacements;
mod sets;
mod sprites;
mod terrains;
mod timeline;
mod variant_order;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::error::Result;
use tilekiln_core::finding::{Level, Rule};
use tilekiln_core::picture::Values;
use tilekiln_core::store::{DropLater, Store};
use tilekiln_model::catalog::Catalog;
use tilekiln_model::config::Settings;
use tilekiln_model::lock::Lock;

use crate::documents::Document;
use crate::ids::{self, IdLines, IdOptions, PaintedIds};
use crate::import::{ImageSource, Imported};
use crate::matcher::Matcher;
use crate::rules::broken_reference::{self, Reference, Wanted};
use crate::rules::colour_space;
use crate::rules::theme_orphan::{self, Orphan};
use animations::{FrameSprite, NumberedFrames};
use cut::{Cut, cut_with_replacements};
use replacements::{ImageGroup, LoadedImage};
use sets::PendingSet;
use terrains::Sheets;

/// A lock as it was read from its file.
#[derive(Default)]
pub struct StoredLock {
    pub lock: Lock,
    /// Whether the file belongs to another settings file in the same folder. Settings that have no
    /// lock of their own yet may have lines there, and only the lines for their own art count.
    pub is_shared: bool,
}

/// The output of the resolve stage.
pub struct Resolved {
    pub catalog: Catalog,
    /// The problems that the import and resolve stages found.
    pub diagnostics: Vec<Diagnostic>,
    /// The stored lock, without any lines that belong to other settings.
    pub lock: Lock,
    /// The ids to write to the lock, if the run was asked to record them.
    pub id_lines: Option<IdLines>,
}

/// The state of the resolve stage while it builds the catalog.
struct Resolver<'a> {
    settings: &'a Settings,
    store: &'a Store,
    matcher: Matcher<'a>,
    catalog: Catalog,
    diagnostics: Vec<Diagnostic>,
    /// Names in the settings that match nothing. They are reported once all names are known.
    broken_references: Vec<Reference>,
    /// The images that a theme has in place of an original that does not exist. They are reported
    /// once all names are known.
    orphans: Vec<Orphan>,
    /// The names of the *lost* files and terrains: those that an error kept out of the catalog. A
    /// reference to one of them needs no diagnostic of its own.
    lost: BTreeSet<&'a str>,
    /// The theme replacements that match no whole file, by the name of the sprite that they
    /// replace.
    unpaired: BTreeMap<&'a str, Vec<LoadedImage<'a>>>,
    /// The terrain sheets that are waiting to become terrains.
    sheets: Sheets<'a>,
    /// Every sprite that was cut from a file, for the animations that list their frames by name.
    frames: Vec<FrameSprite>,
    /// The numbered sprites that are waiting to become animations.
    numbered: NumberedFrames,
    /// The index in the catalog of each animation that the settings list.
    listed: BTreeMap<String, usize>,
    /// The frames and facings (directions) that name patterns have found, by the name of their
    /// animation or facing set.
    sets: BTreeMap<String, PendingSet>,
}

/// Builds the catalog of sprites, animations, terrains and maps, and assigns their editor ids.
pub fn resolve(
    imported: Imported,
    stored: StoredLock,
    options: IdOptions,
    store: &Store,
) -> Result<Resolved> {
    let settings = imported.matcher.settings;
    // Freeing the documents is slow, so it is left to an idle thread.
    let documents = DropLater::new(imported.documents);
    let mut resolver = Resolver::new(imported.matcher, imported.diagnostics, store);
    resolver.add_images(&imported.images, &documents)?;
    resolver.add_listed_animations(&imported.images)?;
    resolver.add_numbered_animations()?;
    resolver.add_sets()?;
    resolver.add_terrains()?;

    // Ids depend on what the maps are painted with, and the maps' exported tiles depend on the ids.
    #[cfg(feature = "maps")]
    let maps = resolver.look_up_own_tiles(imported.maps)?;
    #[cfg(feature = "maps")]
    let painted = PaintedIds::of(maps.iter().flat_map(maps::DraftMap::painted_tiles), settings);
    #[cfg(not(feature = "maps"))]
    let painted = PaintedIds::of(std::iter::empty(), settings);
    let lock = stored.for_art_of(&resolver.catalog);
    let assigned = ids::assign(&resolver.catalog, painted, &lock, options, settings, store)?;
    resolver.catalog.ids = assigned.ids;
    resolver.diagnostics.extend(assigned.diagnostics);
    if !lock.ids().is_empty() {
        // Sorts each terrain tile's variants by age, so that adding one changes no painted tile.
        variant_order::put_oldest_first(&mut resolver.catalog, store)?;
    }
    blank_tiles::find(&mut resolver.catalog, settings, store)?;

    #[cfg(feature = "maps")]
    resolver.add_maps(maps);
    resolver.add_boards()?;
    let (catalog, diagnostics) = resolver.finish();
    Ok(Resolved { catalog, diagnostics, lock, id_lines: assigned.lines })
}

impl Resolved {
    /// Returns the first error that keeps a sprite or a terrain out of the catalog: an unreadable
    /// map or image, a terrain's sheet of the wrong size, or an original that can't be cut. While
    /// there is one, art that seems to have been deleted may still exist.
    pub fn error_that_hides_art(&self, settings: &Settings) -> Option<&Diagnostic> {
        self.diagnostics.iter().find(|diagnostic| {
            let hides_art =
                diagnostic.rule == Rule::UnreadableMap || diagnostic.is_for_lost_picture();
            hides_art && settings.level(diagnostic.rule, &diagnostic.allow) == Level::Error
        })
    }

    /// Returns whether a problem, even a waived one, may have kept a sprite, a terrain or a theme's
    /// replacement out of the catalog.
    pub fn may_lack_art(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| {
            let loses_replacement =
                diagnostic.origin.theme.is_some() && diagnostic.rule != Rule::ColourSpace;
            diagnostic.rule == Rule::UnreadableMap
                || diagnostic.is_for_lost_picture()
                || loses_replacement
        })
    }
}

impl StoredLock {
    /// Returns the lock. If it is shared, only the lines for the art in `catalog` are kept.
    fn for_art_of(self, catalog: &Catalog) -> Lock {
        if !self.is_shared {
            return self.lock;
        }
        let artworks = catalog.artworks().map(|artwork| &*artwork.name);
        let terrains = catalog.terrains.iter().map(|terrain| &*terrain.name);
        self.lock.narrowed_to(&HashSet::from_iter(artworks.chain(terrains)))
    }
}

impl<'a> Resolver<'a> {
    fn new(matcher: Matcher<'a>, diagnostics: Vec<Diagnostic>, store: &'a Store) -> Self {
        Self {
            settings: matcher.settings,
            store,
            matcher,
            catalog: Catalog::default(),
            diagnostics,
            broken_references: Vec::new(),
            orphans: Vec::new(),
            lost: BTreeSet::new(),
            unpaired: BTreeMap::new(),
            sheets: Sheets::default(),
            frames: Vec::new(),
            numbered: NumberedFrames::default(),
            listed: BTreeMap::new(),
            sets: BTreeMap::new(),
        }
    }

    /// Cuts each image, with its theme replacements and channels (such as normal maps), into
    /// sprites or a terrain's sheets.
    fn add_images(
        &mut self,
        images: &'a [ImageSource],
        documents: &'a [Result<Arc<Document>, Diagnostic>],
    ) -> Result<()> {
        let groups = self.group_with_replacements(images, documents);
        let (grid, store) = (self.settings.grid, self.store);
        // A file with a single picture is already measured, so it is not worth handing to a thread.
        let sheets = groups.par_iter().filter(|group| group.original.0.needs_measuring());
        let mut cut_sheets =
            Vec::from_par_iter(sheets.map(|group| cut_with_replacements(group, grid, store)))
                .into_iter();
        for group in &groups {
            let cut = if group.original.0.needs_measuring() {
                cut_sheets.next().expect("each sheet has been cut")
            } else {
                cut_with_replacements(group, grid, store)
            };
            self.add_file(group, cut?)?;
        }
        // Reports the themes' files that replaced neither a whole file nor one of its sprites.
        self.report_unpaired();
        Ok(())
    }

    /// Returns the catalog and all diagnostics, adding those that need the whole catalog.
    fn finish(self) -> (Catalog, Vec<Diagnostic>) {
        let Self { catalog, mut diagnostics, .. } = self;
        diagnostics.extend(broken_reference::diagnose(self.broken_references, &catalog));
        diagnostics.extend(theme_orphan::diagnose(self.orphans, &catalog, self.settings));
        diagnostics.extend(self.matcher.unused());
        (catalog, diagnostics)
    }

    /// Adds the pictures cut from one file as sprites or terrain sheets, and collects its
    /// diagnostics.
    fn add_file(&mut self, group: &ImageGroup<'a>, cut: Cut) -> Result<()> {
        let (source, _) = group.original;
        self.diagnostics.extend(cut.diagnostics);
        self.orphans.extend(cut.orphans);
        for (source, document) in [&group.original].into_iter().chain(&group.replacements) {
            if let (Some(cause), Values::Colours) =
                (&document.info.profile_fault, document.file.values)
            {
                self.diagnostics.push(source.locate(colour_space::unusable_profile(cause)));
            }
        }
        if cut.is_lost {
            self.mark_lost(source);
            return Ok(());
        }
        match source.settings.terrain {
            Some(layout) => {
                self.add_sheets(source, layout, cut.pieces.into_iter().map(|(_, frame)| frame))
            }
            None => self.add_sprites(group.original, cut.pieces, cut.clips),
        }
    }

    /// Records that an error kept this file out of the catalog, so that references to it and its
    /// settings are not reported too.
    fn mark_lost(&mut self, source: &'a ImageSource) {
        self.lost.extend([&source.name, source.prefix()]);
        self.matcher.note_unreadable_file(&source.settings);
    }

    /// Returns whether an error kept out a file that would have given this sprite or terrain. That
    /// is any lost name that equals `name`, or is the part of it before a `/`, as a sheet's name is
    /// for its sprites.
    fn has_lost(&self, name: &str) -> bool {
        let mut files = name.match_indices('/').map(|(slash, _)| &name[..slash]).chain([name]);
        files.any(|file| self.lost.contains(file))
    }

    /// Like [`Resolver::has_lost`], but for a glob. The contents of a lost file are unknown, so
    /// only the glob's literal prefix can rule the file out.
    fn may_have_lost(&self, glob: &str) -> bool {
        let Some((prefix, _)) = glob.split_once(['*', '?', '[', '{']) else {
            return self.has_lost(glob);
        };
        self.has_lost(prefix) || self.lost.iter().any(|file| file.starts_with(prefix))
    }

    /// Reports a name in the settings that matches nothing, unless its file already has an error.
    fn report_missing(&mut self, name: &str, span: Range<usize>, wanted: Wanted, allow: &[Rule]) {
        if !self.has_lost(name) {
            let origin = self.matcher.origin_of(span);
            self.broken_references.push(Reference {
                name: name.into(),
                wanted,
                origin,
                allow: allow.into(),
            });
        }
    }
}
