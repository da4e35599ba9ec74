//! A map's layers, each with what it has from its groups.

use super::Parsed;
use super::node::Node;
use crate::documents::{Image, LayerContent, LayerDocument, ObjectDocument, Properties};

/// Every layer, and the elements of those that have cells.
pub fn read<'a>(map: &'a Node) -> Parsed<(Vec<LayerDocument>, Vec<&'a Node<'a>>)> {
    let outermost = LayerDocument {
        name: String::new(),
        line: map.line,
        class: String::new(),
        is_hidden: false,
        offset: [0.0; 2],
        tint: [1.0; 4],
        parallax: [1.0; 2],
        properties: Properties::default(),
        content: LayerContent::Image(None),
        ignored: Vec::new(),
    };
    let mut found = Vec::new();
    collect(map, &outermost, "", &mut found)?;
    let with_cells =
        found.iter().map(|&(_, node)| node).filter(|node| node.name == "layer").collect();
    Ok((found.into_iter().map(|(layer, _)| layer).collect(), with_cells))
}

fn collect<'a>(
    parent: &'a Node,
    group: &LayerDocument,
    prefix: &str,
    found: &mut Vec<(LayerDocument, &'a Node<'a>)>,
) -> Parsed<()> {
    for node in &parent.children {
        let content = match &*node.name {
            "layer" | "group" => LayerContent::Tiles(Vec::new()),
            "imagelayer" => LayerContent::Image(Image::within(node)?),
            "objectgroup" => LayerContent::Objects {
                objects: node.all("object").map(ObjectDocument::read).collect::<Parsed<_>>()?,
                is_top_down: node.get("draworder") != Some("index"),
            },
            _ => continue,
        };
        let layer = group.holding(node, prefix, content)?;
        match &*node.name {
            "group" => collect(node, &layer, &format!("{}/", layer.name), found)?,
            _ => found.push((layer, node)),
        }
    }
    Ok(())
}

impl LayerDocument {
    /// A layer of this group.
    fn holding(&self, node: &Node, prefix: &str, content: LayerContent) -> Parsed<Self> {
        let mut tint =
            node.colour("tintcolor")?.unwrap_or([u8::MAX; 4]).map(|value| f64::from(value) / 255.0);
        tint[3] *= node.number("opacity")?.unwrap_or(1.0).clamp(0.0, 1.0);
        let (offset, parallax) =
            (node.pair(["offsetx", "offsety"], 0.0)?, node.pair(["parallaxx", "parallaxy"], 1.0)?);
        let repeats = ["repeatx", "repeaty"].into_iter().any(|key| node.flag(key) == Some(true));
        let blend = node
            .get("mode")
            .filter(|&mode| mode != "normal")
            .map(|mode| format!("the blend mode `{mode}`"));
        let objects = || node.all("object");
        let unsupported = [
            (repeats, "a picture that repeats"),
            (
                objects().any(|object| object.get("opacity").is_some_and(|opacity| opacity != "1")),
                "an object's own opacity",
            ),
            (
                objects().any(|object| object.child("capsule").is_some()),
                "the round ends of a capsule",
            ),
        ];
        let unsupported =
            unsupported.into_iter().filter(|(has, _)| *has).map(|(_, what)| what.into());
        Ok(Self {
            name: format!("{prefix}{}", node.text_of("name")),
            line: node.line,
            class: node.text_of("class"),
            is_hidden: self.is_hidden || node.flag("visible") == Some(false),
            offset: [0, 1].map(|axis| self.offset[axis] + offset[axis]),
            tint: [0, 1, 2, 3].map(|channel| self.tint[channel] * tint[channel]),
            parallax: [0, 1].map(|axis| self.parallax[axis] * parallax[axis]),
            properties: node.properties()?.over(&self.properties),
            content,
            ignored: self.ignored.iter().cloned().chain(blend).chain(unsupported).collect(),
        })
    }
}
