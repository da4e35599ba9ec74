//! Reports the files that `fix` leaves alone, with the settings that would fix them instead.

use std::collections::BTreeMap;

use tilekiln_check::{ManualFix, Remedy};
use tilekiln_model::config::Target;
use tilekiln_model::config::writing::{literal, section};

use super::Repair;

/// Returns one [`Repair`] for each refused file, however many of its frames or other sprites are
/// refused. A refusal is listed under its first faulty file, and a file's first reason is the one
/// kept.
pub fn by_file(refused: Vec<(&Remedy, ManualFix)>) -> Vec<Repair> {
    let mut files = BTreeMap::new();
    for (Remedy { inspection, faults, .. }, ManualFix { reason, keys, followers }) in refused {
        let (_, names_by_keys) =
            files.entry(&faults[0].0.origin.file).or_insert((reason, BTreeMap::<_, Vec<_>>::new()));
        if !keys.is_empty() {
            let names = names_by_keys.entry(keys).or_default();
            names.push(literal(inspection.public_name()));
            // Followers are other art that needs the same keys to stay level with this art.
            names.extend(followers.iter().map(|name| literal(name)));
        }
    }
    let repairs = files.into_iter().map(|(file, (message, names_by_keys))| {
        let sections = Vec::from_iter(
            names_by_keys.iter().map(|(keys, names)| section(Target::Names, names, keys)),
        );
        Repair {
            file: file.to_string(),
            message,
            settings: (!sections.is_empty()).then(|| sections.join("\n")),
        }
    });
    repairs.collect()
}
