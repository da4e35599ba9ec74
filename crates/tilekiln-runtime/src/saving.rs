//! The parts that saved scenes and saved terrain maps share. A scene is the ground and the sprites
//! that a game has placed, and a terrain map is a grid of autotiled ground.
//!
//! The id of a sprite or a terrain is its index in the manifest, the build's list of all art. Ids
//! change as art is added, so a save has its own list of names, and refers to a sprite or a terrain
//! by its number in that list. Cells are stored with run-length encoding.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::manifest::Table;

/// The first version of the save format.
pub(crate) const FORMAT: u32 = 1;

/// Why a save can't be restored.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RestoreError {
    /// A later tilekiln-runtime wrote the save, and this is the version of its format.
    NewerFormat(u32),
    /// The save contradicts itself.
    Damaged,
    /// The save names this sprite or terrain, which the manifest does not have.
    MissingArt(String),
}

impl fmt::Display for RestoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NewerFormat(format) => write!(
                f,
                "the save has format {format}, which is newer than this tilekiln-runtime: update tilekiln-runtime"
            ),
            Self::Damaged => f.write_str("the save is damaged: load an earlier one"),
            Self::MissingArt(name) => write!(
                f,
                "the save needs `{name}`, which the manifest lacks: restore that art, or rename it in the save"
            ),
        }
    }
}

impl std::error::Error for RestoreError {}

pub(crate) fn require_format(format: u32, newest: u32) -> Result<(), RestoreError> {
    if format > newest { Err(RestoreError::NewerFormat(format)) } else { Ok(()) }
}

/// Builds a save's list of names, and gives each id the number of its name. The numbers count from
/// 1, and 0 stands for `None`.
pub(crate) struct NameWriter<'a, Id, T> {
    table: &'a Table<Id, T>,
    /// The number of each id of the table, or 0 if the save has not used that id yet.
    numbers: Vec<u32>,
    pub names: Vec<String>,
}

impl<'a, Id: Copy + From<usize> + Into<usize>, T> NameWriter<'a, Id, T> {
    pub fn new(table: &'a Table<Id, T>) -> Self {
        Self { table, numbers: vec![0; table.len()], names: Vec::new() }
    }

    /// The number of an id. Its name is added to the list when the id is first used.
    pub fn number(&mut self, id: impl Into<Option<Id>>) -> u32 {
        let Some(id) = id.into() else { return 0 };
        let number = &mut self.numbers[id.into()];
        if *number == 0 {
            self.names.push(self.table.name(id).into());
            *number = self.names.len() as u32;
        }
        *number
    }
}

/// Turns the numbers that a [`NameWriter`] gave out into the ids of the current manifest.
pub(crate) struct NameReader<Id>(Vec<Id>);

impl<Id: Copy + From<usize> + Into<usize>> NameReader<Id> {
    pub fn new<T>(names: &[String], table: &Table<Id, T>) -> Result<Self, RestoreError> {
        let mut ids = Vec::new();
        for name in names {
            ids.push(table.id(name).ok_or_else(|| RestoreError::MissingArt(name.clone()))?);
        }
        Ok(Self(ids))
    }

    /// The id that a number stands for, or `None` for the number 0.
    pub fn get(&self, number: u32) -> Result<Option<Id>, RestoreError> {
        let Some(index) = number.checked_sub(1) else { return Ok(None) };
        let id = self.0.get(index as usize).ok_or(RestoreError::Damaged)?;
        Ok(Some(*id))
    }

    /// The id that a number stands for, where 0 is not allowed.
    pub fn require(&self, number: u32) -> Result<Id, RestoreError> {
        self.get(number)?.ok_or(RestoreError::Damaged)
    }
}

/// A run-length encoded list of numbers: pairs of a number and how many times it is repeated.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RunLengths(Vec<(u32, u32)>);

impl RunLengths {
    /// Decodes the list. The save is damaged unless the list has exactly `count` numbers.
    pub fn numbers(&self, count: usize) -> Result<impl Iterator<Item = u32>, RestoreError> {
        if self.0.iter().map(|&(_, times)| u64::from(times)).sum::<u64>() != count as u64 {
            return Err(RestoreError::Damaged);
        }
        Ok(self.0.iter().flat_map(|&(number, times)| std::iter::repeat_n(number, times as usize)))
    }
}

impl FromIterator<u32> for RunLengths {
    fn from_iter<I: IntoIterator<Item = u32>>(numbers: I) -> Self {
        let mut runs = Vec::<(u32, u32)>::new();
        for number in numbers {
            match runs.last_mut() {
                Some((last, times)) if *last == number => *times += 1,
                _ => runs.push((number, 1)),
            }
        }
        Self(runs)
    }
}
