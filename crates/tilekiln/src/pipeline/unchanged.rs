//! A build whose inputs and output are as the last good build left them runs no stage after the scan.

use std::fs;
use std::time::SystemTime;

use rayon::prelude::*;
use tilekiln_core::digest::Digest;
use tilekiln_core::finding::Report;
use tilekiln_core::store::{Memo, Stamp};
use tilekiln_import::scan::FoundFile;

use super::Run;
use crate::publish::Output;

/// A build's report as JSON and the fingerprint of what it published, by the digest of its inputs.
const BUILDS: Memo<(String, Digest)> = Memo::new("builds");
const FILES_PER_TASK: usize = 1024;

impl Run<'_> {
    /// A digest of all that a build reads. It is `None` while any file is too fresh for its stamp to be
    /// trusted.
    pub(super) fn digest_of_inputs(self, files: &[FoundFile], records_ids: bool) -> Option<Digest> {
        let options = (
            self.art_folder(),
            self.project.deny_warnings,
            self.project.config_file().exists(),
            records_ids,
            self.settings.commands.plain(""),
        );
        let stamps =
            files.par_chunks(FILES_PER_TASK).map(digest_of_stamps).collect::<Option<Vec<_>>>()?;
        let lock = match fs::metadata(self.project.stored_lock_file()) {
            Ok(file) => Some(Stamp::settled(&file, SystemTime::now())?),
            Err(_) => None,
        };
        Some(Digest::of((stamps, &self.settings.text, lock, options)))
    }

    /// The report of an earlier build from these inputs, if its output is still published.
    pub(super) fn earlier_report(self, inputs: Digest, output: &Output) -> Option<Report> {
        let (report, published) = self.store.memos.get(&BUILDS, inputs)?;
        if published != output.fingerprint() {
            return None;
        }
        serde_json::from_str(&report).ok()
    }

    pub(super) fn remember_build(self, inputs: Digest, report: &Report, output: &Output) {
        let json = serde_json::to_string(report).expect("a report's keys are all text");
        self.store.memos.insert(&BUILDS, inputs, &(json, output.fingerprint()));
    }
}

fn digest_of_stamps(files: &[FoundFile]) -> Option<Digest> {
    let stamped = files.iter().map(|file| Some((file.path.as_os_str(), file.stamp?)));
    Some(Digest::of(stamped.collect::<Option<Vec<_>>>()?))
}
