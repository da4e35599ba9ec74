//! Files go into the output folder, so that nothing is lost and no reader is misled.
//!
//! Every file is first staged in full, where a full disk harms nothing. A [`Transaction`] then
//! renames them into place. At every moment there is a manifest, and the pages that it names are
//! those that it describes.

mod bridge;
mod files;
mod latest_run;
mod ledger;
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

pub const CACHE: &str = ".cache";

/// Contents by path.
type Files = BTreeMap<String, Digest>;

/// On a system that ignores case, a renamed theme's new paths lead to its old files. This gives
/// the old path for each such new one.
type Renamed = HashMap<String, String>;

/// The output folder, held by one build at a time.
pub struct Output {
    pub staging: Staging,
    folder: PathBuf,
    /// The published files that are still as they were written.
    intact: Files,
    /// The content of the ledger's own file.
    ledger: Option<Digest>,
    rescues: Vec<Rescue>,
    /// Last, so that it outlasts the staging folder.
    _lock: fs::File,
}

impl Output {
    /// Waits for any other build of this folder to end.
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

    /// Refuses, as [`Output::open`] would, a folder that is another program's. It writes nothing.
    pub fn validate(folder: &Path) -> Result<()> {
        Ledger::read(folder).map(drop)
    }

    /// The path of every published file that is intact.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.intact.keys().map(String::as_str)
    }

    pub fn has(&self, file: &str) -> bool {
        self.intact.contains_key(file)
    }

    /// Names all that is published and intact.
    pub fn fingerprint(&self) -> Digest {
        Digest::of((&self.intact, self.ledger))
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.join(file)
    }

    pub fn read(&self, file: &str) -> Result<Vec<u8>> {
        let path = self.path(file);
        let bytes = fs::read(&path).map_err(Error::io("read", &path))?;
        match self.intact.get(file) == Some(&Digest::of_bytes(&bytes)) {
            true => Ok(bytes),
            false => Err(Error::changed(&path)),
        }
    }

    /// Publishes these files in place of all that earlier builds published.
    pub fn replace_all(&mut self, files: &[OutputFile]) -> Result<()> {
        self.publish(files, Files::new())
    }

    /// Publishes these files, and leaves the others but for an earlier run's draft.
    pub fn add(&mut self, files: &[OutputFile]) -> Result<()> {
        let mut kept = self.intact.clone();
        kept.retain(|path, _| !path.starts_with(DRAFT));
        self.publish(files, kept)
    }

    /// A word about the files that were in the way, and that no build had left there.
    pub fn note(&self) -> Option<String> {
        let Rescue { path, kept_at } = self.rescues.first()?;
        Some(format!(
            "the build replaced {} that it did not know, and kept each: {path} is now {}",
            counted(self.rescues.len(), "file"),
            displayed(kept_at)
        ))
    }

    /// Publishes `files`, in order, and removes what is neither among them nor `kept`.
    fn publish(&mut self, files: &[OutputFile], kept: Files) -> Result<()> {
        let mut after = kept;
        after.extend(files.iter().map(|file| (file.path.clone(), file.content)));
        let ledger = self.staging.put(Ledger::text(after.iter()).as_bytes())?;
        let renamed = self.renamed_by_case(&after);

        let step = |file: &OutputFile| {
            let old_path = renamed.get(&file.path).unwrap_or(&file.path);
            let old = self.intact.get(old_path).copied();
            // A file that is already as it should be is adopted, whoever put it there.
            let present = old.or_else(|| Digest::of_file(&self.path(&file.path)).ok());
            (present != Some(file.content)).then(|| Step {
                path: file.path.clone(),
                new: Some(file.content),
                old,
            })
        };
        let mut steps: Vec<_> = files.par_iter().filter_map(step).collect();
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
            let stand_ins = bridge::insert(&mut steps, self, &renamed, &transaction)?;
            let staged = self.staging.hand_over(steps.iter().filter_map(|step| step.new))?;
            self.rescues.extend(transaction.run(steps, staged, &stand_ins)?);
        }
        (self.intact, self.ledger) = (after, Some(ledger));
        Ok(())
    }

    fn renamed_by_case(&self, after: &Files) -> Renamed {
        let stale = self.intact.keys().filter(|old| !after.contains_key(*old));
        let stale = HashMap::<_, _>::from_iter(stale.map(|old| (old.to_lowercase(), old)));
        let with_old = |new: &String| {
            let old = *stale.get(&new.to_lowercase())?;
            (resolved(&self.path(new)) == resolved(&self.path(old)))
                .then(|| (new.clone(), old.clone()))
        };
        after.keys().filter_map(with_old).collect()
    }
}
