//! `tilekiln fix`: moves and pads art until its base is in its place.

mod plan;
mod png;

use std::fs;
use std::sync::Arc;

use serde::Serialize;

use super::write::Staged;
use crate::cache::Cache;
use crate::config::{self, Settings};
use crate::error::Result;
use crate::load::{self, Asset, Drawing, decode_png};
use crate::scan::Format;
use crate::{Finding, Project, Report, Rule, check, scan};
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

/// A drawing as it will be, and the file that holds it.
struct Redrawn<'a> {
    drawing: Drawing<'a>,
    png: Vec<u8>,
    message: String,
}

/// Moves and pads PNG art that is off the grid, each with its theme replacements. No visible pixel
/// is lost. With `dry_run`, nothing is written.
///
/// # Errors
///
/// If the settings are wrong, or a file can't be written.
pub fn fix(project: &Project, dry_run: bool) -> Result<Fixed> {
    let settings = config::load(project)?;
    project.on_threads(|| {
        let inventory = scan::scan(scan::walk(&project.assets)?, project, &settings)?;
        let mut art = load::load(&inventory.sources, &settings, &Cache::transient())?;
        // Mistakes in the settings come to light before any file is touched.
        let before = check::check(&art, &inventory, &settings)?.report;

        let (mut mended, mut refused) = (Vec::new(), Vec::new());
        for asset in &mut art.assets {
            match redraw(asset, &settings) {
                Err(message) => refused.push(Repair { file: asset.file().into(), message }),
                Ok(redrawn) => {
                    if !dry_run {
                        save(&redrawn)?;
                    }
                    *asset = with_drawings(asset, &redrawn);
                    mended.extend(redrawn.into_iter().map(
                        |Redrawn { drawing, message, .. }| Repair {
                            file: drawing.source.file.clone(),
                            message,
                        },
                    ));
                }
            }
        }
        refused.dedup_by(|a, b| a.file == b.file);
        let report =
            if dry_run { before } else { check::check(&art, &inventory, &settings)?.report };
        Ok(Fixed { mended, refused, report })
    })
}

/// All of an asset's files are mended, or none. The new files are decoded and judged again, so
/// that a mistake here can't reach the disk.
fn redraw<'a>(asset: &Asset<'a>, settings: &Settings) -> Result<Vec<Redrawn<'a>>, String> {
    let before = check::findings_about(asset, settings);
    let edits = plan::edits(asset, &before, settings)?;
    let changed = asset.drawings().zip(edits).filter(|(d, edit)| edit.changes(d.picture.canvas()));
    let redrawn: Vec<_> =
        changed.map(|(drawing, edit)| apply(drawing, edit)).collect::<Result<_, _>>()?;
    if redrawn.is_empty() {
        return Ok(redrawn);
    }
    let after = check::findings_about(&with_drawings(asset, &redrawn), settings);
    let is_new = |finding: &Finding| before.iter().all(|old| old.rule != finding.rule);
    let is_left =
        |finding: &Finding| finding.offset.is_some() && plan::MOVES.contains(&finding.rule);
    match after.iter().find(|finding| is_left(finding) || is_new(finding) && finding.fails()) {
        Some(finding) if finding.rule == Rule::AnchorOffCentre => {
            Err("its declared `anchor` would be left behind: remove that key first".into())
        }
        Some(finding) => Err(format!("even when it is moved, {}", finding.message)),
        None => Ok(redrawn),
    }
}

fn apply<'a>(drawing: &Drawing<'a>, edit: Edit) -> Result<Redrawn<'a>, String> {
    let Drawing { source, picture } = drawing;
    let refusal = |reason: String| format!("{} {reason}", source.file);
    if source.format != Format::Png {
        return Err(refusal(
            "is an Aseprite file, which is never rewritten: move the art there".into(),
        ));
    }
    if source.settings.slice.is_some() {
        return Err(refusal("is a sheet of many sprites: move the art within its cell".into()));
    }
    if fs::metadata(&source.path).is_ok_and(|file| file.permissions().readonly()) {
        return Err(refusal("is read-only: unlock it first".into()));
    }
    let old = fs::read(&source.path).map_err(|cause| refusal(format!("can't be read: {cause}")))?;
    let png = png::moved(&old, picture, edit).map_err(refusal)?;
    let moved = decode_png(&png).ok().filter(|moved| moved.digest() == picture.digest());
    let moved = moved.ok_or_else(|| refusal("would not keep every pixel".into()))?;
    let drawing = Drawing { source, picture: Arc::new(moved) };
    Ok(Redrawn { drawing, png, message: edit.describe(picture.canvas()) })
}

fn with_drawings<'a>(asset: &Asset<'a>, redrawn: &[Redrawn<'a>]) -> Asset<'a> {
    let mut asset = asset.clone();
    for old in std::iter::once(&mut asset.original).chain(&mut asset.replacements) {
        if let Some(new) = redrawn.iter().find(|new| std::ptr::eq(new.drawing.source, old.source)) {
            *old = new.drawing.clone();
        }
    }
    asset
}

/// All are written before any is replaced, so a full disk can't part a sprite from its themes.
fn save(redrawn: &[Redrawn]) -> Result<()> {
    let staged = redrawn.iter().map(|new| Staged::new(&new.drawing.source.path, &new.png));
    staged.collect::<Result<Vec<_>>>()?.into_iter().try_for_each(Staged::replace)
}
