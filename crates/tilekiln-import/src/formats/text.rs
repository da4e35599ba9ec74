//! Text files, and the lines in them.

pub const NOT_UTF_8: &str = "it is not UTF-8 text";
pub const SAVE_AS_UTF_8: &str = "save it as UTF-8";

/// The error is the line that is not UTF-8.
pub fn of(bytes: &[u8]) -> Result<&str, usize> {
    let text = str::from_utf8(bytes).map_err(|cause| Lines::of(bytes).at(cause.valid_up_to()))?;
    Ok(text.trim_start_matches('\u{feff}'))
}

/// Where each line of a text ends.
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &[u8]) -> Self {
        Self((0..text.len()).filter(|&place| text[place] == b'\n').collect())
    }

    /// The number, from 1, of the line that has this byte.
    pub fn at(&self, place: usize) -> usize {
        self.0.partition_point(|&end| end < place) + 1
    }
}
