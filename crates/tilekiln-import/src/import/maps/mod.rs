//! Loads the maps that the settings select, and the tilesets and templates that the maps refer to.

mod exported;
pub mod properties;
pub mod tileset;
pub mod worlds;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::atomic::AtomicUsize;

use rayon::prelude::*;
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::names::{case_folded, to_nfc};
use tilekiln_core::origin::Origin;
use tilekiln_core::paths::relative;
use tilekiln_core::store::Store;
use tilekiln_core::tally::grouped;
use tilekiln_model::catalog::CellSource;
use tilekiln_model::config::{MapSettings, Settings};
use tilekiln_runtime::Grid;

use super::map_use::MapUses;
use crate::ArtFolder;
use crate::documents::{
    ExportedTileset, Ignored, LayerContent, MapDocument, ObjectDocument, TilesetDocument,
    TilesetEntry, TilesetSource,
};
use crate::formats::{read_maps, tiled};
use crate::rules::{map_feature_ignored, map_grid, missing_tile, unused_match};
use crate::scan::{Format, FoundFile};
use properties::Project;
use tileset::Tileset;
use worlds::World;

/// All the loaded maps, with their tilesets and templates.
pub struct MapFiles<'a> {
    pub settings: &'a Settings,
    pub folder: &'a ArtFolder,
    pub store: &'a Store,
    /// The scanned files by case-folded path, since a map made on Windows may spell a path in any
    /// case.
    files: BTreeMap<String, Vec<&'a FoundFile>>,
    projects: Vec<Project<'a>>,
    pub worlds: Vec<World<'a>>,
    /// The copies of exported tilesets that maps embed, to which a user may have added.
    pub embedded_copies: Vec<(TilesetDocument, ReferenceSite<'a>)>,
    pub maps: Vec<ParsedMap<'a>>,
    pub tilesets: Vec<Tileset<'a>>,
    /// The tileset files loaded so far, by relative path.
    external_tilesets: HashMap<&'a str, Link>,
    /// The templates loaded so far, by relative path. `None` for a template that can't be read.
    templates: HashMap<&'a str, Option<Template<'a>>>,
    pub uses: MapUses<'a>,
    pub diagnostics: Vec<Diagnostic>,
}

/// A parsed map, with its settings and its tilesets.
pub struct ParsedMap<'a> {
    pub site: ReferenceSite<'a>,
    pub settings: MapSettings<'a>,
    pub document: MapDocument,
    pub cells: CellSource,
    pub tilesets: Links,
}

/// A map, tileset or template file, as the base for the paths written in it and the location of its
/// diagnostics.
#[derive(Clone)]
pub struct ReferenceSite<'a> {
    pub file: &'a FoundFile,
    pub origin: Origin,
    /// The rules that are waived for the first map that needs this file.
    pub allow: Vec<Rule>,
}

pub struct Template<'a> {
    pub site: ReferenceSite<'a>,
    pub object: ObjectDocument,
    pub tilesets: Links,
}

/// The tilesets of a map or a template, each with its first global tile id, in order of that id.
pub type Links = Vec<(u32, Link)>;

/// What a reference to a tileset resolves to.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Link {
    /// A tileset that the user made, as an index into [`MapFiles::tilesets`].
    Own(usize),
    /// A tileset that tilekiln's Tiled export writes, with its index in
    /// [`MapFiles::embedded_copies`] if it is embedded.
    Exported(ExportedTileset, Option<usize>),
    /// A tileset that is missing or unreadable, which is already reported, or that draws nothing.
    Lost,
}

impl ReferenceSite<'_> {
    /// Returns the location of a line of this file.
    pub fn at(&self, line: usize) -> Origin {
        Origin { line: Some(line), ..self.origin.clone() }
    }

    /// Sets a diagnostic's location to a line of this file, and applies the settings that waive
    /// rules for it.
    pub fn locate(&self, line: usize, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.at(self.at(line), &self.allow)
    }

    /// Returns the diagnostic for an unsupported feature on a line of this file.
    pub fn ignored(&self, line: usize, feature: &str) -> Diagnostic {
        self.locate(line, map_feature_ignored::ignored(feature))
    }

    /// Sets the location of a parser's error to this file, and keeps its line number.
    fn unreadable(&self, cause: Diagnostic) -> Diagnostic {
        cause.in_file(&self.origin, &self.allow)
    }

    /// Converts a path written in this file to a path relative to the art folder.
    pub fn path_to(&self, written: &str) -> String {
        relative(&self.folder().join(written.replace('\\', "/")), self.art_folder())
    }

    pub fn folder(&self) -> &Path {
        self.file.path.parent().unwrap_or(Path::new(""))
    }

    pub fn art_folder(&self) -> &Path {
        let depth = self.file.relative.split('/').count();
        self.file.path.ancestors().nth(depth).unwrap_or(Path::new(""))
    }
}

