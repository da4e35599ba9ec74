//! Parses JSON into a tree of nodes, keeping the line of each value.

use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::{MAX_DEPTH, Node, Parsed, error_on};
use crate::formats::text::Lines;

/// The keys of values of any type, whose lists may hold both objects and nulls. LDtk's fields have them.
const MIXED_LISTS: [&str; 2] = ["__value", "realEditorValues"];

/// A whole JSON text. Each `part` that its methods take is a substring of it.
pub struct Json<'a> {
    text: &'a str,
    lines: Lines,
}

/// Parses a JSON object into a node. An object or a list of objects within it becomes a child, and
/// any other value an attribute. The items of a list have no name. Each node's `text` is its JSON.
pub fn parse(text: &str) -> Parsed<Node<'_>> {
    Json::new(text).object("file".into(), text.trim(), 0)
}

impl<'a> Json<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, lines: Lines::of(text.as_bytes()) }
    }

    fn object(&self, name: String, part: &'a str, depth: usize) -> Parsed<Node<'a>> {
        let mut node = Node { text: part.into(), ..Node::new(name, self.line_of(part)) };
        if depth == MAX_DEPTH {
            return Err(Node::too_deep(node.line));
        }
        for (key, value) in self.entries(part)? {
            let line = self.line_of(value);
            let first_item = value.strip_prefix('[').map(str::trim_start);
            if value.starts_with('{') {
                node.children.push(self.object(key, value, depth + 1)?);
            } else if first_item.is_some_and(|item| item.starts_with(['{', ']']))
                && !MIXED_LISTS.contains(&&*key)
            {
                let mut list = Node { text: value.into(), ..Node::new(key, line) };
                for item in self.items(value)? {
                    list.children.push(self.object(String::new(), item, depth + 1)?);
                }
                node.children.push(list);
            } else if value != "null" {
                node.set(key, self.scalar(value)?, line);
            }
        }
        Ok(node)
    }

    /// Returns an object's keys and values in the order of the file, with any repeats.
    pub fn entries(&self, part: &'a str) -> Parsed<Vec<(String, &'a str)>> {
        Ok(self.read::<Entries>(part)?.0)
    }

    pub fn items(&self, part: &'a str) -> Parsed<Vec<&'a str>> {
        Ok(self.read::<Vec<&RawValue>>(part)?.into_iter().map(RawValue::get).collect())
    }

    /// Returns a JSON string unquoted, and any other value as it is written.
    pub fn scalar(&self, part: &'a str) -> Parsed<String> {
        if part.starts_with('"') { self.read(part) } else { Ok(part.into()) }
    }

    /// Deserializes a part of the text. An error has its line number in the whole file.
    fn read<T: Deserialize<'a>>(&self, part: &'a str) -> Parsed<T> {
        serde_json::from_str(part).map_err(|cause| {
            let location = format!(" at line {} column {}", cause.line(), cause.column());
            let line = self.line_of(part) + cause.line().saturating_sub(1);
            error_on(line, cause.to_string().trim_end_matches(&location))
        })
    }

    pub fn line_of(&self, part: &str) -> usize {
        self.lines.at(part.as_ptr().addr() - self.text.as_ptr().addr())
    }
}

/// The keys and values of an object. A map type would lose their order, and those that share a key.
struct Entries<'a>(Vec<(String, &'a str)>);

impl<'de> Deserialize<'de> for Entries<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Entries(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Entries<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut object: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = object.next_entry::<_, &RawValue>()? {
            self.0.push((key, value.get()));
        }
        Ok(self)
    }
}
