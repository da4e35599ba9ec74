//! What saved scenes and terrain maps share: names in place of ids, and runs in place of cells.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::manifest::Table;

/// The newest format of saves that this version reads, and the one that it writes.
pub(crate) const FORMAT: u32 = 1;

/// Why a save can't be restored.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RestoreError {
    /// A later tilekiln-runtime wrote it, in this format.
    NewerFormat(u32),
    /// It contradicts itself.
    Damaged,
    /// It names this sprite or terrain, which the manifest does not have.
    MissingArt(String),
}

impl fmt::Display for RestoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NewerFormat(format) => write!(
                f,
                "the save has format {format}, and this tilekiln-runtime reads up to {FORMAT}: update tilekiln-runtime"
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

pub(crate) fn require_format(format: u32) -> Result<(), RestoreError> {
    if format > FORMAT { Err(RestoreError::NewerFormat(format)) } else { Ok(()) }
}

/// Gives each id that is saved a number, from 1. No id is 0.
pub(crate) struct Namer<'a, Id, T> {
    table: &'a Table<Id, T>,
    numbers: Vec<u32>,
    pub names: Vec<String>,
}

impl<'a, Id: Copy + From<usize> + Into<usize>, T> Namer<'a, Id, T> {
    pub fn new(table: &'a Table<Id, T>) -> Self {
        Self { table, numbers: vec![0; table.len()], names: Vec::new() }
    }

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

/// The ids that a [`Namer`]'s numbers have today.
pub(crate) struct Named<Id>(Vec<Id>);

impl<Id: Copy + From<usize> + Into<usize>> Named<Id> {
    pub fn new<T>(names: &[String], table: &Table<Id, T>) -> Result<Self, RestoreError> {
        let id =
            |name: &String| table.id(name).ok_or_else(|| RestoreError::MissingArt(name.clone()));
        names.iter().map(id).collect::<Result<_, _>>().map(Self)
    }

    pub fn get(&self, number: u32) -> Result<Option<Id>, RestoreError> {
        number
            .checked_sub(1)
            .map(|place| self.0.get(place as usize).copied().ok_or(RestoreError::Damaged))
            .transpose()
    }

    pub fn require(&self, number: u32) -> Result<Id, RestoreError> {
        self.get(number)?.ok_or(RestoreError::Damaged)
    }
}

/// Numbers, each with how many times it stands in a row.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Runs(Vec<(u32, u32)>);

impl Runs {
    /// There must be `count` of them.
    pub fn numbers(&self, count: usize) -> Result<impl Iterator<Item = u32>, RestoreError> {
        if self.0.iter().map(|&(_, times)| u64::from(times)).sum::<u64>() != count as u64 {
            return Err(RestoreError::Damaged);
        }
        Ok(self.0.iter().flat_map(|&(number, times)| std::iter::repeat_n(number, times as usize)))
    }
}

impl FromIterator<u32> for Runs {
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
