//! Telling that a file is unchanged without reading it.

use std::fs::Metadata;
use std::time::{Duration, SystemTime};

/// What the file system says about a file. Any write changes it.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Stamp {
    length: u64,
    modified: SystemTime,
    /// When the inode last changed, and its number. `cp -p` can't forge these.
    inode: (Duration, u64),
}

impl Stamp {
    /// `None` for a file so fresh that another write could land on the same tick of the file
    /// system's clock, and leave the stamp as it is.
    pub fn settled(file: &Metadata, now: SystemTime) -> Option<Self> {
        let stamp =
            Self { length: file.len(), modified: file.modified().ok()?, inode: inode(file)? };
        let changed = stamp.inode.0;
        let is_coarse = changed.subsec_nanos().is_multiple_of(10_000_000);
        let tick = Duration::from_millis(if is_coarse { 2000 } else { 20 });
        (changed.saturating_add(tick) < now.duration_since(SystemTime::UNIX_EPOCH).ok()?)
            .then_some(stamp)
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
