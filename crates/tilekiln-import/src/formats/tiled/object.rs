//! Reads Tiled's objects, and the templates that objects can inherit from.

use serde_json::Value;

use super::map;
use crate::documents::{Gid, ObjectDocument, Outline, Properties, Property, TemplateDocument};
use crate::formats::tree::{Node, Parsed, number};
use crate::rules::unreadable_map;

pub fn read_template(template: &Node) -> Parsed<TemplateDocument> {
    let node = template.child("object").ok_or_else(|| template.error("it has no object"))?;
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
            opacity: node.number("opacity")?,
            outline: outline(node)?,
            properties: node.properties()?,
        })
    }
}

/// Reads an object's shape. `None` if it gives none, as for a plain rectangle.
fn outline(object: &Node) -> Parsed<Option<Outline>> {
    if let Some(gid) = object.parsed("gid")?.filter(|&gid| gid != 0) {
        return Ok(Some(Outline::Tile(Gid(gid))));
    }
    for child in &object.children {
        let outline = match &*child.name {
            "ellipse" => Outline::Ellipse,
            "capsule" => Outline::Capsule,
            "point" => Outline::Point,
            "polygon" => Outline::Polygon(read_points(child)?),
            "polyline" => Outline::Polyline(read_points(child)?),
            "text" => Outline::Text(child.text.to_string(), text_style(child)?),
            _ => continue,
        };
        child.accept();
        return Ok(Some(outline));
    }
    Ok(None)
}

/// Reads the attributes that say how a text is drawn, under Tiled's names for them.
fn text_style(text: &Node) -> Parsed<Properties> {
    let mut style = Properties::default();
    let mut add = |key: &str, value: Option<Value>| {
        style.0.extend(value.map(|value| (key.to_owned(), Property::Plain(value.to_string()))));
    };
    add("pixelsize", text.parsed::<u32>("pixelsize")?.map(Value::from));
    for key in ["fontfamily", "color", "halign", "valign"] {
        add(key, text.get(key).map(Value::from));
    }
    for key in ["wrap", "bold", "italic", "underline", "strikeout", "kerning"] {
        add(key, text.flag(key).map(Value::from));
    }
    Ok(style)
}

/// Parses the `points` attribute of a polygon or a polyline: `x,y` pairs separated by spaces.
fn read_points(node: &Node) -> Parsed<Vec<[f32; 2]>> {
    let point = |pair: &str| {
        pair.split_once(',').and_then(|(x, y)| Some([number(x)? as f32, number(y)? as f32]))
    };
    let points = node.get("points").unwrap_or_default().split_whitespace().map(point);
    points.collect::<Option<_>>().ok_or_else(|| node.error("its `points` are not pairs of numbers"))
}
