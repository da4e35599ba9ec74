//! Writing among the user's own files.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// Creates a file and its folders. `false` if something is already there, which is left alone.
pub fn create(path: &Path, bytes: &[u8]) -> Result<bool> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
    match fs::File::create_new(path).and_then(|mut file| file.write_all(bytes)) {
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        written => written.map(|()| true).map_err(Error::io("write", path)),
    }
}

/// A file's new bytes, written in full beside it.
pub struct Staged {
    file: NamedTempFile,
    target: PathBuf,
}

impl Staged {
    pub fn new(path: &Path, bytes: &[u8]) -> Result<Self> {
        let stage = || {
            // A link stays a link.
            let target = path.canonicalize()?;
            let mut file = NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
            file.write_all(bytes)?;
            file.as_file().set_permissions(target.metadata()?.permissions())?;
            file.as_file().sync_all()?;
            Ok(Self { file, target })
        };
        stage().map_err(Error::io("write", path))
    }

    pub fn replace(self) -> Result<()> {
        let renamed = self.file.persist(&self.target).map(drop);
        renamed.map_err(|failure| Error::io("write", &self.target)(failure.error))
    }
}
