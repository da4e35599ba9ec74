//! A limit on the memory that threads use at once.

use std::sync::{Condvar, Mutex};

use super::lock;

/// A semaphore that counts bytes. A thread reserves bytes before it allocates them.
pub struct Budget {
    limit: usize,
    reserved: Mutex<usize>,
    released: Condvar,
}

/// A guard that returns its bytes to the budget when it is dropped.
pub struct Reservation<'a> {
    budget: &'a Budget,
    bytes: usize,
}

impl Budget {
    pub fn new(limit: usize) -> Self {
        Self { limit, reserved: Mutex::new(0), released: Condvar::new() }
    }

    /// Blocks until `bytes` are free, then reserves them. A request for more than the whole budget
    /// is granted once nothing else is reserved.
    ///
    /// Do not start parallel work while holding the reservation: the thread could steal a task that
    /// waits here, and deadlock.
    pub fn reserve(&self, bytes: usize) -> Reservation<'_> {
        let must_wait = |reserved: &mut usize| *reserved > 0 && *reserved + bytes > self.limit;
        let mut reserved =
            self.released.wait_while(lock(&self.reserved), must_wait).expect("no holder panics");
        *reserved += bytes;
        Reservation { budget: self, bytes }
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        *lock(&self.budget.reserved) -= self.bytes;
        self.budget.released.notify_all();
    }
}
