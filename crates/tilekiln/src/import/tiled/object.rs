//! Objects, and the templates that they may start from.

use serde::{Deserialize, Serialize};

use super::node::{Node, Properties, number};
use super::{Fault, Gid, Parsed, TilesetEntry, map};

/// What is `None` comes from its template.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ObjectDocument {
    pub line: usize,
    pub id: u32,
    pub template: Option<String>,
    pub name: Option<String>,
    pub class: Option<String>,
    pub point: [f64; 2],
    pub size: [Option<f64>; 2],
    pub rotation: Option<f64>,
    pub is_visible: Option<bool>,
    pub outline: Option<Outline>,
    pub properties: Properties,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Outline {
    Ellipse,
    Point,
    Polygon(Vec<[f32; 2]>),
    Polyline(Vec<[f32; 2]>),
    Text(String),
    Tile(Gid),
}

pub struct TemplateDocument {
    /// Its object's `gid` counts in these, and not in those of a map.
    pub tilesets: Vec<TilesetEntry>,
    pub object: ObjectDocument,
}

pub fn read_template(template: &Node) -> Parsed<TemplateDocument> {
    let node = template.child("object").ok_or_else(|| template.fault("it has no object"))?;
    if let Some(other) = node.get("template") {
        let cause = format!("a template can't start from a template, and this one names `{other}`");
        return Err(Fault::at(node.line, cause, "remove its `template` attribute"));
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

    /// With what it does not say itself taken from a template's object.
    pub fn over(&self, template: &Self) -> Self {
        let own = self.clone();
        Self {
            name: own.name.or_else(|| template.name.clone()),
            class: own.class.or_else(|| template.class.clone()),
            size: [0, 1].map(|axis| own.size[axis].or(template.size[axis])),
            rotation: own.rotation.or(template.rotation),
            is_visible: own.is_visible.or(template.is_visible),
            outline: own.outline.or_else(|| template.outline.clone()),
            properties: own.properties.over(&template.properties),
            ..own
        }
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
