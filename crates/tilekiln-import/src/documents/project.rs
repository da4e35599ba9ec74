//! The files that Tiled keeps about several maps: a project, and a world.

use std::collections::BTreeMap;

use regex_lite::Regex;
use tilekiln_runtime::Offset;

use super::Properties;

#[derive(Default)]
pub struct ProjectDocument {
    /// The members of each class, with their default values.
    pub classes: BTreeMap<String, Properties>,
}

/// Where maps lie beside one another. Each place is that of the top left of a map's picture in
/// Tiled, in pixels.
#[derive(Default)]
pub struct WorldDocument {
    pub maps: Vec<WorldEntry>,
    pub patterns: Vec<WorldPattern>,
}

pub struct WorldEntry {
    pub line: usize,
    /// The map's path, relative to the world's folder.
    pub path: String,
    pub place: Offset,
}

/// Places each map in the world's folder by two numbers in its file's name.
pub struct WorldPattern {
    pub line: usize,
    pub regex: Regex,
    pub multiplier: Offset,
    pub offset: Offset,
}

impl WorldPattern {
    /// Returns the place of the map with this file name, or `None` if the pattern does not fit it.
    pub fn place_of(&self, file_name: &str) -> Option<Offset> {
        let groups = self.regex.captures(file_name)?;
        let along = |group: usize, multiplier: i32, offset: i32| {
            groups
                .get(group)?
                .as_str()
                .parse::<i32>()
                .ok()?
                .checked_mul(multiplier)?
                .checked_add(offset)
        };
        Some(Offset::new(
            along(1, self.multiplier.x, self.offset.x)?,
            along(2, self.multiplier.y, self.offset.y)?,
        ))
    }
}
