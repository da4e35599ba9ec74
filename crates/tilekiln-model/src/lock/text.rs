//! Parses and prints the lock file. It has one JSON object per line, so that changes to two sprites
//! merge cleanly. The file records the accepted pictures, and the ids by which map editors refer to
//! the art.

use rayon::prelude::*;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use tilekiln_core::error::{Error, ErrorKind, Place, Result};
use tilekiln_core::wording::one_line;

use super::ids::KindLine;
use super::{Entry, IdEntry, Lock};

const FORMAT: u32 = 1;
const MERGE_MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];
/// How much of the offending line an error shows.
const EXCERPT_CHARACTERS: usize = 80;
/// The help message for a damaged line.
const RESTORE_HELP: &str = "restore the lock from version control; or remove this line, which loses any \
    ids on it that maps are painted with, and run `tilekiln accept --new`";

#[derive(Deserialize)]
struct Header {
    format: u32,
}

/// The JSON keys that tell one kind of line from another. Other tools may have reordered them.
#[derive(Default, Deserialize)]
struct Keys {
    format: Option<IgnoredAny>,
    ids_of: Option<IgnoredAny>,
    ids: Option<IgnoredAny>,
}

/// A parsed line.
enum ParsedLine {
    /// The line that gives the format. Merging two branches that each created a lock file leaves
    /// two.
    Header,
    Picture(Entry),
    Ids(IdEntry),
    Kind(KindLine),
}

/// A line of the file, with the file name and line number for errors.
#[derive(Clone, Copy)]
struct Line<'a> {
    file: &'a str,
    number: usize,
    text: &'a str,
}

/// Parses a lock file. `file` is its path as messages show it. Blank lines are skipped, the rest
/// are sorted, and exact duplicates are dropped. A merge marker or a damaged line is an error.
pub fn parse(bytes: &[u8], file: &str) -> Result<Lock> {
    let text = str::from_utf8(bytes).map_err(|cause| {
        let number = bytes[..cause.valid_up_to()].split(|&byte| byte == b'\n').count();
        Line { file, number, text: "" }.error("the lock is not UTF-8 text", "save it as UTF-8")
    })?;
    let lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
    let lines = lines.map(|(text, number)| Line { file, number, text: text.trim() });
    let lines = Vec::from_iter(lines.filter(|line| !line.text.is_empty()));
    if let Some(marker) = lines.iter().find(|line| line.is_merge_marker()) {
        let help = "remove the marker lines and keep both sides, then run `tilekiln accept --new`";
        return Err(marker.error("the lock has a merge conflict", help));
    }

    let header = lines.first().copied().unwrap_or(Line { file, number: 1, text: "" });
    header.require_format()?;
    let parsed = Vec::from_par_iter(lines.par_iter().map(|line| line.content()));
    let (mut entries, mut ids, mut id_kind) = (Vec::new(), Vec::new(), None);
    for content in parsed {
        match content? {
            ParsedLine::Header => {}
            ParsedLine::Picture(entry) => entries.push(entry),
            ParsedLine::Ids(entry) => ids.push(entry),
            ParsedLine::Kind(line) => id_kind = id_kind.or(Some(line.ids)),
        }
    }
    Ok(Lock::new(entries, ids, id_kind))
}

impl Line<'_> {
    fn is_merge_marker(self) -> bool {
        MERGE_MARKERS.iter().any(|marker| self.text.starts_with(marker))
    }

    /// Parses the line as the kind that its keys indicate.
    fn content(self) -> Result<ParsedLine> {
        let keys: Keys = serde_json::from_str(self.text).unwrap_or_default();
        if keys.format.is_some() {
            self.require_format().map(|()| ParsedLine::Header)
        } else if keys.ids_of.is_some() {
            self.entry(IdEntry::is_within_limits).map(ParsedLine::Ids)
        } else if keys.ids.is_some() {
            self.entry(|_| true).map(ParsedLine::Kind)
        } else {
            self.entry(Entry::is_within_limits).map(ParsedLine::Picture)
        }
    }

    /// Fails unless the line is a header with the supported format.
    fn require_format(self) -> Result<()> {
        match serde_json::from_str(self.text) {
            Ok(Header { format: FORMAT }) => Ok(()),
            Ok(Header { format }) => Err(self.error(
                &format!("the lock has format {format}, and this tilekiln reads format {FORMAT}"),
                "update tilekiln",
            )),
            Err(_) => Err(self.error(
                "the lock does not start with its format",
                "restore it from version control; or delete it, which loses any ids that maps are \
                 painted with, and run `tilekiln accept`",
            )),
        }
    }

    /// Deserializes the line, and fails if `is_within_limits` rejects the result.
    fn entry<T: DeserializeOwned>(self, is_within_limits: fn(&T) -> bool) -> Result<T> {
        let damaged =
            |cause: &str| self.error(&format!("the lock is damaged: {cause}"), RESTORE_HELP);
        let entry = serde_json::from_str(self.text).map_err(|cause| {
            // Drop the parser's position from its message: it counts this line as line 1.
            let place = format!(" at line {} column {}", cause.line(), cause.column());
            damaged(cause.to_string().trim_end_matches(&place)).caused_by(cause)
        })?;
        if is_within_limits(&entry) { Ok(entry) } else { Err(damaged("a number is too large")) }
    }

    fn error(self, message: &str, help: &str) -> Error {
        let start = String::from_iter(self.text.chars().take(EXCERPT_CHARACTERS));
        let excerpt = format!("{} | {}", self.number, one_line(&start));
        let place = Place { file: self.file.into(), line: self.number, column: 1, excerpt };
        Error::new(ErrorKind::Lock, message).at(place).help(help)
    }
}

impl Lock {
    /// Returns the text of the lock file.
    pub fn text(&self) -> String {
        let about = "Written by tilekiln. Commit it.";
        let pictures = self.entries.iter().map(serde_json::to_string);
        let kind = self.id_kind.map(|ids| serde_json::to_string(&KindLine { ids }));
        let lines = pictures.chain(kind).chain(self.ids.iter().map(serde_json::to_string));
        let lines =
            String::from_iter(lines.map(|line| line.expect("an entry's keys are all text") + "\n"));
        format!("{{\"format\":{FORMAT},\"about\":\"{about}\"}}\n{lines}")
    }
}
