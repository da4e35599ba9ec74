//! A limit on the memory that threads use at once.

use std::sync::{Condvar, Mutex};

use super::lock;

pub struct Budget {
    limit: usize,
    spent: Mutex<usize>,
    returned: Condvar,
}

/// Bytes that go back to their budget when this is dropped.
pub struct Reservation<'a> {
    budget: &'a Budget,
    bytes: usize,
}

impl Budget {
    pub fn new(limit: usize) -> Self {
        Self { limit, spent: Mutex::new(0), returned: Condvar::new() }
    }

    /// Waits until the bytes are free. More than the whole budget is granted to one thread alone.
    ///
    /// The holder must start no parallel work: its thread could pick up a task that waits here.
    pub fn reserve(&self, bytes: usize) -> Reservation<'_> {
        let is_short = |spent: &mut usize| *spent > 0 && *spent + bytes > self.limit;
        *self.returned.wait_while(lock(&self.spent), is_short).expect("no holder panics") += bytes;
        Reservation { budget: self, bytes }
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        *lock(&self.budget.spent) -= self.bytes;
        self.budget.returned.notify_all();
    }
}
