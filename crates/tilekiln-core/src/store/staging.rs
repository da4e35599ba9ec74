//! Holds the contents of output files until they are published (moved into the output folder). They
//! wait on disk, so that they are never all in memory, and so that a full disk does not damage the
//! existing output.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::{Memo, Memos, lock};
use crate::digest::Digest;
use crate::error::{Error, Result};

/// A file to publish.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OutputFile {
    /// The file's path, relative to the output folder, with `/` separators.
    pub path: String,
    /// The hash of the file's bytes.
    pub content: Digest,
}

/// File contents, looked up by hash. New contents are in the staging folder, and contents from the
/// last build are read from where they were published.
pub struct Staging {
    /// `None` if new contents are kept in memory, for the editor, which publishes nothing.
    folder: Option<PathBuf>,
    places: Mutex<HashMap<Digest, Place>>,
}

/// Where a content is.
#[derive(Clone)]
enum Place {
    File(PathBuf),
    Memory(Arc<[u8]>),
}

impl Staging {
    /// Opens the staging folder, and deletes anything that a killed build left in it. `published`
    /// gives the hash and path of each existing output file.
    pub fn new(folder: PathBuf, published: impl Iterator<Item = (Digest, PathBuf)>) -> Self {
        let places = published.map(|(content, path)| (content, Place::File(path)));
        let staging = Self { folder: Some(folder), places: Mutex::new(places.collect()) };
        staging.clear();
        staging
    }

    pub fn in_memory() -> Self {
        Self { folder: None, places: Mutex::default() }
    }

    /// Forgets the contents that `is_kept` rejects.
    pub fn retain(&self, is_kept: impl Fn(&Digest) -> bool) {
        lock(&self.places).retain(|content, _| is_kept(content));
    }

    /// Returns the content hash that is cached for `key`. If there is none, or its file is gone,
    /// calls `make` to stage the content and caches the hash that it returns.
    pub fn get_or_make(
        &self,
        memos: &Memos,
        memo: &Memo<Digest>,
        key: Digest,
        make: impl FnOnce() -> Result<Digest>,
    ) -> Result<Digest> {
        // `has` consults the list of staged and published contents, not the disk.
        if let Some(content) = memos.get_if(memo, key, |&content| self.has(content)) {
            return Ok(content);
        }
        let content = make()?;
        memos.insert(memo, key, &content);
        Ok(content)
    }

    pub fn has(&self, content: Digest) -> bool {
        lock(&self.places).contains_key(&content)
    }

    /// Stages `bytes`, unless the same content is already available, and returns their hash.
    pub fn put(&self, bytes: &[u8]) -> Result<Digest> {
        let content = Digest::of_bytes(bytes);
        if !self.has(content) {
            let place = match self.folder {
                Some(_) => Place::File(self.write(&content.to_string(), bytes)?),
                None => Place::Memory(bytes.into()),
            };
            lock(&self.places).insert(content, place);
        }
        Ok(content)
    }

    /// Stages `bytes` as the content of the output file `path`.
    pub fn put_file(&self, path: impl Into<String>, bytes: &[u8]) -> Result<OutputFile> {
        Ok(OutputFile { path: path.into(), content: self.put(bytes)? })
    }

    /// Reads the content that has this hash.
    ///
    /// # Errors
    ///
    /// Fails if the content was in a published file that has since been changed.
    pub fn get(&self, content: Digest) -> Result<Vec<u8>> {
        let path = match self.place_of(content).ok_or_else(|| Error::changed(self.folder()))? {
            Place::File(path) => path,
            Place::Memory(bytes) => return Ok(bytes.to_vec()),
        };
        let bytes = fs::read(&path).ok().filter(|bytes| Digest::of_bytes(bytes) == content);
        bytes.ok_or_else(|| Error::changed(&path))
    }

    /// Returns a separate staged file for each of `contents`, ready to be renamed into place. A
    /// content that is repeated or already published is copied. No content can be looked up
    /// afterwards.
    pub fn take_files(&self, contents: impl Iterator<Item = Digest>) -> Result<Vec<PathBuf>> {
        let mut taken = HashSet::new();
        let files = contents
            .enumerate()
            .map(|(number, content)| self.take_or_copy(content, number, &mut taken))
            .collect();
        lock(&self.places).clear();
        files
    }

    /// Returns the staged file for `content` and adds it to `taken`. If there is no staged file, or
    /// it is already taken, writes a copy whose name ends in `number`.
    fn take_or_copy(
        &self,
        content: Digest,
        number: usize,
        taken: &mut HashSet<Digest>,
    ) -> Result<PathBuf> {
        if let Some(Place::File(path)) = self.place_of(content)
            && path.starts_with(self.folder())
            && taken.insert(content)
        {
            return Ok(path);
        }
        self.write(&format!("{content}.{number}"), &self.get(content)?)
    }

    fn place_of(&self, content: Digest) -> Option<Place> {
        lock(&self.places).get(&content).cloned()
    }

    fn folder(&self) -> &Path {
        self.folder.as_deref().unwrap_or(Path::new(""))
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.folder().join(name);
        let written = fs::create_dir_all(self.folder()).and_then(|()| fs::write(&path, bytes));
        written.map_err(Error::io("write", &path))?;
        Ok(path)
    }

    /// Deletes the staged files and their folder. Errors are ignored: the next build tries again.
    fn clear(&self) {
        let Some(folder) = &self.folder else { return };
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            if is_named_by_digest(&entry.path()) {
                _ = fs::remove_file(entry.path());
            }
        }
        _ = fs::remove_dir(folder);
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        self.clear();
    }
}

fn is_named_by_digest(path: &Path) -> bool {
    path.file_stem().and_then(|stem| Digest::from_hex(stem.to_str()?)).is_some()
}
