//! Validates an Aseprite file before the parser sees it. The parser trusts every length and count
//! in a file, so each chunk is checked here first. Chunks that don't affect the image are dropped.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::ops::Range;

use flate2::read::ZlibDecoder;
use tilekiln_core::diagnostic::Diagnostic;

use super::file::{damaged, unsupported};
use crate::documents::tags::MAX_TAGS;
use crate::documents::{MAX_FRAME_PIXELS, canvas_within_limits};

const HEADER_BYTES: usize = 128;
const SPEED_OFFSET: usize = 18;
const FRAME_HEADER_BYTES: usize = 16;
const CHUNK_HEADER_BYTES: usize = 6;
const MAGIC: usize = 0xa5e0;
const MAX_LAYERS: usize = 1024;

/// The most colours in a palette, and the most tiles in a tileset.
const MAX_ENTRIES: usize = 1 << 16;

/// The most pixels in all the cels and tilesets that are decompressed together.
const MAX_LAYER_PIXELS: usize = 2 * MAX_FRAME_PIXELS as usize;

// The chunk types, as the file format numbers them.
const OLD_PALETTES: [usize; 2] = [0x0004, 0x0011];
const LAYER: usize = 0x2004;
const CEL: usize = 0x2005;
const TAGS: usize = 0x2018;
const PALETTE: usize = 0x2019;
const SLICE: usize = 0x2022;
const TILESET: usize = 0x2023;

/// The type of a cel that reuses the pixels of a cel in another frame.
const LINKED_CEL: usize = 1;

type Checked<T = ()> = Result<T, Diagnostic>;

struct FileHeader {
    frames: usize,
    bytes_per_pixel: usize,
}

struct Frame<'a> {
    header: &'a [u8],
    /// Each chunk's type, and its bytes with the chunk header.
    chunks: Vec<(usize, &'a [u8])>,
}

fn header(mut file: ByteReader) -> Checked<FileHeader> {
    let magic = file.skip(4)?.word()?;
    let [frames, width, height, depth] = [file.word()?, file.word()?, file.word()?, file.word()?];
    if magic != MAGIC || [frames, width, height].contains(&0) {
        return Err(damaged("its header is wrong"));
    }
    // Fails if a side, the number of frames or the number of pixels is over its limit.
    canvas_within_limits(width as u64, height as u64, frames)?;
    Ok(FileHeader { frames, bytes_per_pixel: depth / 8 })
}

/// Returns the header's default frame duration in milliseconds, which the parser discards.
pub fn speed(bytes: &[u8]) -> Checked<u16> {
    Ok(ByteReader(bytes).skip(SPEED_OFFSET)?.word()? as u16)
}

/// Returns a copy of the file with only the chunks needed to draw the `drawn` frames, all
/// validated.
pub fn needed_chunks(bytes: &[u8], drawn: Range<usize>) -> Checked<Vec<u8>> {
    let mut file = ByteReader(bytes);
    let FileHeader { frames, bytes_per_pixel } = header(file)?;
    let mut kept = file.take(HEADER_BYTES)?.to_vec();
    let frames = (0..frames).map(|_| frame(&mut file)).collect::<Checked<Vec<_>>>()?;
    let linked = link_targets(&frames[drawn.clone()])?;

    let is_indexed = bytes_per_pixel == 1;
    let mut tally = Tally { bytes_per_pixel, layers: 0, tags: 0, pixels: 0 };
    for (index, Frame { header, mut chunks }) in frames.into_iter().enumerate() {
        let has_palette = chunks.iter().any(|(kind, _)| *kind == PALETTE);
        let is_linked = |cel| layer_of(cel).is_ok_and(|layer| linked.contains(&(index, layer)));
        chunks.retain(|&(kind, chunk)| match kind {
            LAYER | TAGS | SLICE | TILESET => true,
            CEL => (drawn.contains(&index) || is_linked(chunk)) && !is_empty_cel(chunk),
            PALETTE => is_indexed,
            // An old palette chunk is written beside the new one and has no alpha, so prefer the
            // new.
            old => OLD_PALETTES.contains(&old) && is_indexed && !has_palette,
        });

        // The parser ignores a frame's size. The header has two chunk counts: zero the old 16-bit
        // count, and write the 32-bit one.
        kept.extend([&header[..6], &[0; 2], &header[8..12]].concat());
        kept.extend((chunks.len() as u32).to_le_bytes());
        for (kind, chunk) in chunks {
            if index > 0 && (kind == PALETTE || OLD_PALETTES.contains(&kind)) {
                return Err(unsupported("a palette that changes between frames"));
            }
            tally.check_chunk(kind, ByteReader(&chunk[CHUNK_HEADER_BYTES..]))?;
            kept.extend(chunk);
        }
    }
    Ok(kept)
}

