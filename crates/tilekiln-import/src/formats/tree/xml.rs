//! Parses XML into a tree of nodes.

use std::borrow::Cow;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::{MAX_DEPTH, Node, Parsed, error_on};
use crate::formats::text::Lines;

/// Returns a node for the whole file, whose children are its outermost elements. `add_child` is
/// given each finished element with its parent, so that a format can store some more compactly.
pub fn parse<'a>(text: &'a str, add_child: fn(&mut Node<'a>, Node<'a>)) -> Parsed<Node<'a>> {
    let (lines, mut reader) = (Lines::of(text.as_bytes()), Reader::from_str(text));
    reader.config_mut().expand_empty_elements = true;
    let (mut current, mut parents) = (Node::new("file", 1), Vec::new());
    loop {
        let line = lines.at(reader.buffer_position() as usize);
        let ill_formed = |cause: &dyn ToString| error_on(line, cause.to_string());
        let content = match reader.read_event().map_err(|cause| ill_formed(&cause))? {
            Event::Start(_) if parents.len() == MAX_DEPTH => return Err(Node::too_deep(line)),
            Event::Start(start) => {
                parents.push(current);
                current = element(&start, line).map_err(|cause| ill_formed(&cause))?;
                continue;
            }
            Event::End(_) => {
                let mut parent =
                    parents.pop().ok_or_else(|| ill_formed(&"an element ends that never began"))?;
                add_child(&mut parent, current);
                current = parent;
                continue;
            }
            Event::Text(content) => content.xml_content().map_err(|cause| ill_formed(&cause))?,
            Event::CData(content) => content.decode().map_err(|cause| ill_formed(&cause))?,
            Event::GeneralRef(name) => {
                let written = format!("&{};", String::from_utf8_lossy(&name));
                unescape(&written).map_err(|cause| ill_formed(&cause))?.into_owned().into()
            }
            Event::Eof if parents.is_empty() && !current.children.is_empty() => return Ok(current),
            Event::Eof => return Err(ill_formed(&"it is cut short, or is not XML")),
            _ => continue,
        };
        current.append_text(content);
    }
}

fn element<'a>(start: &BytesStart, line: usize) -> quick_xml::Result<Node<'a>> {
    let mut node = Node::new(String::from_utf8_lossy(start.name().as_ref()), line);
    for attribute in start.attributes() {
        let attribute = attribute?;
        node.set(
            String::from_utf8_lossy(attribute.key.as_ref()),
            attribute.unescape_value()?,
            line,
        );
    }
    Ok(node)
}

impl<'a> Node<'a> {
    pub fn append_text(&mut self, content: Cow<'a, str>) {
        if self.text.is_empty() {
            self.text = content;
        } else {
            self.text.to_mut().push_str(&content);
        }
    }
}
