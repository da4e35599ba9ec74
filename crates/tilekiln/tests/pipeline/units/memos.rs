//! The cache of results between builds.

use tilekiln::Progress;
use tilekiln_core::digest::Digest;
use tilekiln_core::store::{Memo, Memos};
use tilekiln_testkit::Studio;

const NUMBERS: Memo<u8> = Memo::new("numbers").sharded();

#[test]
fn a_forgotten_result_does_not_come_back_in_the_next_run() {
    let studio = Studio::new("");
    let open = || Memos::open(&studio.path("cache"), &Progress::default());
    let key = Digest([7; 32]);
    let memos = open();
    memos.insert(&NUMBERS, key, &1);
    memos.save();
    assert_eq!(open().get(&NUMBERS, key), Some(1));

    let memos = open();
    memos.forget(&NUMBERS);
    memos.save();
    assert_eq!(open().get(&NUMBERS, key), None);
}
