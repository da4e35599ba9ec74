//! `tilekiln fix`: moves and pads art until its base is in its place.

mod plan;
mod png;

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::{fs, ptr};

use serde::Serialize;

use super::write::{Scratch, Staged};
use crate::check::{Evidence, Inspection, check};
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::finding::{Finding, Report, Rule};
use crate::model::{Art, Drawing, ImageFile};
use crate::picture::Measurements;
use crate::pipeline::{Pipeline, Run};
use crate::project::Project;
use crate::publish::CACHE;
use crate::resolve::Resolved;
use plan::Edit;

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
}

/// A drawing, and what it is to become.
struct Redrawn<'a> {
    old: &'a Drawing,
    new: Drawing,
    png: Arc<[u8]>,
    message: String,
}

/// Why an artwork is left as it is.
type Refusal = String;

/// Moves and pads PNG art that is off the grid, each with its theme replacements. No visible pixel
/// is lost. With `dry_run`, nothing is written.
///
/// # Errors
///
/// If the settings are wrong, or a file can't be written.
pub fn fix(project: &Project, dry_run: bool) -> Result<Fixed> {
    let (settings, pipeline) = (project.settings()?, Pipeline::new(project.clone())?);
    let repairs = Mutex::default();
    pipeline.run(&settings, |run| mend_all(run, dry_run, &repairs))?;
    let report = pipeline.run(&settings, |run| run.check(None))?;
    let Repairs { mended, mut refused } = repairs.into_inner().expect("no holder panics");
    refused.dedup_by(|a, b| a.file == b.file);
    Ok(Fixed { mended, refused, report })
}

/// It outlasts a run that has to start again, because the files that were mended stay so.
#[derive(Default)]
struct Repairs {
    mended: Vec<Repair>,
    refused: Vec<Repair>,
}

fn mend_all(run: Run, dry_run: bool, repairs: &Mutex<Repairs>) -> Result<()> {
    let repairs = &mut *repairs.lock().expect("no holder panics");
    repairs.refused.clear();
    repairs.mended.retain(|_| !dry_run);

    let Resolved { catalog, problems } = run.resolve(&run.scan()?)?;
    let evidence = Evidence::gather(&catalog, problems, run.settings, run.store)?;
    let subjects = check(&evidence).subjects.into_iter().flatten();
    let faulty: HashSet<_> = subjects.filter_map(|one| one.inspection).map(ptr::from_ref).collect();

    let scratch = run.project.out_folder(run.settings).join(CACHE).join("fix");
    for inspection in
        evidence.inspections.iter().filter(|&one| faulty.contains(&ptr::from_ref(one)))
    {
        let repair =
            |drawing: &Drawing, message| Repair { file: drawing.origin.file.to_string(), message };
        match redraw(inspection, run)? {
            Err(refusal) => repairs.refused.push(repair(&inspection.artwork.original, refusal)),
            Ok(redrawn) => {
                if !dry_run && !redrawn.is_empty() {
                    save(&redrawn, &Scratch::open(&scratch)?)?;
                }
                repairs.mended.extend(redrawn.into_iter().map(|one| repair(one.old, one.message)));
            }
        }
    }
    Ok(())
}