/// Takes the next frame from `file`, and splits it into chunks.
fn frame<'a>(file: &mut ByteReader<'a>) -> Checked<Frame<'a>> {
    let mut frame = ByteReader(file.block()?);
    let header = frame.take(FRAME_HEADER_BYTES)?;
    let mut chunks = Vec::new();
    while !frame.0.is_empty() {
        let chunk = frame.block()?;
        chunks.push((ByteReader(chunk).skip(4)?.word()?, chunk));
    }
    Ok(Frame { header, chunks })
}

/// Returns the layer index of a cel chunk.
fn layer_of(cel: &[u8]) -> Checked<usize> {
    ByteReader(cel).skip(CHUNK_HEADER_BYTES)?.word()
}

/// Whether a cel chunk holds an image with no pixels. Such a cel draws nothing, and may have no
/// pixel data at all, which the parser would refuse.
fn is_empty_cel(cel: &[u8]) -> bool {
    let mut fields = ByteReader(&cel[CHUNK_HEADER_BYTES..]);
    let mut is_empty = || -> Checked<bool> {
        let kind = fields.skip(7)?.word()?;
        Ok(kind != LINKED_CEL && fields.skip(7)?.word()? * fields.word()? == 0)
    };
    is_empty().unwrap_or(false)
}

/// Returns the frame index and layer index of each cel that these frames link to.
fn link_targets(frames: &[Frame]) -> Checked<BTreeSet<(usize, usize)>> {
    let mut targets = BTreeSet::new();
    for &(_, cel) in frames.iter().flat_map(|frame| &frame.chunks).filter(|(kind, _)| *kind == CEL)
    {
        let mut fields = ByteReader(&cel[CHUNK_HEADER_BYTES..]);
        if fields.skip(7)?.word()? == LINKED_CEL {
            targets.insert((fields.skip(7)?.word()?, layer_of(cel)?));
        }
    }
    Ok(targets)
}

/// Running totals over the chunks so far, to check against the limits.
struct Tally {
    bytes_per_pixel: usize,
    layers: usize,
    tags: usize,
    pixels: u64,
}

impl Tally {
    /// Checks that a chunk's body is complete and supported, and adds it to the totals.
    fn check_chunk(&mut self, kind: usize, mut chunk: ByteReader) -> Checked {
        match kind {
            LAYER => {
                let is_tilemap = chunk.skip(2)?.word()? == 2;
                if chunk.skip(6)?.word()? > 18 {
                    return Err(unsupported("a blend mode from a newer Aseprite"));
                }
                chunk.skip(4)?.skip_string()?.skip(4 * usize::from(is_tilemap))?;
                self.layers += 1;
                at_most(self.layers, MAX_LAYERS, "layers")
            }
            CEL => self.check_cel(chunk),
            TAGS => {
                let count = chunk.word()?;
                self.tags += count;
                at_most(self.tags, MAX_TAGS, "tags")?;
                chunk.skip(8)?;
                for _ in 0..count {
                    chunk.skip(17)?.skip_string()?;
                }
                Ok(())
            }
            SLICE => {
                let (keys, flags) = (chunk.dword()?, chunk.dword()?);
                let key_bytes = 20 + 16 * (flags & 1) + 4 * (flags & 2);
                chunk.skip(4)?.skip_string()?.skip(keys.saturating_mul(key_bytes)).map(drop)
            }
            PALETTE => {
                let (size, first, last) = (chunk.dword()?, chunk.dword()?, chunk.dword()?);
                at_most(size.max(last), MAX_ENTRIES, "colours")?;
                chunk.skip(8)?;
                for _ in first..=last {
                    let has_name = chunk.take(6)?[0] & 1 == 1;
                    if has_name {
                        chunk.skip_string()?;
                    }
                }
                Ok(())
            }
            TILESET => self.check_tileset(chunk),
            _ => at_most(chunk.word()?, 256, "runs of colours"),
        }
    }

