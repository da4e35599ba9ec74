//! Source locations: the file, line or frame that a sprite, terrain or map comes from.

use std::fmt;
use std::sync::Arc;

/// The source location that a finding points to.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// The file's path, relative to the project root, with `/` separators.
    pub file: Arc<str>,
    /// The line, if the file is text.
    pub line: Option<usize>,
    /// The picture within the file, if the file holds several.
    pub part: Option<Part>,
    /// The theme's name, if the file is a theme's replacement art.
    pub theme: Option<Arc<str>>,
}

/// One picture in a file that holds several: an animation frame, or a cell or region of a sheet.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Frame(usize),
    Cell(usize),
    NamedCell(Arc<str>),
    Region(Arc<str>),
}

impl Origin {
    pub fn file(file: &str) -> Self {
        Self { file: file.into(), line: None, part: None, theme: None }
    }

    pub fn line(file: &str, line: usize) -> Self {
        Self { line: Some(line), ..Self::file(file) }
    }

    /// Returns the key that findings are sorted by.
    pub fn place(&self) -> (&str, Option<usize>, Option<&Part>) {
        (&self.file, self.line, self.part.as_ref())
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Frame(index) => write!(f, "frame {index}"),
            Self::Cell(index) => write!(f, "cell {index}"),
            Self::NamedCell(name) => write!(f, "cell `{name}`"),
            Self::Region(name) => write!(f, "region `{name}`"),
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.part, self.line) {
            (Some(part), _) => write!(f, "{part} of {}", self.file),
            (None, Some(line)) => write!(f, "line {line} of {}", self.file),
            (None, None) => f.write_str(&self.file),
        }
    }
}
