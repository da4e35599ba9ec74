//! Loads Tiled's worlds, and finds the maps that each one places.

use std::ptr;

use tilekiln_core::names::folder_of;
use tilekiln_runtime::Offset;

use super::properties::has_extension;
use super::{MapFiles, ReferenceSite};
use crate::documents::{WorldDocument, WorldEntry};
use crate::formats::tiled;
use crate::rules::map_feature_ignored;
use crate::scan::{Format, FoundFile};

pub struct World<'a> {
    pub file: &'a FoundFile,
    /// The index in [`MapFiles::maps`] of each map, with the place of its picture's top left.
    pub maps: Vec<(usize, Offset)>,
}

impl<'a> MapFiles<'a> {
    /// Loads each world that places at least one of the loaded maps.
    pub(super) fn open_worlds(&mut self, files: &'a [FoundFile]) {
        let Some(first_map) = self.maps.first().map(|map| map.site.clone()) else { return };
        for file in files.iter().filter(|file| has_extension(file, tiled::WORLD)) {
            let site = self.site_of(file, &first_map);
            if let Some(document) = self.accounted(tiled::read_world(file), &site) {
                self.open_world(&entries(document, file, files), &site);
            }
        }
    }

    fn open_world(&mut self, entries: &[WorldEntry], site: &ReferenceSite<'a>) {
        let (mut maps, mut left_out) = (Vec::new(), Vec::new());
        for entry in entries {
            let file = self.find(&entry.path, site);
            match self
                .maps
                .iter()
                .position(|map| file.is_some_and(|file| ptr::eq(map.site.file, file)))
            {
                Some(index) => maps.push((index, entry.place)),
                None => left_out.push(entry),
            }
        }
        if maps.is_empty() {
            return;
        }
        self.worlds.push(World { file: site.file, maps });
        for WorldEntry { line, path, .. } in left_out {
            if self.require("map", path, *line, site).is_some() {
                self.diagnostics.push(site.locate(*line, map_feature_ignored::map_of_world(path)));
            }
        }
    }
}

/// Returns the maps that a world lists, followed by those in its folder that its patterns place.
fn entries(document: WorldDocument, world: &FoundFile, files: &[FoundFile]) -> Vec<WorldEntry> {
    let mut entries = document.maps;
    let is_beside = |file: &&FoundFile| {
        matches!(file.format, Format::Map | Format::Json)
            && folder_of(&file.relative) == folder_of(&world.relative)
    };
    for file in files.iter().filter(is_beside) {
        let name = file.relative.rsplit('/').next().unwrap_or_default();
        for pattern in &document.patterns {
            entries.extend(pattern.place_of(name).map(|place| WorldEntry {
                line: pattern.line,
                path: name.into(),
                place,
            }));
        }
    }
    entries
}
