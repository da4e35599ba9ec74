//! The caches that last for a run, or between runs: decoded pixels, computed results and the bytes
//! of output files.
//!
//! The store only saves time. Anything missing or damaged is computed again, so a failure to write
//! the cache is not an error.

mod budget;
mod memo;
mod pixels;
mod shard;
mod staging;
mod stamp;

pub use budget::Budget;
pub use memo::{Memo, Memos};
pub use pixels::{Pixels, read_file};
pub use staging::{OutputFile, Staging};
pub use stamp::Stamp;

use std::ops::Deref;
use std::sync::{Mutex, MutexGuard};

use crate::art::Art;
use crate::digest::{Digest, ShortDigest};
use crate::error::Result;
use crate::picture::Measurements;
use crate::progress::Progress;

/// The hash of each picture's silhouette, keyed by the hash of its pixels. It is looked up only for
/// pictures that have changed.
const SHAPES: Memo<Digest> = Memo::new("shapes");

/// The caches of a project. Every stage that needs pixels or an earlier result asks here.
pub struct Store {
    pub pixels: Pixels,
    pub memos: Memos,
}

impl Store {
    /// Creates a store whose cache of results starts empty and is not saved to disk.
    pub fn new(progress: &Progress) -> Self {
        Self { pixels: Pixels::default(), memos: Memos::in_memory(progress) }
    }

    /// Returns a hash of the silhouette of `art`: which of its pixels are visible. `measurements`
    /// must belong to `art`.
    pub fn shape(&self, art: &Art, measurements: &Measurements) -> Result<ShortDigest> {
        let shape = || Result::<_>::Ok(self.pixels.get(art)?.shape());
        Ok(self.memos.try_get_or_make(&SHAPES, measurements.pixels, shape)?.into())
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no holder panics")
}

/// Wraps a large value, and frees it on an idle thread when dropped. If the process exits first,
/// the cost of freeing it is never paid.
pub struct DropLater<T: Send + 'static>(Option<T>);

impl<T: Send + 'static> DropLater<T> {
    pub fn new(value: T) -> Self {
        Self(Some(value))
    }
}

impl<T: Send + 'static> Deref for DropLater<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_ref().expect("the value is taken only when this is dropped")
    }
}

impl<T: Send + 'static> Drop for DropLater<T> {
    fn drop(&mut self) {
        let value = self.0.take();
        rayon::spawn(move || drop(value));
    }
}
