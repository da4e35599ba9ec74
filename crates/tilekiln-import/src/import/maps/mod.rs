//! The maps that the settings name, and the tilesets and templates that those do.

mod exported;
pub mod tileset;

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::AtomicUsize;

use rayon::prelude::*;
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::names::{composed, folded};
use tilekiln_core::origin::Origin;
use tilekiln_core::paths::relative;
use tilekiln_core::store::Store;
use tilekiln_model::catalog::CellSource;
use tilekiln_model::config::{MapSettings, Settings};

use super::map_use::MapUses;
use crate::ArtFolder;
use crate::documents::{
    ExportedTileset, LayerContent, MapDocument, ObjectDocument, TilesetDocument, TilesetEntry,
    TilesetSource,
};
use crate::formats::{read_map, tiled};
use crate::rules::{map_feature_ignored, map_grid, missing_tile, unused_match};
use crate::scan::{Format, FoundFile};
use tileset::Tileset;

pub struct MapFiles<'a> {
    pub settings: &'a Settings,
    pub folder: &'a ArtFolder,
    pub store: &'a Store,
    /// By their folded paths, since a map that was made on Windows may spell one in any case.
    files: HashMap<String, &'a FoundFile>,
    pub maps: Vec<OpenMap<'a>>,
    pub tilesets: Vec<Tileset<'a>>,
    /// By their files' paths, as are the templates.
    external_tilesets: HashMap<&'a str, Link>,
    templates: HashMap<&'a str, Option<Template>>,
    pub uses: MapUses<'a>,
    pub diagnostics: Vec<Diagnostic>,
}

pub struct OpenMap<'a> {
    pub site: Site<'a>,
    pub settings: MapSettings<'a>,
    pub document: MapDocument,
    pub cells: CellSource,
    pub tilesets: Links,
}

/// A file that names others.
#[derive(Clone)]
pub struct Site<'a> {
    pub file: &'a FoundFile,
    pub origin: Origin,
    /// The waivers of the first map that needs it.
    pub allow: Vec<Rule>,
}

pub struct Template {
    pub object: ObjectDocument,
    pub tilesets: Links,
}

/// Tilesets with their first numbers, in order.
pub type Links = Vec<(u32, Link)>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Link {
    /// A place among the library's tilesets.
    Own(usize),
    Exported(ExportedTileset),
    /// It has a finding already, or draws nothing.
    Lost,
}

impl Site<'_> {
    pub fn at(&self, line: usize) -> Origin {
        Origin { line: Some(line), ..self.origin.clone() }
    }

    /// Places a diagnostic on a line of this file.
    pub fn locate(&self, line: usize, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.at(self.at(line), &self.allow)
    }

    /// Says that a line of this file has a feature that is not supported.
    pub fn ignored(&self, line: usize, feature: &str) -> Diagnostic {
        self.locate(line, map_feature_ignored::ignored(feature))
    }

    /// Places in this file what its reader has said.
    fn unreadable(&self, cause: Diagnostic) -> Diagnostic {
        cause.in_file(&self.origin, &self.allow)
    }

    /// The path from the folder of art that one written in this file leads to.
    pub fn path_to(&self, written: &str) -> String {
        let depth = self.file.relative.split('/').count();
        let art_folder = self.file.path.ancestors().nth(depth).unwrap_or(Path::new(""));
        relative(&self.file.path.with_file_name("").join(written.replace('\\', "/")), art_folder)
    }
}

impl<'a> MapFiles<'a> {
    pub fn read(
        files: &'a [FoundFile],
        folder: &'a ArtFolder,
        settings: &'a Settings,
        store: &'a Store,
    ) -> (Self, MapUses<'a>) {
        let files = if settings.maps.is_empty() { &[] } else { files };
        let mut library = Self {
            settings,
            folder,
            store,
            files: files.iter().map(|file| (folded(&file.relative), file)).collect(),
            maps: Vec::new(),
            tilesets: Vec::new(),
            external_tilesets: HashMap::new(),
            templates: HashMap::new(),
            uses: MapUses::new(),
            diagnostics: Vec::new(),
        };
        let candidates =
            files.iter().filter(|file| matches!(file.format, Format::Map | Format::Json));
        let named = Vec::from_iter(candidates.filter_map(|file| {
            Some((file, MapSettings::of(&composed(&file.relative), &settings.maps)?))
        }));
        library.report_unused_globs(&named);
        let kept_cells = AtomicUsize::new(0);
        let read = Vec::from_par_iter(
            named.par_iter().map(|(file, _)| read_map(file, store, &kept_cells)),
        );
        for ((file, settings), read) in named.into_iter().zip(read) {
            let site = Site { file, origin: folder.origin_of(file), allow: settings.allow.clone() };
            match read {
                Ok((document, cells)) => library.open(OpenMap {
                    site,
                    settings,
                    document,
                    cells,
                    tilesets: Links::new(),
                }),
                Err(fault) => library.diagnostics.push(site.unreadable(fault)),
            }
        }
        library.note_tiles();
        let uses = std::mem::take(&mut library.uses);
        (library, uses)
    }

