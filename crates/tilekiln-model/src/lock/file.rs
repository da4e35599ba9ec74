//! Reads and writes the lock file, and keeps concurrent runs from changing it at the same time. The
//! lock file records the accepted art and the editors' ids. It is unrelated to the OS lock, `Turn`.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use tilekiln_core::error::{Error, Result};
use tilekiln_core::paths::resolved;

use super::{Lock, text};

/// An exclusive OS lock on a project, released on drop. A run that may change the lock files or the
/// art takes it before reading them, so that it can't overwrite another run's changes.
pub struct Turn {
    _held: fs::File,
}

impl Turn {
    /// Blocks until no other run holds the project in `root`, and then locks it.
    pub fn take(root: &Path) -> Result<Self> {
        let held = Self::open(root).and_then(|file| file.lock().map(|()| file));
        Ok(Self { _held: held.map_err(Error::io("lock", root))? })
    }

    /// Opens the project folder itself to lock it, which leaves no extra file in the project.
    #[cfg(unix)]
    fn open(root: &Path) -> io::Result<fs::File> {
        fs::File::open(resolved(root))
    }

    /// Opens a file in the temporary folder to lock it, because Windows can't lock a folder.
    #[cfg(not(unix))]
    fn open(root: &Path) -> io::Result<fs::File> {
        let name = format!("tilekiln-{}.lock", tilekiln_core::digest::Digest::of(resolved(root)));
        let path = std::env::temp_dir().join(name);
        fs::File::options().read(true).write(true).create(true).truncate(false).open(path)
    }
}

impl Lock {
    /// Reads the lock file, or returns `None` if it does not exist. `shown` is its path as messages
    /// show it.
    pub fn read(path: &Path, shown: &str) -> Result<Option<Self>> {
        match fs::read(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            read => Self::parse(&read.map_err(Error::io("read", path))?, shown).map(Some),
        }
    }

    /// Parses the bytes of a lock file. `shown` is its path as messages show it.
    pub fn parse(bytes: &[u8], shown: &str) -> Result<Self> {
        text::parse(bytes, shown)
    }

    /// Replaces the file atomically, so that a reader never sees half of it. A symbolic link is
    /// followed, and an unchanged file is not rewritten. Returns whether the file has changed.
    pub fn write(&self, path: &Path, _turn: &Turn) -> Result<bool> {
        let (text, target) = (self.text(), resolved(path));
        if fs::read(&target).is_ok_and(|old| old == text.as_bytes()) {
            return Ok(false);
        }
        let temporary = target.with_file_name(".tilekiln-new-lock");
        let result = write_and_rename(&text, &temporary, &target);
        if result.is_err() {
            _ = fs::remove_file(&temporary);
        }
        result.map(|()| true).map_err(Error::io("write", path))
    }
}

/// Writes `text` to `temporary`, and renames that over `target`, whose permissions are kept.
fn write_and_rename(text: &str, temporary: &Path, target: &Path) -> io::Result<()> {
    let mut file = fs::File::create(temporary)?;
    file.write_all(text.as_bytes())?;
    if let Ok(old) = target.metadata() {
        file.set_permissions(old.permissions())?;
    }
    file.sync_all()?;
    fs::rename(temporary, target)
}
