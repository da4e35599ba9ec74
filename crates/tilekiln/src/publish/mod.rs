//! Publishes files to the output folder without losing data or showing readers a half-done build.
//!
//! Every file is first written to a staging folder, where a full disk does no harm. A
//! [`Transaction`] then renames the files into place. At every moment there is a manifest, and it
//! matches the atlas pages that it names.

mod bridge;
mod files;
mod latest_run;
mod ledger;
mod ship;
mod transaction;

pub use latest_run::{Purpose, announce_error};
pub use transaction::RESCUED;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tilekiln_core::digest::Digest;
use tilekiln_core::error::{Error, Result};
use tilekiln_core::paths::{displayed, resolved};
use tilekiln_core::store::{OutputFile, Staging};
use tilekiln_core::wording::counted;
use tilekiln_export::MANIFEST;
use tilekiln_web::preview::DRAFT;

use ledger::{LEDGER, Ledger};
use transaction::{Rescue, Step, Transaction};

/// The cache folder, relative to the output folder.
pub const CACHE: &str = ".cache";

/// Content hashes by path, relative to the output folder.
type Files = BTreeMap<String, Digest>;

/// Maps a new path to the old path that is the same file. This happens on a case-insensitive file
/// system when only the case of a theme's name changes.
type Renamed = HashMap<String, String>;

/// The output folder, locked so that only one build uses it at a time.
pub struct Output {
    /// Holds new contents, by hash, until they are published.
    pub staging: Staging,
    folder: PathBuf,
    /// The published files that are still as they were written.
    intact: Files,
    /// The hash of the ledger, the file that lists what builds have written.
    ledger: Option<Digest>,
    /// The files that no build wrote and that had to be moved out of the way.
    rescues: Vec<Rescue>,
    /// The lock on the folder. It is the last field, so that it is dropped after `staging`.
    _lock: fs::File,
}

impl Output {
    /// Locks the folder, waiting for any other build to end, and cleans up after killed builds.
    pub fn open(folder: &Path) -> Result<Self> {
        let cache = folder.join(CACHE);
        fs::create_dir_all(&cache).map_err(Error::io("create", &cache))?;
        let lock = files::lock(&cache.join("lock"))?;
        let rescues = Transaction::recover(folder)?;

        let ledger = Ledger::read(folder)?;
        let if_intact = |(path, written): (String, Vec<Digest>)| {
            let content = Digest::of_file(&folder.join(&path)).ok()?;
            written.contains(&content).then_some((path, content))
        };
        let intact: Files = ledger.entries.into_par_iter().filter_map(if_intact).collect();
        let published = intact.iter().map(|(path, &content)| (content, folder.join(path)));
        Ok(Self {
            staging: Staging::new(cache.join("staging"), published),
            folder: folder.into(),
            intact,
            ledger: ledger.content,
            rescues,
            _lock: lock,
        })
    }

    /// Fails, as [`Output::open`] would, if the folder belongs to another program. Writes nothing.
    pub fn validate(folder: &Path) -> Result<()> {
        Ledger::read(folder).map(drop)
    }

