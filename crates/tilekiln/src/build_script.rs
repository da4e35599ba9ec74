//! The entry point for `build.rs`, and the only part of the library that prints.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fs, io};

use tilekiln_core::error::{Error, ErrorKind, Result};
use tilekiln_core::finding::{Level, Report};
use tilekiln_core::paths::displayed;
use tilekiln_core::wording::one_line;
use tilekiln_export::{MANIFEST, generate_rust};
use tilekiln_model::config::Settings;

use crate::pipeline::Pipeline;
use crate::project::Project;
use crate::publish::{Output, Purpose, announce_error};

/// The output folder inside `OUT_DIR` that is used when the settings have no `out`.
const FALLBACK_OUT: &str = "tilekiln-out";

/// Checks and bakes the art of the package that is being built. Call it from `build.rs`, and
/// use the result with `tilekiln_runtime::include_assets!()`.
///
/// The package needs `config/tilekiln.toml`, which may be empty, and `assets/` or the folder that
/// the settings name as `source`. Faults are reported through Cargo, and errors fail the build.
/// Files are written to `OUT_DIR` alone, unless the settings have `out` or `ship`.
pub fn build() {
    // Cargo compares watched files with the time at which it started this script. This time is a
    // little earlier.
    let before_start = SystemTime::now() - Duration::from_secs(2);
    match run(before_start) {
        Ok(report) => print_report(&report),
        Err(error) => error.to_string().lines().for_each(|line| directive("error", line)),
    }
}

/// Builds the package's art. If that fails, tells any open report or preview page why.
fn run(before_start: SystemTime) -> Result<Report> {
    let (project, out_dir) =
        (Project::new(cargo_path("CARGO_MANIFEST_DIR")?), cargo_path("OUT_DIR")?);
    bake(project.clone(), &out_dir, before_start).inspect_err(|error| {
        for out in [project.likely_out_folder(None), out_dir.join(FALLBACK_OUT)] {
            announce_error(&out, Purpose::Build, error);
        }
    })
}

/// Runs the pipeline, embeds its output, and tells Cargo which paths to watch.
fn bake(mut project: Project, out_dir: &Path, before_start: SystemTime) -> Result<Report> {
    project.jobs = env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok());

    watch_input(&project, &project.config_file())?;
    let settings = project.settings()?;
    watch_input(&project, &project.art_folder(&settings))?;
    for path in project.tiled_projects(&settings) {
        watch_input(&project, &path)?;
    }
    // Cargo can't watch a missing file, so until the lock file (`config/tilekiln.lock`) exists,
    // watch the nearest folder above it.
    let lock = project.lock_file();
    watch_input(&project, lock.ancestors().find(|path| path.exists()).unwrap_or(&lock))?;
    if settings.out.is_none() {
        project.out = Some(out_dir.join(FALLBACK_OUT));
    }
    // With `None`, no new ids are written to the lock file. The closure is called only if the art
    // has no errors.
    Pipeline::new(project)?.build_then(&settings, None, |output, shipped| {
        embed(output, &settings, &mut Output::open(&out_dir.join("tilekiln"))?)?;
        for folder in settings.out.is_some().then_some(output).into_iter().chain(shipped) {
            for file in folder.files() {
                watch_output(&folder.path(file), before_start)?;
            }
        }
        Ok(())
    })
}

/// Tells Cargo to rerun the script when `path` changes. A missing path is an error, because Cargo
/// would rerun the script on every build.
fn watch_input(project: &Project, path: &Path) -> Result<()> {
    let shown = project.shown(path);
    if !path.exists() {
        let error = Error::new(ErrorKind::Settings, format!("{shown} is missing"));
        return Err(error.help("run `tilekiln init` in the package's folder, or correct `source`"));
    }
    directive("rerun-if-changed", &shown);
    Ok(())
}

/// Reads a path from an environment variable that Cargo sets.
fn cargo_path(variable: &str) -> Result<PathBuf> {
    env::var_os(variable).map(PathBuf::from).ok_or_else(|| {
        Error::usage(format!("{variable} is not set"))
            .help("call `tilekiln::build()` from build.rs; other programs use `tilekiln::Project`")
    })
}

/// Puts the generated code, and the files that it includes, where `include_assets!` looks. They
/// replace everything that an earlier run put there.
fn embed(published: &Output, settings: &Settings, embedded: &mut Output) -> Result<()> {
    let mut manifest = published.manifest()?;
    // The generated code includes every atlas page in this copy of the manifest, so remove the
    // pages of themes that are not embedded.
    for theme in settings.themes.iter().filter(|theme| !theme.embed) {
        if let Some(theme) = manifest.themes.get_mut(&theme.name) {
            theme.pages.clear();
        }
    }
    let file = |path: &str, bytes: &[u8]| embedded.staging.put_file(path, bytes);

    let mut files = vec![file(MANIFEST, &published.read(MANIFEST)?)?];
    files.push(file("assets.rs", generate_rust(&manifest).as_bytes())?);
    let pages = manifest.themes.values().flat_map(|theme| &theme.pages);
    for path in BTreeSet::from_iter(
        pages.map(|page| &page.file).chain(manifest.maps.iter().map(|(.., map)| &map.file)),
    ) {
        files.push(file(path, &published.read(path)?)?);
    }
    embedded.replace_all(&files)
}

/// Tells Cargo to rerun the script if this output file is deleted or changed. The file is
/// backdated, or Cargo would take this run's own write for a change.
fn watch_output(path: &Path, before_start: SystemTime) -> Result<()> {
    backdate(path, before_start).map_err(Error::io("set the time of", path))?;
    directive("rerun-if-changed", &path.to_string_lossy());
    Ok(())
}

/// Sets the file's modification time to `time`, if it is later than that.
fn backdate(path: &Path, time: SystemTime) -> io::Result<()> {
    if fs::metadata(path)?.modified()? > time {
        fs::File::options().write(true).open(path)?.set_modified(time)?;
    }
    Ok(())
}

/// Prints the findings and notes as Cargo instructions. An error among them fails the build.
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
    for note in &report.notes {
        directive("warning", note);
    }
    if let Some(page) = &report.html
        && !report.findings.is_empty()
    {
        directive("warning", &format!("see them drawn in {}", displayed(page)));
    }
}

/// Prints a `cargo::KEY=VALUE` instruction.
fn directive(key: &str, value: &str) {
    println!("cargo::{key}={}", one_line(value));
}
