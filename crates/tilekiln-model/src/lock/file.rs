//! Reading and writing the lock's file, one run at a time.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use tilekiln_core::error::{Error, Result};
use tilekiln_core::paths::resolved;

use super::{Lock, text};

/// The right to change a project's locks and its art. A run takes it before it reads them, so that
/// it can't undo what another run writes in the meantime.
pub struct Turn {
    _held: fs::File,
}

impl Turn {
    /// Waits until no other run has the turn of the project in this folder.
    pub fn take(root: &Path) -> Result<Self> {
        let held = Self::open(root).and_then(|file| file.lock().map(|()| file));
        Ok(Self { _held: held.map_err(Error::io("lock", root))? })
    }

    /// Locking the folder itself leaves nothing among the user's files.
    #[cfg(unix)]
    fn open(root: &Path) -> io::Result<fs::File> {
        fs::File::open(resolved(root))
    }

    /// Windows can't lock a folder.
    #[cfg(not(unix))]
    fn open(root: &Path) -> io::Result<fs::File> {
        let name = format!("tilekiln-{}.lock", tilekiln_core::digest::Digest::of(resolved(root)));
        let path = std::env::temp_dir().join(name);
        fs::File::options().read(true).write(true).create(true).truncate(false).open(path)
    }
}

impl Lock {
    /// `None` if there is no such file. `shown` is its path as messages show it.
    pub fn read(path: &Path, shown: &str) -> Result<Option<Self>> {
        match fs::read(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            read => text::parse(&read.map_err(Error::io("read", path))?, shown).map(Some),
        }
    }

    /// Replaces the file in one step, so that a reader never sees half of it. A link stays a link.
    pub fn write(&self, path: &Path, _turn: &Turn) -> Result<()> {
        let (text, target) = (self.text(), resolved(path));
        if fs::read(&target).is_ok_and(|old| old == text.as_bytes()) {
            return Ok(());
        }
        let temporary = target.with_file_name(".tilekiln-new-lock");
        let replace = || {
            let mut file = fs::File::create(&temporary)?;
            file.write_all(text.as_bytes())?;
            if let Ok(old) = target.metadata() {
                file.set_permissions(old.permissions())?;
            }
            file.sync_all()?;
            fs::rename(&temporary, &target)
        };
        replace().inspect_err(|_| _ = fs::remove_file(&temporary)).map_err(Error::io("write", path))
    }
}
