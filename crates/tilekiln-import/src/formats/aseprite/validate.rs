//! What the parser is allowed to see. It trusts every length and count in a file, so each chunk
//! is measured here first, and those that don't affect the picture are left out.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::ops::Range;

use flate2::read::ZlibDecoder;
use tilekiln_core::diagnostic::Diagnostic;

use super::file::{damaged, refused};
use crate::documents::tags::MAX_TAGS;
use crate::documents::{MAX_FRAME_PIXELS, canvas_within_limits};

const HEADER: usize = 128;
const SPEED_AT: usize = 18;
const FRAME_HEADER: usize = 16;
const CHUNK_HEADER: usize = 6;
const MAGIC: usize = 0xa5e0;
const MAX_LAYERS: usize = 1024;

/// Of a palette's colours, and of a tileset's tiles.
const MAX_ENTRIES: usize = 1 << 16;

/// Of the cels and tilesets that are unpacked together.
const MAX_LAYER_PIXELS: usize = 2 * MAX_FRAME_PIXELS as usize;

const OLD_PALETTES: [usize; 2] = [0x0004, 0x0011];
const LAYER: usize = 0x2004;
const CEL: usize = 0x2005;
const TAGS: usize = 0x2018;
const PALETTE: usize = 0x2019;
const SLICE: usize = 0x2022;
const TILESET: usize = 0x2023;

/// The kind of cel that shows the pixels of another frame's.
const LINKED_CEL: usize = 1;

type Checked<T = ()> = Result<T, Diagnostic>;

struct FileHeader {
    frames: usize,
    bytes_per_pixel: usize,
}

struct Frame<'a> {
    header: &'a [u8],
    /// Each with its kind.
    chunks: Vec<(usize, &'a [u8])>,
}

fn header(mut file: Fields) -> Checked<FileHeader> {
    let magic = file.skip(4)?.word()?;
    let [frames, width, height, depth] = [file.word()?, file.word()?, file.word()?, file.word()?];
    if magic != MAGIC || [frames, width, height].contains(&0) {
        return Err(damaged("its header is wrong"));
    }
    canvas_within_limits(width as u64, height as u64, frames)?;
    Ok(FileHeader { frames, bytes_per_pixel: depth / 8 })
}

/// The header's milliseconds for a frame. The parser does not keep them.
pub fn speed(bytes: &[u8]) -> Checked<u16> {
    Ok(Fields(bytes).skip(SPEED_AT)?.word()? as u16)
}

/// The same file with only the chunks that are needed to draw these frames, each of them sound.
pub fn needed_chunks(bytes: &[u8], drawn: Range<usize>) -> Checked<Vec<u8>> {
    let mut file = Fields(bytes);
    let FileHeader { frames, bytes_per_pixel } = header(file)?;
    let mut kept = file.take(HEADER)?.to_vec();
    let frames = (0..frames).map(|_| frame(&mut file)).collect::<Checked<Vec<_>>>()?;
    let linked = link_targets(&frames[drawn.clone()])?;

    let is_indexed = bytes_per_pixel == 1;
    let mut tally = Tally { bytes_per_pixel, layers: 0, tags: 0, pixels: 0 };
    for (index, Frame { header, mut chunks }) in frames.into_iter().enumerate() {
        let has_palette = chunks.iter().any(|(kind, _)| *kind == PALETTE);
        let is_linked = |cel| layer_of(cel).is_ok_and(|layer| linked.contains(&(index, layer)));
        chunks.retain(|&(kind, chunk)| match kind {
            LAYER | TAGS | SLICE | TILESET => true,
            CEL => drawn.contains(&index) || is_linked(chunk),
            PALETTE => is_indexed,
            // The old kind is written beside the new, and lacks its alpha.
            old => OLD_PALETTES.contains(&old) && is_indexed && !has_palette,
        });

        // A frame's size is not read. Its chunks are counted in two places.
        kept.extend([&header[..6], &[0; 2], &header[8..12]].concat());
        kept.extend((chunks.len() as u32).to_le_bytes());
        for (kind, chunk) in chunks {
            if index > 0 && (kind == PALETTE || OLD_PALETTES.contains(&kind)) {
                return Err(refused("a palette that changes between frames"));
            }
            tally.measure(kind, Fields(&chunk[CHUNK_HEADER..]))?;
            kept.extend(chunk);
        }
    }
    Ok(kept)
}

fn frame<'a>(file: &mut Fields<'a>) -> Checked<Frame<'a>> {
    let mut frame = Fields(file.block()?);
    let header = frame.take(FRAME_HEADER)?;
    let mut chunks = Vec::new();
    while !frame.0.is_empty() {
        let chunk = frame.block()?;
        chunks.push((Fields(chunk).skip(4)?.word()?, chunk));
    }
    Ok(Frame { header, chunks })
}

fn layer_of(cel: &[u8]) -> Checked<usize> {
    Fields(cel).skip(CHUNK_HEADER)?.word()
}

/// The frame and the layer of each cel that these frames link to.
fn link_targets(frames: &[Frame]) -> Checked<BTreeSet<(usize, usize)>> {
    let mut targets = BTreeSet::new();
    for &(_, cel) in frames.iter().flat_map(|frame| &frame.chunks).filter(|(kind, _)| *kind == CEL)
    {
        let mut fields = Fields(&cel[CHUNK_HEADER..]);
        if fields.skip(7)?.word()? == LINKED_CEL {
            targets.insert((fields.skip(7)?.word()?, layer_of(cel)?));
        }
    }
    Ok(targets)
}

