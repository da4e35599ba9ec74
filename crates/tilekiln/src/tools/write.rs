//! Atomic writes among the user's own files. A file is written completely or not at all, and a
//! failure leaves nothing behind.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use tilekiln_core::error::{Error, Result};

const TEMPORARY_PREFIX: &str = ".tilekiln-";

/// Creates a file and its parent folders. Returns `false`, changing nothing, if the path exists.
pub fn create(path: &Path, bytes: &[u8]) -> Result<bool> {
    if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    let folder = NewFolder::create(path.parent().unwrap_or(path))?;
    let persist = |file: NamedTempFile| Ok(file.persist_noclobber(path).map(drop)?);
    match temporary(&folder.path, bytes).and_then(persist) {
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        written => written.map(|()| true).map_err(Error::io("write", path)),
    }
}

/// A guard that creates a folder. On drop, it removes the folders it created if they are empty.
struct NewFolder {
    path: PathBuf,
    /// How many folders were created, counting `path` itself and its ancestors.
    created: usize,
}

impl NewFolder {
    fn create(path: &Path) -> Result<Self> {
        let created = path.ancestors().take_while(|folder| !folder.exists()).count();
        let folder = Self { path: path.to_owned(), created };
        fs::create_dir_all(path).map_err(Error::io("create", path))?;
        Ok(folder)
    }
}

impl Drop for NewFolder {
    fn drop(&mut self) {
        for folder in self.path.ancestors().take(self.created) {
            _ = fs::remove_dir(folder);
        }
    }
}

/// Writes `bytes` to a temporary file in `folder`, and syncs it to disk.
fn temporary(folder: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    // Unlike tempfile's own files, this one has the usual permissions.
    let create = |path: &Path| fs::File::create_new(path);
    let mut file = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).make_in(folder, create)?;
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// A folder outside the art for new files that are not yet in place. An interrupted run leaves its
/// temporary files here, and not among the art.
pub struct Scratch(NewFolder);

impl Scratch {
    /// Creates the folder, and removes any temporary files that an interrupted run left in it.
    pub fn open(path: &Path) -> Result<Self> {
        for entry in fs::read_dir(path).into_iter().flatten().flatten() {
            if entry.file_name().as_encoded_bytes().starts_with(TEMPORARY_PREFIX.as_bytes()) {
                _ = fs::remove_file(entry.path());
            }
        }
        NewFolder::create(path).map(Self)
    }

    /// Writes the new content of `path` to a temporary file, ready to replace it.
    pub fn stage<'a>(&self, path: &Path, bytes: &'a [u8]) -> Result<Staged<'a>> {
        // Replace a symlink's target, not the symlink itself.
        let staged =
            path.canonicalize().and_then(|target| Staged::new(&self.0.path, target, bytes));
        staged.map_err(Error::io("write", path))
    }
}

/// A file's new content, fully written to a temporary file.
pub struct Staged<'a> {
    file: NamedTempFile,
    target: PathBuf,
    bytes: &'a [u8],
}

impl<'a> Staged<'a> {
    fn new(folder: &Path, target: PathBuf, bytes: &'a [u8]) -> io::Result<Self> {
        let file = temporary(folder, bytes)?;
        file.as_file().set_permissions(target.metadata()?.permissions())?;
        Ok(Self { file, target, bytes })
    }

    /// Renames the temporary file over the target.
    pub fn replace(self) -> Result<()> {
        let Self { file, target, bytes } = self;
        let replaced = match file.persist(&target).map_err(io::Error::from) {
            // A rename can't cross drives, so write another temporary file beside the target.
            Err(cause) if cause.kind() == io::ErrorKind::CrossesDevices => {
                let beside = Self::new(target.parent().unwrap_or(&target), target.clone(), bytes);
                beside.and_then(|beside| Ok(beside.file.persist(&target)?))
            }
            result => result,
        };
        replaced.map(drop).map_err(Error::io("write", &target))
    }
}
