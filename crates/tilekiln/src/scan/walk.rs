//! Finding the image files under a folder.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::name::split_extension;
use crate::error::{Error, Result};

#[derive(Debug, Hash)]
pub struct Found {
    pub path: PathBuf,
    /// From the walked folder, with `/`.
    pub relative: String,
}

/// Lists the images in an order that no file system affects.
pub fn walk(folder: &Path) -> Result<Vec<Found>> {
    if !folder.is_dir() {
        return Err(Error::new(format!("there is no folder of art at {}", folder.display()))
            .help("put your sprites there and run `tilekiln init`, or name it with `--assets`"));
    }
    let is_hidden = |entry: &DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(folder).follow_links(true).into_iter();
    let mut found = Vec::new();
    for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry)) {
        let entry = entry.map_err(|cause| unreachable_entry(cause, folder))?;
        if entry.file_type().is_file() {
            let parts = entry.path().strip_prefix(folder).unwrap_or(entry.path());
            let relative = parts.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            if split_extension(&relative).1.eq_ignore_ascii_case("png") {
                found.push(Found { path: entry.into_path(), relative });
            }
        }
    }
    found.sort_unstable_by(|a, b| a.relative.cmp(&b.relative));
    Ok(found)
}

fn unreachable_entry(cause: walkdir::Error, folder: &Path) -> Error {
    let path = cause.path().unwrap_or(folder).to_owned();
    match cause.into_io_error() {
        Some(cause) => Error::io("read", &path)(cause),
        None => Error::new(format!("the link {} makes a loop of folders", path.display()))
            .help("remove the link, or point it outside the folders that hold it"),
    }
}
