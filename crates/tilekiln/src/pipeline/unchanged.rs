//! Skips every stage after the scan if the inputs and the output are unchanged since the last
//! successful build.

use std::fs;
use std::time::SystemTime;

use rayon::prelude::*;
use tilekiln_core::digest::Digest;
use tilekiln_core::finding::Report;
use tilekiln_core::store::{Memo, Stamp};
use tilekiln_import::scan::FoundFile;

use super::Run;
use crate::publish::Output;

/// The cache of builds. Maps a hash of the inputs to the JSON report and a hash of the output.
const BUILDS: Memo<(String, Digest)> = Memo::new("builds");
const FILES_PER_TASK: usize = 1024;

impl Run<'_> {
    /// Hashes everything that a build reads, using each file's stamp (its file system metadata).
    /// Returns `None` if a file was written so recently that its stamp can't be trusted.
    pub(super) fn digest_of_inputs(self, files: &[FoundFile], records_ids: bool) -> Option<Digest> {
        let options = (
            self.art_folder(),
            self.project.deny_warnings,
            self.project.config_file().exists(),
            records_ids,
            // The options, such as `--config`, that the report's suggested commands repeat.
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

    /// Returns the report of an earlier build from these inputs, if its output is still intact.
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

/// Hashes the files' paths and stamps. Returns `None` if any file has no stamp.
fn digest_of_stamps(files: &[FoundFile]) -> Option<Digest> {
    let stamped = files.iter().map(|file| Some((file.path.as_os_str(), file.stamp?)));
    Some(Digest::of(stamped.collect::<Option<Vec<_>>>()?))
}
