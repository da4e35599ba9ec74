//! Tiled's maps, tilesets and templates, in XML or JSON.
//!
//! Both syntaxes become one tree, with the names that the XML has. Each file is read on its own:
//! what it says of others is looked up when the catalog is resolved.

mod cells;
mod json;
mod layers;
mod map;
mod node;
mod object;
mod tileset;
mod xml;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub use cells::Gid;
pub use layers::{LayerContent, LayerDocument};
pub use map::{MapDocument, TilesetEntry, TilesetSource};

pub use object::{ObjectDocument, Outline, TemplateDocument};
pub use tileset::{Image, SheetCut, TilesetDocument, WangKind, WangSet};

use super::{CONTENTS, FoundFile, text};
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::model::{CellSource, MapCells};
use crate::store::{Memo, Store, read_file};
use node::Node;

const MAPS: Memo<MapDocument> = Memo::new("maps").sharded().counted();
/// The cells of maps that have just been read are kept up to this many, and else read again.
const MOST_KEPT_CELLS: usize = 1 << 24;
pub const SAVE_AGAIN: &str =
    "open it in Tiled and save it again, or restore it from version control";

/// Why a file can't be read.
#[derive(Clone, Debug)]
pub struct Fault {
    pub line: Option<usize>,
    pub cause: String,
    pub remedy: &'static str,
    /// Whether Tiled would read it, and it is tilekiln that can't.
    pub is_unsupported: bool,
}

type Parsed<T> = std::result::Result<T, Fault>;

impl Fault {
    pub fn at(line: usize, cause: impl ToString, remedy: &'static str) -> Self {
        Self { line: Some(line), cause: cause.to_string(), remedy, is_unsupported: false }
    }
}

/// Neither reads nor parses a map that the store knows. `kept` counts the cells in memory.
pub fn read_map(
    found: &FoundFile,
    store: &Store,
    kept: &AtomicUsize,
) -> Parsed<(MapDocument, CellSource)> {
    let stamp = found.stamp.map(|stamp| Digest::of((found.path.as_os_str(), stamp)));
    let source =
        |content, cells| CellSource { path: found.path.clone(), content, cells, read_again };
    if let Some(content) = stamp.and_then(|stamp| store.memos.get(&CONTENTS, stamp))
        && let Some(map) = store.memos.get(&MAPS, content)
    {
        return Ok((map, source(content, None)));
    }

    let bytes = bytes_of(&found.path)?;
    let content = Digest::of_bytes(&bytes);
    if let Some(stamp) = stamp {
        store.memos.insert(&CONTENTS, stamp, &content);
    }
    let mut cells = None;
    let map = store.memos.try_get_or_make(&MAPS, content, || {
        let (map, layers) = map::read(&tree(&bytes, "map")?)?;
        let count = layers.iter().map(Vec::len).sum();
        cells =
            (kept.fetch_add(count, Relaxed) + count <= MOST_KEPT_CELLS).then(|| Arc::new(layers));
        Ok(map)
    })?;
    Ok((map, source(content, cells)))
}

fn read_again(source: &CellSource) -> Result<MapCells> {
    let bytes =
        bytes_of(&source.path).ok().filter(|bytes| Digest::of_bytes(bytes) == source.content);
    let read = bytes.and_then(|bytes| map::read(&tree(&bytes, "map").ok()?).ok());
    read.map(|(_, cells)| cells).ok_or_else(|| Error::changed(&source.path))
}

pub fn read_tileset(found: &FoundFile) -> Parsed<TilesetDocument> {
    tileset::read(&tree(&bytes_of(&found.path)?, "tileset")?)
}

pub fn read_template(found: &FoundFile) -> Parsed<TemplateDocument> {
    object::read_template(&tree(&bytes_of(&found.path)?, "template")?)
}

fn bytes_of(path: &Path) -> Parsed<Vec<u8>> {
    read_file(path).map_err(|fault| Fault { line: None, ..Fault::at(0, fault.cause, fault.remedy) })
}

/// `kind` is what the file must hold.
fn tree<'a>(bytes: &'a [u8], kind: &'static str) -> Parsed<Node<'a>> {
    let text =
        text::of(bytes).map_err(|line| Fault::at(line, text::NOT_UTF_8, text::SAVE_AS_UTF_8))?;
    if let Some((_, line)) = text.lines().zip(1..).find(|(line, _)| line.starts_with("<<<<<<< ")) {
        return Err(Fault::at(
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
        Err(root.fault(format!("it holds a `{}`, and not a {kind}", root.name)))
    }
}
