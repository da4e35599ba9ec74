//! Keeps the manifest valid while atlas pages are replaced one by one.
//!
//! For that time, a "bridge" manifest is published: the old manifest, edited to point at stand-ins,
//! which are temporary links to or copies of the old pages.

use std::collections::{BTreeSet, HashMap};
use std::mem;

use tilekiln_core::error::Result;
use tilekiln_export::MANIFEST;

use super::transaction::{Step, Transaction};
use super::{Output, Renamed};

/// The text before each page's path in the manifest. Paths need no escapes, and a quote inside any
/// other string is escaped, so nothing else matches. Editing the text is much faster than parsing a
/// large manifest.
const BEFORE_PATH: &str = r#"{"file":""#;

/// Inserts a first step (a change to one output file) that publishes the bridge manifest, if one is
/// needed. Returns the indices of the steps whose old files need stand-ins. `renamed` maps a new
/// path to its old spelling, where only the case has changed.
pub fn insert(
    steps: &mut Vec<Step>,
    output: &Output,
    renamed: &Renamed,
    transaction: &Transaction,
) -> Result<BTreeSet<usize>> {
    let replaces = |step: &Step| step.new.is_some() && step.old.is_some();
    let Some(manifest_step) = steps.iter().position(|step| step.path == MANIFEST && replaces(step))
    else {
        return Ok(BTreeSet::new());
    };
    // Count from 1, because inserting the bridge shifts every step by one.
    let mut replaced = HashMap::new();
    for (step, number) in steps.iter().zip(1..).filter(|(step, _)| replaces(step)) {
        replaced.insert(renamed.get(&step.path).unwrap_or(&step.path).as_str(), number);
    }

    let old_manifest = String::from_utf8(output.read(MANIFEST)?).unwrap_or_default();
    let mut pieces = old_manifest.split(BEFORE_PATH);
    let mut bridge = pieces.next().unwrap_or_default().to_owned();
    let mut stand_ins = BTreeSet::new();
    for piece in pieces {
        let (path, rest) = piece.split_at(piece.find('"').unwrap_or(0));
        let stand_in = replaced.get(path).map(|&number| transaction.stand_in(number));
        bridge.extend([BEFORE_PATH, stand_in.as_deref().unwrap_or(path), rest]);
        stand_ins.extend(replaced.get(path));
    }

    if !stand_ins.is_empty() {
        let bridge = Some(output.staging.put(bridge.as_bytes())?);
        let old = mem::replace(&mut steps[manifest_step].old, bridge);
        steps.insert(0, Step { path: MANIFEST.into(), new: bridge, old });
    }
    Ok(stand_ins)
}
