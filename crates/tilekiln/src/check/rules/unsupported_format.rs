#![doc = include_str!("unsupported_format.md")]

use crate::scan::Source;
use crate::{Finding, Rule};

pub fn finding(source: &Source) -> Finding {
    let message = "it is left out: only PNG and Aseprite files are read".into();
    let help = "export it as a PNG, or set `ignore = true` for it";
    Finding::new(Rule::UnsupportedFormat, &source.file, message, help)
}
