//! Decodes the cells of Tiled's tile layers, in every encoding. A cell holds a gid: Tiled's global
//! tile id, or 0 if the cell is empty.

use std::collections::HashMap;
use std::io::{self, Read};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::{GzDecoder, ZlibDecoder};
use rayon::prelude::*;
use ruzstd::decoding::StreamingDecoder;
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_runtime::{Cell, MapSize};

use crate::documents::{Gid, UsedTile};
use crate::formats::map_files::{MAX_SIDE, check_cell_count};
use crate::formats::tree::{Node, Parsed};
use crate::rules::unreadable_map;

/// The furthest that a chunk of an infinite map may be from cell (0, 0), in cells along each axis.
const MAX_CHUNK_COORDINATE: i32 = 100_000;
/// The side of a chunk, in cells. Tiled sizes an infinite map in whole chunks.
const CHUNK_SIDE: i32 = 16;
const BYTES_PER_CELL: usize = size_of::<u32>();

/// A rectangle of cells.
#[derive(Clone, Copy)]
pub struct Extent {
    pub origin: Cell,
    pub size: MapSize,
}

/// A layer's cells, as indices into the list of the distinct tiles that it uses.
pub struct Indexed {
    /// The cells, row by row: 0 if empty, or else an index into `used`, counted from 1.
    pub cells: Vec<u32>,
    /// Each distinct gid, with the first cell that has it.
    pub used: Vec<(UsedTile, Cell)>,
}

/// A rectangle of cells that is encoded in one piece: a whole layer, or a chunk of one.
struct Block<'a> {
    extent: Extent,
    /// The layer's `<data>` element, which names the encoding and the compression.
    data: &'a Node<'a>,
    /// The element whose text holds the cells: `<data>` itself, or a `<chunk>`.
    element: &'a Node<'a>,
}

/// Returns the extent of the map, and the cells of each of these tile layers. An infinite map's
/// extent is the box of whole chunks around its painted cells, or one cell if it is empty.
pub fn read(map: &Node, layers: &[&Node]) -> Parsed<(Extent, Vec<Indexed>)> {
    let is_infinite = map.flag("infinite") == Some(true);
    let stated = Extent {
        origin: Cell::new(0, 0),
        size: if is_infinite { MapSize::new(1, 1) } else { size_of_node(map)? },
    };
    let blocks =
        layers.iter().map(|layer| blocks(layer, is_infinite)).collect::<Parsed<Vec<_>>>()?;
    check_cell_count(map, blocks.iter().flatten().map(|block| area(block.extent.size)).sum())?;
    check_cell_count(map, area(stated.size) * layers.len())?;

    let decode = |blocks: &Vec<Block>| {
        blocks.iter().map(|block| Ok((block.extent, block.decode()?))).collect()
    };
    let decoded = Vec::<Parsed<Vec<_>>>::from_par_iter(blocks.par_iter().map(decode));
    let decoded = decoded.into_iter().collect::<Parsed<Vec<_>>>()?;

    let extent = if is_infinite {
        painted_chunks(decoded.iter().flatten()).unwrap_or(stated)
    } else {
        stated
    };
    if extent.size.width.max(extent.size.height) > MAX_SIDE {
        let MapSize { width, height } = extent.size;
        let cause = format!(
            "its tiles spread over {width}×{height} cells, and the limit is {MAX_SIDE} a side"
        );
        return Err(unreadable_map::on_line(
            map.line,
            cause,
            "erase stray tiles, or split it into several maps",
        ));
    }
    check_cell_count(map, area(extent.size) * layers.len())?;
    Ok((
        extent,
        decoded
            .into_par_iter()
            .map(|blocks| index_cells(merge_blocks(blocks, extent), extent))
            .collect(),
    ))
}

pub fn area(size: MapSize) -> usize {
    size.width as usize * size.height as usize
}

fn size_of_node(node: &Node) -> Parsed<MapSize> {
    Ok(MapSize::new(
        node.integer("width", 1..=MAX_SIDE, None)?,
        node.integer("height", 1..=MAX_SIDE, None)?,
    ))
}

fn blocks<'a>(layer: &'a Node, is_infinite: bool) -> Parsed<Vec<Block<'a>>> {
    let data = layer.child("data").ok_or_else(|| layer.error("this layer has no `data`"))?;
    let extent = |node: &Node| {
        let position =
            |key| node.integer(key, -MAX_CHUNK_COORDINATE..=MAX_CHUNK_COORDINATE, Some(0));
        Ok(Extent { origin: Cell::new(position("x")?, position("y")?), size: size_of_node(node)? })
    };
    // A layer of chunks names their encoding even if it has none, and has no place of its own.
    for key in ["encoding", "compression"] {
        data.get(key);
    }
    layer.accept_if_one_of("x", &["0"]);
    layer.accept_if_one_of("y", &["0"]);
    let mut blocks = Vec::new();
    if !is_infinite || !data.text.trim().is_empty() {
        blocks.push(Block { extent: extent(layer)?, data, element: data });
    }
    for chunk in data.children_named("chunk") {
        blocks.push(Block { extent: extent(chunk)?, data, element: chunk });
    }
    Ok(blocks)
}