impl<'a> MapFiles<'a> {
    /// Loads every map that the settings select. Also returns how the maps use each image.
    pub fn read(
        files: &'a [FoundFile],
        folder: &'a ArtFolder,
        settings: &'a Settings,
        store: &'a Store,
    ) -> (Self, MapUses<'a>) {
        let files = if settings.maps.is_empty() { &[] } else { files };
        let mut map_files = Self {
            settings,
            folder,
            store,
            files: grouped(files.iter().map(|file| (case_folded(&file.relative), file))),
            projects: Vec::new(),
            worlds: Vec::new(),
            embedded_copies: Vec::new(),
            maps: Vec::new(),
            tilesets: Vec::new(),
            external_tilesets: HashMap::new(),
            templates: HashMap::new(),
            uses: MapUses::new(),
            diagnostics: Vec::new(),
        };
        let candidates =
            files.iter().filter(|file| matches!(file.format, Format::Map | Format::Json));
        let selected = Vec::from_iter(candidates.filter_map(|file| {
            Some((file, MapSettings::of(&to_nfc(&file.relative), &settings.maps)?))
        }));
        map_files.report_unused_globs(&selected);
        let kept_cells = AtomicUsize::new(0);
        let read = Vec::from_par_iter(
            selected.par_iter().map(|(file, _)| read_maps(file, store, &kept_cells)),
        );
        for ((file, settings), read) in selected.into_iter().zip(read) {
            let site = ReferenceSite {
                file,
                origin: folder.origin_of(file),
                allow: settings.allow.clone(),
            };
            match read {
                Ok(maps) => {
                    for (document, cells) in maps {
                        let (site, settings, tilesets) =
                            (site.clone(), settings.clone(), Links::new());
                        map_files.open(ParsedMap { site, settings, document, cells, tilesets });
                    }
                }
                Err(error) => map_files.diagnostics.push(site.unreadable(error)),
            }
        }
        map_files.open_projects(files);
        map_files.open_worlds(files);
        // Fills `uses` with how the tilesets cut each image, and where its tiles sit on their
        // cells.
        map_files.record_tile_uses();
        let uses = std::mem::take(&mut map_files.uses);
        (map_files, uses)
    }

    fn report_unused_globs(&mut self, selected: &[(&FoundFile, MapSettings)]) {
        let text = &self.settings.text;
        for section in &self.settings.maps {
            for glob in section.globs().iter() {
                // A `.json` file matches only a glob that ends in `.json`.
                if selected.iter().any(|(file, _)| glob.matches_map(&file.relative)) {
                    continue;
                }
                let origin = Origin::line(&text.file, text.line(section.span()));
                self.diagnostics.push(unused_match::unused_map_glob(&glob.typed).at(origin, &[]));
            }
        }
    }

    /// Loads the tilesets and templates that a map refers to, and adds the map. A map that uses the
    /// exported tilesets on another grid than the project's is reported and left out.
    fn open(&mut self, mut map: ParsedMap<'a>) {
        let (site, document) = (&map.site, &map.document);
        let first_new_tileset = self.tilesets.len();
        map.tilesets = self.link(&document.tilesets, site);
        if let Some((own, grid)) = self.own_grid(document).zip(self.settings.grid) {
            if map.tilesets.iter().any(|(_, link)| matches!(link, Link::Exported(..))) {
                self.diagnostics.push(site.locate(document.line, map_grid::differs(own, grid)));
                return;
            }
            self.tilesets[first_new_tileset..]
                .iter_mut()
                .for_each(|tileset| tileset.own_grid = Some(own));
        }
        // A level that is saved in a file of its own has its lines there.
        let level_file =
            document.level.as_ref().and_then(|level| self.find(level.file.as_ref()?, site));
        let own_site = level_file.map(|file| self.site_of(file, site));
        self.report_ignored(&document.ignored, own_site.as_ref().unwrap_or(site));
        for layer in &document.layers {
            match &layer.content {
                LayerContent::Objects { objects, .. } => {
                    for object in objects {
                        self.open_template(object, site);
                    }
                }
                LayerContent::Image(Some(image)) => self.record_image_layer(image, site),
                _ => {}
            }
        }
        if let Some(own_site) = own_site {
            map.site.origin = own_site.origin;
        }
        self.maps.push(map);
    }

    /// Returns a map's grid if it is not the project's. A map states no block height, so that is left
    /// out of the comparison.
    pub fn own_grid(&self, map: &MapDocument) -> Option<Grid> {
        let is_project_s = self
            .settings
            .grid
            .is_some_and(|grid| grid.with_block_px(map.grid.block_px) == map.grid);
        (!is_project_s).then_some(map.grid)
    }

    fn report_ignored(&mut self, ignored: &[Ignored], site: &ReferenceSite) {
        self.diagnostics
            .extend(ignored.iter().map(|Ignored { line, what }| site.ignored(*line, what)));
    }

    /// Returns the document that was read from a file, and reports what the reader has ignored. If
    /// the file can't be read, reports that instead.
    fn accounted<T>(
        &mut self,
        read: Result<(T, Vec<Ignored>), Diagnostic>,
        site: &ReferenceSite,
    ) -> Option<T> {
        match read {
            Ok((document, ignored)) => {
                self.report_ignored(&ignored, site);
                Some(document)
            }
            Err(error) => {
                self.diagnostics.push(site.unreadable(error));
                None
            }
        }
    }

