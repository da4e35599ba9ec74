//! Clocks and scales.

use std::process::Command;
use std::time::{Duration, Instant};

pub fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed()
}

pub fn run(command: &mut Command) -> Duration {
    timed(|| {
        let output = command.output().unwrap();
        assert!(output.status.success(), "{output:?}");
    })
}

pub fn median(runs: usize, measure: impl FnMut() -> Duration) -> Duration {
    let mut times = Vec::from_iter(std::iter::repeat_with(measure).take(runs));
    times.sort();
    times[runs / 2]
}

pub fn ratio(what: &str, above: Duration, below: Duration) {
    println!("  {what}: {:.2} ({above:.1?} / {below:.1?})", above.div_duration_f64(below));
}

/// The peak resident memory, by GNU `time`.
pub fn peak_megabytes(command: &Command) -> String {
    let mut time = Command::new("time");
    time.args(["-f", "%M"]).arg(command.get_program()).args(command.get_args());
    let output = time.current_dir(command.get_current_dir().unwrap()).output().ok();
    let kibibytes =
        output.and_then(|output| String::from_utf8(output.stderr).ok()?.trim().parse().ok());
    kibibytes.map_or("needs GNU time".into(), |size: f64| format!("{:.0} MB", size * 1024.0 / 1e6))
}
