//! Parses Tiled's XML (a TMX, TSX or TX file) into a tree of nodes.

use std::borrow::Cow;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::node::{MAX_DEPTH, Node};
use super::{Parsed, SAVE_AGAIN};
use crate::formats::text::Lines;
use crate::rules::unreadable_map;

/// The elements that only wrap a list. Their children are moved up into their parent.
const LISTS: [&str; 4] = ["animation", "properties", "terraintypes", "wangsets"];

pub fn parse(text: &str) -> Parsed<Node<'_>> {
    let (lines, mut reader) = (Lines::of(text.as_bytes()), Reader::from_str(text));
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Node> = Vec::new();
    loop {
        let line = lines.at(reader.buffer_position() as usize);
        let ill_formed =
            |cause: &dyn ToString| unreadable_map::on_line(line, cause.to_string(), SAVE_AGAIN);
        let content = match reader.read_event().map_err(|cause| ill_formed(&cause))? {
            Event::Start(_) if open.len() == MAX_DEPTH => return Err(Node::too_deep(line)),
            Event::Start(start) => {
                open.push(element(&start, line).map_err(|cause| ill_formed(&cause))?);
                continue;
            }
            Event::End(_) => match (open.pop(), open.last_mut()) {
                (Some(node), Some(parent)) => {
                    add_child(parent, node);
                    continue;
                }
                (root, _) => {
                    return root.ok_or_else(|| ill_formed(&"an element ends that never began"));
                }
            },
            Event::Text(content) => content.xml_content().map_err(|cause| ill_formed(&cause))?,
            Event::CData(content) => content.decode().map_err(|cause| ill_formed(&cause))?,
            Event::GeneralRef(name) => {
                let written = format!("&{};", String::from_utf8_lossy(&name));
                unescape(&written).map_err(|cause| ill_formed(&cause))?.into_owned().into()
            }
            Event::Eof => return Err(ill_formed(&"it is cut short, or is not a Tiled file")),
            _ => continue,
        };
        if let Some(node) = open.last_mut() {
            append_text(node, content);
        }
    }
}

fn element<'a>(start: &BytesStart, line: usize) -> quick_xml::Result<Node<'a>> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let mut node = Node { name: text(start.name().as_ref()), line, ..Node::default() };
    for attribute in start.attributes() {
        let attribute = attribute?;
        node.attributes
            .push((text(attribute.key.as_ref()), attribute.unescape_value()?.into_owned()));
    }
    Ok(node)
}

/// Adds a finished element to its parent.
fn add_child<'a>(parent: &mut Node<'a>, node: Node<'a>) {
    match (&*parent.name, &*node.name) {
        // Store `<tile>` cells as CSV text. A node for each cell would take a hundred times the
        // memory of its number.
        ("data" | "chunk", "tile") => {
            append_text(parent, format!("{},", node.get("gid").unwrap_or("0")).into());
        }
        (_, name) if LISTS.contains(&name) => parent.children.extend(node.children),
        _ => parent.children.push(node),
    }
}

fn append_text<'a>(node: &mut Node<'a>, content: Cow<'a, str>) {
    if node.text.is_empty() { node.text = content } else { node.text.to_mut().push_str(&content) }
}
