//! The last stage: files go into the output folder, so that no reader is ever misled.
//!
//! Everything is first written in full to a staging folder, where a full disk harms nothing. Then
//! the old manifest is withdrawn, the files are renamed into place, and the new manifest goes last.

mod ledger;

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rayon::prelude::*;

use crate::Project;
use crate::cache::Cache;
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::export::{File, MANIFEST, Store};
use crate::paths::resolved;
use crate::wording::counted;
use ledger::Ledger;

const REPLACED: &str = ".cache/replaced";

/// The output folder, held by one build at a time.
pub struct Output {
    pub cache: Cache,
    folder: PathBuf,
    ledger: Ledger,
    /// The published files that are still as they were written.
    intact: BTreeMap<String, Digest>,
    /// Where the bytes of each known content are: published, or staged.
    contents: Mutex<HashMap<Digest, PathBuf>>,
    rescued: Vec<String>,
    _lock: fs::File,
}

impl Output {
    /// Waits for any other build of this folder to end.
    pub fn open(folder: &Path, project: &Project) -> Result<Self> {
        if resolved(folder).starts_with(resolved(&project.assets)) {
            let message = format!("the output folder {} is inside the art", folder.display());
            return Err(Error::new(message)
                .help("choose one outside it, or pages would be packed as sprites"));
        }
        let cache = folder.join(".cache");
        fs::create_dir_all(&cache).map_err(Error::io("create", &cache))?;
        let lock = cache.join("lock");
        let lock = (fs::File::options().create(true).append(true).open(&lock))
            .and_then(|file| file.lock().map(|()| file))
            .map_err(Error::io("lock", &lock))?;

        let ledger = Ledger::read(folder)?;
        let is_intact = |(path, written): (&String, &Vec<String>)| {
            let content = Digest::of_bytes(&fs::read(folder.join(path)).ok()?);
            written.contains(&content.to_string()).then(|| (path.clone(), content))
        };
        let intact: BTreeMap<_, _> = ledger.entries().par_iter().filter_map(is_intact).collect();
        let contents = intact.iter().map(|(path, &content)| (content, folder.join(path))).collect();
        let output = Self {
            cache: Cache::open(&cache, &project.progress),
            folder: folder.into(),
            ledger,
            intact,
            contents: Mutex::new(contents),
            rescued: Vec::new(),
            _lock: lock,
        };

        // A build that was killed leaves its staged files.
        let staging = output.staging();
        _ = fs::remove_dir_all(&staging);
        fs::create_dir_all(&staging).map_err(Error::io("create", &staging))?;
        Ok(output)
    }

    /// Every published file that is intact, in order of their paths.
    pub fn files(&self) -> Vec<File> {
        self.intact.iter().map(|(path, &content)| File { path: path.clone(), content }).collect()
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.join(file)
    }

    pub fn read(&self, file: &str) -> Result<Vec<u8>> {
        let path = self.path(file);
        fs::read(&path).map_err(Error::io("read", &path))
    }

    /// Publishes these files in place of all that earlier builds published.
    pub fn replace_all(&mut self, files: &[File]) -> Result<()> {
        self.add(files)?;
        let current: BTreeMap<_, _> =
            files.iter().map(|file| (file.path.clone(), file.content)).collect();
        // On a system that ignores case, a renamed theme's old path is its new one.
        let twins: HashMap<_, _> = current.keys().map(|new| (new.to_lowercase(), new)).collect();
        let is_current = |old: &String| {
            let is_same = |new: &&String| resolved(&self.path(new)) == resolved(&self.path(old));
            current.contains_key(old) || twins.get(&old.to_lowercase()).is_some_and(is_same)
        };
        for stale in self.intact.keys().filter(|old| !is_current(old)).map(|old| self.path(old)) {
            fs::remove_file(&stale).map_err(Error::io("remove", &stale))?;
            // Only folders that this left empty can be removed.
            let parents = stale.ancestors().skip(1).take_while(|&parent| parent != self.folder);
            _ = parents.map(fs::remove_dir).find(std::io::Result::is_err);
        }
        self.intact = current;
        self.save_ledger(Ledger::default().with(files))
    }

