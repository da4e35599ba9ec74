//! Why a run could not happen at all. Faults in the art are findings, not errors.

use std::path::Path;
use std::{fmt, io};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// The settings are wrong, or a file could not be read or written. Its text gives the cause, the
/// place and the remedy.
#[derive(Debug)]
pub struct Error {
    message: String,
    place: Option<Box<Place>>,
    help: Option<String>,
}

#[derive(Debug)]
pub(crate) struct Place {
    pub file: String,
    pub line: usize,
    pub column: usize,
    /// The line, with the fault underlined.
    pub excerpt: String,
}

impl Error {
    /// The file, from the project's folder, and the line of a mistake in the settings.
    pub fn location(&self) -> Option<(&str, usize)> {
        self.place.as_ref().map(|place| (&*place.file, place.line))
    }

    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), place: None, help: None }
    }

    pub(crate) fn at(self, place: Place) -> Self {
        Self { place: Some(place.into()), ..self }
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// For `map_err`: a failure to do `action` to `path`.
    pub(crate) fn io<'a>(action: &'a str, path: &'a Path) -> impl Fn(io::Error) -> Self + 'a {
        move |cause| {
            let help = match cause.kind() {
                io::ErrorKind::NotFound => "check the path",
                io::ErrorKind::StorageFull => "free some disk space, then build again",
                io::ErrorKind::InvalidData => "save it as UTF-8 text",
                _ => "check its permissions, and that nothing else is in its place",
            };
            Self::new(format!("can't {action} {}: {cause}", path.display())).help(help)
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        if let Some(Place { file, line, column, excerpt }) = self.place.as_deref() {
            write!(f, "\n --> {file}:{line}:{column}\n{excerpt}")?;
        }
        if let Some(help) = &self.help {
            write!(f, "\nhelp: {help}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}
