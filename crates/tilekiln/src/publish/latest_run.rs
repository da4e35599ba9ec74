//! Writes the script that tells an open report or preview page that there was another run, and
//! when.
//!
//! The script holds a timestamp, which published files must not, so it goes in the cache folder. A
//! failure to write it does not fail the run.

use std::path::Path;
use std::time::SystemTime;
use std::{fs, process};

use serde_json::{Value, json};
use tilekiln_core::error::Error;
use tilekiln_web::preview::{self, DRAFT};
use tilekiln_web::{data_script, report};

use super::{Output, files};

const LATEST_RUN: &str = ".cache/latest-run.js";

/// What a run was for.
#[derive(Clone, Copy)]
pub enum Purpose {
    Check,
    Build,
    /// A build that another will follow at the next save.
    #[cfg_attr(not(feature = "tools"), expect(dead_code))]
    Watch,
}

impl Output {
    /// Tells open pages the hashes of the report and preview files that are now published.
    pub fn announce(&self, purpose: Purpose) {
        let version = |path: &str| self.intact.get(path).map(ToString::to_string);
        let versions = json!({
            "report": version(report::PAGE),
            "status": version(preview::STATUS),
            "data": version(preview::DATA),
            "draft": version(&format!("{DRAFT}{}", preview::DATA)),
        });
        write(&self.folder, purpose, json!({"versions": versions}));
    }
}

/// Tells open pages why a run failed. If the settings are at fault and the output folder has no report
/// yet, it gets one that says so.
pub fn announce_error(folder: &Path, purpose: Purpose, error: &Error) {
    if error.location().is_some()
        && !folder.join(report::PAGE).exists()
        && let Ok(mut output) = Output::open(folder)
    {
        _ = report::write_failure(error, &output.staging).and_then(|page| output.add(&[page]));
        write(folder, purpose, json!({"error": error.to_string()}));
    } else if folder.join(LATEST_RUN).exists() {
        write(folder, purpose, json!({"error": error.to_string()}));
    }
}

/// Adds the time and the purpose to `run`, and writes it as the script. The time is in milliseconds
/// since the Unix epoch.
fn write(folder: &Path, purpose: Purpose, mut run: Value) {
    run["at"] = json!(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis());
    run["purpose"] = json!(match purpose {
        Purpose::Check => "check",
        Purpose::Build => "build",
        Purpose::Watch => "watch",
    });
    let path = folder.join(LATEST_RUN);
    let temporary = path.with_extension(process::id().to_string());
    let written = fs::write(&temporary, data_script(&run));
    // Remove the old script first, so that it can't pass for the latest if the write failed. Also,
    // renaming over a file makes ext4 flush the new one.
    _ = fs::remove_file(&path);
    if written.and_then(|()| files::rename(&temporary, &path)).is_err() {
        _ = fs::remove_file(temporary);
    }
}
