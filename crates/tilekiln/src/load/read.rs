//! Files to images, through the cache. Every header is read before anything is decoded, so that
//! art over the limits is refused before memory is spent on it.

use std::fs;
use std::io::Read;
use std::sync::Arc;

use rayon::prelude::*;

#[cfg(feature = "aseprite")]
use super::aseprite;
use super::{Header, Image, Unreadable, png};
use crate::cache::Cache;
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::scan::{Format, Source};

const MAX_FILE_BYTES: u64 = 1 << 29;
const MAX_TOTAL_PIXELS: u64 = 1 << 30;

struct Opened {
    header: Header,
    /// `None` if the header came from the cache.
    bytes: Option<Vec<u8>>,
}

pub fn read_all(sources: &[Source], cache: &Cache) -> Result<Vec<Result<Arc<Image>, Unreadable>>> {
    let opened: Vec<_> = sources.par_iter().map(|source| open(source, cache)).collect();
    let sizes = opened.iter().zip(sources);
    let sizes = sizes
        .filter_map(|(opened, source)| Some((opened.as_ref().ok()?.header.pixels, &source.file)));
    let total: u64 = sizes.clone().map(|(pixels, _)| pixels).sum();
    if let Some((_, largest)) = sizes.max().filter(|_| total > MAX_TOTAL_PIXELS) {
        let message = format!("the art holds {total} pixels, and the limit is {MAX_TOTAL_PIXELS}");
        let help = format!(
            "split the project, or leave files out with `ignore = true`; the largest is {largest}"
        );
        return Err(Error::new(message).help(help));
    }
    let images = opened.into_par_iter().zip(sources);
    Ok(images.map(|(opened, source)| image(opened?, source, cache)).collect())
}

fn open(source: &Source, cache: &Cache) -> Result<Opened, Unreadable> {
    let key = source.stamp.map(|stamp| Digest::of((source.path.as_os_str(), stamp)));
    if let Some(header) = key.and_then(|key| cache.headers.get(key)) {
        return Ok(Opened { header, bytes: None });
    }
    let bytes = bytes_of(source)?;
    let pixels = match source.format {
        #[cfg(feature = "aseprite")]
        Format::Aseprite => aseprite::pixels(&bytes)?,
        Format::Png => png::pixels(&bytes)?,
        _ => {
            let remedy = "turn on tilekiln's `aseprite` feature, or export it as a PNG";
            return Err(Unreadable::new("this build does not read Aseprite files", remedy));
        }
    };
    let header = Header { content: Digest::of_bytes(&bytes), pixels };
    key.into_iter().for_each(|key| cache.headers.insert(key, header));
    Ok(Opened { header, bytes: Some(bytes) })
}

fn image(opened: Opened, source: &Source, cache: &Cache) -> Result<Arc<Image>, Unreadable> {
    let Opened { header, bytes } = opened;
    let read_again = || match bytes_of(source)? {
        bytes if Digest::of_bytes(&bytes) == header.content => Ok(bytes),
        _ => Err(Unreadable::new("it changed while it was being read", "build again")),
    };
    cache.images.try_get_or_make(
        header.content,
        |_| true,
        || {
            let bytes = bytes.map_or_else(read_again, Ok)?;
            Ok(Arc::new(match source.format {
                #[cfg(feature = "aseprite")]
                Format::Aseprite => aseprite::decode(&bytes)?,
                _ => Image::still(png::decode(&bytes)?),
            }))
        },
    )
}

fn bytes_of(source: &Source) -> Result<Vec<u8>, Unreadable> {
    let failure =
        |cause| Unreadable::new(cause, "check that the file is there, and that you may read it");
    let file = fs::File::open(&source.path).map_err(failure)?;
    let length = file.metadata().map_err(failure)?.len();
    if length > MAX_FILE_BYTES {
        let cause = format!("it is over the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(Unreadable::new(cause, "split it into smaller files"));
    }
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(length).read_to_end(&mut bytes).map_err(failure)?;
    if bytes.is_empty() {
        Err(Unreadable::new("the file is empty", "save it again"))
    } else if bytes.starts_with(b"version https://git-lfs") {
        let remedy = "run `git lfs pull`; in CI, check out with LFS turned on";
        Err(Unreadable::new("it is a Git LFS pointer, not the image itself", remedy))
    } else {
        Ok(bytes)
    }
}
