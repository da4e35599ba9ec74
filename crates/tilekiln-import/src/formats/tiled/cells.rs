//! The cells of tile layers, in every encoding.

use std::collections::HashMap;
use std::io::{self, Read};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::{GzDecoder, ZlibDecoder};
use rayon::prelude::*;
use ruzstd::decoding::StreamingDecoder;
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_runtime::map::Cells;
use tilekiln_runtime::{Cell, MapSize};

use super::Parsed;
use super::node::Node;
use crate::documents::Gid;
use crate::rules::unreadable_map;

pub const MAX_SIDE: i32 = 8192;
/// No chunk of an infinite map is further from cell (0, 0).
const REACH: i32 = 100_000;
/// Tiled sizes an infinite map in whole chunks of this side.
const CHUNK: i32 = 16;
const BYTES_PER_CELL: usize = size_of::<u32>();

#[derive(Clone, Copy)]
pub struct Extent {
    pub origin: Cell,
    pub size: MapSize,
}

/// A layer's cells, row by row: 0 if empty, or else a place in `used`, from 1.
pub struct Indexed {
    pub cells: Vec<u32>,
    /// Each with the first cell that has it.
    pub used: Vec<(Gid, Cell)>,
}

/// A rectangle of a layer that is written in one piece.
struct Block<'a> {
    extent: Extent,
    /// It says how the text is encoded.
    data: &'a Node<'a>,
    holder: &'a Node<'a>,
}

/// The extent of a map, and the cells of these tile layers of it.
pub fn read(map: &Node, layers: &[&Node]) -> Parsed<(Extent, Vec<Indexed>)> {
    let is_infinite = map.flag("infinite") == Some(true);
    let stated = Extent {
        origin: Cell::new(0, 0),
        size: if is_infinite { MapSize::new(1, 1) } else { size_of_node(map)? },
    };
    let blocks =
        layers.iter().map(|layer| blocks(layer, is_infinite)).collect::<Parsed<Vec<_>>>()?;
    refuse_too_many(map, blocks.iter().flatten().map(|block| area(block.extent.size)).sum())?;
    refuse_too_many(map, area(stated.size) * layers.len())?;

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
    refuse_too_many(map, area(extent.size) * layers.len())?;
    Ok((
        extent,
        decoded.into_par_iter().map(|blocks| indexed(joined(blocks, extent), extent)).collect(),
    ))
}

fn area(size: MapSize) -> usize {
    size.width as usize * size.height as usize
}

fn size_of_node(node: &Node) -> Parsed<MapSize> {
    Ok(MapSize::new(
        node.whole("width", 1..=MAX_SIDE, None)?,
        node.whole("height", 1..=MAX_SIDE, None)?,
    ))
}

fn refuse_too_many(map: &Node, cells: usize) -> Parsed<()> {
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

fn blocks<'a>(layer: &'a Node, is_infinite: bool) -> Parsed<Vec<Block<'a>>> {
    let data = layer.child("data").ok_or_else(|| layer.fault("this layer has no `data`"))?;
    let extent = |node: &Node| {
        let place = |key| node.whole(key, -REACH..=REACH, Some(0));
        Ok(Extent { origin: Cell::new(place("x")?, place("y")?), size: size_of_node(node)? })
    };
    let chunks =
        data.all("chunk").map(|chunk| Ok(Block { extent: extent(chunk)?, data, holder: chunk }));
    let has_own_cells = !is_infinite || !data.text.trim().is_empty();
    let whole = has_own_cells.then(|| Ok(Block { extent: extent(layer)?, data, holder: data }));
    whole.into_iter().chain(chunks).collect()
}

