//! `tilekiln ids`: records what the user says about ids that a build could not decide.

use crate::error::{Error, Result};
use crate::finding::Report;
use crate::ids::Answer;
use crate::lock::Turn;
use crate::pipeline::{IdUse, Pipeline, Run};
use crate::project::Project;
use crate::resolve::Resolved;

/// Records an answer in the lock, and says how the art fares afterwards. It approves no change to
/// the art.
///
/// # Errors
///
/// If the settings are missing or wrong, some art can't be read, the answer applies to nothing, or
/// the lock is damaged or can't be written. The lock is then as it was.
pub fn answer(project: &Project, answer: &Answer) -> Result<Report> {
    let (settings, pipeline) = (project.settings()?, Pipeline::new(project.clone())?);
    project.require_settings()?;
    let turn = project.take_turn()?;
    pipeline.run(&settings, |run| record(run, answer, &turn))?;
    pipeline.check_again(&settings)
}

fn record(run: Run, answer: &Answer, turn: &Turn) -> Result<()> {
    let Resolved { catalog, problems } = run.resolve(&run.scan()?)?;
    if let Some(problem) = problems.iter().find(|problem| problem.hides_originals(run.settings)) {
        let message =
            format!("{} can't be read, so some art may only seem gone", problem.origin.file);
        let help = format!("mend what `{}` reports first", run.settings.commands.plain("check"));
        return Err(Error::usage(message).help(help));
    }
    let lock = run.project.lock(&catalog)?;
    let ids = run.ids(&catalog, &lock, IdUse::Answer(answer))?;
    if !ids.is_answered {
        let message = match answer {
            Answer::Move { old, new } => {
                format!("no art is gone from `{old}` that `{new}` could be")
            }
            Answer::Retire(name) => format!("no art that has ids is gone from `{name}`"),
            Answer::Renumber(name) => format!("`{name}` shares no id with other art"),
        };
        return Err(
            Error::usage(message).help("give names as findings show them, with no extension")
        );
    }
    ids.recorded_in(&lock, run.store)?.write(&run.project.lock_file(), turn)
}
