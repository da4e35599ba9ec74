//! The ledger, which lists the files that builds have written. Only listed files are ever removed.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use tilekiln_core::digest::Digest;
use tilekiln_core::error::{Error, Result};
use tilekiln_core::paths::displayed;
use tilekiln_export::MANIFEST;
use tilekiln_runtime::Manifest;

use super::files::is_inside;

/// The ledger's file name. The ledger is kept beside the files it lists, so it lasts as long as
/// they do.
pub const LEDGER: &str = ".tilekiln-files.json";

#[derive(Default)]
pub struct Ledger {
    /// For each path, the hashes of the contents that a build may have left there.
    pub entries: BTreeMap<String, Vec<Digest>>,
    /// The hash of the ledger file itself, or `None` if it could not be read.
    pub content: Option<Digest>,
}

impl Ledger {
    /// Reads the ledger of an output folder. A missing or damaged one counts as empty. If it does
    /// not list the manifest, that file is read too, which fails if it is another program's.
    pub fn read(folder: &Path) -> Result<Self> {
        let mut ledger = Self::default();
        let bytes = fs::read(folder.join(LEDGER)).unwrap_or_default();
        if let Ok(listed) = serde_json::from_slice::<BTreeMap<String, String>>(&bytes) {
            ledger.content = Some(Digest::of_bytes(&bytes));
            for (path, sha256) in listed {
                ledger.add(path, &sha256);
            }
        }
        if !ledger.entries.contains_key(MANIFEST) {
            ledger.learn_from_manifest(&folder.join(MANIFEST))?;
        }
        Ok(ledger)
    }

    /// Returns the text of a ledger that lists these paths and hashes.
    pub fn text<'a>(files: impl Iterator<Item = (&'a String, &'a Digest)>) -> String {
        let listed = BTreeMap::from_iter(files.map(|(path, content)| (path, content.to_string())));
        serde_json::to_string_pretty(&listed).expect("a ledger's keys are all text") + "\n"
    }

    /// Lists a hash for `path`. A path that could lead out of the output folder is ignored.
    fn add(&mut self, path: String, sha256: &str) {
        if is_inside(&path) {
            self.entries.entry(path).or_default().extend(Digest::from_hex(sha256));
        }
    }

    /// Adds the manifest and the atlas pages that it names, which recovers from a missing ledger.
    fn learn_from_manifest(&mut self, path: &Path) -> Result<()> {
        let Ok(json) = fs::read_to_string(path) else { return Ok(()) };
        if let Ok(manifest) = Manifest::from_json(&json) {
            let pages = manifest.themes.into_values().flat_map(|theme| theme.pages);
            for page in pages {
                self.add(page.file, &page.sha256);
            }
            self.entries.insert(MANIFEST.into(), vec![Digest::of_bytes(json.as_bytes())]);
        } else if is_foreign(&json) {
            return Err(Error::usage(format!("{} was not written by tilekiln", displayed(path)))
                .help("choose another output folder, or move that file away"));
        }
        Ok(())
    }
}

/// Whether this `manifest.json` belongs to another program, such as a web app or a browser
/// extension. A damaged tilekiln manifest does not count as foreign.
fn is_foreign(json: &str) -> bool {
    let fields = serde_json::from_str::<BTreeMap<String, serde::de::IgnoredAny>>(json);
    fields.is_ok_and(|f| !f.is_empty() && !f.contains_key("format") && !f.contains_key("lut"))
}
