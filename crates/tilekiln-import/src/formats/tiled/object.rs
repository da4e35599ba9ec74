//! Objects, and the templates that they may start from.

use super::node::{Node, number};
use super::{Parsed, map};
use crate::documents::{Gid, ObjectDocument, Outline, TemplateDocument};
use crate::rules::unreadable_map;

pub fn read_template(template: &Node) -> Parsed<TemplateDocument> {
    let node = template.child("object").ok_or_else(|| template.fault("it has no object"))?;
    if let Some(other) = node.get("template") {
        let cause = format!("a template can't start from a template, and this one names `{other}`");
        return Err(unreadable_map::on_line(node.line, cause, "remove its `template` attribute"));
    }
    Ok(TemplateDocument { tilesets: map::tilesets(template)?, object: ObjectDocument::read(node)? })
}

impl ObjectDocument {
    pub fn read(node: &Node) -> Parsed<Self> {
        Ok(Self {
            line: node.line,
            id: node.parsed("id")?.unwrap_or(0),
            template: node.get("template").map(String::from),
            name: node.get("name").map(String::from),
            class: node.class(),
            point: node.pair(["x", "y"], 0.0)?,
            size: [node.number("width")?, node.number("height")?],
            rotation: node.number("rotation")?,
            is_visible: node.flag("visible"),
            outline: outline(node)?,
            properties: node.properties()?,
        })
    }
}

fn outline(object: &Node) -> Parsed<Option<Outline>> {
    if let Some(gid) = object.parsed("gid")?.filter(|&gid| gid != 0) {
        return Ok(Some(Outline::Tile(Gid(gid))));
    }
    let points = |node: &Node| {
        let point = |pair: &str| {
            pair.split_once(',').and_then(|(x, y)| Some([number(x)? as f32, number(y)? as f32]))
        };
        let points = node.get("points").unwrap_or_default().split_whitespace().map(point);
        points
            .collect::<Option<_>>()
            .ok_or_else(|| node.fault("its `points` are not pairs of numbers"))
    };
    let of_child = |node: &Node| match &*node.name {
        "ellipse" => Some(Ok(Outline::Ellipse)),
        "point" => Some(Ok(Outline::Point)),
        "polygon" => Some(points(node).map(Outline::Polygon)),
        "polyline" => Some(points(node).map(Outline::Polyline)),
        "text" => Some(Ok(Outline::Text(node.text.to_string()))),
        _ => None,
    };
    object.children.iter().find_map(of_child).transpose()
}
