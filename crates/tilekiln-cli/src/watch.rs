//! `tilekiln watch`: a build after every save.

use std::convert::Infallible;
use std::error::Error;
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::{Event, EventKind, RecursiveMode, Watcher};
use tilekiln::Project;
use tilekiln::tools::{self, Pipeline, Places};

use crate::print::{Printer, aside, printable};
use crate::progress;

/// A save is over when nothing more has happened for this long.
const QUIET: Duration = Duration::from_millis(50);
/// A stream of saves that never pauses is still built this often.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

pub fn run(project: &Project, printer: &Printer) -> Result<Infallible, Box<dyn Error>> {
    let (sender, events) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(sender)?;
    let mut announced = false;
    let mut pipeline = Pipeline::new(project.clone())?.watching();
    loop {
        // Watches are set before each build: a folder may be new, and no save may fall in a gap.
        let places = tools::places(project);
        set_watches(&mut watcher, &places)?;

        let start = Instant::now();
        match progress::build(&mut pipeline, &project.progress) {
            Ok(report) => printer.outcome(&report.into())?,
            Err(error) => printer.error(&error),
        }
        let preview = places.out.as_ref().map(|out| out.join("preview.html"));
        if let Some(preview) = preview.filter(|page| !announced && page.exists()) {
            aside(&printable(&format!("open {} to follow each build", preview.display())));
            announced = true;
        }
        aside(&format!(
            "took {} ms; waiting for a save (Ctrl-C stops)",
            start.elapsed().as_millis()
        ));
        wait_for_save(&events, &places)?;
    }
}

/// Editors save by renaming, and Git replaces folders, so the folders above are watched as well.
fn set_watches(watcher: &mut impl Watcher, places: &Places) -> Result<(), Box<dyn Error>> {
    let above_config = places.config.ancestors().skip(1).filter(|path| path.is_dir()).take(2);
    let above_assets = places.assets.ancestors().skip(1).find(|path| path.is_dir());
    let above = above_config.chain(above_assets).map(|path| (path, RecursiveMode::NonRecursive));
    for (folder, mode) in above.chain([(&*places.assets, RecursiveMode::Recursive)]) {
        match watcher.watch(folder, mode) {
            Err(error) if matches!(error.kind, notify::ErrorKind::MaxFilesWatch) => {
                return Err(format!("{error}\nhelp: raise `fs.inotify.max_user_watches`").into());
            }
            // The build says so if a folder is missing or can't be read.
            _ => {}
        }
    }
    Ok(())
}

fn wait_for_save(
    events: &Receiver<notify::Result<Event>>,
    places: &Places,
) -> Result<(), mpsc::RecvError> {
    while !matters(events.recv()?, places) {}
    let latest = Instant::now() + LONGEST_WAIT;
    let mut end = Instant::now() + QUIET;
    while let Some(Ok(event)) =
        end.checked_duration_since(Instant::now()).map(|left| events.recv_timeout(left))
    {
        if matters(event, places) {
            end = latest.min(Instant::now() + QUIET);
        }
    }
    Ok(())
}

/// A build only reads its inputs, and writes elsewhere, so nothing that it does matters.
fn matters(event: notify::Result<Event>, places: &Places) -> bool {
    // An error may stand for lost events.
    let Ok(event) = event else { return true };
    let is_hidden =
        |inner: &Path| inner.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
    let is_input = |path: &Path| match path.strip_prefix(&places.assets) {
        _ if places.config.starts_with(path) || places.lock == path => true,
        _ if places
            .out
            .as_ref()
            .is_some_and(|out| path.starts_with(out) && out.starts_with(&places.assets)) =>
        {
            false
        }
        Ok(inner) => !is_hidden(inner),
        Err(_) => places.assets.starts_with(path),
    };
    let is_write = !matches!(event.kind, EventKind::Access(_));
    event.need_rescan() || is_write && event.paths.iter().any(|path| is_input(path))
}
