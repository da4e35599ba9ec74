//! Reads Tiled's maps, tilesets and templates, in XML or JSON.
//!
//! Both syntaxes are parsed into the same tree, which uses the XML's names. Each file is read on
//! its own, and its references to other files are followed later.

mod cells;
mod json;
mod layers;
mod map;
mod node;
mod object;
mod tileset;
mod xml;

use tilekiln_core::diagnostic::Diagnostic;

use super::map_files::read_bytes;
use super::{MapFormat, text};
use crate::documents::{TemplateDocument, TilesetDocument};
use crate::rules::unreadable_map;
use crate::scan::FoundFile;
use node::Node;

pub const FORMAT: MapFormat = MapFormat {
    extensions: &["tmx", "tmj"],
    part_extensions: &["tsx", "tsj", "tx", "tj"],
    read: |bytes| map::read(&parse_tree(bytes, "map")?),
};

const SAVE_AGAIN: &str = "open it in Tiled and save it again, or restore it from version control";

type Parsed<T> = std::result::Result<T, Diagnostic>;

pub fn read_tileset(found: &FoundFile) -> Parsed<TilesetDocument> {
    tileset::read(&parse_tree(&read_bytes(&found.path)?, "tileset")?)
}

pub fn read_template(found: &FoundFile) -> Parsed<TemplateDocument> {
    object::read_template(&parse_tree(&read_bytes(&found.path)?, "template")?)
}

/// Parses XML or JSON into a tree, and checks that the root element is named `kind`.
fn parse_tree<'a>(bytes: &'a [u8], kind: &'static str) -> Parsed<Node<'a>> {
    let text = text::decode(bytes)
        .map_err(|line| unreadable_map::on_line(line, text::NOT_UTF_8, text::SAVE_AS_UTF_8))?;
    if let Some((_, line)) = text.lines().zip(1..).find(|(line, _)| line.starts_with("<<<<<<< ")) {
        return Err(unreadable_map::on_line(
            line,
            "it has a merge conflict",
            "resolve that, or take one side's file whole",
        ));
    }
    let root = if text.trim_start().starts_with('{') {
        json::parse(text, kind)?
    } else {
        xml::parse(text)?
    };
    if root.name == kind {
        Ok(root)
    } else {
        Err(root.error(format!("it holds a `{}`, and not a {kind}", root.name)))
    }
}
