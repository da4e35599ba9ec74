//! Parses Tiled's XML (a TMX, TSX or TX file) into a tree of nodes.

use crate::formats::tree::{Node, Parsed, xml};

/// The elements that only wrap a list. Their children are moved up into their parent.
const LISTS: [&str; 4] = ["animation", "properties", "terraintypes", "wangsets"];

/// Returns a node for the whole file, whose first child is the root element.
pub fn parse(text: &str) -> Parsed<Node<'_>> {
    xml::parse(text, add_child)
}

/// Adds a finished element to its parent. An element that is dissolved into its parent stays too if
/// it has anything more, so that this is reported as unread.
fn add_child<'a>(parent: &mut Node<'a>, mut node: Node<'a>) {
    match (&*parent.name, &*node.name) {
        // Store `<tile>` cells as CSV text. A node for each cell would take a hundred times the
        // memory of its number.
        ("data" | "chunk", "tile") => {
            parent.append_text(format!("{},", node.take("gid").as_deref().unwrap_or("0")).into());
            if parent.children.last().is_some_and(|last| last.name == "tile") {
                return;
            }
        }
        (_, name) if LISTS.contains(&name) => parent.children.append(&mut node.children),
        _ => return parent.children.push(node),
    }
    if !node.attributes.is_empty() || !node.children.is_empty() {
        node.accept();
        parent.children.push(node);
    }
}
