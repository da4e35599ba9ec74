//! Finds where each table and each value stands in the text of a TOML file.

use std::collections::HashMap;
use std::ops::Range;

use toml_parser::Source;
use toml_parser::parser::{Event, EventKind, parse_document};

use super::value::{Step, child};

pub struct Outline {
    /// The top level first, and then the others in the order in which they open.
    pub containers: Vec<Container>,
    /// In the order in which they start, so an inline table comes before what is in it.
    pub entries: Vec<Entry>,
    pub comments: Vec<Range<usize>>,
}

/// A table or a list that has its own place in the text. A table that is only named on the way to
/// another, as `a` is by `[a.b]` or by `a.b = 1`, has none.
pub struct Container {
    pub path: Vec<Step>,
    /// The header's brackets, or all of an inline table or a list. It is empty for the top level.
    pub span: Range<usize>,
    pub is_inline: bool,
}

/// A key with its value, or an item of a list.
pub struct Entry {
    pub path: Vec<Step>,
    /// The index of the container that the entry is written in.
    pub container: usize,
    /// Where the key starts. For an item of a list, that is where the value does.
    pub start: usize,
    pub value: Range<usize>,
    /// The position of the comma that follows the entry in an inline container.
    pub comma: Option<usize>,
}

/// An inline table or a list that has not closed yet.
struct Open {
    container: usize,
    /// The entry that it is the value of.
    entry: usize,
    items: usize,
    last_item: Option<usize>,
}

impl Outline {
    /// Outlines `text`, which must be valid TOML.
    pub fn of(text: &str) -> Self {
        let source = Source::new(text);
        let mut events = Vec::<Event>::new();
        parse_document(&source.lex().into_vec(), &mut events, &mut ());

        let top = Container { path: Vec::new(), span: 0..0, is_inline: false };
        let mut reader = Reader {
            outline: Self { containers: vec![top], entries: Vec::new(), comments: Vec::new() },
            header: 0,
            open: Vec::new(),
            keys: Vec::new(),
            start: None,
            lengths: HashMap::new(),
        };
        for event in events {
            reader.read(event, source);
        }
        reader.outline
    }

    pub fn entry(&self, path: &[Step]) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.path == path)
    }

    pub fn comments_in(&self, span: &Range<usize>) -> impl Iterator<Item = Range<usize>> {
        self.comments.iter().filter(|comment| span.contains(&comment.start)).cloned()
    }

    /// Returns the last entry that is written directly in the container with this index.
    pub fn last_in(&self, container: usize) -> Option<&Entry> {
        self.entries.iter().rfind(|entry| entry.container == container)
    }
}

struct Reader {
    outline: Outline,
    /// The container of the latest header.
    header: usize,
    open: Vec<Open>,
    /// The keys of the header or the entry that is being read, and where that started.
    keys: Vec<String>,
    start: Option<usize>,
    /// How many tables each `[[list]]` has had so far, by its keys. The count of a list within a
    /// list starts again with each table of the outer one.
    lengths: HashMap<Vec<String>, usize>,
}

impl Reader {
    fn read(&mut self, event: Event, source: Source) {
        let span = event.span().start()..event.span().end();
        match event.kind() {
            EventKind::StdTableOpen | EventKind::ArrayTableOpen => self.start = Some(span.start),
            EventKind::SimpleKey => {
                let mut key = String::new();
                source.get(event).expect("an event is in its source").decode_key(&mut key, &mut ());
                self.keys.push(key);
                self.start.get_or_insert(span.start);
            }
            EventKind::StdTableClose => self.close_header(span.end),
            EventKind::ArrayTableClose => {
                let keys = &self.keys;
                self.lengths.retain(|other, _| other == keys || !other.starts_with(keys));
                *self.lengths.entry(keys.clone()).or_default() += 1;
                self.close_header(span.end);
            }
            EventKind::Scalar => _ = self.add_entry(span),
            EventKind::InlineTableOpen | EventKind::ArrayOpen => {
                let entry = self.add_entry(span.clone());
                let Outline { containers, entries, .. } = &mut self.outline;
                self.open.push(Open {
                    container: containers.len(),
                    entry,
                    items: 0,
                    last_item: None,
                });
                containers.push(Container {
                    path: entries[entry].path.clone(),
                    span,
                    is_inline: true,
                });
            }
            EventKind::InlineTableClose | EventKind::ArrayClose => {
                if let Some(Open { container, entry, .. }) = self.open.pop() {
                    self.outline.containers[container].span.end = span.end;
                    self.outline.entries[entry].value.end = span.end;
                }
            }
            EventKind::Comment => self.outline.comments.push(span),
            EventKind::ValueSep => {
                if let Some(entry) = self.open.last().and_then(|open| open.last_item) {
                    self.outline.entries[entry].comma = Some(span.start);
                }
            }
            _ => {}
        }
    }

    fn close_header(&mut self, end: usize) {
        let mut path = Vec::new();
        for (depth, key) in self.keys.iter().enumerate() {
            path.push(Step::Key(key.clone()));
            path.extend(
                self.lengths.get(&self.keys[..=depth]).map(|length| Step::Index(length - 1)),
            );
        }
        self.keys.clear();
        self.header = self.outline.containers.len();
        let span = self.start.take().unwrap_or(end)..end;
        self.outline.containers.push(Container { path, span, is_inline: false });
    }

    /// Adds the entry whose value starts with the token at `value`, and returns its index.
    fn add_entry(&mut self, value: Range<usize>) -> usize {
        let index = self.outline.entries.len();
        let container = self.open.last().map_or(self.header, |open| open.container);
        let mut path = self.outline.containers[container].path.clone();
        if let Some(open) = self.open.last_mut() {
            if self.keys.is_empty() {
                path = child(&path, Step::Index(open.items));
            }
            (open.items, open.last_item) = (open.items + 1, Some(index));
        }
        path.extend(self.keys.drain(..).map(Step::Key));
        let start = self.start.take().unwrap_or(value.start);
        self.outline.entries.push(Entry { path, container, start, value, comma: None });
        index
    }
}
