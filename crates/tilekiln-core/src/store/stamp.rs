//! Detects from its metadata that a file is unchanged, without reading it.

use std::fs::Metadata;
use std::time::{Duration, SystemTime};

/// A fingerprint of the metadata of a file. Any write to the file changes it.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Stamp {
    length: u64,
    modified: SystemTime,
    /// The inode's change time (ctime) and number. `cp -p` can't preserve these.
    inode: (Duration, u64),
}

impl Stamp {
    /// Returns the stamp of a file. Returns `None` if its times are unavailable, or if it changed
    /// so recently that another write could fall on the same tick of the file system's clock and
    /// leave the stamp the same.
    pub fn settled(file: &Metadata, now: SystemTime) -> Option<Self> {
        let stamp =
            Self { length: file.len(), modified: file.modified().ok()?, inode: inode(file)? };
        let changed = stamp.inode.0;
        // A time in whole hundredths of a second suggests a clock that may tick only every 2 s.
        let is_coarse = changed.subsec_nanos().is_multiple_of(10_000_000);
        let tick = Duration::from_millis(if is_coarse { 2000 } else { 20 });
        let now = now.duration_since(SystemTime::UNIX_EPOCH).ok()?;
        if changed.saturating_add(tick) < now { Some(stamp) } else { None }
    }
}

#[cfg(unix)]
fn inode(file: &Metadata) -> Option<(Duration, u64)> {
    use std::os::unix::fs::MetadataExt;
    Some((Duration::new(file.ctime().try_into().ok()?, file.ctime_nsec() as u32), file.ino()))
}

#[cfg(not(unix))]
fn inode(file: &Metadata) -> Option<(Duration, u64)> {
    Some((file.modified().ok()?.duration_since(SystemTime::UNIX_EPOCH).ok()?, 0))
}
