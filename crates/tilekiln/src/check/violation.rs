//! What a rule returns: a finding that has no level yet.

use tilekiln_runtime::{Cell, Offset};

use super::{BaseAnalysis, Fault, FlawedTile, Inspection};
use crate::finding::{Finding, Level, Rule};
use crate::model::{Board, Drawing, Origin, Problem, Sightline};

pub struct Violation<'a> {
    pub origin: Origin,
    /// The rules that are waived there.
    pub allow: &'a [Rule],
    /// Those that are waived for the terrain that it is a piece of.
    pub also_allow: &'a [Rule],
    pub subject: Option<Subject<'a>>,
    pub message: String,
    pub help: String,
    pub offset: Option<Offset>,
    pub cell: Option<Cell>,
    pub sight: Option<Sight<'a>>,
    /// Whether it says that art is gone, which may instead be in a file that could not be read.
    pub presumes_all_art: bool,
}

/// The picture that a finding is about.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub drawing: &'a Drawing,
    /// `None` if the drawing is not in the catalog.
    pub inspection: Option<&'a Inspection<'a>>,
    /// The tile in it, if the finding is about one.
    pub tile: Option<&'a FlawedTile<'a>>,
}

/// Where the cell of a finding is hidden.
#[derive(Clone, Copy)]
pub enum Sight<'a> {
    Board(&'a Board),
    /// A map's cells are not kept, so this was drawn up when they were at hand.
    Map(&'a Sightline),
}

impl<'a> Subject<'a> {
    pub fn base(self) -> Option<&'a BaseAnalysis<'a>> {
        self.inspection?.base_of(self.drawing)
    }
}

impl<'a> Violation<'a> {
    pub(super) fn into_fault(self, rule: Rule, level: Level) -> Fault<'a> {
        let Origin { file, line, part, theme } = self.origin;
        let finding = Finding {
            rule,
            level,
            file: file.to_string(),
            line,
            offset: self.offset,
            theme: theme.as_deref().map(str::to_owned),
            cell: self.cell,
            message: match part {
                Some(part) => format!("in {part}, {}", self.message),
                None => self.message,
            },
            help: self.help,
        };
        (finding, self.subject)
    }
}

/// The fact and the remedy, before they are given a place.
#[derive(Clone)]
pub struct Complaint {
    message: String,
    help: String,
    offset: Option<Offset>,
}

impl Complaint {
    pub fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { message: message.into(), help: help.into(), offset: None }
    }

    /// Adds where the thing is, minus where it should be.
    pub fn off_by(self, offset: Offset) -> Self {
        Self { offset: Some(offset), ..self }
    }

    pub fn at(self, origin: Origin, allow: &[Rule]) -> Violation<'_> {
        let Self { message, help, offset } = self;
        Violation {
            origin,
            allow,
            also_allow: &[],
            subject: None,
            message,
            help,
            offset,
            cell: None,
            sight: None,
            presumes_all_art: false,
        }
    }

    pub fn of(self, problem: &Problem) -> Violation<'_> {
        self.at(problem.origin.clone(), &problem.allow)
    }

    /// `drawing` is the artwork's original, or one of its replacements.
    pub fn about<'a>(self, inspection: &'a Inspection<'a>, drawing: &'a Drawing) -> Violation<'a> {
        let subject = Some(Subject { drawing, inspection: Some(inspection), tile: None });
        Violation { subject, ..self.at(drawing.origin.clone(), &inspection.artwork.settings.allow) }
    }
}
