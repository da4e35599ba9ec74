//! `tilekiln ids`: records the user's answer when a build can't decide which id some art should
//! have.
//!
//! Ids are the numbers that maps in Tiled and Godot are painted with. An answer says that art was
//! renamed, was deleted, or needs new ids.

use tilekiln_core::error::{Error, Result};
use tilekiln_core::finding::Report;
use tilekiln_import::{Answer, IdUse};
use tilekiln_model::lock::Turn;

use crate::pipeline::{Pipeline, Run};
use crate::project::Project;

/// Records an answer in the lock file, then checks the art and returns the report. No change to the
/// art is approved.
///
/// # Errors
///
/// Fails if the settings are missing or invalid, some art can't be read, the answer applies to
/// nothing, or the lock file is damaged or can't be written. The lock file is then unchanged.
pub fn answer(project: &Project, answer: &Answer) -> Result<Report> {
    let (settings, pipeline) = (project.settings()?, Pipeline::new(project.clone())?);
    project.require_settings()?;
    let turn = project.take_turn()?;
    pipeline.run(&settings, |run| record(run, answer, &turn))?;
    pipeline.check_again(&settings)
}

/// Works out the ids with the answer applied, and writes them to the lock file in place of its old
/// ids. `turn` keeps other runs from changing that file.
fn record(run: Run, answer: &Answer, turn: &Turn) -> Result<()> {
    let resolved =
        run.import_and_resolve(&run.scan()?, run.project.lock()?, IdUse::Answer(answer))?;
    if let Some(error) = resolved.error_that_hides_art(run.settings) {
        let message =
            format!("{} can't be read, so some art may only seem gone", error.origin.file);
        let help = format!("mend what `{}` reports first", run.settings.commands.plain("check"));
        return Err(Error::usage(message).help(help));
    }
    let lines = resolved.id_lines.as_ref().expect("an answer is recorded");
    if !lines.is_answered {
        return Err(Error::usage(answer.why_unused())
            .help("give names as findings show them, with no extension"));
    }
    lines.added_to(&resolved.lock).write(&run.project.lock_file(), turn)?;
    Ok(())
}
