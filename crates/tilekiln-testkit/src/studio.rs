//! `Studio`, a tilekiln project in a temporary folder, for tests.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use image::RgbaImage;
use tempfile::TempDir;
use tilekiln::{Finding, Project, Report};
use tilekiln_runtime::{Manifest, Map};
use walkdir::WalkDir;

use crate::{Built, png};

/// A temporary project, which is deleted on drop. Paths are relative to its root.
pub struct Studio(TempDir);

impl Studio {
    /// Creates a project with this TOML text as its settings, and an empty art folder.
    pub fn new(settings: &str) -> Self {
        let studio = Self::without_settings();
        studio.settings(settings);
        studio
    }

    pub fn without_settings() -> Self {
        let studio = Self(tempfile::tempdir().unwrap());
        fs::create_dir(studio.path("assets")).unwrap();
        studio
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// Replaces the settings file with this TOML text.
    pub fn settings(&self, settings: &str) -> &Self {
        self.write("config/tilekiln.toml", settings)
    }

    /// Saves `image` as `assets/<name>.png`.
    pub fn draw(&self, name: &str, image: &RgbaImage) -> &Self {
        self.write(&format!("assets/{name}.png"), png(image))
    }

    /// Copies a folder's files into `assets/`.
    pub fn import(&self, folder: &Path) -> &Self {
        for (name, path) in files_under(folder) {
            self.write(&format!("assets/{name}"), fs::read(path).unwrap());
        }
        self
    }

    pub fn project(&self) -> Project {
        Project::new(self.0.path())
    }

    #[track_caller]
    pub fn check(&self) -> Report {
        self.project().check().unwrap_or_else(|error| panic!("{error}"))
    }

    /// Checks the project, asserts that there is exactly one finding (an error, a warning or a
    /// note), and returns it.
    #[track_caller]
    pub fn finding(&self) -> Finding {
        let mut findings = self.check().findings;
        assert_eq!(findings.len(), 1, "{findings:#?}");
        findings.remove(0)
    }

    /// Asserts that a build can't run, and returns the error message.
    #[track_caller]
    pub fn error(&self) -> String {
        self.project().build().expect_err("the build should not run").to_string()
    }

    /// Builds the project, asserts that there are no errors, and reads the output.
    #[track_caller]
    pub fn build(&self) -> Built {
        let report = self.project().build().unwrap_or_else(|error| panic!("{error}"));
        assert!(!report.has_errors(), "{:#?}", report.findings);
        Built::read(&self.path("out"))
    }

    /// Builds the project, and loads the exported map `name` as a game would.
    #[track_caller]
    pub fn map(&self, name: &str) -> (Manifest, Map) {
        let manifest = self.build().manifest;
        let json = self.read(&format!("out/{}", manifest.maps.get(name).expect(name).file));
        let map = Map::from_json(&json, &manifest).unwrap();
        (manifest, map)
    }

    /// Parses the JSON in the `<script>` element of `report.html` that has this id.
    #[track_caller]
    pub fn report_block(&self, id: &str) -> serde_json::Value {
        let html = self.read("out/report.html");
        let (_, block) = html.split_once(&format!(" id=\"{id}\">")).expect(id);
        serde_json::from_str(block.split_once("</script>").unwrap().0).unwrap()
    }

    /// Returns the contents of each file in the output folder, by relative path. `.cache` is
    /// skipped.
    pub fn output(&self) -> BTreeMap<String, Vec<u8>> {
        snapshot(&self.path("out"))
    }

    /// Builds into an empty folder, with no cache, and returns the contents of each output file.
    pub fn clean_output(&self) -> BTreeMap<String, Vec<u8>> {
        let folder = tempfile::tempdir().unwrap();
        let mut project = self.project();
        project.out = Some(folder.path().into());
        project.build().unwrap();
        snapshot(folder.path())
    }
}

/// Returns the full path of each file under `folder`, by relative path. `.cache` is skipped.
pub fn files_under(folder: &Path) -> BTreeMap<String, PathBuf> {
    let entries = WalkDir::new(folder).into_iter().filter_entry(|e| e.file_name() != ".cache");
    let paths = entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    let name =
        |path: &Path| path.strip_prefix(folder).unwrap().to_str().unwrap().replace('\\', "/");
    paths.map(|path| (name(&path), path)).collect()
}

/// Returns the contents of each file under `folder`, by relative path. `.cache` is skipped.
pub fn snapshot(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    files_under(folder).into_iter().map(|(name, path)| (name, fs::read(path).unwrap())).collect()
}
