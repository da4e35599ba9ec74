//! The entry point for `build.rs`, and the only part of the library that prints.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fs};

use tilekiln_core::error::{Error, ErrorKind, Result};
use tilekiln_core::finding::{Level, Report};
use tilekiln_core::paths::displayed;
use tilekiln_core::wording::one_line;
use tilekiln_export::{MANIFEST, generate_rust};
use tilekiln_model::config::Settings;
use tilekiln_runtime::Manifest;

use crate::pipeline::Pipeline;
use crate::project::Project;
use crate::publish::{Output, Purpose, announce_error};

/// The output folder within `OUT_DIR`, for settings that name none.
const OWN_OUT: &str = "tilekiln-out";

/// Checks and bakes the art of the package that is being built. Call it from `build.rs`, and
/// use the result with `tilekiln_runtime::include_assets!()`.
///
/// The package needs `config/tilekiln.toml`, which may be empty, and `assets/` or the folder that
/// the settings name as `source`. Faults are reported through Cargo, and errors fail the build.
/// Files are written to `OUT_DIR` alone, unless the settings have `out`.
pub fn build() {
    // Cargo noted the time just before it started this script.
    let before_start = SystemTime::now() - Duration::from_secs(2);
    match run(before_start) {
        Ok(report) => print_report(&report),
        Err(error) => error.to_string().lines().for_each(|line| directive("error", line)),
    }
}

fn run(before_start: SystemTime) -> Result<Report> {
    let (project, out_dir) =
        (Project::new(cargo_path("CARGO_MANIFEST_DIR")?), cargo_path("OUT_DIR")?);
    bake(project.clone(), &out_dir, before_start).inspect_err(|error| {
        for out in [project.likely_out_folder(None), out_dir.join(OWN_OUT)] {
            announce_error(&out, Purpose::Build, error);
        }
    })
}

fn bake(mut project: Project, out_dir: &Path, before_start: SystemTime) -> Result<Report> {
    project.jobs = env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok());

    watch_input(&project, &project.config_file())?;
    let settings = project.settings()?;
    watch_input(&project, &project.art_folder(&settings))?;
    // Cargo can't watch for a missing file, but it sees one come into a folder.
    let lock = project.lock_file();
    watch_input(&project, lock.ancestors().find(|path| path.exists()).unwrap_or(&lock))?;
    if settings.out.is_none() {
        project.out = Some(out_dir.join(OWN_OUT));
    }
    Pipeline::new(project)?.build_then(&settings, None, |output| {
        embed(output, &settings, &mut Output::open(&out_dir.join("tilekiln"))?)?;
        let watched = output.files().filter(|_| settings.out.is_some());
        watched.map(|file| output.path(file)).try_for_each(|path| watch(&path, before_start))
    })
}

/// Cargo would run the script on every build while a watched path is missing.
fn watch_input(project: &Project, path: &Path) -> Result<()> {
    let shown = project.shown(path);
    if !path.exists() {
        let error = Error::new(ErrorKind::Settings, format!("{shown} is missing"));
        return Err(error.help("run `tilekiln init` in the package's folder, or correct `source`"));
    }
    directive("rerun-if-changed", &shown);
    Ok(())
}

fn cargo_path(variable: &str) -> Result<PathBuf> {
    env::var_os(variable).map(PathBuf::from).ok_or_else(|| {
        Error::usage(format!("{variable} is not set"))
            .help("call `tilekiln::build()` from build.rs; other programs use `tilekiln::Project`")
    })
}

/// Puts the generated code, and the files that it includes, where `include_assets!` looks.
fn embed(published: &Output, settings: &Settings, embedded: &mut Output) -> Result<()> {
    let json = published.read(MANIFEST)?;
    let mut manifest = Manifest::from_json(&String::from_utf8_lossy(&json)).map_err(|cause| {
        Error::usage(format!("the game could not load its manifest: {cause}")).caused_by(cause)
    })?;
    // The generated code includes the pages that this copy names.
    for theme in settings.themes.iter().filter(|theme| !theme.embed) {
        manifest.themes.get_mut(&theme.name).into_iter().for_each(|theme| theme.pages.clear());
    }
    let file = |path: &str, bytes: &[u8]| embedded.staging.put_file(path, bytes);

    let mut files = vec![file(MANIFEST, &json)?];
    files.push(file("assets.rs", generate_rust(&manifest).as_bytes())?);
    let pages = manifest.themes.values().flat_map(|theme| &theme.pages);
    for path in BTreeSet::from_iter(
        pages.map(|page| &page.file).chain(manifest.maps.iter().map(|(.., map)| &map.file)),
    ) {
        files.push(file(path, &published.read(path)?)?);
    }
    embedded.replace_all(&files)
}

/// Has Cargo run the script again if the file is deleted or changed. It is backdated, or Cargo
/// would take this run's own writing for such a change.
fn watch(path: &Path, before_start: SystemTime) -> Result<()> {
    let backdate = || match fs::metadata(path)?.modified()? > before_start {
        true => fs::File::options().write(true).open(path)?.set_modified(before_start),
        false => Ok(()),
    };
    backdate().map_err(Error::io("set the time of", path))?;
    directive("rerun-if-changed", &path.to_string_lossy());
    Ok(())
}

fn print_report(report: &Report) {
    for finding in &report.findings {
        let (place, rule) = (finding.place(), finding.rule);
        let text = format!("{place}: {} [{rule}]; help: {}", finding.message, finding.help);
        match finding.level {
            Level::Error => directive("error", &text),
            Level::Warn => directive("warning", &text),
            // Cargo shows nothing milder than a warning.
            _ => directive("warning", &format!("note: {text}")),
        }
    }
    report.notes.iter().for_each(|note| directive("warning", note));
    if let Some(page) = report.html.as_ref().filter(|_| !report.findings.is_empty()) {
        directive("warning", &format!("see them drawn in {}", displayed(page)));
    }
}

fn directive(key: &str, value: &str) {
    println!("cargo::{key}={}", one_line(value));
}
