//! The maps that the settings name, and the tilesets and templates that those do.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::AtomicUsize;

use rayon::prelude::*;
use tilekiln_runtime::Shape;

use super::exported;
use super::tileset::Tileset;
use crate::config::{MapSettings, Settings};
use crate::finding::Rule;
use crate::import::tiled::{
    self, Fault, LayerContent, MapDocument, ObjectDocument, TilesetDocument, TilesetEntry,
    TilesetSource,
};
use crate::import::{Format, FoundFile};
use crate::model::{CellSource, ExportedTileset, Origin, Problem, Statement};
use crate::names::{composed, folded};
use crate::paths::relative;
use crate::resolve::ArtFolder;
use crate::resolve::map_use::MapUses;
use crate::store::Store;

pub struct Library<'a> {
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
    pub problems: Vec<Problem>,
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

    pub fn problem(&self, line: usize, statement: Statement) -> Problem {
        statement.at(self.at(line), &self.allow)
    }

    pub fn ignored(&self, line: usize, what: &str) -> Problem {
        let help = "take it out in Tiled, or do the same in the game and waive this rule";
        self.problem(
            line,
            Statement::new(
                Rule::MapFeatureIgnored,
                format!("it has {what}, which tilekiln ignores"),
                help,
            ),
        )
    }

    fn unreadable(&self, Fault { line, cause, remedy, is_unsupported }: Fault) -> Problem {
        let rule = if is_unsupported { Rule::UnsupportedMap } else { Rule::UnreadableMap };
        Statement::new(rule, cause, remedy).at(Origin { line, ..self.origin.clone() }, &self.allow)
    }

    /// The path from the folder of art that one written in this file leads to.
    pub fn path_to(&self, written: &str) -> String {
        let depth = self.file.relative.split('/').count();
        let art_folder = self.file.path.ancestors().nth(depth).unwrap_or(Path::new(""));
        relative(&self.file.path.with_file_name("").join(written.replace('\\', "/")), art_folder)
    }
}

impl<'a> Library<'a> {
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
            problems: Vec::new(),
        };
        let candidates =
            files.iter().filter(|file| matches!(file.format, Format::Map | Format::Json));
        let named = Vec::from_iter(candidates.filter_map(|file| {
            Some((file, MapSettings::of(&composed(&file.relative), &settings.maps)?))
        }));
        library.report_unused_globs(&named);
        let kept_cells = AtomicUsize::new(0);
        let read = Vec::from_par_iter(
            named.par_iter().map(|(file, _)| tiled::read_map(file, store, &kept_cells)),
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
                Err(fault) => library.problems.push(site.unreadable(fault)),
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
                let help = "globs start under the folder of art; a map is a `.tmx` or `.tmj`, or a `.json` if the glob ends so";
                let statement = Statement::new(
                    Rule::UnusedMatch,
                    format!("`{}` matches no map", glob.typed),
                    help,
                );
                self.problems
                    .push(statement.at(Origin::line(&text.file, text.line(section.span())), &[]));
            }
        }
    }

    fn open(&mut self, mut map: OpenMap<'a>) {
        let (site, document) = (&map.site, &map.document);
        if let Some(grid) = self.settings.grid.filter(|&grid| !document.is_on(grid)) {
            let name = |shape| if shape == Shape::Square { "square" } else { "isometric" };
            let message = format!(
                "its grid is {}, of {} px, and that of the settings is {}, of {} px",
                name(document.shape),
                document.tile,
                name(grid.shape),
                grid.tile
            );
            let help =
                "correct `[grid]`, or narrow the `match` of `[[maps]]` to leave this map out";
            return self
                .problems
                .push(site.problem(document.line, Statement::new(Rule::MapGrid, message, help)));
        }
        map.tilesets = self.link(&document.tilesets, site);
        for layer in &document.layers {
            self.problems.extend(layer.ignored.iter().map(|what| site.ignored(layer.line, what)));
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
                self.problems.push(site.unreadable(fault));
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
            .map_err(|fault| self.problems.push(site.unreadable(fault)))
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

    /// As `find`, with a problem if it is not there.
    pub fn require(
        &mut self,
        kind: &str,
        written: &str,
        line: usize,
        site: &Site,
    ) -> Option<&'a FoundFile> {
        let found = self.find(written, site);
        if found.is_none() {
            let (fact, help) = match site.path_to(written).starts_with("../") {
                true => (
                    "is outside the folder of art",
                    "move it in, or set `source` to a folder that holds it too",
                ),
                false => ("is gone", "restore it, or choose another in Tiled"),
            };
            let statement =
                Statement::new(Rule::MissingTile, format!("the {kind} `{written}` {fact}"), help);
            self.problems.push(site.problem(line, statement));
        }
        found
    }
}
