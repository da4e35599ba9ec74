//! How far a build has come. The library never prints, so callers read this and draw it.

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
    /// Such as `load` or `pack`.
    pub name: &'static str,
    /// How many files or pages it has to deal with, where that is known; else 0.
    pub steps: usize,
    /// How many results it has worked out.
    pub made: usize,
    /// How many it has taken from the cache.
    pub reused: usize,
    /// How long it took, once it has ended.
    pub time: Duration,
}

impl Progress {
    /// The stages that have begun, in order.
    pub fn stages(&self) -> Vec<Stage> {
        self.log().stages.clone()
    }

    #[doc(hidden)]
    pub fn restart(&self) {
        *self.log() = Log::default();
    }

    /// Ends the running stage, and begins this one.
    #[doc(hidden)]
    pub fn begin(&self, name: &'static str, steps: usize) {
        self.end();
        let mut log = self.log();
        log.stages.push(Stage { name, steps, ..Stage::default() });
        log.running_since = Some(Instant::now());
    }

    #[doc(hidden)]
    pub fn end(&self) {
        let mut log = self.log();
        if let (Some(start), Some(stage)) = (log.running_since.take(), log.stages.last_mut()) {
            stage.time = start.elapsed();
        }
    }

    #[doc(hidden)]
    pub fn count_made(&self) {
        self.log().stages.last_mut().into_iter().for_each(|stage| stage.made += 1);
    }

    #[doc(hidden)]
    pub fn count_reused(&self) {
        self.log().stages.last_mut().into_iter().for_each(|stage| stage.reused += 1);
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        self.0.lock().expect("no holder panics")
    }
}
