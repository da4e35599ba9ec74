//! Waits for saves to a project's art, settings and lock.

use std::collections::{BTreeSet, HashSet};
use std::error::Error;
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::{Config, Event, EventKind, PollWatcher, RecursiveMode, Watcher};
use tilekiln::tools::{Changed, Places};

/// The longest wait for a pause, so that a continuous stream of saves is still built.
const MAX_DEBOUNCE: Duration = Duration::from_secs(2);
const POLL_INTERVAL: Duration = Duration::from_millis(500);

pub struct Saves {
    watcher: Box<dyn Watcher>,
    events: Receiver<notify::Result<Event>>,
    /// An error about a symlink loop or an unreadable folder recurs whenever the watches are set, so
    /// each error counts only once.
    known_errors: HashSet<String>,
}

impl Saves {
    /// With `poll`, saves are found by polling the files, for drives that send no events.
    pub fn new(poll: bool) -> notify::Result<Self> {
        let (sender, events) = mpsc::channel();
        let watcher: Box<dyn Watcher> = if poll {
            Box::new(PollWatcher::new(sender, Config::default().with_poll_interval(POLL_INTERVAL))?)
        } else {
            Box::new(notify::recommended_watcher(sender)?)
        };
        Ok(Self { watcher, events, known_errors: HashSet::new() })
    }

    /// Watches the art folder, and the folders above it and above the settings file. The parents are
    /// needed because editors save by renaming, and Git replaces whole folders.
    pub fn watch(&mut self, places: &Places) -> Result<(), Box<dyn Error>> {
        let above_config = places.config.ancestors().skip(1).filter(|path| path.is_dir()).take(2);
        let above_assets = places.assets.ancestors().skip(1).find(|path| path.is_dir());
        let above =
            above_config.chain(above_assets).map(|path| (path, RecursiveMode::NonRecursive));
        for (folder, mode) in above.chain([(&*places.assets, RecursiveMode::Recursive)]) {
            match self.watcher.watch(folder, mode) {
                Err(error) if matches!(error.kind, notify::ErrorKind::MaxFilesWatch) => {
                    return Err(
                        format!("{error}\nhelp: raise `fs.inotify.max_user_watches`").into()
                    );
                }
                // Ignore other errors: the build reports a folder that is missing or can't be read.
                _ => {}
            }
        }
        Ok(())
    }

    /// Blocks until an input changes, and then until no more do for the time `debounce`.
    pub fn wait(
        &mut self,
        places: &Places,
        debounce: Duration,
    ) -> Result<Changed, mpsc::RecvError> {
        let (mut paths, mut may_have_missed) = (BTreeSet::new(), false);
        // When the wait ends if no more saves come, and when it ends even if they do.
        let mut deadlines: Option<[Instant; 2]> = None;
        loop {
            let event = match deadlines
                .map(|[pause, last]| pause.min(last).checked_duration_since(Instant::now()))
            {
                None => self.events.recv()?,
                Some(remaining) => {
                    match remaining.map(|remaining| self.events.recv_timeout(remaining)) {
                        Some(Ok(event)) => event,
                        _ => break,
                    }
                }
            };
            match event {
                Ok(event) if event.need_rescan() => may_have_missed = true,
                Ok(event) if is_save(&event, places) => {
                    paths.extend(event.paths.into_iter().filter(|path| is_input(path, places)));
                }
                Err(error) if self.known_errors.insert(error.to_string()) => may_have_missed = true,
                _ => continue,
            }
            let now = Instant::now();
            deadlines =
                Some([now + debounce, deadlines.map_or(now + MAX_DEBOUNCE, |[_, last]| last)]);
        }
        Ok(if may_have_missed {
            Changed::Anything
        } else {
            Changed::Paths(paths.into_iter().collect())
        })
    }
}

/// Whether `event` may have changed an input of the build. A build triggers this itself only by
/// adding the ids of new art to the lock file, and the next build adds none, so there is no endless
/// loop.
fn is_save(event: &Event, places: &Places) -> bool {
    let is_write = !matches!(event.kind, EventKind::Access(_));
    is_write && event.paths.iter().any(|path| is_input(path, places))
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
