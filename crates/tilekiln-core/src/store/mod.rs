//! What is worth keeping while a run lasts, or from one to the next: pixels, results and the bytes
//! of output files.
//!
//! The store can only save time. Whatever is missing or damaged is worked out again, so a failure
//! to write it is no error.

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

/// By a picture's pixels. Only pictures that have changed are asked for theirs.
const SHAPES: Memo<Digest> = Memo::new("shapes");

/// The caches of a project. Every stage that needs pixels or an earlier result asks here.
pub struct Store {
    pub pixels: Pixels,
    pub memos: Memos,
}

impl Store {
    /// Its memos start empty, and stay in memory.
    pub fn new(progress: &Progress) -> Self {
        Self { pixels: Pixels::default(), memos: Memos::in_memory(progress) }
    }

    /// Names which pixels of a picture are visible. `measurements` are those of `art`.
    pub fn shape(&self, art: &Art, measurements: &Measurements) -> Result<ShortDigest> {
        let shape = || Result::<_>::Ok(self.pixels.get(art)?.shape());
        Ok(self.memos.try_get_or_make(&SHAPES, measurements.pixels, shape)?.into())
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no holder panics")
}

/// Holds a large value, and has an idle thread free it. A process that ends first never has to.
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