/// What the chunks so far add up to.
struct Tally {
    bytes_per_pixel: usize,
    layers: usize,
    tags: usize,
    pixels: u64,
}

impl Tally {
    fn measure(&mut self, kind: usize, mut chunk: Fields) -> Checked {
        match kind {
            LAYER => {
                let is_tilemap = chunk.skip(2)?.word()? == 2;
                if chunk.skip(6)?.word()? > 18 {
                    return Err(refused("a blend mode from a newer Aseprite"));
                }
                chunk.skip(4)?.text()?.skip(4 * usize::from(is_tilemap))?;
                self.layers += 1;
                at_most(self.layers, MAX_LAYERS, "layers")
            }
            CEL => self.cel(chunk),
            TAGS => {
                let count = chunk.word()?;
                self.tags += count;
                at_most(self.tags, MAX_TAGS, "tags")?;
                chunk.skip(8)?;
                (0..count).try_for_each(|_| chunk.skip(17)?.text().map(drop))
            }
            SLICE => {
                let (keys, flags) = (chunk.dword()?, chunk.dword()?);
                let key = 20 + 16 * (flags & 1) + 4 * (flags & 2);
                chunk.skip(4)?.text()?.skip(keys.saturating_mul(key)).map(drop)
            }
            PALETTE => {
                let (size, first, last) = (chunk.dword()?, chunk.dword()?, chunk.dword()?);
                at_most(size.max(last), MAX_ENTRIES, "colours")?;
                chunk.skip(8)?;
                (first..=last).try_for_each(|_| match chunk.take(6)?[0] & 1 {
                    1 => chunk.text().map(drop),
                    _ => Ok(()),
                })
            }
            TILESET => self.tileset(chunk),
            _ => at_most(chunk.word()?, 256, "runs of colours"),
        }
    }

    fn cel(&mut self, mut chunk: Fields) -> Checked {
        let kind = chunk.skip(7)?.word()?;
        let width = chunk.skip(7)?.word()?;
        match kind {
            0 => {
                let pixels = width * chunk.word()?;
                chunk.skip(pixels.saturating_mul(self.bytes_per_pixel)).map(drop)
            }
            LINKED_CEL => Ok(()),
            2 => self.inflates(width * chunk.word()?, self.bytes_per_pixel, chunk.0),
            3 => match (chunk.word()?, chunk.word()?) {
                (height, 32) => self.inflates(width * height, 4, chunk.skip(26)?.0),
                _ => Err(refused("tiles of other than 32 bits")),
            },
            _ => Err(refused("a kind of cel from a newer Aseprite")),
        }
    }

    fn tileset(&mut self, mut chunk: Fields) -> Checked {
        let (flags, tiles) = (chunk.skip(4)?.dword()?, chunk.dword()?);
        at_most(tiles, MAX_ENTRIES, "tiles")?;
        let pixels = (chunk.word()? * chunk.word()?).saturating_mul(tiles);
        if flags & 2 == 0 {
            return Err(refused("a tileset that is kept in another file"));
        }
        let length = chunk.skip(16)?.text()?.skip(8 * (flags & 1))?.dword()?;
        self.inflates(pixels, self.bytes_per_pixel, chunk.take(length)?)
    }

    /// The data must hold exactly this many pixels.
    fn inflates(&mut self, pixels: usize, bytes_per_pixel: usize, data: &[u8]) -> Checked {
        self.pixels = self.pixels.saturating_add(pixels as u64);
        at_most(self.pixels as usize, MAX_LAYER_PIXELS, "pixels in the layers of a frame")?;
        let wanted = pixels as u64 * bytes_per_pixel as u64;
        match io::copy(&mut ZlibDecoder::new(data).take(wanted + 1), &mut io::sink()) {
            Ok(found) if found == wanted => Ok(()),
            _ => Err(damaged("some pixels can't be unpacked")),
        }
    }
}

fn at_most(count: usize, most: usize, what: &str) -> Checked {
    let remedy = "split it into smaller files; if it is damaged, restore it from version control";
    let refusal =
        || Diagnostic::unreadable(format!("it has over {most} {what}, the limit"), remedy);
    (count <= most).then_some(()).ok_or_else(refusal)
}

/// The little-endian fields that are yet to be read.
#[derive(Clone, Copy)]
struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    fn take(&mut self, length: usize) -> Checked<&'a [u8]> {
        self.0.split_off(..length).ok_or_else(|| damaged("it is cut short"))
    }

    fn skip(&mut self, length: usize) -> Checked<&mut Self> {
        self.take(length)?;
        Ok(self)
    }

    fn word(&mut self) -> Checked<usize> {
        self.take(2).map(|bytes| u16::from_le_bytes([bytes[0], bytes[1]]).into())
    }

    fn dword(&mut self) -> Checked<usize> {
        Ok(self.word()? | self.word()? << 16)
    }

    /// A frame or a chunk, which starts with its own length.
    fn block(&mut self) -> Checked<&'a [u8]> {
        let length = Self(self.0).dword()?;
        self.take(length)
    }

    fn text(&mut self) -> Checked<&mut Self> {
        let length = self.word()?;
        str::from_utf8(self.take(length)?).map_err(|_| damaged("a name is not text"))?;
        Ok(self)
    }
}