impl Block<'_> {
    fn decode(&self) -> Parsed<Vec<u32>> {
        let (wanted, text) = (area(self.extent.size), &*self.element.text);
        let gids: Vec<u32> = match self.data.get("encoding").unwrap_or("csv") {
            "csv" => {
                // Splitting on a plain `char` starts a search each time, which is slower than an
                // array pattern for such short fields.
                let numbers =
                    text.split([',']).map(str::trim_ascii).filter(|number| !number.is_empty());
                let gids = numbers
                    .take(wanted + 1)
                    .map(|number| number.parse().map_err(|_| self.not_a_number(number)));
                gids.collect::<Parsed<_>>()?
            }
            "base64" => {
                let text = String::from_iter(text.split_ascii_whitespace());
                let bytes = BASE64_STANDARD.decode(text).map_err(io::Error::other);
                let bytes =
                    bytes.and_then(|bytes| self.decompress(bytes, (wanted + 1) * BYTES_PER_CELL));
                let bytes = bytes.map_err(|cause| {
                    self.element.error(format!("its cells can't be decoded: {cause}"))
                })?;
                bytes.as_chunks().0.iter().map(|&gid| u32::from_le_bytes(gid)).collect()
            }
            other => return Err(self.data.error(format!("there is no encoding `{other}`"))),
        };
        let MapSize { width, height } = self.extent.size;
        match gids.len() {
            count if count < wanted => Err(self.element.error(format!(
                "this layer has {count} cells, and {width}×{height} needs {wanted}"
            ))),
            count if count > wanted => Err(self
                .element
                .error(format!("this layer has more cells than the {wanted} of {width}×{height}"))),
            _ => Ok(gids),
        }
    }

    /// Decompresses `bytes`, and stops after `limit` bytes of output.
    fn decompress(&self, bytes: Vec<u8>, limit: usize) -> io::Result<Vec<u8>> {
        let reader: Box<dyn Read> = match self.data.get("compression").unwrap_or_default() {
            "" => return Ok(bytes),
            "zlib" => Box::new(ZlibDecoder::new(&*bytes)),
            "gzip" => Box::new(GzDecoder::new(&*bytes)),
            "zstd" => Box::new(StreamingDecoder::new(&*bytes).map_err(io::Error::other)?),
            other => return Err(io::Error::other(format!("there is no compression `{other}`"))),
        };
        let mut inflated = Vec::with_capacity(limit);
        reader.take(limit as u64).read_to_end(&mut inflated)?;
        Ok(inflated)
    }

    /// Returns the error for a CSV field that is not a number. `word` must be a substring of the
    /// block's text, so that its line can be found.
    fn not_a_number(&self, word: &str) -> Diagnostic {
        let before = &self.element.text[..word.as_ptr().addr() - self.element.text.as_ptr().addr()];
        let error = self
            .element
            .error(format!("`{}` is no tile's number", String::from_iter(word.chars().take(20))));
        error.on_line(self.element.line + before.matches('\n').count())
    }
}

/// Iterates over a block's non-empty cells, with their map positions and gids.
fn painted((extent, gids): &(Extent, Vec<u32>)) -> impl Iterator<Item = (Cell, u32)> {
    let cells = extent.size.rows().map(|cell| cell.step(extent.origin.x, extent.origin.y));
    cells.zip(gids.iter().copied()).filter(|&(_, gid)| gid != 0)
}

/// Returns the bounding box of all non-empty cells, in whole chunks. `None` if all are empty.
fn painted_chunks<'a>(blocks: impl Iterator<Item = &'a (Extent, Vec<u32>)>) -> Option<Extent> {
    let chunks = blocks
        .flat_map(painted)
        .map(|(cell, _)| [cell.x, cell.y].map(|position| position.div_euclid(CHUNK_SIDE)));
    let [west, north, east, south] = chunks
        .map(|[x, y]| [x, y, x + 1, y + 1])
        .reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])?
        .map(|edge| edge * CHUNK_SIDE);
    Some(Extent { origin: Cell::new(west, north), size: MapSize::new(east - west, south - north) })
}

/// Merges a layer's blocks into one grid that covers `whole`. Cells outside it are dropped, as
/// Tiled does not show them.
fn merge_blocks(mut blocks: Vec<(Extent, Vec<u32>)>, whole: Extent) -> Vec<u32> {
    if let [(extent, gids)] = &mut blocks[..]
        && (extent.origin, extent.size) == (whole.origin, whole.size)
    {
        return std::mem::take(gids);
    }
    let mut gids = vec![0; area(whole.size)];
    for (cell, gid) in blocks.iter().flat_map(painted) {
        let within = cell.step(-whole.origin.x, -whole.origin.y);
        if whole.size.contains(within) {
            gids[(within.y * whole.size.width + within.x) as usize] = gid;
        }
    }
    gids
}

/// Replaces each gid in `cells` with an index into a list of the distinct gids.
fn index_cells(mut cells: Vec<u32>, Extent { origin, size }: Extent) -> Indexed {
    let (mut used, mut indices) = (Vec::new(), HashMap::new());
    // A small direct-mapped cache of (gid, index). Hashing each of millions of cells would take
    // longer than all the other work.
    let mut recent = vec![(0, 0); 1 << 12];
    for (position, cell) in cells.iter_mut().enumerate().filter(|(_, gid)| **gid != 0) {
        let slot = (*cell ^ *cell >> 20) as usize % recent.len();
        if recent[slot].0 != *cell {
            let index = indices.entry(*cell).or_insert_with(|| {
                used.push((
                    Gid(*cell).into(),
                    origin.step(position as i32 % size.width, position as i32 / size.width),
                ));
                used.len() as u32
            });
            recent[slot] = (*cell, *index);
        }
        *cell = recent[slot].1;
    }
    Indexed { cells, used }
}
