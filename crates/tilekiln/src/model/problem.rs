//! What could not be put in the catalog, or exported from it. The rules put these facts into words.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tilekiln_runtime::{Cell, Direction, Offset, Size};

use super::{Drawing, Origin, Sightline, Unreadable};
use crate::config::{ArtSettings, Scope, Target};
use crate::finding::Rule;
use crate::terrain::SheetLayout;

#[derive(Clone, Debug)]
pub struct Problem {
    pub origin: Origin,
    /// The rules that are waived there.
    pub allow: Vec<Rule>,
    pub kind: ProblemKind,
}

#[derive(Clone, Debug)]
pub enum ProblemKind {
    Unreadable(Unreadable),
    /// An image in a format that is not read.
    UnsupportedFormat,
    /// The file says that its values are not those of sRGB.
    Gamma(f32),
    /// Of several slices, these have a pivot, and none is the anchor.
    AmbiguousPivot {
        slices: Vec<String>,
    },
    /// A sheet's list of regions is missing or wrong.
    UnreadableRegions(Unreadable),
    Slice(SliceError),
    /// Two regions have one name, or two pictures have one place in a set.
    Repeated {
        what: String,
        other: Origin,
    },
    IncompleteSet {
        set: String,
        gap: Gap,
    },
    /// A list of times does not have one for each frame.
    FrameTimes {
        animation: String,
        times: usize,
        frames: usize,
    },
    /// A replacement with no regions of its own is not the size of the original sheet.
    OtherSheet {
        found: Size,
        wanted: Size,
    },
    /// A channel's file has another canvas, or number of frames, than its sprite's.
    ChannelSize {
        found: (Size, usize),
        wanted: (Size, usize),
    },
    /// A replacement's pivot is this far from its original's.
    OtherPivot(Offset),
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
    /// A glob matches no file, or no name.
    UnusedGlob {
        glob: String,
        target: Target,
    },
    /// A glob matches only mirror images, such as this one.
    GlobOfMirrorImage {
        glob: String,
        name: String,
    },
    /// A pattern fits no name, such as this one.
    UnusedPattern {
        pattern: String,
        example: Option<String>,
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
    /// A terrain's glob or fallback names no sprite or animation.
    MissingPiece {
        name: String,
    },
    /// A terrain has no piece at all.
    NoPieces {
        terrain: String,
    },
    /// A terrain's tiles would have a canvas of this size.
    TilesTooLarge {
        terrain: String,
        size: Size,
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
    Stated(Statement),
}

/// A fault in a map or an id. It is put into words where it is found, since only there is it known
/// what the editor calls things.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Statement {
    pub rule: Rule,
    pub message: String,
    pub help: String,
    pub cell: Option<Cell>,
    pub sightline: Option<Box<Sightline>>,
    /// Whether it says that art is gone, which may instead be in a file that could not be read.
    pub presumes_all_art: bool,
}

impl Statement {
    pub fn new(rule: Rule, message: impl Into<String>, help: impl Into<String>) -> Self {
        let (message, help) = (message.into(), help.into());
        Self { rule, message, help, cell: None, sightline: None, presumes_all_art: false }
    }

    pub fn presuming_all_art(self) -> Self {
        Self { presumes_all_art: true, ..self }
    }

    pub fn on(self, cell: Option<Cell>) -> Self {
        Self { cell, ..self }
    }

    pub fn at(self, origin: Origin, allow: &[Rule]) -> Problem {
        Problem { origin, allow: allow.to_vec(), kind: ProblemKind::Stated(self) }
    }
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
    /// Its cells and its tags together play too many frames.
    TooManyFrames {
        most: usize,
    },
    /// The list of names is longer than the sheet, or ends before the last cell that is drawn.
    NameCount {
        names: usize,
        cells: usize,
    },
}

/// What a facing set, or an animation of numbered frames, lacks.
#[derive(Clone, Debug)]
pub enum Gap {
    Facings(Vec<Direction>),
    /// `numbers` are the first few of the `count` that are missing.
    Frames {
        facing: Option<Direction>,
        numbers: Vec<u64>,
        count: u64,
    },
    /// A facing is shorter than another.
    Length {
        facing: Direction,
        frames: usize,
        longest: usize,
    },
}

impl Problem {
    /// A problem that nothing waives.
    pub fn new(origin: Origin, kind: ProblemKind) -> Self {
        Self { origin, allow: Vec::new(), kind }
    }

    /// Whether a sprite or a replacement may be missing from the catalog because of it.
    #[cfg(feature = "tools")]
    pub fn may_hide_art(&self) -> bool {
        let hides_tiles =
            matches!(&self.kind, ProblemKind::Stated(fault) if fault.rule == Rule::UnreadableMap);
        hides_tiles
            || self.lost_picture().is_some()
            || self.origin.theme.is_some() && !matches!(self.kind, ProblemKind::Gamma(_))
    }

    /// Whether it is an error that keeps a sprite or a terrain out of the catalog.
    #[cfg(feature = "tools")]
    pub fn hides_originals(&self, settings: &crate::config::Settings) -> bool {
        let rule = match &self.kind {
            ProblemKind::Stated(statement) => Some(statement.rule),
            _ => self.lost_picture(),
        };
        rule.is_some_and(|rule| {
            rule.hides_art() && settings.level(rule, &self.allow) == crate::finding::Level::Error
        })
    }

    /// If it stands for a picture that is not in the catalog: the rule that reports it.
    pub fn lost_picture(&self) -> Option<Rule> {
        match self.kind {
            ProblemKind::Unreadable(_) => Some(Rule::UnreadableImage),
            ProblemKind::SheetSize { .. } => Some(Rule::TerrainSize),
            ProblemKind::UnreadableRegions(_) if self.origin.theme.is_none() => {
                Some(Rule::UnreadableRegions)
            }
            ProblemKind::Slice(_) if self.origin.theme.is_none() => Some(Rule::SliceSize),
            _ => None,
        }
    }
}
