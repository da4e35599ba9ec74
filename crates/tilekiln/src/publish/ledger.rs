//! The record of what builds have written. No file that is not in it is ever removed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};
use tilekiln_runtime::Manifest;

use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::export::{File, MANIFEST};

const LEDGER: &str = ".cache/published.json";

/// For each path, the SHA-256 of each content that a build may have left there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger(BTreeMap<String, Vec<String>>);

impl Ledger {
    pub fn read(folder: &Path) -> Result<Self> {
        let stored = fs::read(folder.join(LEDGER)).ok();
        let stored = stored.and_then(|bytes| serde_json::from_slice::<Self>(&bytes).ok());
        let mut ledger = stored.unwrap_or_default();
        if !ledger.0.contains_key(MANIFEST) {
            ledger.learn_from_manifest(&folder.join(MANIFEST))?;
        }
        let is_inside =
            |path: &str| Path::new(path).components().all(|c| matches!(c, Component::Normal(_)));
        ledger.0.retain(|path, _| is_inside(path));
        Ok(ledger)
    }

    /// Without the cache, the last manifest still tells which pages were written.
    fn learn_from_manifest(&mut self, path: &Path) -> Result<()> {
        let Ok(json) = fs::read_to_string(path) else { return Ok(()) };
        if let Ok(manifest) = Manifest::from_json(&json) {
            let pages = manifest.themes.into_values().flat_map(|theme| theme.pages);
            self.0.extend(pages.map(|page| (page.file, vec![page.sha256])));
            self.0.insert(MANIFEST.into(), vec![Digest::of_bytes(json.as_bytes()).to_string()]);
        } else if is_foreign(&json) {
            return Err(Error::new(format!("{} was not written by tilekiln", path.display()))
                .help("choose another output folder, or move that file away"));
        }
        Ok(())
    }

    pub fn entries(&self) -> &BTreeMap<String, Vec<String>> {
        &self.0
    }

    pub fn with(mut self, files: &[File]) -> Self {
        for file in files {
            let contents = self.0.entry(file.path.clone()).or_default();
            if !contents.contains(&file.content.to_string()) {
                // The newest and the one that it replaces are all that can be on the disk.
                contents.truncate(1);
                contents.insert(0, file.content.to_string());
            }
        }
        self
    }

    pub fn write(&self, folder: &Path, staging: &Path) -> Result<()> {
        let (staged, path) = (staging.join("ledger"), folder.join(LEDGER));
        let json = serde_json::to_vec(self).expect("a ledger's keys are all text");
        (fs::write(&staged, json).and_then(|()| fs::rename(&staged, &path)))
            .map_err(Error::io("write", &path))
    }
}

/// Web apps and browser extensions have a `manifest.json` too. A damaged one of ours is no such.
fn is_foreign(json: &str) -> bool {
    let fields = serde_json::from_str::<BTreeMap<String, serde::de::IgnoredAny>>(json);
    fields.is_ok_and(|f| !f.is_empty() && !f.contains_key("format") && !f.contains_key("lut"))
}
