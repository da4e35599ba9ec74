//! What tells an open report or preview that there has been another run, and when.
//!
//! It has the time in it, and published files must not, so it lies in the cache. A run does not fail
//! for want of it.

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
    /// Tells the pages what is published now.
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

/// Tells the pages in this folder, if it has any, why a run could not happen.
pub fn announce_error(folder: &Path, purpose: Purpose, error: &Error) {
    if folder.join(LATEST_RUN).exists() {
        write(folder, purpose, json!({"error": error.to_string()}));
    }
}

fn write(folder: &Path, purpose: Purpose, mut run: Value) {
    run["at"] = json!(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis());
    run["purpose"] = json!(match purpose {
        Purpose::Check => "check",
        Purpose::Build => "build",
        Purpose::Watch => "watch",
    });
    let path = folder.join(LATEST_RUN);
    let whole = path.with_extension(process::id().to_string());
    let written = fs::write(&whole, data_script(&run));
    // An earlier run must not pass for the latest. And renaming over a file has ext4 flush the new one.
    _ = fs::remove_file(&path);
    if written.and_then(|()| files::rename(&whole, &path)).is_err() {
        _ = fs::remove_file(whole);
    }
}