    /// Returns the site of another file that `from` needs.
    fn site_of(&self, file: &'a FoundFile, from: &ReferenceSite) -> ReferenceSite<'a> {
        ReferenceSite { file, origin: self.folder.origin_of(file), allow: from.allow.clone() }
    }

    /// Loads the tilesets that a map or a template lists.
    fn link(&mut self, entries: &[TilesetEntry], site: &ReferenceSite<'a>) -> Links {
        let mut links = Links::new();
        for entry in entries {
            let link = match &entry.source {
                TilesetSource::Embedded(document) => {
                    self.add_tileset(TilesetDocument::clone(document), site.clone(), true)
                }
                TilesetSource::File(path) => self.open_tileset(path, entry.line, site),
            };
            links.push((entry.first_gid, link));
        }
        links
    }

    fn open_tileset(&mut self, path: &str, line: usize, site: &ReferenceSite<'a>) -> Link {
        // These tilesets are built into Tiled, for automapping rules.
        if path.starts_with(":/") || path.starts_with("qrc:") {
            return Link::Lost;
        }
        if let Some(tileset) = self.exported(path, site) {
            return Link::Exported(tileset, None);
        }
        let Some(file) = self.require("tileset", path, line, site) else { return Link::Lost };
        if let Some(known) = self.external_tilesets.get(&*file.relative) {
            return known.clone();
        }
        let site = self.site_of(file, site);
        let link = match self.accounted(tiled::read_tileset(file), &site) {
            Some(document) => self.add_tileset(document, site, false),
            None => Link::Lost,
        };
        self.external_tilesets.insert(&file.relative, link.clone());
        link
    }

    fn add_tileset(
        &mut self,
        document: TilesetDocument,
        site: ReferenceSite<'a>,
        is_embedded: bool,
    ) -> Link {
        // A map for Phaser embeds a copy of each tileset, so only the image paths show that a
        // tileset is an exported one.
        let exported =
            document.images().next().and_then(|image| self.exported(&image.source, &site));
        if let Some(tileset) = exported {
            self.embedded_copies.push((document, site));
            return Link::Exported(tileset, Some(self.embedded_copies.len() - 1));
        }
        let tileset = Tileset::open(document, site, is_embedded, self);
        self.tilesets.push(tileset);
        Link::Own(self.tilesets.len() - 1)
    }

    /// Returns the exported tileset that a path refers to, unless the path is a file in the art
    /// folder.
    fn exported(&self, written: &str, site: &ReferenceSite) -> Option<ExportedTileset> {
        // Only the path's form is checked, so the exported file need not exist yet.
        let tileset = exported::tileset_at(&site.path_to(written), self.settings)?;
        if self.find(written, site).is_some() {
            return None;
        }
        Some(tileset)
    }

    /// Loads the object's template, if it has one that is not loaded yet.
    fn open_template(&mut self, object: &ObjectDocument, site: &ReferenceSite<'a>) {
        let Some(path) = &object.template else { return };
        let Some(file) = self.require("template", path, object.line, site) else { return };
        if self.templates.contains_key(&*file.relative) {
            return;
        }
        let site = self.site_of(file, site);
        let template = self.accounted(tiled::read_template(file), &site).map(|document| Template {
            tilesets: self.link(&document.tilesets, &site),
            object: document.object,
            site,
        });
        self.templates.insert(&file.relative, template);
    }

    /// Returns the object's template. `None` if it has none, or the template could not be loaded.
    pub fn template_of(
        &self,
        object: &ObjectDocument,
        site: &ReferenceSite,
    ) -> Option<&Template<'a>> {
        self.templates.get(&*self.find(object.template.as_ref()?, site)?.relative)?.as_ref()
    }

    /// Finds the file that a path `written` in `site` refers to. Of files whose names differ only
    /// in case, it takes the one that is spelt as written.
    pub fn find(&self, written: &str, site: &ReferenceSite) -> Option<&'a FoundFile> {
        let path = site.path_to(written);
        let candidates = self.files.get(&case_folded(&path))?;
        let exact = candidates.iter().find(|file| to_nfc(&file.relative) == to_nfc(&path));
        exact.or(candidates.first()).copied()
    }

    /// Like [`Self::find`], but reports a missing file. `kind` names the kind of file in the
    /// message.
    pub fn require(
        &mut self,
        kind: &str,
        written: &str,
        line: usize,
        site: &ReferenceSite,
    ) -> Option<&'a FoundFile> {
        let found = self.find(written, site);
        if found.is_none() {
            let diagnostic = if site.path_to(written).starts_with("../") {
                missing_tile::file_outside(kind, written)
            } else {
                missing_tile::file_gone(kind, written)
            };
            self.diagnostics.push(site.locate(line, diagnostic));
        }
        found
    }
}
