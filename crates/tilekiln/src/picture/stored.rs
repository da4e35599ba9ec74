//! A picture in the cache. Its pixels are stored as one run of bytes, which is copied and not parsed.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use tilekiln_runtime::{CanvasRect, Size};

use super::{Picture, Raster};
use crate::digest::Digest;

struct Bytes<'a>(&'a [u8]);

impl Serialize for Bytes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}

impl Serialize for Picture {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.canvas, self.ink.bounds(), self.digest(), Bytes(self.ink.bytes()))
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Picture {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (canvas, bounds, digest, bytes) =
            <(Size, CanvasRect, Digest, &[u8])>::deserialize(deserializer)?;
        let pixels = bytes.as_chunks().0;
        if pixels.len() != bounds.size.area() {
            return Err(de::Error::custom("the pixels do not fill their bounds"));
        }
        Ok(Self { canvas, ink: Raster::new(bounds, pixels.to_vec()), digest: digest.into() })
    }
}
