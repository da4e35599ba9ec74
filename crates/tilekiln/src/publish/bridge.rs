//! Pages can't all be replaced at once. So for as long as that takes, the old manifest names
//! stand-ins for the old pages: it is then a bridge to the new one.

use std::collections::{BTreeSet, HashMap};
use std::mem;

use tilekiln_core::error::Result;
use tilekiln_export::MANIFEST;

use super::transaction::{Step, Transaction};
use super::{Output, Renamed};

/// What comes before each page's path. The path needs no escapes, and a quote in any other text
/// has one. Editing the text is much quicker than parsing a large manifest.
const BEFORE_PATH: &str = r#"{"file":""#;

/// Puts the bridge before the steps, if one is needed. Returns the steps whose old files it names.
pub fn insert(
    steps: &mut Vec<Step>,
    output: &Output,
    renamed: &Renamed,
    transaction: &Transaction,
) -> Result<BTreeSet<usize>> {
    let replaces = |step: &Step| step.new.is_some() && step.old.is_some();
    let Some(last) = steps.iter().position(|step| step.path == MANIFEST && replaces(step)) else {
        return Ok(BTreeSet::new());
    };
    // With the bridge first, each step's number will be one higher.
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
        let old = mem::replace(&mut steps[last].old, bridge);
        steps.insert(0, Step { path: MANIFEST.into(), new: bridge, old });
    }
    Ok(stand_ins)
}
