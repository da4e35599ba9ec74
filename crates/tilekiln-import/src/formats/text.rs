//! Decodes text files, and finds the line numbers of byte offsets in them.

pub const NOT_UTF_8: &str = "it is not UTF-8 text";
pub const SAVE_AS_UTF_8: &str = "save it as UTF-8";

/// Decodes UTF-8 and strips any byte order mark. The error is the number of the first line that is
/// not valid UTF-8.
pub fn decode(bytes: &[u8]) -> Result<&str, usize> {
    let text = str::from_utf8(bytes).map_err(|cause| Lines::of(bytes).at(cause.valid_up_to()))?;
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
