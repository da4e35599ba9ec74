//! Splits a PNG file into its chunks, so that some can be replaced and the rest copied.

pub const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// The size of a chunk's length, type and checksum fields together.
const FRAMING_BYTES: usize = 12;

pub struct Chunk<'a> {
    pub kind: &'a [u8],
    /// The whole chunk, including its length, type and checksum.
    pub bytes: &'a [u8],
}

/// Splits a PNG into its chunks, and any bytes after the last complete one.
pub fn split(file: &[u8]) -> (Vec<Chunk<'_>>, &[u8]) {
    let (mut chunks, mut rest) = (Vec::<Chunk>::new(), &file[SIGNATURE.len()..]);
    while let Some(&length) = rest.first_chunk()
        && let Some((bytes, after)) = rest
            .split_at_checked((u32::from_be_bytes(length) as usize).saturating_add(FRAMING_BYTES))
        && chunks.last().is_none_or(|last| last.kind != b"IEND")
    {
        chunks.push(Chunk { kind: &bytes[4..8], bytes });
        rest = after;
    }
    (chunks, rest)
}

/// Returns a whole chunk with this type and data.
pub fn framed(kind: &[u8; 4], data: &[u8]) -> Vec<u8> {
    let body = [kind, data].concat();
    [&(data.len() as u32).to_be_bytes()[..], &body, &crc32fast::hash(&body).to_be_bytes()].concat()
}
