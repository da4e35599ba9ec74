//! The file operations that publishing uses, with the workarounds that some systems need.

use std::path::{Component, Path};
use std::time::Duration;
use std::{fs, io, thread};

use tilekiln_core::error::{Error, Result};

/// Whether a path that was read from a file stays within the output folder.
pub fn is_inside(path: &str) -> bool {
    Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
}

/// Whether anything is at `path`. Unlike `Path::exists`, this counts a broken symlink.
pub fn is_present(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Takes an exclusive lock on the file, waiting if needed. Dropping the result releases the lock.
pub fn lock(path: &Path) -> Result<fs::File> {
    // Windows locks only a file that is open for reading or writing. Appending is not enough.
    let file = fs::File::options().read(true).write(true).create(true).truncate(false).open(path);
    file.and_then(|file| file.lock().map(|()| file)).map_err(Error::io("lock", path))
}

/// Renames a file. On Windows that fails while a virus scanner or an indexer has the file open, so
/// this retries for about a second.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    let is_held = |cause: &io::Error| {
        cfg!(windows) && matches!(cause.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
    };
    for wait_ms in [10, 30, 60, 100, 200, 300, 300] {
        match fs::rename(from, to) {
            Err(cause) if is_held(&cause) => thread::sleep(Duration::from_millis(wait_ms)),
            result => return result,
        }
    }
    fs::rename(from, to)
}

/// Hard-links `file` as `name`, or copies it where there are no hard links, as on FAT.
pub fn duplicate(file: &Path, name: &Path) -> io::Result<()> {
    match fs::hard_link(file, name) {
        Err(_) if file.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
            let mut source = fs::File::open(file)?;
            io::copy(&mut source, &mut fs::File::create_new(name)?).map(drop)
        }
        result => result,
    }
}

pub fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

/// Removes the empty folders above `path`, up to but not including `root`.
pub fn remove_empty_parents(path: &Path, root: &Path) {
    let parents = path.ancestors().skip(1).take_while(|&parent| parent != root);
    for parent in parents {
        // On Windows, `remove_dir` would remove a symlink to a folder even if that is not empty.
        if parent.is_symlink() || fs::remove_dir(parent).is_err() {
            break;
        }
    }
}
