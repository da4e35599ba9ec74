//! Edits the text of the settings in place. Only the bytes of what changes are touched, so comments,
//! order, spacing and line endings all stay, however the file is written.

mod headers;
mod lines;
mod outline;
mod value;

pub use value::{Step, Table, Value, child};

use std::ops::Range;

use tilekiln_core::error::{Error, Result};

use headers::{has_header, tables_text};
use lines::{delete, end_of_paragraph, indent, line_end, line_start, start_of_comments};
use outline::{Entry, Outline};
use value::dotted;

pub struct Document {
    text: String,
    root: Value,
    outline: Outline,
}

impl Document {
    pub fn parse(text: String) -> Result<Self> {
        let root = toml::from_str(&text).map_err(|cause: toml::de::Error| {
            Error::usage(format!("the settings would not be valid TOML: {}", cause.message()))
        })?;
        Ok(Self { outline: Outline::of(&text), root, text })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn get(&self, path: &[Step]) -> Option<&Value> {
        self.root.at(path)
    }

    /// Returns the path of the table whose header starts at this byte.
    pub fn header_at(&self, position: usize) -> Option<&[Step]> {
        let mut headers = self.outline.containers.iter().skip(1);
        headers.find(|header| header.span.start == position).map(|header| &*header.path)
    }

    /// Gives `path` this value. The index just past the end of a list adds an item to it.
    pub fn set(&mut self, path: &[Step], value: &Value) -> Result<()> {
        let Some(old) = self.get(path).cloned() else { return self.insert(path, value) };
        let written = self.outline.entry(path).map(|entry| (entry.start, entry.value.clone()));
        let is_laid_out = written
            .as_ref()
            .is_none_or(|(_, span)| self.outline.comments_in(span).next().is_some());
        match (&old, value, written) {
            _ if old == *value => Ok(()),
            (Value::Table(old), Value::Table(new), _) => {
                // Adding comes first, because a table of dotted keys is gone once it is empty.
                for (key, value) in new {
                    self.set(&child(path, &**key), value)?;
                }
                let mut gone = old.keys().filter(|key| !new.contains_key(*key));
                gone.try_for_each(|key| self.remove(&child(path, &**key)))?;
                if self.get(path).is_none() { self.insert(path, value) } else { Ok(()) }
            }
            (Value::List(old), Value::List(new), _) if is_laid_out && !new.is_empty() => {
                self.set_items(path, old, new)
            }
            (.., Some((start, span))) => {
                let key_length = (span.start - start).saturating_sub(" = ".len());
                let comments = self.comment_lines(&span);
                let line = line_start(&self.text, start);
                self.splice(span, &value.after_key(key_length))?;
                self.splice(line..line, &comments)
            }
            (.., None) => self.remove(path).and_then(|()| self.insert(path, value)),
        }
    }

    /// Changes a list item by item, so that the comments among the items stay with them.
    fn set_items(&mut self, path: &[Step], old: &[Value], new: &[Value]) -> Result<()> {
        let mut length = old.len();
        for (index, item) in old.iter().enumerate().rev() {
            if length > new.len() && !new.contains(item) {
                self.remove(&child(path, Step::Index(index)))?;
                length -= 1;
            }
        }
        for index in (new.len()..length).rev() {
            self.remove(&child(path, Step::Index(index)))?;
        }
        let mut items = new.iter().enumerate();
        items.try_for_each(|(index, item)| self.set(&child(path, Step::Index(index)), item))
    }

    /// Removes the value at `path`, if there is one. Comments stay.
    pub fn remove(&mut self, path: &[Step]) -> Result<()> {
        let Outline { containers, entries, .. } = &self.outline;
        let mut spans = Vec::new();
        for entry in entries.iter().filter(|entry| entry.path.starts_with(path)) {
            let container = &containers[entry.container];
            if !(container.is_inline && container.path.starts_with(path)) {
                spans.extend(self.spans_of(entry));
            }
        }
        let headers = containers.iter().filter(|header| !header.is_inline);
        spans.extend(
            headers
                .filter(|header| header.path.starts_with(path))
                .map(|header| header.span.clone()),
        );
        spans.sort_by_key(|span| span.start);
        let mut text = self.text.clone();
        for span in spans.into_iter().rev() {
            // The comments within a value stay, on the lines before it.
            let (line, comments) =
                (line_start(&text, span.start), self.with_endings(&self.comment_lines(&span)));
            text.insert_str(line, &comments);
            delete(&mut text, span.start + comments.len()..span.end + comments.len());
        }
        *self = Self::parse(text)?;
        Ok(())
    }

    /// Removes a stretch of the text, and its line if nothing else is on that.
    pub fn delete(&mut self, span: Range<usize>) -> Result<()> {
        let mut text = self.text.clone();
        delete(&mut text, span);
        *self = Self::parse(text)?;
        Ok(())
    }

    /// Replaces a stretch of the text. The lines of `new` get the file's line ending.
    pub fn splice(&mut self, span: Range<usize>, new: &str) -> Result<()> {
        let mut text = self.text.clone();
        text.replace_range(span, &self.with_endings(new));
        *self = Self::parse(text)?;
        Ok(())
    }

    fn with_endings(&self, lines: &str) -> String {
        lines.replace('\n', if self.text.contains("\r\n") { "\r\n" } else { "\n" })
    }

    /// Returns the comments in a stretch of the text, each on a line of its own.
    fn comment_lines(&self, span: &Range<usize>) -> String {
        self.outline.comments_in(span).map(|comment| format!("{}\n", &self.text[comment])).collect()
    }

    /// Returns the stretches of text that go with an entry: itself, and one comma if it has any.
    fn spans_of(&self, entry: &Entry) -> Vec<Range<usize>> {
        let own = entry.start..entry.value.end;
        let before = self.text[..own.start].trim_end_matches([' ', '\t']);
        match entry.comma {
            Some(comma) if self.text[own.end..comma].trim().is_empty() => {
                Vec::from([own.start..comma + 1; 1])
            }
            Some(comma) => vec![own, comma..comma + 1],
            None if before.ends_with(',') => Vec::from([before.len() - 1..own.end; 1]),
            None => vec![own],
        }
    }

    /// Adds a value that the settings lack.
    fn insert(&mut self, path: &[Step], value: &Value) -> Result<()> {
        let Some((last, parent)) = path.split_last() else { return Ok(()) };
        let Outline { containers, entries, .. } = &self.outline;
        let own_container = containers.iter().position(|container| container.path == parent);
        let dotted_sibling = entries.iter().rfind(|entry| {
            entry.path.starts_with(parent) && containers[entry.container].path.len() < parent.len()
        });
        let parent_value = || match last {
            Step::Key(key) => Value::Table(Table::from([(key.clone(), value.clone())])),
            Step::Index(_) => Value::List(vec![value.clone()]),
        };

        match (own_container, dotted_sibling) {
            _ if self.get(parent).is_none() => self.insert(parent, &parent_value()),
            (Some(container), _) if containers[container].is_inline || !has_header(path, value) => {
                let (at, text) =
                    self.new_entry(container, self.outline.last_in(container), path, value);
                self.splice(at, &text)
            }
            (None, Some(sibling)) => {
                let (at, text) = self.new_entry(sibling.container, Some(sibling), path, value);
                self.splice(at, &text)
            }
            _ if has_header(path, value) || matches!(last, Step::Index(_)) => {
                self.add_tables(path, value)
            }
            _ => self.add_tables(parent, &parent_value()),
        }
    }

    /// Returns the text that adds an entry to a container, after `previous`, and what it replaces.
    fn new_entry(
        &self,
        container: usize,
        previous: Option<&Entry>,
        path: &[Step],
        value: &Value,
    ) -> (Range<usize>, String) {
        let (text, container) = (&self.text, &self.outline.containers[container]);
        let key = dotted(&path[container.path.len()..]);
        if !container.is_inline {
            let pair = format!("{key} = {}", value.after_key(key.len()));
            return match previous {
                Some(previous) => {
                    let end = line_end(text, previous.value.end);
                    (end..end, format!("\n{}{pair}", indent(text, previous.start)))
                }
                None if container.span.is_empty() => {
                    let start = line_start(text, 0);
                    (start..start, pair + "\n")
                }
                None => {
                    let end = line_end(text, container.span.end);
                    (end..end, format!("\n{pair}"))
                }
            };
        }

        let pair = if key.is_empty() { value.to_string() } else { format!("{key} = {value}") };
        let Some(previous) = previous else {
            let inside = container.span.start + 1;
            let space = if key.is_empty() { "" } else { " " };
            return (inside..inside, format!("{space}{pair}{space}"));
        };
        let (after, end) = (previous.value.end, line_end(text, previous.value.end));
        let rest = text[after..end].trim_start_matches([',', ' ', '\t']);
        let ends_its_line = rest.is_empty() || rest.starts_with('#');
        if !ends_its_line || previous.comma.is_some_and(|comma| comma > end) {
            return (after..after, format!(", {pair}"));
        }
        let comma = if previous.comma.is_some() { "" } else { "," };
        (
            after..end,
            format!("{comma}{}\n{}{pair},", &text[after..end], indent(text, previous.start)),
        )
    }

    /// Writes a table under a header. It goes before the tables within it, or else after those that
    /// are most closely related to it.
    fn add_tables(&mut self, path: &[Step], value: &Value) -> Result<()> {
        let tables = tables_text(path, value).join("\n\n");
        if let Some(inner) =
            self.outline.containers.iter().find(|other| other.path.starts_with(path))
        {
            let start = start_of_comments(&self.text, inner.span.start);
            return self.splice(start..start, &format!("{tables}\n\n"));
        }
        let shared = |other: &[Step]| path.iter().zip(other).take_while(|(a, b)| a == b).count();
        let headers =
            self.outline.containers.iter().enumerate().filter(|(_, header)| !header.is_inline);
        let end = match headers.max_by_key(|(_, header)| shared(&header.path)) {
            Some((index, header)) if shared(&header.path) > 0 => {
                let last =
                    self.outline.last_in(index).map_or(header.span.end, |entry| entry.value.end);
                end_of_paragraph(&self.text, last)
            }
            _ => self.text.trim_end_matches(['\r', '\n']).len(),
        };
        let is_first = end == line_start(&self.text, 0);
        let ending = if end == self.text.len() { "\n" } else { "" };
        self.splice(end..end, &format!("{}{tables}{ending}", if is_first { "" } else { "\n\n" }))
    }
}
