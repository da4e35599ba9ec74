use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;

use tilekiln_core::store::*;

#[test]
fn threads_hold_more_than_the_limit_only_alone() {
    let (budget, held) = (Budget::new(10), AtomicUsize::new(0));
    let spend = |bytes: usize| {
        let _reservation = budget.reserve(bytes);
        let others = held.fetch_add(bytes, SeqCst);
        assert!(others == 0 || others + bytes <= 10, "{bytes} beside {others}");
        thread::yield_now();
        held.fetch_sub(bytes, SeqCst);
    };
    thread::scope(|scope| {
        for bytes in [1, 3, 4, 6, 7, 25] {
            scope.spawn(move || (0..200).for_each(|_| spend(bytes)));
        }
    });
}
