//! `tilekiln watch`, which rebuilds after every save.

use std::convert::Infallible;
use std::error::Error;
use std::time::{Duration, Instant};

use tilekiln::Project;
use tilekiln::tools::{self, Pipeline};

use crate::print::{Printer, print_stderr, printable};
use crate::progress;
use crate::saves::Saves;

/// A save counts as finished once no more events have arrived for this long.
const DEBOUNCE: Duration = Duration::from_millis(50);

/// Builds, waits for a save, and repeats, until the process is stopped, or watching or printing
/// fails. A failed build is only printed. With `poll`, saves are found by polling the files, for
/// drives that send no events.
pub fn run(project: &Project, poll: bool, printer: &Printer) -> Result<Infallible, Box<dyn Error>> {
    let (mut saves, mut preview_announced) = (Saves::new(poll)?, false);
    let mut pipeline = Pipeline::new(project.clone())?.watching();
    loop {
        // Set the watches before each build, because a folder may be new and a save during the
        // build must not be missed.
        let places = tools::places(project);
        saves.watch(&places)?;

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
        saves.wait(&places, DEBOUNCE)?;
    }
}