/// All of an artwork's files are mended, or none. The new files are decoded and judged again, so
/// that a mistake here can't reach the disk.
fn redraw<'a>(inspection: &Inspection<'a>, run: Run) -> Result<Result<Vec<Redrawn<'a>>, Refusal>> {
    let findings_about = |artwork| {
        let inspection = Inspection::new(artwork, inspection.role, run.settings, run.store)?;
        Result::<_>::Ok(check(&Evidence::of_one(inspection, run.settings)).report.findings)
    };
    let before = findings_about(inspection.artwork)?;
    let redrawn = plan::edits(inspection, &before, run).and_then(|edits| {
        let edits = inspection.artwork.drawings().zip(edits);
        let changed = edits.filter(|(drawing, edit)| edit.changes(drawing.measurements.canvas));
        changed.map(|(drawing, edit)| apply(drawing, edit, run)).collect::<Result<Vec<_>, _>>()
    });
    let redrawn = match redrawn {
        Ok(redrawn) if !redrawn.is_empty() => redrawn,
        nothing_to_do => return Ok(nothing_to_do),
    };

    let mut artwork = inspection.artwork.clone();
    let slots = std::iter::once(&mut artwork.original).chain(&mut artwork.replacements);
    for (slot, old) in slots.zip(inspection.artwork.drawings()) {
        if let Some(one) = redrawn.iter().find(|one| ptr::eq(one.old, old)) {
            slot.clone_from(&one.new);
        }
    }
    Ok(harm(&before, &findings_about(&artwork)?).map_or(Ok(redrawn), Err))
}

/// What would still be wrong, or newly so, once the art is moved.
fn harm(before: &[Finding], after: &[Finding]) -> Option<Refusal> {
    let is_new = |finding: &Finding| before.iter().all(|old| old.rule != finding.rule);
    let is_left =
        |finding: &Finding| finding.offset.is_some() && plan::MOVES.contains(&finding.rule);
    let finding =
        after.iter().find(|finding| is_left(finding) || is_new(finding) && finding.fails())?;
    Some(match finding.rule {
        Rule::AnchorOffCentre => {
            "its declared `anchor` would be left behind: remove that key first".into()
        }
        _ => format!("even when it is moved, {}", finding.message),
    })
}

fn apply<'a>(old: &'a Drawing, edit: Edit, run: Run) -> Result<Redrawn<'a>, Refusal> {
    let file = &*old.art.file;
    let refusal = |reason: &str| format!("{} {reason}", old.origin.file);
    if let Some(reason) = old.immovable {
        return Err(refusal(reason));
    }
    if fs::metadata(&file.path).is_ok_and(|file| file.permissions().readonly()) {
        return Err(refusal("is read-only: unlock it first"));
    }
    let bytes =
        fs::read(&file.path).map_err(|cause| refusal(&format!("can't be read: {cause}")))?;
    let picture =
        run.store.pixels.get(&old.art).ok().filter(|_| Digest::of_bytes(&bytes) == file.content);
    let picture = picture.ok_or_else(|| refusal("has changed since it was checked"))?;
    let png: Arc<[u8]> =
        png::moved(&bytes, &picture, edit).map_err(|reason| refusal(&reason))?.into();

    let (content, unsaved) = (Digest::of_bytes(&png), Some(png.clone()));
    let file = ImageFile { content, canvas: edit.canvas, unsaved, ..file.clone() };
    let art = Art { file: file.into(), ..old.art.clone() };
    let measurements = run.store.pixels.get(&art).ok().map(|moved| Measurements::of(&moved));
    let measurements = measurements.filter(|moved| moved.pixels == old.measurements.pixels);
    let measurements = measurements.ok_or_else(|| refusal("would not keep every pixel"))?.into();
    let new = Drawing { art, measurements, ..old.clone() };
    Ok(Redrawn { old, new, png, message: edit.describe(picture.canvas()) })
}

/// All are written before any is replaced, so a full disk can't part a sprite from its themes.
fn save(redrawn: &[Redrawn], scratch: &Scratch) -> Result<()> {
    let staged = redrawn.iter().map(|one| scratch.stage(&one.old.art.file.path, &one.png));
    let staged = staged.collect::<Result<Vec<_>>>()?;
    // An artist may have saved in the meantime.
    for ImageFile { path, content, .. } in redrawn.iter().map(|one| &*one.old.art.file) {
        if Digest::of_file(path).map_err(Error::io("read", path))? != *content {
            return Err(Error::changed(path));
        }
    }
    staged.into_iter().try_for_each(Staged::replace)
}
