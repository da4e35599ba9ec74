//! `Diagnostic`, the type in which every stage reports a problem with a project's files.

use tilekiln_runtime::{Cell, Offset};

use crate::art::Art;
use crate::finding::{Finding, Level, Rule};
use crate::origin::Origin;
use crate::sightline::Sightline;

/// A violation of a rule: what is wrong, where it is, and how to fix it.
///
/// A diagnostic has no severity level. The settings assign one later, and the diagnostic then
/// becomes a [`Finding`] unless they waive (turn off) its rule.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub rule: Rule,
    /// What is wrong.
    pub message: String,
    /// How to fix the problem.
    pub help: String,
    /// Where the problem is. A parser knows only the line, and its caller adds the file.
    pub origin: Box<Origin>,
    /// The rules that the settings waive for the art or the map at `origin`.
    pub allow: Box<[Rule]>,
    /// The art's actual position minus its expected position, in pixels.
    pub offset: Option<Offset>,
    /// The cell, if the problem is on a map or a board (a small map written in the settings).
    pub cell: Option<Cell>,
    /// What the report should draw to illustrate the problem, if anything.
    pub subject: Option<Box<Subject>>,
    /// Whether the message claims that some art is missing. Such a diagnostic is not reported while
    /// any file is unreadable, because the art may be in that file.
    pub presumes_all_art: bool,
    /// Whether the art was left out of the catalog for this fault, though its rule does not always
    /// mean that. Diagnostics that presume all art are then dropped, as for an unreadable file.
    pub leaves_art_out: bool,
}

/// What a diagnostic is about, so that the report can draw it and `tilekiln fix` can plan a repair.
#[derive(Clone, Debug)]
pub enum Subject {
    /// One picture of a checked sprite or terrain sheet. `drawing` is 0 for the original, and the
    /// themes' replacements follow it.
    Drawing { inspection: InspectionId, drawing: usize },
    /// A terrain tile that does not fit its slot: the pattern of neighbours that it is drawn for.
    Tile(FlawedTileId),
    /// A picture that was left out of the catalog, which lists the project's imported art.
    Picture(Art),
    /// A cell that is hidden by too many others.
    HiddenCell(Sightline),
}

/// The index of a sprite or terrain sheet among those that the check stage has inspected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InspectionId(pub usize);

/// The index of a tile among those in which the check stage has found a flaw.
#[derive(Clone, Copy, Debug)]
pub struct FlawedTileId(pub usize);

impl Diagnostic {
    /// Creates a diagnostic with no location. Add one with [`Diagnostic::at`].
    pub fn new(rule: Rule, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            rule,
            message: message.into(),
            help: help.into(),
            origin: Box::default(),
            allow: Box::default(),
            offset: None,
            cell: None,
            subject: None,
            presumes_all_art: false,
            leaves_art_out: false,
        }
    }

    /// Creates a diagnostic for a file that can't be read, in code that does not know what the file
    /// is for. The rule is `UnreadableImage`; a caller that was reading a map or a list of regions
    /// replaces it.
    pub fn unreadable(cause: impl ToString, help: impl Into<String>) -> Self {
        Self::new(Rule::UnreadableImage, cause.to_string(), help)
    }

    /// Sets the location, and the rules that are waived there.
    pub fn at(self, origin: Origin, allow: &[Rule]) -> Self {
        Self { origin: origin.into(), allow: allow.into(), ..self }
    }

    /// Sets the line. The caller adds the file later, with [`Diagnostic::in_file`].
    pub fn on_line(mut self, line: usize) -> Self {
        self.origin.line = Some(line);
        self
    }

    /// Like [`Diagnostic::at`], but keeps the line that the diagnostic already has.
    pub fn in_file(self, file: &Origin, allow: &[Rule]) -> Self {
        let origin = Origin { line: self.origin.line, ..file.clone() };
        self.at(origin, allow)
    }

    /// Sets how far the art is from its expected position.
    pub fn off_by(self, offset: Offset) -> Self {
        Self { offset: Some(offset), ..self }
    }

    pub fn on_cell(self, cell: Cell) -> Self {
        Self { cell: Some(cell), ..self }
    }

    /// Sets the subject that the report draws.
    pub fn showing(self, subject: Subject) -> Self {
        Self { subject: Some(subject.into()), ..self }
    }

    /// Marks the diagnostic as valid only if every file could be read. See `presumes_all_art`.
    pub fn presuming_all_art(self) -> Self {
        Self { presumes_all_art: true, ..self }
    }

    /// Whether this diagnostic reports an image or a sheet that was left out of the catalog. The
    /// answer is meaningful only for diagnostics from the import and resolve stages.
    pub fn is_for_lost_picture(&self) -> bool {
        match self.rule {
            Rule::UnreadableImage | Rule::TerrainSize => true,
            // If a theme's replacement can't be cut, its original is still in the catalog.
            Rule::UnreadableRegions | Rule::SliceSize => self.origin.theme.is_none(),
            _ => false,
        }
    }

    /// Converts this to a finding. If the origin names a frame, cell or region of the file, the
    /// message begins with it.
    pub fn into_finding(self, level: Level) -> Finding {
        let Origin { file, line, part, theme } = *self.origin;
        Finding {
            rule: self.rule,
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
        }
    }
}
