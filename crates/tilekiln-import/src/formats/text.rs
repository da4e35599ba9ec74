//! Decodes text files, and finds the line numbers of byte offsets in them.

use tilekiln_core::diagnostic::Diagnostic;

/// Decodes UTF-8 and strips any byte order mark. Fails for a file with a merge conflict.
pub fn decode(bytes: &[u8]) -> Result<&str, Diagnostic> {
    let text = str::from_utf8(bytes).map_err(|cause| {
        let line = Lines::of(bytes).at(cause.valid_up_to());
        Diagnostic::unreadable("it is not UTF-8 text", "save it as UTF-8").on_line(line)
    })?;
    if let Some((_, line)) = text.lines().zip(1..).find(|(line, _)| line.starts_with("<<<<<<< ")) {
        let help = "resolve that, or take one side's file whole";
        return Err(Diagnostic::unreadable("it has a merge conflict", help).on_line(line));
    }
    Ok(text.trim_start_matches('\u{feff}'))
}

/// The byte offset of each newline in a text.
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &[u8]) -> Self {
        Self((0..text.len()).filter(|&offset| text[offset] == b'\n').collect())
    }

    /// Returns the number, counted from 1, of the line that contains this byte offset.
    pub fn at(&self, offset: usize) -> usize {
        self.0.partition_point(|&end| end < offset) + 1
    }
}
