//! `tilekiln fix`: moves and pads art until it is in its place.

mod png;
mod proposal;
mod refusals;

use std::sync::Mutex;

use serde::Serialize;
use tilekiln_check::{Checked, Remedy, check};
use tilekiln_core::error::Result;
use tilekiln_core::finding::Report;
use tilekiln_import::IdUse;

use super::write::Scratch;
use crate::pipeline::{Pipeline, Run};
use crate::project::Project;
use crate::publish::CACHE;
use proposal::Proposal;

/// What [`fix`] did, or would do.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Fixed {
    /// The files that were changed, and how.
    pub mended: Vec<Repair>,
    /// The files that moving or padding would harm, and why.
    pub refused: Vec<Repair>,
    /// What is wrong with the files afterwards. After a dry run, that is all that was before.
    #[serde(flatten)]
    pub report: Report,
}

/// A word about one file.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Repair {
    /// The file, from the project's folder.
    pub file: String,
    /// What was done to it, or why nothing was.
    pub message: String,
    /// Sections to paste at the end of the settings, which mend a file that was left as it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settings: Option<String>,
}

/// Moves and pads PNG art that is off the grid, or has moved since it was accepted. Only files with
/// a finding change, and no visible pixel is lost. With `dry_run`, nothing is written.
///
/// # Errors
///
/// If the settings or the lock are wrong, or a file can't be written.
pub fn fix(project: &Project, dry_run: bool) -> Result<Fixed> {
    let (settings, pipeline) = (project.settings()?, Pipeline::new(project.clone())?);
    let _turn = project.take_turn()?;
    // Files that were mended stay so, if the run has to start again.
    let mended = Mutex::default();
    let refused = pipeline.run(&settings, |run| {
        mend_all(run, dry_run, &mut mended.lock().expect("no holder panics"))
    })?;
    let report = match dry_run {
        true => pipeline.run(&settings, |run| run.check(None))?,
        false => pipeline.check_again(&settings)?,
    };
    Ok(Fixed { mended: mended.into_inner().expect("no holder panics"), refused, report })
}

/// Returns what it refuses.
fn mend_all(run: Run, dry_run: bool, mended: &mut Vec<Repair>) -> Result<Vec<Repair>> {
    let mut files = run.scan()?;
    let resolved = run.import_and_resolve(&files, run.project.lock()?, IdUse::Read)?;
    let context = run.inspect(&resolved)?;
    let checked = Checked::new(&context, check(&context));

    let (mut proposals, mut refused) = (Vec::new(), Vec::new());
    for remedy @ Remedy { edits, .. } in &checked.remedies {
        match edits
            .as_ref()
            .map_err(Clone::clone)
            .and_then(|edits| Ok(Proposal::new(remedy, edits, run)?))
        {
            Ok(proposal) => proposals.extend(proposal),
            Err(refusal) => refused.push((remedy, refusal)),
        }
    }
    refused.extend(proposal::drop_harmful(&mut proposals, &mut files, &checked.report, run)?);

    let scratch = run.project.out_folder(run.settings).join(CACHE).join("fix");
    for proposal in proposals {
        if !dry_run {
            proposal.save(&Scratch::open(&scratch)?)?;
        }
        mended.extend(proposal.repairs());
    }
    Ok(refusals::by_file(refused))
}
