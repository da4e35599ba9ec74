//! The progress of a build. The library never prints, so callers read this and display it.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

/// A view of a project's latest build, which another thread may read while it runs. Clones show
/// the same build.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    log: Mutex<Log>,
    /// The counts that have yet to be added to the last stage. Every thread counts for every file, so
    /// they take no lock.
    made: AtomicUsize,
    reused: AtomicUsize,
}

#[derive(Debug, Default)]
struct Log {
    stages: Vec<Stage>,
    /// When the last stage began, if it is still running.
    running_since: Option<Instant>,
}

/// One stage of a build.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Stage {
    /// The stage's name, such as `load` or `pack`.
    pub name: &'static str,
    /// How many files or atlas pages the stage has to process, or 0 if that is not known.
    pub steps: usize,
    /// How many results the stage has computed.
    pub made: usize,
    /// How many results the stage has taken from the cache.
    pub reused: usize,
    /// How long the stage took. This is zero until the stage ends.
    pub time: Duration,
}

impl Progress {
    /// Returns the stages that have begun, in order.
    pub fn stages(&self) -> Vec<Stage> {
        self.log().stages.clone()
    }

    /// Discards all stages, ready for a new build.
    #[doc(hidden)]
    pub fn restart(&self) {
        *self.log() = Log::default();
    }

    /// Ends the running stage, and begins a new one.
    #[doc(hidden)]
    pub fn begin(&self, name: &'static str, steps: usize) {
        self.end();
        let mut log = self.log();
        log.stages.push(Stage { name, steps, ..Stage::default() });
        log.running_since = Some(Instant::now());
    }

    /// Ends the running stage, if there is one, and records its time.
    #[doc(hidden)]
    pub fn end(&self) {
        let mut log = self.log();
        if let (Some(start), Some(stage)) = (log.running_since.take(), log.stages.last_mut()) {
            stage.time = start.elapsed();
        }
    }

    #[doc(hidden)]
    pub fn count_made(&self) {
        self.0.made.fetch_add(1, Relaxed);
    }

    #[doc(hidden)]
    pub fn count_reused(&self) {
        self.0.reused.fetch_add(1, Relaxed);
    }

    /// Locks the log, and brings its counts up to date.
    fn log(&self) -> MutexGuard<'_, Log> {
        let mut log = self.0.log.lock().expect("no holder panics");
        let [made, reused] = [&self.0.made, &self.0.reused].map(|count| count.swap(0, Relaxed));
        if let Some(stage) = log.stages.last_mut() {
            stage.made += made;
            stage.reused += reused;
        }
        log
    }
}
