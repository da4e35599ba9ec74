//! Reads Tiled's maps, tilesets and templates, in XML or JSON, and its projects and worlds.
//!
//! Both syntaxes are parsed into the same tree, which uses the XML's names. Each file is read on
//! its own, and its references to other files are followed later.

mod cells;
mod json;
mod layers;
mod map;
mod object;
mod project;
mod stagger;
mod tileset;
mod values;
mod wang;
mod world;
mod xml;

use super::map_files::{MapReader, read_bytes};
use super::tree::{Harmless, Node, Parsed, or_help};
use super::{MapFormat, text};
use crate::documents::{
    Ignored, MapDocument, ProjectDocument, TemplateDocument, TilesetDocument, WorldDocument,
};
use crate::rules::unreadable_map;
use crate::scan::{FoundFile, TILED_PROJECT};

pub const WORLD: &str = "world";

pub const FORMAT: MapFormat = MapFormat {
    extensions: &["tmx", "tmj"],
    part_extensions: &["tsx", "tsj", "tx", "tj", TILED_PROJECT, WORLD],
    read: MapReader::One(|bytes| {
        let ((map, cells), ignored) = parse(bytes, "map", map::read)?;
        Ok((MapDocument { ignored, ..map }, cells))
    }),
};

/// What Tiled writes that changes nothing in a game.
const HARMLESS: &Harmless = &[
    // The version that saved the file, and the editor's own settings.
    ("*", "version tiledversion editorsettings"),
    // The editor's counters, and the shape of cells, which Tiled keeps for maps that have no use for it.
    ("map", "nextlayerid nextobjectid compressionlevel hexsidelength staggeraxis staggerindex"),
    // A layer's id and lock, the colour of its outlines, and extents that follow from its cells.
    ("layer", "id locked startx starty width height"),
    ("objectgroup", "id locked color width height"),
    ("imagelayer", "id locked width height"),
    ("group", "id locked width height"),
    // What follows from the tileset's images, and the colour behind them in the editor.
    ("tileset", "tilecount columns tilewidth tileheight margin spacing backgroundcolor"),
    ("image", "format"),
    // How the editor shows a terrain, and how often its brush picks one.
    ("wangset", "tile"),
    ("wangcolor", "color tile probability"),
    ("wangcornercolor", "color tile probability"),
    ("wangedgecolor", "color tile probability"),
    ("terrain", "tile"),
    // A terrain takes a flipped tile only where it has no other.
    ("transformations", "preferuntransformed"),
    // The editor's folders, commands and scripts, and the project's own properties.
    (
        "project",
        "folders commands extensionsPath automappingRulesFile compatibilityVersion property",
    ),
    // How the editor shows a type, and the values that it offers for an enum.
    ("propertytype", "id color drawFill useAs storageType values valuesAsFlags"),
    ("world", "onlyShowAdjacentMaps"),
    ("pattern", "mapWidth mapHeight"),
];

const SAVE_AGAIN: &str = "open it in Tiled and save it again, or restore it from version control";

/// A document, with what its file has that the reader neither uses nor knows to be harmless.
type Accounted<T> = Parsed<(T, Vec<Ignored>)>;

pub fn read_tileset(found: &FoundFile) -> Accounted<TilesetDocument> {
    parse(&read_bytes(&found.path)?, "tileset", tileset::read)
}

pub fn read_template(found: &FoundFile) -> Accounted<TemplateDocument> {
    parse(&read_bytes(&found.path)?, "template", object::read_template)
}

pub fn read_project(found: &FoundFile) -> Accounted<ProjectDocument> {
    parse(&read_bytes(&found.path)?, "project", project::read)
}

pub fn read_world(found: &FoundFile) -> Accounted<WorldDocument> {
    parse(&read_bytes(&found.path)?, "world", world::read)
}

/// Parses XML or JSON into a tree, and calls `read` on its root element, which must be a `kind`.
fn parse<T>(bytes: &[u8], kind: &str, read: fn(&Node) -> Parsed<T>) -> Accounted<T> {
    let parse_and_read = || {
        let text = text::decode(bytes)?;
        let is_json = matches!(kind, "project" | "world") || text.trim_start().starts_with('{');
        let file = if is_json { json::parse(text, kind)? } else { xml::parse(text)? };
        let root = file.children[0].accept();
        if root.name != kind {
            return Err(root.error(format!("it holds a `{}`, and not a {kind}", root.name)));
        }
        Ok((read(root)?, file.unread(HARMLESS)))
    };
    parse_and_read().map_err(|error| unreadable_map::because(or_help(error, SAVE_AGAIN)))
}
