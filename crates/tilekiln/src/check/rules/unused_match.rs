#![doc = include_str!("unused_match.md")]

use std::ops::Range;

use crate::config::SettingsText;
use crate::{Finding, Rule};

pub fn finding(glob: &str, span: Range<usize>, text: &SettingsText) -> Finding {
    let help = match glob.strip_prefix("assets/") {
        Some(rest) => format!("globs start under `assets/`: write `{rest}`"),
        None if !glob.contains(['.', '*']) => {
            let stem = glob.trim_end_matches('/');
            format!("write `{stem}.png` for a file, or `{stem}/**` for a folder")
        }
        None => "correct it or remove it; `*` stops at `/`, and `**` does not".into(),
    };
    let message = format!("`{glob}` matches no file");
    Finding {
        line: Some(text.line(span)),
        ..Finding::new(Rule::UnusedMatch, &text.file, message, help)
    }
}
