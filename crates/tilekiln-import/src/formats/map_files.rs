//! Reads a map file of any format into a document (its parsed contents), or takes the document from
//! the cache.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::digest::Digest;
use tilekiln_core::error::{Error, Result};
use tilekiln_core::store::{Memo, Store, read_file};
use tilekiln_model::catalog::{CellSource, MapCells};
use tilekiln_runtime::map::Cells;

use super::image_files::CONTENTS;
use super::tree::{Node, Parsed};
use super::{MAP_FORMATS, tiled};
use crate::documents::MapDocument;
use crate::rules::unreadable_map;
use crate::scan::{Format, FoundFile};

/// Caches everything in a map but its cells, by the file's content hash.
const MAPS: Memo<MapDocument> = Memo::new("maps").sharded().counted();
/// Caches the maps of a file that has several, with their cells, by the file's content hash.
const PROJECTS: Memo<Project> = Memo::new("map-projects").sharded();
/// The largest width or height of a map, in cells.
pub const MAX_SIDE: i32 = 8192;
/// The most cells, over all maps, that stay in memory after parsing. The other maps are parsed
/// again when their cells are needed.
const MAX_KEPT_CELLS: usize = 1 << 24;

pub struct MapFormat {
    /// The extensions of the format's maps, in lower case and without the dot.
    pub extensions: &'static [&'static str],
    /// The extensions of the other files that those maps refer to, such as tilesets.
    pub part_extensions: &'static [&'static str],
    pub read: MapReader,
}

/// A map's document, and the cells of its tile layers.
pub type ReadMap = (MapDocument, MapCells);

/// Gives the bytes of the file at a path from a project's folder.
pub type ReadPart<'a> = &'a mut dyn FnMut(&str) -> Parsed<Vec<u8>>;

/// Parses the bytes of a file.
pub enum MapReader {
    One(fn(&[u8]) -> Parsed<ReadMap>),
    /// For a project of several maps, which may keep them in further files.
    Several(fn(&[u8], ReadPart) -> Parsed<Vec<ReadMap>>),
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Project {
    /// The path and the content hash of each further file that the maps were read from.
    parts: Vec<(String, Digest)>,
    maps: Vec<ReadMap>,
}

impl MapFormat {
    /// Classifies an extension as a map or as a file that maps refer to. `None` if it is neither.
    pub fn kind_of_file(extension: &str) -> Option<Format> {
        for format in MAP_FORMATS {
            if format.extensions.contains(&extension) {
                return Some(Format::Map);
            }
            if format.part_extensions.contains(&extension) {
                return Some(Format::MapPart);
            }
        }
        None
    }

    /// Returns the format of a map file. A generic extension, such as `.json`, is taken as Tiled's.
    fn of(path: &Path) -> &'static Self {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        MAP_FORMATS
            .iter()
            .find(|format| format.extensions.contains(&&*extension))
            .unwrap_or(&tiled::FORMAT)
    }
}

/// Reads the maps of a file. `kept_cells` counts the cells parsed by all calls together, to limit how
/// many stay in memory.
pub fn read_maps(
    found: &FoundFile,
    store: &Store,
    kept_cells: &AtomicUsize,
) -> Parsed<Vec<(MapDocument, CellSource)>> {
    match MapFormat::of(&found.path).read {
        MapReader::One(read) => Ok(vec![read_map(found, read, store, kept_cells)?]),
        MapReader::Several(read) => read_project(&found.path, read, store),
    }
}

/// Reads a file of several maps, unless the cache has them for its content and that of its parts. Their
/// cells stay in memory, since reading one map again would mean parsing them all.
fn read_project(
    path: &Path,
    read: fn(&[u8], ReadPart) -> Parsed<Vec<ReadMap>>,
    store: &Store,
) -> Parsed<Vec<(MapDocument, CellSource)>> {
    let bytes = read_bytes(path)?;
    let (content, read_part) =
        (Digest::of_bytes(&bytes), |part: &str| read_bytes(&path.with_file_name(part)));
    let is_current = |(part, digest): &(String, Digest)| {
        read_part(part).is_ok_and(|bytes| Digest::of_bytes(&bytes) == *digest)
    };
    let project = match store.memos.get(&PROJECTS, content) {
        Some(cached) if cached.parts.iter().all(is_current) => cached,
        _ => {
            let mut parts = Vec::new();
            let maps = read(&bytes, &mut |part| {
                read_part(part)
                    .inspect(|bytes| parts.push((part.to_owned(), Digest::of_bytes(bytes))))
            })?;
            let project = Project { parts, maps };
            store.memos.insert(&PROJECTS, content, &project);
            project
        }
    };
    let with_source = |(map, cells): ReadMap| {
        let (content, cells) = (Digest::of(&cells), Some(Arc::new(cells)));
        (map, CellSource { path: path.to_owned(), content, cells, read_again })
    };
    Ok(project.maps.into_iter().map(with_source).collect())
}

/// Reads a map. A file whose stamp (metadata) is in the cache is not read, and one whose content is
/// there is not parsed. If the result holds no cells, it parses the file again when asked for them.
fn read_map(
    found: &FoundFile,
    read: fn(&[u8]) -> Parsed<ReadMap>,
    store: &Store,
    kept_cells: &AtomicUsize,
) -> Result<(MapDocument, CellSource), Diagnostic> {
    let source =
        |content, cells| CellSource { path: found.path.clone(), content, cells, read_again };
    let stamp = found.stamp_digest();
    if let Some(content) = stamp.and_then(|stamp| store.memos.get(&CONTENTS, stamp))
        && let Some(map) = store.memos.get(&MAPS, content)
    {
        return Ok((map, source(content, None)));
    }

    let bytes = read_bytes(&found.path)?;
    let content = Digest::of_bytes(&bytes);
    if let Some(stamp) = stamp {
        store.memos.insert(&CONTENTS, stamp, &content);
    }
    if let Some(map) = store.memos.get(&MAPS, content) {
        return Ok((map, source(content, None)));
    }
    let (map, cells) = read(&bytes)?;
    store.memos.insert(&MAPS, content, &map);
    let count = cells.iter().map(Vec::len).sum();
    let has_room = kept_cells.fetch_add(count, Relaxed) + count <= MAX_KEPT_CELLS;
    Ok((map, source(content, has_room.then(|| Arc::new(cells)))))
}

/// Parses a map again for its cells. Fails if the file has changed since it was first read.
fn read_again(source: &CellSource) -> Result<MapCells> {
    if let Ok(bytes) = read_bytes(&source.path)
        && Digest::of_bytes(&bytes) == source.content
        && let MapReader::One(read) = MapFormat::of(&source.path).read
        && let Ok((_, cells)) = read(&bytes)
    {
        return Ok(cells);
    }
    Err(Error::changed(&source.path))
}

/// Reads the bytes of a map, or of a file that a map refers to.
pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    read_file(path).map_err(unreadable_map::because)
}

/// Refuses a map whose layers have more cells in all than the limit.
pub(super) fn check_cell_count(map: &Node, cells: usize) -> Parsed<()> {
    if cells <= Cells::MAX {
        return Ok(());
    }
    let cause = format!("its layers have {cells} cells in all, and the limit is {}", Cells::MAX);
    Err(unreadable_map::on_line(
        map.line,
        cause,
        "merge some layers, or split it into several maps",
    ))
}