    /// Publishes these files, and leaves the others.
    pub fn add(&mut self, files: &[File]) -> Result<()> {
        let mut changed: Vec<_> = files
            .iter()
            .filter(|file| self.intact.get(&file.path) != Some(&file.content))
            .collect();
        let manifest = files.iter().find(|file| file.path == MANIFEST);
        let withdraws_manifest = changed.iter().any(|file| file.path.ends_with(".png"));
        if withdraws_manifest || changed.iter().any(|file| file.path == MANIFEST) {
            changed.retain(|file| file.path != MANIFEST);
            changed.extend(manifest);
        }
        let staged = changed.iter().enumerate().map(|(index, file)| self.stage_for(file, index));
        let staged = staged.collect::<Result<Vec<_>>>()?;

        for file in &changed {
            self.rescue(file)?;
        }

        // The ledger learns of each file before it exists, so a killed build loses track of none.
        self.save_ledger(self.ledger.clone().with(files))?;
        if withdraws_manifest && manifest.is_some() {
            _ = fs::remove_file(self.folder.join(MANIFEST));
        }
        for (file, staged) in changed.iter().zip(staged) {
            let path = self.folder.join(&file.path);
            fs::rename(staged, &path).map_err(Error::io("write", &path))?;
            self.intact.insert(file.path.clone(), file.content);
        }
        Ok(())
    }

    /// Keeps a copy of what is in the file's way, unless a build wrote it: a map edited in place.
    fn rescue(&mut self, file: &File) -> Result<()> {
        if self.intact.contains_key(&file.path) {
            return Ok(());
        }
        let in_the_way = fs::read(self.path(&file.path)).ok();
        if let Some(bytes) = in_the_way.filter(|bytes| Digest::of_bytes(bytes) != file.content) {
            let copy = self.path(REPLACED).join(&file.path);
            (fs::create_dir_all(copy.parent().unwrap_or(&self.folder)))
                .and_then(|()| fs::write(&copy, bytes))
                .map_err(Error::io("write", &copy))?;
            self.rescued.push(file.path.clone());
        }
        Ok(())
    }

    /// A word about the files that were written over, and that no build had left there.
    pub fn note(&self) -> Option<String> {
        let (first, count) = (self.rescued.first()?, counted(self.rescued.len(), "file"));
        let folder = self.path(REPLACED);
        Some(format!(
            "the build replaced {count} that it did not know, such as {first}; copies are in {}",
            folder.display()
        ))
    }

    /// A staged file with this content, for this path alone.
    fn stage_for(&self, file: &File, number: usize) -> Result<PathBuf> {
        let target = self.folder.join(&file.path);
        let parent = target.parent().unwrap_or(&self.folder);
        fs::create_dir_all(parent).map_err(Error::io("create", parent))?;

        let (source, own) = (self.path_of(file.content), self.staging().join(number.to_string()));
        let source = source.expect("every exported content was put in the store");
        if source.ends_with(file.content.to_string()) {
            fs::rename(&source, &own).map_err(Error::io("write", &own))?;
            self.contents.lock().expect("no holder panics").insert(file.content, own.clone());
        } else {
            fs::copy(&source, &own).map_err(Error::io("write", &own))?;
        }
        Ok(own)
    }

    fn save_ledger(&mut self, ledger: Ledger) -> Result<()> {
        if ledger != self.ledger {
            ledger.write(&self.folder, &self.staging())?;
            self.ledger = ledger;
        }
        Ok(())
    }

    fn path_of(&self, content: Digest) -> Option<PathBuf> {
        self.contents.lock().expect("no holder panics").get(&content).cloned()
    }

    fn staging(&self) -> PathBuf {
        self.folder.join(".cache/staging")
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        // If this fails, the next build clears it.
        _ = fs::remove_dir_all(self.staging());
    }
}

impl Store for Output {
    fn put(&self, bytes: &[u8]) -> Result<Digest> {
        let content = Digest::of_bytes(bytes);
        if self.path_of(content).is_none() {
            let path = self.staging().join(content.to_string());
            fs::write(&path, bytes).map_err(Error::io("write", &path))?;
            self.contents.lock().expect("no holder panics").insert(content, path);
        }
        Ok(content)
    }

    fn put_made(&self, recipe: Digest, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<Digest> {
        let is_here = |content: &Digest| self.path_of(*content).is_some();
        self.cache.pictures.try_get_or_make(recipe, is_here, || self.put(&make()?))
    }

    fn get(&self, content: Digest) -> Result<Vec<u8>> {
        let path = self.path_of(content).expect("only content that was put is asked for");
        fs::read(&path).map_err(Error::io("read", &path))
    }
}
