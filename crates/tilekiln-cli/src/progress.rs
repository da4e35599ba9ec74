//! A build with a progress bar, and its timings.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use tilekiln::tools::Pipeline;
use tilekiln::{Error, Progress, Report, Stage};

/// A build that is over by then shows no bar.
const PATIENCE: Duration = Duration::from_millis(400);
const REDRAW: Duration = Duration::from_millis(80);

pub fn build(pipeline: &mut Pipeline, progress: &Progress) -> Result<Report, Error> {
    if !io::stderr().is_terminal() {
        return pipeline.build();
    }
    thread::scope(|scope| {
        let (_running, ended) = mpsc::channel();
        scope.spawn(move || draw_until(&ended, progress));
        pipeline.build()
    })
}

fn draw_until(ended: &Receiver<()>, progress: &Progress) {
    let style = ProgressStyle::with_template("{spinner} {msg:8} {bar:32} {elapsed}");
    let bar = ProgressBar::new(1).with_style(style.expect("the template is well formed"));
    let mut wait = PATIENCE;
    while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
        if let Some(stage) = progress.stages().last() {
            bar.set_length(stage.steps.max(1) as u64);
            bar.set_position((stage.made + stage.reused).min(stage.steps) as u64);
            bar.set_message(stage.name);
            bar.tick();
        }
        wait = REDRAW;
    }
    bar.finish_and_clear();
}

pub fn timings(progress: &Progress) -> String {
    let stages = progress.stages();
    let line = |name: &str, time: Duration| format!("{name:8} {:9.1} ms", time.as_secs_f64() * 1e3);
    let lines = stages.iter().map(|&Stage { name, made, reused, time, .. }| match made + reused {
        0 => line(name, time),
        _ => format!("{}   {made} made, {reused} from the cache", line(name, time)),
    });
    let total = line("total", stages.iter().map(|stage| stage.time).sum());
    lines.chain([total]).collect::<Vec<_>>().join("\n")
}