    fn report_unused_globs(&mut self, named: &[(&FoundFile, MapSettings)]) {
        let text = &self.settings.text;
        for section in &self.settings.maps {
            for glob in section
                .globs()
                .iter()
                .filter(|glob| !named.iter().any(|(file, _)| glob.matches_map(&file.relative)))
            {
                let origin = Origin::line(&text.file, text.line(section.span()));
                self.diagnostics.push(unused_match::unused_map_glob(&glob.typed).at(origin, &[]));
            }
        }
    }

    fn open(&mut self, mut map: OpenMap<'a>) {
        let (site, document) = (&map.site, &map.document);
        if let Some(other_grid) =
            self.settings.grid.and_then(|grid| map_grid::compare(document, grid))
        {
            self.diagnostics.push(site.locate(document.line, other_grid));
            return;
        }
        map.tilesets = self.link(&document.tilesets, site);
        for layer in &document.layers {
            self.diagnostics
                .extend(layer.ignored.iter().map(|what| site.ignored(layer.line, what)));
            match &layer.content {
                LayerContent::Objects { objects, .. } => {
                    objects.iter().for_each(|object| self.open_template(object, site));
                }
                LayerContent::Image(Some(image)) => self.note_picture(image, site),
                _ => {}
            }
        }
        self.maps.push(map);
    }

    fn link(&mut self, entries: &[TilesetEntry], site: &Site<'a>) -> Links {
        let link = |entry: &TilesetEntry| {
            let link = match &entry.source {
                TilesetSource::Embedded(document) => {
                    self.add_tileset(TilesetDocument::clone(document), site.clone(), true)
                }
                TilesetSource::File(path) => self.open_tileset(path, entry.line, site),
            };
            (entry.first_gid, link)
        };
        entries.iter().map(link).collect()
    }

    fn open_tileset(&mut self, path: &str, line: usize, site: &Site<'a>) -> Link {
        // Tiled has these within itself, for the rules of automapping.
        if path.starts_with(":/") || path.starts_with("qrc:") {
            return Link::Lost;
        }
        if let Some(tileset) = self.exported(path, site) {
            return Link::Exported(tileset);
        }
        let Some(file) = self.require("tileset", path, line, site) else { return Link::Lost };
        if let Some(known) = self.external_tilesets.get(&*file.relative) {
            return known.clone();
        }
        let site = Site { file, origin: self.folder.origin_of(file), allow: site.allow.clone() };
        let link = match tiled::read_tileset(file) {
            Ok(document) => self.add_tileset(document, site, false),
            Err(fault) => {
                self.diagnostics.push(site.unreadable(fault));
                Link::Lost
            }
        };
        self.external_tilesets.insert(&file.relative, link.clone());
        link
    }

    fn add_tileset(
        &mut self,
        document: TilesetDocument,
        site: Site<'a>,
        is_embedded: bool,
    ) -> Link {
        // A map for Phaser has a copy of each tileset in it, and only the images show whose that is.
        if let Some(tileset) =
            document.images().next().and_then(|image| self.exported(&image.source, &site))
        {
            return Link::Exported(tileset);
        }
        let tileset = Tileset::open(document, site, is_embedded, self);
        self.tilesets.push(tileset);
        Link::Own(self.tilesets.len() - 1)
    }

    fn exported(&self, written: &str, site: &Site) -> Option<ExportedTileset> {
        exported::tileset_at(&site.path_to(written), self.settings)
            .filter(|_| self.find(written, site).is_none())
    }

    fn open_template(&mut self, object: &ObjectDocument, site: &Site<'a>) {
        let Some(file) = object
            .template
            .as_ref()
            .and_then(|path| self.require("template", path, object.line, site))
        else {
            return;
        };
        if self.templates.contains_key(&*file.relative) {
            return;
        }
        let site = Site { file, origin: self.folder.origin_of(file), allow: site.allow.clone() };
        let template = tiled::read_template(file)
            .map_err(|fault| self.diagnostics.push(site.unreadable(fault)))
            .ok();
        let template = template.map(|read| Template {
            tilesets: self.link(&read.tilesets, &site),
            object: read.object,
        });
        self.templates.insert(&file.relative, template);
    }

    pub fn template_of(&self, object: &ObjectDocument, site: &Site) -> Option<&Template> {
        self.templates.get(&*self.find(object.template.as_ref()?, site)?.relative)?.as_ref()
    }

    pub fn find(&self, written: &str, site: &Site) -> Option<&'a FoundFile> {
        self.files.get(&folded(&site.path_to(written))).copied()
    }

    /// As `find`, with a diagnostic if it is not there.
    pub fn require(
        &mut self,
        kind: &str,
        written: &str,
        line: usize,
        site: &Site,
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
