//! Finding the image files under a folder.

use std::ffi::OsStr;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rayon::prelude::*;
use walkdir::WalkDir;

use crate::cache::Stamp;
use crate::error::{Error, Result};

/// Pictures that someone may expect to be packed. Working files, such as `.psd`, are not among them.
const OTHER_FORMATS: [&str; 15] = [
    "apng", "avif", "bmp", "dds", "exr", "gif", "heic", "jpeg", "jpg", "qoi", "svg", "tga", "tif",
    "tiff", "webp",
];

#[derive(Debug, Hash)]
pub struct Found {
    pub path: PathBuf,
    /// From the walked folder, with `/`.
    pub relative: String,
    pub format: Format,
    pub stamp: Option<Stamp>,
}

/// What a file's extension says that it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Png,
    Aseprite,
    /// An image that can't be read.
    Other,
}

impl Format {
    fn of(path: &Path) -> Option<Self> {
        match &*path.extension()?.to_str()?.to_ascii_lowercase() {
            "png" => Some(Self::Png),
            "ase" | "aseprite" => Some(Self::Aseprite),
            other => OTHER_FORMATS.contains(&other).then_some(Self::Other),
        }
    }
}

/// Lists the images in an order that no file system affects.
pub fn walk(folder: &Path) -> Result<Vec<Found>> {
    if !folder.is_dir() {
        return Err(Error::new(format!("there is no folder of art at {}", folder.display()))
            .help("put your sprites there and run `tilekiln init`, or name it with `--assets`"));
    }
    let entries = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
    let mut images = Vec::new();
    for entry in entries.filter_entry(|entry| !is_hidden(entry.file_name())) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                images.extend(Format::of(entry.path()).map(|format| (entry.into_path(), format)));
            }
            Ok(_) => {}
            Err(cause) => unreachable_entry(cause, folder)?,
        }
    }
    let now = SystemTime::now();
    let describe = |(path, format): (PathBuf, Format)| {
        let parts = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy();
        let relative = parts.replace(std::path::MAIN_SEPARATOR, "/");
        let stamp = fs::metadata(&path).ok().and_then(|file| Stamp::settled(&file, now));
        Found { path, relative, format, stamp }
    };
    let mut found: Vec<_> = images.into_par_iter().map(describe).collect();
    found.sort_unstable_by(|a, b| (&a.relative, &a.path).cmp(&(&b.relative, &b.path)));
    Ok(found)
}

fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

fn unreachable_entry(cause: walkdir::Error, folder: &Path) -> Result<()> {
    let path = cause.path().unwrap_or(folder).to_owned();
    // Editors lock files with hidden links to nowhere, and their temporary files come and go.
    let is_missing = cause.io_error().is_some_and(|cause| cause.kind() == ErrorKind::NotFound);
    if path.file_name().is_some_and(is_hidden) && cause.depth() > 0
        || is_missing && !path.is_symlink()
    {
        return Ok(());
    }
    Err(match cause.into_io_error() {
        Some(cause) if path.is_symlink() => {
            Error::new(format!("can't follow the link {}: {cause}", path.display()))
                .help("remove the link, or restore what it points to")
        }
        Some(cause) => Error::io("read", &path)(cause),
        None => Error::new(format!("the link {} makes a loop of folders", path.display()))
            .help("remove the link, or point it outside the folders that hold it"),
    })
}
