//! Errors that stop a run altogether. Problems in the art are not errors of this kind: they are
//! reported as findings, and the run goes on.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;
use std::{fmt, io};

use crate::paths::displayed;
use crate::wording::one_line;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error that stopped a run: the settings are wrong, or a file could not be read or written. Its
/// text gives the cause, the location and how to fix it.
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    place: Option<Box<Place>>,
    help: Option<String>,
    source: Option<Box<dyn std::error::Error + Send + Sync>>,
}

// The source is never changed, so a panic can't leave it in a broken state.
impl UnwindSafe for Error {}
impl RefUnwindSafe for Error {}

/// The category of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The settings are missing, or have a mistake.
    Settings,
    /// The request can't be carried out, such as a build whose output folder is the art folder.
    Usage,
    /// The system refused to read or write a file, or to start a thread.
    Io,
    /// A file changed while the run was using it. Another run may succeed.
    Changed,
    /// The lock file is damaged, has a merge conflict, or is in a newer format.
    Lock,
}

/// The location of an error in a text file.
#[derive(Debug)]
pub struct Place {
    pub file: String,
    pub line: usize,
    pub column: usize,
    /// The text of the line, with the mistake underlined.
    pub excerpt: String,
}

impl Error {
    /// Returns the error's category.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Returns the file, relative to the project root, and the line of a mistake in the settings or
    /// the lock file. Returns `None` if the error has no location.
    pub fn location(&self) -> Option<(&str, usize)> {
        self.place.as_ref().map(|place| (&*place.file, place.line))
    }

    #[doc(hidden)]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), place: None, help: None, source: None }
    }

    #[doc(hidden)]
    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    /// Creates the error for a file that changed while the run was using it.
    #[doc(hidden)]
    pub fn changed(path: &Path) -> Self {
        let message = format!("{} changed while it was in use", displayed(path));
        Self::new(ErrorKind::Changed, message).help("try again")
    }

    /// Returns a function for `map_err` that reports a failure to do `action`, such as "write", to
    /// `path`.
    #[doc(hidden)]
    pub fn io<'a>(action: &'a str, path: &'a Path) -> impl Fn(io::Error) -> Self + 'a {
        move |cause| {
            let help = match cause.kind() {
                io::ErrorKind::NotFound => "check the path",
                io::ErrorKind::StorageFull => "free some disk space, then build again",
                io::ErrorKind::InvalidData => "save it as UTF-8 text",
                io::ErrorKind::InvalidFilename => "give it a shorter or plainer name",
                _ => {
                    "check its permissions, that no program has it open, and that nothing else \
                      is in its place"
                }
            };
            let message = format!("can't {action} {}: {cause}", displayed(path));
            Self::new(ErrorKind::Io, message).help(help).caused_by(cause)
        }
    }

    #[doc(hidden)]
    pub fn at(self, place: Place) -> Self {
        Self { place: Some(place.into()), ..self }
    }

    #[doc(hidden)]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    #[doc(hidden)]
    pub fn caused_by(self, source: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self { source: Some(source.into()), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&one_line(&self.message))?;
        if let Some(Place { file, line, column, excerpt }) = self.place.as_deref() {
            write!(f, "\n --> {}:{line}:{column}\n{excerpt}", one_line(file))?;
        }
        if let Some(help) = &self.help {
            write!(f, "\nhelp: {}", one_line(help))?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}
