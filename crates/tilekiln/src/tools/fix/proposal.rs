//! The new bytes of an artwork's files. The whole project is judged with them before any is saved,
//! so that a mistake in planning can't reach the disk.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::sync::Arc;

use tilekiln_check::{Checked, Edit, ManualFix, Remedy, check};
use tilekiln_core::art::ImageFile;
use tilekiln_core::digest::Digest;
use tilekiln_core::error::{Error, Result};
use tilekiln_core::finding::{Finding, Report};
use tilekiln_core::paths::resolved;
use tilekiln_core::wording::movement;
use tilekiln_import::IdUse;
use tilekiln_import::scan::FoundFile;
use tilekiln_model::catalog::Drawing;
use tilekiln_runtime::Offset;

use super::{Repair, png};
use crate::pipeline::Run;
use crate::tools::write::{Scratch, Staged};

pub struct Proposal<'a> {
    remedy: &'a Remedy<'a>,
    files: Vec<Redrawn<'a>>,
}

struct Redrawn<'a> {
    old: &'a Drawing,
    edit: Edit,
    png: Arc<[u8]>,
}

impl<'a> Proposal<'a> {
    /// `None` if there is nothing to change. The error is why a file can't be rewritten.
    pub fn new(
        remedy: &'a Remedy,
        edits: &[(&'a Drawing, Edit)],
        run: Run,
    ) -> Result<Option<Self>, String> {
        let redraw = |&(old, edit): &(&'a Drawing, Edit)| match moved_file(old, edit, run) {
            Ok(png) => Ok(Redrawn { old, edit, png: png.into() }),
            Err(reason) => Err(format!("{} {reason}", old.origin.file)),
        };
        let files = edits.iter().map(redraw).collect::<Result<Vec<_>, _>>()?;
        Ok((!files.is_empty()).then_some(Self { remedy, files }))
    }

    /// All are written before any is replaced, so a full disk can't part a sprite from its themes.
    pub fn save(&self, scratch: &Scratch) -> Result<()> {
        let staged = self.files.iter().map(|one| scratch.stage(&one.old.art.file.path, &one.png));
        let staged = staged.collect::<Result<Vec<_>>>()?;
        // An artist may have saved in the meantime.
        for ImageFile { path, content, .. } in self.files.iter().map(|one| &*one.old.art.file) {
            if Digest::of_file(path).map_err(Error::io("read", path))? != *content {
                return Err(Error::changed(path));
            }
        }
        staged.into_iter().try_for_each(Staged::replace)
    }

    pub fn repairs(&self) -> impl Iterator<Item = Repair> {
        self.files.iter().map(|Redrawn { old, edit, .. }| {
            let canvas = old.measurements.canvas;
            let moved =
                (edit.shift != Offset::ZERO).then(|| format!("art {}", movement(edit.shift)));
            let resized =
                (edit.canvas != canvas).then(|| format!("canvas from {canvas} to {}", edit.canvas));
            let message = Vec::from_iter(moved.into_iter().chain(resized)).join("; ");
            Repair { file: old.origin.file.to_string(), message, settings: None }
        })
    }

    /// Whether it was to clear this finding.
    fn has_missed(&self, finding: &Finding) -> bool {
        let is_meant = |&(drawing, rule): &(&Drawing, _)| {
            *drawing.origin.file == finding.file && rule == finding.rule
        };
        finding.offset.is_some() && self.remedy.faults.iter().any(is_meant)
    }
}

/// The error completes a sentence that starts with the file's name.
fn moved_file(old: &Drawing, edit: Edit, run: Run) -> Result<Vec<u8>, String> {
    let file = &*old.art.file;
    if fs::metadata(&file.path).is_ok_and(|file| file.permissions().readonly()) {
        return Err("is read-only: unlock it first".into());
    }
    let bytes = fs::read(&file.path).map_err(|cause| format!("can't be read: {cause}"))?;
    let picture =
        run.store.pixels.get(&old.art).ok().filter(|_| Digest::of_bytes(&bytes) == file.content);
    let picture = picture.ok_or("has changed since it was checked")?;
    let png = png::moved(&bytes, &picture, edit)
        .map_err(|cause| format!("can't be rewritten: {cause}"))?;
    let keeps_every_pixel =
        (file.decode)(&png, 0..1).is_ok_and(|moved| moved[0].digest() == old.measurements.pixels);
    if keeps_every_pixel { Ok(png) } else { Err("would not keep every pixel".into()) }
}

/// Takes out the proposals that would leave their finding, or raise an error.
pub fn drop_harmful<'a>(
    proposals: &mut Vec<Proposal<'a>>,
    files: &mut [FoundFile],
    before: &Report,
    run: Run,
) -> Result<Vec<(&'a Remedy<'a>, ManualFix)>> {
    let known = HashSet::<_>::from_iter(before.findings.iter().map(|old| (old.rule, &*old.file)));
    let is_new_error =
        |finding: &Finding| finding.fails() && !known.contains(&(finding.rule, &*finding.file));
    let mut refused = Vec::new();
    while !proposals.is_empty() {
        let after = findings_with(proposals, files, run)?;
        let mut by_file = HashMap::<_, Vec<_>>::new();
        after.iter().for_each(|finding| by_file.entry(&*finding.file).or_default().push(finding));

        let own_harm = |proposal: &Proposal| {
            let drawings = proposal.remedy.inspection.artwork.drawings();
            let mut own =
                drawings.filter_map(|drawing| by_file.get(&*drawing.origin.file)).flatten();
            own.find(|finding| proposal.has_missed(finding) || is_new_error(finding)).copied()
        };
        let mut harms = Vec::from_iter(proposals.iter().map(own_harm));
        if harms.iter().all(Option::is_none) {
            // An error in another file may be the work of any of them.
            let Some(elsewhere) = after.iter().find(|finding| is_new_error(finding)) else { break };
            harms.fill(Some(elsewhere));
        }
        let mut harms = harms.into_iter();
        proposals.retain(|proposal| {
            let Some(Finding { file, message, .. }) = harms.next().flatten() else { return true };
            refused.push((
                proposal.remedy,
                format!("once it is moved, {file} has an error: {message}").into(),
            ));
            false
        });
    }
    Ok(refused)
}

fn findings_with(
    proposals: &[Proposal],
    files: &mut [FoundFile],
    run: Run,
) -> Result<Vec<Finding>> {
    let redrawn = proposals.iter().flat_map(|proposal| &proposal.files);
    // A file that is rewritten changes under every link to it too.
    let unsaved =
        HashMap::<_, _>::from_iter(redrawn.map(|one| (resolved(&one.old.art.file.path), &one.png)));
    for file in &mut *files {
        file.unsaved = unsaved.get(&resolved(&file.path)).copied().cloned();
        file.stamp = file.stamp.filter(|_| file.unsaved.is_none());
    }
    let resolved = run.import_and_resolve(files, run.project.lock()?, IdUse::Read)?;
    let context = run.inspect(&resolved)?;
    Ok(Checked::new(&context, check(&context)).report.findings)
}
