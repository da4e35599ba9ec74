//! `tilekiln watch`: a build after every save.

use std::collections::HashSet;
use std::convert::Infallible;
use std::error::Error;
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::{Config, Event, EventKind, PollWatcher, RecursiveMode, Watcher};
use tilekiln::Project;
use tilekiln::tools::{self, Pipeline, Places};

use crate::print::{Printer, aside, printable};
use crate::progress;

/// A save is over when nothing more has happened for this long.
const QUIET: Duration = Duration::from_millis(50);
/// A stream of saves that never pauses is still built this often.
const LONGEST_WAIT: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(500);

/// With `poll`, saves are found by looking at the files, for drives that send no events.
pub fn run(project: &Project, poll: bool, printer: &Printer) -> Result<Infallible, Box<dyn Error>> {
    let (sender, events) = mpsc::channel();
    let mut watcher: Box<dyn Watcher> = match poll {
        true => Box::new(PollWatcher::new(sender, Config::default().with_poll_interval(POLL))?),
        false => Box::new(notify::recommended_watcher(sender)?),
    };
    let (mut announced, mut known_errors) = (false, HashSet::new());
    let mut pipeline = Pipeline::new(project.clone())?.watching();
    loop {
        // Watches are set before each build: a folder may be new, and no save may fall in a gap.
        let places = tools::places(project);
        set_watches(&mut *watcher, &places)?;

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
        wait_for_save(&events, &places, &mut known_errors)?;
    }
}

/// Editors save by renaming, and Git replaces folders, so the folders above are watched as well.
fn set_watches(watcher: &mut dyn Watcher, places: &Places) -> Result<(), Box<dyn Error>> {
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
    known_errors: &mut HashSet<String>,
) -> Result<(), mpsc::RecvError> {
    let mut matters = |event: notify::Result<Event>| match event {
        Ok(event) => is_a_save(&event, places),
        // An error may stand for lost events. But one about a link that loops, or a folder that
        // can't be read, comes again each time that the watches are set.
        Err(error) => known_errors.insert(error.to_string()),
    };
    while !matters(events.recv()?) {}
    let latest = Instant::now() + LONGEST_WAIT;
    let mut end = Instant::now() + QUIET;
    while let Some(Ok(event)) =
        end.checked_duration_since(Instant::now()).map(|left| events.recv_timeout(left))
    {
        if matters(event) {
            end = latest.min(Instant::now() + QUIET);
        }
    }
    Ok(())
}

/// Of what a build writes, only new ids in the lock count. The build that follows writes none.
fn is_a_save(event: &Event, places: &Places) -> bool {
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
