//! When many files of a folder are off by the same amount, the settings are likelier to be wrong
//! than the art.

use std::collections::BTreeMap;

use tilekiln_runtime::Offset;

use super::Fault;
use crate::base::BaseSettings;
use crate::config::{MAX_MARGIN, MAX_OUTLINE, Settings};
use crate::finding::Rule;
use crate::wording::position;

const MANY: usize = 4;

pub(super) fn notes(faults: &[Fault], settings: &Settings) -> Vec<String> {
    let mut groups = BTreeMap::new();
    for (finding, subject) in faults.iter().filter(|(finding, _)| finding.rule == Rule::BaseOffGrid)
    {
        let analysis = subject.and_then(|subject| subject.base());
        if let (Some(offset), Some(analysis)) = (finding.offset, analysis) {
            // A sheet of pivots has conventions of its own, as a folder has.
            let folder =
                match analysis.drawing.origin.part.is_some() && !analysis.is_placed_by_canvas() {
                    true => &finding.file,
                    false => finding.file.rsplit_once('/').map_or(".", |(folder, _)| folder),
                };
            groups.entry((folder, offset)).or_insert((0, analysis.settings)).0 += 1;
        }
    }
    let many = groups.into_iter().filter(|(_, (count, _))| *count >= MANY);
    many.map(|((folder, offset), (count, base))| {
        let (position, advice) = (position(offset), advice(offset, base, &settings.text.file));
        format!("{count} sprites in {folder} have their base {position} its place. {advice}")
    })
    .collect()
}

fn advice(offset: Offset, base: &BaseSettings, file: &str) -> String {
    let margin = base.margin - offset.y;
    let level = base.levels[0] + offset.y;
    let has_margin = base.placed_by.is_none();
    let setting = match offset {
        Offset { x: 0, .. } if has_margin && (0..=MAX_MARGIN).contains(&margin) => {
            format!("`margin = {margin}`")
        }
        Offset { x: 0, y: 1 } if has_margin && base.outline < MAX_OUTLINE => {
            format!("`outline = {}`", base.outline + 1)
        }
        _ if !has_margin && (offset.x != 0 || level.abs() > MAX_MARGIN) => {
            return format!("Correct their pivots, or set an `anchor` for them in {file}.");
        }
        Offset { x: 0, .. } if level.abs() > MAX_MARGIN => {
            return "That is too far for any setting: `tilekiln fix` moves them all.".into();
        }
        Offset { x: 0, .. } => format!("`levels = {:?}`", [&base.levels[..], &[level]].concat()),
        _ => return "No setting moves a base sideways: `tilekiln fix` moves them all.".into(),
    };
    format!("If they are drawn that way on purpose, set {setting} for them in {file}.")
}
