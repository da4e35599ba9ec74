//! Parses Tiled's JSON (a TMJ, TSJ or TJ file) into the same tree that its XML would give.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::node::{MAX_DEPTH, Node};
use super::{Parsed, SAVE_AGAIN};
use crate::formats::text::Lines;
use crate::rules::unreadable_map;

/// Each JSON key that holds a list, with the XML element name of the list's items.
const LISTS: [(&str, &str); 10] = [
    ("animation", "frame"),
    ("chunks", "chunk"),
    ("colors", "wangcolor"),
    ("layers", "layer"),
    ("objects", "object"),
    ("properties", "property"),
    ("tiles", "tile"),
    ("tilesets", "tileset"),
    ("wangsets", "wangset"),
    ("wangtiles", "wangtile"),
];

/// The JSON keys that the XML has as attributes of a child: (key, child element, attribute).
const MOVED: [(&str, &str, &str); 6] = [
    ("compression", "data", "compression"),
    ("encoding", "data", "encoding"),
    ("image", "image", "source"),
    ("imageheight", "image", "height"),
    ("imagewidth", "image", "width"),
    ("transparentcolor", "image", "trans"),
];

struct Json<'a> {
    text: &'a str,
    lines: Lines,
}

#[derive(Deserialize)]
struct Point {
    x: f64,
    y: f64,
}

/// Parses the file. The root is named by its `type` key, or is named `kind` if it has none.
pub fn parse<'a>(text: &'a str, kind: &str) -> Parsed<Node<'a>> {
    let json = Json { text, lines: Lines::of(text.as_bytes()) };
    let mut root = json.element(kind, text.trim(), 0)?;
    root.name = root.take("type").unwrap_or(root.name);
    Ok(root)
}

impl<'a> Json<'a> {
    /// Converts a JSON object to a node called `name`. `part` must be a substring of the whole
    /// text.
    fn element(&self, name: &str, part: &'a str, depth: usize) -> Parsed<Node<'a>> {
        let mut node = Node { name: name.into(), line: self.line_of(part), ..Node::default() };
        if depth == MAX_DEPTH {
            return Err(Node::too_deep(node.line));
        }
        for (key, value) in self.read::<BTreeMap<String, &RawValue>>(part)? {
            self.add(&mut node, key, value.get(), depth + 1)?;
        }
        if name == "layer" {
            node.name = node.take("type").filter(|kind| kind != "tilelayer").unwrap_or(node.name);
        }
        Ok(node)
    }

    /// Adds one JSON key to `node`, as the attribute, text or children that the XML would have.
    fn add(&self, node: &mut Node<'a>, key: String, value: &'a str, depth: usize) -> Parsed<()> {
        let list = value.strip_prefix('[').and_then(|list| list.strip_suffix(']'));
        match (&*key, list) {
            ("value", _) => node.attributes.push(("json".into(), value.into())),
            ("data", _) => {
                let cells =
                    if let Some(list) = list { list.into() } else { self.scalar(value)?.into() };
                let holder = if node.name == "chunk" { node } else { node.child_or_new("data") };
                (holder.text, holder.line) = (cells, self.line_of(value));
            }
            ("wangid", Some(list)) => node.attributes.push((key, list.into())),
            ("polygon" | "polyline", Some(_)) => {
                let points = self
                    .read::<Vec<Point>>(value)?
                    .into_iter()
                    .map(|Point { x, y }| format!("{x},{y} "));
                node.child_or_new(&key).attributes.push(("points".into(), points.collect()));
            }
            ("ellipse" | "point" | "capsule", _) if value == "true" => _ = node.child_or_new(&key),
            ("text", _) if node.name == "text" => node.text = self.scalar(value)?.into(),
            (_, Some(_)) => {
                let Some(&(_, name)) = LISTS.iter().find(|(list, _)| *list == key) else {
                    return Ok(());
                };
                let parent = if name == "chunk" { node.child_or_new("data") } else { node };
                for item in self.read::<Vec<&RawValue>>(value)? {
                    parent.children.push(self.element(name, item.get(), depth)?);
                }
            }
            ("properties" | "tiles", _) if value.len() > "{}".len() => {
                return Err(unreadable_map::on_line(
                    self.line_of(value),
                    "it is in the JSON of a Tiled before 1.2",
                    SAVE_AGAIN,
                ));
            }
            _ if value.starts_with('{') => node.children.push(self.element(&key, value, depth)?),
            _ if value == "null" => {}
            _ => match MOVED.iter().find(|(moved, ..)| *moved == key) {
                Some(&(_, child, key)) => {
                    node.child_or_new(child).attributes.push((key.into(), self.scalar(value)?));
                }
                None => node.attributes.push((key, self.scalar(value)?)),
            },
        }
        Ok(())
    }

    /// Returns a JSON string unquoted, and any other value as it is written.
    fn scalar(&self, value: &'a str) -> Parsed<String> {
        if value.starts_with('"') { self.read(value) } else { Ok(value.into()) }
    }

    /// Deserializes a substring of the text. An error has its line number in the whole file.
    fn read<T: Deserialize<'a>>(&self, part: &'a str) -> Parsed<T> {
        serde_json::from_str(part).map_err(|cause| {
            let location = format!(" at line {} column {}", cause.line(), cause.column());
            let line = self.line_of(part) + cause.line().saturating_sub(1);
            unreadable_map::on_line(line, cause.to_string().trim_end_matches(&location), SAVE_AGAIN)
        })
    }

    fn line_of(&self, part: &str) -> usize {
        self.lines.at(part.as_ptr().addr() - self.text.as_ptr().addr())
    }
}

impl Node<'_> {
    fn child_or_new(&mut self, name: &str) -> &mut Self {
        let position = match self.children.iter().position(|child| child.name == name) {
            Some(position) => position,
            None => {
                self.children.push(Node { name: name.into(), line: self.line, ..Node::default() });
                self.children.len() - 1
            }
        };
        &mut self.children[position]
    }

    /// Removes an attribute, and returns its value.
    fn take(&mut self, key: &str) -> Option<String> {
        let position = self.attributes.iter().position(|(other, _)| other == key)?;
        Some(self.attributes.remove(position).1)
    }
}
