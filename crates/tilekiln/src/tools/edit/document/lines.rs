//! Finds and removes the lines of a text, whatever their endings.

use std::ops::Range;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Removes a stretch of text and the spaces after it. A line that is left empty goes too, and so
/// does a blank line that would then be the first, or follow another.
pub fn delete(text: &mut String, span: Range<usize>) {
    let (start, end) = (line_start(text, span.start), line_end(text, span.end));
    let (before, after) = (&text[start..span.start], &text[span.end..end]);
    if !before.trim().is_empty() || !after.trim().is_empty() {
        let follows_space = before.is_empty() || before.ends_with([' ', '\t', '[']);
        let spaces = if follows_space { after.len() - after.trim_start().len() } else { 0 };
        return text.replace_range(span.start..span.end + spaces, "");
    }
    text.replace_range(start..next_line(text, end), "");
    let is_blank = |line: usize| text[line..line_end(text, line)].trim().is_empty();
    if start == line_start(text, 0) && is_blank(start) {
        text.replace_range(start..next_line(text, start), "");
    } else if is_blank(start) {
        let previous = line_start(text, start - 1);
        if is_blank(previous) {
            text.replace_range(previous..start, "");
        }
    }
}

pub fn line_start(text: &str, position: usize) -> usize {
    let first = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    text[..position].rfind('\n').map_or(first, |newline| newline + 1)
}

/// Returns the position of the line ending that follows `position`, or else the end of the text.
pub fn line_end(text: &str, position: usize) -> usize {
    text[position..].find(['\r', '\n']).map_or(text.len(), |length| position + length)
}

fn next_line(text: &str, position: usize) -> usize {
    text[position..].find('\n').map_or(text.len(), |length| position + length + 1)
}

pub fn indent(text: &str, position: usize) -> &str {
    let line = &text[line_start(text, position)..position];
    &line[..line.len() - line.trim_start().len()]
}

/// Returns the end of the line at `position`, or of the comments that follow it directly. Comments
/// that run on to a header are about that header, and don't count.
pub fn end_of_paragraph(text: &str, position: usize) -> usize {
    let mut end = line_end(text, position);
    loop {
        let next = next_line(text, end);
        match text[next..line_end(text, next)].trim_start().chars().next() {
            Some('#') => end = line_end(text, next),
            Some(_) => return line_end(text, position),
            None => return end,
        }
    }
}

/// Returns the start of the line at `position`, or of the comments that lead up to it.
pub fn start_of_comments(text: &str, position: usize) -> usize {
    let mut start = line_start(text, position);
    while start > line_start(text, 0) {
        let previous = line_start(text, start - 1);
        if !text[previous..start].trim_start().starts_with('#') {
            break;
        }
        start = previous;
    }
    start
}