    /// Returns the path of every published file that is intact.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.intact.keys().map(String::as_str)
    }

    /// Whether this file is published and intact.
    pub fn has(&self, file: &str) -> bool {
        self.intact.contains_key(file)
    }

    /// Returns a hash of all the intact published files and the ledger.
    pub fn fingerprint(&self) -> Digest {
        Digest::of((&self.intact, self.ledger))
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.join(file)
    }

    /// Reads a published file. Fails if it has changed since it was written.
    pub fn read(&self, file: &str) -> Result<Vec<u8>> {
        let path = self.path(file);
        let bytes = fs::read(&path).map_err(Error::io("read", &path))?;
        if self.intact.get(file) != Some(&Digest::of_bytes(&bytes)) {
            return Err(Error::changed(&path));
        }
        Ok(bytes)
    }

    /// Publishes these files in place of all that earlier builds published.
    pub fn replace_all(&mut self, files: &[OutputFile]) -> Result<()> {
        self.publish(files, Files::new())
    }

    /// Publishes these files and keeps the others, except for an earlier run's draft (the preview
    /// of art that had errors).
    pub fn add(&mut self, files: &[OutputFile]) -> Result<()> {
        let mut kept = self.intact.clone();
        kept.retain(|path, _| !path.starts_with(DRAFT));
        self.publish(files, kept)
    }

    /// Returns a note for the user about the files that were moved out of the way, if any were.
    pub fn note(&self) -> Option<String> {
        let Rescue { path, kept_at } = self.rescues.first()?;
        Some(format!(
            "the build replaced {} that it did not know, and kept each: {path} is now {}",
            counted(self.rescues.len(), "file"),
            displayed(kept_at)
        ))
    }

    /// Publishes `files`, in order, and removes what is neither among them nor `kept`. Only intact
    /// files are removed: one that was edited since a build wrote it stays.
    fn publish(&mut self, files: &[OutputFile], kept: Files) -> Result<()> {
        let mut after = kept;
        after.extend(files.iter().map(|file| (file.path.clone(), file.content)));
        let ledger = self.staging.put(Ledger::text(after.iter()).as_bytes())?;
        let renamed = self.renamed_by_case(&after);

        let mut steps: Vec<_> =
            files.par_iter().filter_map(|file| self.step_for(file, &renamed)).collect();
        // The manifest goes after the pages that it names.
        steps.sort_by_key(|step| step.path == MANIFEST);
        if self.ledger != Some(ledger) {
            steps.push(Step { path: LEDGER.into(), new: Some(ledger), old: self.ledger });
        }
        let renamed_from = HashSet::<_>::from_iter(renamed.values());
        let is_current = |path: &String| after.contains_key(path) || renamed_from.contains(path);
        let stale = self.intact.iter().filter(|(path, _)| !is_current(path));
        steps.extend(stale.map(|(path, &old)| Step {
            path: path.clone(),
            new: None,
            old: Some(old),
        }));

        if !steps.is_empty() {
            let transaction = Transaction::new(&self.folder);
            // If atlas pages are replaced, this adds a first step: a temporary manifest that points
            // at stand-ins, which are links to or copies of the old pages.
            let stand_ins = bridge::insert(&mut steps, self, &renamed, &transaction)?;
            let staged = self.staging.take_files(steps.iter().filter_map(|step| step.new))?;
            self.rescues.extend(transaction.run(steps, staged, &stand_ins)?);
        }
        (self.intact, self.ledger) = (after, Some(ledger));
        Ok(())
    }

    /// Returns the transaction's step that publishes `file`, or `None` if it already has the right
    /// content.
    fn step_for(&self, file: &OutputFile, renamed: &Renamed) -> Option<Step> {
        let old_path = renamed.get(&file.path).unwrap_or(&file.path);
        let old = self.intact.get(old_path).copied();
        // A file that already has the right content is adopted, whoever wrote it.
        let present = old.or_else(|| Digest::of_file(&self.path(&file.path)).ok());
        if present == Some(file.content) {
            return None;
        }
        Some(Step { path: file.path.clone(), new: Some(file.content), old })
    }

    /// Finds the paths in `after` that are the same file as a published path that `after` lacks,
    /// differing only in case.
    fn renamed_by_case(&self, after: &Files) -> Renamed {
        let stale = self.intact.keys().filter(|old| !after.contains_key(*old));
        let stale = HashMap::<_, _>::from_iter(stale.map(|old| (old.to_lowercase(), old)));
        let mut renamed = Renamed::new();
        for new in after.keys() {
            if let Some(&old) = stale.get(&new.to_lowercase())
                && resolved(&self.path(new)) == resolved(&self.path(old))
            {
                renamed.insert(new.clone(), old.clone());
            }
        }
        renamed
    }
}
