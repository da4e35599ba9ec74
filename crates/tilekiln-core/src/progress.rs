//! The progress of a build. The library never prints, so callers read this and display it.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

/// A view of a project's latest build, which another thread may read while it runs. Clones show
/// the same build.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Mutex<Log>>);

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
        if let Some(stage) = self.log().stages.last_mut() {
            stage.made += 1;
        }
    }

    #[doc(hidden)]
    pub fn count_reused(&self) {
        if let Some(stage) = self.log().stages.last_mut() {
            stage.reused += 1;
        }
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        self.0.lock().expect("no holder panics")
    }
}