impl Block<'_> {
    fn decode(&self) -> Parsed<Vec<u32>> {
        let (wanted, text) = (area(self.extent.size), &*self.holder.text);
        let gids: Vec<u32> = match self.data.get("encoding").unwrap_or("csv") {
            "csv" => {
                // A lone `char` as the pattern starts a search, which is slow for such short words.
                let numbers =
                    text.split([',']).map(str::trim_ascii).filter(|number| !number.is_empty());
                let gids = numbers
                    .take(wanted + 1)
                    .map(|number| number.parse().map_err(|_| self.no_number(number)));
                gids.collect::<Parsed<_>>()?
            }
            "base64" => {
                let text = String::from_iter(text.split_ascii_whitespace());
                let bytes = BASE64_STANDARD.decode(text).map_err(io::Error::other);
                let bytes =
                    bytes.and_then(|bytes| self.inflated(bytes, (wanted + 1) * BYTES_PER_CELL));
                let bytes = bytes.map_err(|cause| {
                    self.holder.fault(format!("its cells can't be decoded: {cause}"))
                })?;
                bytes.as_chunks().0.iter().map(|&gid| u32::from_le_bytes(gid)).collect()
            }
            other => return Err(self.data.fault(format!("there is no encoding `{other}`"))),
        };
        let MapSize { width, height } = self.extent.size;
        match gids.len() {
            count if count < wanted => Err(self.holder.fault(format!(
                "this layer has {count} cells, and {width}×{height} needs {wanted}"
            ))),
            count if count > wanted => Err(self
                .holder
                .fault(format!("this layer has more cells than the {wanted} of {width}×{height}"))),
            _ => Ok(gids),
        }
    }

    /// It stops at `most` bytes, however many there would be.
    fn inflated(&self, bytes: Vec<u8>, most: usize) -> io::Result<Vec<u8>> {
        let reader: Box<dyn Read> = match self.data.get("compression").unwrap_or_default() {
            "" => return Ok(bytes),
            "zlib" => Box::new(ZlibDecoder::new(&*bytes)),
            "gzip" => Box::new(GzDecoder::new(&*bytes)),
            "zstd" => Box::new(StreamingDecoder::new(&*bytes).map_err(io::Error::other)?),
            other => return Err(io::Error::other(format!("there is no compression `{other}`"))),
        };
        let mut inflated = Vec::with_capacity(most);
        reader.take(most as u64).read_to_end(&mut inflated)?;
        Ok(inflated)
    }

    /// `word` is a slice of the text.
    fn no_number(&self, word: &str) -> Diagnostic {
        let before = &self.holder.text[..word.as_ptr().addr() - self.holder.text.as_ptr().addr()];
        let fault = self
            .holder
            .fault(format!("`{}` is no tile's number", String::from_iter(word.chars().take(20))));
        fault.on_line(self.holder.line + before.matches('\n').count())
    }
}

fn painted((extent, gids): &(Extent, Vec<u32>)) -> impl Iterator<Item = (Cell, u32)> {
    let cells = extent.size.rows().map(|cell| cell.step(extent.origin.x, extent.origin.y));
    cells.zip(gids.iter().copied()).filter(|&(_, gid)| gid != 0)
}

fn painted_chunks<'a>(blocks: impl Iterator<Item = &'a (Extent, Vec<u32>)>) -> Option<Extent> {
    let chunks = blocks
        .flat_map(painted)
        .map(|(cell, _)| [cell.x, cell.y].map(|place| place.div_euclid(CHUNK)));
    let [west, north, east, south] = chunks
        .map(|[x, y]| [x, y, x + 1, y + 1])
        .reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])?
        .map(|edge| edge * CHUNK);
    Some(Extent { origin: Cell::new(west, north), size: MapSize::new(east - west, south - north) })
}

/// What lies off the map is dropped, as Tiled does not show it.
fn joined(mut blocks: Vec<(Extent, Vec<u32>)>, whole: Extent) -> Vec<u32> {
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

fn indexed(mut cells: Vec<u32>, Extent { origin, size }: Extent) -> Indexed {
    let (mut used, mut places) = (Vec::new(), HashMap::new());
    // Hashing each of millions of cells would take longer than all else, so recent ones are at hand.
    let mut recent = vec![(0, 0); 1 << 12];
    for (place, cell) in cells.iter_mut().enumerate().filter(|(_, gid)| **gid != 0) {
        let slot = (*cell ^ *cell >> 20) as usize % recent.len();
        if recent[slot].0 != *cell {
            let index = places.entry(*cell).or_insert_with(|| {
                used.push((
                    Gid(*cell),
                    origin.step(place as i32 % size.width, place as i32 / size.width),
                ));
                used.len() as u32
            });
            recent[slot] = (*cell, *index);
        }
        *cell = recent[slot].1;
    }
    Indexed { cells, used }
}