    fn check_cel(&mut self, mut chunk: ByteReader) -> Checked {
        let kind = chunk.skip(7)?.word()?;
        let width = chunk.skip(7)?.word()?;
        // The cel types are 0: raw image, 1: linked, 2: compressed image, 3: compressed tilemap.
        match kind {
            0 => {
                let pixels = width * chunk.word()?;
                chunk.skip(pixels.saturating_mul(self.bytes_per_pixel)).map(drop)
            }
            LINKED_CEL => Ok(()),
            2 => self.check_compressed(width * chunk.word()?, self.bytes_per_pixel, chunk.0),
            3 => match (chunk.word()?, chunk.word()?) {
                (height, 32) => self.check_compressed(width * height, 4, chunk.skip(26)?.0),
                _ => Err(unsupported("tiles of other than 32 bits")),
            },
            _ => Err(unsupported("a kind of cel from a newer Aseprite")),
        }
    }

    fn check_tileset(&mut self, mut chunk: ByteReader) -> Checked {
        let (flags, tiles) = (chunk.skip(4)?.dword()?, chunk.dword()?);
        at_most(tiles, MAX_ENTRIES, "tiles")?;
        let pixels = (chunk.word()? * chunk.word()?).saturating_mul(tiles);
        if flags & 2 == 0 {
            return Err(unsupported("a tileset that is kept in another file"));
        }
        let length = chunk.skip(16)?.skip_string()?.skip(8 * (flags & 1))?.dword()?;
        self.check_compressed(pixels, self.bytes_per_pixel, chunk.take(length)?)
    }

    /// Checks that the zlib `data` decompresses to exactly this many pixels, and adds them to the
    /// total.
    fn check_compressed(&mut self, pixels: usize, bytes_per_pixel: usize, data: &[u8]) -> Checked {
        self.pixels = self.pixels.saturating_add(pixels as u64);
        at_most(self.pixels as usize, MAX_LAYER_PIXELS, "pixels in the layers of a frame")?;
        let wanted = pixels as u64 * bytes_per_pixel as u64;
        match io::copy(&mut ZlibDecoder::new(data).take(wanted + 1), &mut io::sink()) {
            Ok(found) if found == wanted => Ok(()),
            _ => Err(damaged("some pixels can't be unpacked")),
        }
    }
}

/// Fails if `count` is over the limit `most`. `what` is a plural noun for the message.
fn at_most(count: usize, most: usize, what: &str) -> Checked {
    if count <= most {
        return Ok(());
    }
    let remedy = "split it into smaller files; if it is damaged, restore it from version control";
    Err(Diagnostic::unreadable(format!("it has over {most} {what}, the limit"), remedy))
}

/// A cursor over the unread bytes, which reads little-endian fields.
#[derive(Clone, Copy)]
struct ByteReader<'a>(&'a [u8]);

impl<'a> ByteReader<'a> {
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

    /// Takes a whole frame or chunk. Both start with their own length.
    fn block(&mut self) -> Checked<&'a [u8]> {
        let length = Self(self.0).dword()?;
        self.take(length)
    }

    /// Skips a length-prefixed string, and checks that it is UTF-8.
    fn skip_string(&mut self) -> Checked<&mut Self> {
        let length = self.word()?;
        str::from_utf8(self.take(length)?).map_err(|_| damaged("a name is not text"))?;
        Ok(self)
    }
}
