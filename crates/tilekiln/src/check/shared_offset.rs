//! When many files of a folder are off by the same amount, the settings are likelier to be wrong
//! than the art.

use std::collections::BTreeMap;

use tilekiln_runtime::Offset;

use super::Fault;
use crate::Rule;
use crate::config::{AssetSettings, Settings};
use crate::wording::position;

const MANY: usize = 4;

pub(super) fn notes(faults: &[Fault], settings: &Settings) -> Vec<String> {
    let mut groups = BTreeMap::new();
    for Fault { finding, subject } in faults.iter().filter(|f| f.finding.rule == Rule::BaseOffGrid)
    {
        if let (Some(offset), Some(asset)) = (finding.offset, subject) {
            let folder = finding.file.rsplit_once('/').map_or(".", |(folder, _)| folder);
            groups.entry((folder, offset)).or_insert((0, asset.settings())).0 += 1;
        }
    }
    let many = groups.into_iter().filter(|(_, (count, _))| *count >= MANY);
    many.map(|((folder, offset), (count, theirs))| {
        let (position, advice) = (position(offset), advice(offset, theirs, &settings.text.file));
        format!("{count} sprites in {folder} have their base {position} its place. {advice}")
    })
    .collect()
}

fn advice(offset: Offset, theirs: &AssetSettings, file: &str) -> String {
    let margin = theirs.margin - offset.y;
    let level = theirs.levels[0] + offset.y;
    let setting = match offset {
        Offset { x: 0, .. } if margin >= 0 => format!("`margin = {margin}`"),
        Offset { x: 0, y: 1 } => format!("`outline = {}`", theirs.outline + 1),
        Offset { x: 0, .. } => format!("`levels = {:?}`", [&theirs.levels[..], &[level]].concat()),
        _ => return "No setting moves a base sideways: `tilekiln fix` moves them all.".into(),
    };
    format!("If they are drawn that way on purpose, set {setting} for them in {file}.")
}
