//! What could not be put in the catalog, or exported from it. The rules put these facts into words.

use std::sync::Arc;

use tilekiln_runtime::Size;

use super::{Drawing, Origin, Unreadable};
use crate::config::{ArtSettings, Scope};
use crate::finding::Rule;
use crate::terrain::SheetLayout;

#[derive(Debug)]
pub struct Problem {
    pub origin: Origin,
    /// The rules that are waived there.
    pub allow: Vec<Rule>,
    pub kind: ProblemKind,
}

#[derive(Debug)]
pub enum ProblemKind {
    Unreadable(Unreadable),
    /// An image in a format that is not read.
    UnsupportedFormat,
    Slice(SliceError),
    /// A replacement has another number of cells or frames than its original.
    PartCount {
        found: usize,
        wanted: usize,
    },
    /// A replacement for the sprite `name` has no declared theme, or no original.
    Orphan {
        name: String,
    },
    /// A terrain's sheet does not hold its layout.
    SheetSize {
        layout: SheetLayout,
        drawing: Box<Drawing>,
        settings: Arc<ArtSettings>,
    },
    /// A glob matches no file.
    UnusedGlob {
        glob: String,
    },
    /// A key applies to none of the files that its section matches.
    UnusedKey {
        key: &'static str,
        scope: Scope,
    },
    /// The settings name something that is not there.
    MissingName {
        name: String,
        must_be_terrain: bool,
    },
    /// An export can't be written.
    ExportRefused {
        cause: String,
        remedy: String,
    },
    /// An export writes a file that Windows can't hold.
    ReservedName {
        path: String,
    },
}

/// Why a file can't be cut as its settings say.
#[derive(Clone, Copy, Debug)]
pub enum SliceError {
    /// The cells do not fill the canvas exactly.
    Remainder {
        canvas: Size,
        cell: Size,
    },
    TooManyCells {
        count: usize,
        most: usize,
    },
}

impl Problem {
    /// A problem that nothing waives.
    pub fn new(origin: Origin, kind: ProblemKind) -> Self {
        Self { origin, allow: Vec::new(), kind }
    }

    /// If it stands for a picture that is not in the catalog: the rule that reports it.
    pub fn lost_picture(&self) -> Option<Rule> {
        match self.kind {
            ProblemKind::Unreadable(_) => Some(Rule::UnreadableImage),
            ProblemKind::SheetSize { .. } => Some(Rule::TerrainSize),
            ProblemKind::Slice(_) if self.origin.theme.is_none() => Some(Rule::SliceSize),
            _ => None,
        }
    }
}
