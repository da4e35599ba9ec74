//! Shows a progress bar during a build, and formats the build's timings.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use tilekiln::tools::Pipeline;
use tilekiln::{Error, Progress, Report, Stage};

/// How long to wait before showing the bar, so that a quick build shows none.
const BAR_DELAY: Duration = Duration::from_millis(400);
const REDRAW_INTERVAL: Duration = Duration::from_millis(80);

/// Runs a build, with a progress bar if standard error is a terminal.
pub fn build(pipeline: &mut Pipeline, progress: &Progress) -> Result<Report, Error> {
    if !io::stderr().is_terminal() {
        return pipeline.build();
    }
    thread::scope(|scope| {
        // The sender is dropped when the build returns, which stops the drawing thread.
        let (_running, ended) = mpsc::channel();
        scope.spawn(move || draw_until(&ended, progress));
        pipeline.build()
    })
}

/// Redraws the progress bar until the sender of `ended` is dropped.
fn draw_until(ended: &Receiver<()>, progress: &Progress) {
    let style = ProgressStyle::with_template("{spinner} {msg:8} {bar:32} {elapsed}");
    let bar = ProgressBar::new(1).with_style(style.expect("the template is well formed"));
    let mut wait = BAR_DELAY;
    while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
        if let Some(stage) = progress.stages().last() {
            bar.set_length(stage.steps.max(1) as u64);
            // Results count alike whether they were computed or taken from the cache.
            bar.set_position((stage.made + stage.reused).min(stage.steps) as u64);
            bar.set_message(stage.name);
            bar.tick();
        }
        wait = REDRAW_INTERVAL;
    }
    bar.finish_and_clear();
}

/// Formats each stage's time and cache use on a line, followed by the total time.
pub fn timings(progress: &Progress) -> String {
    let stages = progress.stages();
    let line = |name: &str, time: Duration| format!("{name:8} {:9.1} ms", time.as_secs_f64() * 1e3);
    let mut lines = Vec::new();
    for &Stage { name, made, reused, time, .. } in &stages {
        lines.push(match made + reused {
            0 => line(name, time),
            _ => format!("{}   {made} made, {reused} from the cache", line(name, time)),
        });
    }
    lines.push(line("total", stages.iter().map(|stage| stage.time).sum()));
    lines.join("\n")
}
