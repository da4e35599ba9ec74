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

use super::image_files::CONTENTS;
use super::{MAP_FORMATS, tiled};
use crate::documents::MapDocument;
use crate::rules::unreadable_map;
use crate::scan::{Format, FoundFile};

/// Caches everything in a map but its cells, by the file's content hash.
const MAPS: Memo<MapDocument> = Memo::new("maps").sharded().counted();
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

/// Parses a map's bytes into its document and the cells of its tile layers.
type MapReader = fn(&[u8]) -> Result<(MapDocument, MapCells), Diagnostic>;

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

/// Reads a map. A file whose stamp (metadata) is in the cache is not read, and one whose content is
/// there is not parsed. `kept_cells` counts the cells parsed by all calls together, to limit how
/// many stay in memory. If the result holds no cells, it parses the file again when asked for them.
pub fn read_map(
    found: &FoundFile,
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
    let (map, cells) = (MapFormat::of(&found.path).read)(&bytes)?;
    store.memos.insert(&MAPS, content, &map);
    let count = cells.iter().map(Vec::len).sum();
    let has_room = kept_cells.fetch_add(count, Relaxed) + count <= MAX_KEPT_CELLS;
    Ok((map, source(content, has_room.then(|| Arc::new(cells)))))
}

/// Parses a map again for its cells. Fails if the file has changed since it was first read.
fn read_again(source: &CellSource) -> Result<MapCells> {
    if let Ok(bytes) = read_bytes(&source.path)
        && Digest::of_bytes(&bytes) == source.content
        && let Ok((_, cells)) = (MapFormat::of(&source.path).read)(&bytes)
    {
        return Ok(cells);
    }
    Err(Error::changed(&source.path))
}

/// Reads the bytes of a map, or of a file that a map refers to.
pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    read_file(path).map_err(unreadable_map::because)
}
