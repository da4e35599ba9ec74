//! The bytes of output files, from when they are made until they are published. They wait on the
//! disk, so that they are never all in memory, and so that a full disk harms nothing.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::{Memo, Memos, lock};
use crate::digest::Digest;
use crate::error::{Error, Result};

/// A file to publish.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OutputFile {
    /// From the output folder, with `/`.
    pub path: String,
    pub content: Digest,
}

/// Contents by their digests: the new ones in a folder, and the old where they are published.
pub struct Staging {
    folder: PathBuf,
    places: Mutex<HashMap<Digest, PathBuf>>,
}

impl Staging {
    /// Clears away what a killed build left in the folder.
    pub fn new(folder: PathBuf, published: impl Iterator<Item = (Digest, PathBuf)>) -> Self {
        let staging = Self { folder, places: Mutex::new(published.collect()) };
        staging.clear();
        staging
    }

    /// The content that a memo has for a key, or else, if there is none or its file is gone, what `make` stages.
    pub fn get_or_make(
        &self,
        memos: &Memos,
        memo: &Memo<Digest>,
        key: Digest,
        make: impl FnOnce() -> Result<Digest>,
    ) -> Result<Digest> {
        match memos.get_if(memo, key, |&content| self.has(content)) {
            Some(content) => Ok(content),
            None => make().inspect(|content| memos.insert(memo, key, content)),
        }
    }

    pub fn has(&self, content: Digest) -> bool {
        self.place_of(content).is_some()
    }

    pub fn put(&self, bytes: &[u8]) -> Result<Digest> {
        let content = Digest::of_bytes(bytes);
        if !self.has(content) {
            let path = self.write(&content.to_string(), bytes)?;
            lock(&self.places).insert(content, path);
        }
        Ok(content)
    }

    pub fn put_file(&self, path: impl Into<String>, bytes: &[u8]) -> Result<OutputFile> {
        Ok(OutputFile { path: path.into(), content: self.put(bytes)? })
    }

    /// # Errors
    ///
    /// If the content was in a published file, and someone has changed that since.
    pub fn get(&self, content: Digest) -> Result<Vec<u8>> {
        let path = self.place_of(content).ok_or_else(|| Error::changed(&self.folder))?;
        let bytes = fs::read(&path).ok().filter(|bytes| Digest::of_bytes(bytes) == content);
        bytes.ok_or_else(|| Error::changed(&path))
    }

    /// A file of its own for each of these contents, ready to be renamed into place.
    pub fn hand_over(&self, contents: impl Iterator<Item = Digest>) -> Result<Vec<PathBuf>> {
        let mut taken = HashSet::new();
        let own_file = |(number, content): (usize, Digest)| {
            let staged = self.place_of(content).filter(|path| path.starts_with(&self.folder));
            match staged {
                Some(path) if taken.insert(content) => Ok(path),
                _ => self.write(&format!("{content}.{number}"), &self.get(content)?),
            }
        };
        let files = contents.enumerate().map(own_file).collect();
        lock(&self.places).clear();
        files
    }

    fn place_of(&self, content: Digest) -> Option<PathBuf> {
        lock(&self.places).get(&content).cloned()
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.folder.join(name);
        let written = fs::create_dir_all(&self.folder).and_then(|()| fs::write(&path, bytes));
        written.map_err(Error::io("write", &path))?;
        Ok(path)
    }

    /// If this fails, the next build tries again.
    fn clear(&self) {
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            if is_named_by_digest(&entry.path()) {
                _ = fs::remove_file(entry.path());
            }
        }
        _ = fs::remove_dir(&self.folder);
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
