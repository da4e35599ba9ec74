#![doc = include_str!("unreadable_image.md")]

use crate::load::Unreadable;
use crate::scan::Source;
use crate::{Finding, Rule};

pub fn finding(source: &Source, unreadable: &Unreadable) -> Finding {
    let message = format!("the image can't be read: {}", unreadable.cause);
    let finding = Finding::new(Rule::UnreadableImage, &source.file, message, unreadable.remedy);
    Finding { theme: source.theme.clone(), ..finding }
}
