//! Proposed fixes, held in memory. The whole project is checked with the new files before any is
//! saved, so that a mistake in planning can't reach the disk.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::{fs, mem};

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

/// The new content of the files of one sprite or terrain sheet: the original and its replacements
/// in themes.
pub struct Proposal<'a> {
    remedy: &'a Remedy<'a>,
    files: Vec<EditedFile<'a>>,
}

struct EditedFile<'a> {
    old: &'a Drawing,
    edit: Edit,
    png: Arc<[u8]>,
}

/// An image's bytes before and after a fix.
pub struct MendedFile {
    /// The image's path in the art folder.
    pub path: String,
    pub before: Vec<u8>,
    pub after: Vec<u8>,
}

impl<'a> Proposal<'a> {
    /// Applies the edits in memory. Returns `None` if there is nothing to change. The error says
    /// why a file can't be rewritten.
    pub fn new(
        remedy: &'a Remedy,
        edits: &[(&'a Drawing, Edit)],
        run: Run,
    ) -> Result<Option<Self>, String> {
        let apply_edit = |&(old, edit): &(&'a Drawing, Edit)| match moved_file(old, edit, run) {
            Ok(png) => Ok(EditedFile { old, edit, png: png.into() }),
            Err(reason) => Err(format!("{} {reason}", old.origin.file)),
        };
        let files = edits.iter().map(apply_edit).collect::<Result<Vec<_>, _>>()?;
        Ok((!files.is_empty()).then_some(Self { remedy, files }))
    }

    /// Saves the files. All are staged before any is replaced, so that a full disk can't leave a
    /// sprite out of step with its themed versions.
    pub fn save(&self, scratch: &Scratch) -> Result<()> {
        let staged =
            self.files.iter().map(|file| scratch.stage(&file.old.art.file.path, &file.png));
        let staged = staged.collect::<Result<Vec<_>>>()?;
        // An artist may have saved in the meantime.
        for ImageFile { path, content, .. } in self.files.iter().map(|file| &*file.old.art.file) {
            if Digest::of_file(path).map_err(Error::io("read", path))? != *content {
                return Err(Error::changed(path));
            }
        }
        staged.into_iter().try_for_each(Staged::replace)
    }

    /// Returns the files for the caller to save. Fails if one has changed since it was checked.
    pub fn files(&self, run: Run) -> Result<Vec<MendedFile>> {
        let mut files = Vec::new();
        for EditedFile { old, png, .. } in &self.files {
            let ImageFile { path, content, .. } = &*old.art.file;
            let before = fs::read(path).map_err(Error::io("read", path))?;
            if Digest::of_bytes(&before) != *content {
                return Err(Error::changed(path));
            }
            let path = run.art_folder().path_of(&old.origin).into();
            files.push(MendedFile { path, before, after: png.to_vec() });
        }
        Ok(files)
    }

    /// Describes the change to each file. The move is given relative to the anchor, not the canvas.
    pub fn repairs(&self) -> impl Iterator<Item = Repair> {
        self.files.iter().map(|EditedFile { old, edit, .. }| {
            let canvas = old.measurements.canvas;
            let moved =
                (edit.shift != Offset::ZERO).then(|| format!("art {}", movement(edit.shift)));
            let resized =
                (edit.canvas != canvas).then(|| format!("canvas from {canvas} to {}", edit.canvas));
            let message = Vec::from_iter(moved.into_iter().chain(resized)).join("; ");
            Repair { file: old.origin.file.to_string(), message, settings: None }
        })
    }

    /// Whether this proposal was meant to clear the finding: it has an offset, and the file and
    /// rule of one of the remedy's faults.
    fn should_have_fixed(&self, finding: &Finding) -> bool {
        let is_target = |&(drawing, rule): &(&Drawing, _)| {
            *drawing.origin.file == finding.file && rule == finding.rule
        };
        finding.offset.is_some() && self.remedy.faults.iter().any(is_target)
    }
}

/// Returns the PNG file of `old` with `edit` (a new canvas, and a move of the pixels) applied,
/// after verifying that no pixel is lost. The error completes a sentence that starts with the
/// file's name.
fn moved_file(old: &Drawing, edit: Edit, run: Run) -> Result<Vec<u8>, String> {
    let file = &*old.art.file;
    if fs::metadata(&file.path).is_ok_and(|file| file.permissions().readonly()) {
        return Err("is read-only: unlock it first".into());
    }
    let bytes = fs::read(&file.path).map_err(|cause| format!("can't be read: {cause}"))?;
    let picture = match run.store.pixels.get(&old.art) {
        Ok(picture) if Digest::of_bytes(&bytes) == file.content => picture,
        _ => return Err("has changed since it was checked".into()),
    };
    let png = png::moved(&bytes, &picture, edit)
        .map_err(|cause| format!("can't be rewritten: {cause}"))?;
    // The hash covers only the visible pixels, wherever they are on the canvas.
    let keeps_every_pixel = (file.decode)(&png, 0..1, file.values)
        .is_ok_and(|moved| moved[0].digest() == old.measurements.pixels);
    if keeps_every_pixel { Ok(png) } else { Err("would not keep every pixel".into()) }
}

/// Removes the proposals that would not clear their finding, or would cause a new error. Returns
/// the remedy (the plan of edits) behind each, with the reason.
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
        for finding in &after {
            by_file.entry(&*finding.file).or_default().push(finding);
        }

        let harm_to_own_files = |proposal: &Proposal| {
            let drawings = proposal.remedy.inspection.artwork.drawings();
            let mut findings =
                drawings.filter_map(|drawing| by_file.get(&*drawing.origin.file)).flatten();
            findings
                .find(|finding| proposal.should_have_fixed(finding) || is_new_error(finding))
                .copied()
        };
        let mut harms = Vec::from_iter(proposals.iter().map(harm_to_own_files));
        if harms.iter().all(Option::is_none) {
            // Any of the proposals may have caused an error in another file, so drop them all.
            let Some(elsewhere) = after.iter().find(|finding| is_new_error(finding)) else { break };
            harms.fill(Some(elsewhere));
        }
        for (proposal, harm) in mem::take(proposals).into_iter().zip(harms) {
            match harm {
                Some(Finding { file, message, .. }) => {
                    let reason = format!("once it is moved, {file} has an error: {message}");
                    refused.push((proposal.remedy, reason.into()));
                }
                None => proposals.push(proposal),
            }
        }
    }
    Ok(refused)
}

/// Checks the project as if the proposals were saved, and returns the findings. The proposals'
/// bytes are left in `files`, where they are read instead of the disk.
fn findings_with(
    proposals: &[Proposal],
    files: &mut [FoundFile],
    run: Run,
) -> Result<Vec<Finding>> {
    let edited = proposals.iter().flat_map(|proposal| &proposal.files);
    // Match by resolved path, because rewriting a file also changes every symlink to it.
    let unsaved = HashMap::<_, _>::from_iter(
        edited.map(|file| (resolved(&file.old.art.file.path), &file.png)),
    );
    for file in &mut *files {
        file.unsaved = unsaved.get(&resolved(&file.path)).copied().cloned();
        if file.unsaved.is_some() {
            file.stamp = None;
        }
    }
    let resolved = run.import_and_resolve(files, run.project.lock()?, IdUse::Read)?;
    let context = run.inspect(&resolved)?;
    Ok(Checked::new(&context, check(&context)).report.findings)
}
