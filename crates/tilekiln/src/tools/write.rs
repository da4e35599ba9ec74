//! Writing among the user's own files. A file is either whole or not there, and a failure leaves
//! nothing behind.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use tilekiln_core::error::{Error, Result};

const TEMPORARY_PREFIX: &str = ".tilekiln-";

/// Creates a file and its folders. `false` if something is already there, which is left alone.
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

/// A folder that is removed again, as far as it was created here, if it is left empty.
struct NewFolder {
    path: PathBuf,
    /// How many of its ancestors, itself included, were not there.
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
        self.path.ancestors().take(self.created).for_each(|folder| _ = fs::remove_dir(folder));
    }
}

fn temporary(folder: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    // Unlike tempfile's own files, this one has the usual permissions.
    let create = |path: &Path| fs::File::create_new(path);
    let mut file = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).make_in(folder, create)?;
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// A place away from the art, where its new bytes wait. An interrupted run leaves them there.
pub struct Scratch(NewFolder);

impl Scratch {
    /// Clears away what an interrupted run left.
    pub fn open(path: &Path) -> Result<Self> {
        for entry in fs::read_dir(path).into_iter().flatten().flatten() {
            if entry.file_name().as_encoded_bytes().starts_with(TEMPORARY_PREFIX.as_bytes()) {
                _ = fs::remove_file(entry.path());
            }
        }
        NewFolder::create(path).map(Self)
    }

    pub fn stage<'a>(&self, path: &Path, bytes: &'a [u8]) -> Result<Staged<'a>> {
        // A link stays a link.
        let staged =
            path.canonicalize().and_then(|target| Staged::new(&self.0.path, target, bytes));
        staged.map_err(Error::io("write", path))
    }
}

/// A file's new bytes, written in full.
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

    pub fn replace(self) -> Result<()> {
        let Self { file, target, bytes } = self;
        let replaced = match file.persist(&target).map_err(io::Error::from) {
            // Art on another drive can only be replaced from beside it.
            Err(cause) if cause.kind() == io::ErrorKind::CrossesDevices => {
                let beside = Self::new(target.parent().unwrap_or(&target), target.clone(), bytes);
                beside.and_then(|beside| Ok(beside.file.persist(&target)?))
            }
            result => result,
        };
        replaced.map(drop).map_err(Error::io("write", &target))
    }
}
