//! `tilekiln watch`, which rebuilds after every save.

use std::collections::HashSet;
use std::convert::Infallible;
use std::error::Error;
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::{Config, Event, EventKind, PollWatcher, RecursiveMode, Watcher};
use tilekiln::Project;
use tilekiln::tools::{self, Pipeline, Places};

use crate::print::{Printer, print_stderr, printable};
use crate::progress;

/// A save counts as finished once no more events have arrived for this long.
const DEBOUNCE: Duration = Duration::from_millis(50);
/// The longest wait for a pause, so that a continuous stream of saves is still built.
const MAX_DEBOUNCE: Duration = Duration::from_secs(2);
const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// Builds, waits for a save, and repeats, until the process is stopped, or watching or printing
/// fails. A failed build is only printed. With `poll`, saves are found by polling the files, for
/// drives that send no events.
pub fn run(project: &Project, poll: bool, printer: &Printer) -> Result<Infallible, Box<dyn Error>> {
    let (sender, events) = mpsc::channel();
    let mut watcher: Box<dyn Watcher> = if poll {
        Box::new(PollWatcher::new(sender, Config::default().with_poll_interval(POLL_INTERVAL))?)
    } else {
        Box::new(notify::recommended_watcher(sender)?)
    };
    let (mut preview_announced, mut known_errors) = (false, HashSet::new());
    let mut pipeline = Pipeline::new(project.clone())?.watching();
    loop {
        // Set the watches before each build, because a folder may be new and a save during the
        // build must not be missed.
        let places = tools::places(project);
        set_watches(&mut *watcher, &places)?;

        let start = Instant::now();
        match progress::build(&mut pipeline, &project.progress) {
            Ok(report) => printer.outcome(&report.into())?,
            Err(error) => printer.error(&error),
        }
        let preview = places.out.as_ref().map(|out| out.join("preview.html"));
        if let Some(preview) = preview
            && !preview_announced
            && preview.exists()
        {
            print_stderr(&printable(&format!("open {} to follow each build", preview.display())));
            preview_announced = true;
        }
        print_stderr(&format!(
            "took {} ms; waiting for a save (Ctrl-C stops)",
            start.elapsed().as_millis()
        ));
        wait_for_save(&events, &places, &mut known_errors)?;
    }
}

/// Watches the art folder, and the folders above it and above the settings file. The parents are
/// needed because editors save by renaming, and Git replaces whole folders.
fn set_watches(watcher: &mut dyn Watcher, places: &Places) -> Result<(), Box<dyn Error>> {
    let above_config = places.config.ancestors().skip(1).filter(|path| path.is_dir()).take(2);
    let above_assets = places.assets.ancestors().skip(1).find(|path| path.is_dir());
    let above = above_config.chain(above_assets).map(|path| (path, RecursiveMode::NonRecursive));
    for (folder, mode) in above.chain([(&*places.assets, RecursiveMode::Recursive)]) {
        match watcher.watch(folder, mode) {
            Err(error) if matches!(error.kind, notify::ErrorKind::MaxFilesWatch) => {
                return Err(format!("{error}\nhelp: raise `fs.inotify.max_user_watches`").into());
            }
            // Ignore other errors: the build reports a folder that is missing or can't be read.
            _ => {}
        }
    }
    Ok(())
}

/// Blocks until an input changes, and then until the events pause or [`MAX_DEBOUNCE`] has passed.
fn wait_for_save(
    events: &Receiver<notify::Result<Event>>,
    places: &Places,
    known_errors: &mut HashSet<String>,
) -> Result<(), mpsc::RecvError> {
    while !needs_rebuild(events.recv()?, places, known_errors) {}
    let deadline = Instant::now() + MAX_DEBOUNCE;
    let mut wait_until = Instant::now() + DEBOUNCE;
    while let Some(remaining) = wait_until.checked_duration_since(Instant::now())
        && let Ok(event) = events.recv_timeout(remaining)
    {
        if needs_rebuild(event, places, known_errors) {
            wait_until = deadline.min(Instant::now() + DEBOUNCE);
        }
    }
    Ok(())
}

/// Whether `event` is a save or a new watcher error. A new error is added to `known_errors`.
fn needs_rebuild(
    event: notify::Result<Event>,
    places: &Places,
    known_errors: &mut HashSet<String>,
) -> bool {
    match event {
        Ok(event) => is_save(&event, places),
        // An error may mean that events were lost. But an error about a symlink loop or an
        // unreadable folder recurs whenever the watches are set, so each error counts only once.
        Err(error) => known_errors.insert(error.to_string()),
    }
}

/// Whether `event` may have changed an input of the build. A build triggers this itself only by
/// adding the ids of new art to the lock file, and the next build adds none, so there is no endless
/// loop.
fn is_save(event: &Event, places: &Places) -> bool {
    let is_write = !matches!(event.kind, EventKind::Access(_));
    event.need_rescan() || is_write && event.paths.iter().any(|path| is_input(path, places))
}

/// Whether `path` is the settings file, the lock file, a Tiled project, art that is not hidden, or a
/// folder above the settings or the art.
fn is_input(path: &Path, places: &Places) -> bool {
    let is_tiled_project = path.extension().is_some_and(|extension| extension == "tiled-project");
    if places.config.starts_with(path) || places.lock == path || is_tiled_project {
        return true;
    }
    // The output folder may be inside the art folder.
    if let Some(out) = &places.out
        && path.starts_with(out)
        && out.starts_with(&places.assets)
    {
        return false;
    }
    match path.strip_prefix(&places.assets) {
        Ok(relative) => !relative.iter().any(|part| part.as_encoded_bytes().starts_with(b".")),
        Err(_) => places.assets.starts_with(path),
    }
}
