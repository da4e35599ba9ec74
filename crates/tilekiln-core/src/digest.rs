//! SHA-256 hashes, which identify files, pictures and cache entries by their content.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hash, Hasher};
use std::path::Path;
use std::{fmt, fs, io};

use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};
use tilekiln_runtime::Size;

/// A SHA-256 hash. It displays as 64 hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Digest(pub [u8; 32]);

impl Digest {
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    /// Hashes rows of data together with their size. Unlike [`Digest::of`], the result is the same
    /// on every platform.
    pub fn of_rows(size: Size, rows: &[u8]) -> Self {
        let sides = [size.width, size.height].map(i32::to_le_bytes);
        Self(Sha256::new().chain_update(sides.as_flattened()).chain_update(rows).finalize().into())
    }

    pub fn of_file(path: &Path) -> io::Result<Self> {
        let mut hasher = Sha256Hasher(Sha256::new());
        io::copy(&mut io::BufReader::with_capacity(1 << 16, fs::File::open(path)?), &mut hasher)?;
        Ok(Self(hasher.0.finalize().into()))
    }

    /// Parses the output of `to_string`. Returns `None` unless `text` is 64 hex digits.
    pub fn from_hex(text: &str) -> Option<Self> {
        let digit = |byte: u8| char::from(byte).to_digit(16).map(|value| value as u8);
        let (pairs, []) = text.as_bytes().as_chunks() else { return None };
        let bytes = pairs.iter().map(|&[high, low]| Some(digit(high)? << 4 | digit(low)?));
        Some(Self(bytes.collect::<Option<Vec<_>>>()?.try_into().ok()?))
    }

    /// Hashes any value. `Hash` differs between platforms, so the result must never be written to
    /// the output.
    pub fn of(value: impl Hash) -> Self {
        let mut hasher = Sha256Hasher(Sha256::new());
        value.hash(&mut hasher);
        Self(hasher.0.finalize().into())
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

/// Adapts SHA-256 to the `io::Write` and `Hasher` traits.
struct Sha256Hasher(Sha256);

impl io::Write for Sha256Hasher {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Hasher for Sha256Hasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.clone().finalize()[..8].iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
    }
}

/// A hash map whose keys contain a digest. A digest is already as good as random, so the map does
/// not hash it again.
pub type DigestMap<K, V> = HashMap<K, V, BuildHasherDefault<LastBytesHasher>>;

/// The hasher of a [`DigestMap`]. It uses only the last eight bytes of each write.
#[derive(Default)]
pub struct LastBytesHasher(u64);

impl Hasher for LastBytesHasher {
    fn write(&mut self, bytes: &[u8]) {
        // Use the last bytes, because the first byte of a digest selects its cache file, and so
        // varies little within one map.
        let word = bytes.last_chunk().map_or(0, |&word| u64::from_le_bytes(word));
        self.0 = self.0.rotate_left(7) ^ word;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// The first 64 bits of a digest, which are enough to tell one project's pictures apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct ShortDigest(u64);

impl From<Digest> for ShortDigest {
    fn from(digest: Digest) -> Self {
        Self(u64::from_be_bytes(digest.0.as_chunks().0[0]))
    }
}

impl From<ShortDigest> for String {
    fn from(digest: ShortDigest) -> Self {
        format!("{:016x}", digest.0)
    }
}

impl TryFrom<String> for ShortDigest {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        match u64::from_str_radix(&text, 16) {
            Ok(number) if text.len() == 16 => Ok(Self(number)),
            _ => Err("a digest has 16 hex digits"),
        }
    }
}
