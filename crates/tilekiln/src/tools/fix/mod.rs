//! `tilekiln fix`: shifts and pads misaligned PNG art.

mod png;
mod proposal;
mod refusals;

use std::sync::Mutex;

use serde::Serialize;
use tilekiln_check::{Checked, Remedy, check};
use tilekiln_core::error::{Error, Result};
use tilekiln_core::finding::Report;
use tilekiln_import::IdUse;

use super::write::Scratch;
use crate::pipeline::{Pipeline, Run};
use crate::project::Project;
use crate::publish::CACHE;
pub(super) use proposal::MendedFile;
use proposal::Proposal;

/// What [`fix`] did, or would do.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Fixed {
    /// The files that were changed, and how.
    pub mended: Vec<Repair>,
    /// The files that moving or padding would harm, and why.
    pub refused: Vec<Repair>,
    /// The result of checking the art afterwards. After a dry run, every finding is still there.
    #[serde(flatten)]
    pub report: Report,
}

/// What was done to one file, or why it was left alone.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Repair {
    /// The file's path, relative to the project root.
    pub file: String,
    /// A description of the change, or the reason why none was made.
    pub message: String,
    /// For a file that was left alone, sections to append to the settings that fix it instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settings: Option<String>,
}

/// Moves and pads PNG art that is off the grid, or has moved since `tilekiln accept` recorded its
/// position. Only files with a finding change, and no visible pixel is lost. With `dry_run`,
/// nothing is written.
///
/// # Errors
///
/// Fails if the settings or the lock file are invalid, or a file can't be written.
pub fn fix(project: &Project, dry_run: bool) -> Result<Fixed> {
    let (settings, pipeline) = (project.settings()?, Pipeline::new(project.clone())?);
    // Keeps other runs from changing the art or the lock file until this returns.
    let _turn = project.take_turn()?;
    // The list is kept outside the run, because fixed files stay fixed if the run is retried.
    let mended = Mutex::default();
    let refused = pipeline.run(&settings, |run| {
        fix_all(run, dry_run, &mut mended.lock().expect("no holder panics"))
    })?;
    let report = if dry_run {
        pipeline.run(&settings, |run| run.check(None))?
    } else {
        pipeline.check_again(&settings)?
    };
    Ok(Fixed { mended: mended.into_inner().expect("no holder panics"), refused, report })
}

/// Fixes every file that it safely can, and adds those to `mended`. Returns the refused files.
fn fix_all(run: Run, dry_run: bool, mended: &mut Vec<Repair>) -> Result<Vec<Repair>> {
    let scratch = run.project.out_folder(run.settings).join(CACHE).join("fix");
    propose(run, None, |proposal| {
        if !dry_run {
            proposal.save(&Scratch::open(&scratch)?)?;
        }
        mended.extend(proposal.repairs());
        Ok(())
    })
}

/// Returns what `fix` would save for the sprite in one file, which is named as findings name it.
/// That includes the sprite's replacements in themes. Fails with the reason if it would save nothing.
pub(super) fn mended_files(run: Run, file: &str) -> Result<Vec<MendedFile>> {
    let mut mended = Vec::new();
    let refused = propose(run, Some(file), |proposal| {
        mended.extend(proposal.files(run)?);
        Ok(())
    })?;
    if !mended.is_empty() {
        return Ok(mended);
    }
    let reason =
        refused.first().map_or("it has no fault that a move would mend", |repair| &repair.message);
    Err(Error::usage(format!("can't mend {file}: {reason}")))
}

/// Calls `take` with each fix that is safe, for all the art or for the sprite in `only_file`. Returns
/// the refused files.
fn propose(
    run: Run,
    only_file: Option<&str>,
    take: impl FnMut(&Proposal) -> Result<()>,
) -> Result<Vec<Repair>> {
    let mut files = run.scan()?;
    let resolved = run.import_and_resolve(&files, run.project.lock()?, IdUse::Read)?;
    let context = run.inspect(&resolved)?;
    let checked = Checked::new(&context, check(&context));

    let (mut proposals, mut refused) = (Vec::new(), Vec::new());
    for remedy @ Remedy { edits, faults, .. } in &checked.remedies {
        if only_file
            .is_some_and(|file| faults.iter().all(|(drawing, _)| *drawing.origin.file != *file))
        {
            continue;
        }
        let proposal = match edits {
            Ok(edits) => Proposal::new(remedy, edits, run).map_err(Into::into),
            Err(refusal) => Err(refusal.clone()),
        };
        match proposal {
            Ok(proposal) => proposals.extend(proposal),
            Err(refusal) => refused.push((remedy, refusal)),
        }
    }
    // Checks the project with the edits in memory, and refuses any that leave their finding or
    // cause a new error.
    refused.extend(proposal::drop_harmful(&mut proposals, &mut files, &checked.report, run)?);
    proposals.iter().try_for_each(take)?;
    Ok(refusals::by_file(refused))
}
